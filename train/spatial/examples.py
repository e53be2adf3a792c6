"""What `spatial` learns from: a few pixels of a true picture, with the texels round them."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor

from train.dice import Dice
from train.loss import to_display
from train.sequences import SequenceFrame

PIXELS = 4
TEXELS = 10
# Texels before the first pixel's cell.
MARGIN = 3
LEAST_RATIO, GREATEST_RATIO = 1.05, 3.0
CPU = torch.device("cpu")

# How a host may hold colour. The library is told only whether it is tone-mapped, so the last two share weights.
HDR, LINEAR, GAMMA = range(3)
ENCODING_SHARES = (0.5, 0.15, 0.35)

# The least and the most that a shrunk picture is blurred by, in texels.
SOFTNESS = (0.1, 0.8)

# Radians per texel.
WAVE_FREQUENCIES = (0.3, 1.3)

SHAPES_PER_DRAWING = 2
# Along each side of a drawing's pixel or anti-aliased texel.
SUBSAMPLES = 4


class Examples(NamedTuple):
    source: Tensor  # [example, 3, TEXELS, TEXELS]
    truth: Tensor  # [example, 3, PIXELS, PIXELS]
    start: Tensor  # [example, 2]: the first pixel's position, where texel n lies at n
    ratio: Tensor  # [example, 2]
    encoding: Tensor  # [example]

    def take(self, indices: Tensor) -> "Examples":
        return Examples(*(field[indices] for field in self))

    def positions(self) -> Tensor:
        return self.start[..., None, None] + lattice(PIXELS) / self.ratio[..., None, None]

    def shown(self, color: Tensor) -> Tensor:
        """As a display shows colour that is held as these examples hold it."""
        encoding = self.encoding[:, None, None, None]
        return torch.where(encoding == GAMMA, color, to_display(torch.where(encoding == HDR, tone_map(color), color)))


def joined(parts: Iterable[Examples]) -> Examples:
    return Examples(*map(torch.cat, zip(*parts, strict=True)))


def lattice(size: int) -> Tensor:
    """[2, size, size]: each place's x and y."""
    steps = torch.arange(size, dtype=torch.float32)
    return torch.stack(torch.meshgrid(steps, steps, indexing="xy"))


def tone_map(color: Tensor) -> Tensor:
    return color / (1 + color)


def draw_encodings(count: int) -> Tensor:
    return torch.multinomial(torch.tensor(ENCODING_SHARES), count, replacement=True)


def cut(image: Tensor, corners: Tensor, size: int) -> Tensor:
    x, y = (corners[..., None, None] + lattice(size)).long().unbind(1)
    return image[:, y.clamp(0, image.shape[1] - 1), x.clamp(0, image.shape[2] - 1)].transpose(0, 1)


def from_pictures(source: Tensor, truth: Tensor, jitter: tuple[float, float], count: int) -> Examples:
    """The pictures are [3, row, column], in exposed light."""
    display_size, render_size = (torch.tensor(image.shape[:0:-1]) for image in (truth, source))
    ratio = display_size / render_size
    pixels = (torch.rand(count, 2) * (display_size - PIXELS)).floor()
    positions = (pixels + 0.5) / ratio - 0.5 + torch.tensor(jitter)
    corners = positions.floor() - MARGIN
    encoding = draw_encodings(count)

    def encoded(light: Tensor) -> Tensor:
        kind = encoding[:, None, None, None]
        return torch.where(kind == HDR, light, torch.where(kind == GAMMA, to_display(tone_map(light)), tone_map(light)))

    patches = encoded(cut(source, corners, TEXELS)), encoded(cut(truth, pixels, PIXELS))
    return Examples(*patches, positions - corners, ratio.expand(count, 2), encoding)


def planes(image: Tensor) -> Tensor:
    return image[..., :3].permute(2, 0, 1).float()


def as_rendered(frame: SequenceFrame, count: int) -> Examples:
    return from_pictures(planes(frame.samples), planes(frame.truth), frame.jitter, count)


def draw_ratios(dice: Dice) -> Tensor:
    """[count, 2], of which some are unequal."""
    ratios = dice.log_between(LEAST_RATIO, GREATEST_RATIO, 2)
    return dice.either(0.2, ratios, ratios[:, :1].expand(-1, 2))


def box_filter(texels: int, pixels: int) -> Tensor:
    """[texel, pixel]: the share of each texel that each pixel covers."""
    edges = (torch.arange(pixels + 1) * (texels / pixels) - torch.arange(texels)[:, None]).clamp(0, 1)
    return edges.diff(dim=1)


def blur_filter(pixels: int, sigma: float) -> Tensor:
    steps = torch.arange(pixels)
    distances = (steps - steps[:, None]) / sigma
    weights = torch.exp(-0.5 * distances.square()) * (distances.abs() < 4)
    return weights / weights.sum(1, keepdim=True)


