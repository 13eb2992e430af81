"""Turns an axis of times into calendar modes, and results back into the input's form."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from thresh._forms import Array, Form, unpack
from thresh._jobs import run

Cycles = str | Sequence[str] | None


class _FoldedForm(Form):
    """Has the folded tensor's modes, and wraps its values as the flat input was."""

    def __init__(self, flat: Form, found: dict[str, Any], offsets: Array) -> None:
        import pandas as pd

        self._flat, self._offsets = flat, offsets
        self.names, self.labels = list(flat.names), list(flat.labels)
        times = slice(found["mode"], found["mode"] + 1)
        self.names[times] = found["names"]
        self.labels[times] = [
            pd.Index(labels, name=name)
            for name, labels in zip(found["names"], found["labels"], strict=True)
        ]

    def wrap(self, values: Array) -> Any:
        return self._flat.wrap(values.take(self._offsets))


def unpack_folded(x: Any, cycles: Cycles) -> tuple[Array, Form]:
    """Like `unpack`, folded by these cycles if there are any."""
    values, form = unpack(x)
    if cycles is None:
        return values, form
    names = cycles.split(",") if isinstance(cycles, str) else list(map(str, cycles))
    try:
        found = run("FoldJobs", "fold", values, form.axes(), names)
    except ValueError as error:
        if "column of dates" not in str(error):
            raise
        raise ValueError("fold needs a cycle, and times as the labels of one axis") from None
    folded = found["values"].astype(np.result_type(values, np.float32)).reshape(found["shape"])
    return folded, _FoldedForm(form, found, found["offsets"].astype(int).reshape(values.shape))
