"""`fast`, in two passes and in one. It follows the shaders in src/techniques/fast, which say why each step is there."""

from typing import NamedTuple

import torch
from torch import Tensor

from train import family
from train.family import Frame, Memory, Result, green, quantize
from train.weights import Layout, Start, Weights

TRUST_STEPS = 31.0
KEEP_STEPS = 64.0
DRIFT_STEPS = 15.0

LAYOUT = Layout(
    feature_scales=(5, 5, 5, 10, 10, 1, 1, 1, 4, 2),
    hidden_units=7,
    outputs={
        "rejection": Start(0.25, 0.03),
        "gain": Start(0.5, 0.03),
        "reach": Start(0.6, 0.03),
        "unrest": Start(0.4, 0.15),
    },
    tuning={
        "history_pull": Start(-0.42, 0.3),
        "history_counter": Start(-2, 1),
        "history_sharpening": Start(0.45, 0.2),
        "keep_slope": Start(1.9, 2),
        "spread_base": Start(2.5, 1),
        "spread_per_trust": Start(-2.5, 1),
        "drift_block_share": Start(0.3, 1),
        "drift_sensitivity": Start(12, 10),
        "drift_limit": Start(0.4, 0.5),
        "drift_memory": Start(0.75, 0.5),
        "drift_correction": Start(0.025, 0.05),
    },
)


class Verdict(NamedTuple):
    rejection: Tensor
    gain: Tensor
    reach: Tensor
    drift: Tensor  # -0.5 to 0.5
    state: Tensor
    unclamped_reach: Tensor


class Evidence(NamedTuple):
    color: Tensor
    block_color: Tensor
    history: Tensor
    state: Tensor
    motion: Tensor
    reactive: Tensor
    on_screen: Tensor


def judge(seen: Evidence, weights: Weights, lean: bool = False) -> Verdict:
    tuning, (unrest, last_drift) = weights.tuning, seen.state.split(1, dim=1)
    brighter_by, contrast = green(seen.color - seen.history), seen.block_color - seen.color
    vote = (brighter_by + green(contrast) * (1 if lean else tuning["drift_block_share"])) * tuning["drift_sensitivity"]
    drift = (last_drift - 0.5) * tuning["drift_memory"] + vote.clamp(-0.5, 0.5) * tuning["drift_limit"]
    drift = drift.clamp(-0.5, 0.5)
    features = [
        brighter_by.abs(),
        torch.zeros_like(brighter_by) if lean else brighter_by,
        green(contrast).abs(),
        family.hue_distance(seen.block_color - seen.history),
        family.hue_distance(contrast),
        *family.speed_features(seen.motion),
        unrest,
        drift.abs(),
        seen.reactive,
    ]
    outputs = family.run_network(features, weights, LAYOUT.hidden_units - lean)
    rejection, gain, reach, unrest = family.saturate_output(outputs).split(1, dim=1)
    state = torch.cat([1 + (unrest - 1) * seen.on_screen, 0.5 + drift * seen.on_screen], dim=1)
    rejection = rejection if lean else rejection.square()
    return Verdict(rejection, gain.square(), reach.square(), drift, state, outputs[:, 2:3])


def guide_samples(frame: Frame, memory: Memory, weights: Weights) -> tuple[Tensor, Verdict]:
    index, side = family.sample_indices(frame.color, frame.window, frame.render_size), family.block_side(frame)
    pixel = family.pixel_of_sample(frame, index)
    motion = family.dilated_motion(frame, index + side.clamp(max=0), pixel)
    previous_pixel = pixel + motion - frame.previous_window.pixel_origin
    seen = Evidence(
        family.fetch_color(frame),
        family.fetch_color(frame, index + 0.5 * side),
        family.reencode(family.fetch(memory.history, previous_pixel), frame),
        family.fetch_state(frame, memory, previous_pixel),
        motion,
        frame.reactive,
        family.was_on_screen(frame, memory.history, previous_pixel),
    )
    verdict = judge(seen, weights)

    trust = quantize(TRUST_STEPS * (1 - verdict.rejection), 1) * seen.on_screen
    keep = quantize((KEEP_STEPS - 1) * (1 - verdict.gain), 1) / KEEP_STEPS * seen.on_screen
    wholes = torch.cat([trust, quantize(verdict.drift * (2 * DRIFT_STEPS), 1)], dim=1)
    fractions = torch.cat([keep, family.MOST_REACH * verdict.reach], dim=1)
    fractions = family.passing_gradient(fractions, (wholes + fractions).half().float() - wholes)
    pulled_motion = motion + (motion - motion.round()) * weights.tuning["history_pull"]
    return torch.cat([family.as_half(pulled_motion), wholes, fractions], dim=1), verdict


