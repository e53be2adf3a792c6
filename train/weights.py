"""The trained numbers of `fast`: their layout, their first values, and the file that the library compiles in."""

import re
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

FORMAT_VERSION = 1

# A frame's weights are the sum of these rows, each times its condition. So the ratio, the kind of input and the time
# since a cut all shape the network at no cost to the GPU.
ROWS = ("base", "per_octave_of_ratio", "tone_mapped", "without_object_motion", "with_reactive_mask", "youth")

# Frames after a reset at which youth has halved.
YOUTH_FRAMES = 4.0


class Tuning(NamedTuple):
    """The scalars that end `Weights` in src/techniques/fast/interface.h, which says what each does."""

    history_pull: Tensor
    history_counter: Tensor
    history_sharpening: Tensor
    keep_slope: Tensor
    spread_base: Tensor
    spread_per_trust: Tensor
    drift_block_share: Tensor
    drift_sensitivity: Tensor
    drift_limit: Tensor
    drift_from_near: Tensor
    drift_from_far: Tensor
    drift_correction: Tensor


# The first value of each, and the size of a step that matters.
TUNING_STARTS = (-0.42, -2.0, 0.45, 1.9, 2.5, -2.5, 0.3, 12.0, 0.4, 0.5, 0.25, 0.025)
TUNING_SCALES = (0.3, 1.0, 0.2, 2.0, 1.0, 1.0, 1.0, 10.0, 0.5, 0.5, 0.5, 0.05)

# One over the usual size of each feature, in the order of guide.glsl, then the bias.
INPUT_SCALES = (5.0, 5.0, 5.0, 10.0, 10.0, 1.0, 1.0, 1.0, 4.0, 2.0, 1.0)
HIDDEN_UNITS = 7
OUTPUTS = 4
PADDED_INPUTS = 12  # three vec4
UNIT_SIZE = PADDED_INPUTS + OUTPUTS
ROW_SIZE = HIDDEN_UNITS * UNIT_SIZE + OUTPUTS + len(TUNING_STARTS)


class Weights(NamedTuple):
    hidden: Tensor  # [batch, unit, feature or bias]
    output: Tensor  # [batch, unit, output]
    output_biases: Tensor  # [batch, output]
    tuning: Tuning  # each [batch, 1, 1, 1]


def unpack(rows: Tensor) -> Weights:
    """Views of rows [batch, ROW_SIZE]."""
    units, biases, tuning = rows.split([HIDDEN_UNITS * UNIT_SIZE, OUTPUTS, len(TUNING_STARTS)], dim=1)
    units = units.reshape(-1, HIDDEN_UNITS, UNIT_SIZE)
    scalars = tuning[:, :, None, None].split(1, dim=1)
    return Weights(units[..., : len(INPUT_SCALES)], units[..., PADDED_INPUTS:], biases, Tuning(*scalars))


def conditions(ratio: Tensor, tone_mapped: Tensor, object_motion: Tensor, reactive: Tensor, age: Tensor) -> Tensor:
    """[..., len(ROWS)], from the ratio [..., 2], three flags and the frames since a reset."""
    octaves_above_double = ratio.log2().mean(-1) - 1
    youth = YOUTH_FRAMES / (YOUTH_FRAMES + age)
    columns = torch.ones_like(youth), octaves_above_double, tone_mapped, ~object_motion, reactive, youth
    return torch.stack([column.float() for column in torch.broadcast_tensors(*columns)], dim=-1)


def step_scales() -> Tensor:
    """[ROW_SIZE]: how far each number may move, relative to the others. Padding does not move."""
    unit = [*INPUT_SCALES, *[0.0] * (PADDED_INPUTS - len(INPUT_SCALES)), *[1.0] * OUTPUTS]
    return torch.tensor([*unit * HIDDEN_UNITS, *[1.0] * OUTPUTS, *TUNING_SCALES])


def first_table() -> Tensor:
    """[len(ROWS), ROW_SIZE]: random hidden units behind outputs that are nearly a plain running average."""
    table = torch.zeros(len(ROWS), ROW_SIZE)
    table[0, -len(TUNING_STARTS) :] = torch.tensor(TUNING_STARTS)
    base = unpack(table[:1])
    base.hidden.copy_(0.25 * torch.randn_like(base.hidden) * torch.tensor(INPUT_SCALES))
    base.hidden[..., -1] = 0.25
    base.output.copy_(torch.randn_like(base.output) * torch.tensor([0.03, 0.03, 0.03, 0.15]))
    base.output_biases.copy_(torch.tensor([0.25, 0.5, 0.6, 0.4]))
    return table


def write_table(table: Tensor, path: Path, note: str) -> None:
    """As the initialiser of `WeightTable` in fast.cpp."""
    lines = [f"// {line}" for line in note.splitlines()] + [f"{FORMAT_VERSION},  // format version"]
    for name, row in zip(ROWS, table, strict=True):
        groups = (" ".join(f"{value:.5f}F," if value else "0," for value in part) for part in row.split(UNIT_SIZE // 2))
        lines += [f"{{  // {name}", *groups, "},"]
    path.write_text("\n".join(lines) + "\n")


def read_table(path: Path) -> Tensor:
    version, *numbers = map(float, re.findall(r"-?[\d.]+", re.sub(r"//.*", "", path.read_text())))
    if version != FORMAT_VERSION or len(numbers) != len(ROWS) * ROW_SIZE:
        raise ValueError(f"{path} does not hold weights of format version {FORMAT_VERSION}")
    return torch.tensor(numbers).reshape(len(ROWS), ROW_SIZE)
