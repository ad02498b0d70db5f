"""Test cases that the bot was trained on, and the score without them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...phrasing import counted, percent
from ...scoring import Report
from ...suite import Suite


@dataclass(eq=False)
class Leaks:
    cases: pd.DataFrame
    """A row a leaked case: its position as `case`, its `text`, the training `example`, and `exact`."""

    summary: dict[str, Any]
    """`leaked` of the `cases` asked, how many are `exact`, and a `figure` as it is (`with`) and `without`."""

    def __len__(self) -> int:
        return len(self.cases)

    def __repr__(self) -> str:
        if not len(self):
            return "No test case is in the training data."
        return f"{self.headline} ({self.summary['exact']:,} word for word). {self.effect}"

    @property
    def headline(self) -> str:
        verb = "is" if len(self) == 1 else "are"
        return f"{len(self):,} of {counted(self.summary['cases'], 'case')} {verb} in the training data"

    @property
    def effect(self) -> str:
        figure, before, after = (self.summary[name] for name in ("figure", "with", "without"))
        them = "it" if len(self) == 1 else "them"
        if before is None or after is None:
            return f"Without {them}, nothing is left to score."
        return f"Without {them}, {figure.replace('_', ' ')} is {percent(after)} (now {percent(before)})."


def leaks_of(report: Report, train: Suite, copies: pd.DataFrame) -> Leaks:
    """Return the leaks among the cases that were asked. `copies` are their `near_copies` in `train`."""
    position = copies["position"].to_numpy()
    leaked = (position >= 0) & report.run.predictions["asked"].to_numpy()
    rows = np.flatnonzero(leaked)
    cases = pd.DataFrame(
        {
            "case": rows,
            "text": report.run.suite.cases["text"].array[rows],
            "example": train.cases["text"].array[position[rows]],
            "exact": copies["exact"].to_numpy()[rows],
        }
    )
    figure = "pass_rate" if len(report.methods) or report.summary["accuracy"] is None else "accuracy"
    rest = report.within(~leaked) if len(rows) else report
    counts = {"leaked": len(rows), "exact": int(cases["exact"].sum()), "cases": report.summary["cases"]}
    scores = {"figure": figure, "with": report.summary[figure], "without": rest.summary[figure]}
    return Leaks(cases, counts | scores)
