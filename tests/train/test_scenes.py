"""The generator of training scenes, against a renderer folder that holds only what it reads."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from train.scenes.clip import Studio
from train.scenes.cutouts import CUTOUTS
from train.scenes.luck import Luck
from train.scenes.patterns import PATTERNS
from train.scenes.places import KIT, MOTION_KEYS, PLACES
from train.scenes.plan import training_plans, validation_plans
from train.scenes.textures import Painter, Texture

POST = {"model": "barrel.glb", "at": [1, 0, 7]}


@pytest.fixture
def studio(tmp_path: Path) -> Studio:
    (tmp_path / KIT).parent.mkdir(parents=True)
    (tmp_path / KIT).write_text(json.dumps({"materials": {}, "prefabs": {"fan": [{"spin": [0, 90, 0]}]}}))
    for place in PLACES.values():
        scene = {"include": [], "sun": {}, "objects": [POST, {"prefab": "fan", "at": [0, 0, 90], "sway": [1, 0, 0]}]}
        (tmp_path / f"scenes/{place.file}.json").write_text(json.dumps(scene))
    return Studio(tmp_path, tmp_path, 1, (512, 288), has_photos=False)


def test_a_short_list_is_a_fair_mix() -> None:
    plans = training_plans(170, Luck(1))[:40]
    assert 5 <= Counter(plan.camera for plan in plans)["frozen"] <= 9
    assert 14 <= Counter(plan.ratio for plan in plans)["2"] <= 18
    assert 20 <= Counter(plan.setting for plan in plans)["arranged"] <= 24


def test_clips_are_what_their_plans_say(studio: Studio) -> None:
    textures: dict[str, set[str]] = {"train": set(), "valid": set()}
    for plan in validation_plans()[:2] + training_plans(16, Luck(1)):
        scene, used = studio.build(plan)
        textures[plan.split] |= {texture.file for texture in used}
        eyes = np.array([key["eye"] for shot in scene["shots"] for key in shot["keys"]])
        assert (len(eyes) == 1) == (plan.camera in ("frozen", "fixed"))
        if plan.camera == "frozen":
            assert not any(f"'{key}'" in str(scene) for key in MOTION_KEYS)
        if plan.held_out:
            assert ".glb" not in str(scene)
        if plan.setting != "arranged":
            assert np.linalg.norm((eyes - POST["at"])[:, ::2], axis=1).min() > 1
    assert textures["valid"] and textures["valid"].isdisjoint(textures["train"])


def test_every_kind_of_texture_has_detail(tmp_path: Path) -> None:
    (tmp_path / "textures").mkdir()
    for kind in [*PATTERNS, *CUTOUTS, "sign"]:
        texture = Texture("train", kind, 0)
        Painter(tmp_path, 1, fonts=[], photos=[]).paint(texture)
        with Image.open(tmp_path / texture.file) as picture:
            assert (picture.mode == "RGBA") == (kind in CUTOUTS)
            assert np.asarray(picture)[..., -1].std() > 2, kind
