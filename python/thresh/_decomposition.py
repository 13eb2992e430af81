"""`decompose` and its result."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, cast

import numpy as np

from thresh._display import Report, Result
from thresh._folding import Cycles, unpack_folded
from thresh._forms import Array, Data, Form
from thresh._jobs import plain, run, scratch, view
from thresh._jvm import Handle, java_class
from thresh._messages import warn

if TYPE_CHECKING:
    from collections.abc import Sequence

    import pandas as pd

    from thresh._model import Model

Method = Literal["tucker", "cp", "hooi", "snn", "rstd", "tsvd", "rtd"]


class Decomposition(Result, Generic[Data]):
    """Data split into a low-rank part, a sparse part and what is left, the noise.

    The parts and the tables are made on first use, from the input, which is not copied.
    """

    def __init__(self, parts: Any, values: Array, form: Form, call: str) -> None:
        summary = plain(parts.summary())
        self._parts: Handle | None = Handle(parts, values)
        self._form, self._call, self._dtype = form, call, summary["dtype"]
        self._swept: dict[str, Any] | None = None
        self.shape: tuple[int, ...] = values.shape
        self.method: str = summary["method"]
        self.ranks: tuple[int, ...] = tuple(summary["ranks"])
        self.iterations: int = summary["iterations"]
        self.converged: bool = summary["converged"]
        self.doubtful: bool = summary["doubtful"]
        self.noise_level: float = summary["noise_level"]
        self.held_out_error: float = summary["held_out_error"]
        self.parameters: dict[str, Any] = summary["parameters"]
        self.rank_evidence: pd.DataFrame | None = None
        self.warnings = warn([*summary["warnings"], *dropout_warnings(values)])

    @cached_property
    def low_rank(self) -> Data:
        """The low-rank part, with missing entries filled in."""
        values = np.empty(self.shape, self._dtype)
        run(self._live(), "lowRank", values)
        return cast("Data", self._form.wrap(values))

    @cached_property
    def sparse(self) -> Data:
        """The sparse part: exactly 0 where an entry is missing or is no outlier."""
        values = np.empty(self.shape, self._dtype)
        self._sweep(values)
        return cast("Data", self._form.wrap(values))

    @cached_property
    def model(self) -> Model:
        """The low-rank part in factored form, which can be saved and applied to new samples."""
        from thresh._model import Model

        with scratch("model.npz") as file:
            run(self._live(), "saveModel", str(file), self._form.axes())
            return Model(file.read_bytes())

    @property
    def core(self) -> Array:
        return self.model.core

    @property
    def weights(self) -> Array:
        return self.model.weights

    @property
    def factors(self) -> list[Array]:
        return self.model.factors

    @property
    def outlier_fraction(self) -> float:
        """The share of the observed entries that are in the sparse part."""
        return float(self._scores()["outlier_fraction"])

    @cached_property
    def outliers(self) -> pd.DataFrame:
        """The largest outliers, 1000 at most; `deviation` is in units of each entry's noise."""
        import pandas as pd

        order = len(self.shape)
        rows = self._scores()["outliers"].reshape(-1, order + 3)
        places = [self._form.labels_at(mode, rows[:, mode].astype(int)) for mode in range(order)]
        names = [*map(self._form.name, range(order)), "observed", "expected", "deviation"]
        return pd.DataFrame(dict(enumerate([*places, *rows.T[order:]]))).set_axis(names, axis=1)

    def scores(self, mode: int | str) -> pd.DataFrame:
        """How anomalous each slice of a mode is, by number or name: a score of 1 is ordinary."""
        import pandas as pd

        mode = self._form.mode(mode)
        start, length = sum(self.shape[:mode]), self.shape[mode]
        rows = self._scores()["slices"].reshape(-1, 2)[start : start + length]
        return pd.DataFrame(rows, self._form.labels[mode], ["score", "outlier_share"], copy=True)

    def report(self) -> Report:
        """The interactive report, with pictures of both parts and the factors."""
        with scratch("report.html") as file:
            run(self._live(), "saveReport", str(file), self._form.axes(), self._call)
            return Report(file.read_text(encoding="utf-8"))

    def _live(self) -> Handle:
        if self._parts is None:
            raise ValueError("a pickled result has no input; make its report before pickling it")
        return self._parts

    def _sweep(self, sparse: Array | None) -> dict[str, Any]:
        swept: dict[str, Any] = run(self._live(), "sweep", sparse)
        self._swept = swept
        return swept

    def _scores(self) -> dict[str, Any]:
        return self._swept or self._sweep(None)

    def __getstate__(self) -> dict[str, Any]:
        made = {"low_rank": self.low_rank, "sparse": self.sparse, "model": self.model}
        return {**vars(self), **made, "_parts": None}

    def _facts(self) -> dict[str, object]:
        return {
            "method": self.method,
            "shape": self.shape,
            "ranks": self.ranks,
            "noise_level": f"{self.noise_level:.3g}",
            "doubtful": self.doubtful,
        }

    def _findings(self) -> pd.DataFrame:
        return self.outliers


