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
        if isinstance(source.content, pd.DataFrame):
            source.parsed["table"] = table_of_frame(source, source.content)
        elif source.is_json:
            source.parsed["table"] = table_of_records(source)
        elif source.is_packed:
            source.parsed["table"] = table_of_rows(source, iter(chosen_sheet(source).rows))
        else:
            source.parsed["table"] = table_of_text(source)
    table: Table = source.parsed["table"]
    return table


def header_of(source: Source) -> set[str]:
    return set() if source.is_json else set(map(squeezed, read_table(source).header))
