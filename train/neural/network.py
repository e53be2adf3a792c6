"""The layers of `neural`, and the file that holds their weights. They follow src/techniques/neural/network.h."""

import math
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy
import torch
from torch import Tensor
from torch.nn.functional import conv2d

MAGIC, FORMAT_VERSION = b"VNRW", 1
HEADER, CHECKSUM = struct.Struct("<4sIII"), struct.Struct("<I")


class Layer(NamedTuple):
    side: int  # 2 also means a stride of 2
    inputs: int  # channels
    outputs: int

    @property
    def columns(self) -> int:
        return self.side**2 * self.inputs


LAYERS = {
    "sense": Layer(1, 48, 32),
    "squeeze": Layer(1, 32, 16),
    "pool": Layer(2, 16, 16),
    "survey": Layer(3, 16, 16),
    "gather": Layer(1, 64, 32),
    "think": Layer(1, 32, 32),
    "decide": Layer(1, 32, 64),
}
# The slope and the curve of the history kernel in warp.py. With these it amplifies no frequency by more than 0.6%.
FIRST_TAPS = (-0.2506, 0.1225)
# The layers begin as a plain running average, which the decisions hardly disturb.
FIRST_DECISION_SCALE = 0.05

# Its number changes whenever a feature or a decision changes its meaning.
DESCRIPTION = "vernier.neural 2" + "".join(f";{name} {it.columns} {it.outputs}" for name, it in LAYERS.items())
DESCRIPTION_CRC = zlib.crc32(DESCRIPTION.encode())
WEIGHT_COUNT = sum(layer.outputs * (layer.columns + 1) for layer in LAYERS.values()) + len(FIRST_TAPS)

# For each layer a matrix [output, column], whose further last column is the biases; then "taps" [1, 2].
Weights = dict[str, Tensor]


def first_weights() -> Weights:
    weights = {}
    for name, layer in LAYERS.items():
        scale = FIRST_DECISION_SCALE if name == "decide" else 1.0
        matrix = torch.randn(layer.outputs, layer.columns) * scale * math.sqrt(2 / layer.columns)
        weights[name] = torch.cat([matrix, torch.zeros(layer.outputs, 1)], dim=1)
    return weights | {"taps": torch.tensor([FIRST_TAPS])}


def apply_layer(weights: Weights, name: str, image: Tensor) -> Tensor:
    """Before its activation. Beyond the image lie zeros."""
    layer = LAYERS[name]
    window, biases = weights[name].split([layer.columns, 1], dim=1)
    kernel = window.reshape(layer.outputs, layer.side, layer.side, layer.inputs).permute(0, 3, 1, 2)
    return conv2d(image, kernel, biases[:, 0], stride=2 - layer.side % 2, padding=(layer.side - 1) // 2)


def write_weights(weights: Weights, path: Path) -> None:
    parts = [part.flatten() for name in LAYERS for part in (weights[name][:, :-1], weights[name][:, -1])]
    numbers = torch.cat([*parts, weights["taps"][0]]).detach().cpu().numpy().astype("<f4")
    content = HEADER.pack(MAGIC, FORMAT_VERSION, DESCRIPTION_CRC, len(numbers)) + numbers.tobytes()
    path.write_bytes(content + CHECKSUM.pack(zlib.crc32(content)))


def read_weights(path: Path) -> Weights:
    file = path.read_bytes()
    content, checksum = file[: -CHECKSUM.size], file[-CHECKSUM.size :]
    if not file.startswith(MAGIC):
        raise ValueError(f"{path} is not a weights file")
    if checksum != CHECKSUM.pack(zlib.crc32(content)):
        raise ValueError(f"{path} is damaged or truncated: its checksum is wrong")
    if not content.startswith(HEADER.pack(MAGIC, FORMAT_VERSION, DESCRIPTION_CRC, WEIGHT_COUNT)):
        raise ValueError(f"{path} is for another network, or its format is not version {FORMAT_VERSION}")

    numbers = torch.tensor(numpy.frombuffer(content, "<f4", offset=HEADER.size))
    sizes = [size for layer in LAYERS.values() for size in (layer.outputs * layer.columns, layer.outputs)]
    parts = iter(numbers.split([*sizes, len(FIRST_TAPS)]))
    weights = {
        name: torch.cat([next(parts).reshape(layer.outputs, -1), next(parts)[:, None]], dim=1)
        for name, layer in LAYERS.items()
    }
    return weights | {"taps": next(parts)[None]}
