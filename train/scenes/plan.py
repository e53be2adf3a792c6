"""Decides what each clip shows, how it is filmed and at what ratio."""

from dataclasses import dataclass

from train.scenes.luck import Luck, at_share

FRAMES = 48
ARRANGED = "arranged"
CHANGING, ODD = "changing", "odd"

# Shares of the clips, in percent.
SETTINGS = {ARRANGED: 55, "harbour": 10, "bay": 5, "court": 10, "meadow": 9, "night": 7, "chase": 4}
CAMERAS = {"frozen": 17, "fixed": 10, "creep": 9, "walk": 19, "pan": 13, "drive": 14, "orbit": 7, "halt": 7, "cut": 4}
RATIOS = {"1": 5, "1.3": 6, "1.5": 10, "1.7": 7, "2": 40, "2.5": 6, "3": 7, ODD: 8, CHANGING: 11}
# A clip is a small part of a picture that is this many pixels high, with that picture's detail and speeds.
FULL_HEIGHTS = {(300, 460): 20, (460, 640): 45, (640, 1200): 24, (1200, 2160): 11}

VALIDATION = [
    ("frozen", "2", 540),
    ("walk", "2", 540),
    ("drive", "2", 540),
    ("fixed", "2", 720),
    ("pan", "1.5", 1080),
    ("orbit", "3", 540),
    ("creep", "1.3", 540),
    ("halt", CHANGING, 540),
]


@dataclass(frozen=True)
class Plan:
    split: str
    number: int
    setting: str
    camera: str
    ratio: str
    full_height: float

    @property
    def name(self) -> str:
        return f"{self.number:04d}-{self.setting}-{self.camera}-{self.ratio}"

    @property
    def held_out(self) -> bool:
        return self.split == "valid"


def validation_plans() -> list[Plan]:
    return [Plan("valid", number, ARRANGED, *choices) for number, choices in enumerate(VALIDATION)]


def training_plans(count: int, luck: Luck) -> list[Plan]:
    """Each choice goes round its shares in irrational steps, so that any first part of the list is a fair mix."""
    steps = [(1 + 5**0.5) / 2, 2**0.5, 3**0.5, 7**0.5]
    starts = [luck.random() for _ in steps]
    plans = []
    for number in range(count):
        shares = [(start + number * step) % 1 for start, step in zip(starts, steps, strict=True)]
        camera, setting = at_share(CAMERAS, shares[0]), at_share(SETTINGS, shares[1])
        if camera == "drive" and setting != ARRANGED:
            setting = "chase"  # the only place with a road
        height = luck.log_between(*at_share(FULL_HEIGHTS, shares[3]))
        plans.append(Plan("train", number, setting, camera, at_share(RATIOS, shares[2]), height))
    return plans


def ratio_curve(ratio: str, luck: Luck) -> list[tuple[int, float]]:
    """(frame, ratio) points, which the renderer joins with straight lines."""
    if ratio != CHANGING:
        return [(0, luck.uniform(1.02, 2.98) if ratio == ODD else float(ratio))]
    low, high = luck.choice([(1.0, 2.0), (1.3, 2.5), (1.3, 2.5), (1.5, 3.0), (1.8, 2.2)])
    period, in_steps = luck.randint(5, 14), luck.chance(0.3)
    curve = []
    for frame in range(0, FRAMES + period, period):
        level = luck.uniform(low, high)
        curve += [(frame, level), (frame + period - 1, level)] if in_steps else [(frame, level)]
    return curve