def decompose(
    x: Data,
    method: Method = "tucker",
    ranks: int | Sequence[int] | None = None,
    *,
    fold: Cycles = None,
    compare_ranks: int | Sequence[int] | None = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    precision: Literal["single", "double"] | None = None,
    threads: int | None = None,
    seed: int = 0,
    progress: bool | None = None,
    **options: bool | float | Sequence[float] | None,
) -> Decomposition[Data]:
    """Splits a tensor into a low-rank and a sparse part.

    Parameters
    ----------
    x : array, masked array, DataFrame or DataArray
        Of two or more dimensions. NaN, NA and masked entries are missing.
    method : str
        "tucker" and "cp" are robust to outliers and noise; the manual compares the others.
    ranks : int or sequence of int, optional
        One a mode, or a single one for "cp", "rtd" and "tsvd". Found if left out.
    fold : str or sequence of str, optional
        Turns an axis of times into calendar modes: ["day", "week"] gives week x weekday x time of
        day. The model and the tables have those modes, and the two parts keep the form of `x`.
    compare_ranks : int or sequence of int, optional
        For "cp": the result's `rank_evidence` compares the ranks in this range, or from 1 to this.
    tolerance, max_iterations : optional
        The relative change at which to stop, and when to stop regardless.
    precision : "single" or "double", optional
        By default single, if that holds the type of `x` exactly.
    threads : int, optional
        All processors by default. It never changes the result.
    seed : int
        The source of all randomness.
    progress : bool, optional
        Whether a long call says how far it is. By default, in a terminal or a notebook.
    **options
        A method's own, named as for the command: `nonnegative=True`, `eta=0.01`.
    """
    values, form = unpack_folded(x, fold)
    options |= {"ranks": ranks, "tolerance": tolerance, "max_iterations": max_iterations}
    named = {"method": method, "precision": precision, "threads": threads, "seed": seed, **options}
    given = {k: v for k, v in named.items() if v is not None and v is not False}
    arguments = [_argument(name, value) for name, value in given.items()]
    shown = given if fold is None else {**given, "fold": fold}
    call = f"thresh.decompose(x, {', '.join(f'{k}={v!r}' for k, v in shown.items())})"
    evidence = (
        None if compare_ranks is None else _compare(values, arguments, compare_ranks, progress)
    )
    parts = run("Jobs", "decompose", values, arguments, progress=progress)
    result: Decomposition[Data] = Decomposition(parts, values, form, call)
    result.rank_evidence = evidence
    return result


def _compare(
    values: Array, arguments: list[str], ranks: int | Sequence[int], progress: bool | None
) -> pd.DataFrame:
    import pandas as pd

    ends = np.asarray([1, ranks] if np.ndim(ranks) == 0 else ranks)
    if ends.size == 0 or ends.dtype.kind not in "iu":
        raise ValueError(f"compare_ranks takes a range such as range(1, 7), not {ranks!r}")
    first, last = int(ends.min()), int(ends.max())
    rows = run("Jobs", "compareRanks", values, arguments, first, last, progress=progress)
    columns = ["explained", "held_out_error", "core_consistency", "split_half"]
    return pd.DataFrame(rows.reshape(-1, 4), pd.RangeIndex(first, last + 1, name="rank"), columns)


def _argument(name: str, value: Any) -> str:
    option = "--" + name.replace("_", "-")
    return option if value is True else f"{option}={','.join(map(str, np.ravel(value)))}"


def dropout_warnings(values: Array) -> list[str]:
    return [
        f"long runs of {value:g} look like dropouts; if they were not measured, make them NaN"
        for value in java_class("Jobs").dropouts(view(values))
    ]
