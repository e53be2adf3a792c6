"""Puts things where the camera will see them, and never where it will be."""

import math
from dataclasses import dataclass

from train.scenes.cameras import MIDDLE, SECONDS, UP, Camera, Obstacle
from train.scenes.luck import Array, Json, Luck, length, vector
from train.scenes.materials import Materials
from train.scenes.plan import FRAMES
from train.scenes.props import PROPS, solid

SHARES = {"solid": 9, "model": 3, "sign": 2, "fence": 1.5, "bars": 2, "wires": 2, "bush": 3, "grass": 2, "bulbs": 0.6}
# The renderer's vehicles that a camera may follow, and their scales.
VEHICLES = [("model", "car.glb", 1), ("model", "car.glb", 1), ("prefab", "tow_truck", 1.5), ("model", "horse.glb", 1)]
MOST_LAMPS = 4


@dataclass
class Dresser:
    luck: Luck
    camera: Camera
    materials: Materials
    with_models: bool

    def spot(self, nearest: float, furthest: float, spread: float = 1.15) -> tuple[Array, float, float]:
        """A point above the ground that is in view at some time; the picture's height there, and that time."""
        frame = self.luck.randrange(FRAMES)
        depth = self.camera.distance * self.luck.log_between(nearest, furthest)
        point = self.camera.point_in_view(self.luck, frame, depth, spread)
        eye = self.camera.eyes[frame]
        shortening = eye[1] / (eye[1] - point[1]) if point[1] < 0 else 1
        return eye + (point - eye) * shortening, self.camera.span(depth * shortening), float(SECONDS[frame, 0])

    def shares(self) -> dict[str, float]:
        """Uneven, so that one scene is all plants and the next all signs."""
        shares = {kind: share * self.luck.expovariate(1) ** 1.5 for kind, share in SHARES.items()}
        return shares if self.with_models else shares | {"model": 0}

    def still_things(self, count: int, upright: bool, windy: bool) -> list[Json]:
        luck, shares, things = self.luck, self.shares(), []
        for _ in range(count):
            at, span, _ = self.spot(0.45, 2.2)
            kind = luck.weighted(shares)
            size = span * (luck.uniform(0.4, 1.2) if kind == "wires" else luck.log_between(0.1, 0.55))
            if kind == "grass" or (upright and at[1] < size):
                at[1] = 0
            tilt = 0 if upright or kind == "grass" else 60
            thing = PROPS[kind](size, luck, self.materials) | {"at": at, "turn": luck.within(tilt, 70, tilt)}
            if windy and kind in ("bush", "grass", "wires") and luck.chance(0.4):
                thing |= {"sway": luck.within(5, 2, 5), "sway_period": luck.uniform(0.8, 3)}
            if not Obstacle(at, size).blocks(self.camera.eyes):
                things.append(thing)
        return things

    def moving_things(self, count: int) -> list[Json]:
        luck, shares, things = self.luck, self.shares() | {"grass": 0, "wires": 0}, []
        for _ in range(count):
            at, span, time = self.spot(0.35, 1, spread=0.9)
            size = span * luck.log_between(0.07, 0.45)
            # In heights of the picture a second: from a tenth of a pixel a frame to twenty.
            velocity = luck.direction(0.25) * span * luck.log_between(0.03, 4) * luck.chance(0.85)
            thing = PROPS[luck.weighted(shares)](size, luck, self.materials) | {"turn": luck.within(20, 180, 20)}
            spin = luck.direction() * luck.log_between(10, 500) * (luck.chance(0.5) or not velocity.any())
            start = at - velocity * time
            if not Obstacle(start, 1.2 * size, velocity).blocks(self.camera.eyes):
                things.append({"at": start, "velocity": velocity, "spin": spin, "children": [thing]})
        return things

    def followed(self) -> list[Json]:
        """Something at nearly the camera's speed: slow on the screen, while the world rushes by."""
        luck, eyes = self.luck, self.camera.eyes
        ahead = (self.camera.targets - eyes)[FRAMES // 2] * vector(1, 0, 1)
        gap = luck.uniform(6, 10) * max(1, 0.6 / self.camera.span(1)) ** 0.6  # further off through a long lens
        at = (eyes[FRAMES // 2] + ahead / length(ahead) * gap) * vector(1, 0, 1)
        velocity = ((eyes[-1] - eyes[0]) / (2 * MIDDLE) + luck.within(1, 0, 1.5)) * vector(1, 0, 1)
        if self.with_models:
            key, name, scale = luck.choice(VEHICLES)
            body = [{key: name, "scale": scale, "turn": [0, 180, 0]}]
        else:
            body = [solid(1.6, luck, self.materials) | {"at": UP + luck.within(0.4, 0.5, 0.6)} for _ in range(4)]
        start = at - velocity * MIDDLE
        thing = {"at": start, "velocity": velocity, "spin": luck.within(0, 14, 0), "children": body}
        return [] if Obstacle(start, 2.4, velocity).blocks(eyes) else [thing]

    def backdrop(self) -> list[Json]:
        """The ground, and a ring of buildings so that few pixels are sky."""
        luck, center = self.luck, self.camera.targets.mean(axis=0) * vector(1, 0, 1)
        ground = {"shape": "floor", "size": [300, 0, 300], "material": self.materials.pick("surface"), "shadow": False}
        things: list[Json] = [ground]
        for _ in range(luck.choice([12, 28, 44])):
            angle, away = luck.uniform(0, math.tau), self.camera.distance * luck.uniform(0.9, 2.6)
            at, side = center + away * vector(math.sin(angle), 0, math.cos(angle)), away * luck.uniform(0.2, 0.55)
            building = {"shape": luck.choice(["box", "box", "cylinder"]), "shadow": luck.chance(0.3)}
            building |= {"size": [side, side * luck.uniform(0.6, 2.2), side], "turn": luck.within(0, 90, 0)}
            if not Obstacle(at, side + self.camera.distance / 2).blocks(self.camera.eyes):
                things.append(building | {"at": at, "material": self.materials.pick("surface")})
        return things

    def lamps(self) -> list[Json]:
        spots = [self.spot(0.5, 1.3) for _ in range(MOST_LAMPS)]
        return [
            {"at": at + UP * span / 4, "color": self.luck.color() * span**2 * self.luck.log_between(0.3, 2.5)}
            for at, span, _ in spots
        ]

    def particles(self) -> Json:
        """Smoke, flames, sparks or snow."""
        luck = self.luck
        at, span, _ = self.spot(0.4, 1, spread=0.8)
        bright = vector(1, luck.uniform(0.2, 0.7), 0.1) if luck.chance(0.6) else luck.color()
        # Lengths are in heights of the picture.
        count, radius, extent, rise, spread, fall, color, additive = luck.choice(
            [
                (18, vector(0.04, 0.14), 0.03, 0.15, 0.06, 0, luck.color() * 0.7, False),
                (24, vector(0.06, 0.02), 0.04, 0.25, 0.06, 0, bright * luck.log_between(2, 14), True),
                (160, vector(0.006, 0.003), 0, 0.3, 0.35, 1.2, bright * luck.log_between(8, 60), True),
                (350, vector(0.007, 0.009), 0.7, -luck.log_between(0.1, 1.5), 0.08, 0, 0.5 + luck.color(), False),
            ]
        )
        return {
            "count": round(count * luck.uniform(0.5, 1.5)),
            "life": luck.uniform(0.6, 2.2),
            "at": at,
            "extent": extent * span,
            "velocity": (UP * rise + luck.within(0.1, 0, 0.1)) * span,
            "spread": spread * span,
            "acceleration": -UP * fall * span,
            "radius": radius * span * luck.log_between(0.6, 1.8),
            "color": color,
            "opacity": luck.uniform(0.35, 1),
            "additive": additive,
        }
