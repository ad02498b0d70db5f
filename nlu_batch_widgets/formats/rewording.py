"""Pairs results with a suite when the tool that made them changed the text's case, punctuation or spacing."""

import unicodedata
from bisect import bisect_left
from itertools import takewhile
from operator import eq

import numpy as np
import pandas as pd

from ..frames import Array, Column, folded, plain, texts, where
from ..suite import Suite
from .draft import Draft
from .joining import by_text


class _Wordless(dict[int, int | None]):
    """A table for `str.translate` that deletes spaces and punctuation."""

    def __missing__(self, point: int) -> int | None:
        character = chr(point)
        self[point] = None if character.isspace() or unicodedata.category(character)[0] == "P" else point
        return self[point]


_WORDLESS = _Wordless()


def _bare(column: Column) -> Column:
    return texts([folded(text.translate(_WORDLESS)) for text in plain(column.fillna(""))])


def adopt_wording(draft: Draft, suite: Suite) -> Array:
    """Give each result its case's text, and move its entities there. Return each one's case, or -1."""
    said, written = draft.cases["text"], suite.cases["text"]
    case = np.arange(len(said))
    differs = where(said != written) if len(said) == len(written) else None
    if differs is None or (_bare(said.take(differs)) != _bare(written.take(differs))).any():
        case = by_text(said, written, _bare)
    own = written.take(np.maximum(case, 0)).reset_index(drop=True).where(case >= 0, said)
    found = draft.results["entities"]
    rows = where((own != said).to_numpy()[found["case"].to_numpy()] & found["start"].notna().to_numpy())
    if len(rows):
        before, after = plain(said), plain(own)
        spans = found[["case", "start", "end"]].take(rows).to_numpy(np.int64).tolist()
        moved = np.array([_moved(before[row], after[row], start, end) for row, start, end in spans])
        found.loc[rows, "start"], found.loc[rows, "end"] = (pd.array(edge, "Int64") for edge in moved.T)
    draft.cases["text"] = own
    if (case >= 0).all():
        draft.cases["id"] = suite.cases["id"].take(case).reset_index(drop=True)
    return case


def _moved(before: str, after: str, start: int, end: int) -> tuple[int, int]:
    """Return where the same letters are in the other text, with the punctuation around them in both."""
    old, new = (
        [at for at, one in enumerate(text) if _WORDLESS[ord(one)] is not None] for text in (before, after)
    )
    first, last = bisect_left(old, start), min(bisect_left(old, end), len(new)) - 1
    if first > last:
        return start, end
    leading = _alike(before[start : old[first]][::-1], after[: new[first]][::-1])
    trailing = _alike(before[old[last] + 1 : end], after[new[last] + 1 :])
    return new[first] - leading, new[last] + 1 + trailing


def _alike(one: str, other: str) -> int:
    """Count the characters that both texts open with."""
    return sum(takewhile(bool, map(eq, one, other)))
