"""`quality` in one pass. It follows src/techniques/quality/single.glsl, which says why each step is there."""

from typing import NamedTuple

import torch
from torch import Tensor

from train import family, quality
from train.family import Frame, Memory, Result, green, hue_distance, shifted
from train.weights import Layout, Start, Weights

CORNER_OFFSET = 0.7  # samples

LAYOUT = Layout(
    feature_scales=(5, 5, 5, 5, 4, 10, 10, 2, 1, 1, 2, 1, 1, 4, 2, 10, 5, 8, 5, 5, 4, 4, 4),
    hidden_units=12,
    outputs={
        "gain": Start(0.45, 0.03),
        "reach": Start(0.6, 0.03),
        "unrest": Start(0.4, 0.12),
        "calm": Start(0.4, 0.12),
        "spread": Start(0.3, 0.03),
        "blur": Start(0.0, 0.03),
        "lobe": Start(0.0, 0.03),
        "slope": Start(0.0, 0.03),
    },
    tuning={
        "lobe_skew": Start(0.75, 0.5),
        "usual_lobe": Start(0.45, 0.2),
        "outer_lobe": Start(-0.3, 0.3),
        "outer_skew": Start(0.4, 0.5),
        "drift_block_share": Start(0.35, 1),
        "drift_sensitivity": Start(10, 10),
        "drift_limit": Start(0.4, 0.5),
        "drift_memory": Start(0.7, 0.5),
        "drift_correction": Start(0.025, 0.05),
        "calm_memory": Start(0.5, 0.5),
    },
)


class Neighbourhood(NamedTuple):
    mean: Tensor
    least: Tensor
    most: Tensor

    def distance_outside(self, value: Tensor) -> Tensor:
        return torch.maximum(self.least - value, value - self.most)


def neighbourhood_of(middle: Tensor, four: list[Tensor]) -> Neighbourhood:
    a, b, c, d = four
    greens = torch.cat([green(color) for color in (middle, *four)], dim=1)
    return Neighbourhood(0.25 * (a + b + c + d), greens.amin(1, keepdim=True), greens.amax(1, keepdim=True))


class Present(NamedTuple):
    nearest: Tensor
    filtered: Tensor
    around: Neighbourhood


def fetch_present(frame: Frame, pixels: family.Pixels) -> Present:
    position, offsets = pixels.nearest + pixels.from_sample, (-CORNER_OFFSET, CORNER_OFFSET)
    nearest = family.fetch_sample(family.fetch_color(frame), frame, pixels.nearest)
    corners = [family.fetch_color(frame, shifted(position, x, y)) for x in offsets for y in offsets]
    return Present(nearest, family.fetch_color(frame, position), neighbourhood_of(nearest, corners))


class Past(NamedTuple):
    color: Tensor
    detail: Tensor
    slope: Tensor
    around: Neighbourhood


def fetch_past(frame: Frame, history: Tensor, pixel: Tensor, sample: Tensor, between: Tensor, weights: Weights) -> Past:
    tuning, middle = weights.tuning, family.fetch(history, pixel)
    arms, outer_arms = (quality.fetch_arms(history, pixel, between, ring) for ring in (1, 2))
    detail = quality.lobes(middle, arms, between, 1, tuning["lobe_skew"])
    detail = detail + quality.lobes(middle, outer_arms, between, tuning["outer_lobe"], tuning["outer_skew"])
    around, gain = neighbourhood_of(middle, arms), family.history_gain(middle, frame)
    color = (middle + detail * tuning["usual_lobe"]) * gain
    around = Neighbourhood(around.mean * gain, around.least * green(gain), around.most * green(gain))
    return Past(color, detail * gain, color - family.fetch(history, sample) * gain, around)


def shape_color(now: Present, spread: Tensor, blur: Tensor) -> Tensor:
    shaped = now.nearest + (now.filtered - now.nearest) * spread + (now.around.mean - now.filtered) * blur
    least = torch.minimum(torch.minimum(now.nearest, now.filtered), now.around.mean)
    most = torch.maximum(torch.maximum(now.nearest, now.filtered), now.around.mean)
    return torch.minimum(torch.maximum(shaped, least), most)


def upscale(frame: Frame, memory: Memory, weights: Weights) -> Result:
    tuning, pixels = weights.tuning, family.locate_pixels(frame, memory.history)
    motion, level = quality.find_surface(frame, family.inside(pixels.nearest, frame.render_size), pixels.centre)
    previous_pixel, between = pixels.centre + motion - frame.previous_window.pixel_origin, motion - motion.floor()
    previous_sample = previous_pixel - pixels.from_sample / frame.window.samples_per_pixel
    now = fetch_present(frame, pixels)
    past = fetch_past(frame, memory.history, previous_pixel, previous_sample, between, weights)
    unrest, calm, last_drift, last_level = family.fetch(memory.state, previous_pixel).split(1, dim=1)

    surprise, contrast = now.nearest - past.color + past.slope, now.around.mean - now.nearest
    drift = quality.next_drift(green(surprise), green(contrast), last_drift, 0, weights)
    features = [
        green(surprise).abs(),
        green(surprise),
        green(contrast).abs(),
        green(contrast),
        now.around.most - now.around.least,
        hue_distance(now.around.mean - past.color),
        hue_distance(contrast),
        green(past.color),
        *family.speed_features(motion),
        quality.uncovering(last_level, level),
        unrest,
        calm,
        drift.abs(),
        family.fetch_sample(frame.reactive, frame, pixels.nearest),
        hue_distance(surprise),
        green(now.filtered - past.color).abs(),
        green(now.around.mean - past.around.mean).abs(),
        now.around.distance_outside(green(past.color)),
        past.around.distance_outside(green(now.nearest)),
        past.around.most - past.around.least,
        (between * (1 - between)).sum(1, keepdim=True),
        pixels.from_sample.square().sum(1, keepdim=True),
    ]
    outputs = family.run_network(features, weights)
    gain, reach, unrest = family.saturate_output(outputs[:, :3]).split(1, dim=1)
    calm = family.saturate_output(outputs[:, 3:4] + calm * tuning["calm_memory"])
    spread, blur, lobe, slope = outputs[:, 4:].split(1, dim=1)

    on_screen = family.was_on_screen(frame, memory.history, previous_pixel)
    color = quality.unless_fresh(on_screen, shape_color(now, spread, blur), now.filtered)
    history = past.color * (1 + drift * tuning["drift_correction"]) + past.detail * lobe + past.slope * slope
    encoded = family.blend(frame, color, history, family.MOST_REACH * reach.square(), (1 - gain.square()) * on_screen)
    return family.finish(frame, encoded, quality.next_state(on_screen, unrest, calm, drift, level), outputs[:, 1:2])
