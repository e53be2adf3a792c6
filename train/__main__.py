"""Trains a temporal upscaler on sequence folders that have references, and writes its weights."""

import argparse
from pathlib import Path

from train.command import best_device, positive, read_sequences, refusing_bad_input, writable
from train.designs import DESIGNS
from train.fit import Settings, fit
from train.footage import Footage
from train.weights import read_table, write_table


def describe(footage: Footage, settings: Settings, continued: bool) -> str:
    return (
        f"Written by `python3 -m train` from {len(footage.sequences.length)} sequences, in {settings.steps} steps of "
        f"{settings.batch} windows{' on from earlier weights' if continued else ''}.\n"
        "docs/training.md describes and credits the data."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m train", description=__doc__)
    parser.add_argument("design", choices=DESIGNS)
    parser.add_argument("sequences", nargs="+", type=Path, metavar="SEQUENCE")
    parser.add_argument(
        "--output", required=True, type=writable, help="the library's are src/techniques/*/*weights.inc"
    )
    parser.add_argument("--start", type=Path, help="weights to go on from, in place of random ones")
    parser.add_argument("--steps", type=positive, default=Settings.steps)
    parser.add_argument("--batch", type=positive, default=Settings.batch, help="windows in each step")
    parser.add_argument("--learning-rate", type=float, default=Settings.learning_rate)
    parser.add_argument("--seed", type=int, default=Settings.seed)
    arguments = parser.parse_args()

    design = DESIGNS[arguments.design]
    settings = Settings(arguments.steps, arguments.batch, arguments.learning_rate, arguments.seed)
    with refusing_bad_input():
        start = read_table(arguments.start, design.layout) if arguments.start else None
        footage = Footage(read_sequences(arguments.sequences, best_device()))
    write_table(fit(design, footage, settings, start), arguments.output, describe(footage, settings, start is not None))


if __name__ == "__main__":
    main()
