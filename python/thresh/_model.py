"""Saved models, and new samples split against them."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from thresh._decomposition import Decomposition
from thresh._display import Result
from thresh._folding import Cycles, unpack_folded
from thresh._forms import Array, Data, Form
from thresh._jobs import plain, run, save, scratch, thread_count
from thresh._jvm import Handle
from thresh._messages import warn

if TYPE_CHECKING:
    import pandas as pd


class Model(Result):
    """A low-rank tensor in factored form: the content of a `model.npz`."""

    def __init__(self, content: bytes) -> None:
        self._content = content

    @classmethod
    def from_tucker(cls, core: ArrayLike, factors: Sequence[ArrayLike]) -> Model:
        """The model of a core and one matrix of length x rank for each mode."""
        return cls._from_arrays(factors, core=core)

    @classmethod
    def from_cp(cls, weights: ArrayLike, factors: Sequence[ArrayLike]) -> Model:
        """The model of each component's weight and one matrix of length x rank for each mode."""
        return cls._from_arrays(factors, weights=weights)

    @classmethod
    def _from_arrays(cls, factors: Sequence[ArrayLike], **arrays: Any) -> Model:
        arrays |= {f"factor_{mode}": factor for mode, factor in enumerate(factors)}
        floats: dict[str, Any] = {k: np.ascontiguousarray(v, float) for k, v in arrays.items()}
        file = io.BytesIO()
        np.savez(file, format_version=1, **floats)
        model = cls(file.getvalue())
        _ = model.shape  # Refuses arrays that do not match.
        return model

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._summary["shape"])

    @property
    def ranks(self) -> tuple[int, ...]:
        return tuple(self._summary["ranks"])

    @property
    def core(self) -> Array:
        """The core of a Tucker model."""
        return self._array("core")

    @property
    def weights(self) -> Array:
        """The weights of a CP model's components."""
        return self._array("weights")

    @property
    def factors(self) -> list[Array]:
        """One matrix of length x rank for each mode."""
        return [self._array(f"factor_{mode}") for mode in range(len(self.shape))]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file that `thresh project` and `load` read, whole or not at all."""
        save(self._content, path)

    def reconstruct(self) -> Array:
        """The whole tensor."""
        values = np.empty(self.shape)
        run(self._java, "reconstruct", values)
        return values

    def project(
        self,
        x: Data,
        sample_mode: int | str = 0,
        *,
        fold: Cycles = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> Projection[Data]:
        """Splits new samples, which lie along `sample_mode`, without refitting the model.

        `fold` is as for `decompose`, and `sample_mode` is then a mode of the folded tensor.
        """
        values, form = unpack_folded(x, fold)
        if values.ndim != len(self.shape):
            raise ValueError(
                f"the samples have the shape {values.shape} and the model {self.shape}; "
                "keep the sample mode, even for a single sample"
            )
        mode = form.mode(sample_mode)
        self._check_labels(form, mode)
        found = run(self._java, "project", values, mode, thread_count(threads), progress=progress)
        return Projection(found, values, form, mode)

    def _check_labels(self, form: Form, sample_mode: int) -> None:
        """Entries are matched by position, so labels that say otherwise are refused."""
        names = self._summary["names"]
        for mode, given in enumerate(form.axes()):
            if given and given[0] and given[0] in names and given[0] != names[mode]:
                raise ValueError(f"the model's modes are {names}; transpose the samples to match")
            known = [] if mode == sample_mode else self._summary["labels"][mode]
            for ours, theirs in zip(known, given[1:], strict=False):
                if ours != theirs:
                    raise ValueError(
                        f"{form.name(mode)} has {theirs!r} where the model has {ours!r}; "
                        "reorder it, or pass x.to_numpy() to match entries by position"
                    )

    @cached_property
    def _java(self) -> Handle:
        with scratch("model.npz") as file:
            file.write_bytes(self._content)
            return Handle(run("Jobs", "load", str(file)))

    @cached_property
    def _summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = plain(self._java.value.summary())
        return summary

    def _array(self, name: str) -> Array:
        with np.load(io.BytesIO(self._content)) as arrays:
            if name not in arrays:
                raise AttributeError(
                    f"this model has no {name}: Tucker has a core and factors, "
                    "CP has weights and factors, and a t-SVD has neither"
                )
            return np.asarray(arrays[name])

    def __getstate__(self) -> dict[str, Any]:
        return {"_content": self._content, "_summary": self._summary, "warnings": self.warnings}

    def _facts(self) -> dict[str, object]:
        return {"shape": self.shape, "ranks": self.ranks}


class Projection(Decomposition[Data]):
    """New samples split against a model's fixed factors."""

    def __init__(self, found: dict[str, Any], values: Array, form: Form, mode: int) -> None:
        super().__init__(found["parts"], values, form, f"model.project(x, sample_mode={mode})")
        self._fits = found["samples"].reshape(values.shape[mode], -1)
        self.sample_mode = mode
        self.coefficients: Array = found["coefficients"].reshape(values.shape[mode], -1)

    @cached_property
    def samples(self) -> pd.DataFrame:
        """How each sample fits: an `anomaly` of about 1 is ordinary."""
        import pandas as pd

        columns = ["anomaly", "outlier_share", "noise_level", "observed", "determined"]
        table = pd.DataFrame(self._fits, self._form.labels[self.sample_mode], columns)
        return table.astype({"observed": int, "determined": bool})


def load(path: str | os.PathLike[str]) -> Model:
    """Reads a `model.npz`, or the one in a folder of results."""
    model = Model(read_model(path))
    model.warnings = warn(model._summary["doubts"])
    return model


def read_model(path: str | os.PathLike[str]) -> bytes:
    file = Path(path)
    return (file / "model.npz" if file.is_dir() else file).read_bytes()
