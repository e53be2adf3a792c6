"""Opaque textures. Each painter returns [row, column, 3], from 0 to 1."""

from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw

from train.scenes.luck import Array, Luck

SIDE = 512
ACROSS, DOWN = np.meshgrid(*[np.arange(SIDE, dtype=np.float32) / SIDE] * 2)


def field(luck: Luck, slope: float, stretch: float = 1) -> Array:
    """Noise that tiles, of deviation 1. At a `slope` of 1 all scales are equally strong, as in photographs."""
    frequency = np.hypot(np.fft.fftfreq(SIDE, 1)[:, None] * stretch, np.fft.rfftfreq(SIDE, 1))
    real, imaginary = luck.arrays().standard_normal((2, *frequency.shape))
    lowest = luck.log_between(1, 24) / SIDE
    values = np.fft.irfft2((real + 1j * imaginary) / np.maximum(frequency, lowest) ** slope)
    return ((values - values.mean()) / values.std()).astype(np.float32)


def blend(first: Array, second: Array, share: Array) -> Array:
    return first + (second - first) * np.clip(share, 0, 1)[..., None]


def weathered(picture: Array, luck: Luck) -> Array:
    return picture * (1 + luck.log_between(0.02, 0.25) * field(luck, luck.uniform(0.6, 1.4)))[..., None]


def ink(color: Array) -> tuple[int, ...]:
    return tuple(int(255 * min(value, 1)) for value in color)


def noise(luck: Luck) -> Array:
    values = field(luck, luck.uniform(0.5, 1.7), luck.choice([1, 1, 1, 4, 12]))
    return weathered(blend(luck.color() * 0.6, luck.color(), 0.5 + values * luck.log_between(0.12, 0.7)), luck)


def veins(luck: Luck) -> Array:
    """Marble, wood and cracks."""
    phase = field(luck, luck.uniform(1.7, 2.4)) * luck.log_between(0.1, 1.5) + ACROSS * luck.choice([0, 4, 16, 40])
    ridges = np.abs(np.sin(np.pi * phase)) ** luck.log_between(0.15, 2)
    return weathered(blend(luck.color() * 0.5, luck.color(), ridges), luck)


def dead_leaves(luck: Luck) -> Array:
    """Shapes that cover one another, with sizes by a power law, have the statistics of natural pictures."""
    palette = [luck.color() for _ in range(luck.choice([1, 2, 4, 40]))]
    picture = Image.new("RGB", (2 * SIDE, 2 * SIDE), ink(palette[0] * 0.5))
    draw = ImageDraw.Draw(picture)
    smallest, corners = luck.uniform(4, 12), luck.choice([0, 0, 3, 4, 6])
    inks = [ink(luck.choice(palette) * luck.uniform(0.35, 1.2)) for _ in range(200)]
    for _ in range(5000):
        radius = min(smallest / (1 - luck.random()) ** 0.55, SIDE / 3)
        x, y = luck.uniform(0, 2 * SIDE), luck.uniform(0, 2 * SIDE)
        if corners:
            draw.regular_polygon((x, y, radius), corners, luck.randrange(360), luck.choice(inks))
        else:
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), luck.choice(inks))
    return weathered(np.asarray(picture.reduce(2)) / 255, luck)


def masonry(luck: Luck, rows: int, columns: int, stagger: float) -> Array:
    rough = field(luck, 1.5) * luck.choice([0, 0.5, 1.5]) / SIDE
    row, down = np.divmod((DOWN + rough) * rows, 1)
    column, across = np.divmod((ACROSS + rough.T) * columns + stagger * row, 1)
    shades = luck.arrays().uniform(-1, 1, (2, rows, columns))[:, row.astype(int) % rows, column.astype(int) % columns]
    faces = blend(luck.color(), luck.color(), shades[0] * luck.random()) * (1 + 0.25 * shades[1])[..., None]
    texels_from_joint = SIDE * np.minimum((0.5 - abs(down - 0.5)) / rows, (0.5 - abs(across - 0.5)) / columns)
    joint = luck.color() * luck.choice([0.2, 1])
    return weathered(blend(joint, faces, texels_from_joint - luck.uniform(0.2, 2)), luck)


def bricks(luck: Luck) -> Array:
    columns = luck.randint(3, 10)
    return masonry(luck, columns * luck.choice([2, 4]), columns, 0.5)


def tiles(luck: Luck) -> Array:
    rows = luck.randint(4, 28)
    return masonry(luck, rows, luck.choice([rows, rows, 2]), 0)


def stripes(luck: Luck) -> Array:
    """Stripes, checks and weaves: what aliases most."""
    count = round(luck.log_between(4, 64))
    wave = np.sin(2 * np.pi * count * (ACROSS + DOWN * luck.choice([0, 0, 1])))
    if luck.chance(0.5):
        wave *= np.sin(2 * np.pi * count * DOWN)
    share = 0.5 + (wave - luck.choice([0, 0, 0.8])) * luck.log_between(0.5, 8)
    light = 0.2 + 0.8 * luck.color()
    picture = blend(light * luck.color() * 0.9, light, share)
    return weathered(picture, luck) if luck.chance(0.6) else picture


def panels(luck: Luck) -> Array:
    """Machinery and house fronts."""
    base = luck.color()
    picture = Image.new("RGB", (SIDE, SIDE), ink(base))
    draw = ImageDraw.Draw(picture)
    for size in sorted((luck.log_between(4, 200) for _ in range(luck.randint(30, 150))), reverse=True):
        x, y, width, height = luck.randrange(SIDE), luck.randrange(SIDE), size, size * luck.log_between(0.15, 2)
        fill = ink(luck.color() if luck.chance(0.2) else base * luck.uniform(0.4, 1.3))
        for copy in range(luck.choice([1, 1, 3, 8])):
            left = x + (copy * 1.5 - 0.5) * width
            draw.rectangle((left, y, left + width, y + height + 2), fill, ink(base * 0.25))
    return weathered(np.asarray(picture) / 255, luck)


PATTERNS: dict[str, Callable[[Luck], Array]] = {
    painter.__name__: painter for painter in (noise, veins, dead_leaves, bricks, tiles, stripes, panels)
}
