"""Fits the weights to the truth, and then the rows for sharpness to a sharpened copy of what those weights make."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from tqdm import trange

from train.loss import block_ssim, mean
from train.optimizer import WhitenedAdam
from train.spatial.examples import HDR, Examples, joined
from train.spatial.model import PLAIN_ROWS, STEERING_WEIGHTS, conditions, first_table, upscale

LEARNING_RATE = 0.02
WARM_UP_STEPS = 10
# Beside squared error, which counts 1 for bilinear filtering. Error in the steps between pixels shows as jaggies.
STEP_ERROR_WEIGHT = 0.3
SSIM_WEIGHT = 1.0

# As in common/sharpen.glsl.
FULL_SHARPENING = 3.0
# Texels. Neighbours any nearer would differ too little for sharpening to show.
LEAST_SHARPENING_RADIUS = 0.45


class Lessons(NamedTuple):
    """One kind of material."""

    parts: Sequence[Examples]  # errors are compared within each
    in_hdr: int  # examples in each step
    tone_mapped: int


def pictures(examples: Examples, rows: Tensor, offset: Tensor | float = 0.0) -> Tensor:
    return examples.shown(upscale(examples.source, examples.positions() + offset, rows, examples.encoding != HDR))


def plain_pictures(examples: Examples, table: Tensor, offset: Tensor | float = 0.0) -> Tensor:
    unsharpened = conditions(examples.ratio, examples.encoding != HDR, torch.zeros(len(examples.ratio)))
    return pictures(examples, unsharpened @ table, offset)


def importance(examples: Examples) -> Tensor:
    """So that a decibel counts the same in an easy picture as in a hard one."""
    error = plain_pictures(examples, first_table()) - examples.shown(examples.truth)
    return (1 / (error.square().mean() + 1e-6)).expand(len(error))


def sharpened(examples: Examples, table: Tensor, sharpness: Tensor) -> Tensor:
    radius = (1 / examples.ratio).clamp(min=LEAST_SHARPENING_RADIUS)
    sides = torch.tensor([[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]])
    cross = torch.stack([plain_pictures(examples, table, (side * radius)[..., None, None]) for side in sides])
    detail = cross[0] - cross[1:].mean(0)
    return (cross[0] + detail * FULL_SHARPENING * sharpness[:, None, None, None]).clamp(cross.amin(0), cross.amax(0))


def distance(picture: Tensor, wanted: Tensor) -> Tensor:
    error = picture - wanted
    return mean(error**2) + STEP_ERROR_WEIGHT * (mean(error.diff(dim=2) ** 2) + mean(error.diff(dim=3) ** 2))


class Deck:
    """Deals each step's examples."""

    def __init__(self, lessons: Sequence[Lessons]) -> None:
        self.examples = joined(part for lesson in lessons for part in lesson.parts)
        self.importance = torch.cat([importance(part) for lesson in lessons for part in lesson.parts])
        kind = torch.cat(
            [torch.full_like(part.encoding, n) for n, lesson in enumerate(lessons) for part in lesson.parts]
        )
        self.piles = [
            (((kind == n) & ((self.examples.encoding == HDR) == hdr)).nonzero()[:, 0], count)
            for n, lesson in enumerate(lessons)
            for hdr, count in ((True, lesson.in_hdr), (False, lesson.tone_mapped))
        ]

    def deal(self) -> tuple[Examples, Tensor]:
        chosen = torch.cat([pile[torch.randint(len(pile), (count,))] for pile, count in self.piles])
        return self.examples.take(chosen), self.importance[chosen]


def descend(table: Tensor, deck: Deck, steps: int, sharpening: bool) -> None:
    moving = torch.zeros_like(table, dtype=torch.bool)
    if sharpening:
        moving[len(PLAIN_ROWS) :, STEERING_WEIGHTS:] = True
    else:
        moving[: len(PLAIN_ROWS)] = True
    optimizer = WhitenedAdam(int(moving.sum()), table.device)
    for step in trange(steps, desc="sharpening" if sharpening else "training", disable=None):
        examples, weight = deck.deal()
        sharpness = torch.rand(len(weight)) * sharpening
        row_weights = conditions(examples.ratio, examples.encoding != HDR, sharpness)
        rows = (row_weights @ table).requires_grad_()
        picture = pictures(examples, rows)
        wanted = sharpened(examples, table, sharpness) if sharpening else examples.shown(examples.truth)
        loss = weight * distance(picture, wanted) - SSIM_WEIGHT * block_ssim(picture, wanted)
        (gradients,) = torch.autograd.grad(loss.sum(), rows)
        pace = min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
        table[moving] -= (
            LEARNING_RATE * pace * optimizer.direction((row_weights[..., None] * gradients[:, None])[:, moving])
        )


def fit(lessons: Sequence[Lessons], steps: int) -> Tensor:
    deck, table = Deck(lessons), first_table()
    descend(table, deck, steps, sharpening=False)
    descend(table, deck, steps // 4, sharpening=True)
    return table
