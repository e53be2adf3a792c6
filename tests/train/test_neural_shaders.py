"""Each form of `neural`'s shaders computes the model, and so they agree with each other."""

import os
import subprocess
from pathlib import Path

import pytest
import torch

from train.loss import to_display
from train.neural import model, network
from train.sequences import read_image, read_sequence
from train.whole import whole_frames

ROOT = Path(__file__).parents[2]
SHIPPED = ROOT / "src/techniques/neural/default.vnrw"
# scripts/test puts a lavapipe with cooperative matrices here.
MATRIX_DRIVERS = sorted(ROOT.glob("build/lavapipe/share/vulkan/icd.d/*.json"))
FORMS = ["fp32", "fp16", "int8", "matrices"]
# Odd in pixels, cells and blocks, and more than one tile of every pass each way.
WIDTH, HEIGHT, FRAMES = 137, 73, 6
# The first frame differs by the rounding of halves. After it, history and its boost round differently in each run.
FIRST_DECIBELS, LATER_DECIBELS = 68, 50
# The model does not round its weights and activations to bytes.
INT8_FIRST_DECIBELS = 62
CPU = torch.device("cpu")


def vernier(*arguments, form=None):
    driver = {"VK_ICD_FILENAMES": str(MATRIX_DRIVERS[0])} if form == "matrices" and MATRIX_DRIVERS else {}
    command = [os.environ["VERNIER_PROGRAM"], *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | driver, capture_output=True, text=True, check=False)
    if "for matrices, but" in done.stderr and not driver:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stderr


def displayed(exposed):
    return to_display(exposed / (1 + exposed))


def decibels(first, second):
    return float(-10 * (first - second).square().mean().log10())


def check_alike(case, form, expected):
    result = case.result(form)
    assert decibels(result[0], expected[0]) > (INT8_FIRST_DECIBELS if form == "int8" else FIRST_DECIBELS)
    error = result - expected
    for part in (*error, error[..., [0, -1]], error[..., [0, -1], :]):
        assert decibels(part, 0) > LATER_DECIBELS


class Case:
    """A sequence, and what the model makes of it. All take one variant, as lavapipe is slow to compile."""

    def __init__(self, folder, ratio, weights_file):
        self.folder, self.weights_file, self.results = folder, weights_file, {}
        sizes = "--display", f"{WIDTH}x{HEIGHT}", "--scale", ratio, "--frames", FRAMES
        vernier("render", folder / "sequence", *sizes, "--reference-from", 0, "--reference-samples", 4)
        self.frames, weights = read_sequence(folder / "sequence", CPU), network.read_weights(weights_file)
        memory, pictures = model.blank_memory(1, HEIGHT, WIDTH, CPU), []
        for frame, age in whole_frames(self.frames):
            shown, memory, _ = model.upscale(frame, memory, weights, age)
            pictures.append(to_display(shown))
        self.expected = torch.cat(pictures)
        self.truth = torch.stack([displayed(frame.truth.permute(2, 0, 1).float()) for frame in self.frames])

    def upscale(self, form):
        output = self.folder / form
        flags = "--upscaler", "neural", "--inference", form, "--weights", self.weights_file
        vernier("upscale", self.folder / "sequence", output, *flags, form=form)
        files = sorted(output.glob("*.exr"))
        pairs = zip(files, self.frames, strict=True)
        return torch.stack([displayed(read_image(file, "RGB", CPU) * frame.exposure) for file, frame in pairs])

    def result(self, form):
        if form not in self.results:
            self.results[form] = self.upscale(form)
        return self.results[form]


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    return Case(tmp_path_factory.mktemp("shipped"), 2, SHIPPED)


@pytest.fixture(scope="module")
def lively(tmp_path_factory):
    """Random weights, with which every feature, layer and decision shows in the picture."""
    folder = tmp_path_factory.mktemp("lively")
    torch.manual_seed(0)
    weights = network.first_weights()
    weights["decide"] /= network.FIRST_DECISION_SCALE
    for name in network.LAYERS:
        weights[name][:, -1] = 0.1 * torch.randn(len(weights[name]))
    network.write_weights(weights, folder / "weights.vnrw")
    return Case(folder, 1.3, folder / "weights.vnrw")


@pytest.mark.parametrize("form", FORMS)
def test_the_shipped_weights_score_as_in_the_model(shipped, form):
    score, models_score = (decibels(pictures, shipped.truth) for pictures in (shipped.result(form), shipped.expected))
    assert score == pytest.approx(models_score, abs=0.05)


@pytest.mark.parametrize("form", FORMS)
def test_every_frame_and_border_is_the_models(lively, form):
    check_alike(lively, form, lively.expected)


@pytest.mark.parametrize("form", FORMS[1:])
def test_the_forms_agree(lively, form):
    check_alike(lively, form, lively.result("fp32"))


@pytest.mark.parametrize("form", FORMS)
def test_the_same_input_gives_the_same_bytes(lively, form):
    assert torch.equal(lively.result(form), lively.upscale(form))
