"""How display pixels, cells of 2x2 of them, and this frame's samples lie among each other."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, pad, pixel_shuffle, pixel_unshuffle

from train import family
from train.family import Frame


class Samples(NamedTuple):
    """Each sample of the window. Beyond the picture its edge repeats."""

    color: Tensor  # encoded
    pixel: Tensor  # where it lies, in the window of pixels
    motion: Tensor


def read_samples(frame: Frame) -> Samples:
    index = family.sample_indices(frame.color, frame.window, frame.render_size)
    pixel = family.pixel_of_sample(frame, index)
    motion = family.surface_motion(frame, index, frame.closeness, pixel)
    return Samples(family.fetch_color(frame), pixel - frame.window.pixel_origin, motion)


def steps(offsets: tuple[int, ...], like: Tensor) -> Tensor:
    """[1, 2, tap, 1, 1]: every (x, y) from a run of offsets, row by row."""
    tap = torch.arange(len(offsets) ** 2, device=like.device)
    return (torch.stack([tap % len(offsets), tap // len(offsets)]) + offsets[0]).to(like.dtype)[None, ..., None, None]


def fetch_taps(image: Tensor, frame: Frame, index: Tensor) -> Tensor:
    """[batch, channel, tap, row, column], from sample indices [batch, 2, tap, row, column]."""
    return family.fetch_sample(image, frame, index.flatten(2, 3)).unflatten(2, index.shape[2:4])


def whole_cells(image: Tensor) -> Tensor:
    """At an odd size, the last column or row stands in for the next."""
    height, width = image.shape[-2:]
    return pad(image, (0, width % 2, 0, height % 2), mode="replicate") if width % 2 or height % 2 else image


def cell_mean(image: Tensor) -> Tensor:
    return avg_pool2d(whole_cells(image), 2)


def to_cells(image: Tensor) -> Tensor:
    """A cell's channels are those of its first pixel, then those of the others, row by row."""
    return pixel_unshuffle(whole_cells(image), 2).unflatten(1, (-1, 4)).transpose(1, 2).flatten(1, 2)


def to_pixels(cells: Tensor, like: Tensor) -> Tensor:
    image = pixel_shuffle(cells.unflatten(1, (4, -1)).transpose(1, 2).flatten(1, 2), 2)
    return image[..., : like.shape[-2], : like.shape[-1]]


def doubled(image: Tensor, like: Tensor) -> Tensor:
    return to_pixels(image.repeat(1, 4, 1, 1), like)


def luma(color: Tensor) -> Tensor:
    return 0.25 * color[:, 0:1] + 0.5 * color[:, 1:2] + 0.25 * color[:, 2:3]
