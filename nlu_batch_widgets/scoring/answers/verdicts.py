"""What a method is given, and what it gives back."""

import math
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...frames import Array, filled, plain
from ...run import Run
from ...suite import ANSWER_COLUMNS
from .words import comparable


class State(IntEnum):
    """A case is as bad as the highest of its checks."""

    PASS = 0
    FAIL = 1
    INVALID = 2
    ERROR = 3
    PENDING = 4


class Verdict(NamedTuple):
    state: State | None
    """None leaves it to the score and the pass score."""
    reason: str
    score: float = math.nan


class Material:
    """The columns of a run as lists, each made once for all the methods that read it."""

    def __init__(self, run: Run) -> None:
        self.run = run

    @cached_property
    def answers(self) -> list[str]:
        return plain(self.run.predictions["response"].fillna(""))

    @cached_property
    def comparable_answers(self) -> list[str]:
        return list(map(comparable, self.answers))

    @cached_property
    def expected(self) -> list[str]:
        return [text or "" for text in self.stated("expected_response")]

    @cached_property
    def capabilities(self) -> list[tuple[str, ...] | None]:
        return plain(self.run.predictions["capabilities"])

    def stated(self, name: str) -> list[Any]:
        """Return one of the suite's `ANSWER_COLUMNS`, which is empty in a suite that has none."""
        cases = self.run.suite.cases
        return plain(cases[name] if name in cases else filled(ANSWER_COLUMNS[name], len(cases)))


class Scorer(NamedTuple):
    check: Callable[[Material, pd.DataFrame], Iterable[Verdict]]
    """Gives a verdict for each of these rows of `checks_of`. All have their input and a reply."""
    reads_capabilities: bool = False
    """Whether a report of capabilities, with no text, is a reply."""


def verdict_columns(verdicts: Iterable[Verdict]) -> tuple[Array, Array, Array]:
    """Return the states, with -1 for None, the reasons and the scores."""
    states, reasons, scores = [], [], []
    for state, reason, score in verdicts:
        states.append(-1 if state is None else state)
        reasons.append(reason)
        scores.append(score)
    return np.array(states, np.int8), np.array(reasons, object), np.array(scores, float)
