"""`quality` in two passes. It follows the shaders in src/techniques/quality, which say why each step is there."""

import torch
from torch import Tensor

from train import family
from train.family import Frame, Memory, Result, green, shifted
from train.weights import Layout, Start, Weights

IN_FRONT = 1.02
DEPTH_OCTAVES = 20.0
UNCOVERING_OCTAVES = 0.8
FAR_OFFSET = (3.0, 1.75)  # samples
AROUND_OFFSET = 0.75  # samples
FRESH_UNREST, FRESH_CALM = 1.0, 0.3

LAYOUT = Layout(
    feature_scales=(5, 5, 5, 5, 5, 10, 10, 2, 1, 1, 2, 1, 1, 1, 4, 4, 2, 5, 5),
    hidden_units=12,
    outputs={
        "rejection": Start(0.25, 0.03),
        "gain": Start(0.5, 0.03),
        "reach": Start(0.6, 0.03),
        "unrest": Start(0.4, 0.12),
        "calm": Start(0.4, 0.12),
        "nudge": Start(0.0, 0.005),
        "lobe": Start(0.42, 0.02),
        "heed": Start(1.0, 0.03),
    },
    tuning={
        "lobe_skew": Start(0.65, 0.5),
        "keep_slope": Start(2.5, 2),
        "keep_curve": Start(-3, 3),
        "spread_base": Start(2.6, 1),
        "spread_per_trust": Start(-2.7, 1),
        "nudge_falloff": Start(3, 2),
        "drift_block_share": Start(0.22, 1),
        "drift_sensitivity": Start(10, 10),
        "drift_limit": Start(0.4, 0.5),
        "drift_memory": Start(0.62, 0.5),
        "drift_from_far": Start(0.2, 0.5),
        "drift_correction": Start(0.025, 0.05),
        "calm_memory": Start(0.5, 0.5),
    },
)


def find_surface(frame: Frame, index: Tensor, pixel: Tensor) -> tuple[Tensor, Tensor]:
    """Its motion and its level."""
    _, (_, above, left, own) = family.gather_closeness(frame, index - 1)
    _, (_, right, below, _) = family.gather_closeness(frame, index)
    across, down = torch.maximum(left, right), torch.maximum(above, below)
    neighbour = torch.maximum(across, down)
    borrows = neighbour > own * IN_FRONT
    sides = torch.cat([right > left, below > above], dim=1) * 2.0 - 1.0
    step = sides * torch.cat([across > down, across <= down], dim=1) * borrows
    motion = family.surface_motion(frame, index + step, torch.where(borrows, neighbour, own), pixel)
    return motion, (1 + torch.maximum(own, neighbour).log2() / DEPTH_OCTAVES).clamp(0, 1)


def uncovering(last_level: Tensor, level: Tensor) -> Tensor:
    return ((last_level - level) * (DEPTH_OCTAVES / UNCOVERING_OCTAVES) + 0.5).clamp(0, 1)


def next_drift(
    brighter_by: Tensor, contrast: Tensor, drift: Tensor, hearsay: Tensor | float, weights: Weights
) -> Tensor:
    tuning = weights.tuning
    vote = (brighter_by + contrast * tuning["drift_block_share"]) * tuning["drift_sensitivity"]
    remembered = (drift - 0.5) * tuning["drift_memory"] + hearsay
    return (remembered + vote.clamp(-0.5, 0.5) * tuning["drift_limit"]).clamp(-0.5, 0.5)


def unless_fresh(on_screen: Tensor, value: Tensor, fresh: Tensor | float) -> Tensor:
    return fresh + (value - fresh) * on_screen


def next_state(on_screen: Tensor, unrest: Tensor, calm: Tensor, drift: Tensor, level: Tensor) -> Tensor:
    remembered = zip((unrest, calm, drift + 0.5), (FRESH_UNREST, FRESH_CALM, 0.5), strict=True)
    return torch.cat([*(unless_fresh(on_screen, value, fresh) for value, fresh in remembered), level], dim=1)


def largest_channel(difference: Tensor) -> Tensor:
    return difference.abs().amax(1, keepdim=True)


