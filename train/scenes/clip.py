"""Turns a plan into a scene."""

from dataclasses import dataclass
from pathlib import Path

from train.scenes import lighting
from train.scenes.cameras import film
from train.scenes.dressing import Dresser
from train.scenes.luck import Json, Luck
from train.scenes.materials import Materials
from train.scenes.places import KIT, OPEN_GROUND, read_kit, read_place
from train.scenes.plan import ARRANGED, FRAMES, Plan, ratio_curve
from train.scenes.textures import Texture

# Of the clips whose camera moves. With nothing else moving, the renderer draws the shadow map once.
STILL_WORLDS = 0.25


def arrange(scene: Json, dresser: Dresser, moving: bool) -> None:
    luck = dresser.luck
    things = dresser.still_things(luck.randint(40, 100), luck.chance(0.6), windy=moving and luck.chance(0.5))
    scene["objects"] = dresser.backdrop() + things


def redecorate(scene: Json, materials: Materials, luck: Luck) -> None:
    """A place keeps its layout, but at times not its surfaces."""
    if luck.chance(0.3):
        for name in luck.sample(materials.stock, len(materials.stock) // 2):
            materials.table[name] = materials.surface()
    materials.table = scene.get("materials", {}) | materials.table


def light(scene: Json, plan: Plan, dresser: Dresser) -> None:
    luck = dresser.luck
    weather = lighting.choose_weather(luck)
    if plan.setting == ARRANGED or (plan.setting != "night" and luck.chance(0.4)):
        scene |= lighting.light_of(weather, luck)
        if weather == "night":
            scene["lamps"] = dresser.lamps()
    walled_in = plan.setting in ("court", "night")
    scene["sun"] |= lighting.place_sun(dresser.camera, luck, lowest=35 if walled_in else 12)
    scene["sky"] = scene.get("sky", {}) | {"fog": lighting.fog(luck)}
    scene["exposure"] = lighting.exposure_curve(plan.camera == "frozen", luck)


def animate(scene: Json, plan: Plan, dresser: Dresser) -> None:
    luck = dresser.luck
    count = luck.randint(3, 10) if plan.setting == ARRANGED or plan.camera == "fixed" else luck.randint(0, 4)
    scene["objects"] += dresser.moving_things(count)
    if plan.camera == "drive":
        scene["objects"] += dresser.followed()
    if luck.chance(0.3):
        scene["particles"] = scene.get("particles", []) + [dresser.particles() for _ in range(luck.randint(1, 3))]


@dataclass(frozen=True)
class Studio:
    out: Path
    renderer: Path
    seed: int
    display: tuple[int, int]
    has_photos: bool

    def build(self, plan: Plan) -> tuple[Json, set[Texture]]:
        """The scene, and the textures that must be painted for it. Held-out clips use no asset but their own."""
        luck = Luck(f"{self.seed} {plan.split} {plan.number}")
        must_move = plan.held_out or plan.camera in ("fixed", "drive") or plan.setting == "night"
        moving = plan.camera != "frozen" and (must_move or not luck.chance(STILL_WORLDS))
        if plan.setting == ARRANGED:
            scene: Json = {"include": [self.renderer / KIT]}
            space = OPEN_GROUND
        else:
            scene, space = read_place(plan.setting, self.renderer, moving * luck.log_between(0.5, 1.4), luck)
        camera = film(plan.camera, space, plan.full_height, self.display, luck)

        shared = not plan.held_out
        kit = read_kit(self.renderer)["materials"]
        stock = [name for name, material in kit.items() if shared and "tile" in material and "cutout" not in material]
        pixel = camera.distance / camera.focal
        materials = Materials(luck, self.out, plan.split, pixel, moving, self.has_photos and shared, stock)
        dresser = Dresser(luck, camera, materials, with_models=shared)
        if plan.setting == ARRANGED:
            arrange(scene, dresser, moving)
        else:
            redecorate(scene, materials, luck)
        light(scene, plan, dresser)
        if moving:
            animate(scene, plan, dresser)
        scene |= {"assets": self.renderer / "assets", "materials": materials.table, "shots": camera.shots()}
        scene |= {"frames": FRAMES, "reference_from": 0, "render_scale": ratio_curve(plan.ratio, luck)}
        return scene, materials.textures
