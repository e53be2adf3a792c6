"""Camera paths that stay in free space. Units are metres, seconds and radians, with y up."""

import math
from dataclasses import dataclass, field

import numpy as np

from train.scenes.luck import Array, Json, Luck, length, vector
from train.scenes.plan import FRAMES

SECONDS = np.arange(FRAMES)[:, None] / 60
MIDDLE = float(SECONDS.mean())
UP = vector(0, 1, 0)
NEAREST_SUBJECT, CLEARANCE = 3.5, 0.5
FASTEST_PAN = 40 * 60  # pixels a second
TRIES = 5000

Box = tuple[tuple[float, float], tuple[float, float], tuple[float, float]]


@dataclass(frozen=True)
class Obstacle:
    """An upright cylinder, which may move."""

    at: Array
    radius: float
    velocity: Array = field(default_factory=lambda: vector(0, 0, 0))

    def blocks(self, eyes: Array) -> bool:
        gaps = (self.at + self.velocity * SECONDS - eyes)[:, ::2]
        return bool(np.linalg.norm(gaps, axis=1).min() < self.radius + CLEARANCE)


@dataclass(frozen=True)
class Space:
    """Pairs of a box that the camera may move in and a box that is worth looking at from there."""

    views: list[tuple[Box, Box]]
    obstacles: list[Obstacle]


@dataclass(frozen=True)
class Camera:
    eyes: Array  # [frame, 3]
    targets: Array
    focal: float  # pixels
    display: tuple[int, int]
    cut: int = 0  # the first frame of a second shot

    @property
    def distance(self) -> float:
        return length(self.targets[FRAMES // 2] - self.eyes[FRAMES // 2])

    def span(self, depth: float) -> float:
        """The height of the picture, in metres at that depth."""
        return depth * self.display[1] / self.focal

    def point_in_view(self, luck: Luck, frame: int, depth: float, spread: float = 1.15) -> Array:
        forward = self.targets[frame] - self.eyes[frame]
        forward /= length(forward)
        right = np.cross(forward, UP) / length(forward[::2])
        x, y = (luck.uniform(-spread, spread) * side / 2 / self.focal for side in self.display)
        return self.eyes[frame] + depth * (forward + x * right + y * np.cross(right, forward))

    def shots(self) -> list[Json]:
        fov = math.degrees(2 * math.atan(self.span(1) / 2))
        keys = [{"frame": frame, "eye": self.eyes[frame], "target": self.targets[frame]} for frame in range(FRAMES)]
        if (self.eyes == self.eyes[0]).all() and (self.targets == self.targets[0]).all():
            keys = keys[:1]  # tells the renderer that the camera is still
        return [{"fov": fov, "keys": part} for part in (keys[: self.cut], keys[self.cut :]) if part]


def turned(way: Array, yaw: Array, pitch: Array) -> Array:
    """`way` at each frame, turned by angles [frame, 1]."""
    yaw = yaw + math.atan2(way[0], way[2])
    pitch = np.clip(pitch + math.asin(way[1] / length(way)), -1.3, 1.3)
    return length(way) * np.hstack([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])


def wobble(luck: Luck, size: float) -> Array:
    return size * luck.random() * np.sin(math.tau * (luck.uniform(0.6, 2.6) * SECONDS + luck.random()))


def halting_clock(luck: Luck) -> Array:
    """Seconds that stand still for a part of the clip: its start, its middle or its end."""
    middle, half, ramp = luck.uniform(0, FRAMES), luck.uniform(7, 16), luck.log_between(1, 10)
    pace = np.clip((np.abs(np.arange(FRAMES) - middle) - half) / ramp, 0, 1)
    return (pace.cumsum() - pace.sum() / 2)[:, None] / 60


def path(kind: str, eye: Array, target: Array, focal: float, luck: Luck) -> tuple[Array, Array]:
    """Eyes and targets for each frame. Halfway through they are near `eye` and `target`."""
    way = target - eye
    clock = halting_clock(luck) if kind == "halt" else SECONDS - MIDDLE
    velocity, yaw_rate, sway = vector(0, 0, 0), 0.0, 0.0
    if kind == "orbit":
        rate = luck.signed(0.05, 1.2) * min(1, 8 / length(way))
        return target - turned(way, rate * clock, luck.uniform(-0.2, 0.2) * rate * clock), target + 0 * clock
    if kind == "creep":
        rate = luck.log_between(0.02, 0.6) * 60 / focal
        velocity, yaw_rate = luck.direction(0.3) * rate * length(way) * luck.random(), rate * luck.uniform(-1, 1)
    elif kind == "pan":
        velocity = luck.direction(0.2) * luck.choice([0, luck.log_between(0.1, 1.5)])
        yaw_rate = float(np.clip(luck.signed(0.12, 3.5), -FASTEST_PAN / focal, FASTEST_PAN / focal))
    elif kind in ("walk", "halt"):
        heading = way / length(way) * vector(1, 0, 1) + luck.direction(0.1) * luck.uniform(0.2, 1.5)
        velocity = heading / length(heading) * luck.log_between(0.6, 4) * max(1, length(way) / 20)
        yaw_rate, sway = luck.signed(0.04, 0.6), float(kind == "walk" and luck.chance(0.7))
    elif kind == "drive":
        velocity = vector(luck.uniform(-0.15, 0.15), luck.uniform(-0.04, 0.04), -1) * luck.uniform(9, 30)
        yaw_rate, sway = luck.signed(0.05, 0.6), luck.random()
    pitch_rate = yaw_rate * luck.uniform(-1, 1) * luck.choice([0, 0.15, 0.15, 0.6])
    eyes = eye + velocity * clock + UP * wobble(luck, 0.03 * sway)
    yaw, pitch = (rate * clock + wobble(luck, 0.005 * sway) for rate in (yaw_rate, pitch_rate))
    return eyes, eyes + turned(way, yaw, pitch)


def free_path(kind: str, space: Space, focal: float, luck: Luck) -> tuple[Array, Array]:
    for _ in range(TRIES):
        room, sights = luck.choice(space.views)
        eye, target = (vector(*(luck.uniform(*ends) for ends in box)) for box in (room, sights))
        if kind == "drive":  # down the road, or at what a corner of a wide picture would show
            target = eye + vector(luck.gauss(0, 5), -eye[1] * luck.uniform(0, 0.9), -14)
        if length((target - eye)[::2]) < NEAREST_SUBJECT:
            continue
        eyes, targets = path(kind, eye, target, focal, luck)
        low, high = np.array(room).T
        if ((low <= eyes) & (eyes <= high)).all() and not any(o.blocks(eyes) for o in space.obstacles):
            return eyes, targets
    raise ValueError(f"found no room for a camera of the kind '{kind}'")


def film(kind: str, space: Space, full_height: float, display: tuple[int, int], luck: Luck) -> Camera:
    focal = full_height / 2 / math.tan(math.radians(luck.uniform(54, 66)) / 2)
    if kind != "cut":
        return Camera(*free_path(kind, space, focal, luck), focal, display)
    cut = luck.randint(14, 32)
    before, after = (free_path(luck.choice(["walk", "pan", "orbit"]), space, focal, luck) for _ in range(2))
    eyes, targets = (np.vstack([first[:cut], second[cut:]]) for first, second in zip(before, after, strict=True))
    return Camera(eyes, targets, focal, display, cut)