def guide_samples(frame: Frame, memory: Memory, weights: Weights) -> tuple[Tensor, Tensor, Tensor]:
    """The guide, the state and the unclamped reach."""
    tuning, side = weights.tuning, family.block_side(frame)
    index = family.sample_indices(frame.color, frame.window, frame.render_size)
    pixel = family.pixel_of_sample(frame, index)
    motion, level = find_surface(frame, index, pixel)
    previous_pixel = pixel + motion - frame.previous_window.pixel_origin
    far = torch.cat([side[:, :1] * FAR_OFFSET[0], side[:, 1:] * FAR_OFFSET[1]], dim=1) / frame.window.samples_per_pixel

    color = family.fetch_color(frame)
    block, opposite_block = family.fetch_color(frame, index + 0.5 * side), family.fetch_color(frame, index - 0.5 * side)
    history = family.reencode(family.fetch(memory.history, previous_pixel), frame)
    beside = side * AROUND_OFFSET / frame.window.samples_per_pixel
    around = family.fetch(memory.history, previous_pixel + beside) + family.fetch(
        memory.history, previous_pixel - beside
    )
    history_around = family.reencode(0.5 * around, frame)
    unrest, calm, last_drift, last_level = family.fetch_state(frame, memory, previous_pixel).split(1, dim=1)
    far_states = [family.fetch_state(frame, memory, previous_pixel + offset) for offset in (far, -far)]
    far_unrest, _, far_drift, _ = (0.5 * (far_states[0] + far_states[1])).split(1, dim=1)

    neighbours = 0.5 * (block + opposite_block)
    brighter_by, contrast = green(color - history), neighbours - color
    drift = next_drift(brighter_by, green(contrast), last_drift, (far_drift - 0.5) * tuning["drift_from_far"], weights)
    features = [
        brighter_by.abs(),
        brighter_by,
        green(contrast).abs(),
        green(contrast),
        green(block - opposite_block).abs(),
        family.hue_distance(neighbours - history),
        family.hue_distance(contrast),
        green(history),
        *family.speed_features(motion),
        uncovering(last_level, level),
        unrest,
        calm,
        far_unrest,
        drift.abs(),
        (far_drift - 0.5).abs(),
        frame.reactive,
        largest_channel(history - history_around),
        largest_channel(neighbours - history_around),
    ]
    outputs = family.run_network(features, weights)
    rejection, gain, reach, unrest = family.saturate_output(outputs[:, :4]).split(1, dim=1)
    calm = family.saturate_output(outputs[:, 4:5] + calm * tuning["calm_memory"])
    nudge, lobe, heed = outputs[:, 5:].split(1, dim=1)

    on_screen = family.was_on_screen(frame, memory.history, previous_pixel)
    guide = [
        motion,
        lobe,
        drift * heed * tuning["drift_correction"],
        unless_fresh(on_screen, rejection.square(), 1),
        unless_fresh(on_screen, gain.square(), 1),
        family.MOST_REACH * reach.square(),
        brighter_by * nudge,
    ]
    return family.as_half(torch.cat(guide, dim=1)), next_state(on_screen, unrest, calm, drift, level), outputs[:, 2:3]


def fetch_arms(image: Tensor, position: Tensor, between: Tensor, ring: int) -> list[Tensor]:
    """Left, above, right and below."""
    return [
        family.fetch(image, arm)
        for offset in (-ring - between, ring + 1 - between)
        for arm in (shifted(position, offset[:, :1], 0), shifted(position, 0, offset[:, 1:]))
    ]


def lobes(middle: Tensor, arms: list[Tensor], between: Tensor, lobe: Tensor | float, skew: Tensor) -> Tensor:
    depth = between * (1 - between) * lobe
    difference = depth * (between - 0.5) * skew
    shares = torch.cat([depth - difference, depth + difference], dim=1).split(1, dim=1)
    left, above, right, below = ((middle - arm) * share for arm, share in zip(arms, shares, strict=True))
    return left + above + right + below


def upscale(frame: Frame, memory: Memory, weights: Weights) -> Result:
    guide, state, unclamped_reach = guide_samples(frame, memory, weights)
    tuning, pixels = weights.tuning, family.locate_pixels(frame, memory.history)
    guide = family.fetch_sample(guide, frame, pixels.nearest)
    motion, (lobe, brightening, rejection, gain, reach, nudge) = guide[:, :2].detach(), guide[:, 2:].split(1, dim=1)

    previous_pixel = pixels.centre + motion - frame.previous_window.pixel_origin
    middle, between = family.fetch(memory.history, previous_pixel), motion - motion.floor()
    arms = fetch_arms(memory.history, previous_pixel, between, 1)
    history = middle + lobes(middle, arms, between, lobe, tuning["lobe_skew"])

    trust = 1 - rejection
    spread = (tuning["spread_base"] + tuning["spread_per_trust"] * trust).clamp(0, 1)
    color = family.fetch_color(frame, pixels.nearest + pixels.from_sample * spread)

    squared_distance = pixels.from_sample.square().sum(1, keepdim=True)
    extra_keep = squared_distance * (tuning["keep_slope"] + tuning["keep_curve"] * squared_distance)
    lift = nudge * (1 - tuning["nudge_falloff"] * squared_distance).clamp(0, 1)
    past = family.reencode((history + history * brightening + lift).clamp(0, 1), frame)
    encoded = family.blend(frame, color, past, reach, 1 - gain + trust * extra_keep)
    return family.finish(frame, encoded, state, unclamped_reach)
