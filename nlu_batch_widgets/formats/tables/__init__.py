"""Whatever has rows and columns, as one kind of table: text, a worksheet, JSON or a DataFrame."""

import pandas as pd

from ..headers import squeezed
from ..source import Source
from ..workbooks import chosen_sheet
from .from_frames import table_of_frame
from .from_records import records_in, table_of_records
from .from_rows import likeliest_header, table_of_rows, table_of_text
from .table import Table, holds_methods, roles_of

__all__ = ["Table", "header_of", "holds_methods", "likeliest_header", "read_table", "records_in", "roles_of"]


def read_table(source: Source) -> Table:
    """Return the source as a table. Several formats ask, so it is parsed once."""
    if "table" not in source.parsed:
        source.parsed["table"] = _table_of(source)
        source.parsed["table"].tidy()
    table: Table = source.parsed["table"]
    return table


def _table_of(source: Source) -> Table:
    if isinstance(source.content, pd.DataFrame):
        return table_of_frame(source, source.content)
    if source.is_json:
        return table_of_records(source)
    if source.is_packed:
        return table_of_rows(source, iter(chosen_sheet(source).rows))
    return table_of_text(source)


def header_of(source: Source) -> set[str]:
    return set() if source.is_json else set(map(squeezed, read_table(source).header))
