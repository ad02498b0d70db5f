"""Where each method's checks are in a report. No pass score changes that, so it is worked out once."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...charts.distributions import bin_counts, bin_numbers
from ...errors import listed, quoted
from ...frames import Array, plain
from ...scoring import Report
from .index import among


class _Checks(NamedTuple):
    rows: Array
    """Positions in `Report.answers`."""
    cases: Array
    scores: Array
    bins: Array
    adjustable: bool
    graded: bool
    """Whether its scores say more than its verdicts do."""


class MethodIndex:
    def __init__(self, report: Report) -> None:
        answers, self._size = report.answers, len(report.run)
        self.titles: dict[str, str] = dict(
            zip(report.methods["method"], report.methods["title"], strict=True)
        )
        self._checks: dict[str, _Checks] = {}
        for method in self.titles:
            rows = np.flatnonzero(answers["method"] == method)
            cases, scores, pass_scores = (
                answers[name].to_numpy()[rows] for name in ("case", "score", "pass_score")
            )
            adjustable = not np.isnan(pass_scores).all()
            graded = adjustable or bool(((scores > 0) & (scores < 100)).any())
            self._checks[method] = _Checks(rows, cases, scores, bin_numbers(scores), adjustable, graded)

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

    def in_state(self, report: Report, method: str, *states: str) -> Array:
        """Say which cases have this method's check in one of these states."""
        checks = self._checks[method]
        return self._spread(checks, among(report.answers["state"], *states)[checks.rows], False)

    def in_bin(self, report: Report, method: str, number: int) -> Array:
        checks = self._checks[method]
        return self._spread(checks, checks.bins == number, False) & self.in_state(
            report, method, "pass", "fail"
        )

    def scores(self, method: str | None) -> Array:
        """Return each case's score by this method or, with none, the lowest that it has."""
        if method is None:
            return self._lowest_scores
        return self._spread(self._checks[method], self._checks[method].scores, np.nan)

    def panel(self, report: Report) -> dict[str, Any]:
        """Return each method's counts and histogram, by its name."""
        passed, failed = (among(report.answers["state"], state) for state in ("pass", "fail"))
        columns = ["passed", "failed", "invalid", "errors", "pass_rate", "pass_score"]
        tallies = zip(*(plain(report.methods[name]) for name in columns), strict=True)
        panel = {}
        for (method, checks), tally in zip(self._checks.items(), tallies, strict=True):
            bins = pd.DataFrame()
            if checks.graded:
                bins = bin_counts(checks.bins, passed[checks.rows], failed[checks.rows])
            panel[method] = dict(zip(columns, tally, strict=True), bins=bins.to_dict("records"))
        return panel

    @cached_property
    def _lowest_scores(self) -> Array:
        lowest = np.full(self._size, np.nan)
        for method, checks in self._checks.items():
            if checks.graded:
                np.fmin(lowest, self.scores(method), out=lowest)
        return lowest

    def _spread(self, checks: _Checks, values: Array, elsewhere: Any) -> Array:
        by_case = np.full(self._size, elsewhere)
        by_case[checks.cases] = values
        return by_case
