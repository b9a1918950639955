"""The words in which a set of launches is written."""

from __future__ import annotations

import random
from typing import Any, Union

Shape = Union[int, tuple[int, ...]]
Kernel = dict[str, Any]
Buffer = dict[str, Any]

SMS = 132  # of the H100 and the H200, for which the grids are sized
K = 1 << 10
M = 1 << 20


def zeros(element: str, count: int) -> Buffer:
    return {"buffer": element, "count": count, "fill": 0}


def drawn(element: str, count: int, low: float = 0.5, high: float = 1.5) -> Buffer:
    return {"buffer": element, "count": count, "fill": {"uniform": [low, high]}}


def steps(element: str, count: int, step: float) -> Buffer:
    return {"buffer": element, "count": count, "fill": {"step": step}}


def axes(shape: Shape) -> list[int]:
    return [shape] if isinstance(shape, int) else list(shape)


def cover(size: Shape, block: Shape) -> Shape:
    """The grid that has a thread for each element."""
    return tuple(-(-length // threads) for length, threads in zip(axes(size), axes(block)))


class Table:
    """Each job has variants that do the same work, so that the fastest can be picked."""

    def __init__(self) -> None:
        self.jobs: dict[str, dict[str, Kernel]] = {}

    def add(self, job: str, entry: str, grid: Shape, block: Shape, *args: Any, shared: int = 0, tag: str = "") -> None:
        """`entry` is a kernel of the set's .cu files, or a .ptx file of triton/."""
        words = "".join(letter if letter.isalnum() else " " for letter in entry).split()
        name = "-".join(filter(None, ["_".join(words), "x".join(map(str, axes(block))), tag]))
        variants = self.jobs.setdefault(job, {})
        if name in variants:
            raise ValueError(f"{job} has two variants named {name}; give one a tag")
        code = {"entry": entry, "dynamic_shared": shared, "args": list(args)}
        variants[name] = {"grid": axes(grid), "block": axes(block), "code": code}

    def each(self, job: str, entry: str, size: Shape, blocks: list[Shape], *args: Any, shared_each: int = 0) -> None:
        """A variant for each block shape, with a thread for each element and `shared_each` bytes for each thread."""
        for block in blocks:
            self.add(job, entry, cover(size, block), block, *args, shared=shared_each * axes(block)[0])

    def pairs(self, jobs: list[str], count: int, seed: int) -> dict[str, tuple[Kernel, Kernel]]:
        """Random variants of two of these jobs. It uses only random(), whose sequence Python keeps."""
        draw = random.Random(seed).random
        found: dict[str, tuple[Kernel, Kernel]] = {}
        while len(found) < count:
            names = [jobs[int(draw() * len(jobs))] for _ in range(2)]
            first, second = (list(self.jobs[name].values())[int(draw() * len(self.jobs[name]))] for name in names)
            if names[0] != names[1]:
                found["+".join(names)] = first, second
        return found
