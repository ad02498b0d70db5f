"""A suite's own columns, such as language: narrowing a report to a value, and tallying by value."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...frames import Array, Column
from ...phrasing import listed, quoted
from ...scoring import Report
from ...suite import Suite
from .choice import Where
from .index import among
from .search import containing

GROUPS_SHOWN = 500


class _Coded(NamedTuple):
    codes: Array
    values: "pd.Index[str]"
    """Without outer spaces. "" stands for every kind of blank."""


class Groups:
    """The cases by their value in each extra column. A column is coded when it is first asked for."""

    def __init__(self, suite: Suite) -> None:
        self._size = len(suite)
        self._cells: dict[str, Column] = {str(name): suite.cases[name] for name in suite.extra_columns}
        self._coded: dict[str, _Coded] = {}
        self._has_intents = bool(suite.cases["intent"].count())
        self.columns = list(self._cells)

    def within(self, where: Where) -> Array:
        """Say which cases have all these values."""
        mask = np.ones(self._size, bool)
        for column, value in where:
            codes, values = self._column(column)
            if not len(number := np.flatnonzero(values == value)):
                known = listed(map(quoted, values[:10])) + (" and more" if len(values) > 10 else "")
                raise ValueError(f"No case has {quoted(value)} as its {quoted(column)}. There is {known}.")
            mask &= codes == number[0]
        return mask

    def table(self, report: Report, column: str, others: Where, search: str) -> tuple[pd.DataFrame, int]:
        """Tally the cases that the other columns' filters leave. Return the worst rows, out of how many."""
        codes, values = self._column(column)
        cases = report.cases
        kept = self.within(others) & ~among(cases["result"], "pending")
        masks = {
            "cases": kept,
            "wrong_intent": among(cases["outcome"], "fp", "fn", "confused"),
            "failed": among(cases["result"], "failed", "invalid"),
            "errors": among(cases["result"], "error"),
            "passed": among(cases["result"], "passed"),
            "checked": report._results.checked,
        }
        if not self._has_intents:
            del masks["wrong_intent"]
        counts = {
            name: np.bincount(codes.compress(mask & kept), minlength=len(values))
            for name, mask in masks.items()
        }
        found = np.flatnonzero((counts["cases"] > 0) & containing(values, search))
        worst = found[np.argsort(-(counts["failed"] + counts["errors"])[found], kind="stable")[:GROUPS_SHOWN]]
        table = pd.DataFrame({"name": values[worst]} | {name: count[worst] for name, count in counts.items()})
        return table.assign(pass_rate=table["passed"] / table["checked"]).drop(columns="checked"), len(found)

    def require(self, column: str) -> None:
        if column not in self._cells:
            others = f"It has {listed(self.columns)}." if self.columns else "It has none."
            raise ValueError(f"This suite has no extra column {quoted(column)}. {others}")

    def _column(self, column: str) -> _Coded:
        self.require(column)
        if column not in self._coded:
            codes, cells = pd.factorize(self._cells[column].astype("str"), use_na_sentinel=False)
            values = cells.fillna("").str.strip()
            if not values.equals(cells):
                merged, values = pd.factorize(values)
                codes = merged[codes]
            self._coded[column] = _Coded(codes, values)
        return self._coded[column]
