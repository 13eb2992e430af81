"""Takes the numbers out of arrays, pandas and xarray objects, and puts their labels back."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

Array = NDArray[Any]
Data = TypeVar("Data", bound="Array | pd.DataFrame | pd.Series[Any] | xr.DataArray")

_LONGEST_MODE = 2**31 - 1


class Form:
    """What a bare array has besides its numbers: no names and no labels."""

    def __init__(self, x: Any) -> None:
        order = np.ndim(x)
        self.names: list[Any] = [None] * order
        self.labels: list[Any] = [None] * order

    def wrap(self, values: Array) -> Any:
        """The values, as an object of the input's kind."""
        return values

    def restore(self, x: Any, values: Array, changed: Array) -> Any:
        """Like `wrap`, in the input's own types; `values` has the input's numbers if unchanged."""
        return self.wrap(_merged(x, values, changed))

    def name(self, mode: int) -> str:
        return f"mode_{mode}" if self.names[mode] is None else str(self.names[mode])

    def mode(self, mode: int | str) -> int:
        """The number of a mode that is given by its name, or by a number that may be negative."""
        order = len(self.names)
        if isinstance(mode, str) and mode in self.names:
            return self.names.index(mode)
        if isinstance(mode, str) or not -order <= mode < order:
            modes = [k if name is None else name for k, name in enumerate(self.names)]
            raise ValueError(f"there is no mode {mode!r}; the modes are {modes}")
        return int(mode) % order

    def labels_at(self, mode: int, indices: Array) -> Any:
        return indices if self.labels[mode] is None else self.labels[mode][indices]

    def axes(self) -> list[list[str]]:
        """Each mode's name and then its labels, as text; empty for a mode without labels."""
        return [
            [] if labels is None else ["" if name is None else str(name), *_text(labels)]
            for name, labels in zip(self.names, self.labels, strict=True)
        ]


class _MaskedForm(Form):
    def wrap(self, values: Array) -> Any:
        return np.ma.array(values)


class _XarrayForm(Form):
    def __init__(self, x: Any) -> None:
        self.names = list(x.dims)
        self.labels = [x.get_index(name).to_flat_index() for name in x.dims]
        self.coords, self.variable, self.attrs = x.coords.copy(), x.name, dict(x.attrs)

    def wrap(self, values: Array) -> Any:
        import xarray as xr

        return xr.DataArray(values, self.coords, self.names, self.variable, dict(self.attrs))


class _PandasForm(Form):
    def __init__(self, x: Any) -> None:
        self.indexes = [axis.copy() for axis in x.axes]
        self.names = [axis.name for axis in x.axes]
        self.labels = [axis.to_flat_index() for axis in x.axes]
        self.variable = x.name if x.ndim == 1 else None

    def wrap(self, values: Array) -> Any:
        import pandas as pd

        if values.ndim == 1:
            return pd.Series(values, self.indexes[0], name=self.variable, copy=False)
        return pd.DataFrame(values, self.indexes[0], self.indexes[1], copy=False)

    def restore(self, x: Any, values: Array, changed: Array) -> Any:
        import pandas as pd

        if x.ndim == 1:
            kept = x.to_numpy(getattr(x.dtype, "numpy_dtype", x.dtype), na_value=0)
            return self.wrap(_merged(kept, values, changed)).astype(x.dtype)
        columns = [x.iloc[:, k] for k in range(x.shape[1])]
        restored = [
            _PandasForm(column).restore(column, values[:, k], changed[:, k])
            for k, column in enumerate(columns)
        ]
        return pd.concat(restored, axis=1).set_axis(x.columns, axis=1)


def unpack(x: Any) -> tuple[Array, Form]:
    """The numbers as a C-contiguous array, with NaN where one is missing, and their form."""
    if is_a(x, "xarray", "Dataset"):
        raise ValueError("a Dataset holds several arrays; give one, or dataset.to_dataarray()")
    if is_a(x, "pandas", "DataFrame") or is_a(x, "pandas", "Series"):
        return _contiguous(_table_values(x)), _PandasForm(x)
    if is_a(x, "xarray", "DataArray"):
        return _contiguous(x.to_numpy()), _XarrayForm(x)
    if np.ma.isMaskedArray(x):
        values = _contiguous(x.data)
        if np.ma.is_masked(x):
            values = values.astype(np.result_type(values, np.float32))
            values[x.mask] = np.nan
        return values, _MaskedForm(x)
    values = _contiguous(x)
    return values, Form(values)


def is_a(x: object, module: str, name: str) -> bool:
    """Like isinstance, without importing a library that the caller has not."""
    return module in sys.modules and isinstance(x, getattr(sys.modules[module], name))


def _text(labels: Any) -> list[str]:
    # Of dates, pandas leaves out a time of day that none has.
    return list(map(str, labels.astype(str) if labels.dtype.kind == "M" else labels))


def _table_values(x: Any) -> Array:
    table = x.to_frame() if x.ndim == 1 else x
    others = [name for name, dtype in table.dtypes.items() if dtype.kind not in "biuf"]
    if others:
        raise ValueError(
            f"the columns {others[:5]} are not numeric; move labels to the index with set_index, "
            "or convert numbers with pandas.to_numeric"
        )
    own = np.result_type(bool, *{getattr(each, "numpy_dtype", each) for each in table.dtypes})
    if all(isinstance(each, np.dtype) for each in table.dtypes):
        return np.asarray(x.to_numpy(own))
    return np.asarray(x.to_numpy(np.result_type(own, np.float32), na_value=np.nan))


def _contiguous(x: Any) -> Array:
    values = np.asarray(x)
    if values.ndim == 0:
        raise ValueError(f"expected a dense array, not {type(x).__name__}")
    if values.size == 0 or max(values.shape) > _LONGEST_MODE:
        raise ValueError(f"each axis must have 1 to {_LONGEST_MODE} entries, not {values.shape}")
    if values.dtype.kind not in "biufO":
        raise ValueError(f"expected real numbers, not {values.dtype}")
    readable = values.dtype.kind != "O" and values.dtype.itemsize <= 8
    try:
        dtype = values.dtype.newbyteorder("=") if readable else np.dtype(float)
        return np.require(values, dtype, ["C", "ALIGNED"])
    except TypeError as error:
        raise ValueError(f"expected real numbers: {error}") from None


def _merged(x: Any, values: Array, changed: Array) -> Array:
    """The changed values in a copy of `x`, whose other entries may not all fit in a float."""
    kept = np.asarray(x)
    if kept.dtype == values.dtype or kept.dtype.kind == "O":
        return values
    new = values[changed].astype(float)
    if kept.dtype.kind == "b":
        new = new > 0.5
    elif kept.dtype.kind != "f":
        limits = np.iinfo(kept.dtype)
        # The greatest 64-bit integers round up to a float that is out of range.
        greatest = limits.max if limits.bits < 64 else np.nextafter(limits.max, 0)
        new = np.clip(np.rint(new), limits.min, greatest)
    merged = kept.copy()
    merged[changed] = new
    return merged
