"""Draws into the footage what it seldom shows: objects that vanish, steps of light, thin lines, scrolling textures.

Everything drawn is a formula, so that it gives both the jittered samples and their exact truth.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from train.dice import Dice
from train.tracks import RUN_FRAMES, WINDOW_PIXELS, Tracks

WAVES = 4
# Display pixels from the nearest edge at which a flat colour must come out exact.
FLAT_DISTANCE = 4.0
# A scrolling texture is compared with itself this many frames earlier.
SCROLL_FRAMES = 6
ENDLESS = 1000.0  # pixels
REC_709 = (0.2126, 0.7152, 0.0722)


class Layer(NamedTuple):
    """A rounded box, repeated across its width, filled with a colour under a few waves. Units are pixels."""

    color: Tensor  # [3]
    wave_vectors: Tensor  # [WAVES, 2], in cycles per pixel
    wave_heights: Tensor  # [WAVES, 3]
    striped: Tensor  # the waves are stripes with hard edges, not sines
    stripe_widths: Tensor  # [WAVES, 1], in cycles
    centre: Tensor  # [2]
    across: Tensor  # [2], of length 1
    half_size: Tensor  # [2]
    rounding: Tensor
    period: Tensor


class Odds(NamedTuple):
    """How often each thing is staged, in the tracks that allow it."""

    lined: float = 0.14
    drawn: float = 0.42
    card: float = 0.35  # a track has at most one of these three events
    light_step: float = 0.25
    scroll: float = 0.15
    first_event: int = 2 * RUN_FRAMES  # the earliest frame
    pan: float = 0.4
    pan_speeds: tuple[float, float] = (0.005, 2)  # pixels a frame
    patterned: float = 0.55  # these two are the backdrop's
    striped: float = 0.35
    blink: float = 0.25  # these three are a card's
    glint: float = 0.4
    speck: float = 0.7


USUAL_ODDS = Odds()


class Staging(NamedTuple):
    """A row for each track."""

    drawn: Tensor  # the backdrop and the prop hide the footage
    lined: Tensor  # the prop is thin lines, and nothing happens
    pan: Tensor  # [2]: their motion, in pixels a frame
    scroll: Tensor  # [2]: from the event on, the backdrop's waves move without motion vectors
    event_time: Tensor
    has_card: Tensor  # the card vanishes at the event
    card_frames: Tensor  # for how long it was there
    glazed: Tensor  # the card only changes the hue of what is behind it
    light_step: Tensor  # [3]: light is multiplied by this at the event
    haze: Tensor  # a reactive mask over a drawn picture that does not need one
    closeness: Tensor  # [3]: of the backdrop, and the factors by which the prop and the card are closer


class Stage(NamedTuple):
    staging: Staging
    backdrop: Layer
    prop: Layer
    card: Layer


def luminance(color: Tensor) -> Tensor:
    red, green, blue = color.split(1, dim=1)
    return REC_709[0] * red + REC_709[1] * green + REC_709[2] * blue


def stripe_contrast(dice: Dice) -> Tensor:
    """In stops."""
    return dice.between(-2, 2, WAVES, 1) * dice.between(0.3, 1, 1, 1) * dice.between(0.75, 1, WAVES, 3)


def draw_layer(dice: Dice, color: Tensor, odds: Odds = USUAL_ODDS) -> Layer:
    directions = torch.stack([dice.direction() for _ in range(WAVES)], dim=1)
    frequencies = dice.log_between(0.04, 0.45, 1, 1) * dice.between(0.3, 1, WAVES, 1)
    heights = dice.log_between(0.04, 1, 1, 1) / WAVES * dice.between(0.4, 1, WAVES, 3)
    heights = heights * dice.chance(odds.patterned)[:, None, None]
    striped = dice.chance(odds.striped)
    frequencies = torch.where(striped[:, None, None], dice.log_between(0.03, 0.2, WAVES, 1), frequencies)
    heights = torch.where(striped[:, None, None], heights.sign() * stripe_contrast(dice), heights)
    thin = torch.stack([dice.between(0.4, 2.5), dice.between(15, 40)], dim=-1)
    upright = torch.tensor([1.0, 0.0], device=dice.device).expand(dice.count, 2)
    return Layer(
        color,
        directions * frequencies,
        heights,
        striped,
        dice.log_between(0.06, 0.5, WAVES, 1),
        WINDOW_PIXELS * dice.between(0.3, 0.7, 2),
        dice.either(0.35, upright, dice.direction()),
        dice.either(0.3, thin, dice.between(4, 22, 2)),
        dice.between(0, 1),
        dice.either(0.25, dice.between(8, 40), dice.between(1000, 1001)),
    )


def draw_color(dice: Dice) -> Tensor:
    tint = dice.between(0.15, 1, 3) ** dice.between(0, 3, 1)
    return tint * dice.either(0.06, dice.log_between(2, 2000, 1), dice.log_between(0.02, 2, 1))


def of_same_brightness(dice: Dice, color: Tensor) -> Tensor:
    """Another hue, with the same luminance or the same green."""
    other = color * dice.log_between(0.3, 3, 3)
    return other * dice.either(0.5, luminance(color) / luminance(other), color[:, 1:2] / other[:, 1:2])


def draw_lines(dice: Dice, ground: Tensor) -> Layer:
    """Endless, and often thinner than a sample. Where they nearly follow an axis, the jitter misses long stretches."""
    angle = dice.between(0, 2).floor() * torch.pi / 2 + dice.either(0.65, dice.between(-0.1, 0.1), dice.between(-1, 1))
    color = dice.either(0.4, of_same_brightness(dice, ground), ground * dice.log_between(0.1, 10, 1))
    lines = draw_layer(dice, dice.either(0.3, draw_color(dice), color))
    return lines._replace(
        wave_heights=torch.zeros_like(lines.wave_heights),
        across=torch.stack([angle.cos(), angle.sin()], dim=-1),
        half_size=torch.stack([dice.log_between(0.38, 1.1), torch.full_like(angle, ENDLESS)], dim=-1),
        period=dice.log_between(4, 40),
    )


def either_layer(condition: Tensor, then: Layer, otherwise: Layer) -> Layer:
    pairs = zip(then, otherwise, strict=True)
    return Layer(*(torch.where(condition.reshape(-1, *[1] * (a.dim() - 1)), a, b) for a, b in pairs))


def draw_stage(tracks: Tracks, footage_color: Tensor, odds: Odds) -> Stage:
    """`footage_color` [track, 3] is what each window mostly shows."""
    dice = Dice(len(tracks.length), tracks.length.device)
    lined = tracks.frozen & dice.chance(odds.lined)
    drawn = lined | tracks.frozen & dice.chance(odds.drawn)
    room = (tracks.length - RUN_FRAMES - odds.first_event).clamp(min=0)
    event_time = (odds.first_event + dice.between(0, 1) * room).long()
    event = dice.between(0, 1) + (lined | ~tracks.calm)  # from 1 up, nothing happens
    has_card = event < odds.card
    has_light_step = ~has_card & (event < odds.card + odds.light_step)
    scrolls = ~has_card & ~has_light_step & (event < odds.card + odds.light_step + odds.scroll) & drawn

    stops = dice.either(0.7, dice.between(0.12, 0.16), dice.between(0.16, 1)) * (dice.chance(0.5) * 2 - 1)
    tinted_stops = stops[:, None] + dice.chance(0.2)[:, None] * dice.between(-0.15, 0.15, 3)
    pan = dice.direction() * (dice.log_between(*odds.pan_speeds) * (drawn & dice.chance(odds.pan) & ~scrolls))[:, None]
    backdrop = draw_layer(dice, draw_color(dice), odds)
    lines = draw_lines(dice, backdrop.color)
    heading = dice.either(0.5, lines.across.flip(-1) * torch.tensor([1, -1], device=dice.device), dice.direction())
    line_pan = heading * (dice.log_between(0.3, 8) * dice.chance(0.9))[:, None] + dice.between(-0.1, 0.1, 2)
    pan = torch.where(lined[:, None], line_pan * dice.chance(0.9)[:, None], pan)
    scroll = dice.direction() * (dice.log_between(0.1, 2) * scrolls)[:, None]
    haze = dice.between(0, 1) * (drawn & dice.chance(0.15))
    glazed, light_step = dice.chance(0.25), 2 ** (tinted_stops * has_light_step[:, None])
    # Half of them are only painted on, so that depth is a help and never the only sign.
    prop_lead, card_lead = (dice.log_between(1.2, 8) ** dice.chance(0.5) for _ in range(2))
    closeness = torch.stack([dice.log_between(1e-4, 0.1), prop_lead, card_lead**~glazed], dim=-1)
    blinks = has_card & dice.chance(odds.blink)
    card_frames = torch.where(blinks, dice.between(1, 3).long(), event_time)
    staging = Staging(drawn, lined, pan, scroll, event_time, has_card, card_frames, glazed, light_step, haze, closeness)

    behind = torch.where(drawn[:, None], backdrop.color, footage_color + 0.001)
    card_color = dice.either(0.4, of_same_brightness(dice, behind), draw_color(dice))
    card = draw_layer(dice, card_color)
    # Bright wires and sparks on a plain, dark ground are what lingers longest, as the jitter often misses them anyway.
    glints = (has_card & dice.chance(odds.glint))[:, None]
    glint_size = torch.stack(
        [dice.log_between(0.35, 1.2), dice.either(0.7, dice.between(15, 40), dice.between(1, 3))], dim=-1
    )
    card = card._replace(
        color=torch.where(glints, dice.log_between(0.5, 8, 1) * dice.between(0.7, 1, 3), card.color),
        half_size=torch.where(glints, glint_size, card.half_size),
    )
    # A frame of NaN comes out as a black speck, and a firefly as a blinding one.
    specks, speck_gain = (blinks & dice.chance(odds.speck))[:, None] & ~glints, dice.log_between(10, 10000, 1)
    card = card._replace(
        color=torch.where(specks, card.color * dice.either(0.4, speck_gain.reciprocal(), speck_gain), card.color),
        half_size=torch.where(specks, dice.between(0.7, 2, 2), card.half_size),
    )
    backdrop = backdrop._replace(color=torch.where(glints, backdrop.color.clamp(max=1) * 0.1, backdrop.color))
    return Stage(staging, backdrop, either_layer(lined, lines, draw_layer(dice, draw_color(dice))), card)


def spread(value: Tensor) -> Tensor:
    """[batch] or [batch, n] as an image of one texel."""
    return value.reshape(len(value), -1, 1, 1)


def paint(layer: Layer, position: Tensor, averaged: bool) -> Tensor:
    """Colour at points, or averaged over the pixels round them."""
    x, y = position.flatten(2).split(1, dim=1)
    cycles = layer.wave_vectors[..., :1] * x + layer.wave_vectors[..., 1:] * y
    heights = layer.wave_heights * torch.sinc(layer.wave_vectors * averaged).prod(-1, keepdim=True)
    wavy = 1 + (heights[..., None] * torch.sin(2 * torch.pi * cycles)[:, :, None]).sum(1)

    frequency = layer.wave_vectors.square().sum(-1, keepdim=True).sqrt()
    width = layer.stripe_widths / frequency
    depth = 0.5 * width - (cycles - cycles.round()).abs() / frequency
    coverage = torch.minimum((depth + 0.5).clamp(0, 1), width) if averaged else depth > 0
    striped = (1 + (2 ** layer.wave_heights[..., None] - 1) * coverage[:, :, None]).prod(1)
    shade = torch.where(layer.striped[:, None, None], striped, wavy)
    return spread(layer.color) * shade.reshape(-1, 3, *position.shape[2:])


def distance_outside(layer: Layer, position: Tensor) -> Tensor:
    x, y = (position - spread(layer.centre)).split(1, dim=1)
    cosine, sine = spread(layer.across).split(1, dim=1)
    period = spread(layer.period)
    local = torch.cat([(x * cosine + y * sine + period / 2) % period - period / 2, y * cosine - x * sine], dim=1)
    radius = spread(layer.rounding * layer.half_size.amin(1))
    beyond = local.abs() - spread(layer.half_size) + radius
    return beyond.clamp(min=0).square().sum(1, keepdim=True).sqrt() + beyond.amax(1, keepdim=True).clamp(max=0) - radius


class Staged(NamedTuple):
    picture: Tensor
    stale: Tensor  # as if the card had stayed, the light not changed, the scrolling lagged, and the lines were lost
    flat: Tensor  # where the picture is one drawn colour, away from any edge
    on_prop: Tensor
    on_card: Tensor


def stage_picture(stage: Stage, footage: Tensor, pixel: Tensor, time: Tensor, averaged: bool) -> Staged:
    """`pixel` is where each texel of `footage` lies in the window."""
    staging = stage.staging
    since_event = spread(time - staging.event_time)
    position = pixel + spread(staging.pan) * since_event
    drawn, has_card = spread(staging.drawn), spread(staging.has_card) & (since_event >= -spread(staging.card_frames))

    def over(below: Tensor, above: Tensor, layer: Layer, outside: Tensor, present: Tensor) -> Tensor:
        most = spread(2 * layer.half_size.amin(1)).clamp(max=1)
        coverage = torch.minimum((0.5 - outside).clamp(min=0), most) if averaged else outside < 0
        return below + (above - below) * (coverage * present)

    def scene_after(frames: Tensor, has_prop: Tensor) -> Tensor:
        backdrop = paint(stage.backdrop, position + spread(staging.scroll) * frames.clamp(min=0), averaged)
        prop = paint(stage.prop, position, averaged)
        return over(torch.where(drawn, backdrop, footage), prop, stage.prop, outside_prop, has_prop)

    def is_flat(layer: Layer) -> Tensor:
        return spread(layer.wave_heights.abs().sum((1, 2)) == 0)

    outside_prop, outside_card = distance_outside(stage.prop, position), distance_outside(stage.card, position)
    scene = scene_after(since_event, drawn)
    glaze = luminance(scene) * spread(stage.card.color) / luminance(spread(stage.card.color))
    card = torch.where(spread(staging.glazed), glaze, paint(stage.card, position, averaged))
    lined = spread(staging.lined)
    stale = over(scene_after(since_event - SCROLL_FRAMES, drawn & ~lined), card, stage.card, outside_card, has_card)
    flat = torch.where(outside_prop < 0, is_flat(stage.prop), is_flat(stage.backdrop))
    flat = flat & drawn & (outside_prop.abs() > FLAT_DISTANCE) & (~has_card | (outside_card > FLAT_DISTANCE))
    picture = torch.where((since_event < 0) & ~lined, stale, scene * spread(staging.light_step))
    return Staged(picture, stale, flat, drawn & (outside_prop < 0), has_card & (outside_card < 0) & (since_event < 0))


def stage_closeness(stage: Stage, footage: Tensor, seen: Staged) -> Tensor:
    backdrop, prop_lead, card_lead = spread(stage.staging.closeness).split(1, dim=1)
    scene = torch.where(spread(stage.staging.drawn), backdrop, footage)
    return (scene * (1 + (prop_lead - 1) * seen.on_prop) * (1 + (card_lead - 1) * seen.on_card)).clamp(max=1)
