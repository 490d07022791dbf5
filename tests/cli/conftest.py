from typing import NamedTuple

import pytest

from fastsim.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def error(self):
        """The one line of a run that failed."""
        lines = [line for line in self.err.splitlines() if line.startswith("fastsim: error: ")]
        assert self.status != 0 and len(lines) == 1 and self.err.endswith(lines[0] + "\n"), self
        return lines[0]


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    return run_command
