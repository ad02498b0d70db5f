"""Each case's one result, from its intent, traits, entities and answers together."""

from enum import IntEnum
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..frames import Array
from ..run import Run
from .answers.scores import NO_CHECK, AnswerScores
from .answers.verdicts import State
from .entities import EntityScores
from .intents import IntentScores, Outcome
from .intervals import Interval, ratio_interval, wilson
from .rates import share


class Result(IntEnum):
    PASSED = 0
    FAILED = 1
    ERROR = 2
    INVALID = 3
    UNCHECKED = 4
    PENDING = 5


class CaseResults:
    def __init__(
        self, run: Run, intents: IntentScores, entities: EntityScores, answers: AnswerScores
    ) -> None:
        self._run, self._intents, self._entities, self._answers = run, intents, entities, answers
        said, worst = intents.answers, answers.worst
        self.checked: Array = said.asked & (
            (said.first >= 0) | said.has_traits | entities.checked | (worst != NO_CHECK)
        )
        failed = intents.wrong | (said.has_traits & ~said.traits_found) | entities.failed
        self.result: Array = (failed | (worst == State.FAIL.value)) * np.int8(Result.FAILED)
        # Later lines overrule earlier ones.
        self.result[said.invalid | (worst == State.INVALID.value)] = Result.INVALID
        self.result[said.errored | (worst == State.ERROR.value)] = Result.ERROR
        self.result[said.asked & ~self.checked & ~said.errored] = Result.UNCHECKED
        np.maximum(self.result, ~said.asked * np.int8(Result.PENDING), out=self.result)

    @cached_property
    def counts(self) -> dict[str, int]:
        count = {result: int(np.count_nonzero(self.result == result.value)) for result in Result}
        return {
            "cases": len(self.result) - count[Result.PENDING],
            "total": len(self.result),
            "passed": count[Result.PASSED],
            "failed": count[Result.FAILED],
            "errors": count[Result.ERROR],
            "invalid": count[Result.INVALID],
        }

    @property
    def pass_rate(self) -> float | None:
        return share(self.counts["passed"], np.count_nonzero(self.checked))

    def pass_interval(self) -> Interval | None:
        """The turns of a conversation pass or fail together, so they are one observation."""
        if (rate := self.pass_rate) is None:
            return None
        if (conversations := self._answers.checked.conversations) is None:
            return wilson(rate, int(np.count_nonzero(self.checked)))
        passed = self.result == Result.PASSED.value
        return ratio_interval(np.bincount(conversations, passed), np.bincount(conversations, self.checked))

    def mistakes(self) -> Array:
        """Return the positions of the cases that failed, ended in an error or are invalid."""
        return np.flatnonzero((self.result >= Result.FAILED.value) & (self.result <= Result.INVALID.value))

    def table(self) -> pd.DataFrame:
        cases, intents = self._run.suite.cases, self._intents
        passed = self.result == Result.PASSED.value
        if not self.checked.all():
            passed = np.array([False, True, None]).take(passed + np.int8(2) * ~self.checked)
        return pd.DataFrame(
            {
                "id": cases["id"],
                "text": cases["text"],
                "expected": _coded(intents.expected, intents.answers.name_type),
                "predicted": _coded(intents.predicted, intents.answers.name_type),
                "confidence": self._run.predictions["confidence"],
                "outcome": _coded(intents.outcome, _names(Outcome)),
                "result": _coded(self.result, _names(Result)),
                "passed": pd.Series(passed, dtype=passed.dtype, copy=False),
                "entities_in_order": self._entities.in_order,
                "error": self._answers.checked.errors,
            },
            copy=False,
        )


def _coded(codes: Array, names: pd.CategoricalDtype) -> "pd.Categorical[Any]":
    return pd.Categorical.from_codes(codes, dtype=names, validate=False)


@cache
def _names(codes: type[IntEnum]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index([member.name.lower() for member in codes]))
