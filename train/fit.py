"""The training loop."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor
from tqdm import trange

from train.batches import TRACK_COUNT, Example, draw_playlist, make_example, play
from train.designs import Design
from train.family import Memory
from train.footage import Footage
from train.loss import Score, Tally, run_loss, score_frame, scored_part
from train.optimizer import WhitenedAdam
from train.staging import USUAL_ODDS
from train.tracks import RUN_FRAMES, WINDOW_PIXELS, WINDOW_SAMPLES

WARM_UP_STEPS = 40
# The rows for conditions hold corrections, and learn more slowly than the base.
CONDITION_PACE = 0.5
# Frozen sequences also carry all that is drawn, so they are chosen this much more often.
FROZEN_BONUS = 0.6

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Settings:
    steps: int = 3000
    batch: int = 192
    learning_rate: float = 0.015
    seed: int = 0


def train_frame(
    design: Design, example: Example, rows: Tensor, memory: Memory, tally: Tally, priorities: Tensor
) -> tuple[Score, Memory, Tally]:
    result = design.upscale(example.frame, memory, design.layout.unpack(rows))
    score, tally = score_frame(result.tone_mapped, result.unclamped_reach, example.lesson, tally, priorities)
    return score, result.memory, tally


def fused(function: Function, device: torch.device) -> Function:
    """Compiling takes a minute, and pays only on a GPU."""
    options = {"unroll_reductions_threshold": 10}  # a sum over 3x3 taps is then no kernel of its own
    return vars(torch)["compile"](function, dynamic=False, options=options) if device.type == "cuda" else function


def carried(tensor: Tensor) -> Tensor:
    """Cut from the last run's graph, but still of the kind that later frames pass, so that one compilation serves."""
    return tensor.detach().contiguous().requires_grad_()


def fit(design: Design, footage: Footage, settings: Settings, start: Tensor | None = None) -> Tensor:
    """Returns the weight table, trained on from `start` or from random numbers."""
    torch.manual_seed(settings.seed)
    device, batch = footage.device, settings.batch
    table = (design.layout.first_table() if start is None else start.clone()).to(device)
    scales = design.layout.step_scales().to(device).repeat(len(table), 1)
    scales[1:] *= CONDITION_PACE
    optimizer = WhitenedAdam(table.numel(), device)
    priorities = torch.tensor(design.priorities, device=device)
    share = min(1, settings.steps * batch / TRACK_COUNT)  # a short run cannot play more
    tracks, stage = draw_playlist(footage, share, 1 + FROZEN_BONUS * footage.sequences.frozen, USUAL_ODDS)
    runs = play(tracks, torch.ones(len(tracks.length), device=device), batch)
    memory = design.blank_memory(batch, (WINDOW_PIXELS,) * 2, (WINDOW_SAMPLES,) * 2, device)
    tally = Tally(*(scored_part(memory.history).clone() for _ in Tally._fields))
    example_at, run_frame = fused(make_example, device), fused(train_frame, device)

    progress = trange(settings.steps, desc="training", disable=None)
    for step in progress:
        track, time = next(runs)
        # A copy of the table for each window gives each its own gradient.
        tables = table.expand(batch, -1, -1).clone().requires_grad_()
        memory, tally = Memory(*map(carried, memory)), tally._replace(error=carried(tally.error))
        scores = []
        for offset in range(RUN_FRAMES):
            example = example_at(footage, tracks, stage, track, time + offset)
            rows = (example.conditions[..., None] * tables).sum(1)
            score, memory, tally = run_frame(design, example, rows, memory, tally, priorities)
            scores.append(score)
        loss = run_loss(scores)
        (gradients,) = torch.autograd.grad(loss.sum(), tables)

        pace = min((step + 1) / WARM_UP_STEPS, 1.0, 1.3 * (1 - step / settings.steps))
        table -= (
            settings.learning_rate * pace * scales * optimizer.direction((gradients * scales).flatten(1)).view_as(table)
        )
        if step % 50 == 0:
            progress.set_postfix(loss=f"{loss.mean():.3f}")
    return table.cpu()
