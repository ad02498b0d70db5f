"""Gathers the cases of a format that is read line by line."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import Problem
from ..frames import conform, texts
from ..phrasing import quoted
from ..suite import LABEL_COLUMNS
from .draft import Draft
from .records import as_text
from .source import Source

_SKIPS_LISTED = 1_000


class Label(NamedTuple):
    name: str
    start: int | None
    end: int | None
    value: Any = None
    """Text, or any JSON value."""
    role: str | None = None
    group: str | None = None
    parent: str | None = None


def label_frame(owners: Iterable[int], labels: list[Label]) -> pd.DataFrame:
    fields: list[list[Any]] = [[label[index] for label in labels] for index in range(len(Label._fields))]
    name, start, end, value, role, group, parent = fields
    columns = {
        "case": np.fromiter(owners, np.int64),
        "name": texts(name),
        "start": pd.array(start, "Int64"),
        "end": pd.array(end, "Int64"),
        "value": texts(list(map(as_text, value))),
        "role": texts(role),
        "group": texts(group),
        "parent": texts(parent),
        "syntax": texts(["text" if one is None or isinstance(one, str) else "json" for one in value]),
    }
    return conform(pd.DataFrame(columns), LABEL_COLUMNS)


def unix_text(source: Source) -> str:
    """Return the text with every kind of line end as a line feed."""
    text = source.text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Examples:
    def __init__(self) -> None:
        self._lines: list[int] = []
        self._texts: list[str] = []
        self._intents: list[str | None] = []
        self._owners: list[int] = []
        self._labels: list[Label] = []
        self._faults: list[tuple[int, str]] = []
        self._doubts: list[tuple[int, str]] = []
        self._skipped: list[Problem] = []

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, line: int, text: str, intent: str | None, labels: Iterable[Label] = ()) -> None:
        for label in labels:
            self._owners.append(len(self._lines))
            self._labels.append(label)
        self._lines.append(line)
        self._texts.append(text)
        self._intents.append(intent)

    def refuse(self, line: int, text: str, fault: str) -> None:
        """Add a case that can't be used."""
        self._faults.append((len(self), fault))
        self.add(line, text, None)

    def doubt(self, message: str) -> None:
        """Warn about the case that was added last."""
        self._doubts.append((len(self) - 1, message))

    def skip(self, line: int, text: str, why: str) -> None:
        """Warn that a line gives no case."""
        if len(self._skipped) < _SKIPS_LISTED:
            self._skipped.append(Problem(line, "warning", f"Line {line} ({quoted(text, 40)}): {why}"))

    def draft(self) -> Draft:
        cases = pd.DataFrame(
            {"text": texts(self._texts), "intent": texts(self._intents), "fully_labelled": True}
        )
        labels = label_frame(self._owners, self._labels)
        draft = Draft(cases, np.array(self._lines, np.int64), "line", labels, self._skipped)
        draft.reject_all(self._faults)
        doubted = np.array([position for position, _ in self._doubts], np.int64)
        draft.warn(doubted, lambda index: self._doubts[index][1])
        return draft
