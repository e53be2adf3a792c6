"""The command that fine-tunes `neural`: it learns, stops and goes on, and refuses what it cannot use."""

import re
import sys

import pytest
import torch
from test_training import vernier

import train.batches
from train.neural import __main__ as command
from train.neural.network import first_weights, read_weights, write_weights
from train.neural.trainer import Trainer


@pytest.fixture(scope="module")
def sequences(tmp_path_factory):
    folders = [tmp_path_factory.mktemp("sequence") for _ in range(2)]
    for seed, folder in enumerate(folders, start=1):
        sizes = "--display", "80x64", "--frames", 12, "--seed", seed
        vernier("render", folder, *sizes, "--reference-from", 0, "--reference-samples", 4)
    return folders


@pytest.fixture
def fine_tune(monkeypatch, tmp_path):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["train", *map(str, [*arguments, "--output", tmp_path / "game.vnrw"])])
        command.main()

    monkeypatch.setattr(train.batches, "TRACK_COUNT", 200)
    return run


def test_a_run_that_is_cut_off_goes_on_from_its_checkpoint(sequences, fine_tune, tmp_path, monkeypatch, capsys):
    step, rates = Trainer.step, []

    def step_until_stopped(trainer, rate):
        rates.append(rate)
        if len(rates) == 3:
            raise KeyboardInterrupt
        step(trainer, rate)

    monkeypatch.setattr(Trainer, "step", step_until_stopped)
    options = sequences[0], "--validate", sequences[1], "--steps", 3, "--batch", 1, "--report-every", 2
    with pytest.raises(KeyboardInterrupt):
        fine_tune(*options, "--learning-rate", 0.1)
    before = capsys.readouterr().out.splitlines()
    with pytest.raises(SystemExit):
        fine_tune(*options)
    assert "pass --resume" in capsys.readouterr().err

    fine_tune(*options, "--learning-rate", 0.1, "--resume")
    after = capsys.readouterr().out.splitlines()
    assert [re.match(r"step (\d)", line)[1] for line in before + after] == ["0", "2", "2", "3"]
    assert before[1] == after[0]
    assert rates[2:] == [rates[2]] * 2
    assert [path.name for path in tmp_path.iterdir()] == ["game.vnrw"]
    tuned, shipped = read_weights(tmp_path / "game.vnrw"), read_weights(command.SHIPPED)
    assert all(0 < (tuned[name] - shipped[name]).abs().max() < 0.1 for name in shipped)


def test_weights_survive_their_file(tmp_path):
    weights = {name: torch.randn_like(matrix) for name, matrix in first_weights().items()}
    write_weights(weights, tmp_path / "a.vnrw")
    read = read_weights(tmp_path / "a.vnrw")
    assert all(torch.equal(read[name], matrix) for name, matrix in weights.items())


@pytest.mark.parametrize(
    ("name", "content", "option", "cause"),
    [
        ("cut.vnrw", command.SHIPPED.read_bytes()[:5000], "--start", "is damaged or truncated"),
        ("text.vnrw", b"1, 2, 3", "--start", "is not a weights file"),
        ("game.vnrw.checkpoint", b"PK\3\4", "--resume", "is damaged, or is no checkpoint"),
    ],
    ids=["truncated", "foreign", "checkpoint"],
)
def test_a_bad_file_is_named_and_nothing_is_written(
    sequences, fine_tune, tmp_path, capsys, name, content, option, cause
):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SystemExit, match="2"):
        fine_tune(sequences[0], option, *[tmp_path / name] * (option == "--start"))
    assert f"{name} {cause}" in capsys.readouterr().err
    assert not (tmp_path / "game.vnrw").exists()


def test_a_sequence_is_not_both_trained_on_and_held_out(sequences, fine_tune, capsys):
    with pytest.raises(SystemExit, match="2"):
        fine_tune(sequences[0], "--validate", sequences[0] / ".")
    assert "both to train on and to validate" in capsys.readouterr().err
