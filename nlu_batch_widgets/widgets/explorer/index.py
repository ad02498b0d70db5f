"""Ordering and searching a run's cases. No threshold changes either."""

from collections.abc import Callable

import numpy as np

from ...frames import Array, Column
from ...run import Run
from .search import containing


class CaseIndex:
    def __init__(self, run: Run, scores_by: Callable[[str | None], Array], *, with_answers: bool) -> None:
        self._run, self._scores_by = run, scores_by
        self._searched = [run.suite.cases["text"]]
        if with_answers:
            self._searched.append(run.predictions["response"])
            self._searched += [run.suite.cases["expected_response"]] if run.suite.tests_answers else []

    def ordered(self, positions: Array, order: str, method: str | None, page: slice = slice(None)) -> Array:
        """Return a stretch of the positions in an order. Ties keep theirs, and missing values go last."""
        first, end, _ = page.indices(len(positions))
        if order == "suite" or first >= end:
            return positions[page]
        by_score = order in ("lowest", "highest")
        values = self._scores_by(method) if by_score else self._run.predictions["confidence"].to_numpy()
        keys = np.fmin(values[positions] * (1 if order in ("unsure", "lowest") else -1), np.inf)
        # Only the cases that can be on the page are sorted.
        low, high = (np.partition(keys, place)[place] for place in (first, end - 1))
        near, before = np.flatnonzero((keys >= low) & (keys <= high)), np.count_nonzero(keys < low)
        return positions[near[np.argsort(keys[near], kind="stable")[first - before : end - before]]]

    def containing(self, search: str) -> Array:
        """Say which utterances or answers hold this text."""
        return np.asarray(np.logical_or.reduce([containing(texts, search) for texts in self._searched]))


def among(column: Column, *values: str | None) -> Array:
    """`isin` for a categorical column, by its codes alone."""
    names, codes = column.array.categories, column.array.codes  # type: ignore[attr-defined]
    mask = np.zeros(len(column), bool)
    for value in values:
        if value in names:
            mask |= codes == names.get_loc(value)
    return mask
