"""The renderer's own places, read from its folder and given other motion."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from train.scenes.cameras import Box, Obstacle, Space
from train.scenes.luck import Json, Luck, vector

KIT = "scenes/parts/kit.json"
MOTION_KEYS = ("velocity", "spin", "sway", "scroll")
# Metres from a thing's origin to its furthest side.
REACH = {"lorry.glb": 1.6, "car.glb": 2.4, "forklift.glb": 1.9, "tow_truck": 2.5, "windmill": 4.0}
USUAL_REACH = 1.2
HALF_LORRY = 7


@dataclass(frozen=True)
class Place:
    file: str
    views: list[tuple[Box, Box]]


ROAD: Box = ((-2.4, 4.8), (0.8, 3.4), (-50, 20))
QUAY: Box = ((0, 4.8), (1.2, 3.4), (4, 16))
WATER: Box = ((27, 40), (1, 12), (-35, 8))
YARD: Box = ((-2.6, 2.6), (0.9, 3), (2.6, 10.5))
GALLERY: Box = ((-2.4, 2.4), (4.7, 5.6), (-9, 10))
COURT: Box = ((-4.5, 4.5), (0.2, 4.5), (-12, 3))
PLACES = {
    "harbour": Place(
        "still",
        [
            (QUAY, ((5, 10), (0.8, 3), (-8, 4))),
            (QUAY, ((12, 20), (2, 12), (-30, -10))),
            (QUAY, ((-7, 4), (1, 7), (-20, 2))),
            (ROAD, ((-7, 12), (0.5, 6), (-40, 5))),
        ],
    ),
    "bay": Place("dynamic", [(WATER, ((5, 20), (0, 9), (-30, -2))), (ROAD, ((-7, 9), (0.5, 6), (-50, -4)))]),
    "chase": Place("chase", [(ROAD, ((-5, 7), (0.3, 3), (-30, 2)))]),
    "court": Place("walk", [(YARD, COURT), (YARD, COURT), (GALLERY, COURT)]),
    "night": Place("effects", [(YARD, ((-3, 3.3), (0.8, 3.6), (-5, 1)))]),
    "meadow": Place(
        "foliage",
        [
            (((-5, 5), (0.9, 2.8), (4.5, 9)), ((-7, 7), (0, 4), (-10, -1))),
            (((-1.2, 1.2), (1.6, 3), (-4, 6)), ((-12, 12), (0, 5), (-22, -4))),
        ],
    ),
}
OPEN_GROUND = Space(
    [
        (((-6, 6), (0.6, 2.5), (-4, 22)), ((-2, 2), (0.3, 2.5), (-2, 2))),
        (((-9, 9), (1.5, 7), (-4, 22)), ((-2, 2), (0, 2), (-2, 2))),
    ],
    [],
)


def retimed(part: Any, pace: float, luck: Luck) -> Any:
    """Everything that moves, each at a pace of its own near `pace`. At 0 nothing moves."""
    if isinstance(part, list):
        return [retimed(item, pace, luck) for item in part]
    if not isinstance(part, dict):
        return part
    fixed = {key: retimed(value, pace, luck) for key, value in part.items() if key not in MOTION_KEYS}
    moving = {key: np.array(part[key]) * pace * luck.log_between(0.5, 1.5) for key in MOTION_KEYS if key in part}
    return fixed | moving if pace else fixed


def obstacles(thing: Json) -> list[Obstacle]:
    """Shapes and scattered things lie outside the places' boxes already."""
    if "shape" in thing or "scatter" in thing:
        return []
    name = thing.get("model") or thing.get("prefab") or thing["children"][0].get("model")
    velocity = np.array(thing.get("velocity", (0, 0, 0)), dtype=float)
    yaw = np.radians(thing.get("turn", (0, 0, 0))[1])
    velocity[::2] = np.array([[np.cos(yaw), np.sin(yaw)], [-np.sin(yaw), np.cos(yaw)]]) @ velocity[::2]
    offsets = range(-HALF_LORRY, HALF_LORRY + 1) if name == "lorry.glb" else [0]
    return [Obstacle(vector(*thing["at"]) + vector(0, 0, z), REACH.get(name, USUAL_REACH), velocity) for z in offsets]


def read_kit(renderer: Path) -> Json:
    return json.loads((renderer / KIT).read_bytes())


def read_place(name: str, renderer: Path, pace: float, luck: Luck) -> tuple[Json, Space]:
    """The place's scene, less its camera and ratio."""
    place = PLACES[name]
    source = json.loads((renderer / f"scenes/{place.file}.json").read_bytes())
    scene = {key: source[key] for key in ("sun", "sky", "lamps", "materials", "objects", "particles") if key in source}
    scene = retimed(scene | {"prefabs": read_kit(renderer)["prefabs"]}, pace, luck)
    scene["include"] = [renderer / "scenes" / part for part in source["include"]]
    if not pace:
        scene["particles"] = []
    return scene, Space(place.views, [obstacle for thing in scene["objects"] for obstacle in obstacles(thing)])
