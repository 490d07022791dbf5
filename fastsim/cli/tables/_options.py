"""What a command wants from its input, and what the user says about the files."""

from __future__ import annotations

from dataclasses import dataclass

from fastsim._reading.stream import FileError as FileError

FORMATS = ("tsv", "csv", "jsonl", "json", "parquet", "xlsx")
INPUT_FORMATS = (*FORMATS, "arrow")


class Caution(str):
    """A note that rows were left out, or may be misread. It is shown even under --quiet."""


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Each `None` is found from the file. Columns are names, or numbers from 1.

    `columns_flag` is the flag that errors name for choosing `columns`. Without `other_columns`,
    those that were not chosen may come as nulls, where that saves reading them. The last
    `list_columns` of the text columns may hold a list of texts in each row.
    """

    text_count: int = 2
    list_columns: int = 0
    needs_gold: bool = False
    columns: tuple[str, ...] | None = None
    columns_flag: str = "--columns"
    #: The one text, if `columns` is not given and the file has a column of this name.
    preferred_column: str | None = None
    #: Whether a text column may hold chats or other nested values, whose texts are then joined.
    joins_turns: bool = False
    gold: str | None = None
    group: str | None = None
    header: bool | None = None
    format: str | None = None
    delimiter: str | None = None
    quoted: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    skip_lines: int = 0
    keep_blank_rows: bool = False
    parallel: bool = False
    other_columns: bool = True
    on_error: str = "raise"
    #: For a run that writes no text of the file, except as the file's own bytes.
    may_guess_encoding: bool = False
    #: For a run that holds all the texts, which a small compressed file could make too many.
    holds_rows: bool = False
    #: For a run that takes the rows whole, and so chooses no text.
    whole_rows: bool = False


@dataclass(frozen=True, kw_only=True)
class WriteOptions:
    """`decimals` applies to added float columns in text formats; `None` keeps every digit.

    `no_number` stands for their nulls in CSV and TSV.
    """

    format: str | None = None
    header: bool | None = None
    decimals: int | None = 4
    no_number: str = "nan"
    safe_csv: bool = False
    raw_text: bool = False


@dataclass(frozen=True)
class Dialect:
    """How a delimited file separates its cells. With no delimiter, a line is one cell."""

    delimiter: str | None
    quoted: bool


@dataclass(frozen=True)
class Spelling:
    """What it takes to write a text file's rows back as they were.

    `opening` is the header of a delimited file, or the space before an item of a JSON array.
    `guessed` names the file if its encoding is a guess.
    """

    encoding: str = "utf-8"
    has_mark: bool = False
    newline: str = "\n"
    opening: str | None = None
    guessed: str | None = None

    def check_letters(self) -> None:
        if self.guessed:
            raise FileError(
                f"{self.guessed}: it is not UTF-8, and a guess could write wrong letters; name its "
                "encoding, as in --encoding cp1252 for Western Windows or cp1250 for Central Europe"
            )
