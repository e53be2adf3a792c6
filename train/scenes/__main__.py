"""Writes random scenes for the yardstick renderer, their textures, and a list of jobs.

Each line of OUT/jobs.txt is the renderer's arguments for one clip: xargs -L1 -P10 DIR/render < OUT/jobs.txt
The validation clips come first. Any first part of the rest is a fair mix.
"""

import argparse
import json
import shlex
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from train.scenes.clip import Studio
from train.scenes.luck import Luck
from train.scenes.places import KIT
from train.scenes.plan import Plan, training_plans, validation_plans
from train.scenes.textures import Painter, Texture

# The truth of a frozen clip is drawn only once, so it can be finer.
SAMPLES, FROZEN_SAMPLES = 16, 128
SMALLEST_SIDE, LARGEST_SIDE = 64, 4096


def write_scene(studio: Studio, plan: Plan) -> tuple[str, set[Texture]]:
    """Returns the job's line, and the textures that it needs."""
    scene, textures = studio.build(plan)
    file = studio.out / f"scenes/{plan.split}-{plan.name}.json"
    file.write_text(
        json.dumps(scene, default=lambda item: item.tolist() if isinstance(item, np.ndarray) else str(item))
    )
    samples = FROZEN_SAMPLES if plan.camera == "frozen" else SAMPLES
    options = ["--display", "{}x{}".format(*studio.display), "--reference-samples", str(samples)]
    return shlex.join([str(file), str(studio.out / plan.split / plan.name), *options]), textures


def write_all(studio: Studio, painter: Painter, count: int) -> None:
    for folder in ("scenes", "textures"):
        (studio.out / folder).mkdir(parents=True, exist_ok=True)
    plans = validation_plans() + training_plans(count, Luck(studio.seed))
    with ProcessPoolExecutor() as pool:
        jobs, textures = zip(*pool.map(partial(write_scene, studio), plans), strict=True)
        list(pool.map(painter.paint, set().union(*textures)))
    (studio.out / "jobs.txt").write_text("".join(f"{job}\n" for job in jobs))


def size(text: str) -> tuple[int, int]:
    width, height = map(int, text.split("x"))
    if min(width, height) < SMALLEST_SIDE or max(width, height) > LARGEST_SIDE:
        raise argparse.ArgumentTypeError(f"each side must be from {SMALLEST_SIDE} to {LARGEST_SIDE}")
    return width, height


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python3 -m train.scenes", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--renderer-folder", required=True, type=Path, metavar="DIR", help="has scenes/ and assets/")
    parser.add_argument("--count", type=int, default=170, help="of training clips")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--display", type=size, default=(512, 288), metavar="WxH")
    parser.add_argument("--fonts", nargs="*", type=Path, default=[], metavar="TTF", help="for signs")
    parser.add_argument("--photos", nargs="*", type=Path, default=[], metavar="PICTURE", help="to use as textures")
    arguments = parser.parse_args()
    out, renderer = arguments.out.resolve(), arguments.renderer_folder.resolve()
    if arguments.count < 0:
        parser.error("--count cannot be negative")
    for file in (renderer / KIT, *arguments.fonts, *arguments.photos):
        if not file.is_file():
            parser.error(f"there is no file {file}")

    studio = Studio(out, renderer, arguments.seed, arguments.display, bool(arguments.photos))
    try:
        write_all(studio, Painter(out, arguments.seed, arguments.fonts, arguments.photos), arguments.count)
    except (OSError, ValueError) as error:
        print(f"train.scenes: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
