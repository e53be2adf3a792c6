"""Adam in the eigenbasis of the gradients' covariance, as in SOAP (Vyas et al., 2024).

The table is small enough for the whole matrix. Plain Adam ends 0.1 dB lower on this network.
"""

import torch
from torch import Tensor

MOMENTUM = 0.85
VARIANCE_MEMORY = 0.97
COVARIANCE_MEMORY = 0.985
STEPS_PER_BASIS = 20
# Of the mean variance: directions that the data never moves must not take huge steps.
DAMPING = 1e-3
# Times the median length. One window where the recurrence explodes must not undo the rest.
LONGEST_GRADIENT = 100.0


class WhitenedAdam:
    def __init__(self, size: int, device: torch.device) -> None:
        self.steps = 0
        self.momentum = torch.zeros(size, device=device)
        self.variance = torch.zeros(size, device=device)
        self.covariance = torch.zeros(size, size, device=device)
        self.basis = torch.eye(size, device=device)

    def direction(self, gradients: Tensor) -> Tensor:
        """The step for a learning rate of 1, from each window's gradient [batch, size]."""
        gradients = gradients.nan_to_num(0, 0, 0)
        lengths = gradients.norm(dim=1, keepdim=True)
        gradients = gradients * (LONGEST_GRADIENT * lengths.median() / (lengths + 1e-20)).clamp(max=1)
        batch, gradient = len(gradients), gradients.mean(0)
        self.momentum.lerp_(gradient, 1 - MOMENTUM)
        second_moment = gradients.T @ gradients / batch**2 + torch.outer(gradient, gradient)
        self.covariance.lerp_(second_moment, max(1 - COVARIANCE_MEMORY, 1 / (self.steps + 1)))
        if self.steps % STEPS_PER_BASIS == 0:
            variance, basis = torch.linalg.eigh(self.covariance.double())
            self.variance, self.basis = variance.clamp(min=0).float(), basis.float()
        self.steps += 1

        turned = gradients @ self.basis
        self.variance.lerp_(turned.square().mean(0) / batch + turned.mean(0).square(), 1 - VARIANCE_MEMORY)
        return self.basis @ (self.momentum @ self.basis / (self.variance + DAMPING * self.variance.mean()).sqrt())
