"""What training asks of a window. Squared error alone forgives faint trails and flicker, and people do not."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, max_pool2d

from train.batches import Lesson
from train.staging import SCROLL_FRAMES, luminance, spread

# Pixels at a window's edge, whose history a whole picture would have had, are not scored.
UNSCORED_BORDER = 4
BLOCK = 4
LEAST_LINE_CONTRAST = 3e-4  # a mean square
SSIM_CONTRAST_FLOOR = 9e-4
# The error that any picture has after a cut says little of the weights.
WARM_UP_FRAMES = 10
# Frames, the first included, by which a vanished object and a step of light must have been followed.
CARD_FRAMES, LIGHT_FRAMES = 3, 5
GHOST_WATCH_FRAMES = 5
# Shares of the old picture below which the penalty eases off.
PASSABLE_GHOST, PASSABLE_LIGHT_LAG, PASSABLE_SCROLL_LAG = 0.03, 0.15, 0.3
# A picture has to change for this long after an event and after a cut, so that is not flicker.
RECOVERY_FRAMES, SETTLING_FRAMES = 8, 12
# Of the frames in which an event is still being noticed.
EVENT_FRAME_WEIGHT = 0.15
# Pushes reach past zero, so that it saturates there exactly.
REACH_MARGIN = 0.02
# A ghost's contrast is measured against at least this mean square.
FAINTEST_CHANGE = 2e-5
# Beyond this the error is the ground's, and says nothing of the lines on it.
MOST_LOST_LINE = 2.0
# How much brighter a pixel must have been for its error to count as afterglow.
AFTERGLOW_CONTRAST = 0.2
# The tone-mapped value of a highlight of 500, beyond which they count alike.
BRIGHTEST = 500 / 501


class Priorities(NamedTuple):
    flicker: float  # change of the error between frames when nothing moves, beside the error itself
    worst_flicker: float  # again, outside the logarithm, where the worst windows count most
    halo: float  # how far a pixel lies outside the range of the truth round it
    card_ghost: float
    light_lag: float
    crawl: float = 0.3  # as flicker, in motion
    blotch: float = 1.0  # the error of 4x4 blocks
    afterglow: float = 4.0  # the error of pixels that something bright has just left
    ssim: float = 1.5
    lost_line: float = 0.0  # the error and its change, against the contrast of drawn thin lines
    scroll_lag: float = 6.0
    highlight: float = 0.3  # energy above display white, which bloom sees
    flatness: float = 3.0  # history has no say in a flat colour
    late_flicker: float = 0.0  # more flicker, once the jitter repeats and a still picture has nothing left to learn
    error_floor: float = 3e-4  # keeps an easy window, such as clear sky, from outweighing the rest under the logarithm


class Tally(NamedTuple):
    """What scoring carries from frame to frame."""

    error: Tensor
    picture: Tensor
    bias_before_event: Tensor


class Score(NamedTuple):
    """Each is [batch]."""

    weight: Tensor
    error: Tensor  # goes under a logarithm, once summed over the run
    penalty: Tensor


def to_display(tone_mapped: Tensor) -> Tensor:
    curved = 1.055 * tone_mapped.clamp(min=0.0031308) ** (1 / 2.4) - 0.055
    return torch.where(tone_mapped <= 0.0031308, 12.92 * tone_mapped, curved)


def scored_part(image: Tensor) -> Tensor:
    return image[..., UNSCORED_BORDER:-UNSCORED_BORDER, UNSCORED_BORDER:-UNSCORED_BORDER]


def mean(image: Tensor) -> Tensor:
    return image.mean((1, 2, 3))


def block_ssim(picture: Tensor, truth: Tensor) -> Tensor:
    a, b = luminance(picture), luminance(truth)
    mean_a, mean_b, squares, product = avg_pool2d(torch.cat([a, b, a * a + b * b, a * b], dim=1), BLOCK).split(1, dim=1)
    covariance, variances = product - mean_a * mean_b, squares - mean_a * mean_a - mean_b * mean_b
    return mean((2 * covariance + SSIM_CONTRAST_FLOOR) / (variances + SSIM_CONTRAST_FLOOR))


def highlight_error(shown: Tensor, truth: Tensor) -> Tensor:
    ours, wanted = (mean((1 / (1 - i.clamp(max=BRIGHTEST)) - 2).clamp(min=0)) for i in (shown, truth))
    return ((ours - wanted) / (ours.detach() + wanted + 0.05)).square()


def halo_error(picture: Tensor, truth: Tensor) -> Tensor:
    most, least = max_pool2d(truth, 3, stride=1, padding=1), -max_pool2d(-truth, 3, stride=1, padding=1)
    return mean((picture - torch.minimum(torch.maximum(picture, least), most)).square())


def soft_magnitude(value: Tensor, softness: float) -> Tensor:
    return (value * value + softness * softness).sqrt() - softness


def ghost_penalty(error: Tensor, old: Tensor, lesson: Lesson, tally: Tally, priority: Priorities) -> Tensor:
    """For the share of the old picture that is still in the new one. `old` is the first minus the second."""
    # What has just been uncovered is blurred, which must not be taken for a ghost.
    probe = torch.where(spread(lesson.scrolls), old, avg_pool2d(old, 3, stride=1, padding=1))
    ghost = mean((error - tally.bias_before_event * spread(lesson.light_changes)) * probe)
    ghost = ghost / (mean(old * probe).abs() + FAINTEST_CHANGE)
    late = lesson.since_event + 1 - torch.where(lesson.light_changes, LIGHT_FRAMES, CARD_FRAMES)
    after_step = torch.where(
        lesson.light_changes,
        priority.light_lag * soft_magnitude(ghost, PASSABLE_LIGHT_LAG),
        priority.card_ghost * soft_magnitude(ghost, PASSABLE_GHOST),
    )
    while_scrolling = priority.scroll_lag * soft_magnitude(ghost, PASSABLE_SCROLL_LAG)
    return torch.where(
        lesson.scrolls,
        while_scrolling * (lesson.since_event >= SCROLL_FRAMES),
        after_step * ((late >= 0) & (late < GHOST_WATCH_FRAMES)),
    )


def score_frame(
    tone_mapped: Tensor, unclamped_reach: Tensor, lesson: Lesson, tally: Tally, priorities: Tensor
) -> tuple[Score, Tally]:
    priority = Priorities(*priorities.unbind())  # type: ignore[arg-type]
    shown = scored_part(tone_mapped)
    mapped_truth, mapped_stale = (scored_part(i / (1 + i)) for i in (lesson.truth, lesson.stale_truth))
    picture, truth = to_display(shown), to_display(mapped_truth)
    error = picture - truth
    since = lesson.since_event

    change = mean((error - tally.error).square()) * ((lesson.age > 0) & ((since < 0) | (since >= RECOVERY_FRAMES)))
    resting = lesson.at_rest & (lesson.age > SETTLING_FRAMES)
    blotches = mean(avg_pool2d(error, BLOCK).square())
    total = (
        mean(error.square())
        + torch.where(resting, priority.flicker, priority.crawl) * change
        + priority.late_flicker * change * (resting & lesson.repeating & (since < 0))
        + priority.blotch * blotches
        + priority.halo * halo_error(picture, truth)
        + priority.error_floor
    )

    left_behind = ((tally.picture - truth - AFTERGLOW_CONTRAST) / AFTERGLOW_CONTRAST).clamp(0, 1)
    total = total + priority.afterglow * mean(left_behind * error.clamp(min=0).square()) * lesson.slow

    flat = lesson.flat_pixels if unclamped_reach.shape == lesson.flat_pixels.shape else lesson.flat_samples
    flat_reach = mean((unclamped_reach + REACH_MARGIN).clamp(min=0) * flat)
    weight = ((lesson.age + 1) / WARM_UP_FRAMES).clamp(max=1).square()
    weight = torch.where((since >= 0) & (since < CARD_FRAMES - 1), EVENT_FRAME_WEIGHT * weight, weight)
    penalty = weight * (
        priority.ssim * (1 - block_ssim(picture, truth)) + priority.highlight * highlight_error(shown, mapped_truth)
    )
    old = to_display(mapped_stale) - truth
    penalty = penalty + ghost_penalty(error, old, lesson, tally, priority)
    lost_line = (mean(error.square()) + change) / (mean(old.square()) + LEAST_LINE_CONTRAST)
    penalty = penalty + priority.lost_line * weight * lost_line.clamp(max=MOST_LOST_LINE) * lesson.lined
    penalty = penalty + priority.worst_flicker * change * resting + priority.flatness * flat_reach
    bias = torch.where(spread(since < 0), error.detach(), tally.bias_before_event)
    return Score(weight, total, penalty), Tally(error, picture.detach(), bias)


def run_loss(scores: list[Score]) -> Tensor:
    """[batch]"""
    weight, error, penalty = (torch.stack(column) for column in zip(*scores, strict=True))
    return weight.mean(0) * ((weight * error).sum(0) / weight.sum(0)).log() + penalty.mean(0)
