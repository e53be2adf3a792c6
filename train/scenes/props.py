"""Things to put in a scene. Each is about `size` metres across and stays within that distance of its origin."""

from collections.abc import Callable

from train.scenes.luck import Json, Luck, vector
from train.scenes.materials import Materials

# The longest side of each of the renderer's lighter models, in metres.
MODELS = {"barrel": 0.9, "bench": 1.7, "boulder": 0.5, "chair": 0.9, "crate": 0.6, "forklift": 3.5, "horse": 2.6}
MODELS |= {"lamp": 4.2, "tow-truck": 2.8, "tree": 8, "wheel": 0.5}


def wire_radius(luck: Luck, materials: Materials) -> float:
    """From a fifth of a pixel wide to three."""
    return materials.pixel * luck.log_between(0.1, 1.5)


def solid(size: float, luck: Luck, materials: Materials) -> Json:
    shape = luck.choice(["box", "box", "box", "cylinder", "sphere", "sphere", "roof"])
    sides = [size * luck.log_between(0.25, 1) for _ in range(3)]
    return {"shape": shape, "size": sides, "material": materials.pick("surface" if luck.chance(0.8) else "plain")}


def model(size: float, luck: Luck, _: Materials) -> Json:
    name = luck.choice(list(MODELS))
    return {"model": f"{name}.glb", "scale": size / MODELS[name]}


def sign(size: float, luck: Luck, materials: Materials) -> Json:
    sides = [size, size * luck.uniform(0.5, 1), size / 30]
    return {"shape": "box", "size": sides, "material": materials.pick("sign")}


def fence(size: float, luck: Luck, materials: Materials) -> Json:
    material = materials.pick("fence" if luck.chance(0.75) else "lace")
    return {"shape": "card", "size": [1.6 * size, size * luck.uniform(0.4, 0.8), 0], "material": material}


def bars(size: float, luck: Luck, materials: Materials) -> Json:
    """A railing, or the spokes of a wheel."""
    count = luck.randint(5, 28)
    wire = {"shape": "wire", "radius": wire_radius(luck, materials), "material": materials.pick("plain")}
    if luck.chance(0.35):
        return {"children": [wire | {"to": [0, size, 0], "repeat": {"count": count, "turn": [0, 0, 360 / count]}}]}
    left, height = vector(-0.8 * size, 0, 0), vector(0, 0.6 * size, 0)
    uprights = {"at": left, "to": height, "repeat": {"count": count, "step": -2 * left / (count - 1)}}
    return {"children": [wire | uprights, wire | {"at": left + height, "to": -2 * left}]}


def wires(size: float, luck: Luck, materials: Materials) -> Json:
    wire = {"shape": "wire", "at": [-size, 0, 0], "to": [2 * size, 0, 0], "sag": size * luck.choice([0, 0.05, 0.2])}
    repeat = {"count": luck.randint(1, 5), "step": luck.within(0, 0.1, 0.1) * size}
    material = materials.pick("glow" if luck.chance(0.08) else "plain")
    return {"children": [wire | {"radius": wire_radius(luck, materials), "repeat": repeat, "material": material}]}


def cards(kind: str, size: float, extent: list[float], turn: list[float], luck: Luck, materials: Materials) -> Json:
    scatter = {"count": luck.randint(5, 14), "extent": extent, "turn": turn, "seed": luck.randrange(10**6)}
    card = {"shape": "card", "size": [size, size, 0], "material": materials.pick(kind)}
    return {"children": [card | {"scatter": scatter | {"scale": [0.6, 1.1]}}]}


def bush(size: float, luck: Luck, materials: Materials) -> Json:
    return cards("leaves", size * 0.6, [size / 4] * 3, [50, 180, 40], luck, materials)


def grass(size: float, luck: Luck, materials: Materials) -> Json:
    return cards("blades", size * 0.45, [size * 0.6, 0, size * 0.6], [8, 180, 8], luck, materials)


def bulbs(size: float, luck: Luck, materials: Materials) -> Json:
    count = luck.randint(1, 9)
    bulb = {"shape": "sphere", "size": materials.pixel * luck.log_between(0.7, 9), "material": materials.pick("glow")}
    return {"children": [bulb | {"repeat": {"count": count, "step": luck.direction(0.3) * size / count}}]}


PROPS: dict[str, Callable[[float, Luck, Materials], Json]] = {
    prop.__name__: prop for prop in (solid, model, sign, fence, bars, wires, bush, grass, bulbs)
}
