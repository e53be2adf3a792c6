"""What the temporal upscalers share, as differentiable tensor code. It follows src/techniques/temporal.

It works on a batch of windows, each cut from some picture. Images are [batch, channel, row, column]; a pair (x, y) is
[batch, 2, 1, 1] and a number [batch, 1, 1, 1]. Positions put the centre of texel n at n + 0.5.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import grid_sample

from train.weights import Weights

# These have the same names in src/techniques/.
HEADROOM = 4.0
CREEPING_SPEED = 0.25
RUSHING_SPEED = 24.0
MOST_REACH = 0.9
ON_SCREEN_MARGIN = 1.5
TIE_BREAK = 0.0023
LEAST_DISTANCE_RATIO = 1e-4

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
    closeness: Tensor  # reversed device depth
    object_motion: Tensor  # display pixels
    has_object_motion: Tensor
    reprojection: Tensor  # [batch, 3, 4]: from (u, v, closeness, 1) to the last frame's (u w, v w, w), less (u, v, 0)
    pan: Tensor  # added to all motion
    window: Window
    previous_window: Window
    window_margin: Tensor  # how many more pixels beyond the window count as on the screen
    render_size: Tensor
    jitter: Tensor
    exposure_ratio: Tensor  # to the previous frame's
    reset: Tensor
    tone_mapped: Tensor


class Memory(NamedTuple):
    history: Tensor
    state: Tensor


class Result(NamedTuple):
    tone_mapped: Tensor  # x / (1 + x) of the exposed output
    memory: Memory
    unclamped_reach: Tensor  # for each texel of the state


def texel_indices(image: Tensor) -> Tensor:
    rows, columns = (torch.arange(size, device=image.device, dtype=image.dtype) for size in image.shape[-2:])
    return torch.stack(torch.meshgrid(columns, rows, indexing="xy"))[None]


def inside(index: Tensor, size: Tensor) -> Tensor:
    return torch.minimum(index, size - 1).clamp(min=0)


def sample_indices(samples: Tensor, window: Window, render_size: Tensor) -> Tensor:
    """Which of the picture's samples each texel of a window holds."""
    return inside(texel_indices(samples) + window.sample_origin, render_size)


def fetch(image: Tensor, position: Tensor) -> Tensor:
    x, y = position.unbind(1)
    grid = torch.stack([x * (2 / image.shape[-1]) - 1, y * (2 / image.shape[-2]) - 1], dim=-1)
    return grid_sample(image, grid, mode="bilinear", padding_mode="border", align_corners=False)


def fetch_sample(image: Tensor, frame: Frame, index: Tensor) -> Tensor:
    """Unfiltered, from a render-size window. `index` counts the picture's samples."""
    x, y = (index - frame.window.sample_origin).long().split(1, dim=1)
    height, width = image.shape[-2:]
    flat = (y.clamp(0, height - 1) * width + x.clamp(0, width - 1)).flatten(2).expand(-1, image.shape[1], -1)
    return image.flatten(2).gather(2, flat).reshape(image.shape[:2] + index.shape[2:])


def shifted(position: Tensor, x: Tensor | float, y: Tensor | float) -> Tensor:
    return torch.cat([position[:, :1] + x, position[:, 1:] + y], dim=1)


def passing_gradient(value: Tensor, stored: Tensor) -> Tensor:
    """`stored`, with the gradient of `value`."""
    return value + (stored - value).detach()


def quantize(value: Tensor, levels: float) -> Tensor:
    return passing_gradient(value, (value * levels).round() / levels)


def as_half(value: Tensor) -> Tensor:
    return passing_gradient(value, value.half().float())


def saturate_output(value: Tensor) -> Tensor:
    """Keeps a little slope outside 0 to 1, so that an output that is stuck there can come back."""
    clamped = value.clamp(0, 1)
    return passing_gradient(clamped + 0.05 * (value - clamped), clamped)


def green(color: Tensor) -> Tensor:
    return color[:, 1:2]


def hue_distance(difference: Tensor) -> Tensor:
    return (difference - green(difference)).abs().amax(1, keepdim=True)


def speed_features(motion: Tensor) -> list[Tensor]:
    speed = motion.abs().sum(1, keepdim=True)
    return [(speed / CREEPING_SPEED).clamp(max=1), (speed / RUSHING_SPEED).clamp(max=1)]


def run_network(features: list[Tensor], weights: Weights, unit_count: int | None = None) -> Tensor:
    units, inputs = weights.hidden[:, :unit_count], torch.cat(features, dim=1)
    hidden = (units[..., :-1] @ inputs.flatten(2) + units[..., -1:]).clamp(0, 1)
    outputs = weights.output[:, :unit_count].transpose(1, 2) @ hidden + weights.output_biases[..., None]
    return outputs.reshape(outputs.shape[:2] + inputs.shape[2:])


