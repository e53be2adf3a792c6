"""A sequence's whole pictures as a model takes them, for scoring and for comparing with the shaders."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import pad

from train.family import Frame, Window
from train.sequences import CLOSENESS_SCALE, SAMPLE_CHANNELS, SequenceFrame


def whole_frames(frames: list[SequenceFrame], leanest: bool = False) -> Iterator[tuple[Frame, Tensor]]:
    """Each with the frames since a reset. `leanest` is tone mapped, with camera motion and no reactive mask."""

    def pair(x: float, y: float) -> Tensor:
        return torch.tensor([x, y], dtype=torch.float32, device=frames[0].samples.device).reshape(1, 2, 1, 1)

    def number(value: float) -> Tensor:
        return torch.tensor(value, device=frames[0].samples.device).reshape(1, 1, 1, 1)

    def window_of(given: SequenceFrame) -> Window:
        (height, width), (rows, columns) = given.truth.shape[:2], given.samples.shape[:2]
        return Window(pair(columns / width, rows / height), pair(0, 0), pair(-1, -1))

    age = -1
    for given, previous in zip(frames, [frames[0], *frames], strict=False):
        age = 0 if given.reset else age + 1
        samples = pad(given.samples.permute(2, 0, 1)[None].float(), (1, 1, 1, 1), mode="replicate")
        color, reactive, object_motion, closeness = samples.split(SAMPLE_CHANNELS, dim=1)
        frame = Frame(
            color,
            reactive * (not leanest),
            closeness / CLOSENESS_SCALE,
            object_motion,
            number(given.has_object_motion and not leanest),
            given.reprojection[None].to(samples.device),
            pair(0, 0),
            window_of(given),
            window_of(previous),
            number(0.0),
            pair(*given.samples.shape[1::-1]),
            pair(*given.jitter),
            number(given.exposure / previous.exposure),
            number(age == 0),
            number(leanest),
        )
        yield frame, number(age)
