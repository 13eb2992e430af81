"""What only a process of its own can show. Each has no Java on its path."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent

import pytest
from numpy.testing import assert_array_equal

import thresh

PRELUDE = """
import gc, multiprocessing, os, signal, sys, threading
import numpy as np, jpype, thresh
x = np.multiply.outer(np.outer(range(1, 21), range(2, 22)), np.arange(3.0, 23))
"""


def run(code):
    environment = {**os.environ, "PATH": "", "JAVA_HOME": ""}
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + dedent(code)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_threads_get_the_same_answer(spiked):
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda n: thresh.decompose(spiked, threads=n).sparse, [1, 2, 3])
    for other in others:
        assert_array_equal(other, first)


def test_ctrl_c_ends_the_work_and_leaves_python_usable():
    printed = run("""
        class Terminal:
            def write(self, text):
                if "iteration" in text:
                    os.kill(os.getpid(), signal.SIGINT)
            def flush(self): pass

        noise = np.random.default_rng(0).random((200, 200, 100))
        sys.stderr = Terminal()
        try:
            thresh.decompose(noise, "snn", tolerance=1e-15, max_iterations=10**6, progress=True)
        except KeyboardInterrupt:
            sys.stderr = sys.__stderr__
            print("interrupted")
        print(thresh.decompose(x).ranks)
    """)
    assert printed == ["interrupted", "(1, 1, 1)"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_workers_run_unless_forked_from_a_jvm_and_then_say_why():
    printed = run("""
        def in_worker(start):
            with multiprocessing.get_context(start).Pool(1) as pool:
                try:
                    print(pool.apply(thresh.decompose, [x]).ranks)
                except RuntimeError as error:
                    print(error)

        in_worker("fork")
        result = thresh.decompose(x)
        in_worker("fork")
        sys.stdout.flush()
        if os.fork() == 0:
            del result
            ballast = [(np.ones(10**7), gc.collect()) for _ in range(5)]
            sys.exit(7)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
        in_worker("spawn")
    """)
    assert '"spawn"' in printed.pop(1) and printed == ["(1, 1, 1)", "7", "(1, 1, 1)"]


def test_a_jvm_that_is_running_is_joined_if_it_is_new_enough():
    start = """
        library = next(thresh._jvm.HOME.glob("runtime/*/server/*jvm.*"))
        jpype.startJVM("--enable-native-access=ALL-UNNAMED", jvmpath=library)
    """
    assert run(start + "    print(thresh.decompose(x).ranks)") == ["(1, 1, 1)"]
    printed = run(f"""{start}
        jpype.getJVMVersion = lambda: (17, 0, 1)
        try:
            thresh.decompose(x)
        except RuntimeError as error:
            print(error)
    """)
    assert "already runs Java 17" in printed[0]
