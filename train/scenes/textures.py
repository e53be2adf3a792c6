"""Names a texture, and paints it."""

import string
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from train.scenes.cutouts import CUTOUTS
from train.scenes.luck import Array, Luck, vector
from train.scenes.patterns import PATTERNS, SIDE, ink, noise, weathered


@dataclass(frozen=True)
class Texture:
    split: str
    kind: str
    variant: int

    @property
    def file(self) -> str:
        return f"textures/{self.split}-{self.kind}-{self.variant}.png"


@dataclass(frozen=True)
class Painter:
    out: Path
    seed: int
    fonts: list[Path]
    photos: list[Path]

    def sign(self, luck: Luck) -> Array:
        paper, letters = luck.sample([luck.color() * 0.2, 0.4 + 0.6 * luck.color()], 2)
        picture = Image.new("RGB", (SIDE, SIDE), ink(paper))
        draw = ImageDraw.Draw(picture)
        draw.rectangle((5, 5, SIDE - 6, SIDE - 6), outline=ink(letters), width=luck.randrange(5))
        top, usual = 12, luck.log_between(14, 70)
        while top < SIDE:
            size = round(usual * luck.choice([1, 1, 1, 2]))
            font = ImageFont.truetype(str(luck.choice(self.fonts)), size) if self.fonts else ImageFont.load_default()
            alphabet = luck.choice([string.ascii_lowercase, string.ascii_uppercase, string.digits + ":.-"])
            words = ("".join(luck.choices(alphabet, k=luck.randint(2, 8))) for _ in range(SIDE // size // 3 + 1))
            draw.text((14, top), " ".join(words), ink(luck.color() if luck.chance(0.15) else letters), font)
            top += round(size * 1.25)
        return np.asarray(picture) / 255

    def photo(self, luck: Luck) -> Array:
        with Image.open(luck.choice(self.photos)) as picture:
            side = min(*picture.size, SIDE)
            x, y = (luck.randint(0, extent - side) for extent in picture.size)
            colors = np.asarray(picture.convert("RGB").crop((x, y, x + side, y + side))) / 255
        return np.rot90(colors, luck.randrange(4)) * (0.6 + 0.5 * luck.color())

    def pixels(self, kind: str, luck: Luck) -> Array:
        if kind in PATTERNS:
            return PATTERNS[kind](luck)
        if kind not in CUTOUTS:
            return self.sign(luck) if kind == "sign" else self.photo(luck)
        green = vector(luck.uniform(0.2, 0.6), luck.uniform(0.45, 0.7), luck.uniform(0.1, 0.3))
        is_green = kind in ("leaves", "blades") and luck.chance(0.7)
        colors = weathered(weathered(np.full((SIDE, SIDE, 3), green), luck), luck) if is_green else noise(luck)
        return np.dstack([colors, CUTOUTS[kind](luck)])

    def paint(self, texture: Texture) -> None:
        pixels = self.pixels(texture.kind, Luck(f"{self.seed} {texture.file}"))
        picture = Image.fromarray((np.clip(pixels, 0, 1) * 255 + 0.5).astype(np.uint8))
        picture.save(self.out / texture.file, compress_level=1)
