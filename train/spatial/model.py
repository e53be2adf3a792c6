"""The shaders of src/techniques/spatial as tensor code. docs/spatial.md explains them."""

from typing import NamedTuple

import torch
from torch import Tensor

from train.family import fetch

# A frame's weights are the sum of these rows, each times its condition.
PLAIN_ROWS = ("base", "per_octave_of_ratio", "tone_mapped", "tone_mapped_per_octave")
ROWS = (*PLAIN_ROWS, *(f"{name}_per_sharpness" for name in PLAIN_ROWS))

# `Weights` in interface.h, which says what each number does, with the values that training starts from.
FIRST_WEIGHTS = {
    "outer_slope_in_gradient": (0.2,),
    "outer_slope_in_steepness": (-0.6,),
    "twists_in_ridge": (0.5, 0.5),
    "bends_in_ridge": (0.3, 0.3),
    "middle_by_steepness": (0.0,),
    "middle_by_diagonal": (0.0,),
    "middle_by_upright": (0.0,),
    "middle": (0.0,),
    "middle_by_contrast": (0.0,),
    "darkening": (0.0,),
    "slope": (0.0, 0.0, 0.0),
    "twist": (0.0,),
    "slope_by_contrast": (0.0, 0.0),
    "slope_by_upright": (0.0, 0.0),
    "slope_by_diagonal": (0.0, 0.0),
    "twist_by_contrast": (0.0,),
    "twist_by_diagonal": (0.0,),
}
# The first numbers find the edge. Sharpening changes only the rest.
STEERING_WEIGHTS = 6

# As in core/geometry.hpp, interface.h and cell.glsl.
FETCH_INSET = 0.5 + 1 / 256
TIE_BREAK = 1 / 512
HDR_HEADROOM = 0.1
DARKEST = 1e-9
FAINTEST_EDGE = 0.16
CONTRAST_KNEE = 4.0
LEAST_SLOPE = 0.06

Weights = dict[str, list[Tensor]]


def first_table() -> Tensor:
    """[len(ROWS), weight]: bilinear filtering."""
    base = torch.tensor([number for numbers in FIRST_WEIGHTS.values() for number in numbers])
    return torch.cat([base[None], torch.zeros(len(ROWS) - 1, len(base))])


def unpack(rows: Tensor) -> Weights:
    numbers = iter(rows.T[..., None, None].unbind())
    return {name: [next(numbers) for _ in first] for name, first in FIRST_WEIGHTS.items()}


def conditions(ratio: Tensor, tone_mapped: Tensor, sharpness: Tensor) -> Tensor:
    """[example, len(ROWS)]"""
    octaves = ratio.log2().mean(1) - 1  # above a ratio of 2
    plain = torch.stack([torch.ones_like(octaves), octaves, tone_mapped.float(), tone_mapped * octaves], dim=1)
    return torch.cat([plain, plain * sharpness[:, None]], dim=1)


def greens(source: Tensor, cell: Tensor, xs: tuple[int, int], ys: tuple[int, int]) -> Tensor:
    """[4, example, row, column]: the texels at these offsets from each cell's first."""
    height, width = source.shape[2:]
    x, y = cell.long().unbind(1)
    places = [(y + down).clamp(0, height - 1) * width + (x + right).clamp(0, width - 1) for down in ys for right in xs]
    return torch.stack([source[:, 1].flatten(1).gather(1, place.flatten(1)).view_as(x) for place in places])


class Quartet(NamedTuple):
    sum: Tensor
    x: Tensor
    y: Tensor
    twist: Tensor


def mirror_parts(texels: Tensor) -> Quartet:
    a, b, c, d = texels
    return Quartet(a + b + c + d, b - a + d - c, c + d - a - b, a - b - c + d)


