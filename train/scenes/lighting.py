"""Suns, skies, fog and exposure."""

from train.scenes.cameras import Camera
from train.scenes.luck import Json, Luck, vector
from train.scenes.plan import FRAMES

# Weather: its share of the clips, and then the colours of the sun, the zenith and the horizon.
WEATHERS = {
    "clear": (55, (4.5, 4.1, 3.4), (0.1, 0.28, 0.9), (0.7, 0.95, 1.3)),
    "glare": (8, (10, 9.5, 8.5), (0.05, 0.15, 0.5), (0.5, 0.6, 0.8)),
    "sunset": (11, (5, 2.4, 0.9), (0.12, 0.16, 0.45), (1.4, 0.7, 0.4)),
    "overcast": (10, (0.7, 0.7, 0.7), (0.9, 0.95, 1.1), (1.2, 1.25, 1.3)),
    "night": (16, (0.3, 0.4, 0.7), (0.01, 0.02, 0.06), (0.08, 0.07, 0.13)),
}


def choose_weather(luck: Luck) -> str:
    return luck.weighted({name: weather[0] for name, weather in WEATHERS.items()})


def light_of(weather: str, luck: Luck) -> Json:
    sun, zenith, horizon = (vector(*color) * (1 + luck.within(0.2, 0.1, 0.2)) for color in WEATHERS[weather][1:])
    sky = {"zenith": zenith, "horizon": horizon, "ground": horizon * luck.color() * 0.3, "cloud": horizon + sun * 0.3}
    return {"sun": {"color": sun}, "sky": sky}


def place_sun(camera: Camera, luck: Luck, lowest: float) -> Json:
    """The shadow map has one size, so a wide one has coarse texels and costs little to fill."""
    return {
        "azimuth": luck.uniform(0, 360),
        "elevation": luck.uniform(lowest, 70),
        "shadow_center": camera.targets.mean(axis=0),
        "shadow_radius": max(18, min(60, camera.distance * luck.uniform(1.5, 4))),
    }


def fog(luck: Luck) -> float:
    return luck.log_between(0.003, 0.02) if luck.chance(0.08) else luck.log_between(0.0001, 0.0015)


def exposure_curve(steady: bool, luck: Luck) -> list[tuple[int, float]]:
    level = luck.log_between(0.6, 2)
    if steady or luck.chance(0.8):
        return [(0, level)]
    start = luck.randrange(FRAMES - 12)
    return [(start, level), (start + luck.choice([1, 12, 24, 40]), level * luck.log_between(0.3, 3.3))]
