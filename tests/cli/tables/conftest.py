from contextlib import closing

import pytest

from fastsim._reading import stream
from fastsim.cli.tables import _records
from fastsim.cli.tables._options import ReadOptions
from fastsim.cli.tables._reader import Reader


class Read:
    def __init__(self, inputs, options, rejects=None):
        self.notes = []
        with closing(Reader(inputs, options, rejects=rejects, report=self.notes.append)) as reader:
            self.batch = reader.read_all()
        self.texts = list(zip(*(column.to_pylist() for column in self.batch.texts), strict=True))
        self.lines = self.batch.lines.tolist()
        self.names = self.batch.table.column_names


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Reads a file, which is first written if `content` is given."""
    monkeypatch.chdir(tmp_path)

    def read_file(name, content=None, *, rejects=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        options.setdefault("may_guess_encoding", True)
        return Read([name] if isinstance(name, str) else name, ReadOptions(**options), rejects)

    return read_file


@pytest.fixture
def small_chunks(monkeypatch):
    """Puts chunk boundaries everywhere in small files."""

    def set_size(size, limit=None):
        monkeypatch.setattr(stream, "CHUNK_BYTES", size)
        if limit:
            monkeypatch.setattr(_records, "MAX_RECORD_BYTES", limit)

    return set_size
