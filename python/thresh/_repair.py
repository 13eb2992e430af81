"""`repair` and its result."""

from dataclasses import dataclass
from typing import Generic

import numpy as np
from numpy.typing import ArrayLike

from thresh._decomposition import dropout_warnings
from thresh._display import Result
from thresh._forms import Data, unpack
from thresh._jobs import run, thread_count
from thresh._messages import warn


@dataclass(frozen=True, eq=False, repr=False)
class Repaired(Result, Generic[Data]):
    """`data` has the input's kind and types, and its bits wherever `changed` is false.

    `uncertainty` is the standard deviation of each new value, and 0 where an entry was kept.
    """

    data: Data
    changed: Data
    uncertainty: Data
    replaced: int
    filled: int
    warnings: tuple[str, ...]

    def _facts(self) -> dict[str, object]:
        return {"shape": self.data.shape, "replaced": self.replaced, "filled": self.filled}


def repair(
    x: Data,
    denoise: bool = False,
    *,
    damage: ArrayLike | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Repaired[Data]:
    """Replaces corrupted and missing entries, and leaves the rest bit for bit.

    Parameters
    ----------
    x : array, masked array, Series, DataFrame or DataArray
        NaN, NA and masked entries are missing. Labels that are times give it a calendar.
    denoise : bool
        Whether to remove dense noise too, so that every entry may change.
    damage : array, optional
        True where entries are known to be bad. It is broadcast to the shape of `x`.
    threads, progress
        As for `decompose`.
    """
    values, form = unpack(x)
    marks = None if damage is None else unpack(np.broadcast_to(damage, values.shape))[0]
    new, changed = np.empty_like(values), np.empty(values.shape, bool)
    uncertainty = np.empty(values.shape, np.float32)
    settings = marks, form.axes(), bool(denoise), thread_count(threads)
    found = run("Jobs", "repair", values, *settings, new, changed, uncertainty, progress=progress)
    return Repaired(
        form.restore(x, new, changed),
        form.wrap(changed),
        form.wrap(uncertainty),
        found["replaced"],
        found["filled"],
        warn([*found["warnings"], *dropout_warnings(values)]),
    )
