"""Times model steps with no profiler, and records them under each of the PyTorch profiler's settings.

Usage: python3 record_profiler_cost.py FOLDER [SECONDS]. It writes FOLDER/MODEL/SETTING.ROUND.json and
FOLDER/MODEL/times.json, and starts no further round after SECONDS. A model that fails is reported and left out.

Each model has its own process, because a profiler leaves its hooks in the driver: only the times from before a
process's first profile are those of an unprofiled program. The processes take turns.
"""

# mypy: disable-error-code="import-not-found"

import importlib
import json
import multiprocessing
import sys
import time
import warnings
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import kineto
import profiler_models
import torch
from operators import Call
from torch.profiler import ProfilerActivity, profile, schedule

MODELS = {**profiler_models.DERIVATION, **profiler_models.HELD_OUT}
SETTINGS: dict[str, dict[str, Any]] = {
    "cuda": {"activities": [ProfilerActivity.CUDA]},
    "operators": {},
    "shapes": {"record_shapes": True},
    "stacks": {"record_shapes": True, "with_stack": True},
    "memory": {"record_shapes": True, "profile_memory": True},
}
UNPROFILED_ROUNDS = 3
MOST_ROUNDS = 7
TIMING_SECONDS = 0.1
LEAST_STEPS = 5
HEAD_START_CYCLES = 60_000_000
KEPT_KEYS = (*kineto.KEPT_KEYS, "record_shapes", "with_stack", "profile_memory")


def time_step(step: Call, queued: bool = False) -> dict[str, int]:
    """`queued` holds the GPU back until the host has issued the step, which leaves only the GPU's own time."""
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    torch.cuda.synchronize()
    if queued:
        torch.cuda._sleep(HEAD_START_CYCLES)
    start.record()
    began = time.perf_counter_ns()
    step()
    host_ns = time.perf_counter_ns() - began
    end.record()
    torch.cuda.synchronize()
    return {"host_ns": host_ns, "span_ns": round(1e6 * start.elapsed_time(end))}


def time_steps(step: Call) -> list[dict[str, int]]:
    time_step(step)
    times: list[dict[str, int]] = []
    deadline = time.monotonic() + TIMING_SECONDS
    while len(times) < LEAST_STEPS or time.monotonic() < deadline:
        times.append(time_step(step))
    return times


def record(step: Call, path: Path, options: dict[str, Any], steps: int = 1, queued: bool = False) -> None:
    with profile(
        schedule=schedule(wait=0, warmup=1, active=steps, repeat=1),
        on_trace_ready=lambda done: done.export_chrome_trace(str(path)),
        **options,
    ) as profiler:
        for _ in range(1 + steps):
            if queued:
                torch.cuda._sleep(HEAD_START_CYCLES)
            step()
            torch.cuda.synchronize()
            profiler.step()


def strip(path: Path) -> None:
    """Drops the flow arrows, and whatever could name the machine."""
    whole = json.loads(path.read_text())
    events = [event for event in whole["traceEvents"] if event.get("ph") in ("X", "i")]
    for event in events:
        event["args"] = {k: v for k, v in event.get("args", {}).items() if k not in kineto.DROPPED_ARGUMENTS}
    kept = {key: whole[key] for key in KEPT_KEYS if key in whole}
    path.write_text(json.dumps({**kept, "traceEvents": events}, separators=(",", ":")))


def serve(name: str, folder: Path, pipe: Connection) -> None:
    warnings.simplefilter("ignore")
    importlib.import_module("torch._inductor.config")  # or the first profile spends seconds of its turn on that
    torch.manual_seed(1)
    with torch.device("cuda"):
        step = MODELS[name]()
    for _ in range(LEAST_STEPS):
        time_step(step)
    folder.mkdir(parents=True)
    times: dict[str, list[list[dict[str, int]]]] = {"unprofiled": [], "queued": [], "after_profiling": []}
    pipe.send("ready")
    for turn in iter(pipe.recv, None):
        if turn <= UNPROFILED_ROUNDS:
            times["unprofiled"].append(time_steps(step))
        if turn < UNPROFILED_ROUNDS:
            times["queued"].append([time_step(step, queued=True)])
        else:
            number = turn - UNPROFILED_ROUNDS
            if number == 0:
                record(step, folder / "queued.0.json", SETTINGS["cuda"], queued=True)
            if number == 1:
                record(step, folder / "three_steps.0.json", SETTINGS["shapes"], steps=3)
            for setting, options in SETTINGS.items():
                record(step, folder / f"{setting}.{number}.json", options)
            if number == 0:
                times["after_profiling"].append(time_steps(step))
        pipe.send("done")
    for path in list(folder.iterdir()):
        strip(path)
    (folder / "times.json").write_text(json.dumps(times))


def main(root: Path, seconds: float) -> None:
    began = time.monotonic()
    context = multiprocessing.get_context("spawn")
    pipes: dict[str, Connection] = {}
    for name in MODELS:
        pipes[name], other_end = context.Pipe()
        context.Process(target=serve, args=(name, root / name, other_end)).start()
        other_end.close()

    def await_reply(name: str) -> None:
        try:
            pipes[name].recv()
        except EOFError:
            print(f"left out {name}", flush=True)
            del pipes[name]

    for name in list(pipes):
        await_reply(name)
    for turn in range(UNPROFILED_ROUNDS + MOST_ROUNDS):
        print(f"{time.monotonic() - began:5.1f} s: round {turn}", flush=True)
        for name in list(pipes):
            if time.monotonic() - began < seconds:
                pipes[name].send(turn)
                await_reply(name)
    for pipe in pipes.values():
        pipe.send(None)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if len(sys.argv) > 2 else 600)
