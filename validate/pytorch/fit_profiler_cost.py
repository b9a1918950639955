"""Fits the PyTorch profiler's costs, for io/replay/profiler_costs.h. It needs SciPy.

python3 fit_profiler_cost.py table GPUSIM FOLDER... > profiler/recordings.tsv
    reduces what record_profiler_cost.py wrote, one folder per host, to a row for each trace
python3 fit_profiler_cost.py keep FOLDER...
    stores each held-out model's trace of median span in profiler/, from each host in turn, for the tests
python3 fit_profiler_cost.py fit [--stopped]
    prints the costs from the derivation models, and their errors on the held-out ones. --stopped fits them to the
    times that each process took after its first profile, with CUPTI still attached
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import ast
import csv
import gzip
import json
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import nnls

Row = dict[str, Any]
HERE = Path(__file__).parent
LABELS = ("host", "model", "part", "setting")
COUNTS = ("calls", "operators", "arguments", "frames", "memory_events")
TIMES = ("after_calls_ns", "after_others_ns")
# The machine stalled during a recording that is this much longer than the median of its repeats.
STALLED = 1.3
KEPT_SETTINGS = ("cuda", "shapes", "stacks")
KEPT_ARGUMENTS = {
    "correlation",
    "stream",
    "grid",
    "block",
    "registers per thread",
    "shared memory",
    "bytes",
    "Input Dims",
    "Input type",
}
GPU_WORK = ("kernel", "gpu_memcpy", "gpu_memset")


def held_out_models() -> set[str]:
    """Read from the source, which cannot be imported without PyTorch."""
    for node in ast.parse((HERE / "profiler_models.py").read_text()).body:
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.target) == "HELD_OUT":
            assert isinstance(node.value, ast.Dict)
            return {ast.literal_eval(key) for key in node.value.keys if key}
    raise LookupError("profiler_models.py has no HELD_OUT")


def median_time(rounds: list[list[dict[str, int]]], key: str) -> int:
    return round(statistics.median(step[key] for steps in rounds for step in steps))


def gpu_work(trace: Path) -> list[Row]:
    """Without the kernel that holds a queued step back."""
    events = json.loads(trace.read_text())["traceEvents"]
    return [event for event in events if event.get("cat") in GPU_WORK and "spin_kernel" not in event["name"]]


def span_ns(work: list[Row]) -> int:
    return round(1000 * float(max(e["ts"] + e["dur"] for e in work) - min(e["ts"] for e in work)))


def queued_row(trace: Path, times: Row) -> Row:
    """The GPU's own time for a step that was issued whole before it began, with and without the profiler."""
    if "cudaStreamSynchronize" in trace.read_text():
        return {}  # such a step cannot be issued ahead
    work = gpu_work(trace)
    return {"activities": len(work), "span_ns": span_ns(work), "true_span_ns": median_time(times["queued"], "span_ns")}


def traced_row(gpusim: str, trace: Path, times: Row) -> Row:
    command = [gpusim, "run", str(trace), "--json", "--set", "program=[]"]  # nothing need be simulated
    recorded = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["recorded"][0]
    return {
        "span_ns": round(recorded["span_ns"]),
        "true_span_ns": median_time(times["unprofiled"], "span_ns"),
        "host_ns": round(recorded["profiler"]["host_time_ns"]),
        "true_host_ns": median_time(times["unprofiled"], "host_ns"),
        "attached_host_ns": median_time(times["after_profiling"], "host_ns"),
        "scale": round(recorded["profiler"]["host_scale"], 4),
        **recorded["profiler"]["events"],
    }


def write_table(gpusim: str, folders: list[Path]) -> None:
    durations = ("span_ns", "true_span_ns", "host_ns", "true_host_ns", "attached_host_ns")
    columns = (*LABELS, *durations, "scale", *COUNTS, "graph_nodes", *TIMES, "activities")
    table = csv.DictWriter(sys.stdout, columns, restval=0, delimiter="\t", lineterminator="\n")
    table.writeheader()
    held_out = held_out_models()
    for folder in folders:
        for trace in sorted(folder.glob("*/*.*.json")):
            model, setting = trace.parent.name, trace.name.split(".")[0]
            if setting == "three_steps":
                continue
            times = json.loads((trace.parent / "times.json").read_text())
            row = queued_row(trace, times) if setting == "queued" else traced_row(gpusim, trace, times)
            part = "held-out" if model in held_out else "derivation"
            if row:
                table.writerow({"host": folder.name, "model": model, "part": part, "setting": setting, **row})


def shrink(trace: Path) -> bytes:
    whole = json.loads(trace.read_text())
    events = [event for event in whole["traceEvents"] if event["ph"] == "X"]
    origin = min(event["ts"] for event in events)
    for event in events:
        event["ts"] = round(event["ts"] - origin, 3)
        event["args"] = {key: value for key, value in event["args"].items() if key in KEPT_ARGUMENTS}
        if event["cat"] == "python_function":
            event.update(name="frame", dur=round(event["dur"]))
    return gzip.compress(json.dumps({**whole, "traceEvents": events}, separators=(",", ":")).encode(), mtime=0)


