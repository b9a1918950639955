"""Records what gpusim predicts without a recording: operators by their shapes, and models changed in batch or type.

Usage: PYTHONPATH=.:validate/pytorch python3 validate/what_if/record.py FOLDER derivation|held-out GPU SEED.
It writes operators.json, a trace of each model, and changes.json with the kernel times of the changed models.
"""

import json
import math
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch  # type: ignore[import-not-found]
import torch.nn.functional as F  # type: ignore[import-not-found]

from validate.pytorch import kineto, models

Call = Callable[[], object]
Shape = dict[str, Any]
TYPES = {"fp64": torch.float64, "fp32": torch.float32, "tf32": torch.float32, "bf16": torch.bfloat16}
NARROW = {"fp8": torch.float8_e4m3fn, "int8": torch.int8}
CALLS = 8
SESSION = 20


def tensor(precision: str, *sizes: int) -> Any:
    values = torch.randn(sizes, dtype=TYPES.get(precision, torch.bfloat16))
    return (8 * values).to(NARROW[precision]) if precision in NARROW else values


def product(precision: str, left: Any, weights: Any, one: Any) -> Any:
    if precision == "fp8":
        return torch._scaled_mm(left, weights.t(), one, one, out_dtype=torch.bfloat16)
    return torch._int_mm(left, weights.t()) if precision == "int8" else F.linear(left, weights)


