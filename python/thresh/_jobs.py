"""Calls into Java: arrays go by address, and Python waits without the GIL."""

import atexit
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jpype
import numpy as np
from numpy.typing import NDArray

from thresh._jvm import Handle, java_class
from thresh._messages import python_error

_STEP_MS = 100
_CANCEL_MS = 700
_QUIET_SECONDS = 1

# Cancelled jobs that are still inside a long native call, and so still need their arrays.
_lingering: set[Handle] = set()


def run(owner: Any, method: str, *arguments: Any, progress: bool | None = None) -> Any:
    """Runs the job that a method of a class, by name, or of a `Handle` makes of the arguments."""
    with _python_errors():
        target = java_class(owner) if isinstance(owner, str) else owner.value
        job = getattr(target, method)(*map(view, arguments))
        _lingering.difference_update([old for old in list(_lingering) if old.value.hasEnded(0)])
        try:
            job.start()
            _wait(job, method, _is_watched() if progress is None else progress)
        except BaseException:
            _lingering.add(Handle(job, owner, arguments))
            job.cancel()
            job.hasEnded(_CANCEL_MS)
            raise
        return plain(job.result())


def view(value: Any) -> Any:
    """Java's view of an array; anything else is left to JPype."""
    if not isinstance(value, np.ndarray):
        return value
    if not (value.flags.c_contiguous and value.dtype.isnative):
        raise AssertionError("Java reads only C-contiguous arrays in native byte order")
    with _python_errors():
        return java_class("NumpyArray")(value.ctypes.data, value.dtype.name, value.shape)


def plain(value: Any) -> Any:
    """Python's own form of Java's maps, lists, arrays, text and numbers."""
    if isinstance(value, jpype.JArray):
        array: NDArray[np.float64] = np.array(value)
        return array
    if isinstance(value, jpype.JClass("java.util.Map")):
        return {str(key): plain(value[key]) for key in value}
    if isinstance(value, jpype.JClass("java.util.List")):
        return [plain(item) for item in value]
    for java, python in (("String", str), ("Boolean", bool)):
        if isinstance(value, jpype.JClass(f"java.lang.{java}")):
            return python(value)
    for number in (int, float):
        if isinstance(value, number):
            return number(value)
    return value


@contextmanager
def scratch(name: str) -> Iterator[Path]:
    """A path in a new folder, for what Java reads and writes only as a file."""
    with TemporaryDirectory(prefix="thresh-") as folder:
        file = Path(folder, name)
        try:
            yield file
        except ValueError as error:
            raise ValueError(str(error).removeprefix(f"{file}: ")) from None


def save(content: bytes, path: str | os.PathLike[str]) -> None:
    """Writes a file whole or not at all."""
    with TemporaryDirectory(prefix=".thresh-", dir=Path(path).parent) as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(content)
        draft.replace(path)


def thread_count(threads: int | None) -> int:
    return int(java_class("Jobs").processors()) if threads is None else int(threads)


@contextmanager
def _python_errors() -> Iterator[None]:
    try:
        yield
    except jpype.JException as thrown:
        raise python_error(thrown) from None


def _wait(job: Any, name: str, progress: bool) -> None:
    # A notebook paints standard error red.
    out = sys.stdout if _is_notebook() else sys.stderr
    began, width = time.monotonic(), 0
    try:
        while not job.hasEnded(_STEP_MS):
            seconds = time.monotonic() - began
            if progress and seconds >= _QUIET_SECONDS:
                line = f"thresh {name}: {seconds:.0f} s  {job.status()}"
                width = max(width, len(line))
                print(f"\r{line:{width}}", end="", file=out, flush=True)
    finally:
        if width:
            print(f"\r{'':{width}}\r", end="", file=out, flush=True)


def _is_notebook() -> bool:
    return type(sys.stdout).__module__.startswith("ipykernel")


def _is_watched() -> bool:
    terminal = sys.stderr is not None and sys.stderr.isatty()
    return threading.current_thread() is threading.main_thread() and (terminal or _is_notebook())


@atexit.register
def _await_lingering() -> None:
    """Python is about to free their arrays."""
    for job in list(_lingering):
        while not job.value.hasEnded(_STEP_MS):
            pass


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: atexit.unregister(_await_lingering))
