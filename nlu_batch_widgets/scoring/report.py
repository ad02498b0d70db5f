"""The one report that every view, export and gate reads."""

import math
import os
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
import pandas as pd

from ..errors import Remedy, SuiteError
from ..frames import Array
from ..methods import Methods
from ..phrasing import listed, quoted
from ..run import Run
from .answers.checking import Checked
from .answers.scores import AnswerScores, PassScores
from .entities import EntityScores
from .explain import explain
from .intents import IntentAnswers, IntentScores
from .intervals import Interval
from .results import CaseResults

if TYPE_CHECKING:
    from ..analysis.gates import GateResult

Counting = Literal["standard", "kore"]


def score(
    run: Run, *, threshold: float | None = None, counting: Counting = "standard", methods: Methods = None
) -> "Report":
    """Score a run. No bot or model is called.

    A prediction whose confidence is below `threshold` counts as no intent; one without a confidence is
    never cut. With `counting="kore"`, one intent predicted for another is a false positive only, where
    `"standard"` also counts a false negative.

    `methods` test every answer, in place of the suite's own: one or a list of names (`"Exact match"`,
    `"text_similarity:80"`) and functions, or a mapping of method to pass score, or of name to function.
    A function takes `(answer, expected)`, and by name also `question`, `capabilities` and `case`.
    It returns a bool or a score out of 100, alone or with a reason.
    """
    if not isinstance(run, Run):
        raise TypeError(f"score() takes a Run, from run_suite or load_run, not a {type(run).__name__}.")
    if counting not in ("standard", "kore"):
        raise ValueError(f"counting must be 'standard' or 'kore', not {quoted(counting)}.")
    check_threshold(threshold, run)
    if methods is None:
        run.suite.require_labels()
    checked = Checked(run, list(methods) if isinstance(methods, Iterator) else methods)
    if not (checked.findings or run.suite.has_labels):
        raise SuiteError(
            f"The suite {quoted(run.suite.name)} has nothing to score: it has no labels, and no method "
            "tests its answers.",
            remedy=Remedy(
                "methods", "Name one, as in methods='Text similarity'.", "Give its cases a method."
            ),
        )
    said = IntentAnswers(run)
    entities = EntityScores(run, said.asked, said.answered)
    return Report(run, threshold, counting, IntentScores(said, threshold), entities, AnswerScores(checked))


