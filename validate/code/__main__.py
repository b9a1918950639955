"""Writes, measures and scores the sets of real kernels. From the repository's root: python3 -m validate.code"""

from __future__ import annotations

import argparse
import importlib
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from validate.code.table import Kernel

HERE = Path(__file__).resolve().parent
PAIRS = "pairs"


def with_file(kernel: Kernel, sources: dict[str, str]) -> Kernel:
    code = dict(kernel["code"])
    entry = code["entry"]
    code["file"] = "../" + (code.pop("entry") if entry.endswith(".ptx") else sources[entry.partition("<")[0]])
    return {**kernel, "code": code}


def write_scenarios(name: str, into: Path) -> None:
    """A folder for each job, and one for the pairs. Their names become the groups of a measurement."""
    launches = importlib.import_module(f"validate.code.{name}.launches")
    sources = {
        entry: path.name
        for path in (HERE / name).glob("*.cu")
        for entry in re.findall(r"__global__ void\s+(?:__launch_bounds__\(.*?\)\s+)?(\w+)", path.read_text())
    }
    into.mkdir(parents=True, exist_ok=True)
    for path in [*(HERE / name).glob("*.cu"), *HERE.glob("triton/*.ptx")]:
        shutil.copy2(path, into)
    groups = {job: {key: [one] for key, one in variants.items()} for job, variants in launches.TABLE.jobs.items()}
    for group, cases in {**groups, PAIRS: launches.PAIRS}.items():
        (into / group).mkdir(parents=True, exist_ok=True)
        for case, kernels in cases.items():
            named = {key: with_file(kernel, sources) for key, kernel in zip("ab", kernels)}
            scenario = {"kernels": named, "program": [{"launch": key, "stream": key} for key in named]}
            (into / group / f"{case}.yaml").write_text(json.dumps(scenario) + "\n")


def measure(options: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as folder:
        write_scenarios(options.set, Path(folder))
        return subprocess.call([options.gpusim, "measure", folder, "--timeout", "10", "-o", options.output])


def print_summary(title: str, errors: list[float]) -> None:
    if errors:
        sizes = [abs(error) for error in errors]
        shares = statistics.mean(sizes), statistics.median(sizes), max(sizes), statistics.mean(errors)
        print(f"{title:10}{len(errors):6}" + "".join(f"{share:8.1%}" for share in shares))


def print_case(case: dict[str, Any]) -> None:
    result = case.get("failure") or f"{case['predicted_ns'] / 1000:9.1f} {case['error']:+8.1%}"
    print(f"{case['group'] + '/' + case['name']:56}{case['measured_ns'] / 1000:9.1f} {result}")


def loss_of_choice(variants: list[dict[str, Any]]) -> float:
    """How much slower the variant that is predicted fastest really is, up to 100%."""
    chosen = min(variants, key=lambda case: case.get("predicted_ns", float("inf")))
    return float(min(1, chosen["measured_ns"] / min(case["measured_ns"] for case in variants) - 1))


def score(options: argparse.Namespace) -> int:
    command = [options.gpusim, "validate", options.measurement, "--json", "--max-error", "1e9"]
    command += ["--group", options.group] + (["--device", options.device] if options.device else [])
    run = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if not run.stdout:
        return run.returncode
    comparison = json.loads(run.stdout)["comparisons"][0]
    groups = defaultdict(list)
    for case in comparison["cases"]:
        groups[case["group"]].append(case)
    listed = comparison["cases"][: options.worst]
    if listed:
        print(f"{'case':47}{'measured, us':>18} predicted    error")
    for case in sorted(listed, key=lambda case: (case["group"], case["name"])):
        print_case(case)
    pairs = groups.pop(PAIRS, [])
    print(f"{comparison['device']:10} cases    mean  median   worst    bias")
    print_summary("launches", [case["error"] for variants in groups.values() for case in variants])
    print_summary("choice", [loss_of_choice(variants) for variants in groups.values() if len(variants) > 1])
    print_summary(PAIRS, [case["error"] for case in pairs])
    if comparison["unmeasured"]:
        print(f"{comparison['unmeasured']} more did not run on the GPU")
    return run.returncode


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m validate.code", description=__doc__)
    parser.add_argument("--gpusim", default="gpusim", help="the program to use")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, text in [("write", "write a set's scenarios into a folder"), ("measure", "measure a set into a file")]:
        command = commands.add_parser(name, help=text)
        command.add_argument("set", choices=["derivation", "held_out"])
        command.add_argument("output")
    scoring = commands.add_parser("score", help="simulate a measured set, and print the errors")
    scoring.add_argument("measurement")
    scoring.add_argument("--device", help="the profile to simulate on")
    scoring.add_argument("--group", default="*", help="only these jobs; * matches any text")
    scoring.add_argument("--worst", type=int, help="list only this many cases")
    options = parser.parse_args()
    if options.command == "write":
        write_scenarios(options.set, Path(options.output))
        return 0
    return measure(options) if options.command == "measure" else score(options)


if __name__ == "__main__":
    sys.exit(main())
