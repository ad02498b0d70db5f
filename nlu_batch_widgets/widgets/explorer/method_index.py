"""Each method's scores by case. No pass score changes them, so they are laid out once."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...charts.distributions import bin_counts, bin_numbers
from ...frames import Array, plain
from ...phrasing import listed, quoted
from ...scoring import Report
from ...scoring.answers.verdicts import State


class _Checks(NamedTuple):
    scores: Array
    bins: Array
    adjustable: bool
    graded: bool
    """Whether its scores say more than its verdicts do."""


class MethodIndex:
    def __init__(self, report: Report) -> None:
        checked, self._size = report._answers.checked, len(report.run)
        self.titles = checked.titles
        self._checks: dict[str, _Checks] = {}
        for method, found in checked.findings.items():
            scores = np.full(self._size, np.nan)
            scores[found.cases] = found.score
            adjustable = method in checked.with_scores
            graded = adjustable or bool(((scores > 0) & (scores < 100)).any())
            self._checks[method] = _Checks(scores, bin_numbers(scores), adjustable, graded)

    def described(self) -> list[dict[str, Any]]:
        return [
            {"name": name, "title": self.titles[name], "graded": one.graded, "adjustable": one.adjustable}
            for name, one in self._checks.items()
        ]

    def name_of(self, method: str) -> str:
        """Return a method's name, given that or its title."""
        for name, title in self.titles.items():
            if method in (name, title):
                return name
        raise ValueError(
            f"This report has no method {quoted(method)}. It has {listed(self.titles) or 'none'}."
        )

    def in_state(self, report: Report, method: str, *states: State) -> Array:
        """Say which cases have this method's check in one of these states."""
        found = report._answers.states(method)
        return np.asarray(np.logical_or.reduce([found == state.value for state in states]))

    def in_bin(self, report: Report, method: str, number: int) -> Array:
        scored = self.in_state(report, method, State.PASS, State.FAIL)
        return np.asarray((self._checks[method].bins == number) & scored)

    def scores(self, method: str | None) -> Array:
        """Return each case's score by this method or, with none, the lowest that it has."""
        return self._lowest_scores if method is None else self._checks[method].scores

    def panel(self, report: Report) -> dict[str, Any]:
        """Return each method's counts and histogram, by its name."""
        columns = ["passed", "failed", "invalid", "errors", "pass_rate", "pass_score"]
        tallies = zip(*(plain(report.methods[name]) for name in columns), strict=True)
        panel = {}
        for (method, checks), tally in zip(self._checks.items(), tallies, strict=True):
            passed, failed = (self.in_state(report, method, state) for state in (State.PASS, State.FAIL))
            bins = bin_counts(checks.bins, passed, failed).to_dict("records") if checks.graded else []
            panel[method] = dict(zip(columns, tally, strict=True), bins=bins)
        return panel

    @cached_property
    def _lowest_scores(self) -> Array:
        lowest = np.full(self._size, np.nan)
        for checks in self._checks.values():
            if checks.graded:
                np.fmin(lowest, checks.scores, out=lowest)
        return lowest
