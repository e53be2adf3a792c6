"""`fast` as differentiable tensor code. It follows guide.glsl and resolve.glsl, which say why each step is there.

It works on a batch of windows, each cut from some picture. Images are [batch, channel, row, column]; a pair (x, y) is
[batch, 2, 1, 1] and a number [batch, 1, 1, 1]. Positions put the centre of texel n at n + 0.5.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import grid_sample

from train.weights import Weights, unpack

# These have the same names in src/techniques/fast/.
HEADROOM = 4.0
TRUST_STEPS = 31.0
KEEP_STEPS = 64.0
DRIFT_STEPS = 15.0
MOST_REACH = 0.9
CREEPING_SPEED = 0.25
RUSHING_SPEED = 24.0
FAR_OFFSET = (3.5, 1.75)
ON_SCREEN_MARGIN = 1.5
TIE_BREAK = 0.0023
LEAST_BRIGHTENING, MOST_BRIGHTENING = 0.5, 1.5

HISTORY_LEVELS = 1023
STATE_LEVELS = 255

# Keeps the slope of the square root finite at black.
BLACK = 1e-7


class Window(NamedTuple):
    """Where a window lies in its picture."""

    samples_per_pixel: Tensor
    pixel_origin: Tensor
    sample_origin: Tensor


class Frame(NamedTuple):
    color: Tensor  # exposed, linear, not yet tone mapped; the picture's edge repeats beyond it
    reactive: Tensor
    motion: Tensor  # dilated, in display pixels
    window: Window
    previous_window: Window
    render_size: Tensor
    jitter: Tensor
    exposure_ratio: Tensor  # to the previous frame's
    reset: Tensor
    tone_mapped: Tensor


class Memory(NamedTuple):
    history: Tensor
    state: Tensor


class Guide(NamedTuple):
    texel: Tensor
    state: Tensor
    unclamped_reach: Tensor


def blank_memory(batch: int, pixels: tuple[int, int], samples: tuple[int, int], device: torch.device) -> Memory:
    return Memory(torch.zeros(batch, 3, *pixels, device=device), torch.zeros(batch, 2, *samples, device=device))


def texel_indices(image: Tensor) -> Tensor:
    rows, columns = (torch.arange(size, device=image.device, dtype=image.dtype) for size in image.shape[-2:])
    return torch.stack(torch.meshgrid(columns, rows, indexing="xy"))[None]


def sample_indices(samples: Tensor, window: Window, render_size: Tensor) -> Tensor:
    """Which of the picture's samples each texel of a window holds."""
    return torch.minimum((texel_indices(samples) + window.sample_origin).clamp(min=0), render_size - 1)


def fetch(image: Tensor, position: Tensor, mode: str = "bilinear") -> Tensor:
    x, y = position.unbind(1)
    grid = torch.stack([x * (2 / image.shape[-1]) - 1, y * (2 / image.shape[-2]) - 1], dim=-1)
    return grid_sample(image, grid, mode=mode, padding_mode="border", align_corners=False)


def passing_gradient(value: Tensor, stored: Tensor) -> Tensor:
    """`stored`, with the gradient of `value`."""
    return value + (stored - value).detach()


def quantize(value: Tensor, levels: float) -> Tensor:
    return passing_gradient(value, (value * levels).round() / levels)


def saturate_output(value: Tensor) -> Tensor:
    """Keeps a little slope outside 0 to 1, so that an output that is stuck there can come back."""
    clamped = value.clamp(0, 1)
    return passing_gradient(clamped + 0.05 * (value - clamped), clamped)


def hue_distance(difference: Tensor) -> Tensor:
    red, green, blue = difference.split(1, dim=1)
    return torch.maximum((red - green).abs(), (blue - green).abs())


def fetch_color(frame: Frame, position: Tensor | None) -> Tensor:
    color = torch.where(frame.tone_mapped, frame.color / (1 + frame.color), frame.color)
    color = color if position is None else fetch(color, position)
    return (torch.where(frame.tone_mapped, color, color / (color + HEADROOM)) + BLACK).sqrt()


def history_gain(history: Tensor, frame: Frame) -> Tensor:
    brightening = frame.exposure_ratio.sqrt().clamp(LEAST_BRIGHTENING, MOST_BRIGHTENING)
    brightening = torch.where(frame.tone_mapped, torch.ones_like(brightening), brightening)
    return brightening + (1 - brightening) * history * history


def run_network(features: Tensor, weights: Weights) -> Tensor:
    hidden = (weights.hidden[..., :-1] @ features.flatten(2) + weights.hidden[..., -1:]).clamp(0, 1)
    outputs = weights.output.transpose(1, 2) @ hidden + weights.output_biases[..., None]
    return outputs.reshape(outputs.shape[:2] + features.shape[2:])


