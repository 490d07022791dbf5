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


@dataclass(frozen=True, kw_only=True)
class WriteOptions:
    """`decimals` applies to added float columns in text formats; `None` keeps every digit."""

    format: str | None = None
    header: bool | None = None
    decimals: int | None = 4
    safe_csv: bool = False


@dataclass(frozen=True)
class Dialect:
    """How a delimited file separates its cells. With no delimiter, a line is one cell."""

    delimiter: str | None
    quoted: bool
