"""Reads a few rows of a large frame as plain values."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..frames import Array
from .joins import counted_from

Row = dict[str, Any]
_Item = TypeVar("_Item")

_FEW_ROWS = 250
_SPAN_COLUMNS = ["name", "start", "end", "value", "syntax", "role", "group", "parent"]


def rows_of(frame: pd.DataFrame, positions: Array) -> tuple[Array, Array]:
    """Return the rows of these cases in a frame ordered by `case`, and whose each is among the positions."""
    cases = frame["case"].to_numpy()
    first = cases.searchsorted(positions)
    owners, rows = counted_from(first, cases.searchsorted(positions, "right") - first)
    return rows, owners


def grouped(items: Iterable[_Item], owners: Array, size: int) -> list[list[_Item]]:
    groups: list[list[_Item]] = [[] for _ in range(size)]
    for owner, item in zip(owners.tolist(), items, strict=True):
        groups[owner].append(item)
    return groups


def records(frame: pd.DataFrame, rows: Array, columns: list[str]) -> list[Row]:
    """Return these rows, with None where a value is missing."""
    if not len(rows):
        return []
    values = [_cells(frame[column].array, rows) for column in columns]
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def entity_records(entities: pd.DataFrame, rows: Array) -> list[Row]:
    """Return these labels or predictions. Row -1 is empty."""
    present = iter(records(entities, rows[rows >= 0], _SPAN_COLUMNS))
    return [next(present) if row >= 0 else {} for row in rows.tolist()]


def _cells(column: Any, rows: Array) -> list[Any]:
    if isinstance(column, pd.arrays.ArrowStringArray) and len(rows) <= _FEW_ROWS:
        # To take even one row, Arrow first joins all the chunks of a column.
        strings = column.__arrow_array__()
        return [strings[row].as_py() for row in rows.tolist()]
    cells = column.take(rows)
    return list(np.where(cells.isna(), np.array(None), np.asarray(cells, object)).tolist())