def keep_traces(folders: list[Path]) -> None:
    with open(HERE / "profiler/unprofiled.tsv", "w") as results:
        for turn, model in enumerate(sorted(held_out_models())):
            hosts = [folder / model for folder in folders if any((folder / model).glob("cuda.*"))]
            source = hosts[turn % len(hosts)]
            times = json.loads((source / "times.json").read_text())
            true_spans = [median_time(times[process], "span_ns") for process in ("unprofiled", "after_profiling")]
            print(model, *true_spans, source.parent.name, sep="\t", file=results)
            for setting in KEPT_SETTINGS:
                traces = sorted(source.glob(f"{setting}.*.json"), key=lambda trace: span_ns(gpu_work(trace)))
                (HERE / f"profiler/{model}.{setting}.json.gz").write_bytes(shrink(traces[len(traces) // 2]))


def read_table(path: Path) -> list[Row]:
    with open(path) as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    table: list[Row] = [{key: text if key in LABELS else float(text) for key, text in row.items()} for row in rows]
    repeats = defaultdict(list)
    for row in table:
        repeats[row["host"], row["model"], row["setting"]].append(row)
    for group in repeats.values():
        usual = statistics.median(row["span_ns"] for row in group)
        for row in group:
            row.update(repeats=len(group), stalled=row["span_ns"] > STALLED * usual)
    return table


def amounts(row: Row) -> list[float]:
    return [row[key] * row["scale"] for key in COUNTS] + [row[key] for key in TIMES]


def fit_host_costs(rows: list[Row]) -> Any:
    """Least squares of the relative error, with no negative cost. The repeats of one recording count as one."""
    weights = np.array([1 / (row["true_host_ns"] * row["repeats"] ** 0.5) for row in rows])
    added = np.array([row["host_ns"] - row["true_host_ns"] for row in rows])
    return nnls(np.array([amounts(row) for row in rows]) * weights[:, None], added * weights)[0]


def print_errors(rows: list[Row], label: str, error: Callable[[Row], float]) -> None:
    groups = defaultdict(list)
    for row in rows:
        for group in ("all", row["setting"], row["host"]):
            groups[group].append(abs(error(row)))
    print(f"{label}:", ", ".join(f"{group} {statistics.mean(errors):.1%}" for group, errors in sorted(groups.items())))


def fit(table: list[Row]) -> None:
    traced = [row for row in table if row["setting"] != "queued" and not row["stalled"]]
    derivation = [row for row in traced if row["part"] == "derivation"]
    costs = fit_host_costs([row for row in derivation if not row["graph_nodes"]])
    for key, cost in zip(COUNTS + TIMES, costs):
        print(f"{key:16} {cost:.3f}" if key in TIMES else f"{key:16} {cost:.0f}")

    def host_time(row: Row) -> float:
        return float(row["host_ns"] - np.dot(amounts(row), costs))

    graphs = [row for row in derivation if row["graph_nodes"]]
    per_node = statistics.median((host_time(row) - row["true_host_ns"]) / row["graph_nodes"] for row in graphs)
    print(f"graph_nodes      {per_node:.0f}")
    queued = [row for row in table if row["setting"] == "queued" and row["part"] == "derivation"]
    gap = statistics.median((row["span_ns"] - row["true_span_ns"]) / row["activities"] for row in queued)
    print(f"GPU gap          {gap:.0f}")

    held_out = [row for row in traced if row["part"] == "held-out"]
    eager = [row for row in held_out if not row["graph_nodes"]]
    weighted = [row["true_host_ns"] / host_time(row) for row in eager for _ in range(round(100 / row["repeats"]))]
    print("factors          {:.2f} {:.2f}".format(*np.quantile(weighted, [0.05, 0.95])))
    scales = [row["scale"] for row in eager]
    print(f"scales           {min(scales):.2f} {max(scales):.2f}")
    stalled = sum(row["stalled"] for row in table)
    print(f"\nMean errors on {len(held_out)} held-out traces; {stalled} of all {len(table)} stalled and are left out")
    print_errors(eager, "host time", lambda row: host_time(row) / row["true_host_ns"] - 1)
    print_errors(held_out, "span as recorded", lambda row: row["span_ns"] / row["true_span_ns"] - 1)
    print_errors(eager, "host time after a profile", lambda row: row["attached_host_ns"] / row["true_host_ns"] - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    table = commands.add_parser("table")
    table.add_argument("gpusim")
    table.add_argument("folders", type=Path, nargs="+")
    commands.add_parser("keep").add_argument("folders", type=Path, nargs="+")
    commands.add_parser("fit").add_argument("--stopped", action="store_true")
    arguments = parser.parse_args()
    if arguments.command == "table":
        write_table(arguments.gpusim, arguments.folders)
    elif arguments.command == "keep":
        keep_traces(arguments.folders)
    else:
        rows = read_table(HERE / "profiler/recordings.tsv")
        fit([{**row, "true_host_ns": row["attached_host_ns"]} for row in rows] if arguments.stopped else rows)


if __name__ == "__main__":
    main()
