"""One step of training, and the checkpoints from which a run goes on."""

import pickle
from pathlib import Path

import torch
from torch import Tensor

from train.batches import Example, make_example, play
from train.fit import carried, fused
from train.loss import Score, Tally, run_loss, score_frame, scored_part
from train.neural.drills import RUN_FRAMES, plan_course
from train.neural.model import blank_memory, upscale
from train.neural.network import DESCRIPTION, Weights
from train.neural.prepare import Memory
from train.neural.soap import Soap
from train.sequences import SequenceFrame
from train.staging import spread
from train.tracks import WINDOW_PIXELS

STEPS_PER_BASIS = 50
# Before a step is recorded as a CUDA graph: these compile it, and choose its convolutions.
PLAIN_STEPS = 3
CHECKPOINT_VERSION = 1


def train_frame(
    example: Example, weights: Weights, memory: Memory, tally: Tally, priorities: Tensor
) -> tuple[Score, Memory, Tally]:
    frame = example.frame._replace(window_margin=0 * example.frame.window_margin)
    result = upscale(frame, memory, weights, spread(example.lesson.age))
    score, tally = score_frame(result.tone_mapped, result.unclamped_reach, example.lesson, tally, priorities)
    return score, result.memory, tally


class Trainer:
    def __init__(self, sequences: list[list[SequenceFrame]], weights: Weights, batch: int) -> None:
        self.footage, self.playlist, self.priorities, chances = plan_course(sequences)
        device = self.footage.device
        torch.backends.cudnn.benchmark = True
        self.optimizer = Soap({name: matrix.to(device, copy=True) for name, matrix in weights.items()})
        self.weights = self.optimizer.weights
        self.runs = play(self.playlist.tracks, chances, batch, RUN_FRAMES)
        self.example_at, self.run_frame = fused(make_example, device), fused(train_frame, device)

        # A step reads and writes only tensors that stay where they are.
        self.track, self.time = (torch.zeros(batch, dtype=torch.long, device=device) for _ in range(2))
        self.rate, self.loss = (torch.zeros((), device=device) for _ in range(2))
        self.memory = blank_memory(batch, WINDOW_PIXELS, WINDOW_PIXELS, device)
        self.tally = Tally(*(scored_part(self.memory.history).clone() for _ in Tally._fields))
        self.graph: torch.cuda.CUDAGraph | None = None
        self.steps_here = 0

    def learn_from_run(self) -> None:
        weights = {name: matrix.detach().requires_grad_() for name, matrix in self.weights.items()}
        memory = Memory(*map(carried, self.memory))._replace(level=self.memory.level)
        tally, scores = self.tally._replace(error=carried(self.tally.error)), []
        priorities = self.priorities[self.track].T.contiguous()
        for offset in range(RUN_FRAMES):
            example = self.example_at(self.footage, *self.playlist, self.track, self.time + offset)
            score, memory, tally = self.run_frame(example, weights, memory, tally, priorities)
            memory, tally = Memory(*(t.contiguous() for t in memory)), Tally(*(t.contiguous() for t in tally))
            scores.append(score)
        loss = run_loss(scores).mean()
        gradients = torch.autograd.grad(loss, list(weights.values()))
        with torch.no_grad():
            self.optimizer.step(dict(zip(weights, gradients, strict=True)), self.rate)
            for kept, new in zip((*self.memory, *self.tally, self.loss), (*memory, *tally, loss), strict=True):
                kept.copy_(new)

    def step(self, rate: float) -> None:
        for kept, new in zip((self.track, self.time), next(self.runs), strict=True):
            kept.copy_(new)
        self.rate.fill_(rate)
        if self.steps_here == PLAIN_STEPS and self.footage.device.type == "cuda":
            self.graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self.graph):
                self.learn_from_run()
        if self.graph is None:
            self.learn_from_run()
        else:
            self.graph.replay()
        if self.steps_here % STEPS_PER_BASIS == 0:
            self.optimizer.renew_bases()
        self.steps_here += 1

    def save(self, path: Path) -> None:
        """A run that is cut off while saving keeps its last checkpoint."""
        unfinished = path.with_name(path.name + ".unfinished")
        tensors = [tensor.cpu() for tensor in self.optimizer.tensors()]
        torch.save({"version": CHECKPOINT_VERSION, "network": DESCRIPTION, "tensors": tensors}, unfinished)
        unfinished.replace(path)

    def resume(self, path: Path) -> int:
        """Returns the steps already taken."""
        try:
            saved = torch.load(path, weights_only=True)
            matches = (saved["version"], saved["network"]) == (CHECKPOINT_VERSION, DESCRIPTION)
        except (pickle.UnpicklingError, RuntimeError, EOFError, KeyError, TypeError, IndexError) as error:
            raise ValueError(f"{path} is damaged, or is no checkpoint") from error
        if not matches:
            raise ValueError(f"{path} is for another network, or its format is not version {CHECKPOINT_VERSION}")
        for kept, new in zip(self.optimizer.tensors(), saved["tensors"], strict=True):
            kept.copy_(new)
        return int(self.optimizer.steps)
