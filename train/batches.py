"""Plays many tracks side by side, each from its own start, and hands out their frames."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor

from train.family import Frame, Window, sample_indices, texel_indices
from train.footage import Footage, cut, take
from train.sequences import CLOSENESS_SCALE, SAMPLE_CHANNELS
from train.staging import Odds, Stage, draw_stage, spread, stage_closeness, stage_picture
from train.tracks import PHASES_PER_PIXEL, RUN_FRAMES, WINDOW_PIXELS, WINDOW_SAMPLES, Tracks, draw_tracks, tabled
from train.weights import conditions

TRACK_COUNT = 200_000
# Samples that a window holds before its first pixel.
LEADING_SAMPLES = 2
# A window's outer samples lie up to this many pixels outside it even when nothing moves.
WINDOW_MARGIN = 2.0
SLOW_SPEED = 1.5  # display pixels a frame

Table = TypeVar("Table", bound=tuple[Any, ...])


class Lesson(NamedTuple):
    """What one frame should look like. Flags and counts are [batch]."""

    truth: Tensor  # exposed and linear
    stale_truth: Tensor
    flat_samples: Tensor
    flat_pixels: Tensor
    age: Tensor
    since_event: Tensor  # negative before it, and where there is none
    light_changes: Tensor
    scrolls: Tensor
    lined: Tensor
    at_rest: Tensor  # nothing moves or scrolls
    repeating: Tensor  # the jitter has been through all its phases since the reset
    slow: Tensor  # something may change, but the picture hardly moves


class Example(NamedTuple):
    frame: Frame
    conditions: Tensor
    lesson: Lesson


def rows_of(table: Table, index: Tensor) -> Table:
    return type(table)(*(rows_of(c, index) if isinstance(c, tuple) else c[index] for c in table))


def joined(tables: list[Table]) -> Table:
    columns = zip(*tables, strict=True)
    return type(tables[0])(*(joined(list(c)) if isinstance(c[0], tuple) else torch.cat(c) for c in columns))


def make_example(footage: Footage, tracks: Tracks, stage: Stage, track: Tensor, time: Tensor) -> Example:
    def window_at(when: Tensor) -> Window:
        rows = footage.rows(tracks.frame_numbers[track, when])
        scale, origin = rows.render_size / rows.display_size, tracks.pixel_origin[track, when]
        return Window(spread(scale), spread(origin), spread((origin * scale).floor() - LEADING_SAMPLES))

    now, before = tabled(time), tabled((time - 1).clamp(min=0))
    frames, window = footage.rows(tracks.frame_numbers[track, now]), window_at(now)
    samples = cut(
        footage.samples, frames.first_sample, frames.render_size, window.sample_origin.flatten(1), WINDOW_SAMPLES
    )
    truth = cut(footage.pixels, frames.first_pixel, frames.display_size, window.pixel_origin.flatten(1), WINDOW_PIXELS)
    color, reactive, object_motion, closeness = samples.split(SAMPLE_CHANNELS, dim=1)

    stage, tint = rows_of(stage, track), spread(tracks.tint[track])
    staging, render_size, jitter = stage.staging, spread(frames.render_size), spread(frames.jitter)
    sample_places = (sample_indices(color, window, render_size) + 0.5 - jitter) / window.samples_per_pixel
    seen = stage_picture(stage, color * tint, sample_places - window.pixel_origin, time, averaged=False)
    wanted = stage_picture(stage, truth * tint, texel_indices(truth) + 0.5, time, averaged=True)

    options = tracks.tone_mapped[track], tracks.object_motion[track], tracks.reactive[track]
    tone_mapped, has_object_motion, has_reactive = map(spread, options)
    frame = Frame(
        seen.picture,
        (reactive + spread(staging.haze)) * has_reactive,
        stage_closeness(stage, closeness / CLOSENESS_SCALE, seen),
        object_motion,
        has_object_motion,
        frames.reprojection,
        spread(staging.pan),
        window,
        window_at(before),
        torch.full_like(jitter[:, :1], WINDOW_MARGIN),
        render_size,
        jitter,
        spread(frames.exposure / footage.frames.exposure[tracks.frame_numbers[track, before]]),
        spread(tracks.reset[track, now]),
        tone_mapped,
    )
    age, light_changes = tracks.age[track, now] + time - now, (staging.light_step != 1).any(1)
    scrolls = (staging.scroll != 0).any(1)
    since_event = torch.where(light_changes | staging.has_card | scrolls, time - staging.event_time, -1)
    at_rest = tracks.frozen[track] & (staging.pan == 0).all(1) & ~(scrolls & (since_event >= 0))
    at_rest &= (staging.card_frames == staging.event_time) | (since_event < -staging.card_frames)
    slow = (object_motion.abs().sum(1).mean((1, 2)) < SLOW_SPEED) & ~tracks.frozen[track] & (age > 0)
    pictures = wanted.picture, wanted.stale, seen.flat, wanted.flat
    repeating = age >= PHASES_PER_PIXEL / window.samples_per_pixel.flatten(1).prod(1)
    lesson = Lesson(*pictures, age, since_event, light_changes, scrolls, staging.lined, at_rest, repeating, slow)
    return Example(frame, conditions(frames.display_size / frames.render_size, *options, age), lesson)


def central_color(footage: Footage, tracks: Tracks) -> Tensor:
    frames = footage.rows(tracks.frame_numbers[:, 0])
    x, y = (tracks.pixel_origin[:, 0].long() + WINDOW_PIXELS // 2).unbind(-1)
    return take(footage.pixels, frames.first_pixel, frames.display_size, x, y) * tracks.tint


class Playlist(NamedTuple):
    tracks: Tracks
    stage: Stage


def draw_playlist(
    footage: Footage, share: float, preference: Tensor, odds: Odds, lengths: tuple[int, int] | None = None
) -> Playlist:
    """`share` is of TRACK_COUNT. See `draw_tracks`."""
    tracks = draw_tracks(footage, math.ceil(share * TRACK_COUNT), preference, lengths)
    return Playlist(tracks, draw_stage(tracks, central_color(footage, tracks), odds))


def play(tracks: Tracks, chances: Tensor, batch: int, run_frames: int = RUN_FRAMES) -> Iterator[tuple[Tensor, Tensor]]:
    """For each run, every window's track and first time. A track that ends gives way to one drawn by `chances`."""
    track = torch.multinomial(chances * tracks.length, batch, replacement=True)
    time = torch.zeros_like(track)
    # The first tracks end early, each at its own time, so that every run mixes young and old history.
    end = torch.randint_like(track, run_frames, 6 * RUN_FRAMES)
    while True:
        yield track, time
        time = time + run_frames
        ended = time + run_frames > torch.minimum(end, tracks.length[track])
        track = torch.where(ended, torch.multinomial(chances, batch, replacement=True), track)
        end = torch.where(ended, tracks.length[track], end)
        time = time * ~ended
