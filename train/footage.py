"""All training frames in two flat arrays, from which any batch of windows is cut with one look-up."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d

from train.sequences import SAMPLE_CHANNELS, SequenceFrame

# Display pixels a frame. Below it, a sequence is calm enough for a drawn object to pass for part of the scene.
CALM_SPEED = 0.2
HOT_SPOTS = 256


class FrameTable(NamedTuple):
    """A row for each frame of each sequence."""

    first_sample: Tensor
    first_pixel: Tensor
    render_size: Tensor
    display_size: Tensor
    has_object_motion: Tensor
    reprojection: Tensor
    jitter: Tensor
    exposure: Tensor
    reset: Tensor


class SequenceTable(NamedTuple):
    first_frame: Tensor
    length: Tensor
    frozen: Tensor  # nothing changes but the jitter
    calm: Tensor
    hot_spots: Tensor  # [HOT_SPOTS, 2], in uv


def find_hot_spots(frames: list[SequenceFrame]) -> Tensor:
    """Where whole areas flip with the jitter. They are rare, and most of a still picture's flicker."""
    colors = torch.stack([f.samples[..., :3] for f in frames if f.samples.shape == frames[0].samples.shape])
    colors = colors.permute(0, 3, 1, 2).float()
    flipping = avg_pool2d((colors / (1 + colors)).sqrt(), 2, stride=1).var(0, unbiased=False).amax(0)
    spots = torch.multinomial((flipping**2).flatten() + 1e-20, HOT_SPOTS, replacement=True)
    height, width = flipping.shape
    return torch.stack([spots % width / width, spots / width / height], dim=-1)


def object_motion(samples: Tensor) -> Tensor:
    return samples.split(SAMPLE_CHANNELS, dim=-1)[2]


def is_calm(frames: list[SequenceFrame]) -> bool:
    speeds = torch.stack([object_motion(frame.samples).float().abs().sum(-1).mean() for frame in frames[1:]])
    return frames[0].has_object_motion and bool(speeds.max() < CALM_SPEED)


def take(pool: Tensor, first: Tensor, size: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """Texels of the images that start at `first`; an image's edge repeats beyond it."""
    width, height = size.long().unbind(-1)
    return pool[first + torch.minimum(y.clamp(min=0), height - 1) * width + torch.minimum(x.clamp(min=0), width - 1)]


def cut(pool: Tensor, first: Tensor, size: Tensor, origin: Tensor, side: int) -> Tensor:
    """Square windows [..., channel, side, side]."""
    steps = torch.arange(side, device=pool.device)
    x, y = origin.long()[..., None, None, :].unbind(-1)
    texels = take(pool, first[..., None, None], size[..., None, None, :], x + steps, y + steps[:, None])
    return texels.movedim(-1, -3).float()


class Footage:
    def __init__(self, sequences: list[list[SequenceFrame]]) -> None:
        frames = [frame for sequence in sequences for frame in sequence]
        self.device = frames[0].samples.device
        self.samples = torch.cat([frame.samples.flatten(0, 1) for frame in frames])
        self.pixels = torch.cat([frame.truth.flatten(0, 1) for frame in frames])

        def column(values: object) -> Tensor:
            return torch.tensor(values, device=self.device)

        def starts(counts: Tensor) -> Tensor:
            return counts.cumsum(0) - counts

        render_size = column([frame.samples.shape[1::-1] for frame in frames])
        display_size = column([frame.truth.shape[1::-1] for frame in frames])
        self.frames = FrameTable(
            starts(render_size.prod(1)),
            starts(display_size.prod(1)),
            render_size.float(),
            display_size.float(),
            column([frame.has_object_motion for frame in frames]),
            torch.stack([frame.reprojection for frame in frames]).to(self.device),
            column([frame.jitter for frame in frames]).float(),
            column([frame.exposure for frame in frames]).float(),
            column([frame.reset for frame in frames]),
        )
        lengths = column([len(sequence) for sequence in sequences])
        self.sequences = SequenceTable(
            starts(lengths),
            lengths,
            column([all(torch.equal(frame.truth, sequence[0].truth) for frame in sequence) for sequence in sequences]),
            column([is_calm(sequence) for sequence in sequences]),
            torch.stack([find_hot_spots(sequence) for sequence in sequences]),
        )

    def rows(self, frame_numbers: Tensor) -> FrameTable:
        return FrameTable(*(column[frame_numbers] for column in self.frames))

    def object_motion_at(self, frames: FrameTable, pixel: Tensor) -> Tensor:
        x, y = (pixel * frames.render_size / frames.display_size).long().unbind(-1)
        return object_motion(take(self.samples, frames.first_sample, frames.render_size, x, y))
