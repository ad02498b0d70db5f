"""A suite on its way into a file: what is left of it, and what has been said about the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import Problem
from ...frames import Array, Column, plain, where
from ...phrasing import listed, quoted
from ...suite import Suite

Remarks = Iterable[tuple[int, str]]
"""Each a case's position, and what there is to say of it."""


class Export:
    """Checks trim `suite` to what the destination holds, and say each cut. The user's suite is untouched."""

    def __init__(self, suite: Suite, destination: str) -> None:
        self.suite = replace(suite)
        self.destination = destination
        self.problems: list[Problem] = []
        self.texts: list[str] = plain(suite.cases["text"])
        self._numbers: list[int] = list(range(1, len(suite) + 1))

    def lose(self, remarks: Remarks) -> None:
        """List what changes a case's test, or what the vendor would refuse."""
        self._say("error", remarks)

    def warn(self, remarks: Remarks) -> None:
        self._say("warning", remarks)

    def refuse(self, message: str) -> None:
        """List a reason for which the vendor would refuse the whole file."""
        self.problems.append(Problem(None, "error", message))

    def note(self, message: str, positions: Array | None = None) -> None:
        """List a lesser change once, however many cases it touches. One that touches none is no change."""
        if positions is not None:
            if not len(positions):
                return
            numbers = [self._numbers[position] for position in np.unique(positions).tolist()]
            message += f" See case{'s' * (len(numbers) > 1)} {listed(numbers, 5)}."
        self.problems.append(Problem(None, "warning", message))

    def number(self, position: int) -> int:
        """Return a case's place in the user's suite, from 1."""
        return self._numbers[position]

    def leave_out_cases(self, unwanted: Array) -> None:
        if unwanted.any():
            kept = where(~unwanted)
            self.suite = self.suite.take(kept)
            self.texts = plain(self.suite.cases["text"])
            self._numbers = np.array(self._numbers)[kept].tolist()

    def leave_out_labels(self, rows: Iterable[int]) -> None:
        self.suite.entities = self.suite.entities.drop(index=list(rows)).reset_index(drop=True)

    def cases_with(self, mask: "Array | Column", *columns: str) -> Iterator[tuple[Any, ...]]:
        """Yield the position and these cells of each case for which the mask is true."""
        positions = where(mask)
        cells = (plain(self.suite.cases[name].take(positions)) for name in columns)
        return zip(positions.tolist(), *cells, strict=True)

    def labels(self, *columns: str, mask: "Array | Column | None" = None) -> Iterator[tuple[Any, ...]]:
        """Yield these cells of each label, or of those for which the mask is true."""
        frame = self.suite.entities if mask is None else self.suite.entities.take(where(mask))
        return zip(*(plain(frame[name]) for name in columns), strict=True)

    def covered(self) -> list[str | None]:
        """Return the words under each label, or None where it has no span."""
        spans = self.labels("case", "start", "end")
        return [None if start is None else self.texts[case][start:end] for case, start, end in spans]

    def _say(self, severity: str, remarks: Remarks) -> None:
        for position, message in remarks:
            number, text = self._numbers[position], quoted(self.texts[position], 40)
            self.problems.append(Problem(number, severity, f"Case {number} ({text}): {message}"))


def has_names(column: Column) -> Array:
    """Return where a column of tuples holds something."""
    return column.to_numpy().astype(bool)


def quoted_names(names: Iterable[str]) -> str:
    return listed(map(quoted, names))
