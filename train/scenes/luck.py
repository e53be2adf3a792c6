"""Random choices, and the types that scene files are made of."""

import random
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[Any]
Option = TypeVar("Option")


def vector(*values: float) -> Array:
    return np.array(values, dtype=float)


def length(values: Array) -> float:
    return float(np.linalg.norm(values))


def at_share(weights: Mapping[Option, float], share: float) -> Option:
    """The option that lies `share` (0 to 1) of the way through the weights."""
    ends = np.cumsum(list(weights.values()))
    return list(weights)[int(np.searchsorted(ends, share * ends[-1]))]


class Luck(random.Random):
    """Seeded by a text, so that each clip and each texture has a stream of its own."""

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def log_between(self, low: float, high: float) -> float:
        return float(low * (high / low) ** self.random())

    def signed(self, low: float, high: float) -> float:
        return self.choice([-1, 1]) * self.log_between(low, high)

    def weighted(self, weights: Mapping[Option, float]) -> Option:
        return at_share(weights, self.random())

    def within(self, x: float, y: float, z: float) -> Array:
        return vector(self.uniform(-x, x), self.uniform(-y, y), self.uniform(-z, z))

    def direction(self, climb: float = 1) -> Array:
        """`climb` at 0 keeps it level."""
        way = vector(self.gauss(0, 1), self.gauss(0, climb), self.gauss(0, 1))
        return way / length(way)

    def color(self) -> Array:
        """Mostly muted, as real things are, and at times as saturated as a screen can show."""
        hue = vector(self.random(), self.random(), self.random())
        hue = (hue - hue.min()) / (hue.max() - hue.min())
        saturation = self.uniform(0.8, 1) if self.chance(0.2) else self.uniform(0, 0.55)
        return (1 - saturation + saturation * hue) * self.uniform(0.2, 1)

    def arrays(self) -> np.random.Generator:
        return np.random.default_rng(self.getrandbits(64))
