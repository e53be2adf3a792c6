"""A technique's trained numbers: their layout, their first values, and the file that the library compiles in."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

FORMAT_VERSION = 1

# A frame's weights are the sum of these rows, each times its condition. So the ratio, the kind of input and the time
# since a cut all shape the network at no cost to the GPU.
ROWS = (
    "base",
    "per_octave_of_ratio",
    "per_octave_squared",
    "tone_mapped",
    "without_object_motion",
    "with_reactive_mask",
    "youth",
)

# Frames after a reset at which youth has halved.
YOUTH_FRAMES = 4.0
NUMBERS_PER_LINE = 8


class Start(NamedTuple):
    value: float
    scale: float  # of a step that matters


class Weights(NamedTuple):
    hidden: Tensor  # [batch, unit, feature or bias]
    output: Tensor  # [batch, unit, output]
    output_biases: Tensor  # [batch, output]
    tuning: dict[str, Tensor]  # each [batch, 1, 1, 1]


def whole_vectors(count: int) -> int:
    return (count + 3) // 4 * 4


@dataclass(frozen=True)
class Layout:
    """Follows `Weights` in the technique's interface.h, which says what each number does."""

    feature_scales: tuple[float, ...]  # one over the usual size of each feature
    hidden_units: int
    outputs: dict[str, Start]  # a multiple of four
    tuning: dict[str, Start]

    @property
    def unit_size(self) -> int:
        return whole_vectors(len(self.feature_scales) + 1) + len(self.outputs)

    @property
    def row_size(self) -> int:
        return self.hidden_units * self.unit_size + len(self.outputs) + whole_vectors(len(self.tuning))

    def unpack(self, rows: Tensor) -> Weights:
        """Views of rows [batch, row_size]."""
        sizes = [self.hidden_units * self.unit_size, len(self.outputs), whole_vectors(len(self.tuning))]
        units, biases, scalars = rows.split(sizes, dim=1)
        units = units.reshape(-1, self.hidden_units, self.unit_size)
        tuning = {name: scalars[:, index, None, None, None] for index, name in enumerate(self.tuning)}
        return Weights(units[..., : len(self.feature_scales) + 1], units[..., -len(self.outputs) :], biases, tuning)

    def step_scales(self) -> Tensor:
        """[row_size]: how far each number may move, relative to the others. Padding does not move."""
        row = torch.zeros(1, self.row_size)
        scales = self.unpack(row)
        scales.hidden.copy_(torch.tensor([*self.feature_scales, 1.0]))
        scales.output.fill_(1)
        scales.output_biases.fill_(1)
        for name, start in self.tuning.items():
            scales.tuning[name].fill_(start.scale)
        return row[0]

    def first_table(self) -> Tensor:
        """[len(ROWS), row_size]: random hidden units behind outputs that are nearly a plain running average."""
        table = torch.zeros(len(ROWS), self.row_size)
        base = self.unpack(table[:1])
        base.hidden.copy_(0.25 * torch.randn_like(base.hidden) * torch.tensor([*self.feature_scales, 0.0]))
        base.hidden[..., -1] = 0.25
        base.output.copy_(torch.randn_like(base.output) * torch.tensor([s.scale for s in self.outputs.values()]))
        base.output_biases.copy_(torch.tensor([start.value for start in self.outputs.values()]))
        for name, start in self.tuning.items():
            base.tuning[name].fill_(start.value)
        return table


def conditions(ratio: Tensor, tone_mapped: Tensor, object_motion: Tensor, reactive: Tensor, age: Tensor) -> Tensor:
    """[..., len(ROWS)], from the ratio [..., 2], three flags and the frames since a reset."""
    octaves = ratio.log2().mean(-1) - 1  # above a ratio of 2
    youth = YOUTH_FRAMES / (YOUTH_FRAMES + age)
    columns = torch.ones_like(youth), octaves, octaves * octaves, tone_mapped, ~object_motion, reactive, youth
    return torch.stack([column.float() for column in torch.broadcast_tensors(*columns)], dim=-1)


def write_table(table: Tensor, path: Path, note: str, rows: tuple[str, ...] = ROWS) -> None:
    """As the initialiser of a `WeightTable` (src/techniques/temporal/weight_table.hpp)."""
    lines = [f"// {line}" for line in note.splitlines()] + [f"{FORMAT_VERSION},  // format version"]
    for name, row in zip(rows, table, strict=True):
        parts = row.split(NUMBERS_PER_LINE)
        lines += [f"{{  // {name}", *(" ".join(f"{v:.5f}F," if v else "0," for v in part) for part in parts), "},"]
    path.write_text("\n".join(lines) + "\n")


def read_table(path: Path, layout: Layout) -> Tensor:
    return read_rows(path, len(ROWS), layout.row_size)


def read_rows(path: Path, row_count: int, row_size: int) -> Tensor:
    version, *numbers = [*map(float, re.findall(r"-?[\d.]+", re.sub(r"//.*", "", path.read_text())))] or [0]
    if version != FORMAT_VERSION or len(numbers) != row_count * row_size:
        raise ValueError(f"{path} does not hold this technique's weights in format version {FORMAT_VERSION}")
    return torch.tensor(numbers).reshape(row_count, row_size)
