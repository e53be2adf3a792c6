"""Reads a sequence folder, and works out what does not depend on the weights."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import OpenImageIO
import torch
from torch import Tensor
from torch.nn.functional import pad

from train.model import texel_indices

# As in camera_motion.glsl.
LEAST_DISTANCE_RATIO = 1e-4
LARGEST_HALF = 65504.0
# The channels of a sample: colour, reactive mask, object motion, camera motion.
SAMPLE_CHANNELS = [3, 1, 2, 2]


@dataclass(frozen=True)
class SequenceFrame:
    samples: Tensor  # [row, column, SAMPLE_CHANNELS], half; colour is exposed, and motion dilated, in display pixels
    truth: Tensor  # [row, column, 3], half, exposed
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


def nearest_of_block(nearness: Tensor, jitter: tuple[float, float]) -> tuple[Tensor, Tensor]:
    """The row and column of the nearest surface in each sample's 2x2 block, with ties settled as in guide.glsl."""
    height, width = nearness.shape
    columns, rows = texel_indices(nearness)[0].long()
    left = (columns - int(jitter[0] <= 0)).clamp(0, max(width - 2, 0))
    top = (rows - int(jitter[1] <= 0)).clamp(0, max(height - 2, 0))
    padded = pad(nearness[None], (0, 1, 0, 1), mode="replicate")[0]
    (top_left, top_right), (low_left, low_right) = ([padded[top + y, left + x] for x in (0, 1)] for y in (0, 1))
    below = torch.maximum(low_left, low_right) > torch.maximum(top_left, top_right)
    right = torch.maximum(top_right, low_right) > torch.maximum(top_left, low_left)
    return top + below, left + right


def camera_motion(depth: Tensor, jitter: tuple[float, float], to_previous_clip: Tensor) -> Tensor:
    """In uv, previous minus current."""
    column, row = texel_indices(depth)[0]
    x = 2 * (column + 0.5 - jitter[0]) / depth.shape[1] - 1
    y = 1 - 2 * (row + 0.5 - jitter[1]) / depth.shape[0]
    clip = torch.stack([x, y, depth, torch.ones_like(x)], dim=-1) @ to_previous_clip.T.to(depth)
    distance = clip[..., 3].clamp(min=LEAST_DISTANCE_RATIO)
    return 0.5 * torch.stack([clip[..., 0] / distance - x, y - clip[..., 1] / distance])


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
    depth = read("depth", "Z")[0]
    display_size, render_size = (torch.tensor(i.shape[-2:][::-1], device=device)[:, None, None] for i in (truth, depth))

    rows, columns = nearest_of_block(depth if reversed_depth else -depth, jitter)
    to_previous_clip = world_to_clip(previous) @ torch.linalg.inv(world_to_clip(entry))
    from_camera = camera_motion(depth[rows, columns], jitter, to_previous_clip) * display_size
    from_objects = (
        read("motion", "RG")[:, rows, columns] * display_size / render_size if "motion" in entry else from_camera
    )
    reactive = read("reactive", "Y") if "reactive" in entry else torch.zeros_like(depth)[None]
    samples = torch.cat([read("color", "RGB").clamp(min=0) * exposure, reactive, from_objects, from_camera])
    return SequenceFrame(to_halves(samples), to_halves(truth), jitter, exposure, entry.get("reset", False))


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
