"""Compares the registers that gpusim estimates for PTX with those that ptxas gives.

usage: registers.py GPUSIM DEVICE FILE...    with .cu or .ptx files; it needs the CUDA Toolkit
"""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

NO_TOOLKIT = {"PATH": "", "CUDA_HOME": "/nonexistent"}


def ask(gpusim: str, *words: str, environment: dict[str, str] | None = None) -> Any:
    return json.loads(subprocess.check_output([gpusim, *words, "--json"], env=environment))


def compare(gpusim: str, device: str, file: str, folder: str) -> list[tuple[Any, Any]]:
    if not file.endswith(".ptx"):
        capability = ask(gpusim, "devices", device)["devices"][0]["compute_capability"]
        ptx = str(Path(folder, "kernels.ptx"))
        subprocess.run(["nvcc", "-ptx", f"-arch=sm_{round(10 * capability)}", "-o", ptx, file], check=True)
        file = ptx
    words = ("occupancy", file, "--device", device, "--dynamic-shared", "0")
    return list(zip(ask(gpusim, *words)["kernels"], ask(gpusim, *words, environment=NO_TOOLKIT)["kernels"]))


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    gpusim, device, *files = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        pairs = [pair for file in files for pair in compare(str(Path(gpusim).resolve()), device, file, folder)]
    for real, estimate in pairs:
        print(f"{real['registers']:4} {estimate['registers']:4}  {real['kernel']}")
    errors = [abs(estimate["registers"] / real["registers"] - 1) for real, estimate in pairs]
    same = sum(real["warps_per_sm"] == estimate["warps_per_sm"] for real, estimate in pairs)
    print(
        f"{len(pairs)} kernels: mean error {statistics.mean(errors):.0%}, median {statistics.median(errors):.0%},"
        f" largest {max(errors):.0%}; the same occupancy in {same}"
    )


if __name__ == "__main__":
    main()
