"""Scores predictions and their ranges on the H100's recordings, and fails if a group's mean error passes its limit."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
OTHER = {"h100-sxm": "h200", "h200": "h100-sxm"}
LEAST_INSIDE = 0.75
WITHOUT_SHAPES = ["--set", "kernels.*.measured.inputs=none"]


@dataclass
class Case:
    group: str
    name: str
    measured_ns: float
    arguments: list[str]
    scenario: dict[str, Any] | None = None


@dataclass
class Result:
    name: str
    error: float
    inside: bool
    width: float


def operator_cases(part: str) -> Iterator[Case]:
    for timed in json.loads((HERE / part / "operators.json").read_text()):
        shape = timed["operator"]
        scenario = {"device": timed["device"], "kernels": {"k": {"operator": shape}}, "program": [{"launch": "k"}]}
        name = " ".join(str(value) for value in shape.values())
        yield Case(shape["kind"], name, 1000 * float(timed["time"].removesuffix("us")), [], scenario)


def change_cases(part: str) -> Iterator[Case]:
    for change in json.loads((HERE / part / "changes.json").read_text()):
        key = "precision" if "precision" in change else "scale_batch"
        group = key.replace("_", "-")
        arguments = [str(HERE / part / f"{change['model']}.json.gz"), f"--{group}", str(change[key])]
        name = f"{change['model']} {change[key]}"
        yield Case(group, name, change["without_casts_ns"], arguments)
        yield Case(f"{group}-by-name", name, change["without_casts_ns"], arguments + WITHOUT_SHAPES)


def upgrade_cases(part: str) -> Iterator[Case]:
    folder = HERE.parent / "pytorch" / part
    for device, other in OTHER.items():
        for what, name, time in map(str.split, (folder / device / "results.tsv").read_text().splitlines()):
            if what == "kernel_time":
                arguments = [str(folder / other / f"{name}.json.gz"), "--device", device]
                yield Case("upgrade", f"{name} on {device}", float(time), arguments)
                yield Case("upgrade-by-name", f"{name} on {device}", float(time), arguments + WITHOUT_SHAPES)


def predict(gpusim: str, case: Case) -> Result:
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        json.dump(case.scenario, file)
        file.flush()
        command = [gpusim, "run", *(case.arguments or [file.name]), "--json", "--summary"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{case.group} {case.name}: {done.stderr}")
    result = json.loads(done.stdout)
    low, high = result["inference"]["kernel_time_range_ns"]
    truth = case.measured_ns
    return Result(case.name, 100 * (result["kernel_ns"] / truth - 1), low <= truth <= high, 100 * (high - low) / truth)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpusim")
    parser.add_argument("groups", nargs="*", metavar="GROUP[=LIMIT]", help="default: all; a limit is in percent")
    parser.add_argument("--part", default="held-out", choices=["held-out", "derivation"])
    parser.add_argument("--worst", type=int, default=0, metavar="N", help="cases to list for each group")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="score only every Nth case")
    options = parser.parse_intermixed_args()
    limits = {group: float(limit or "inf") for group, _, limit in (word.partition("=") for word in options.groups)}
    everything = (case for cases in (operator_cases, change_cases, upgrade_cases) for case in cases(options.part))
    cases = [case for case in everything if not limits or case.group in limits][:: options.every]
    groups: dict[str, list[Result]] = defaultdict(list)
    with ThreadPoolExecutor(2) as pool:
        for case, result in zip(cases, pool.map(partial(predict, options.gpusim), cases), strict=True):
            groups[case.group].append(result)
    failed = [f"{group} has no cases" for group in limits if group not in groups]
    print(f"{'%':20} cases   mean  worst inside  width")
    for group, results in groups.items():
        results.sort(key=lambda result: -abs(result.error))
        mean = statistics.mean(abs(result.error) for result in results)
        inside = 100 * statistics.mean(result.inside for result in results)
        width = statistics.median(result.width for result in results)
        print(f"{group:20} {len(results):5} {mean:6.1f} {results[0].error:+6.0f} {inside:6.0f} {width:6.0f}")
        for result in results[: options.worst]:
            print(f"    {result.error:+6.1f} {result.name}{'' if result.inside else ', outside'}")
        if mean > limits.get(group, float("inf")):
            failed.append(f"{group} is over its limit of {limits[group]}%")
    held = statistics.mean(result.inside for results in groups.values() for result in results) if groups else 1
    if limits and held < LEAST_INSIDE:
        failed.append(f"the ranges hold only {held:.0%} of the measured times")
    print(*failed, sep="\n", end="\n" if failed else "", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
