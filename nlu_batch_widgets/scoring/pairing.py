"""Pairs labels with predicted entities one to one, best agreement first."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from ..frames import Array, Column, plain, texts
from ..run import Run
from .joins import equal_keys, one_to_one
from .names import code_names
from .values import ValueMatcher, decoded


class Match(IntEnum):
    CORRECT = 0
    MISSED = 1
    SPURIOUS = 2
    WRONG_BOUNDARY = 3
    WRONG_TYPE = 4
    WRONG_VALUE = 5
    UNJUDGED = 6
    ERROR = 7


class Side:
    """The labels or the predictions, as arrays. `free` marks those still without a partner."""

    def __init__(self, frame: pd.DataFrame, name: Array, text: Column, answered: Array) -> None:
        self.frame = frame
        self.name = name
        self.case: Array = frame["case"].to_numpy()
        self.start: Array = frame["start"].to_numpy(np.int64, na_value=-1)
        self.end: Array = frame["end"].to_numpy(np.int64, na_value=-1)
        self.placed: Array = self.start >= 0
        self.free: Array = answered[self.case]
        self._text = text

    def values(self, rows: Array) -> list[str]:
        """Return each row's value or, where it has none, the text that it covers."""
        values = plain(self.frame["value"].take(rows))
        unstated = np.flatnonzero([value is None for value in values])
        rows = rows[unstated]
        utterances = plain(self._text.take(self.case[rows]))
        spans = zip(utterances, self.start[rows].tolist(), self.end[rows].tolist(), strict=True)
        for position, (text, start, end) in zip(unstated.tolist(), spans, strict=True):
            values[position] = text[start:end]
        return values

    def column(self, name: str, rows: Array) -> list[Any]:
        return plain(self.frame[name].take(rows))


class Pairing:
    """For each label, its `partner` among the predictions (or -1) and how they `match`."""

    def __init__(self, run: Run, answered: Array) -> None:
        cases, labels = run.suite.cases, run.suite.entities
        self.names, (label_names,), (found_names, _) = code_names(
            [labels["name"]], [run.entities["name"], texts(list(run.known_entities))]
        )
        self.labels = Side(labels, label_names, cases["text"], answered)
        self.found = Side(run.entities, found_names, cases["text"], answered)
        self.partner = np.full(len(labels), -1)
        self.match = np.where(self.labels.free, Match.MISSED, Match.ERROR).astype(np.int8)
        labelled_names = np.bincount(label_names, minlength=len(self.names)) > 0
        self.judged: Array = cases["fully_labelled"].to_numpy()[self.found.case] & labelled_names[found_names]
        self._matcher = ValueMatcher()
        self._pair()

    def _pair(self) -> None:
        labels, found = self.labels, self.found
        width = max(labels.end.max(initial=0), found.end.max(initial=0)) + 2

        def span(side: Side, rows: Array) -> Array:
            return np.asarray((side.case[rows] * width + side.start[rows]) * width + side.end[rows])

        def name(side: Side, rows: Array) -> Array:
            return np.asarray(side.case[rows] * len(self.names) + side.name[rows])

        same_span = self._candidates(span, labels.placed, found.placed)
        same_name = labels.name[same_span[0]] == found.name[same_span[1]]
        exact = _where(same_span, same_name)
        self._settle(_where(exact, self._agree(*exact, by_value=False)), Match.CORRECT)

        left, right = namesakes = self._candidates(name, labels.free, found.free)
        both_placed = labels.placed[left] & found.placed[right]
        unplaced = _where(namesakes, ~both_placed)
        self._settle(_where(unplaced, self._agree(*unplaced, by_value=True)), Match.CORRECT)
        self._gather_items(self._still_free(unplaced))

        self._settle(exact, Match.WRONG_VALUE)
        overlap = (labels.start[left] < found.end[right]) & (found.start[right] < labels.end[left])
        self._settle(_where(namesakes, both_placed & overlap), Match.WRONG_BOUNDARY)
        self._settle(unplaced, Match.WRONG_VALUE)
        self._settle(_where(same_span, ~same_name & self.judged[same_span[1]]), Match.WRONG_TYPE)

    def _candidates(
        self, key: Callable[[Side, Array], Array], labels: Array, found: Array
    ) -> tuple[Array, Array]:
        lefts, rights = np.flatnonzero(labels & self.labels.free), np.flatnonzero(found & self.found.free)
        left, right = equal_keys(key(self.labels, lefts), key(self.found, rights))
        return lefts[left], rights[right]

    def _still_free(self, pairs: tuple[Array, Array]) -> tuple[Array, Array]:
        return _where(pairs, self.labels.free[pairs[0]] & self.found.free[pairs[1]])

    def _settle(self, pairs: tuple[Array, Array], match: Match) -> None:
        left, right = one_to_one(*self._still_free(pairs))
        self.partner[left], self.match[left] = right, match
        self.labels.free[left] = self.found.free[right] = False

    def _agree(self, left: Array, right: Array, *, by_value: bool) -> Array:
        """Check the role, group and value where the label states them; `by_value`, the value always."""
        agree = np.ones(len(left), bool)
        for column in ("role", "group"):
            stated = self.labels.frame[column]
            if stated.count():
                _, (wanted,), (given,) = code_names([stated], [self.found.frame[column]])
                agree &= (wanted[left] < 0) | (wanted[left] == given[right])
        checked = np.flatnonzero(agree & (by_value | self.labels.frame["value"].notna().to_numpy()[left]))
        left, right = left[checked], right[checked]

        @cache
        def fits(value: str, others: tuple[str, ...], syntax: str, found: str, found_syntax: str) -> bool:
            given = decoded(found, found_syntax)
            return any(self._matcher.matches(wanted, syntax, given) for wanted in (value, *others))

        agree[checked] = list(
            map(
                fits,
                self.labels.values(left),
                self.labels.column("other_values", left),
                self.labels.column("syntax", left),
                self.found.values(right),
                self.found.column("syntax", right),
            )
        )
        return agree

    def _gather_items(self, pairs: tuple[Array, Array]) -> None:
        """Let `tea||milk` be met by a bot that reports each item as an entity of its own."""
        frame = self.labels.frame
        several = np.bincount(pairs[0], minlength=len(frame))[pairs[0]] > 1
        left, right = _where(pairs, several & (frame["syntax"].take(pairs[0]) == "kore").to_numpy())
        rows = zip(
            left.tolist(),
            self.labels.values(left),
            self.labels.column("other_values", left),
            right.tolist(),
            map(decoded, self.found.values(right), self.found.column("syntax", right)),
            strict=True,
        )
        for (label, value, others), candidates in groupby(rows, key=lambda row: row[:3]):
            items = {row: item for *_, row, item in candidates if self.found.free[row]}
            lists = (wanted for wanted in (value, *others) if "||" in wanted)
            if items and any(self._matcher.matches(wanted, "kore", [*items.values()]) for wanted in lists):
                self.partner[label], self.match[label] = next(iter(items)), Match.CORRECT
                self.labels.free[label] = self.found.free[list(items)] = False


def _where(pairs: tuple[Array, Array], kept: Array) -> tuple[Array, Array]:
    return pairs[0][kept], pairs[1][kept]
