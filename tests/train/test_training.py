"""The trainer and the shaders are one algorithm, and the documented command makes weights."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from train.designs import DESIGNS
from train.loss import to_display
from train.sequences import read_image, read_sequence
from train.weights import conditions, read_table, write_table
from train.whole import whole_frames

ROOT = Path(__file__).parents[2]
# Each design's weights, and the flags that run it.
SHIPPED = {
    "fast": ("fast/weights.inc", ["--upscaler", "fast", "--passes", 2]),
    "fast-single-pass": ("fast/single_weights.inc", ["--upscaler", "fast", "--passes", 1]),
    "quality": ("quality/weights.inc", ["--upscaler", "quality", "--passes", 2]),
    "quality-single-pass": ("quality/single_weights.inc", ["--upscaler", "quality", "--passes", 1]),
}
# Of 15360. On a tie between two samples or two texels, a rounding decides which a pixel sees.
TIED_PIXELS = 3
CPU = torch.device("cpu")


def vernier(*arguments):
    subprocess.run([os.environ["VERNIER_PROGRAM"], *map(str, arguments)], check=True, capture_output=True)


def train(*arguments):
    command = [sys.executable, "-m", "train", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module", params=[2, 1.1])
def sequence(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sequence")
    sizes = "--display", "160x96", "--scale", request.param, "--frames", 16
    vernier("render", folder, *sizes, "--reference-from", 0, "--reference-samples", 4)
    return folder


def shipped_weights(name):
    return ROOT / "src/techniques" / SHIPPED[name][0]


def model_pictures(name, folder, leanest):
    """Yields each whole frame as the model upscales it, tone mapped, with its exposure."""
    design = DESIGNS[name]
    frames, table = read_sequence(folder, CPU), read_table(shipped_weights(name), design.layout)
    (height, width), (rows, columns) = frames[0].truth.shape[:2], frames[0].samples.shape[:2]
    memory = design.blank_memory(1, (height, width), (rows + 2, columns + 2), CPU)
    for (frame, age), given in zip(whole_frames(frames, leanest), frames, strict=True):
        flags = map(torch.tensor, (leanest, not leanest, not leanest, int(age)))
        row = conditions(1 / frame.window.samples_per_pixel.flatten(), *flags)[None] @ table
        result = design.upscale(frame, memory, design.layout.unpack(row))
        memory = result.memory
        yield result.tone_mapped[0], given.exposure


@pytest.mark.parametrize("name", DESIGNS)
@pytest.mark.parametrize("stage", ["fragment", "compute"])
@pytest.mark.parametrize("flags", [[], ["--tone-mapped", "--camera-motion"]], ids=["hdr", "leanest"])
def test_the_shaders_agree_with_the_model(sequence, tmp_path, name, stage, flags):
    vernier("upscale", sequence, tmp_path, *SHIPPED[name][1], "--stage", stage, *flags)
    decibels = []
    for index, (expected, exposure) in enumerate(model_pictures(name, sequence, leanest=bool(flags))):
        exposed = read_image(tmp_path / f"{index:04d}.exr", "RGB", CPU) * exposure
        error = to_display(exposed / (1 + exposed)) - to_display(expected)
        by_pixel = error.square().mean(0).flatten().sort().values
        decibels.append(float(-10 * by_pixel[:-TIED_PIXELS].mean().log10()))
    assert len(decibels) == 16
    # lavapipe does not round a draw's 10-bit target to the nearest step, as it does a dispatch's.
    assert min(decibels) > (55 if stage == "compute" else 50), decibels


@pytest.mark.parametrize("sequence", [1.1], indirect=True)
@pytest.mark.parametrize(("name", "continues"), [("fast", False), ("fast-single-pass", True), ("quality", True)])
def test_the_command_writes_weights_that_have_moved(sequence, tmp_path, name, continues):
    start = ["--start", shipped_weights(name)] if continues else []
    done = train(name, sequence, "--output", tmp_path / "weights.inc", "--steps", 3, "--batch", 2, *start)
    assert done.returncode == 0, done.stderr
    torch.manual_seed(0)
    layout = DESIGNS[name].layout
    first = read_table(shipped_weights(name), layout) if continues else layout.first_table()
    assert 1e-4 < (read_table(tmp_path / "weights.inc", layout) - first).abs().max() < 0.1


def test_another_designs_weights_are_refused_as_a_start(tmp_path):
    done = train("quality", tmp_path, "--start", shipped_weights("fast"), "--output", tmp_path / "weights.inc")
    assert done.returncode == 2
    assert "does not hold this technique's weights" in done.stderr


def test_a_sequence_without_references_is_named_and_nothing_is_written(tmp_path):
    (tmp_path / "sequence.json").write_text('{"frames": [{}]}')
    done = train("fast", tmp_path, "--output", tmp_path / "weights.inc")
    assert done.returncode == 2
    assert f"{tmp_path} has no references" in done.stderr
    assert not (tmp_path / "weights.inc").exists()


def test_weights_survive_their_file_and_another_version_is_refused(tmp_path):
    layout = DESIGNS["quality"].layout
    table, path = layout.first_table(), tmp_path / "weights.inc"
    write_table(table, path, "from 3 sequences")
    assert torch.allclose(read_table(path, layout), table, atol=1e-5)
    path.write_text(path.read_text().replace("1,  // format version", "2,"))
    with pytest.raises(ValueError, match="format version 1"):
        read_table(path, layout)
