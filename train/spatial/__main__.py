"""Trains the spatial upscaler on sequence folders with references and on its own drawings, and writes weights."""

import argparse
from pathlib import Path

import torch

from train.command import positive, refusing_bad_input, writable
from train.sequences import SequenceFrame, read_sequence
from train.spatial.examples import CPU, TEXELS, as_rendered, as_shrunk, drawn, waves
from train.spatial.fit import Lessons, fit
from train.spatial.model import ROWS
from train.weights import write_table

STEPS = 3000
# Times the steps: how many examples of each kind to make, in all.
RENDERED, SHRUNK, DRAWN = 100, 20, 15
FEWEST_EXAMPLES = 200
SMALLEST_PICTURE = 3 * TEXELS


def read_frames(folder: Path) -> list[SequenceFrame]:
    frames = read_sequence(folder, CPU)
    if min(frames[0].truth.shape[:2]) < SMALLEST_PICTURE:
        raise ValueError(f"{folder} needs references of at least {SMALLEST_PICTURE}x{SMALLEST_PICTURE} pixels")
    return frames


def lessons_from(frames: list[SequenceFrame], steps: int) -> list[Lessons]:
    """Drawings count for more in tone-mapped colour, as that is what UI and picture files have."""

    def count(per_step: int, parts: int = 1) -> int:
        return max(per_step * steps // parts, FEWEST_EXAMPLES)

    return [
        Lessons([as_rendered(frame, count(RENDERED, len(frames))) for frame in frames], in_hdr=240, tone_mapped=100),
        Lessons([as_shrunk(frame, count(SHRUNK, len(frames))) for frame in frames], in_hdr=15, tone_mapped=35),
        Lessons([drawn(count(DRAWN), anti_aliased=True)], in_hdr=20, tone_mapped=60),
        Lessons([drawn(count(DRAWN), anti_aliased=False)], in_hdr=20, tone_mapped=80),
        Lessons([waves(count(DRAWN))], in_hdr=3, tone_mapped=14),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m train.spatial", description=__doc__)
    parser.add_argument("sequences", nargs="+", type=Path, metavar="SEQUENCE")
    parser.add_argument(
        "--output", required=True, type=writable, help="the library's is src/techniques/spatial/weights.inc"
    )
    parser.add_argument("--steps", type=positive, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    with refusing_bad_input():
        frames = [frame for folder in arguments.sequences for frame in read_frames(folder)]
    torch.manual_seed(arguments.seed)
    note = (
        f"Written by `python3 -m train.spatial` from {len(frames)} frames, in {arguments.steps} steps.\n"
        "docs/spatial.md describes the data."
    )
    write_table(fit(lessons_from(frames, arguments.steps), arguments.steps), arguments.output, note, ROWS)


if __name__ == "__main__":
    main()
