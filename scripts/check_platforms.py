"""Asks uv's resolver whether every dependency has a wheel on each platform that we name."""

import os
import subprocess
import sys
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

    def triple(self) -> str:
        machine = self.machine.replace("arm64", "aarch64")
        system = "apple-darwin" if self.system == "darwin" else f"manylinux_2_{self.version}"
        return f"{machine}-{system}"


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
    # Not pip, which reads the markers of dependencies for this machine.
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--only-binary=:all:", "-"]
    command += [f"--python-version={platform.python}", f"--python-platform={platform.triple()}"]
    done = subprocess.run(
        command,
        input="\n".join(map(str, requirements())),
        text=True,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{platform.version}.0"},
    )
    return done.returncode == 0


if __name__ == "__main__":
    failed = [str(platform) for platform in PLATFORMS if not resolves(platform)]
    if failed:
        sys.exit("fastsim can't be installed on:\n" + "\n".join(failed))
    print(f"the dependencies resolve on {len(PLATFORMS)} platforms")
