"""`foreground` and its result."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from thresh._display import Result
from thresh._forms import Array, is_a, unpack
from thresh._jobs import run, thread_count

_WHITE = 255


@dataclass(frozen=True, eq=False, repr=False)
class Foreground(Result):
    """`mask` is true where something moves; `background` has it, and its shadow, painted out."""

    mask: Any
    background: Any

    def _facts(self) -> dict[str, object]:
        return {"shape": self.mask.shape, "foreground": f"{float(self.mask.mean()):.2%}"}


def foreground(
    frames: Any,
    *,
    raw: bool = False,
    threads: int | None = None,
    seed: int = 0,
    progress: bool | None = None,
) -> Foreground:
    """Finds what moves in the video of a fixed camera.

    Parameters
    ----------
    frames : array, list of arrays or DataArray
        Frames x rows x columns, and then 3 channels unless it is grey. Any type but uint8 is
        judged in 256 levels, from its least value to its greatest.
    raw : bool
        Whether each pixel is judged by itself, which leaves in specks, holes and shadows.
    threads, seed, progress
        As for `decompose`.
    """
    values, form = unpack(frames)
    if values.ndim < 3 or values.shape[3:] not in ((), (1,), (3,)):
        raise ValueError(
            f"expected frames x rows x columns, with 3 channels or none, not {values.shape}"
        )
    pixels, black, step = (values, 0, 1) if values.dtype == np.uint8 else _levels(values)
    mask, scene = np.empty(values.shape[:3], np.uint8), np.empty_like(pixels)
    settings = bool(raw), thread_count(threads), int(seed)
    run("Jobs", "foreground", pixels, *settings, mask, scene, progress=progress)
    if pixels is not values:
        painted, background = scene != pixels, values.copy()
        background[painted] = black + step * scene[painted]
        scene = background
    moving: Any = mask != 0
    if is_a(frames, "xarray", "DataArray"):
        plane = frames.isel(dict.fromkeys(frames.dims[3:], 0), drop=True)
        moving = unpack(plane)[1].wrap(moving)
    return Foreground(moving, form.wrap(scene))


def _levels(values: Array) -> tuple[Array, float, float]:
    """The values as 8-bit levels, the value of level 0, and the step from one to the next."""
    black, white = float(values.min()), float(values.max())
    if not np.isfinite(white - black):
        raise ValueError("the frames have missing or infinite values; thresh.repair fills them")
    step = (white - black) / _WHITE or 1
    pixels = np.empty(values.shape, np.uint8)
    for frame, levels in zip(values, pixels, strict=True):
        levels[...] = np.rint((frame.astype(float) - black) / step)
    return pixels, black, step