def upscale(frame: Frame, memory: Memory, weights: Weights) -> Result:
    guide, verdict = guide_samples(frame, memory, weights)
    tuning, pixels = weights.tuning, family.locate_pixels(frame, memory.history)
    motion, trust, drift, keep, reach = family.fetch_sample(guide, frame, pixels.nearest).split([2, 1, 1, 1, 1], dim=1)

    spread = (tuning["spread_base"] + tuning["spread_per_trust"] / TRUST_STEPS * (trust + keep)).clamp(0, 1)
    color = family.fetch_color(frame, pixels.nearest + pixels.from_sample * spread)

    previous_pixel = pixels.centre + motion - frame.previous_window.pixel_origin
    main = family.fetch(memory.history, previous_pixel)
    counter = family.fetch(memory.history, previous_pixel + (motion - motion.round()) * tuning["history_counter"])
    gain = 1 + tuning["history_sharpening"] + drift * (tuning["drift_correction"] / DRIFT_STEPS)
    history = main * gain - tuning["history_sharpening"] * counter
    past = torch.where(frame.tone_mapped, history, family.reencode(history.clamp(0, 1), frame))

    falloff = pixels.from_sample.square().sum(1, keepdim=True) * (tuning["keep_slope"] / TRUST_STEPS)
    encoded = family.blend(frame, color, past, reach, keep + trust * falloff)
    return family.finish(frame, encoded, verdict.state, verdict.unclamped_reach)


def upscale_in_one_pass(frame: Frame, memory: Memory, weights: Weights) -> Result:
    tuning, pixels = weights.tuning, family.locate_pixels(frame, memory.history)
    motion = family.dilated_motion(frame, pixels.nearest + family.block_side(frame).clamp(max=0), pixels.centre)
    previous_pixel = pixels.centre + motion - frame.previous_window.pixel_origin

    fraction = motion - motion.round()
    pulled = previous_pixel + fraction * tuning["history_pull"]
    main = family.fetch(memory.history, pulled)
    counter = family.fetch(memory.history, pulled + fraction * (1 + tuning["history_pull"]) * tuning["history_counter"])
    history = main + (main - counter) * tuning["history_sharpening"]
    seen = Evidence(
        family.fetch_sample(family.fetch_color(frame), frame, pixels.nearest),
        family.fetch_color(frame, pixels.nearest + pixels.from_sample),
        torch.where(frame.tone_mapped, history, family.reencode(history.clamp(0, 1), frame)),
        family.fetch(memory.state, pulled),
        motion,
        family.fetch_sample(frame.reactive, frame, pixels.nearest),
        family.was_on_screen(frame, memory.history, previous_pixel),
    )
    verdict = judge(seen, weights, lean=True)

    spread, gain = (1 + (value - 1) * seen.on_screen for value in (verdict.rejection, verdict.gain))
    keep = (1 - gain) * (1 + tuning["keep_slope"] * pixels.from_sample.abs().sum(1, keepdim=True))
    color = seen.color + (seen.block_color - seen.color) * spread
    reach = torch.where(frame.tone_mapped, verdict.reach, family.MOST_REACH * verdict.reach)
    encoded = family.blend(frame, color, seen.history, reach, keep)
    return family.finish(frame, encoded, verdict.state, verdict.unclamped_reach)
