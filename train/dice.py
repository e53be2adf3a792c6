"""Random numbers, one or a few for each of many tracks."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Dice:
    count: int
    device: torch.device

    def between(self, low: float, high: float, *shape: int) -> Tensor:
        return low + (high - low) * torch.rand(self.count, *shape, device=self.device)

    def log_between(self, low: float, high: float, *shape: int) -> Tensor:
        return low * (high / low) ** self.between(0, 1, *shape)

    def chance(self, probability: float) -> Tensor:
        return self.between(0, 1) < probability

    def either(self, probability: float, then: Tensor, otherwise: Tensor) -> Tensor:
        return torch.where(self.chance(probability).reshape(-1, *[1] * (then.dim() - 1)), then, otherwise)

    def direction(self) -> Tensor:
        angle = self.between(0, 2 * torch.pi)
        return torch.stack([angle.cos(), angle.sin()], dim=-1)
