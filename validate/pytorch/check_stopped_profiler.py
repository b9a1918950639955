"""Tests why a process stays slow after its PyTorch profile has stopped.

python3 check_stopped_profiler.py > profiler/stopped.tsv

Each model runs in one process for each kind of profile, and in one with none. The processes take turns, so a drift of
the machine reaches all alike. Each is timed before its profile, after it, after its heap is cleaned, and after a
second profile that detaches CUPTI. The times are medians, in nanoseconds: of single steps from an idle GPU, of a
step in a loop with no sync, and of plain Python, which shows a change of the CPU's speed.
"""

# mypy: disable-error-code="import-not-found"

import ctypes
import gc
import importlib
import multiprocessing
import os
import statistics
import tempfile
import time
import warnings
from multiprocessing.connection import Connection
from pathlib import Path

import torch
from operators import Call
from record_profiler_cost import MODELS, SETTINGS, record, time_step
from torch.profiler import ProfilerActivity, profile

CHECKED_MODELS = ("convnext", "encoder", "perceptron_training", "recurrent_cell", "springs")
PROFILES = ("none", "cpu_only", "cuda_only", "stacks", "stacks_with_teardown")
PHASES = ("before", "stopped", "heap_cleaned", "detached")
ROUNDS = 3
STEPS = 15
START_SECONDS = 60
REPLY_SECONDS = 15


def take_profile(step: Call, kind: str) -> None:
    if kind.startswith("stacks"):
        with tempfile.TemporaryDirectory() as folder:
            record(step, Path(folder) / "trace.json", SETTINGS["stacks"])
    elif kind != "none":
        with profile(activities=[ProfilerActivity.CPU if kind == "cpu_only" else ProfilerActivity.CUDA]):
            step()
            torch.cuda.synchronize()


def enter(phase: str, step: Call, kind: str) -> None:
    if phase == "heap_cleaned":
        gc.collect()
        gc.freeze()
        ctypes.CDLL("libc.so.6").malloc_trim(0)
    elif phase != "before":
        if phase == "detached" or kind == "stacks_with_teardown":
            os.environ["TEARDOWN_CUPTI"] = "1"
        take_profile(step, kind)
    for _ in range(STEPS):
        time_step(step)


def measure(step: Call) -> tuple[float, float, float]:
    time_step(step)
    single = statistics.median(time_step(step)["span_ns"] for _ in range(STEPS))
    began = time.perf_counter_ns()
    for _ in range(STEPS):
        step()
    torch.cuda.synchronize()
    looped = time.perf_counter_ns()
    sum(len(str(number)) for number in range(30_000))
    return single, (looped - began) / STEPS, time.perf_counter_ns() - looped


def serve(model: str, kind: str, pipe: Connection) -> None:
    warnings.simplefilter("ignore")
    importlib.import_module("torch._inductor.config")  # or the first profile spends seconds on that
    with torch.device("cuda"):
        step = MODELS[model]()
    for phase in iter(pipe.recv, None):
        if phase:
            enter(phase, step, kind)
        pipe.send(None if phase else measure(step))


def main() -> None:
    context = multiprocessing.get_context("spawn")
    pipes: dict[tuple[str, str], Connection] = {}
    processes, other_ends = [], []  # these stay open, so that a process that has ended reads as one that hangs
    for key in ((model, kind) for model in CHECKED_MODELS for kind in PROFILES):
        pipes[key], other_end = context.Pipe()
        processes.append(context.Process(target=serve, args=(*key, other_end)))
        processes[-1].start()
        other_ends.append(other_end)
    print("model", "profile", "phase", "single_ns", "looped_ns", "python_ns", sep="\t")
    for phase in PHASES:
        deadline = time.monotonic() + (START_SECONDS if phase == "before" else REPLY_SECONDS)
        for pipe in pipes.values():
            pipe.send(phase)
        # Detaching CUPTI can hang or end a process, which is then left out.
        pipes = {key: pipe for key, pipe in pipes.items() if pipe.poll(max(deadline - time.monotonic(), 0))}
        for pipe in pipes.values():
            pipe.recv()
        rounds: dict[tuple[str, str], list[tuple[float, ...]]] = {key: [] for key in pipes}
        for _ in range(ROUNDS):
            for key, pipe in pipes.items():
                pipe.send("")
                rounds[key].append(pipe.recv())
        for key, times in rounds.items():
            print(*key, phase, *(round(statistics.median(column)) for column in zip(*times)), sep="\t", flush=True)
    for process in processes:
        process.kill()


if __name__ == "__main__":
    main()
