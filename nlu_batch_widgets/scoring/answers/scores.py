"""The state of every check at some pass scores, and the tables of them."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from ...errors import SuiteError
from ...frames import Array, texts
from ...methods import check_of
from ...phrasing import listed, quoted
from ..rates import share
from .checking import Checked, Findings
from .functions import name_of
from .pass_scores import checked_pass_score, doubt_a_fraction
from .verdicts import State

PassScores = Mapping[Any, float]

NO_CHECK = -1
_STATES = [state.name.lower() for state in State]
_STATE_NAMES = pd.CategoricalDtype(pd.Index(_STATES, dtype="str"))
_COUNTS = {"passed": State.PASS, "failed": State.FAIL, "errors": State.ERROR, "invalid": State.INVALID}


class _Graded(NamedTuple):
    state: Array
    pass_score: Array
    state_of_case: Array


def _graded(found: Findings, moved_to: float | None, cases: int, mask: Array | None) -> _Graded:
    pass_score = found.pass_score if moved_to is None else np.full(len(found.cases), moved_to)
    by_score = found.state < 0
    if (imported := found.imported_at >= 0).any():
        has_score = (found.score >= 0) & (found.state <= State.FAIL)
        by_score |= imported & has_score & (pass_score != found.imported_at)
        pass_score = np.where(imported & ~has_score, found.imported_at, pass_score)
    state = found.state * ~by_score + (by_score & (found.score < pass_score))
    if mask is not None:
        np.maximum(state, ~mask[found.cases] * np.int8(State.PENDING), out=state)
    if len(state) == cases:
        return _Graded(state, pass_score, state)
    state_of_case = np.full(cases, NO_CHECK, np.int8)
    state_of_case[found.cases] = state
    return _Graded(state, pass_score, state_of_case)


class AnswerScores:
    """`moved` holds the pass scores that replace those of the cases. Cases outside `mask` are pending."""

    def __init__(
        self,
        checked: Checked,
        moved: Mapping[str, float] | None = None,
        mask: Array | None = None,
        unchanged: Mapping[str, _Graded] | None = None,
    ) -> None:
        self.checked, self.moved, self._mask = checked, dict(moved or {}), mask
        self._graded = {
            method: (unchanged or {}).get(method)
            or _graded(found, self.moved.get(method), checked.size, mask)
            for method, found in checked.findings.items()
        }
        self.worst: Array = np.full(checked.size, NO_CHECK, np.int8)
        for graded in self._graded.values():
            np.maximum(self.worst, graded.state_of_case, out=self.worst)

    def with_pass_scores(self, scores: PassScores) -> Self:
        if not isinstance(scores, Mapping):
            raise TypeError(
                f"Give pass scores by method, as in {{'text_similarity': 80}}, not {quoted(scores)}."
            )
        moved = {}
        for method, score in scores.items():
            name = self._scored_method(method)
            moved[name] = checked_pass_score(score, self.checked.titles[name])
            doubt_a_fraction(moved[name], self.checked.findings[name].score, self.checked.titles[name])
        unchanged = {method: graded for method, graded in self._graded.items() if method not in moved}
        return type(self)(self.checked, self.moved | moved, self._mask, unchanged)

    def within(self, mask: Array) -> Self:
        return type(self)(self.checked, self.moved, mask if self._mask is None else mask & self._mask)

    def states(self, method: str) -> Array:
        """Return the `State` of each case by this method, or `NO_CHECK`."""
        return self._graded[method].state_of_case

    def of_cases(self, positions: Array) -> list[list[dict[str, Any]]]:
        """Return the rows of `table` of each of these cases, with None where a value is missing."""
        checks: list[list[dict[str, Any]]] = [[] for _ in positions]
        for method, found in self.checked.findings.items():
            graded, places = self._graded[method], np.flatnonzero(self.states(method)[positions] != NO_CHECK)
            rows = found.cases.searchsorted(positions[places])
            columns = (graded.state, found.score, graded.pass_score, found.reason, found.judge)
            for place, state, score, pass_score, reason, judge in zip(
                places.tolist(), *(column[rows].tolist() for column in columns), strict=True
            ):
                checks[place].append(
                    {
                        "method": method,
                        "state": _STATES[state],
                        "score": None if math.isnan(score) else score,
                        "pass_score": None if math.isnan(pass_score) else pass_score,
                        "reason": reason,
                        "judge": judge,
                    }
                )
        return checks

    def _scored_method(self, method: str | Callable[..., Any]) -> str:
        titles = self.checked.titles
        name = name_of(method) if callable(method) else str(method)
        if name not in titles:
            try:
                name = check_of(name).method
            except SuiteError:
                name = ""
        if name not in titles:
            has = listed(titles.values()) or "none"
            raise SuiteError(f"This report has no method {quoted(method)}. It has {has}.")
        if name not in self.checked.with_scores:
            raise SuiteError(f"{titles[name]} passes or fails, and has no pass score.")
        return name

    @cached_property
    def table(self) -> pd.DataFrame:
        checked, graded = self.checked, self._graded.values()
        states = checked.by_case((one.state for one in graded), np.int8)
        columns: dict[str, Any] = checked.columns | {
            "state": pd.Categorical.from_codes(states, dtype=_STATE_NAMES),
            "pass_score": checked.by_case((one.pass_score for one in graded), float),
        }
        if self._mask is not None:
            columns["score"] = np.where(self._mask[columns["case"]], columns["score"], np.nan)
        names = ("case", "method", "state", "score", "pass_score", "reason", "judge")
        return pd.DataFrame({name: columns[name] for name in names}, copy=False)

    @cached_property
    def by_method(self) -> pd.DataFrame:
        graded, findings = self._graded.values(), self.checked.findings.values()
        counts = {
            name: np.array([np.count_nonzero(one.state == state.value) for one in graded], np.int64)
            for name, state in _COUNTS.items()
        }
        cases = np.sum(list(counts.values()), axis=0)
        return pd.DataFrame(
            {
                "method": texts(list(self._graded)),
                "title": texts(list(self.checked.titles.values())),
                "cases": cases,
                **counts,
                "pass_rate": np.array(list(map(share, counts["passed"], cases)), float),
                "mean_score": np.array(list(map(_mean_score, findings, graded)), float),
                "pass_score": np.array([_the_same(one.pass_score) for one in graded], float),
                "judge": texts([found.judges for found in findings]),
            }
        )


def _mean_score(found: Findings, graded: _Graded) -> float | None:
    scores = found.score.compress((found.score >= 0) & (graded.state != State.PENDING.value))
    return share(scores.sum(), len(scores))


def _the_same(values: Array) -> float:
    return float(values[0]) if (values == values[0]).all() else np.nan
