"""The other columns of the file that an index was built from, such as an FAQ's answers."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fastsim._errors import ModelFileError
from fastsim._search.arrays import Ids

if TYPE_CHECKING:
    import pyarrow as pa


class CarriedColumns:
    """An Arrow table with a row for each row of the index. It never changes."""

    def __init__(self, table: "pa.Table") -> None:
        self.table = table

    def followed_by(self, added: "pa.Table | None", count: int) -> "CarriedColumns":
        """With `count` more rows: those of `added`, or empty ones."""
        import pyarrow as pa

        if added is None:
            added = self.table.take(pa.nulls(count, pa.int64()))
        try:
            tables = [_with_text_of(self.table, added), _with_text_of(added, self.table)]
            return CarriedColumns(pa.concat_tables(tables, promote_options="permissive"))
        except pa.ArrowException as error:
            raise ValueError(
                f"the new rows' columns don't fit those of the index: {error}"
            ) from None

    def without(self, rows: Ids) -> "CarriedColumns":
        """These rows become empty."""
        import pyarrow as pa

        is_removed = np.zeros(len(self.table), bool)
        is_removed[rows] = True
        return CarriedColumns(
            self.table.take(pa.array(np.arange(len(self.table)), mask=is_removed))
        )

    def to_array(self) -> NDArray[np.uint8]:
        """An Arrow IPC stream."""
        import pyarrow as pa

        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, self.table.schema) as writer:
            writer.write_table(self.table)
        return np.frombuffer(sink.getvalue(), np.uint8)

    @classmethod
    def from_array(cls, stream: NDArray[np.uint8], count: int) -> "CarriedColumns":
        import pyarrow as pa

        try:
            table = pa.ipc.open_stream(pa.py_buffer(stream)).read_all()
            table.validate(full=True)
            "".join(table.column_names)  # a name that is not UTF-8 fails here
        except (pa.ArrowException, OSError, ValueError) as error:
            raise ModelFileError(f"damaged: its other columns can't be read ({error})") from None
        if len(table) != count:
            raise ModelFileError("damaged: its other columns do not fit its rows")
        return cls(table)


def _with_text_of(table: "pa.Table", other: "pa.Table") -> "pa.Table":
    """A column becomes text where the other's is, since an id is text in CSV and not in JSON."""
    import pyarrow as pa

    texts = {f.name: f.type for f in other.schema if f.type in (pa.string(), pa.large_string())}
    return table.cast(pa.schema([(f.name, texts.get(f.name, f.type)) for f in table.schema]))
