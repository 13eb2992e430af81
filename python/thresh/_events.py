"""`events` and its result."""

from __future__ import annotations

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic

import numpy as np

from thresh._display import Result
from thresh._forms import Array, Data, is_a, unpack
from thresh._jobs import run, save, scratch, thread_count
from thresh._messages import warn
from thresh._model import read_model

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class EventModel:
    """What is usual in some series: the content of the `model.npz` of `thresh events`."""

    content: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        save(self.content, path)


@dataclass(frozen=True, eq=False, repr=False)
class Events(Result, Generic[Data]):
    """`events` has a row an event, strongest first.

    `expected` and `deviation` have the input's form; the latter is in units of the noise.
    """

    events: pd.DataFrame
    expected: Data
    deviation: Data
    model: EventModel
    warnings: tuple[str, ...]

    def _facts(self) -> dict[str, object]:
        return {"rows": len(self.expected), "events": len(self.events)}

    def _findings(self) -> pd.DataFrame:
        return self.events


def events(
    table: Data,
    *,
    index: Sequence[Hashable] | None = None,
    variable: Hashable | None = None,
    model: EventModel | str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Events[Data]:
    """Finds what happened in series with timestamps.

    Parameters
    ----------
    table : Series or DataFrame
        Wide or long, with datetimes in one column or one level of its index.
    index : list of names, optional
        The columns and index levels that hold the times and tell series apart. By default,
        all but the numeric columns and an unnamed index of integers.
    variable : name, optional
        The one column of values. By default, all the other numeric columns.
    model : EventModel or path, optional
        Judges the rows by the model of an earlier table, without refitting it.
    threads, progress
        As for `decompose`.
    """
    if not (is_a(table, "pandas", "DataFrame") or is_a(table, "pandas", "Series")):
        raise ValueError(f"expected a Series or DataFrame with times, not {type(table).__name__}")
    given: Any = table
    frame = given.to_frame(given.name or "value") if given.ndim == 1 else given
    times, keys, columns = _roles(frame, index, variable)
    values = unpack(frame[columns])[0]
    expected, deviation = np.empty(values.shape), np.empty(values.shape)
    wall = np.ascontiguousarray(times.tz_localize(None).as_unit("us").asi8)
    codes, names = _series(keys, len(frame))
    rows = run("EventJobs", "table", wall, codes, names, values, list(map(str, columns)))
    with scratch("model.npz") as file:
        if model is not None:
            file.write_bytes(model.content if isinstance(model, EventModel) else read_model(model))
        arguments = rows, str(file), thread_count(threads), expected, deviation
        found = run("EventJobs", "events", *arguments, progress=progress)
        learnt = EventModel(file.read_bytes())

    def like_table(numbers: Array) -> Any:
        if given.ndim == 1:
            return unpack(given)[1].wrap(numbers[:, 0])
        result = frame.copy()
        result[columns] = numbers
        return result

    listed = _listed(found["events"], times.tz)
    return Events(
        listed, like_table(expected), like_table(deviation), learnt, warn(found["warnings"])
    )


def _roles(
    frame: Any, index: Sequence[Hashable] | None, variable: Hashable | None
) -> tuple[Any, list[Any], list[Hashable]]:
    """The times, the labels that tell series apart, and the names of the columns of values."""
    import pandas as pd

    if not frame.columns.is_unique:
        raise ValueError("the columns' names must differ")
    levels = [frame.index.get_level_values(k) for k in range(frame.index.nlevels)]
    fields = [*levels, *(pd.Index(frame[name]) for name in frame if _labels(frame, name, index))]
    if index is None:
        fields = [f for f in fields if f.name is not None or f.dtype.kind not in "iu"]
    else:
        fields = [f for f in fields if f.name in index or (f.name is None and _is_time(f))]
    known = [*frame.columns, *frame.index.names]
    for name in [*(index or []), *([] if variable is None else [variable])]:
        if name not in known:
            raise ValueError(f"there is no column or index level {name!r}")
    times = [f for f in fields if _is_time(f)]
    if len(times) != 1:
        raise ValueError(
            f"expected datetimes in one column or index level, and found them in {len(times)}; "
            "convert text with pandas.to_datetime, or choose among several with index=[...]"
        )
    numeric = [name for name in frame if frame[name].dtype.kind in "biuf"]
    columns = [n for n in numeric if n not in (index or [])] if variable is None else [variable]
    if not columns:
        raise ValueError("no column of values is numeric; convert one with pandas.to_numeric")
    time = times[0].to_timestamp() if isinstance(times[0], pd.PeriodIndex) else times[0]
    return pd.DatetimeIndex(time), [f for f in fields if not _is_time(f)], columns


def _labels(frame: Any, name: Hashable, index: Sequence[Hashable] | None) -> bool:
    return frame[name].dtype.kind not in "biuf" if index is None else name in index


def _is_time(field: Any) -> bool:
    return field.inferred_type in ("datetime64", "datetime", "date", "period")


def _series(keys: list[Any], rows: int) -> tuple[Array, list[str]]:
    """The number of each row's key, and the keys as text."""
    import pandas as pd

    if not keys:
        return np.zeros(rows, np.int32), [""]
    codes, found = pd.MultiIndex.from_arrays(keys).factorize(use_na_sentinel=False)
    return codes.astype(np.int32), [" ".join(map(str, key)) for key in found]


def _listed(rows: list[list[Any]], zone: Any) -> pd.DataFrame:
    import pandas as pd

    listed = pd.DataFrame(rows, columns=["start", "end", "where", "observed", "expected", "score"])
    for edge in "start", "end":
        # Of an hour that comes twice, an event spans both.
        summer = np.full(len(listed), edge == "start")
        wall = pd.DatetimeIndex(pd.to_datetime(listed[edge], format="ISO8601"))
        listed[edge] = wall.tz_localize(zone, ambiguous=summer, nonexistent="shift_forward")
    return listed
