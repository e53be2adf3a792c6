"""What a batch is made of. A network learns a rare event only if it meets it often, so each has a share of its own."""

import math
from enum import Enum, auto
from typing import NamedTuple

import torch
from torch import Tensor

from train.batches import Playlist, draw_playlist, joined
from train.footage import Footage
from train.loss import Priorities
from train.sequences import SAMPLE_CHANNELS, SequenceFrame
from train.staging import Odds
from train.tracks import LONGEST_TRACK, PHASES_PER_PIXEL

# Gradients flow through this many frames.
RUN_FRAMES = 12
# An event falls within this many frames of a run's start, so that the run sees all that follows from it.
EVENT_FRAMES = 5

# Drawn drills need only jitter, so they bring their own sequences, and work with any footage.
BLANK_RATIOS = (1, 1.3, 1.5, 1.7, 2, 2, 2, 2, 2, 2, 2.5, 3)
BLANK_PIXELS = 120


class Source(Enum):
    MOVING = auto()
    FROZEN = auto()
    BLANK = auto()


USUAL = Priorities(
    flicker=4,
    worst_flicker=40,
    late_flicker=18,
    halo=1.5,
    afterglow=3,
    card_ghost=25,
    light_lag=25,
    scroll_lag=4,
    lost_line=1.5,
    ssim=1,
    flatness=1.5,
    blotch=0.5,
    error_floor=7e-4,
)
# Closer to a whole picture's squared error, to which the hardest windows add most.
IN_MOTION = USUAL._replace(halo=1, afterglow=2, blotch=0.3, card_ghost=8, light_lag=8, crawl=0.2, error_floor=1.5e-3)
AT_REST = USUAL._replace(flicker=6, worst_flicker=100, late_flicker=8)
# Drift is a small error in an easy picture. A network that fears flicker here stops listening to its samples.
FOR_LONG = USUAL._replace(flicker=2, late_flicker=2.5, crawl=0.1, halo=0.7, error_floor=2e-4)


class Drill(NamedTuple):
    share: float  # of the frames, in percent
    source: Source
    odds: Odds
    lengths: tuple[int, int] | None = None  # frames
    priorities: Priorities = USUAL


PLAIN = Odds(lined=0, drawn=0, card=0, light_step=0, scroll=0, pan=0)
DRAWN = PLAIN._replace(drawn=1)
DETAILED = DRAWN._replace(patterned=1, striped=0.7)
BRIEF, SETTLED, LONG = (12, 36), (48, 84), (200, LONGEST_TRACK)
# A network that meets an event only in young history misses it in old.
AGED = (48, 132)
WIRES = DRAWN._replace(card=1, glint=1, blink=0, pan=0.15, patterned=0.25, first_event=36)
SPECKS = DRAWN._replace(card=1, blink=1, glint=0, speck=1, first_event=3, pan=0.8, pan_speeds=(0.1, 2), striped=0.1)
LIGHT_STEPS = DRAWN._replace(light_step=1, pan=0.1, patterned=0.9, striped=0.6, first_event=24)

DRILLS = {
    "motion": Drill(54, Source.MOVING, PLAIN._replace(card=0.1, light_step=0.1), priorities=IN_MOTION),
    "rest": Drill(4.5, Source.FROZEN, PLAIN._replace(card=0.05, light_step=0.05), SETTLED, AT_REST),
    "long rest": Drill(3, Source.FROZEN, PLAIN, LONG, AT_REST),
    "long drawn rest": Drill(5, Source.BLANK, DETAILED, LONG, FOR_LONG),
    "long creep": Drill(7, Source.BLANK, DETAILED._replace(pan=1, pan_speeds=(0.005, 0.1)), LONG, FOR_LONG),
    "card": Drill(3, Source.BLANK, DRAWN._replace(card=1, glint=0, blink=0.1, pan=0.5), SETTLED),
    "wire": Drill(6.5, Source.BLANK, WIRES, AGED, USUAL._replace(card_ghost=45)),
    "speck": Drill(1.5, Source.BLANK, SPECKS, BRIEF),
    "light": Drill(13, Source.BLANK, LIGHT_STEPS, AGED, USUAL._replace(flicker=1.6, late_flicker=6, light_lag=75)),
    "scroll": Drill(1, Source.BLANK, DRAWN._replace(scroll=1, patterned=1, striped=0.15), SETTLED),
    "lines": Drill(1.5, Source.BLANK, DRAWN._replace(lined=1), SETTLED),
}


def halton(index: int, base: int) -> float:
    return (index % base + halton(index // base, base)) / base if index else 0.0


def blank_sequence(ratio: float, device: torch.device) -> list[SequenceFrame]:
    side = round(BLANK_PIXELS / ratio)
    phases = math.ceil(PHASES_PER_PIXEL * (BLANK_PIXELS / side) ** 2)
    samples = torch.zeros(side, side, sum(SAMPLE_CHANNELS), dtype=torch.half, device=device)
    truth = torch.zeros(BLANK_PIXELS, BLANK_PIXELS, 3, dtype=torch.half, device=device)
    standing = torch.zeros(3, 4)
    standing[2, 3] = 1
    jitters = [(halton(phase + 1, 2) - 0.5, halton(phase + 1, 3) - 0.5) for phase in range(phases)]
    return [SequenceFrame(samples, truth, True, standing, jitter, 1.0, False) for jitter in jitters]


def ending_after_events(playlist: Playlist) -> Playlist:
    """Moves each event of a drawn track to the start of its run, and makes that run the last."""
    tracks, stage = playlist
    staging = stage.staging
    scrolls = (staging.scroll != 0).any(1)
    happens = staging.drawn & (staging.has_card | (staging.light_step != 1).any(1) | scrolls)
    run_start = staging.event_time // RUN_FRAMES * RUN_FRAMES
    early = run_start + 1 + torch.randint_like(run_start, EVENT_FRAMES)
    event_time = torch.where(happens, early, staging.event_time)
    card_frames = torch.where(staging.card_frames == staging.event_time, event_time, staging.card_frames)
    length = torch.where(happens, run_start + RUN_FRAMES * (1 + scrolls), tracks.length)
    staging = staging._replace(event_time=event_time, card_frames=card_frames)
    return Playlist(tracks._replace(length=length), stage._replace(staging=staging))


class Course(NamedTuple):
    footage: Footage
    playlist: Playlist
    priorities: Tensor  # [track, priority]
    chances: Tensor  # of each track's being next


def plan_course(sequences: list[list[SequenceFrame]]) -> Course:
    """A drill for which there is no footage is left out."""
    device = sequences[0][0].samples.device
    footage = Footage(sequences + [blank_sequence(ratio, device) for ratio in BLANK_RATIOS])
    frozen = footage.sequences.frozen
    blank = torch.arange(len(frozen), device=device) >= len(sequences)
    sources = {Source.MOVING: ~frozen, Source.FROZEN: frozen & ~blank, Source.BLANK: blank}

    playlists, priorities, chances = [], [], []
    for drill in DRILLS.values():
        if sources[drill.source].any():
            playlist = draw_playlist(footage, drill.share / 100, sources[drill.source], drill.odds, drill.lengths)
            playlists.append(ending_after_events(playlist))
            runs = playlists[-1].tracks.length // RUN_FRAMES
            priorities.append(torch.tensor(drill.priorities, device=device).expand(len(runs), -1))
            chances.append((drill.share / runs.sum()).expand(len(runs)))
    return Course(footage, joined(playlists), torch.cat(priorities), torch.cat(chances))
