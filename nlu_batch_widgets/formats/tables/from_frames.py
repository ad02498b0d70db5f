"""Tables from DataFrames, whose cells may be of any type."""

from typing import Any

import numpy as np
import pandas as pd

from ...frames import Column, plain, texts, where
from ..finishing import check_count
from ..headers import squeezed
from ..records import as_text, check_width
from ..source import Source
from .table import Table, without_empty_rows


def table_of_frame(source: Source, frame: pd.DataFrame) -> Table:
    check_count(source, len(frame))
    check_width(source, *frame.shape)
    numbers = frame.index.to_numpy() if frame.index.dtype.kind == "i" else np.arange(len(frame))
    frame = frame.reset_index(drop=frame.index.name is None or frame.index.name in frame.columns)
    cells, kept = without_empty_rows([_cells(column) for _, column in frame.items()], len(frame))
    table = Table(source, [str(name) for name in frame.columns], cells, numbers[kept])
    for name, column in frame.items():
        if column.dtype == object and squeezed(str(name)) in ("intent", "intents", "label", "labels"):
            lists = numbers[[isinstance(cell, list | tuple | set) for cell in column]]
            fault = f"{name} is a list. Give one name there, and any other acceptable ones in other_intents."
            table.faults += [(position, fault) for position in where(np.isin(table.rows, lists))]
    return table


def _cells(column: Column) -> Column:
    """Return a DataFrame's column as the text that a CSV of it would hold."""
    if column.dtype.kind == "f":
        # pandas makes floats of whole numbers as soon as one is missing.
        return column.astype("float64").astype("str").str.removesuffix(".0")
    if column.dtype.kind == "O" and pd.api.types.infer_dtype(column) not in ("string", "categorical"):
        return texts([_cell(value) for value in plain(column)])
    return column.astype("str")


def _cell(value: Any) -> str | None:
    return (
        as_text(value) if value is None or isinstance(value, list | tuple | dict | np.ndarray) else str(value)
    )
