"""Trains `neural` on sequence folders that have references, and writes a weights file that the library loads."""

import argparse
from pathlib import Path

import torch
from tqdm import tqdm

from train.command import best_device, positive, read_sequences, refusing_bad_input, writable
from train.neural.drills import RUN_FRAMES
from train.neural.network import Weights, first_weights, read_weights, write_weights
from train.neural.trainer import Trainer
from train.neural.validation import score_sequence
from train.sequences import SequenceFrame, read_sequence

SHIPPED = Path(__file__).parents[2] / "src/techniques/neural/default.vnrw"
FINE_TUNING_RATE, FIRST_TRAINING_RATE = 0.001, 0.008
WARM_UP_STEPS = 40
# Of the steps, at the end, over which the learning rate falls to nothing.
COOLING_SHARE = 0.6


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m train.neural", description=__doc__)
    add = parser.add_argument
    add("sequences", nargs="+", type=Path, metavar="SEQUENCE")
    add("--output", required=True, type=writable, metavar="FILE.vnrw")
    add("--validate", nargs="+", type=Path, default=[], metavar="SEQUENCE", help="scored, and never trained on")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--start", type=Path, default=SHIPPED, help="weights to go on from; by default the shipped ones")
    start.add_argument("--from-scratch", action="store_true", help="begin with random weights")
    add("--resume", action="store_true", help="go on from the checkpoint, FILE.vnrw.checkpoint, of a run that stopped")
    add("--steps", type=positive, default=1000, help="in all; by default %(default)s")
    add("--batch", type=positive, default=192, help="windows in each step; by default %(default)s")
    add("--learning-rate", type=float, help=f"by default {FINE_TUNING_RATE}, or {FIRST_TRAINING_RATE} from scratch")
    add("--report-every", type=positive, default=250, metavar="STEPS", help="between scores and checkpoints")
    add("--seed", type=int, default=0)
    arguments = parser.parse_args()

    arguments.checkpoint = arguments.output.with_name(arguments.output.name + ".checkpoint")
    if arguments.checkpoint.exists() and not arguments.resume:
        parser.error(f"{arguments.checkpoint} holds an unfinished run: pass --resume, or remove it")
    if arguments.learning_rate is None:
        arguments.learning_rate = FIRST_TRAINING_RATE if arguments.from_scratch else FINE_TUNING_RATE
    if not 0 < arguments.learning_rate < 1:
        parser.error("--learning-rate must lie between 0 and 1")
    trained_on = {folder.resolve() for folder in arguments.sequences}
    for folder in arguments.validate:
        if folder.resolve() in trained_on:
            parser.error(f"{folder} is given both to train on and to validate with")
    return arguments


def read_held_out(folder: Path) -> list[SequenceFrame]:
    frames = read_sequence(folder, best_device())
    if len(frames) < 2:
        raise ValueError(f"{folder} needs two references to validate with")
    return frames


def report(step: int, weights: Weights, held_out: dict[Path, list[SequenceFrame]]) -> None:
    for folder, frames in held_out.items():
        scores = score_sequence(frames, weights)
        tqdm.write(f"step {step}: {folder}: PSNR {scores.psnr:.2f} dB, temporal {scores.temporal_psnr:.2f} dB")


def main() -> None:
    arguments = parse_arguments()
    torch.manual_seed(arguments.seed)
    with refusing_bad_input():
        weights = first_weights() if arguments.from_scratch else read_weights(arguments.start)
        held_out = {folder: read_held_out(folder) for folder in arguments.validate}
        trainer = Trainer(read_sequences(arguments.sequences, best_device(), RUN_FRAMES), weights, arguments.batch)
        done = trainer.resume(arguments.checkpoint) if arguments.resume else 0

    torch.manual_seed(arguments.seed + done)  # or a resumed run would meet its first windows again
    report(done, trainer.weights, held_out)
    steps = arguments.steps
    progress = tqdm(range(done + 1, steps + 1), desc="training", initial=done, total=steps, disable=None)
    for step in progress:
        trainer.step(arguments.learning_rate * min(step / WARM_UP_STEPS, 1, (1 - (step - 1) / steps) / COOLING_SHARE))
        progress.set_postfix(loss=f"{trainer.loss:.3f}", refresh=False)
        if step % arguments.report_every == 0 or step == steps:
            trainer.save(arguments.checkpoint)
            report(step, trainer.weights, held_out)
    write_weights(trainer.weights, arguments.output)
    arguments.checkpoint.unlink()


if __name__ == "__main__":
    main()