def guide_samples(frame: Frame, memory: Memory, weights: Weights, window_margin: float) -> Guide:
    tuning, window, previous = weights.tuning, frame.window, frame.previous_window
    index = sample_indices(frame.color, window, frame.render_size)
    side = (frame.jitter > 0) * 2.0 - 1.0
    previous_pixel = (index + 0.5 - frame.jitter) / window.samples_per_pixel + frame.motion - previous.pixel_origin
    height, width = memory.history.shape[-2:]

    def fetch_state(pixel: Tensor) -> Tensor:
        inside = torch.stack([pixel[:, 0].clamp(0.5, width - 0.5), pixel[:, 1].clamp(0.5, height - 0.5)], dim=1)
        return fetch(
            memory.state, (inside + previous.pixel_origin) * previous.samples_per_pixel - previous.sample_origin
        )

    color = fetch_color(frame, None)
    block_color = fetch_color(frame, index + 0.5 + 0.5 * side - window.sample_origin)
    history = fetch(memory.history, previous_pixel)
    history = history * history_gain(history, frame)
    unrest, near_drift = fetch_state(previous_pixel).split(1, dim=1)
    far_offset = torch.cat([side[:, :1] * FAR_OFFSET[0], side[:, 1:] * FAR_OFFSET[1]], dim=1)
    far_drift = fetch_state(previous_pixel + far_offset / window.samples_per_pixel)[:, 1:]

    brighter_by = (color - history)[:, 1:2]
    block_contrast = block_color - color
    evidence = brighter_by + block_contrast[:, 1:2] * tuning.drift_block_share
    vote = (evidence * tuning.drift_sensitivity).clamp(-0.5, 0.5)
    remembered = (near_drift - 0.5) * tuning.drift_from_near + (far_drift - 0.5) * tuning.drift_from_far
    drift = (remembered + vote * tuning.drift_limit).clamp(-0.5, 0.5)

    speed = frame.motion.abs().sum(1, keepdim=True)
    features = [
        brighter_by.abs(),
        brighter_by,
        block_contrast[:, 1:2].abs(),
        hue_distance(block_color - history),
        hue_distance(block_contrast),
        (speed / CREEPING_SPEED).clamp(max=1),
        (speed / RUSHING_SPEED).clamp(max=1),
        unrest,
        drift.abs(),
        frame.reactive,
    ]
    outputs = run_network(torch.cat(features, dim=1), weights)
    rejection, gain, reach, unrest = saturate_output(outputs).split(1, dim=1)

    margin = ON_SCREEN_MARGIN - 0.5 + window_margin
    x, y = previous_pixel.split(1, dim=1)
    on_screen = (x >= -margin) & (x <= width + margin) & (y >= -margin) & (y <= height + margin) & ~frame.reset
    trust = quantize(TRUST_STEPS * (1 - rejection * rejection), 1) * on_screen
    keep = quantize((KEEP_STEPS - 1) * (1 - gain * gain), 1) / KEEP_STEPS * on_screen
    wholes = torch.cat([trust, quantize(drift * (2 * DRIFT_STEPS), 1)], dim=1)
    fractions = torch.cat([keep, MOST_REACH * reach * reach], dim=1)
    fractions = passing_gradient(fractions, (wholes + fractions).half().float() - wholes)
    motion = frame.motion + (frame.motion - frame.motion.round()) * tuning.history_pull
    state = torch.cat([1 + (unrest - 1) * on_screen, 0.5 + drift * on_screen], dim=1)
    return Guide(
        torch.cat([passing_gradient(motion, motion.half().float()), wholes, fractions], dim=1),
        quantize(state, STATE_LEVELS),
        outputs[:, 2:3],
    )


def resolve_pixels(frame: Frame, history_image: Tensor, guide_image: Tensor, weights: Weights) -> Tensor:
    tuning, window = weights.tuning, frame.window
    pixel = texel_indices(history_image) + 0.5 + window.pixel_origin
    position = pixel * window.samples_per_pixel + frame.jitter + (TIE_BREAK - 0.5)
    from_sample = position - position.round()
    nearest = position.round() + 0.5 - window.sample_origin
    motion, trust, drift, keep, reach = fetch(guide_image, nearest, "nearest").split([2, 1, 1, 1, 1], dim=1)

    spread = (tuning.spread_base + tuning.spread_per_trust / TRUST_STEPS * (trust + keep)).clamp(0, 1)
    color = fetch_color(frame, nearest + from_sample * spread)

    previous_pixel = pixel + motion - frame.previous_window.pixel_origin
    history = fetch(history_image, previous_pixel)
    counter = fetch(history_image, previous_pixel + (motion - motion.round()) * tuning.history_counter)
    gain = history_gain(history, frame) + tuning.history_sharpening + drift * (tuning.drift_correction / DRIFT_STEPS)
    difference = history * gain - tuning.history_sharpening * counter - color
    difference = torch.minimum(torch.maximum(difference, -reach), reach - reach * color * ~frame.tone_mapped)

    falloff = (from_sample * from_sample).sum(1, keepdim=True) * (tuning.keep_slope / TRUST_STEPS)
    return (color + difference * (keep + trust * falloff).clamp(0, 1)).clamp(0, 1)


class Result(NamedTuple):
    tone_mapped: Tensor  # x / (1 + x) of the exposed output
    memory: Memory
    unclamped_reach: Tensor


def upscale(frame: Frame, memory: Memory, rows: Tensor, window_margin: float = 0.0) -> Result:
    """One frame. `window_margin` is how many more pixels beyond the window count as on the screen."""
    weights = unpack(rows)
    guide = guide_samples(frame, memory, weights, window_margin)
    encoded = resolve_pixels(frame, memory.history, guide.texel, weights)
    squared = encoded * encoded
    shown = torch.where(frame.tone_mapped, squared, HEADROOM * squared / (1 + (HEADROOM - 1) * squared))
    return Result(shown, Memory(quantize(encoded, HISTORY_LEVELS), guide.state), guide.unclamped_reach)
