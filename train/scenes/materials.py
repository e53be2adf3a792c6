"""The materials of one scene."""

from dataclasses import dataclass, field
from pathlib import Path

from train.scenes.luck import Json, Luck
from train.scenes.patterns import PATTERNS, SIDE
from train.scenes.textures import Texture

# Of each kind of texture. Clips share them, to keep the painting short.
VARIANTS = 20
# More would each cost the renderer a texture to load and a draw call.
MOST_OF_A_KIND = {"surface": 9, "plain": 3}


@dataclass
class Materials:
    luck: Luck
    out: Path
    split: str
    pixel: float  # metres, at the subject
    moving: bool
    has_photos: bool
    stock: list[str]  # surfaces that the renderer brings
    table: Json = field(default_factory=dict)
    textures: set[Texture] = field(default_factory=set)

    def texture(self, kind: str) -> Path:
        texture = Texture(self.split, kind, self.luck.randrange(VARIANTS))
        self.textures.add(texture)
        return self.out / texture.file

    def tile(self, fewest: float, most: float) -> float:
        """Metres to a repeat, for that many texels to a pixel at the subject."""
        return SIDE * self.pixel / self.luck.log_between(fewest, most)

    def scroll(self, probability: float) -> Json:
        speeds = [self.luck.signed(0.02, 0.7), self.luck.choice([0, self.luck.signed(0.02, 0.3)])]
        return {"scroll": self.luck.sample(speeds, 2)} if self.moving and self.luck.chance(probability) else {}

    def surface(self) -> Json:
        luck = self.luck
        kinds = [*PATTERNS, "noise", "dead_leaves"] + 2 * self.has_photos * ["photo"]
        material = {"texture": self.texture(luck.choice(kinds)), "tile": self.tile(0.8, 7)}
        finish: Json = {"color": luck.uniform(0.7, 1.4), "roughness": luck.uniform(0.4, 1)}
        if luck.chance(0.22):
            finish |= {"roughness": luck.uniform(0.14, 0.45), "bump": luck.uniform(0.5, 3), "metal": luck.randint(0, 1)}
        elif luck.chance(0.2):
            finish["bump"] = luck.uniform(0.5, 3)
        return material | finish | self.scroll(0.04)

    def plain(self) -> Json:
        luck = self.luck
        color = luck.choice([luck.color() ** 2.2, luck.color(), 0.02, 0.8])
        return {"color": color, "roughness": luck.log_between(0.15, 1), "metal": int(luck.chance(0.3))}

    def glow(self) -> Json:
        return {"color": 0, "emissive": self.luck.color() * self.luck.log_between(3, 80)}

    def sign(self) -> Json:
        kind = self.luck.choice(["sign", "sign", "sign", "panels", "photo" if self.has_photos else "dead_leaves"])
        lit: Json = {"color": 0.05, "emissive": self.luck.log_between(1, 10)} if self.luck.chance(0.55) else {}
        return {"texture": self.texture(kind), "roughness": 0.4} | lit | self.scroll(0.3)

    def cutout(self, kind: str) -> Json:
        mesh = {"tile": self.tile(3, 16), "metal": self.luck.random()} if kind in ("fence", "lace") else {}
        return {"texture": self.texture(kind), "cutout": True, "roughness": self.luck.uniform(0.35, 0.9)} | mesh

    def pick(self, kind: str) -> str:
        """The name of a surface, plain colour, glow, sign or kind of cutout."""
        if kind == "surface" and self.stock and self.luck.chance(0.15):
            return self.luck.choice(self.stock)
        name = f"{kind}-{self.luck.randrange(MOST_OF_A_KIND.get(kind, 2))}"
        if name not in self.table:
            makers = {"surface": self.surface, "plain": self.plain, "glow": self.glow, "sign": self.sign}
            self.table[name] = makers[kind]() if kind in makers else self.cutout(kind)
        return name
