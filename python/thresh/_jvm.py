"""The process's one Java virtual machine, which starts on first use."""

import ctypes
import gc
import os
import re
import shlex
import sys
import threading
import weakref
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import jpype
import jpype.config

HOME = Path(__file__).parent / "_home"
JAVA_VERSION = 25

_lock = threading.Lock()
_started: Future[None] | None = None
_forked = False
_handles: "weakref.WeakSet[Handle]" = weakref.WeakSet()
_inherited: list[object] = []


class Handle:
    """A Java object that outlives a call, with the arrays whose memory it refers to."""

    def __init__(self, value: Any, *arrays: object) -> None:
        self._value = value
        self._arrays = arrays
        _handles.add(self)

    @property
    def value(self) -> Any:
        _require_jvm()
        return self._value


def java_class(name: str) -> Any:
    """A class of the package `dev.thresh.cli.python`."""
    _require_jvm()
    return jpype.JClass(f"dev.thresh.cli.python.{name}")


def _require_jvm() -> None:
    global _started
    if _forked:
        raise RuntimeError(
            "Thresh cannot run in a process that was forked after its JVM had started, since a JVM "
            'does not survive a fork; use multiprocessing.get_context("spawn"), or threads'
        )
    with _lock:
        if _started is None:
            # A JVM starts only once, so this is kept from the thread that Ctrl-C interrupts.
            starter = ThreadPoolExecutor(1)
            _started = starter.submit(_start)
            starter.shutdown(wait=False)
    while not _started.done():
        wait([_started], timeout=0.1)
    _started.result()


def _start() -> None:
    jars = sorted(str(jar) for jar in (HOME / "lib").glob("*.jar"))
    if not jars:
        raise RuntimeError(f"{HOME} holds no jars; install Thresh from its wheel")
    if jpype.isJVMStarted():
        _join(jars)
    else:
        _launch(jars)
    jpype.JClass("dev.thresh.cli.python.Jobs").warmUp().start()
    jpype.JClass("java.lang.Thread").detach()


def _join(jars: list[str]) -> None:
    version = jpype.getJVMVersion()[0]
    if version < JAVA_VERSION:
        raise RuntimeError(
            f"this process already runs Java {version}, and Thresh needs {JAVA_VERSION}; "
            "call Thresh before the other library starts Java, or in a process of its own"
        )
    for jar in jars:
        jpype.addClassPath(jar)


def _launch(jars: list[str]) -> None:
    library = {"win32": "bin/server/jvm.dll", "darwin": "lib/server/libjvm.dylib"}.get(
        sys.platform, "lib/server/libjvm.so"
    )
    if _is_loaded(Path(library).name):
        raise RuntimeError(
            "another library has started Java in this process without JPype; "
            "call Thresh in a process of its own"
        )
    # Nothing needs a shutdown, and one crashes if faulthandler has removed the JVM's handlers.
    jpype.config.onexit = False
    jpype.startJVM(*_options(), jvmpath=HOME / "runtime" / library, classpath=jars, interrupt=False)


def _options() -> list[str]:
    """The command's, less those that put off compiling, which suit only a short life."""
    lines = (HOME / "libexec" / "jvm.options").read_text().splitlines()
    delay = re.compile(r"CompileThresholdScaling,.*,[1-9][\d.]*$")
    options = [line for line in lines if line.startswith("-") and not delay.search(line)]
    # -Xrs leaves Ctrl-C, and the signals that end a process, to Python.
    return [*options, "-Xrs", *shlex.split(os.environ.get("THRESH_JAVA_OPTIONS", ""))]


def _is_loaded(library: str) -> bool:
    if not hasattr(os, "RTLD_NOLOAD"):
        return False
    try:
        ctypes.CDLL(library, os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


def _after_fork() -> None:
    """Keeps a child from entering the JVM, where it would wait for threads that it has not got."""
    global _forked, _lock
    _lock = threading.Lock()
    if _started is None and not jpype.isJVMStarted():
        return
    _forked = True
    jpype.config.onexit = False
    # JPype has Java collect its garbage when Python does, and calls Java to free an object.
    gc.callbacks[:] = [call for call in gc.callbacks if call is not jpype._jpype._collect]
    _inherited.extend(handle._value for handle in _handles)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
