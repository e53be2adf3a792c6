"""Textures with holes. Each painter returns the opacity, [row, column] from 0 to 1."""

import math
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw

from train.scenes.luck import Array, Luck
from train.scenes.patterns import ACROSS, DOWN, SIDE, field


def leaves(luck: Luck) -> Array:
    mask = Image.new("L", (SIDE, SIDE))
    draw = ImageDraw.Draw(mask)
    size, plumpness = luck.log_between(10, 45), luck.uniform(0.1, 0.4)
    outline = [complex(step / 4, side * plumpness * math.sin(math.pi * step / 4)) for side, step in LEAF_STEPS]
    for _ in range(luck.randint(9, 18)):
        tip = complex(*(SIDE * luck.uniform(0.12, 0.88) for _ in range(2)))
        root = complex(SIDE / 2, SIDE * luck.uniform(0.5, 1))
        draw.line((root.real, root.imag, tip.real, tip.imag), 255, luck.randint(1, 4))
        for _ in range(int(500 / size)):
            stem = root + (tip - root) * luck.uniform(0.2, 1) + complex(luck.gauss(0, 8), luck.gauss(0, 8))
            turn = size * np.exp(1j * luck.uniform(0, math.tau))
            draw.polygon([((stem + turn * point).real, (stem + turn * point).imag) for point in outline], 255)
    return np.asarray(mask) / 255


def blades(luck: Luck) -> Array:
    mask = Image.new("L", (SIDE, SIDE))
    draw = ImageDraw.Draw(mask)
    width = luck.uniform(2, 7)
    for _ in range(luck.randint(30, 90)):
        root, lean, height = SIDE * luck.uniform(0.2, 0.8), luck.gauss(0, SIDE / 7), SIDE * luck.uniform(0.3, 0.98)
        edges = [(side, step / 4) for side, step in LEAF_STEPS]
        draw.polygon([(root + lean * t * t + side * width * (1 - t), SIDE - height * t) for side, t in edges], 255)
    return np.asarray(mask) / 255


def fence(luck: Luck) -> Array:
    count, thickness = luck.randint(3, 14), luck.uniform(0.06, 0.35)
    axes = luck.choice([[ACROSS], [ACROSS, DOWN], [ACROSS + DOWN, ACROSS - DOWN], [ACROSS + DOWN, ACROSS - DOWN]])
    return np.max([axis * count % 1 < thickness for axis in axes], axis=0).astype(float)


def lace(luck: Luck) -> Array:
    return np.clip(0.5 + 4 * (luck.uniform(0.2, 0.7) - np.abs(field(luck, luck.uniform(1.5, 2.2)))), 0, 1)


# Out along one edge of a leaf, in quarters, and back along the other.
LEAF_STEPS = [(1, step) for step in range(5)] + [(-1, step) for step in range(3, -1, -1)]
CUTOUTS: dict[str, Callable[[Luck], Array]] = {painter.__name__: painter for painter in (leaves, blades, fence, lace)}
