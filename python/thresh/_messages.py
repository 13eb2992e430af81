"""Java's errors and warnings, in Python's terms."""

import inspect
import re
import warnings
from collections.abc import Iterable
from typing import Any

import jpype

_WORDS = (
    (r"--method (\w+)", r'method="\1"'),
    (r"--([a-z]+(?:-[a-z]+)*)", lambda option: option[1].replace("-", "_")),
    (r"'thresh (\w+)'", r"thresh.\1"),
    (r"max-iterations", "max_iterations"),
    (r" \(java\.[\w.]+: .*\)$", ""),
)


class ThreshWarning(UserWarning):
    """A reason to doubt a result, or to look at its input again."""


def in_python_terms(message: str) -> str:
    for pattern, replacement in _WORDS:
        message = re.sub(pattern, replacement, message)
    return message


def python_error(thrown: Any) -> Exception:
    message = in_python_terms(str(thrown.getMessage()))
    if isinstance(thrown, jpype.JClass("dev.thresh.BadInputException")):
        return ValueError(message)
    if isinstance(thrown, jpype.JClass("java.lang.OutOfMemoryError")):
        return MemoryError("Thresh ran out of memory; use a smaller input")
    if any(isinstance(thrown, jpype.JClass(f"java.io.{k}IOException")) for k in ("", "Unchecked")):
        return OSError(message)
    return RuntimeError(f"internal error in Thresh: {thrown.stacktrace()}")


def warn(messages: Iterable[str]) -> tuple[str, ...]:
    """Issues each message at the line that called Thresh, and returns them as issued."""
    issued = tuple(map(in_python_terms, messages))
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in issued:
        warnings.warn(message, ThreshWarning, stacklevel=level)
    return issued
