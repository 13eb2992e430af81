"""The `thresh` command of the wheel. It stands outside the package, so as not to import NumPy."""

import os
import signal
import subprocess
import sys
from pathlib import Path


def main() -> None:
    launchers = Path(__file__).parent / "thresh" / "_home" / "bin"
    if os.name == "nt":
        sys.exit(subprocess.call([launchers / "thresh.cmd", *sys.argv[1:]]))
    # The launcher needs Bash and a few standard tools, whatever the caller's PATH.
    path = os.pathsep.join(filter(None, [os.environ.get("PATH"), os.defpath]))
    # Python ignores this signal, and the launcher's pipelines would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    command = ["bash", str(launchers / "thresh"), *sys.argv[1:]]
    os.execvpe("bash", command, os.environ | {"PATH": path})
