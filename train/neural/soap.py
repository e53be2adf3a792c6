"""Adam in the eigenbases of each matrix's gradient, row-wise and column-wise: SOAP (Vyas et al., 2024).

Every tensor is updated in place, so that a step can be replayed as a CUDA graph.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from train.neural.network import Weights

MOMENTUM = 0.92
VARIANCE_MEMORY = 0.985
COVARIANCE_MEMORY = 0.99
# Of the mean variance: directions that the data never moves must not take huge steps.
DAMPING = 1e-6
# Times the usual length. One batch in which the recurrence explodes must not undo the rest.
LONGEST_GRADIENT = 2.0
WEIGHT_DECAY = 0.005


class Moments(NamedTuple):
    momentum: Tensor
    variance: Tensor  # in the two bases
    row_covariance: Tensor
    column_covariance: Tensor
    row_basis: Tensor
    column_basis: Tensor


def first_moments(matrix: Tensor) -> Moments:
    rows, columns = (torch.eye(size, device=matrix.device) for size in matrix.shape)
    return Moments(torch.zeros_like(matrix), torch.zeros_like(matrix), 0 * rows, 0 * columns, rows, columns)


class Soap:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.moments = {name: first_moments(matrix) for name, matrix in weights.items()}
        self.steps, self.usual_length = (torch.zeros((), device=weights["taps"].device) for _ in range(2))

    def tensors(self) -> list[Tensor]:
        """All that a checkpoint must hold."""
        moments = [tensor for moments in self.moments.values() for tensor in moments]
        return [*self.weights.values(), *moments, self.steps, self.usual_length]

    def step(self, gradients: Weights, rate: Tensor) -> None:
        self.steps += 1
        gradients = {name: gradient.nan_to_num(0, 0, 0) for name, gradient in gradients.items()}
        length = torch.stack([gradient.norm() for gradient in gradients.values()]).norm() + 1e-20
        allowed = torch.where(self.steps > 1, torch.minimum(length, LONGEST_GRADIENT * self.usual_length), length)
        # Until it has seen enough, an average is a plain mean.
        share = (1 / self.steps).clamp(min=1 - VARIANCE_MEMORY)
        self.usual_length.lerp_(allowed, share)
        for name, (momentum, variance, rows, columns, row_basis, column_basis) in self.moments.items():
            gradient = gradients[name] * (allowed / length)
            momentum.lerp_(gradient, 1 - MOMENTUM)
            rows.lerp_(gradient @ gradient.T, 1 - COVARIANCE_MEMORY)
            columns.lerp_(gradient.T @ gradient, 1 - COVARIANCE_MEMORY)
            variance.lerp_((row_basis.T @ gradient @ column_basis).square(), share)
            turned = row_basis.T @ momentum @ column_basis * (variance + DAMPING * variance.mean() + 1e-30).rsqrt()
            self.weights[name] -= rate * (row_basis @ turned @ column_basis.T + WEIGHT_DECAY * self.weights[name])

    def renew_bases(self) -> None:
        for moments in self.moments.values():
            rows, columns = (torch.linalg.eigh(c.double())[1].float() for c in moments[2:4])
            # Each new direction inherits the variances of the old ones that it is made of.
            row_shares = (rows.T @ moments.row_basis).square()
            column_shares = (moments.column_basis.T @ columns).square()
            moments.variance.copy_(row_shares @ moments.variance @ column_shares)
            moments.row_basis.copy_(rows)
            moments.column_basis.copy_(columns)