class Report:
    """How a run did, at one threshold, counting and set of pass scores. Make one with `score`."""

    def __init__(
        self,
        run: Run,
        threshold: float | None,
        counting: Counting,
        intents: IntentScores,
        entities: EntityScores,
        answers: AnswerScores,
    ) -> None:
        self.run = run
        self.threshold = None if threshold is None else float(threshold)
        self.counting = counting
        self._intents, self._entities, self._answers = intents, entities, answers
        self._results = CaseResults(run, intents, entities, answers)

    def at(self, threshold: float | None) -> Self:
        """Return the report at another threshold. Names, entities and answers are not worked out again."""
        check_threshold(threshold, self.run)
        intents = IntentScores(self._intents.answers, threshold)
        return type(self)(self.run, threshold, self.counting, intents, self._entities, self._answers)

    def with_pass_scores(self, scores: PassScores) -> Self:
        """Return the report with these methods' pass scores, in every case. No score is worked out again."""
        answers = self._answers.with_pass_scores(scores)
        return type(self)(self.run, self.threshold, self.counting, self._intents, self._entities, answers)

    def within(self, mask: Array) -> Self:
        """Return the report as if only the cases in a mask had been asked. Nothing is checked again.

        Unlike a shorter run's, it keeps each case's position, and each name that the whole suite labels.
        """
        # Not `replace`, which would check the types of every frame again.
        run = copy(self.run)
        run.predictions = run.predictions.assign(asked=run.predictions["asked"].to_numpy() & mask)
        intents = IntentScores(self._intents.answers.within(mask), self.threshold)
        entities, answers = self._entities.within(mask), self._answers.within(mask)
        return type(self)(run, self.threshold, self.counting, intents, entities, answers)

    def rescored(self, run: Run | None = None, *, counting: Counting | None = None) -> "Report":
        """Score another run, or this one by another counting, with this report's methods and settings."""
        report = score(
            self.run if run is None else run,
            threshold=self.threshold,
            counting=counting or self.counting,
            methods=self._answers.checked.chosen,
        )
        still_there = report._answers.checked.with_scores
        return report.with_pass_scores(
            {method: moved for method, moved in self._answers.moved.items() if method in still_there}
        )

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The headline figures. Rates run from 0 to 1, and one that is undefined is None.

        `cases` have been asked, out of the suite's `total`.
        """
        return {
            **self._results.counts,
            **self._intents.summary(self.counting),
            **self._entities.summary,
            "pass_rate": self._results.pass_rate,
            "threshold": self.threshold,
            "counting": self.counting,
        }

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        """The 95% confidence interval of each headline rate of `summary` that is defined."""
        found = {"pass_rate": self._results.pass_interval(), **self._intents.intervals(self.counting)}
        return {name: ends for name, ends in (found | self._entities.intervals).items() if ends}

    @cached_property
    def cases(self) -> pd.DataFrame:
        """A row a case, in suite order.

        `predicted` is what the bot would act on at this threshold. `outcome` is about the intent alone, and
        `result` and `passed` about every check; `passed` is None where there is nothing to check.
        """
        return self._results.table()

    @property
    def mistakes(self) -> pd.DataFrame:
        """The rows of `cases` that did not pass, most confident first, each with `why`."""
        positions = self._results.mistakes()
        rows = self.cases.take(positions).assign(why=pd.array(self.why(positions), dtype="str"))
        return rows.sort_values("confidence", ascending=False, kind="stable")

    @cached_property
    def intents(self) -> pd.DataFrame:
        """A row an intent, those that only the target knows included. Each is scored against all others."""
        return self._intents.table()

    @cached_property
    def confusions(self) -> pd.DataFrame:
        """A row for each intent taken for another, worst first. `share` is of the expected one's cases."""
        return self._intents.confusions()

    @property
    def entities(self) -> pd.DataFrame:
        """A row an entity name. `tn` counts cases; the other columns count labels and predictions."""
        return self._entities.table

    @property
    def entity_results(self) -> pd.DataFrame:
        """A row for each label and each unpaired prediction, ordered by `case`, with its `outcome`.

        `label` and `prediction` are row positions in `run.suite.entities` and `run.entities`, or -1.
        """
        return self._entities.results

    @property
    def answers(self) -> pd.DataFrame:
        """A row for each method of each case, ordered by `case`, with its `state`, `score` and `reason`."""
        return self._answers.table

    @property
    def methods(self) -> pd.DataFrame:
        """A row a method. Errors and invalid checks count against its `pass_rate`, and have no score."""
        return self._answers.by_method

    def sections(self, intent: str | None = None, entity: str | None = None) -> dict[str, Array]:
        """Return the positions of the cases behind `tp`, `fp`, `fn` and `tn`.

        They are those of one intent, of one entity (a case comes once for each label or prediction),
        or with neither, of the summary.
        """
        kind, name, names = "intent", intent, self._intents.answers.names
        if entity is not None:
            kind, name, names = "entity", entity, self._entities.names
        if name is not None and name not in names:
            raise ValueError(f"This report has no {kind} {quoted(name)}. It has {listed(names)}.")
        if entity is not None:
            return self._entities.sections(entity)
        return self._intents.sections(intent, self.counting)

    def why(self, positions: Array | list[int]) -> list[str]:
        """Return what went wrong in each case at these positions, or "" where nothing did."""
        return explain(self, np.asarray(positions, np.int64))

    def save(self, path: str | os.PathLike[str], *, gates: "GateResult | None" = None) -> None:
        """Write a Kore.ai-style `.csv` report, or an `.xlsx` or `.html` one. A partial run is refused.

        `.xml` is JUnit and `.md` a summary for a pull request. They and `.html` show `gates`.
        """
        from ..exports.reports import save_report

        save_report(self, path, gates)

    def __repr__(self) -> str:
        from ..exports.summary import summary_text

        return summary_text(self)

    def _repr_html_(self) -> str:
        from ..exports.summary import summary_html

        return summary_html(self)


def check_threshold(threshold: object, run: Run) -> None:
    if threshold is None:
        return
    if not isinstance(threshold, Real) or not math.isfinite(threshold):
        raise ValueError(f"threshold must be a number or None, not {quoted(threshold)}.")
    if run.scale == "probability" and not 0 <= float(threshold) <= 1.01:
        raise ValueError(f"This run's confidences go from 0 to 1, so the threshold can't be {threshold}.")
