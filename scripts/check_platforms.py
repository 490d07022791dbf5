"""Asks pip's resolver whether every dependency has a wheel on each platform that we name."""

import subprocess
import sys
import tempfile
from typing import NamedTuple

from requirements import NEWEST_PYTHON, OLDEST_PYTHON, requirements


class Platform(NamedTuple):
    system: str
    version: int  # of macOS, or the minor one of glibc
    machine: str
    python: str

    def __str__(self) -> str:
        system = "macOS " if self.system == "darwin" else "Linux with glibc 2."
        return f"{system}{self.version} on {self.machine}, Python {self.python}"

    def wheel_tags(self) -> list[str]:
        if self.system == "darwin":  # pip adds the older versions itself
            return [f"macosx_{self.version}_0_{self.machine}"]
        versions = ["2014", *(f"_2_{minor}" for minor in range(17, self.version + 1))]
        return [f"manylinux{version}_{self.machine}" for version in versions]


# The corners of the table in docs/development.md.
PLATFORMS = [
    Platform("linux", 28, "x86_64", OLDEST_PYTHON),
    Platform("linux", 28, "x86_64", NEWEST_PYTHON),
    Platform("linux", 28, "aarch64", OLDEST_PYTHON),
    Platform("linux", 28, "aarch64", NEWEST_PYTHON),
    Platform("darwin", 12, "arm64", OLDEST_PYTHON),
    Platform("darwin", 12, "arm64", "3.13"),
    Platform("darwin", 14, "arm64", NEWEST_PYTHON),
    Platform("darwin", 12, "x86_64", OLDEST_PYTHON),
    Platform("darwin", 12, "x86_64", "3.13"),
    Platform("darwin", 15, "x86_64", NEWEST_PYTHON),
]


def resolves(platform: Platform) -> bool:
    # pip would read the markers for this machine.
    there = {
        "sys_platform": platform.system,
        "platform_machine": platform.machine,
        "python_version": platform.python,
    }
    wanted = [r for r in requirements() if not r.marker or r.marker.evaluate(there)]
    with tempfile.TemporaryDirectory() as unused:
        command = [sys.executable, "-m", "pip", "install", "-qq", "--dry-run"]
        command += ["--disable-pip-version-check", "--only-binary=:all:", f"--target={unused}"]
        command += [f"--python-version={platform.python}"]
        command += [f"--platform={tag}" for tag in platform.wheel_tags()]
        return subprocess.call([*command, *(f"{r.name}{r.specifier}" for r in wanted)]) == 0


if __name__ == "__main__":
    failed = [str(platform) for platform in PLATFORMS if not resolves(platform)]
    if failed:
        sys.exit("fastsim can't be installed on:\n" + "\n".join(failed))
    print(f"the dependencies resolve on {len(PLATFORMS)} platforms")
