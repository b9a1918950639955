#!/usr/bin/env python3
"""Prints the gain that each example's advice predicts, beside the gain that a real GPU measured.

Usage: compare.py MEASUREMENT. It holds files of scenarios/advice/ as the case NAME, and the same with its
advice applied as NAME_fixed. Fails if a gain is far off, or if what was measured is not today's advice.
"""
import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "scenarios" / "advice"
MOST_ERROR = 0.10  # of the span


def simulate(scenario: Path, *options: str) -> dict:
    return json.loads(subprocess.check_output(["gpusim", "run", scenario, "--json", "--summary", *options]))


def span_of_text(text: str, options: list[str]) -> int:
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        file.write(text)
        file.flush()
        return simulate(Path(file.name), *options)["span_ns"]


def compare(example: Path, cases: dict, device: str) -> bool:
    before, after = cases[example.stem], cases[example.stem + "_fixed"]
    # The time of a call belongs to the host that measured it.
    options = ["--device", device, "--set", f"launch_call={before['launch_call_ns']}ns"]
    result = simulate(example, "--advice", *options)
    fix = next(fix for fix in result["advice"] if fix["cause"] == example.stem)
    measured = 1 - after["span_ns"] / before["span_ns"]
    change = " ".join(dict.fromkeys(setting.split(".")[-1] for setting in fix["set"]))
    print(f"{example.stem:21}{change:21}{before['span_ns'] / 1e3:10.1f}{after['span_ns'] / 1e3:10.1f}"
          f"{measured:10.1%}{fix['gain']:11.1%}")
    spans = [span_of_text(case["scenario"], options) for case in (before, after)]
    if spans != [result["span_ns"], fix["span_ns"]]:
        print("  the example or its advice has changed since it was measured")
        return False
    if abs(measured - fix["gain"]) > MOST_ERROR:
        print(f"  off by more than {MOST_ERROR:.0%} of the span")
        return False
    return True


def main() -> int:
    path = Path(sys.argv[1])
    cases = {case["name"]: case for case in json.loads(gzip.decompress(path.read_bytes()))["cases"]}
    print(f"{'':42}{'measured span, us':>20}{'gain':>10}{'gain':>11}")
    print(f"{'cause':21}{'fix':21}{'before':>10}{'after':>10}{'measured':>10}{'predicted':>11}")
    device = path.name.split(".")[0]
    examples = [EXAMPLES / f"{name}.yaml" for name in sorted(cases) if not name.endswith("_fixed")]
    return 0 if all([compare(example, cases, device) for example in examples]) else 1


if __name__ == "__main__":
    sys.exit(main())
