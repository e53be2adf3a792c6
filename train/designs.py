"""What can be trained."""

from collections.abc import Callable
from dataclasses import dataclass

import torch

from train import fast, quality
from train.family import Frame, Memory, Result
from train.loss import Priorities
from train.weights import Layout, Weights


@dataclass(frozen=True)
class Design:
    layout: Layout
    upscale: Callable[[Frame, Memory, Weights], Result]
    state_channels: int
    priorities: Priorities
    state_per_pixel: bool = False  # otherwise per sample

    def blank_memory(
        self, batch: int, pixels: tuple[int, int], samples: tuple[int, int], device: torch.device
    ) -> Memory:
        state_size = pixels if self.state_per_pixel else samples
        return Memory(
            torch.zeros(batch, 3, *pixels, device=device),
            torch.zeros(batch, self.state_channels, *state_size, device=device),
        )


DESIGNS = {
    "fast": Design(fast.LAYOUT, fast.upscale, 2, Priorities()),
    "fast-single-pass": Design(fast.LAYOUT, fast.upscale_in_one_pass, 2, Priorities(), state_per_pixel=True),
    "quality": Design(quality.LAYOUT, quality.upscale, 4, Priorities(flicker=8, worst_flicker=200)),
}
