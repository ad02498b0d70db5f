"""The labels, or the predictions, as the arrays that pairing works on."""

from typing import TypeAlias

import numpy as np
import pandas as pd

from ..frames import Array, Column, plain, texts

Pairs: TypeAlias = tuple[Array, Array]
"""Rows of the labels, and the rows of the predictions that go with them."""


class Side:
    """`placed` marks the rows that have offsets, and `free` those still without a partner."""

    def __init__(self, frame: pd.DataFrame, name: Array, text: Column, answered: Array) -> None:
        self.frame = frame
        self.name = name
        self.case: Array = frame["case"].to_numpy()
        self.start: Array = frame["start"].to_numpy(np.int64, na_value=-1)
        self.end: Array = frame["end"].to_numpy(np.int64, na_value=-1)
        self.placed: Array = self.start >= 0
        self.free: Array = answered[self.case]
        self._text = text

    def values(self, rows: Array) -> Column:
        """Return each row's value or, where it has none, the text that it covers."""
        values = self.frame["value"].take(rows).reset_index(drop=True)
        unstated = values.isna().to_numpy()
        if not unstated.any():
            return values
        rows = rows[unstated]
        cases, owner = np.unique(self.case[rows], return_inverse=True)
        utterances = plain(self._text.take(cases))
        spans = zip(owner.tolist(), self.start[rows].tolist(), self.end[rows].tolist(), strict=True)
        covered = texts([utterances[case][start:end] for case, start, end in spans])
        return values.fillna(covered.set_axis(np.flatnonzero(unstated)))

    def column(self, name: str, rows: Array) -> Column:
        return self.frame[name].take(rows)

    def has_syntax(self, syntax: str) -> Array:
        return (self.frame["syntax"] == syntax).to_numpy()


def where(pairs: Pairs, kept: Array) -> Pairs:
    return pairs if kept.all() else (pairs[0][kept], pairs[1][kept])


def joined(*parts: Pairs) -> Pairs:
    lefts, rights = zip(*parts, strict=True)
    return np.concatenate(lefts), np.concatenate(rights)
