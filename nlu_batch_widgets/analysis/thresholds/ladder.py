"""A run's answers in order of confidence. A threshold declines the first so many of them."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...frames import Array
from ...scoring.intents import IntentAnswers, Outcome


class Kind(IntEnum):
    """What became of a case. The first five are `Outcome`'s, and only they depend on a threshold."""

    RIGHT = Outcome.TP
    RIGHTLY_DECLINED = Outcome.TN
    INTRUDED = Outcome.FP
    MISSED = Outcome.FN
    CONFUSED = Outcome.CONFUSED
    ERROR_IN_SCOPE = 5
    ERROR_OUT_OF_SCOPE = 6
    TRAITS_FOUND = 7
    TRAITS_NOT_FOUND = 8
    UNSCORED = 9


def kinds_of(said: IntentAnswers) -> Array:
    """Return each case's `Kind` with no threshold."""
    kinds: Array = said.outcome_if_kept.copy()
    unlabelled = said.first < 0
    traits = unlabelled & said.has_traits
    kinds[said.errored] = Kind.ERROR_IN_SCOPE
    kinds[said.errored & (said.first == said.none)] = Kind.ERROR_OUT_OF_SCOPE
    kinds[unlabelled] = Kind.UNSCORED
    kinds[traits] = Kind.TRAITS_NOT_FOUND
    kinds[traits & said.answered & said.traits_found] = Kind.TRAITS_FOUND
    return kinds


def tally(kinds: Array) -> Array:
    return np.bincount(kinds, minlength=len(Kind))


@dataclass(frozen=True)
class Ladder:
    """The answers that a threshold could decline, least confident first."""

    case: Array
    confidence: Array
    kept: Array
    """Each one's `Kind` if it stands."""
    cut: Array
    """Its `Kind` if it is declined."""
    totals: Array
    """How many cases are of each `Kind` with no threshold, on the ladder or not."""

    @classmethod
    def of(cls, said: IntentAnswers, kinds: Array) -> Self:
        named = (kinds <= Kind.CONFUSED.value) & (said.said != said.none)
        case = np.flatnonzero(named & np.isfinite(said.confidence))
        case = case[np.argsort(said.confidence[case])]
        return cls(case, said.confidence[case], kinds[case], said.outcome_if_cut[case], tally(kinds))

    def part(self, rungs: Array, totals: Array) -> Self:
        return type(self)(self.case[rungs], self.confidence[rungs], self.kept[rungs], self.cut[rungs], totals)

    @cached_property
    def steps(self) -> Array:
        """How many answers each row of the curve declines. Equal confidences fall together."""
        is_step = np.ones(len(self.case) + 1, bool)
        is_step[1:-1] = self.confidence[1:] != self.confidence[:-1]
        return np.flatnonzero(is_step)

    @cached_property
    def thresholds(self) -> Array:
        """The highest threshold that gives each row, and for the last row the lowest."""
        return np.append(self.confidence[self.steps[:-1]], np.nextafter(self.confidence[-1], np.inf))

    def counts(self) -> list[Any]:
        """Return the count of each `Kind` in every row: an array, or one number where it never changes."""
        counts: list[Any] = self.totals.tolist()
        lost = {kind: self._declined(self.kept == kind.value) for kind in (Kind.RIGHT, Kind.INTRUDED)}
        lost[Kind.CONFUSED] = self.steps - lost[Kind.RIGHT] - lost[Kind.INTRUDED]
        for kind, number in lost.items():
            counts[kind] -= number
        rightly = self._declined(self.cut == Kind.RIGHTLY_DECLINED.value)
        counts[Kind.RIGHTLY_DECLINED] += rightly
        counts[Kind.MISSED] += self.steps - rightly
        return counts

    def below(self, threshold: float | None) -> int:
        """Return how many answers a threshold declines. One whose confidence equals it stands."""
        return 0 if threshold is None else int(np.searchsorted(self.confidence, threshold))

    def counts_at(self, threshold: float | None) -> Array:
        declined = self.below(threshold)
        return np.asarray(self.totals - tally(self.kept[:declined]) + tally(self.cut[:declined]))

    def _declined(self, marked: Array) -> Array:
        running = np.zeros(len(marked) + 1, np.int64)
        np.cumsum(marked, out=running[1:])
        return running if len(self.steps) == len(running) else running[self.steps]
