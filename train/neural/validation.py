"""Scores of whole sequences, as `vernier compare` would give them."""

from typing import NamedTuple

import torch
from torch import Tensor

from train.loss import to_display
from train.neural.model import blank_memory, upscale
from train.neural.network import Weights
from train.sequences import SequenceFrame
from train.whole import whole_frames

MOST_DECIBELS = 100


class Scores(NamedTuple):
    psnr: float
    temporal_psnr: float


def decibels(error: Tensor) -> Tensor:
    return (-10 * error.square().mean().log10()).clamp(max=MOST_DECIBELS)


def score_sequence(frames: list[SequenceFrame], weights: Weights) -> Scores:
    """Of the last two thirds, by when history has built up."""
    height, width = frames[0].truth.shape[:2]
    memory, errors = blank_memory(1, height, width, frames[0].truth.device), []
    for (frame, age), given in zip(whole_frames(frames), frames, strict=True):
        picture, memory, _ = upscale(frame, memory, weights, age)
        truth = given.truth.permute(2, 0, 1).float()
        errors.append(to_display(picture[0]) - to_display(truth / (1 + truth)))
    scored = torch.stack(errors[len(errors) // 3 :])
    return Scores(*(float(torch.stack([*map(decibels, each)]).mean()) for each in (scored, scored.diff(dim=0))))
