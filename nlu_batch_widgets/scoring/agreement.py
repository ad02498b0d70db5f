"""Checks a label's value, role and group against a prediction's, a column at a time where it can."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ..frames import Array, folded, nonempty, plain
from .names import code_names
from .sides import Pairs, Side, where
from .values import KORE_SYNTAX, ValueMatcher, decoded


class Agreement:
    """Numbers the values so that equal text gets an equal `tag`, within one entity name.

    Only an `intricate` value (a pattern, a list, JSON, a choice of several) can match under another tag,
    so only those are compared one by one.
    """

    def __init__(self, labels: Side, found: Side, cases: int) -> None:
        self._labels, self._found = labels, found
        self._matcher = ValueMatcher()
        self._stated: Array = labels.frame["value"].notna().to_numpy()
        self.tag = {side: np.zeros(len(side.case), np.int64) for side in (labels, found)}
        self.intricate = {side: np.zeros(len(side.case), bool) for side in (labels, found)}
        self.tags = 1
        compared = np.zeros(cases, bool)
        compared[labels.case[self._stated]] = compared[found.case[~found.placed]] = True
        if compared.any():
            self._number(np.flatnonzero(compared[labels.case]), np.flatnonzero(compared[found.case]))

    def _number(self, lefts: Array, rights: Array) -> None:
        labels, found = self._labels, self._found
        codes, spellings = pd.factorize(pd.concat([labels.values(lefts), found.values(rights)]))
        values, distinct = pd.factorize(np.fromiter(map(folded, plain(pd.Series(spellings))), object))
        names = np.append(labels.name[lefts], found.name[rights])
        tags, distinct = pd.factorize(names * len(distinct) + values[codes])
        self.tags = len(distinct)
        self.tag[labels][lefts], self.tag[found][rights] = np.split(tags, [len(lefts)])

        has_syntax = np.asarray(spellings.str.contains(KORE_SYNTAX))[codes[: len(lefts)]]
        self.intricate = {side: side.has_syntax("json").copy() for side in (labels, found)}
        self.intricate[labels][lefts] |= has_syntax & labels.has_syntax("kore")[lefts]
        self.intricate[labels][nonempty(labels.frame["other_values"])] = True

    @property
    def out_of_time(self) -> set[str]:
        """The labels' values that held a pattern which could not be tried within the limits."""
        return self._matcher.out_of_time

    def agreeing(self, pairs: Pairs, *, by_value: bool) -> Pairs:
        """Keep the pairs that agree on what the label states; `by_value`, on the value in any case."""
        labels, found = self._labels, self._found
        if not len(pairs[0]):
            return pairs
        for column in ("role", "group"):
            if labels.frame[column].count():
                _, (wanted,), (given,) = code_names([labels.frame[column]], [found.frame[column]])
                pairs = where(pairs, (wanted[pairs[0]] < 0) | (wanted[pairs[0]] == given[pairs[1]]))
        if not (by_value or self._stated.any()):
            return pairs
        left, right = pairs
        agree = self.tag[labels][left] == self.tag[found][right]
        if not by_value:
            agree |= ~self._stated[left]
        doubtful = np.flatnonzero(~agree & (self.intricate[labels][left] | self.intricate[found][right]))
        if len(doubtful):
            agree[doubtful] = self._one_by_one(left[doubtful], right[doubtful])
        return where(pairs, agree)

    def _one_by_one(self, left: Array, right: Array) -> list[bool]:
        @cache
        def fits(value: str, others: tuple[str, ...], syntax: str, found: str, found_syntax: str) -> bool:
            given = decoded(found, found_syntax)
            return any(self._matcher.matches(wanted, syntax, given) for wanted in (value, *others))

        labels, found = self._labels, self._found
        expected = labels.values(left), labels.column("other_values", left), labels.column("syntax", left)
        return list(map(fits, *map(plain, (*expected, found.values(right), found.column("syntax", right)))))

    def item_lists(self, left: Array) -> list[list[str]]:
        """Return, for each of these Kore labels, the acceptable values that list several items."""
        rows = zip(
            plain(self._labels.values(left)), plain(self._labels.column("other_values", left)), strict=True
        )
        return [[wanted for wanted in (value, *others) if "||" in wanted] for value, others in rows]

    def items(self, right: Array) -> list[Any]:
        return list(
            map(decoded, plain(self._found.values(right)), plain(self._found.column("syntax", right)))
        )

    def lists_match(self, lists: list[str], items: list[Any]) -> bool:
        return any(self._matcher.matches(wanted, "kore", items) for wanted in lists)
