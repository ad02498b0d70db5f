"""What a reader hands over: cases and labels as the file has them, and what is wrong with them so far."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..errors import Problem
from ..frames import Array, Column, conform, plain, rows_of_cases
from ..phrasing import quoted
from ..run import FOUND_COLUMNS, JUDGEMENT_COLUMNS, RANKING_COLUMNS, Run
from ..suite import LABEL_COLUMNS, Suite, columns_of
from .imported_verdicts import with_verdicts_keyed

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
    files: Array | None = None
    """Each case's file, where the suite is a folder."""
    judged_against: "Column | None" = None
    """Each case's expected response, where `results` has a vendor's verdicts."""

    skipped_earlier: int = 0
    """How many rows the suite had lost to `skip_invalid` when this table of its results was written."""

    def __post_init__(self) -> None:
        self.cases = conform(self.cases, columns_of(self.cases))
        self.entities = conform(self.entities, LABEL_COLUMNS)
        self.rejected = np.zeros(len(self.cases), bool)

    def set_labels(self, labels: pd.DataFrame) -> None:
        self.entities = conform(labels, LABEL_COLUMNS)

    def place(self, position: int) -> str:
        """Say where a case is, as in "row 3" or "line 8 of nlu.yml"."""
        file = "" if self.files is None else f" of {self.files[position]}"
        return f"{self.unit} {self.rows[position]}{file}"

    def reject(self, position: int, message: str) -> None:
        """Mark a case as unusable."""
        self.rejected[position] = True
        self.problems.append(self.problem(position, "error", message))

    def reject_all(self, faults: Iterable[tuple[int, str]]) -> None:
        if found := list(faults):
            positions = np.array([position for position, _ in found])
            self.rejected[positions] = True
            self.problems += [
                self._problem(position, text, "error", message)
                for (position, message), text in zip(
                    found, plain(self.cases["text"].take(positions)), strict=True
                )
            ]

    def warn(self, positions: Array, message: Callable[[int], str]) -> None:
        """List a warning for each case, given its index in `positions`. A flood is cut short with a count."""
        indexes = np.flatnonzero(~self.rejected[positions])
        for index in indexes[:_WARNINGS_OF_A_KIND].tolist():
            self.problems.append(self.problem(positions[index], "warning", message(index)))
        if (rest := len(indexes) - _WARNINGS_OF_A_KIND) > 0:
            last = self.problems.pop()
            self.problems.append(last._replace(message=f"{last.message} ({rest:,} more like this follow.)"))

    def note(self, message: str) -> None:
        """List a warning about the whole file."""
        self.problems.append(Problem(None, "warning", message))

    def run_of(self, suite: Suite, positions: Array) -> Run:
        """Return the run whose results, for the suite's cases, are those at these positions."""
        results = dict(self.results)
        if not np.array_equal(positions, np.arange(len(self.cases))):
            results["predictions"] = results["predictions"].take(positions)
            for name, kinds in (
                ("entities", FOUND_COLUMNS),
                ("rankings", RANKING_COLUMNS),
                ("judgements", JUDGEMENT_COLUMNS),
            ):
                frame = conform(results.get(name, pd.DataFrame()), kinds)
                results[name] = rows_of_cases(frame, positions, len(self.cases))
        run = Run(suite, **results)
        if self.judged_against is None:
            return run
        return with_verdicts_keyed(
            run, self.judged_against.take(positions), self.cases["methods"].take(positions)
        )

    def problem(self, position: int, severity: str, message: str) -> Problem:
        return self._problem(position, self.cases["text"].iat[position], severity, message)

    def _problem(self, position: int, text: object, severity: str, message: str) -> Problem:
        utterance = f" ({quoted(text, 40)})" if isinstance(text, str) and text.strip() else ""
        place = self.place(position)
        return Problem(
            int(self.rows[position]), severity, f"{place[0].upper()}{place[1:]}{utterance}: {message}"
        )


def with_extras(cases: pd.DataFrame, extras: Iterable[tuple[str, Any]]) -> pd.DataFrame:
    """Add a file's own columns to the cases, renaming any that would take the place of another."""
    columns, ours = dict(cases.items()), {*columns_of(cases), "expected_response"}
    for name, values in extras:
        free, number = name, 1
        while free in ours or free in columns:
            number += 1
            free = f"{name} ({number})"
        columns[free] = values
    return pd.DataFrame(columns, copy=False)
