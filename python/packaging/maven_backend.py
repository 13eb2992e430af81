"""The build backend (PEP 517) through which `pip install` has Maven build the wheel."""

import shutil
import subprocess
from pathlib import Path


class UnsupportedOperation(Exception):
    """PEP 517's way to say that there is no source distribution."""


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    maven = shutil.which("mvn")
    if maven is None:
        raise SystemExit("Building Thresh needs Maven (mvn) and a JDK 25. Its wheel needs neither.")
    skipped = ["-Dmaven.test.skip", "-Dmaven.javadoc.skip", "-Dmaven.source.skip"]
    modules = ["-pl", "!thresh-bench"]
    subprocess.run([maven, "-B", "-q", "-Pdist", *modules, *skipped, "package"], check=True)
    wheel = max(Path("target").glob("*.whl"), key=lambda file: file.stat().st_mtime)
    shutil.copy(wheel, wheel_directory)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("build a wheel, or install from the repository's URL")