def fetch_color(frame: Frame, index: Tensor | None = None) -> Tensor:
    """Encoded, and filtered at a fractional sample index. Without one, every sample of the window."""
    color = torch.where(frame.tone_mapped, frame.color / (1 + frame.color), frame.color)
    color = color if index is None else fetch(color, index + 0.5 - frame.window.sample_origin)
    return (torch.where(frame.tone_mapped, color, color / (color + HEADROOM)) + BLACK).sqrt()


def history_gain(history: Tensor, frame: Frame) -> Tensor:
    knee_ratio = 1 / torch.where(frame.tone_mapped, torch.ones_like(frame.exposure_ratio), frame.exposure_ratio)
    return (knee_ratio + (1 - knee_ratio) * history.clamp(0, 1).square()).rsqrt()


def reencode(history: Tensor, frame: Frame) -> Tensor:
    return history * history_gain(history, frame)


def block_side(frame: Frame) -> Tensor:
    """1 or -1 on each axis: towards the rest of a sample's 2x2 block."""
    return (frame.jitter > 0) * 2.0 - 1.0


def gather_closeness(frame: Frame, corner: Tensor) -> tuple[Tensor, list[Tensor]]:
    """The block that begins at this sample, moved inside the picture: its corner, and its texels row by row."""
    corner = inside(corner, frame.render_size - 1)
    return corner, [fetch_sample(frame.closeness, frame, shifted(corner, x, y)) for y in (0, 1) for x in (0, 1)]


def surface_motion(frame: Frame, index: Tensor, closeness: Tensor, pixel: Tensor) -> Tensor:
    """Of the surface that has this sample's motion vector and this closeness, if it lay at a pixel of the picture."""
    display_size = frame.render_size / frame.window.samples_per_pixel
    uv, rows = pixel / display_size, frame.reprojection[..., None, None]
    moved = rows[:, :, 0] * uv[:, :1] + rows[:, :, 1] * uv[:, 1:] + rows[:, :, 2] * closeness + rows[:, :, 3]
    distance = moved[:, 2:].clamp(min=LEAST_DISTANCE_RATIO)
    from_camera = (moved[:, :2] + uv * (1 - distance)) / distance * display_size
    from_objects = fetch_sample(frame.object_motion, frame, index)
    return torch.where(frame.has_object_motion, from_objects, from_camera) + frame.pan


def dilated_motion(frame: Frame, corner: Tensor, pixel: Tensor) -> Tensor:
    corner, (top_left, top_right, low_left, low_right) = gather_closeness(frame, corner)
    right, left = torch.maximum(top_right, low_right), torch.maximum(top_left, low_left)
    below = torch.maximum(low_left, low_right) > torch.maximum(top_left, top_right)
    return surface_motion(frame, corner + torch.cat([right > left, below], dim=1), torch.maximum(right, left), pixel)


def pixel_of_sample(frame: Frame, index: Tensor) -> Tensor:
    return (index + 0.5 - frame.jitter) / frame.window.samples_per_pixel


def was_on_screen(frame: Frame, history: Tensor, previous_pixel: Tensor) -> Tensor:
    """`previous_pixel`, here and below, is a position in the last frame's window."""
    (height, width), margin = history.shape[-2:], ON_SCREEN_MARGIN - 0.5 + frame.window_margin
    x, y = previous_pixel.split(1, dim=1)
    return (x >= -margin) & (x <= width + margin) & (y >= -margin) & (y <= height + margin) & ~frame.reset


def fetch_state(frame: Frame, memory: Memory, previous_pixel: Tensor) -> Tensor:
    (height, width), previous = memory.history.shape[-2:], frame.previous_window
    x, y = previous_pixel.unbind(1)
    pixel = torch.stack([x.clamp(0.5, width - 0.5), y.clamp(0.5, height - 0.5)], dim=1) + previous.pixel_origin
    return fetch(memory.state, pixel * previous.samples_per_pixel - previous.sample_origin)


class Pixels(NamedTuple):
    centre: Tensor  # in the picture
    nearest: Tensor  # sample index
    from_sample: Tensor


def locate_pixels(frame: Frame, history: Tensor) -> Pixels:
    centre = texel_indices(history) + 0.5 + frame.window.pixel_origin
    position = centre * frame.window.samples_per_pixel + frame.jitter + (TIE_BREAK - 0.5)
    return Pixels(centre, position.round(), position - position.round())


def blend(frame: Frame, color: Tensor, past: Tensor, reach: Tensor, keep: Tensor) -> Tensor:
    difference = torch.minimum(torch.maximum(past - color, -reach), reach - reach * color * ~frame.tone_mapped)
    return (color + difference * keep.clamp(0, 1)).clamp(0, 1)


def shown(frame: Frame, encoded: Tensor) -> Tensor:
    squared = encoded * encoded
    return torch.where(frame.tone_mapped, squared, HEADROOM * squared / (1 + (HEADROOM - 1) * squared))


def finish(frame: Frame, encoded: Tensor, state: Tensor, unclamped_reach: Tensor) -> Result:
    memory = Memory(quantize(encoded, HISTORY_LEVELS), quantize(state, STATE_LEVELS))
    return Result(shown(frame, encoded), memory, unclamped_reach)
