"""Reads the `.wa` files of SemEval's interpretable similarity task."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from fastsim._storage import PathLike
from fastsim.resources._lines import parse_lines

_Chunk = tuple[int, ...]  # word numbers, from 1
_NO_CHUNK = (0,)


@dataclass
class ChunkAlignment:
    """Two sentences cut into chunks, with a score from 0 to 5 for each aligned pair of chunks."""

    sentences: list[list[str]] = field(default_factory=list)
    chunks: tuple[set[_Chunk], set[_Chunk]] = field(default_factory=lambda: (set(), set()))
    scores: dict[tuple[_Chunk, _Chunk], float] = field(default_factory=dict)

    @property
    def texts(self) -> list[str]:
        return [" ".join(words) for words in self.sentences]

    def cases(self) -> Iterator[tuple[str, str, float]]:
        """Every chunk of one sentence with every chunk of the other; 0 unless they are aligned."""
        for left in sorted(self.chunks[0]):
            for right in sorted(self.chunks[1]):
                yield self._text(0, left), self._text(1, right), self.scores.get((left, right), 0.0)

    def _text(self, side: int, chunk: _Chunk) -> str:
        return " ".join(self.sentences[side][number - 1] for number in chunk)


def read_chunk_alignments(path: PathLike) -> list[ChunkAlignment]:
    parser = _Parser()
    alignments = list(parse_lines(path, parser.feed))
    if parser.current is not None:
        raise ValueError(f"{path}: the file ends before the last </sentence>")
    if not alignments:
        raise ValueError(f"{path}: no <sentence> found; expected a .wa file of chunk alignments")
    return alignments


class _Parser:
    """The format looks like XML, but escapes nothing, so it is read line by line."""

    def __init__(self) -> None:
        self.current: ChunkAlignment | None = None
        self._section = ""

    def feed(self, line: str) -> ChunkAlignment | None:
        """Returns an alignment when its last line is read."""
        line, current = line.strip(), self.current
        if current is None:
            if not line.startswith("<sentence"):
                raise ValueError("expected <sentence>")
            self.current = ChunkAlignment()
        elif self._section:
            if line == f"</{self._section}>":
                self._section = ""
            elif self._section == "alignment":
                _add_link(current, line)
        elif line in ("<source>", "<translation>", "<alignment>"):
            self._section = line[1:-1]
        elif line.startswith("//") and len(current.sentences) < 2:
            current.sentences.append(line[2:].split())
        elif line == "</sentence>":
            self.current = None
            return current
        else:
            raise ValueError("expected <source>, <translation>, <alignment> or </sentence>")
        return None


def _add_link(alignment: ChunkAlignment, line: str) -> None:
    if len(alignment.sentences) != 2:
        raise ValueError("expected two sentences, each on a line after '//', before the alignment")
    try:
        link, _, score, *_ = line.split("//")
        left, right = (tuple(map(int, side.split())) for side in link.split("<==>"))
        value = 0.0 if score.strip() == "NIL" else float(score)
    except ValueError:
        raise ValueError("expected a link such as '1 2 <==> 3 // EQUI // 5 // comment'") from None
    if not 0 <= value <= 5:
        raise ValueError(f"expected a score from 0 to 5, got {score.strip()}")
    for side, chunk in enumerate((left, right)):
        if chunk != _NO_CHUNK:
            length = len(alignment.sentences[side])
            if not chunk or not 1 <= min(chunk) <= max(chunk) <= length:
                raise ValueError(f"expected word numbers from 1 to {length}, got {list(chunk)}")
            alignment.chunks[side].add(chunk)
    alignment.scores[left, right] = value
