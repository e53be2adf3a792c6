"""Resampling of history. Every frame repeats it, so in motion its blur is most of the error.

The sharp filter is generalised interpolation (Blu, Thevenaz and Unser, 1999): a smooth kernel of four taps, on
coefficients from which that kernel's blur has been divided out. It is about as sharp as ten taps of Lanczos.
"""

import math

import torch
from torch import Tensor

from train import family

# The kernel's value one texel from its centre, and the pole of the filter that undoes it.
SIDE_TAP = 0.2
POLE = (math.sqrt(1 - 4 * SIDE_TAP) - (1 - 2 * SIDE_TAP)) / (2 * SIDE_TAP)
# A boost is stored in 10 bits, in which 511 is zero.
MOST_BOOST, BOOST_LEVELS = 2.0, 511
# Display pixels from a texel's centre, summed over both axes. Within it history is copied, so that it can rest.
RESTING_OFFSET = 1 / 256


def unblurring(size: int, device: torch.device) -> Tensor:
    """[size, size]. The picture is mirrored at its edges."""
    index = torch.arange(size, device=device)
    distances = (index[:, None] - index).abs(), index[:, None] + index + 1, 2 * size - 1 - index[:, None] - index
    matrix = torch.stack([(1 - 2 * (d % 2)) * (d * math.log(-POLE)).exp() for d in distances]).sum(0)
    return matrix / matrix.sum(1, keepdim=True)


def boost_of(history: Tensor) -> Tensor:
    """What turns history into the kernel's coefficients. It is zero where the picture is smooth."""
    down, across = (unblurring(size, history.device) for size in history.shape[-2:])
    boost = (down @ history @ across.T - history).clamp(-MOST_BOOST, MOST_BOOST)
    return family.quantize(boost, BOOST_LEVELS / MOST_BOOST)


def locate(history: Tensor, position: Tensor) -> tuple[Tensor, Tensor]:
    """The centre of the texel before a position, which is held within the picture, and how far beyond that it lies."""
    (height, width), (x, y) = history.shape[-2:], (position - 0.5).unbind(1)
    index = torch.stack([x.clamp(0, width - 1), y.clamp(0, height - 1)], dim=1)
    return index.floor() + 0.5, index - index.floor()


def sharp_history(history: Tensor, position: Tensor, slope: Tensor, curve: Tensor) -> Tensor:
    """The kernel is positive, so four filtered fetches cover its 4x4 taps."""
    texel, between = locate(history, position)
    first, last = ((1 - t) * (SIDE_TAP + t * (slope + curve * (t - 0.5))) for t in (between, 1 - between))
    third = between + first - 2 * last  # so that the kernel shifts nothing
    later = third + last
    halves = [(texel - first / (1 - later), 1 - later), (texel + 1 + last / later, later)]
    places = torch.cat([torch.cat([x[:, :1], y[:, 1:]], dim=1) for y, _ in halves for x, _ in halves], dim=2)
    shares = torch.stack([across[:, :1] * down[:, 1:] for _, down in halves for _, across in halves], dim=2)
    filtered = (family.fetch(history + boost_of(history), places).unflatten(2, (4, -1)) * shares).sum(2)
    rests = (between - between.round()).abs().sum(1, keepdim=True) < RESTING_OFFSET
    copied = family.fetch(history, texel + between.round())
    return torch.where(rests, copied, filtered)