def draw_shapes(dice: random.Random) -> Iterator[Shape]:
    def size(least: int, most: int, unit: int = 1) -> int:
        return max(1, round(math.exp(dice.uniform(math.log(least), math.log(most))) / unit)) * unit

    for precision in ["bf16"] * 30 + ["fp8"] * 20 + ["int8", "tf32", "fp32", "fp64"] * 10:
        most = 4096 if precision in ("fp32", "fp64") else 16384
        m = size(32, most, 32) if precision in NARROW else size(1, most)
        yield {"kind": "matmul", "type": precision, "m": m, "n": size(512, most, 128), "k": size(512, most, 128)}
    for _ in range(40):
        side, taps = dice.choice([14, 28, 56, 112]), dice.choice([1, 3, 3])
        channels = {key: size(64, 14336 // side, 32) for key in ("in_channels", "out_channels")}
        yield {
            "kind": "convolution",
            "type": dice.choice(["bf16", "bf16", "tf32"]),
            "batch": size(8, 128, 8),
            "height": side,
            "width": side,
            "filter": taps,
            "stride": dice.choice([1, 1, 2]),
            **channels,
        }
    for decode in [False] * 20 + [True] * 10:
        keys, heads = size(256, 8192, 128), dice.choice([16, 32])
        yield {
            "kind": "attention",
            "type": "bf16",
            "batch": size(8, 64) if decode else size(1, 8),
            "heads": heads,
            "kv_heads": heads // dice.choice([1, 4]),
            "queries": 1 if decode else keys,
            "keys": keys,
            "head_size": dice.choice([64, 128]),
            "causal": not decode and dice.random() < 0.7,
        }
    for _ in range(15):
        yield {
            "kind": "elementwise",
            "type": dice.choice(["bf16", "fp32"]),
            "elements": size(1 << 16, 1 << 27, 1024),
            "inputs": dice.choice([1, 2]),
        }
    for kind in ["softmax", "normalisation"] * 15:
        yield {
            "kind": kind,
            "type": dice.choice(["bf16", "fp32"]),
            "rows": size(256, 16384, 32),
            "columns": size(512, 8192, 128),
        }


def operator_call(shape: Shape) -> Call:
    kind, make = shape["kind"], partial(tensor, shape["type"])
    if kind == "matmul":
        left, weights = make(shape["m"], shape["k"]), make(shape["n"], shape["k"])
        return partial(product, shape["type"], left, weights, torch.ones(()))
    if kind == "convolution":
        image = make(shape["batch"], shape["in_channels"], shape["height"], shape["width"])
        filters = make(shape["out_channels"], shape["in_channels"], shape["filter"], shape["filter"])
        both = (x.to(memory_format=torch.channels_last) for x in (image, filters))
        return partial(F.conv2d, *both, stride=shape["stride"], padding=shape["filter"] // 2)
    if kind == "attention":
        queries = make(shape["batch"], shape["heads"], shape["queries"], shape["head_size"])
        cache = (make(shape["batch"], shape["kv_heads"], shape["keys"], shape["head_size"]) for _ in range(2))
        return partial(F.scaled_dot_product_attention, queries, *cache, is_causal=shape["causal"], enable_gqa=True)
    if kind == "elementwise":
        inputs = [make(shape["elements"]) for _ in range(shape["inputs"])]
        return partial(torch.add if len(inputs) > 1 else torch.relu, *inputs)
    rows = make(shape["rows"], shape["columns"])
    return partial(torch.softmax, rows, -1) if kind == "softmax" else partial(F.layer_norm, rows, rows.shape[1:])


def in_precision(precision: str, call: Call) -> None:
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = precision == "tf32"
    call()


def with_cold_l2(call: Call, other_data: Any) -> None:
    for _ in range(CALLS):
        other_data.amax()
        call()


def time_without(trace: Any, *parts: str) -> float:
    """The kernel time in microseconds, but for kernels with all of `parts` in their names."""
    kernels = (e for e in trace["traceEvents"] if e["cat"] == "kernel")
    return float(sum(e["dur"] for e in kernels if not all(part in e["name"] for part in parts)))


def record_operators(gpu: str, dice: random.Random) -> Iterator[dict[str, Any]]:
    shapes, other_data = list(draw_shapes(dice)), torch.zeros(1 << 25)
    for first in range(0, len(shapes), SESSION):
        some = dict(enumerate(shapes[first : first + SESSION]))
        calls = {
            str(i): partial(in_precision, shape["type"], partial(with_cold_l2, operator_call(shape), other_data))
            for i, shape in some.items()
        }
        for i, trace in kineto.record(calls).items():
            time = time_without(trace, "reduce_kernel", "Max") / CALLS
            yield {"device": gpu, "time": f"{time:.2f}us", "operator": some[int(i)]}


def transformer(tokens: int, cached: int, width: int, batch: int, precision: str) -> Call:
    """Two layers of a decoder. In fp8, each product first casts its input."""
    wide, heads, one = precision if precision in TYPES else "bf16", width // 128, torch.full((), 0.02)
    x = tensor(wide, batch * tokens, width)
    layers = [[tensor(precision, a * width, b * width) for a, b in ((1, 1), (1, 1), (6, 1), (1, 3))] for _ in range(2)]
    keys, values = (tensor(wide, batch, heads, cached, 128) for _ in range(2))

    def linear(h: Any, weights: Any) -> Any:
        return product(precision, h.to(weights.dtype), weights, one)

    def step() -> None:
        for query, out, up, down in layers:
            q = linear(F.rms_norm(x, (width,)), query).view(batch, tokens, heads, 128).transpose(1, 2)
            mixed = F.scaled_dot_product_attention(q, keys, values, is_causal=tokens == cached)
            h = x + linear(mixed.transpose(1, 2).reshape(-1, width), out)
            gate, signal = linear(F.rms_norm(h, (width,)), up).chunk(2, -1)
            h + linear(F.silu(gate) * signal, down)

    return step


def vision(name: str, train: bool, batch: int, precision: str) -> Any:
    return models.vision(name, batch, TYPES[precision], True, train)


def encoder_training(width: int, batch: int, precision: str) -> Any:
    model = models.encoder(width, 2, TYPES[precision])
    return models.training(model, tensor(precision, batch, 384, width), torch.optim.AdamW)


def perceptron_training(width: int, batch: int, precision: str) -> Any:
    model = models.perceptron(TYPES[precision], width, 2 * width, 2 * width, 1000)
    return models.training(model, tensor(precision, batch, width), partial(torch.optim.SGD, momentum=0.9))


# Each is recorded at this batch size and in this type, and then in the other types.
MODELS: dict[str, dict[str, tuple[Callable[[int, str], Call], int, list[str]]]] = {
    "derivation": {
        "prefill": (partial(transformer, 1024, 1024, 4096), 4, ["bf16", "fp8"]),
        "decode": (partial(transformer, 1, 1024, 4096), 32, ["bf16", "fp8"]),
        "resnet18": (partial(vision, "resnet18", False), 64, ["fp32", "tf32", "bf16"]),
        "resnet18_training": (partial(vision, "resnet18", True), 48, ["tf32", "bf16"]),
        "encoder_training": (partial(encoder_training, 768), 16, ["fp32", "tf32", "bf16"]),
        "perceptron_training": (partial(perceptron_training, 2048), 384, ["fp32", "tf32", "bf16"]),
        "prefill_short": (partial(transformer, 256, 256, 2560), 6, ["bf16", "fp8"]),
        "prefill_long": (partial(transformer, 4096, 4096, 6144), 2, ["bf16", "fp8"]),
        "decode_wide": (partial(transformer, 1, 512, 8192), 96, ["bf16", "fp8"]),
        "resnet34": (partial(vision, "resnet34", False), 24, ["tf32", "bf16"]),
        "encoder_training_wide": (partial(encoder_training, 1280), 6, ["tf32", "bf16"]),
        "perceptron_training_wide": (partial(perceptron_training, 3072), 1280, ["fp32", "tf32", "bf16"]),
    },
    "held-out": {
        "vision_transformer": (partial(vision, "vit_b_32", False), 48, ["fp32", "tf32", "bf16"]),
        "vgg_training": (partial(vision, "vgg11_bn", True), 32, ["tf32", "bf16"]),
        "prefill_medium": (partial(transformer, 640, 640, 5120), 4, ["bf16", "fp8"]),
        "decode_long": (partial(transformer, 1, 2048, 3072), 16, ["bf16", "fp8"]),
        "decode_short": (partial(transformer, 1, 256, 6144), 48, ["bf16", "fp8"]),
        "resnet50": (partial(vision, "resnet50", False), 40, ["tf32", "bf16"]),
        "encoder_training_narrow": (partial(encoder_training, 512), 24, ["fp32", "tf32", "bf16"]),
        "perceptron_training_large": (partial(perceptron_training, 4096), 640, ["fp32", "tf32", "bf16"]),
    },
}


def record_changes(folder: Path, part: str) -> Iterator[dict[str, Any]]:
    for name, (make, batch, precisions) in MODELS[part].items():
        changes = [(scale, precisions[0]) for scale in (1, 0.5, 2, 4)] + [(1, other) for other in precisions[1:]]
        calls = {
            str(i): partial(in_precision, precision, make(round(batch * scale), precision))
            for i, (scale, precision) in enumerate(changes)
        }
        for call in calls.values():
            call()
        traces = list(kineto.record(calls).values())
        kineto.save(traces[0], folder / f"{name}.json.gz")
        for (scale, precision), trace in zip(changes[1:], traces[1:], strict=True):
            change = {"scale_batch": scale} if scale != 1 else {"precision": precision}
            yield {
                "model": name,
                **change,
                "kernel_ns": kineto.kernel_ns(trace),
                "without_casts_ns": round(1000 * time_without(trace, "copy_kernel", "loat8")),
            }


def write_list(path: Path, items: Iterator[dict[str, Any]]) -> None:
    path.write_text("[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n")


def main(folder: Path, part: str, gpu: str, seed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    torch.set_default_device("cuda")
    write_list(folder / "operators.json", record_operators(gpu, random.Random(seed)))
    write_list(folder / "changes.json", record_changes(folder, part))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3], int(sys.argv[4]))
