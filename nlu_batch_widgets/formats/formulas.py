"""Keeps a spreadsheet from running a CSV cell as a formula, in a way that reading undoes exactly.

Such a cell gets an apostrophe in front, and its row is marked in a column of its own. A file without
that column is someone else's, and its apostrophes are text.
"""

import re

import numpy as np
import pandas as pd

from ..frames import Column

GUARD_COLUMN = "formula_guard"

# Spelled out, since \s makes pandas match each cell in Python, which is six times slower.
_SPACES = "".join(filter(str.isspace, map(chr, range(ord("\N{IDEOGRAPHIC SPACE}") + 1))))
# Apostrophes that are there already count as part of the risk, or reading could not tell them from ours.
RISKY = rf"'*(?:[\t\r]|[{_SPACES}]*[=+\-@＝＋－＠])"


def guarded(text: str) -> str:
    return "'" + text if re.match(RISKY, text) else text


def with_guards(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with its text guarded. Numbers are left alone."""
    columns, marked = {}, np.zeros(len(table), bool)
    for name, cells in table.items():
        if cells.dtype == "str" and (risky := cells.str.match(RISKY).to_numpy()).any():
            cells = cells.mask(risky, "'" + cells)
            marked |= risky
        columns[guarded(str(name))] = cells
    if marked.any() or list(columns) != list(table.columns):
        columns[GUARD_COLUMN] = pd.Series(np.where(marked, "yes", ""), table.index, "str")
    return pd.DataFrame(columns, copy=False)


def without_guards(header: list[str], cells: list[Column]) -> tuple[list[str], list[Column]]:
    names = [name.strip().casefold() for name in header]
    if GUARD_COLUMN not in names:
        return header, cells
    index = names.index(GUARD_COLUMN)
    marked = cells[index].fillna("") != ""
    return (
        [re.sub(f"^'(?={RISKY})", "", name) for name in header[:index] + header[index + 1 :]],
        [
            column.mask(marked & column.str.match("'" + RISKY), column.str.slice(1))
            for column in cells[:index] + cells[index + 1 :]
        ],
    )
