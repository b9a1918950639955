"""Compiles three Triton kernels, with no GPU, and writes their PTX and metadata beside this file."""

# Triton's kernels have no Python types.
# mypy: ignore-errors
import json
from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

HERE = Path(__file__).resolve().parent
PTX_VERSION = 87  # of CUDA 12.8


@triton.jit
def add_relu(out, a, b, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    total = tl.load(a + at, mask=at < n) + tl.load(b + at, mask=at < n)
    tl.store(out + at, tl.maximum(total, 0.0), mask=at < n)


@triton.jit
def softmax(out, scores, width, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + column
    row = tl.load(scores + at, mask=column < width, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(out + at, powers / tl.sum(powers, 0), mask=column < width)


@triton.jit
def matmul(c, a, b, n, depth, TILE: tl.constexpr, STEP: tl.constexpr):
    rows = tl.program_id(1) * TILE + tl.arange(0, TILE)
    columns = tl.program_id(0) * TILE + tl.arange(0, TILE)
    sums = tl.zeros((TILE, TILE), tl.float32)
    for first in range(0, depth, STEP):
        k = first + tl.arange(0, STEP)
        left = tl.load(a + rows[:, None] * depth + k[None, :])
        sums = tl.dot(left, tl.load(b + k[:, None] * n + columns[None, :]), sums)
    tl.store(c + rows[:, None] * n + columns[None, :], sums.to(tl.float16))


def write(name, kernel, types, constants, architecture, **options):
    signature = dict(zip(kernel.arg_names, types + ["constexpr"] * len(constants)))
    aligned = {(i,): [["tt.divisibility", 16]] for i in range(len(types))}
    # This machine's paths stay out of the PTX.
    kernel.fn.__code__ = kernel.fn.__code__.replace(co_filename="kernels.py")
    source = ASTSource(kernel, signature, constants, aligned)
    compiled = triton.compile(source, GPUTarget("cuda", architecture, 32), {**options, "ptx_version": PTX_VERSION})
    (HERE / f"{name}.ptx").write_text(compiled.asm["ptx"].replace(f"{Path(triton.__file__).parents[1]}/", ""))
    metadata = {key: getattr(compiled.metadata, key) for key in ("name", "shared", "num_warps", "triton_version")}
    (HERE / f"{name}.json").write_text(json.dumps(metadata) + "\n")


write("add_relu", add_relu, ["*fp32"] * 3 + ["i32"], {"BLOCK": 1024}, 90, num_warps=4)
write("softmax", softmax, ["*fp32"] * 2 + ["i32"], {"BLOCK": 2048}, 90, num_warps=8)
for target in (80, 90):
    arguments = ["*fp16"] * 3 + ["i32"] * 2
    write(f"matmul_sm{target}", matmul, arguments, {"TILE": 128, "STEP": 32}, target, num_warps=4, num_stages=4)
