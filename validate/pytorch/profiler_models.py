"""The steps on which a profiler's cost is measured. Most are small, so that the host sets their pace."""

# The checks install none of the libraries, and take `models` for the folder of that name.
# mypy: disable-error-code="import-not-found, attr-defined"

from collections.abc import Callable
from functools import partial

import torch
from operators import Call, Maker
from torch import nn

import models

SMALL_TEXT_MODEL = {"hidden_size": 512, "num_hidden_layers": 6, "num_attention_heads": 8, "vocab_size": 8192}


def mixed_precision(forward: Call) -> Callable[[], torch.Tensor]:
    wrapped: Callable[[], torch.Tensor] = torch.autocast("cuda", dtype=torch.bfloat16)(forward)
    return wrapped


def train(model: nn.Module, forward: Callable[[], torch.Tensor]) -> Call:
    update = torch.optim.AdamW(model.parameters(), lr=1e-6)

    def step() -> None:
        update.zero_grad()
        forward().float().square().mean().backward()
        update.step()

    return step


def vision_in_mixed_precision(name: str, batch: int) -> Call:
    import torchvision

    model = torchvision.models.get_model(name).to(memory_format=torch.channels_last)
    images = torch.randn(batch, 3, 224, 224).to(memory_format=torch.channels_last)
    return train(model, mixed_precision(partial(model, images)))


def text(family: str, batch: int, tokens: int, training: bool = False, **sizes: int) -> Call:
    import transformers

    model = transformers.AutoModel.from_config(transformers.AutoConfig.for_model(family, **SMALL_TEXT_MODEL, **sizes))
    words = torch.randint(8, 8192, (batch, tokens))
    if training:
        return train(model, mixed_precision(lambda: model(words)[0]))
    return models.inference(model.bfloat16(), words)


def encoder(width: int, layers: int, batch: int, training: bool) -> Call:
    model, x = models.encoder(width, layers, torch.bfloat16), torch.randn(batch, 128, width, dtype=torch.bfloat16)
    return train(model, partial(model, x)) if training else models.inference(model, x)


def perceptron(layers: int, batch: int, training: bool) -> Call:
    model, x = models.perceptron(torch.float32, *[256] * layers), torch.randn(batch, 256)
    return train(model, partial(model, x)) if training else models.inference(model, x)


def ranking(tables: int, batch: int, training: bool) -> Call:
    bags = nn.ModuleList(nn.EmbeddingBag(20_000, 32) for _ in range(tables))
    top = models.perceptron(torch.float32, 32 * tables, 512, 256, 1)
    items = torch.randint(20_000, (tables, batch, 8))

    def forward() -> torch.Tensor:
        return top(torch.cat([bag(chosen) for bag, chosen in zip(bags, items)], 1))

    return train(nn.ModuleList([bags, top]), forward) if training else torch.no_grad()(forward)


def recurrent_cell() -> Call:
    cell, inputs = nn.GRUCell(256, 256), torch.randn(48, 32, 256)

    def step() -> None:
        state = None
        for x in inputs:
            state = cell(x, state)

    return torch.no_grad()(step)


def power_iteration() -> Call:
    matrix, start = torch.randn(1024, 1024), torch.randn(1024)

    def step() -> None:
        vector = start
        for _ in range(40):
            vector = matrix @ vector
            vector = vector / vector.norm().item()

    return step


def springs() -> Call:
    places, speeds = torch.zeros(4096), torch.zeros(4096)

    def step() -> None:
        for _ in range(40):
            speeds[1:-1] += 0.01 * (places[2:] + places[:-2] - 2 * places[1:-1])
            places.add_(speeds, alpha=0.01)

    return step


def repeated(make: Maker, times: int) -> Call:
    call = make()
    return lambda: [call() for _ in range(times)]


def captured(make: Maker) -> Call:
    call, graph = make(), torch.cuda.CUDAGraph()
    call()
    with torch.cuda.graph(graph):
        call()
    return lambda: (graph.replay(), call)  # the graph's tensors live as long as `call`


DERIVATION: dict[str, Maker] = {
    "mobilenet": partial(models.vision, "mobilenet_v2", 8, torch.float32, False),
    "densenet": partial(models.vision, "densenet121", 8, torch.float16, True),
    "resnet101": partial(models.vision, "resnet101", 32, torch.bfloat16, True),
    "swin": partial(models.vision, "swin_t", 4, torch.bfloat16, False),
    "resnet34_training": partial(vision_in_mixed_precision, "resnet34", 32),
    "squeezenet_training": partial(models.vision, "squeezenet1_1", 16, torch.float32, False, train=True),
    "shufflenet": partial(models.vision, "shufflenet_v2_x1_0", 16, torch.float16, True),
    "mnasnet_training": partial(vision_in_mixed_precision, "mnasnet0_5", 16),
    "llama": partial(text, "llama", 1, 64, intermediate_size=1536),
    "electra_training": partial(text, "electra", 8, 128, training=True),
    "encoder": partial(encoder, 512, 12, 2, training=False),
    "encoder_training": partial(encoder, 512, 4, 8, training=True),
    "perceptron": partial(perceptron, 64, 64, training=False),
    "ranking_training": partial(ranking, 12, 1024, training=True),
    "springs": springs,
    "power_iteration": power_iteration,
    "large_encoder": partial(encoder, 1024, 12, 96, training=False),
    "mobilenet_graph": partial(captured, partial(models.vision, "mobilenet_v2", 8, torch.float16, True)),
    "springs_graph": partial(captured, springs),
}

HELD_OUT: dict[str, Maker] = {
    "convnext": partial(models.vision, "convnext_tiny", 4, torch.float16, True),
    "regnet": partial(models.vision, "regnet_y_400mf", 32, torch.bfloat16, True),
    "vision_transformer": partial(models.vision, "vit_b_32", 128, torch.bfloat16, False),
    "mobilenet_v3": partial(models.vision, "mobilenet_v3_large", 32, torch.float16, True),
    "roberta": partial(text, "roberta", 4, 128),
    "neox_training": partial(text, "gpt_neox", 4, 256, training=True, intermediate_size=2048),
    "perceptron_training": partial(perceptron, 16, 512, training=True),
    "ranking": partial(ranking, 24, 2048, training=False),
    "recurrent_cell": recurrent_cell,
    "decoder_steps": partial(repeated, partial(models.decoder, 4, 1, 256, 1024), 6),
    "encoder_graph": partial(captured, partial(encoder, 512, 12, 2, training=False)),
}
