"""The spatial upscaler's shaders and its trainer are one algorithm, and the documented command makes weights."""

import sys
from pathlib import Path
from subprocess import run

import pytest
import torch
from test_training import ROOT, vernier

from train.loss import to_display
from train.sequences import read_image, read_sequence
from train.spatial.examples import CPU, drawn, lattice, planes, tone_map
from train.spatial.fit import plain_pictures
from train.spatial.model import ROWS, conditions, first_table, upscale
from train.weights import read_rows


def read_weights(path: Path = ROOT / "src/techniques/spatial/weights.inc") -> torch.Tensor:
    return read_rows(path, len(ROWS), first_table().shape[1])


@pytest.fixture(scope="module")
def sequence(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("sequence")
    sizes = "--display", "160x96", "--scale", 1.7, "--frames", 2
    vernier("render", folder, *sizes, "--seed", 1, "--reference-from", 0, "--reference-samples", 4)
    return folder


@pytest.mark.parametrize("stage", ["fragment", "compute"])
@pytest.mark.parametrize(("tone_mapped", "sharpness"), [(False, 0.0), (False, 1.0), (True, 0.0), (True, 0.6)])
def test_the_shaders_agree_with_the_model(
    sequence: Path, tmp_path: Path, stage: str, tone_mapped: bool, sharpness: float
) -> None:
    flags = ["--stage", stage, "--sharpness", sharpness] + ["--tone-mapped"] * tone_mapped
    vernier("upscale", sequence, tmp_path, "--upscaler", "spatial", *flags)
    frame = read_sequence(sequence, CPU)[1]
    source, (height, width) = planes(frame.samples), frame.truth.shape[:2]
    ratio = torch.tensor([width, height]) / torch.tensor(source.shape[:0:-1])
    position = (
        (lattice(width)[:, :height] + 0.5) / ratio[:, None, None] - 0.5 + torch.tensor(frame.jitter)[:, None, None]
    )
    flag = torch.tensor([tone_mapped])
    rows = conditions(ratio[None], flag, torch.tensor([sharpness])) @ read_weights()
    expected = upscale((tone_map(source) if tone_mapped else source)[None], position[None], rows, flag)[0]

    picture = tone_map(read_image(tmp_path / "0001.exr", "RGB", CPU) * frame.exposure)
    error = to_display(picture) - to_display(expected if tone_mapped else tone_map(expected))
    assert -10 * error.square().mean().log10() > 60
    assert error.abs().max() < 4 / 255


def test_the_command_writes_weights_that_beat_bilinear(sequence: Path, tmp_path: Path) -> None:
    output = tmp_path / "weights.inc"
    run([sys.executable, "-m", "train.spatial", sequence, "--output", output, "--steps", "40"], cwd=ROOT, check=True)
    torch.manual_seed(1)
    examples = drawn(1000, anti_aliased=True)
    trained, bilinear = (
        (plain_pictures(examples, table) - examples.shown(examples.truth)).square().mean()
        for table in (read_weights(output), first_table())
    )
    assert trained < 0.9 * bilinear


def test_a_folder_that_is_no_sequence_is_named_and_nothing_is_written(tmp_path: Path) -> None:
    command = [sys.executable, "-m", "train.spatial", str(tmp_path), "--output", str(tmp_path / "weights.inc")]
    done = run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert str(tmp_path) in done.stderr
    assert not (tmp_path / "weights.inc").exists()