def as_shrunk(frame: SequenceFrame, count: int) -> Examples:
    """From the reference alone: as soft as a photograph, or a frame after temporal anti-aliasing."""
    dice, sharp = Dice(1, CPU), planes(frame.truth)
    _, height, width = sharp.shape
    ratio = draw_ratios(dice)[0]
    sigma = float(dice.between(*SOFTNESS) * ratio.mean())
    truth = blur_filter(height, sigma) @ sharp @ blur_filter(width, sigma).T
    source = box_filter(int(height / ratio[1]), height) @ truth @ box_filter(int(width / ratio[0]), width).T
    return from_pictures(source, truth, (0, 0), count)


class Drawings:
    """Bars in one ink on one paper, from hairlines and the strokes of letters to edges that cross the whole patch."""

    def __init__(self, count: int) -> None:
        dice = Dice(count * SHAPES_PER_DRAWING, CPU)

        def per_shape(values: Tensor) -> Tensor:
            return values.reshape(count, SHAPES_PER_DRAWING, -1, 1, 1)

        direction = dice.direction()
        upright = direction * (direction.abs() == direction.abs().amax(1, keepdim=True))
        self.direction = per_shape(dice.either(0.3, upright.sign(), direction))
        self.half_length = per_shape(dice.either(0.4, dice.between(0, 3), dice.between(8, 12)))
        self.half_width = per_shape(dice.either(0.6, dice.between(0.4, 1.1), dice.log_between(1, 6)))
        middle = per_shape(dice.between(MARGIN - 1, TEXELS - MARGIN, 2))
        self.middle = middle + self.direction.flip(2) * torch.tensor([1, -1])[:, None, None] * self.half_width
        self.roundness = per_shape(dice.chance(0.5).float())

    def covers(self, positions: Tensor) -> Tensor:
        x, y = (positions[:, None] - self.middle).split(1, dim=2)
        cosine, sine = self.direction.split(1, dim=2)
        beyond_end = ((x * cosine + y * sine).abs() - self.half_length).clamp(min=0)
        aside = (y * cosine - x * sine).abs()
        distance = torch.lerp(torch.maximum(beyond_end, aside), torch.hypot(beyond_end, aside), self.roundness)
        return (distance < self.half_width).any(1).float()

    def coverage(self, positions: Tensor, footprint: Tensor) -> Tensor:
        """The inked share of a box round each position. No two subsamples share a row or a column."""
        grid = lattice(SUBSAMPLES).flatten(1).T
        offsets = (grid + (torch.stack([grid[:, 1], SUBSAMPLES - 1 - grid[:, 0]], 1) + 0.5) / SUBSAMPLES) / SUBSAMPLES
        shares = [self.covers(positions + ((offset - 0.5) * footprint)[..., None, None]) for offset in offsets]
        return torch.stack(shares).mean(0)


def drawn(count: int, anti_aliased: bool) -> Examples:
    dice, drawings = Dice(count, CPU), Drawings(count)
    start, ratio, encoding = MARGIN + dice.between(0, 1, 2), draw_ratios(dice), draw_encodings(count)

    def color() -> Tensor:
        grey = dice.between(-0.2, 1.2, 1)
        shown = dice.either(0.5, grey.expand(-1, 3), grey + dice.between(-0.5, 0.5, 3)).clamp(0, 1)
        return torch.where(encoding[:, None] == GAMMA, shown, shown**2.2)[..., None, None]

    paper, ink = color(), color()
    footprint = torch.full((count, 2), float(anti_aliased))
    source = torch.lerp(paper, ink, drawings.coverage(lattice(TEXELS).expand(count, -1, -1, -1), footprint))
    examples = Examples(source, source, start, ratio, encoding)
    return examples._replace(truth=torch.lerp(paper, ink, drawings.coverage(examples.positions(), 1 / ratio)))


def waves(count: int) -> Examples:
    """Smooth shading, in which any seam between cells would show."""
    dice = Dice(count, CPU)
    start, ratio, encoding = MARGIN + dice.between(0, 1, 2), draw_ratios(dice), draw_encodings(count)
    frequencies = torch.stack([dice.direction() * dice.log_between(*WAVE_FREQUENCIES, 1) for _ in range(2)], dim=1)
    phases = dice.between(0, 2 * torch.pi, 2, 1, 1)
    amplitudes = dice.between(0, 0.5, 1, 2) ** 2 * dice.between(0.5, 2, 3, 2)
    base = dice.between(0.2, 0.5, 3, 1, 1)

    def shading(positions: Tensor, footprint: Tensor) -> Tensor:
        box_response = torch.sinc(frequencies * footprint[:, None] / (2 * torch.pi)).prod(2)[..., None, None]
        heights = box_response * torch.sin(torch.einsum("nwa,nayx->nwyx", frequencies, positions) + phases)
        return base * (1 + torch.einsum("ncw,nwyx->ncyx", amplitudes, heights))

    source = shading(lattice(TEXELS).expand(count, -1, -1, -1), torch.ones(count, 2))
    examples = Examples(source, source, start, ratio, encoding)
    return examples._replace(truth=shading(examples.positions(), 1 / ratio))
