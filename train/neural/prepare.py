"""The first pass of `neural`: it warps what is remembered, and works out the features."""

from typing import NamedTuple

import torch
from torch import Tensor

from train import family
from train.family import Frame, Pixels, passing_gradient, quantize
from train.neural.grids import Samples, cell_mean, doubled, fetch_taps, luma, steps, to_cells
from train.neural.warp import RESTING_OFFSET, sharp_history
from train.quality import DEPTH_OCTAVES, uncovering

# A sample further from the nearest (or the furthest) surface than this share of its closeness is another surface.
SURFACE_DEPTH = 0.1
# Of a bilinear weight, so that a surface always has some.
LEAST_SHARE = 1e-3
LEAST_CLOSENESS = 1e-9
FAR_LEVELS = 127
# What half saturates a feature: a difference in encoded colour, and one in display pixels a frame.
HALF_CONTRAST, HALF_PARTING = 0.06, 0.5
SPEED_UNIT, SPEED_OCTAVES = 1 / 8, 8.0
# Youth ends after one and a half cycles of jitter: this many frames times the ratio squared.
YOUTH_FRAMES = 12.0


class Memory(NamedTuple):
    history: Tensor  # encoded
    confidence: Tensor  # per pixel: the square root of its share of MOST_WEIGHT
    state: Tensor  # per cell
    level: Tensor  # per cell: log closeness


class Prepared(NamedTuple):
    warped: Tensor
    far: Tensor  # what to add to `warped` if the pixel shows the far surface, or the sharp filter rings
    confidence: Tensor
    level: Tensor
    features: Tensor


class Surroundings(NamedTuple):
    """What the 2x2 samples round a pixel say."""

    color: Tensor  # bilinear
    near_motion: Tensor
    far_motion: Tensor
    closeness: Tensor  # the most


def look_round(frame: Frame, samples: Samples, pixels: Pixels) -> Surroundings:
    position = pixels.nearest + pixels.from_sample
    index = position.floor()[:, :, None] + steps((0, 1), position)
    along_x, along_y = (1 - (position[:, :, None] - index).abs()).split(1, dim=1)
    taps = fetch_taps(torch.cat([samples.color, samples.motion, frame.closeness], dim=1), frame, index)
    color, motion, closeness = taps.split([3, 2, 1], dim=1)
    closeness = closeness.clamp(min=LEAST_CLOSENESS)

    def motion_where(likeness: Tensor) -> Tensor:
        share = (along_x * along_y + LEAST_SHARE) * (1 - (1 - likeness) / SURFACE_DEPTH).clamp(min=0)
        return (motion * share).sum(2) / share.sum(2)

    most, least = closeness.amax(2, keepdim=True), closeness.amin(2, keepdim=True)
    bilinear = (color * along_x * along_y).sum(2)
    return Surroundings(bilinear, motion_where(closeness / most), motion_where(least / closeness), most[:, :, 0])


def companded(difference: Tensor) -> Tensor:
    return difference / (difference.abs() + HALF_CONTRAST)


def prepare(frame: Frame, samples: Samples, pixels: Pixels, memory: Memory, taps: Tensor, age: Tensor) -> Prepared:
    seen = look_round(frame, samples, pixels)
    motion, centre = seen.near_motion, pixels.centre - frame.previous_window.pixel_origin
    on_screen = family.was_on_screen(frame, memory.history, centre + motion)
    slope, curve = taps[0].unbind()
    history = sharp_history(memory.history, centre + motion, slope, curve).clamp(0, 1)
    warped = quantize(torch.where(on_screen, family.reencode(history, frame), seen.color), family.HISTORY_LEVELS)
    confidence = quantize(family.fetch(memory.confidence, centre + motion) * on_screen, family.STATE_LEVELS)

    far_history = family.fetch(memory.history, centre + seen.far_motion)
    far = (family.reencode(far_history, frame) - warped) * on_screen
    far_root = (far.sign() * far.abs().sqrt() * FAR_LEVELS).round() / FAR_LEVELS
    far = passing_gradient(far, far_root * far_root.abs())

    # At the optimum a decision's slope is zero, so no gradient need flow back through the colours that it rests on.
    old, known = memory.history.detach(), warped.detach()
    nearest = family.fetch_sample(samples.color, frame, pixels.nearest)
    at_sample = family.fetch(old, centre + motion - pixels.from_sample / frame.window.samples_per_pixel)
    surprise = (nearest - family.reencode(at_sample, frame)) * on_screen
    brightness = cell_mean(luma(known))
    differences = [
        luma(surprise),
        family.hue_distance(surprise),
        (seen.far_motion - motion).abs().sum(1, keepdim=True) * (HALF_CONTRAST / HALF_PARTING),
        luma(known) - doubled(brightness, known),
        luma(far.detach()),
        luma(seen.color - nearest),
        family.hue_distance(seen.color - nearest),
    ]
    of_pixels = torch.cat([companded(torch.cat(differences, dim=1)), confidence], dim=1)

    # A cell moves as its first pixel does.
    cell_motion, cell_on_screen = motion[..., ::2, ::2], on_screen[..., ::2, ::2]
    previous_cell = (centre[..., ::2, ::2] + 0.5 + cell_motion) / 2
    level = (1 + cell_mean(seen.closeness.log2()) / DEPTH_OCTAVES).clamp(0, 1)
    between = cell_motion - cell_motion.floor()
    speed = cell_motion.abs().sum(1, keepdim=True)
    # The slowest creep counts as a unit, so that it is never taken for rest.
    speed = speed.clamp(min=SPEED_UNIT) * (speed >= RESTING_OFFSET)
    samples_per_pixel = frame.window.samples_per_pixel.prod(1, keepdim=True)
    of_cell = [
        brightness,
        2 * (between * (1 - between)).sum(1, keepdim=True),
        ((1 + speed / SPEED_UNIT).log2() / SPEED_OCTAVES).clamp(max=1),
        (uncovering(family.fetch(memory.level, previous_cell), level) - 0.5) * 2 * cell_on_screen,
        cell_mean(family.fetch_sample(frame.reactive, frame, pixels.nearest).clamp(0, 1)),
        (-0.5 * samples_per_pixel.log2() - 1).clamp(max=1),
        (1 - age * samples_per_pixel / YOUTH_FRAMES).clamp(min=0),
        frame.has_object_motion.float(),
    ]
    state = (2 * family.fetch(memory.state, previous_cell) - 1) * cell_on_screen
    features = torch.cat([to_cells(of_pixels), state, *torch.broadcast_tensors(*of_cell)], dim=1)
    return Prepared(warped, far, confidence, quantize(level, family.STATE_LEVELS), features)
