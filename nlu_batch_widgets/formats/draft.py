"""What a reader hands over: cases and labels as the file has them, and what is wrong with them so far."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..errors import Problem, quoted
from ..frames import Array, conform
from ..suite import CASE_COLUMNS, LABEL_COLUMNS

_WARNINGS_OF_A_KIND = 1_000


@dataclass(eq=False)
class Draft:
    cases: pd.DataFrame
    rows: Array
    """Each case's number, as the user's editor shows it."""
    unit: str
    """What `rows` counts: "row", "line" or "case"."""
    entities: pd.DataFrame = field(default_factory=pd.DataFrame)
    problems: list[Problem] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    """What the file says of the suite itself, as arguments of `Suite`."""
    results: dict[str, Any] = field(default_factory=dict)
    """What the file says of a run, as arguments of `Run`."""

    def __post_init__(self) -> None:
        self.cases = conform(self.cases, CASE_COLUMNS)
        self.entities = conform(self.entities, LABEL_COLUMNS)
        self.rejected = np.zeros(len(self.cases), bool)

    def reject(self, position: int, message: str) -> None:
        """Mark a case as unusable."""
        self.rejected[position] = True
        self.problems.append(self._problem(position, "error", message))

    def reject_all(self, faults: Iterable[tuple[int, str]]) -> None:
        for position, message in faults:
            self.reject(position, message)

    def warn(self, positions: Array, message: Callable[[int], str]) -> None:
        """List a warning for each case, given its index in `positions`. A flood is cut short with a count."""
        indexes = np.flatnonzero(~self.rejected[positions])
        for index in indexes[:_WARNINGS_OF_A_KIND].tolist():
            self.problems.append(self._problem(positions[index], "warning", message(index)))
        if (rest := len(indexes) - _WARNINGS_OF_A_KIND) > 0:
            last = self.problems.pop()
            self.problems.append(last._replace(message=f"{last.message} ({rest:,} more like this follow.)"))

    def note(self, message: str) -> None:
        """List a warning about the whole file."""
        self.problems.append(Problem(None, "warning", message))

    def _problem(self, position: int, severity: str, message: str) -> Problem:
        row, text = int(self.rows[position]), self.cases["text"].iat[position]
        utterance = f" ({quoted(text, 40)})" if isinstance(text, str) and text.strip() else ""
        return Problem(row, severity, f"{self.unit.capitalize()} {row}{utterance}: {message}")


def with_extras(cases: pd.DataFrame, extras: Iterable[tuple[str, Any]]) -> pd.DataFrame:
    """Add a file's own columns to the cases, renaming any that would take the place of another."""
    columns = dict(cases.items())
    for name, values in extras:
        free, number = name, 1
        while free in CASE_COLUMNS or free in columns:
            number += 1
            free = f"{name} ({number})"
        columns[free] = values
    return pd.DataFrame(columns, copy=False)
