"""Reads a sequence folder, and works out what does not depend on the weights."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import OpenImageIO
import torch
from torch import Tensor

LARGEST_HALF = 65504.0
# The channels of a sample: colour, reactive mask, object motion, closeness.
SAMPLE_CHANNELS = [3, 1, 2, 1]
# Closeness is stored times this, so that a half keeps its precision far away.
CLOSENESS_SCALE = 1024.0


@dataclass(frozen=True)
class SequenceFrame:
    samples: Tensor  # [row, column, SAMPLE_CHANNELS], half; colour is exposed, and motion in display pixels
    truth: Tensor  # [row, column, 3], half, exposed
    has_object_motion: bool
    reprojection: Tensor
    jitter: tuple[float, float]
    exposure: float
    reset: bool


def read_image(path: Path, channels: str, device: torch.device) -> Tensor:
    """[channel, row, column]"""
    file = OpenImageIO.ImageInput.open(str(path))
    if file is None:
        raise ValueError(f"cannot read {path}: {OpenImageIO.geterror()}")
    names = list(file.spec().channelnames)
    pixels = file.read_image("float")
    if pixels is None or not set(channels) <= set(names):
        raise ValueError(f"{path} is damaged, or lacks one of the channels {channels}")
    return torch.from_numpy(pixels).to(device).permute(2, 0, 1)[[names.index(name) for name in channels]]


def world_to_clip(entry: dict[str, Any]) -> Tensor:
    view, projection = (torch.tensor(entry[key], dtype=torch.float64).reshape(4, 4).T for key in ("view", "projection"))
    return projection @ view


def reprojection(entry: dict[str, Any], previous: dict[str, Any], reversed_depth: bool) -> Tensor:
    """As `Frame.reprojection` in family.py."""
    depth_row = [0, 0, 1, 0] if reversed_depth else [0, 0, -1, 1]
    to_clip = torch.tensor([[2, 0, 0, -1], [0, -2, 0, 1], depth_row, [0, 0, 0, 1]], dtype=torch.float64)
    rows = torch.linalg.inv(world_to_clip(previous).inverse() @ to_clip) @ world_to_clip(entry).inverse() @ to_clip
    return (rows - torch.diag(torch.tensor([1, 1, 0, 0])))[[0, 1, 3]].float()


def to_halves(image: Tensor) -> Tensor:
    return image.nan_to_num().clamp(-LARGEST_HALF, LARGEST_HALF).permute(1, 2, 0).half().contiguous()


def read_frame(
    folder: Path, entry: dict[str, Any], previous: dict[str, Any], reversed_depth: bool, device: torch.device
) -> SequenceFrame:
    def read(key: str, channels: str) -> Tensor:
        return read_image(folder / entry[key], channels, device)

    exposure = entry.get("exposure", 1.0)
    jitter = (entry["jitter"][0], entry["jitter"][1])
    truth = read("reference", "RGB").clamp(min=0) * exposure
    depth = read("depth", "Z")
    display_size, render_size = (torch.tensor(i.shape[-2:][::-1], device=device)[:, None, None] for i in (truth, depth))

    motion = read("motion", "RG") * display_size / render_size if "motion" in entry else depth.expand(2, -1, -1) * 0
    reactive = read("reactive", "Y") if "reactive" in entry else torch.zeros_like(depth)
    closeness = CLOSENESS_SCALE * (depth if reversed_depth else 1 - depth)
    samples = torch.cat([read("color", "RGB").clamp(min=0) * exposure, reactive, motion, closeness])
    return SequenceFrame(
        to_halves(samples),
        to_halves(truth),
        "motion" in entry,
        reprojection(entry, previous, reversed_depth),
        jitter,
        exposure,
        entry.get("reset", False),
    )


def read_sequence(folder: Path, device: torch.device) -> list[SequenceFrame]:
    """The frames from the first that has a reference. All later ones need one too."""
    try:
        sequence = json.loads((folder / "sequence.json").read_bytes())
        entries = sequence["frames"]
        first = next((index for index, entry in enumerate(entries) if "reference" in entry), None)
        if first is None:
            raise ValueError(f"{folder} has no references to train on")
        return [
            read_frame(folder, entries[index], entries[max(index - 1, 0)], sequence["depth"]["reversed"], device)
            for index in range(first, len(entries))
        ]
    except (KeyError, TypeError, json.JSONDecodeError) as error:
        raise ValueError(f"{folder / 'sequence.json'} is malformed: {error!r}") from error
