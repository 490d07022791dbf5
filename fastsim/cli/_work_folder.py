"""The private folder in which `dedupe` keeps its work, and what a resumed run must find there."""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fastsim._errors import ResultTooLargeError
from fastsim._large.disk import private_write
from fastsim.cli._parser import Options
from fastsim.cli.tables._destination import STDOUT, is_plain_file
from fastsim.cli.tables._options import FileError

SUFFIX = ".fastsim-work"
_SETTINGS = "settings.json"


def work_path(options: Options) -> Path | None:
    """None if there is no place where a later run would look."""
    has_file = options.output != STDOUT and is_plain_file(options.output)
    if options.work_dir:
        name = os.path.basename(options.output) if has_file else "dedupe"
        return Path(options.work_dir, f".{name}{SUFFIX}")
    folder, name = os.path.split(options.output)
    return Path(folder, f".{name}{SUFFIX}") if has_file else None


def spool_folder(options: Options) -> str | None:
    """Where a pipe's rows wait. The usual temporary folder may lie in memory."""
    if options.work_dir:
        os.makedirs(options.work_dir, 0o700, exist_ok=True)
    return options.work_dir or None


class WorkFolder:
    def __init__(self, path: Path) -> None:
        self.path, file = path, path / _SETTINGS
        #: What the run that left the work has noted.
        self.noted: dict[str, Any] = json.loads(file.read_bytes()) if file.exists() else {}

    def agree(self, **settings: Any) -> None:
        """Notes the settings, or refuses one that an earlier run has noted otherwise."""
        settings = json.loads(json.dumps(settings))
        for name, value in settings.items():
            if self.noted.get(name, value) != value:
                raise FileError(
                    f"{self.path}: can't resume, since the {name.replace('_', ' ')} changed; "
                    "drop --resume to start again"
                )
        self.noted |= settings
        with private_write(self.path / _SETTINGS) as file:
            file.write(json.dumps(self.noted).encode())


@contextlib.contextmanager
def work_folder(options: Options) -> Iterator[WorkFolder]:
    """It goes when the block succeeds, and else stays for --resume."""
    if (path := work_path(options)) is None:
        with tempfile.TemporaryDirectory(SUFFIX) as temporary:
            yield WorkFolder(Path(temporary))
        return
    path.mkdir(0o700, exist_ok=True)
    with _locked(path):
        # A file that starts with a dot was being written when a run was killed.
        for file in path.glob(".*" if options.resume else "*"):
            file.unlink()
        try:
            yield WorkFolder(path)
        except ResultTooLargeError:  # the same settings would fail again
            shutil.rmtree(path)
            raise
        except (OSError, MemoryError, KeyboardInterrupt):
            options.report(f"the finished work is in {path}; add --resume to go on from it")
            raise
        except Exception:
            options.report(f"the work files are still in {path}")
            raise
        shutil.rmtree(path)


def remove_stopped_work(options: Options) -> None:
    """Once the output is written, the texts that an earlier run left for it are of no use."""
    if options.output != STDOUT and (path := work_path(options)) and (path / _SETTINGS).exists():
        with contextlib.suppress(FileError), _locked(path):
            shutil.rmtree(path)


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        status = os.fstat(descriptor)
        if status.st_uid != os.getuid():
            raise FileError(f"{path} belongs to another user; choose another --work-dir")
        if stat.S_IMODE(status.st_mode) & 0o077:
            os.fchmod(descriptor, 0o700)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise FileError(f"{path}: another run is working there") from None
        except OSError:
            pass  # some network file systems have no locks
        yield
    finally:
        os.close(descriptor)
