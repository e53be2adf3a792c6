"""What can be trained."""

from collections.abc import Callable
from dataclasses import dataclass

import torch

from train import fast, quality, quality_single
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
    "fast": Design(
        fast.LAYOUT,
        fast.upscale,
        2,
        Priorities(flicker=5.5, worst_flicker=110, halo=3, card_ghost=45, light_lag=55),
    ),
    "fast-single-pass": Design(
        fast.LAYOUT,
        fast.upscale_in_one_pass,
        2,
        Priorities(flicker=3, worst_flicker=50, halo=3, card_ghost=50, light_lag=22, afterglow=20),
        state_per_pixel=True,
    ),
    "quality": Design(
        quality.LAYOUT,
        quality.upscale,
        4,
        Priorities(flicker=10, worst_flicker=280, halo=4, card_ghost=170, light_lag=95, lost_line=1.5),
    ),
    "quality-single-pass": Design(
        quality_single.LAYOUT,
        quality_single.upscale,
        4,
        Priorities(flicker=4, worst_flicker=80, halo=3, card_ghost=40, light_lag=30, lost_line=2),
        state_per_pixel=True,
    ),
}
