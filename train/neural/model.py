"""`neural` as tensor code, with the rounding of its formats. It follows the shaders in src/techniques/neural."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from train import family
from train.family import Frame, Pixels, quantize, saturate_output
from train.neural.grids import Samples, doubled, fetch_taps, luma, read_samples, steps, to_cells, to_pixels
from train.neural.network import Weights, apply_layer
from train.neural.prepare import Memory, Prepared, prepare

STATE_CHANNELS = 8
# The most that history can weigh, in samples that fell right on the pixel.
MOST_WEIGHT = 64.0
# Frames. Whatever the network decides, history fades this fast.
LONGEST_MEMORY = 48
# The nearest sample keeps this weight, however far it lies.
LEAST_WEIGHT = 1e-4
# The encoded contrast below which the resolve's features fade out.
FAINT_CONTRAST = 0.01
MOST_TAP = 0.5
# Activations are bounded, so that 8 bits can hold them.
MOST_ACTIVATION = 4.0


class Decisions(NamedTuple):
    """For each pixel, as the last layer gives them."""

    narrowness: Tensor  # of the Gaussian over the samples
    stretch_upright: Tensor
    stretch_diagonal: Tensor
    gain: Tensor  # of the samples' weight
    doubt: Tensor  # the variance that history has gained since the last frame
    transfer: Tensor  # how far history's detail is trusted to carry a sample to the pixel
    wash: Tensor  # how much of the surprise round the pixel is added to its history
    far: Tensor  # how much of the pixel takes the far surface's history
    reach: Tensor  # how far history may lie from this frame's colour
    curve_x: Tensor  # these five filter history
    curve_y: Tensor
    twist: Tensor
    slope_x: Tensor
    slope_y: Tensor
    first_state: Tensor
    second_state: Tensor


class Result(NamedTuple):
    tone_mapped: Tensor
    memory: Memory
    unclamped_reach: Tensor


def blank_memory(batch: int, height: int, width: int, device: torch.device) -> Memory:
    cells = (height + 1) // 2, (width + 1) // 2
    shapes = (3, height, width), (1, height, width), (STATE_CHANNELS, *cells), (1, *cells)
    return Memory(*(torch.zeros(batch, *shape, device=device) for shape in shapes))


def history_shape(warped: Tensor) -> list[Tensor]:
    """Its curves, twist and slopes."""
    padded, (height, width) = pad(warped, (1, 1, 1, 1), mode="replicate"), warped.shape[-2:]

    def at(x: int, y: int) -> Tensor:
        return padded[..., 1 + y : 1 + y + height, 1 + x : 1 + x + width]

    return [
        at(-1, 0) + at(1, 0) - 2 * warped,
        at(0, -1) + at(0, 1) - 2 * warped,
        0.5 * (at(-1, -1) + at(1, 1) - at(1, -1) - at(-1, 1)),
        at(1, 0) - at(-1, 0),
        at(0, 1) - at(0, -1),
    ]


def resolve_features(prepared: Prepared, shape: list[Tensor], nearest: Tensor, wash: Tensor, offset: Tensor) -> Tensor:
    """Differences in units of their own size, which the first pass has already told of. `offset` is in pixels."""
    colors = nearest - prepared.warped, wash, prepared.far, shape[0], shape[1]
    differences = torch.cat([luma(color) for color in colors], dim=1).detach()
    pattern = differences / (0.5 * differences.abs().sum(1, keepdim=True) + FAINT_CONTRAST)
    return to_cells(torch.cat([pattern, offset.clamp(-2, 2), prepared.confidence], dim=1))


def decide(weights: Weights, sense_features: Tensor, resolve_features: Tensor) -> Tensor:
    def activated(name: str, image: Tensor) -> Tensor:
        return apply_layer(weights, name, image).clamp(0, MOST_ACTIVATION)

    detail = quantize(activated("squeeze", activated("sense", sense_features)), family.STATE_LEVELS / MOST_ACTIVATION)
    rows, columns = detail.shape[-2:]
    context = activated("survey", activated("pool", pad(detail, (0, columns % 2, 0, rows % 2))))
    gathered = activated("gather", torch.cat([detail, doubled(context, detail), resolve_features], dim=1))
    return apply_layer(weights, "decide", activated("think", gathered))


def sample_weights(decided: Decisions, offsets: Tensor) -> Tensor:
    """[batch, 1, tap, row, column]: a Gaussian, stretched along an edge. `offsets` are in pixels."""
    narrowness = (1.5 + decided.narrowness).clamp(-3, 4).exp2()
    stretch = narrowness * (1 + decided.stretch_upright.square() + decided.stretch_diagonal.square()).rsqrt()
    upright, diagonal = stretch * decided.stretch_upright, stretch * decided.stretch_diagonal
    xx, yy, xy = (factor[:, :, None] for factor in (narrowness + upright, narrowness - upright, 2 * diagonal))
    x, y = offsets.split(1, dim=1)
    is_nearest = steps((-1, 0, 1), offsets).abs().sum(1, keepdim=True) == 0
    return (-(xx * x * x + yy * y * y + xy * x * y)).exp2() + LEAST_WEIGHT * is_nearest


def resolve(frame: Frame, samples: Samples, pixels: Pixels, prepared: Prepared, weights: Weights) -> Result:
    warped, step = prepared.warped, steps((-1, 0, 1), pixels.nearest)
    index, from_samples = pixels.nearest[:, :, None] + step, pixels.from_sample[:, :, None] - step
    colors = fetch_taps(samples.color, frame, index)
    surprises = fetch_taps(samples.color - family.fetch(warped, samples.pixel), frame, index)
    spline = torch.where(step == 0, 0.75 - from_samples.square(), 0.5 * (1.5 - from_samples.abs()).square())
    wash = (surprises * spline[:, :1] * spline[:, 1:]).sum(2)
    shape, offsets = history_shape(warped), from_samples / frame.window.samples_per_pixel[:, :, None]

    features = resolve_features(prepared, shape, colors[:, :, 4], wash, offsets[:, :, 4])
    cells = decide(weights, prepared.features, features)
    decided = Decisions(*to_pixels(cells, warped).split(1, dim=1))

    shares = sample_weights(decided, offsets)
    total = shares.sum(2)
    color, surprise = (colors * shares).sum(2) / total, (surprises * shares).sum(2) / total
    target = (color + saturate_output(0.3 + 0.5 * decided.transfer) * (warped + surprise - color)).clamp(0, 1)
    weight = total * decided.gain.clamp(-8, 6).exp2()

    past_weight = MOST_WEIGHT * prepared.confidence.square()
    kept = past_weight / (1 + 1 / LONGEST_MEMORY + past_weight * (3 * decided.doubt - 4).clamp(-14, 14).exp2())
    change = wash * (0.25 * decided.wash).clamp(-1, 1)
    for tap, part in zip(decided[9:14], shape, strict=True):
        change = change + part * (0.1 * tap).clamp(-MOST_TAP, MOST_TAP)
    history = warped + prepared.far * saturate_output(0.15 + 0.5 * decided.far)
    # History that is not in doubt is not filtered, or a still picture would drift.
    history = history + change * (1 + 0.5 * decided.doubt).clamp(0, 1)
    unclamped_reach = 0.7 + 0.5 * decided.reach
    reach = saturate_output(unclamped_reach).square()
    history = (color + torch.minimum(torch.maximum(history - color, -reach), reach)).clamp(0, 1)

    # Squares are close to linear light, in which the truth is an average.
    squared = history.square() + (target.square() - history.square()) * (weight / (weight + kept))
    encoded = (squared + family.BLACK).sqrt().clamp(max=1)
    confidence = ((kept + weight) / MOST_WEIGHT + family.BLACK).sqrt().clamp(max=1)
    state = cells.unflatten(1, (4, -1))[:, :, -2:].flatten(1, 2)
    memory = Memory(
        quantize(encoded, family.HISTORY_LEVELS),
        quantize(confidence, family.STATE_LEVELS),
        quantize(saturate_output(0.5 + 0.5 * state), family.STATE_LEVELS),
        prepared.level,
    )
    return Result(family.shown(frame, encoded), memory, unclamped_reach)


def upscale(frame: Frame, memory: Memory, weights: Weights, age: Tensor) -> Result:
    """`age` counts the frames since a reset."""
    samples, pixels = read_samples(frame), family.locate_pixels(frame, memory.history)
    return resolve(frame, samples, pixels, prepare(frame, samples, pixels, memory, weights["taps"], age), weights)
