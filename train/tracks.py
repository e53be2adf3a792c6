"""A track is one window's way through one sequence, and the options with which it is upscaled."""

from typing import NamedTuple

import torch
from torch import Tensor

from train.dice import Dice
from train.footage import HOT_SPOTS, Footage

WINDOW_PIXELS = 48
WINDOW_SAMPLES = WINDOW_PIXELS + 4  # enough at a ratio of 1
# Gradients flow through this many frames. Memory is carried on from one such run to the next.
RUN_FRAMES = 8
TABLED_FRAMES = 16 * RUN_FRAMES
PHASES_PER_PIXEL = 8  # of the jitter, for each display pixel that a sample covers
# A few frozen tracks go on beyond their tables, so that a slow drift shows and is trained away.
LONGEST_TRACK = 1200


class Tracks(NamedTuple):
    frame_numbers: Tensor  # [track, time]
    pixel_origin: Tensor  # [track, time, 2]
    reset: Tensor  # [track, time]
    age: Tensor  # [track, time]: frames since the reset
    length: Tensor
    frozen: Tensor
    calm: Tensor
    tint: Tensor  # [track, 3]: multiplies colour and truth
    tone_mapped: Tensor
    object_motion: Tensor
    reactive: Tensor


def tabled(time: Tensor) -> Tensor:
    """The column of a track's tables. Beyond them, their second half repeats."""
    half = TABLED_FRAMES // 2
    return torch.minimum(time, half + time % half)


def follow_motion(footage: Footage, frame_numbers: Tensor, start: Tensor, following: Tensor) -> Tensor:
    """A window that stood still in a fast pan would lose its history far sooner than a whole picture does."""
    origins = [start]
    for numbers in frame_numbers.T[1:]:
        frames = footage.rows(numbers)
        motion = footage.object_motion_at(frames, origins[-1] + WINDOW_PIXELS / 2)
        moved = origins[-1] - motion * following[:, None]
        origins.append(torch.minimum(moved.clamp(min=0), frames.display_size - WINDOW_PIXELS))
    # Even, so that `neural`'s cells lie on the samples as they do in a whole picture.
    return 2 * (torch.stack(origins, dim=1) / 2).floor()


def whole_cycles(footage: Footage, first_frame: Tensor, length: Tensor) -> Tensor:
    """The most frames of a sequence that hold each phase of the jitter equally often, or else all of them."""
    frames = footage.rows(first_frame)
    phases = (PHASES_PER_PIXEL * (frames.display_size / frames.render_size)[:, 0].square()).ceil().long()
    return torch.where(length >= phases, length - length % phases, length)


def draw_tracks(footage: Footage, count: int, preference: Tensor, lengths: tuple[int, int] | None = None) -> Tracks:
    """`preference` weighs the sequences. With `lengths`, every frozen track loops for a time between them."""
    dice = Dice(count, footage.device)
    chosen = torch.multinomial(preference.float(), count, replacement=True)
    first_frame, length, frozen, calm = (column[chosen] for column in footage.sequences[:4])
    time = torch.arange(TABLED_FRAMES, device=footage.device)
    # A frozen sequence can go round again, which shows the network what comes long after a cut.
    looping = frozen & dice.chance(1 if lengths else 0.7)
    looped_length = TABLED_FRAMES * dice.log_between(1, LONGEST_TRACK / TABLED_FRAMES) ** dice.chance(0.12)
    looped_length = dice.between(*lengths) if lengths else looped_length
    loop = torch.where(looping, whole_cycles(footage, first_frame, length), length)
    first_phase = (dice.between(0, 1) * loop * looping).long()
    frame_numbers = first_frame[:, None] + (first_phase[:, None] + time) % loop[:, None]
    reset = (footage.frames.reset[frame_numbers] & ~looping[:, None]) | (time == 0)
    age = time - (time * reset).cummax(1).values
    # Most of a game is played long after a cut, in motion too.
    age = age + (dice.chance(0.3) & ~frozen)[:, None] * (age > RUN_FRAMES) * 1000

    room = footage.frames.display_size[first_frame] - WINDOW_PIXELS
    hot_spot = footage.sequences.hot_spots[chosen, dice.between(0, HOT_SPOTS - 1).long()] * (room + WINDOW_PIXELS)
    near_hot_spot = torch.minimum((hot_spot - WINDOW_PIXELS * dice.between(0.2, 0.8, 2)).clamp(min=0), room)
    start = torch.where((frozen & dice.chance(0.3))[:, None], near_hot_spot, room * dice.between(0, 1, 2))

    stops = dice.between(-1, 1) - dice.chance(0.08) * dice.between(0, 4)
    tone_mapped = dice.chance(0.4)
    object_motion = torch.where(tone_mapped, dice.chance(0.25), dice.chance(0.8))
    object_motion &= footage.frames.has_object_motion[first_frame]
    return Tracks(
        frame_numbers,
        follow_motion(footage, frame_numbers, start, ~calm & dice.chance(0.8)),
        reset,
        age,
        torch.where(looping, looped_length.long(), length.clamp(max=TABLED_FRAMES)),
        frozen,
        calm,
        2 ** (stops[:, None] + dice.between(-0.3, 0.3, 3)),
        tone_mapped,
        object_motion,
        torch.where(object_motion, dice.chance(0.7), dice.chance(0.2)),
    )
