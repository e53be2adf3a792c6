"""What the training commands share."""

import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import torch

from train.sequences import SequenceFrame, read_sequence
from train.tracks import RUN_FRAMES, WINDOW_PIXELS


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def writable(text: str) -> Path:
    path = Path(text)
    if not path.parent.is_dir() or path.is_dir():
        raise ArgumentTypeError(f"must name a file in a folder that exists, and {path} does not")
    return path


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def refusing_bad_input() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        print(f"train: {error}", file=sys.stderr)
        sys.exit(2)


def read_sequences(
    folders: list[Path], device: torch.device, least_frames: int = RUN_FRAMES
) -> list[list[SequenceFrame]]:
    def read(folder: Path) -> list[SequenceFrame]:
        frames = read_sequence(folder, device)
        if len(frames) < least_frames or min(frames[0].truth.shape[:2]) < WINDOW_PIXELS:
            raise ValueError(
                f"{folder} needs {least_frames} references of at least {WINDOW_PIXELS}x{WINDOW_PIXELS} pixels"
            )
        return frames

    with ThreadPoolExecutor() as pool:
        return list(pool.map(read, folders))
