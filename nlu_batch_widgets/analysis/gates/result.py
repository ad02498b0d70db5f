"""What the gates found, a row a check."""

import html
from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from ...frames import Array
from ...phrasing import counted, printable, untypeset
from ...scoring import Report

if TYPE_CHECKING:
    from ..comparison import Comparison

_ROWS_SHOWN = 20


class Check(NamedTuple):
    kind: Literal["run", "minimum", "intent", "baseline", "regression"]
    name: str
    """It stays the same from run to run, so that CI can follow a check."""
    passed: bool
    message: str
    figure: str | None = None
    intent: str | None = None
    value: float | None = None
    minimum: float | None = None


class GateResult:
    """Whether a run may ship. It is true only if every check passed. Make one with `check_gates`.

    `checks` has a row a check, failures first. `report` is what was checked, and `comparison` is of the
    baseline and that, if there was a baseline.
    """

    def __init__(
        self, report: Report, checks: Iterable[Check], comparison: "Comparison | None" = None
    ) -> None:
        self.report, self.comparison = report, comparison
        self.rows = sorted(checks, key=lambda check: check.passed)
        self.failures = [check for check in self.rows if not check.passed]
        self.passed = not self.failures

    def __bool__(self) -> bool:
        return self.passed

    @property
    def gated(self) -> bool:
        """Whether any gate was set. A report that is saved with none checks only for errors."""
        return any(check.kind != "run" for check in self.rows)

    @property
    def checks(self) -> pd.DataFrame:
        table = pd.DataFrame(self.rows, columns=list(Check._fields))
        return table.astype({"value": "float64", "minimum": "float64", "figure": "str", "intent": "str"})

    @property
    def summary(self) -> dict[str, Any]:
        """The verdict and the checks as plain values, fit for JSON."""
        return {"passed": self.passed, "checks": [check._asdict() for check in self.rows]}

    @property
    def sentence(self) -> str:
        total = counted(len(self.rows), "check")
        return f"Gates passed: {total}." if self else f"Gates failed: {len(self.failures):,} of {total}."

    def require(self) -> None:
        """Raise an `AssertionError` that names what failed, if anything did."""
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(self.in_brief())

    def in_brief(self) -> str:
        """Return the verdict and the failures."""
        return self._text(self.failures)

    def broken(self, intent: str | None = None) -> Array:
        """Return the positions of the cases that passed in the baseline and fail now."""
        if self.comparison is None:
            return np.empty(0, np.int64)
        return self.comparison.find("broke", group=None if intent is None else ("intent", intent))

    def save(self, path: str | PathLike[str]) -> None:
        """Write JUnit XML (`.xml`), a Markdown summary (`.md`), or the report with its verdict (`.html`)."""
        self.report.save(path, gates=self)

    def __repr__(self) -> str:
        return self._text(self.rows)

    def _text(self, checks: list[Check]) -> str:
        lines = [f"  {'ok  ' if check.passed else 'FAIL'}  {check.message}" for check in checks[:_ROWS_SHOWN]]
        return "\n".join(map(printable, [self.sentence, *lines, *_rest(checks, "  ")]))

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{'Passed' if check.passed else '<b>Failed</b>'}</td><td>{_bar(check)}</td>"
            f'<td style="text-align:start">{html.escape(check.message)}</td></tr>'
            for check in self.rows[:_ROWS_SHOWN]
        )
        return untypeset(f"<p><b>{self.sentence}</b></p><table>{rows}</table>{''.join(_rest(self.rows))}")


def _rest(checks: list[Check], indent: str = "") -> list[str]:
    if not (rest := checks[_ROWS_SHOWN:]):
        return []
    failed = sum(not check.passed for check in rest)
    return [f"{indent}… and {len(rest):,} more, of which {failed:,} failed."]


def _bar(check: Check) -> str:
    """The figure as a bar from 0 to 1, and its minimum as a line across it."""
    if check.minimum is None:
        return ""
    colour = "#2e8b6b" if check.passed else "#d1493f"
    return (
        '<div style="position:relative;width:160px;height:10px;background:#8883">'
        f'<div style="width:{max(check.value or 0, 0):.1%};height:100%;background:{colour}"></div>'
        f'<div style="position:absolute;inset:-3px auto -3px {check.minimum:.1%};border-left:2px solid">'
        "</div></div>"
    )
