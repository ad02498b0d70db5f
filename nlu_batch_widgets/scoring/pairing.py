"""Pairs labels with predicted entities one to one, best agreement first."""

from collections.abc import Callable
from enum import IntEnum
from itertools import groupby
from operator import itemgetter

import numpy as np

from ..errors import SuiteError
from ..frames import Array, texts
from ..phrasing import quoted
from ..run import Run
from .agreement import Agreement
from .joins import TooManyPairsError, equal_keys, in_turn, one_to_one, overlapping
from .names import code_names
from .sides import Pairs, Side, joined, where

Key = Callable[[Side, Array], Array]


class Match(IntEnum):
    CORRECT = 0
    MISSED = 1
    SPURIOUS = 2
    WRONG_BOUNDARY = 3
    WRONG_TYPE = 4
    WRONG_VALUE = 5
    UNJUDGED = 6
    ERROR = 7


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
        self.match = np.where(self.labels.free, np.int8(Match.MISSED), np.int8(Match.ERROR))
        labelled_names = np.bincount(label_names, minlength=len(self.names)) > 0
        self.judged: Array = cases["fully_labelled"].to_numpy()[self.found.case] & labelled_names[found_names]
        self.agreement = Agreement(self.labels, self.found, len(cases))
        # Offsets past every label's end are all alike, and cutting them there keeps the keys within 64 bits.
        self._width = int(self.labels.end.max(initial=0)) + 2
        try:
            self._pair()
        except TooManyPairsError:
            raise self._crowded(run) from None

    def _crowded(self, run: Run) -> SuiteError:
        labels, found = (np.bincount(side.case, minlength=len(run)) for side in (self.labels, self.found))
        case = int(np.argmax(labels * found))
        return SuiteError(
            f"Too many entities are alike to be paired. Case {case + 1:,}, "
            f"{quoted(run.suite.cases['text'].iat[case])}, has {labels[case]:,} labels and {found[case]:,} "
            "predictions. Split such cases into shorter ones, or give each label offsets of its own."
        )

    def _pair(self) -> None:
        labels, found = self.labels, self.found
        same_span = self._join(self._span, labels.placed, found.placed)
        same_name = labels.name[same_span[0]] == found.name[same_span[1]]
        exact = where(same_span, same_name)
        self._settle(joined(self.agreement.agreeing(exact, by_value=False), self._by_value()), Match.CORRECT)
        self._gather_items()
        self._settle(exact, Match.WRONG_VALUE)
        self._settle(self._overlaps(), Match.WRONG_BOUNDARY)
        # Two rows without offsets go last, since either could also have taken a row that has them.
        for lefts, rights in (
            (labels.placed, ~found.placed),
            (~labels.placed, found.placed),
            (~labels.placed, ~found.placed),
        ):
            self._settle(self._join(self._name, lefts, rights, in_turn), Match.WRONG_VALUE)
        retyped = where(same_span, ~same_name)
        self._settle(where(retyped, self.judged[retyped[1]]), Match.WRONG_TYPE)

    def _name(self, side: Side, rows: Array) -> Array:
        return np.asarray(side.case[rows] * len(self.names) + side.name[rows])

    def _value(self, side: Side, rows: Array) -> Array:
        return np.asarray(side.case[rows] * self.agreement.tags + self.agreement.tag[side][rows])

    def _span(self, side: Side, rows: Array) -> Array:
        start, end = self._offsets(side, rows)
        return np.asarray((side.case[rows] * self._width + start) * self._width + end)

    def _offsets(self, side: Side, rows: Array) -> Pairs:
        return side.start[rows].clip(0, self._width - 1), side.end[rows].clip(0, self._width - 1)

    def _by_value(self) -> Pairs:
        """Return the namesakes that agree in value, where one or both have no offsets."""
        labels, found = self.labels, self.found
        hard_labels, hard_found = self.agreement.intricate[labels], self.agreement.intricate[found]
        candidates = (
            self._join(key, lefts & some_lefts, rights & some_rights)
            for lefts, rights in ((~labels.placed, found.free), (labels.placed, ~found.placed))
            for key, some_lefts, some_rights in (
                (self._value, ~hard_labels, ~hard_found),
                (self._name, ~hard_labels, hard_found),
                (self._name, hard_labels, found.free),
            )
        )
        return self.agreement.agreeing(joined(*candidates), by_value=True)

    def _overlaps(self) -> Pairs:
        def spans(side: Side) -> tuple[Array, Pairs]:
            rows = np.flatnonzero(side.placed & side.free & (side.start < side.end))
            origin, (start, end) = self._name(side, rows) * self._width, self._offsets(side, rows)
            return rows, (origin + start, origin + end)

        (lefts, label_spans), (rights, found_spans) = spans(self.labels), spans(self.found)
        left, right = overlapping(label_spans, found_spans)
        return lefts[left], rights[right]

    def _join(
        self, key: Key, labels: Array, found: Array, join: Callable[[Array, Array], Pairs] = equal_keys
    ) -> Pairs:
        labels, found = labels & self.labels.free, found & self.found.free
        if not (labels.any() and found.any()):
            return np.zeros(0, np.int64), np.zeros(0, np.int64)
        lefts, rights = np.flatnonzero(labels), np.flatnonzero(found)
        left, right = join(key(self.labels, lefts), key(self.found, rights))
        return lefts[left], rights[right]

    def _settle(self, pairs: Pairs, match: Match) -> None:
        left, right = one_to_one(*where(pairs, self.labels.free[pairs[0]] & self.found.free[pairs[1]]))
        self.partner[left], self.match[left] = right, match
        self.labels.free[left] = self.found.free[right] = False

    def _gather_items(self) -> None:
        """Let `tea||milk` be met by a bot that reports each item as an entity of its own."""
        labels, found = self.labels, self.found
        listing = self.agreement.intricate[labels] & labels.free & ~labels.placed
        if not listing.any():
            return
        pairs = self._join(self._name, listing & labels.has_syntax("kore"), found.free)
        left, right = where(pairs, np.bincount(pairs[0])[pairs[0]] > 1)
        rows = zip(
            left.tolist(),
            self.agreement.item_lists(left),
            right.tolist(),
            self.agreement.items(right),
            strict=True,
        )
        for (label, lists), candidates in groupby(rows, key=itemgetter(0, 1)):
            items = {row: item for *_, row, item in candidates if found.free[row]}
            if items and self.agreement.lists_match(lists, [*items.values()]):
                self.partner[label], self.match[label] = next(iter(items)), Match.CORRECT
                labels.free[label] = found.free[list(items)] = False