def correction(inner: Quartet, beside: Quartet, over: Quartet, level: Tensor, weights: Weights) -> list[Tensor]:
    """What to add to bilinear green: in the cell's middle, and times u, v and u v."""

    def weighed(name: str, *values: Tensor) -> Tensor:
        return torch.stack([weight * value for weight, value in zip(weights[name], values, strict=True)]).sum(0)

    xs, ys = [inner.x, beside.x, over.x], [inner.y, over.y, beside.y]
    bend, bend_difference = beside.sum + over.sum - 2 * inner.sum, beside.sum - over.sum

    across, down = (slopes[0] + weighed("outer_slope_in_gradient", slopes[1]) for slopes in (xs, ys))
    ridge, upright_ridge = weights["bends_in_ridge"][0] * bend, weights["bends_in_ridge"][1] * bend_difference
    diagonal_ridge = weighed("twists_in_ridge", inner.twist, beside.twist + over.twist)
    energy = across**2 + down**2 + ridge**2 + upright_ridge**2 + diagonal_ridge**2
    per_energy = 1 / (energy + (FAINTEST_EDGE * level) ** 2)
    upright = (across**2 - down**2 + ridge * upright_ridge) * per_energy
    diagonal = (across * down + ridge * diagonal_ridge) * per_energy
    contrast = energy / (energy + (CONTRAST_KNEE * level) ** 2)
    steep_x, steep_y = (own[0] * (own[0] + weighed("outer_slope_in_steepness", own[1])) for own in (xs, ys))
    steep_bend = (steep_x * (ridge + upright_ridge) + steep_y * (ridge - upright_ridge)) * per_energy

    def slope(own: list[Tensor], other: list[Tensor], lean: Tensor) -> Tensor:
        return (
            weighed("slope", *own)
            + contrast * weighed("slope_by_contrast", *own[:2])
            + lean * weighed("slope_by_upright", *own[:2])
            + diagonal * weighed("slope_by_diagonal", *other[::2])
        )

    middle = (
        weighed("middle", bend)
        + contrast * (weighed("middle_by_contrast", bend) - weighed("darkening", level))
        + weighed("middle_by_steepness", steep_bend)
        + upright * weighed("middle_by_upright", bend_difference)
        + diagonal * weighed("middle_by_diagonal", inner.twist)
    )
    twist = (
        weighed("twist", inner.twist)
        + contrast * weighed("twist_by_contrast", inner.twist)
        + diagonal * weighed("twist_by_diagonal", bend)
    )
    return [middle, slope(xs, ys, upright), slope(ys, xs, -upright), twist]


def upscale(source: Tensor, position: Tensor, rows: Tensor, tone_mapped: Tensor) -> Tensor:
    """The colours at `position` [example, 2, row, column], where texel n of `source` lies at n."""
    last = torch.tensor(source.shape[:1:-1])[:, None, None] - 1
    position = torch.minimum(position + TIE_BREAK, last - TIE_BREAK).clamp(min=0)
    cell = position.floor()
    mean = fetch(source, cell + 1)
    level = mean.amax(1).clamp(min=DARKEST)
    corners = greens(source, cell, (0, 1), (0, 1))
    least, most = corners.amin(0), corners.amax(0)
    brightest = torch.where(tone_mapped[:, None, None], torch.inf, 2 * most - least + HDR_HEADROOM * level)
    quartets = corners, greens(source, cell, (-1, 2), (0, 1)), greens(source, cell, (0, 1), (-1, 2))
    inner, beside, over = (mirror_parts(texels.minimum(brightest)) for texels in quartets)

    u, v = (position - cell - 0.5).unbind(1)
    middle, per_u, per_v, per_uv = correction(inner, beside, over, level, unpack(rows))
    change = middle + u * per_u + v * per_v + u * v * per_uv
    bilinear = inner.sum / 4 + (u * inner.x + v * inner.y) / 2 + u * v * inner.twist
    green = (bilinear + change).clamp(least, most)

    uphill = torch.stack([inner.x / 2 + v * inner.twist, inner.y / 2 + u * inner.twist], dim=1)
    step = uphill * (change / (uphill.square().sum(1) + (LEAST_SLOPE * level) ** 2))[:, None]
    color = fetch(source, cell + FETCH_INSET + (position - cell + step).clamp(0, 1) * (2 - 2 * FETCH_INSET))
    color = (color + ((green - color[:, 1]) / level)[:, None] * mean).clamp(min=0)
    return torch.where(tone_mapped[:, None, None, None], color.clamp(max=1), color)
