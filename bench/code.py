#!/usr/bin/env python3
"""Times `gpusim run` on kernels with `code`, once they are compiled: processor time and peak memory per launch.

Usage: bench/code.py build/gpusim [FOLDER]

It runs every .yaml file under FOLDER, or else the single launches of validate/code/derivation.
"""

from __future__ import annotations

import json
import resource
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEVICE = "h100-sxm"
MEDIAN_SECONDS, MOST_SECONDS, MOST_MEBIBYTES = 0.2, 2, 500
# The report simulates advice within its budget, and the JSON does not.
MODES = {"run --json": ["--json"], "run": []}


@dataclass
class Cost:
    name: str
    seconds: float
    mebibytes: float


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost_of(name: str, command: list[str], launches: int) -> Cost:
    """GNU time starts it, so that Python's memory does not count."""
    before = children_seconds()
    done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, check=True)
    return Cost(name, (children_seconds() - before) / launches, int(done.stderr.split()[-1]) / 1024)


def print_row(mode: str, costs: list[Cost]) -> bool:
    slowest = max(costs, key=lambda cost: cost.seconds)
    median = statistics.median(cost.seconds for cost in costs)
    sizes = [cost.mebibytes for cost in costs]
    met = median <= MEDIAN_SECONDS and slowest.seconds <= MOST_SECONDS and max(sizes) < MOST_MEBIBYTES
    figures = f"{median:9.3f}{slowest.seconds:8.3f}{statistics.median(sizes):12.0f}{max(sizes):7.0f}"
    print(f"{mode:12}{figures}  {'met' if met else 'MISSED':7} {slowest.name}")
    return met


def bench(gpusim: str, folder: Path, scenarios: list[Path]) -> bool:
    costs: dict[str, list[Cost]] = {mode: [] for mode in MODES}
    for scenario in scenarios:
        command = [gpusim, "run", str(scenario), "--device", DEVICE]
        # This run compiles the code, also as any advice would have it.
        first = subprocess.run([*command, "--json", "--advice"], stdout=subprocess.PIPE, check=False)
        if first.returncode:
            continue
        launches = max(len(json.loads(first.stdout)["launches"]), 1)
        for mode, options in MODES.items():
            costs[mode].append(cost_of(str(scenario.relative_to(folder)), command + options, launches))
    ran = len(costs["run"])
    print(f"{ran} of {len(scenarios)} scenarios ran on {DEVICE}")
    if not ran:
        return False
    print(f"{'':12}{'median, s':>9}{'worst':>8}{'median, MiB':>12}{'worst':>7}  {'target':7} slowest")
    verdicts = [print_row(mode, costs[mode]) for mode in MODES]
    return ran == len(scenarios) and all(verdicts)


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as written:
        folder = Path(sys.argv[2] if len(sys.argv) == 3 else written)
        scenarios = sorted(folder.rglob("*.yaml"))
        if len(sys.argv) == 2:
            write = [sys.executable, "-B", "-m", "validate.code", "write", "derivation", written]
            subprocess.run(write, cwd=ROOT, check=True)
            scenarios = sorted(path for path in folder.rglob("*.yaml") if path.parent.name != "pairs")
        return int(not bench(sys.argv[1], folder, scenarios))


if __name__ == "__main__":
    sys.exit(main())
