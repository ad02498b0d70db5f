"""Ordering and searching a run's cases. No threshold changes either, so the work is done once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...frames import Array, Column
from ...run import Run


class CaseIndex:
    def __init__(self, run: Run, scores_by: Callable[[str | None], Array], *, with_answers: bool) -> None:
        self._run, self._scores_by, self._with_answers = run, scores_by, with_answers
        self._orders: dict[tuple[str, str | None], Array] = {}
        self._last_search: tuple[str, Array] = ("", np.ones(len(run), bool))

    def ordered(self, mask: Array, order: str, method: str | None) -> Array:
        """Return the positions in a mask. Those without a value come last, and ties in suite order."""
        if order == "suite":
            return np.flatnonzero(mask)
        by_score = order in ("lowest", "highest")
        key = order, method if by_score else None
        if key not in self._orders:
            values = self._scores_by(method) if by_score else self._run.predictions["confidence"].to_numpy()
            self._orders[key] = np.argsort(
                values if order in ("unsure", "lowest") else -values, kind="stable"
            )
        positions = self._orders[key]
        return np.compress(mask[positions], positions)

    def containing(self, search: str) -> Array:
        """Say which utterances or answers hold this text, in any letter case. No character is special."""
        if search != self._last_search[0]:
            found = np.any([containing(texts, search) for texts in self._lowered], axis=0)
            self._last_search = search, found
        return self._last_search[1]

    @cached_property
    def _lowered(self) -> list[Any]:
        suite = self._run.suite
        columns = [suite.cases["text"]]
        if self._with_answers:
            columns.append(self._run.predictions["response"])
            columns += [suite.cases["expected_response"]] if suite.tests_answers else []
        return [lowered(column) for column in columns]


def lowered(texts: Any) -> Any:
    """Return a column of text as an Arrow array, ready for `containing`."""
    return pc.utf8_lower(pa.array(texts))


def containing(lowered_texts: Any, search: str) -> Array:
    # A browser can cut an emoji in two, and Arrow refuses the half.
    wanted = pc.utf8_lower(search.strip().encode(errors="ignore").decode()).as_py()
    # RE2 finds a literal several times faster than Arrow's own substring search does.
    literal = "".join(f"\\x{{{ord(character):x}}}" for character in wanted)
    return np.asarray(pc.match_substring_regex(lowered_texts, literal).fill_null(False))


def among(column: Column, *values: str | None) -> Array:
    """`isin` for a categorical column, by its codes alone."""
    names, codes = column.cat.categories, column.array.codes  # type: ignore[attr-defined]
    mask = np.zeros(len(column), bool)
    for value in values:
        if value in names:
            mask |= codes == names.get_loc(value)
    return mask
