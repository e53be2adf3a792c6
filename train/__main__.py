"""Trains a temporal upscaler on sequence folders that have references, and writes its weights."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch

from train.designs import DESIGNS
from train.fit import Settings, fit
from train.footage import Footage
from train.sequences import SequenceFrame, read_sequence
from train.tracks import RUN_FRAMES, WINDOW_PIXELS
from train.weights import read_table, write_table


def read_usable_sequence(folder: Path, device: torch.device) -> list[SequenceFrame]:
    frames = read_sequence(folder, device)
    if len(frames) < RUN_FRAMES or min(frames[0].truth.shape[:2]) < WINDOW_PIXELS:
        raise ValueError(f"{folder} needs {RUN_FRAMES} references of at least {WINDOW_PIXELS}x{WINDOW_PIXELS} pixels")
    return frames


def read_footage(folders: list[Path], device: torch.device) -> Footage:
    with ThreadPoolExecutor() as pool:
        return Footage(list(pool.map(lambda folder: read_usable_sequence(folder, device), folders)))


def describe(footage: Footage, settings: Settings, continued: bool) -> str:
    return (
        f"Written by `python3 -m train` from {len(footage.sequences.length)} sequences, in {settings.steps} steps of "
        f"{settings.batch} windows{' on from earlier weights' if continued else ''}.\n"
        "docs/training.md describes and credits the data."
    )


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m train", description=__doc__)
    parser.add_argument("design", choices=DESIGNS)
    parser.add_argument("sequences", nargs="+", type=Path, metavar="SEQUENCE")
    parser.add_argument("--output", required=True, type=Path, help="the library's are src/techniques/*/*weights.inc")
    parser.add_argument("--start", type=Path, help="weights to go on from, in place of random ones")
    parser.add_argument("--steps", type=positive, default=Settings.steps)
    parser.add_argument("--batch", type=positive, default=Settings.batch, help="windows in each step")
    parser.add_argument("--learning-rate", type=float, default=Settings.learning_rate)
    parser.add_argument("--seed", type=int, default=Settings.seed)
    arguments = parser.parse_args()
    if not arguments.output.parent.is_dir() or arguments.output.is_dir():
        parser.error(f"--output must name a file in a folder that exists, and {arguments.output} does not")

    design = DESIGNS[arguments.design]
    settings = Settings(arguments.steps, arguments.batch, arguments.learning_rate, arguments.seed)
    try:
        start = read_table(arguments.start, design.layout) if arguments.start else None
        footage = read_footage(arguments.sequences, torch.device("cuda" if torch.cuda.is_available() else "cpu"))
    except (OSError, ValueError) as error:
        print(f"train: {error}", file=sys.stderr)
        sys.exit(2)
    write_table(fit(design, footage, settings, start), arguments.output, describe(footage, settings, start is not None))


if __name__ == "__main__":
    main()
