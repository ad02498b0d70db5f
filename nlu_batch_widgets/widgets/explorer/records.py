"""Reads a few rows of a large frame as plain values."""

from typing import Any

import numpy as np
import pandas as pd

from ...frames import Array

Row = dict[str, Any]


def rows_by_case(frame: pd.DataFrame, positions: Array) -> list[Array]:
    owners = frame["case"].to_numpy()
    return list(map(np.arange, owners.searchsorted(positions), owners.searchsorted(positions, "right")))


def records(frame: pd.DataFrame, rows: Array, columns: list[str]) -> list[Row]:
    if not len(rows):
        return []
    # Taking from the arrays skips the index work, which would be most of the time for so few rows.
    taken = (frame[column].array.take(rows) for column in columns)
    values = (np.where(cells.isna(), np.array(None), np.asarray(cells, object)).tolist() for cells in taken)
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def shortened(text: str, length: int = 240) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
