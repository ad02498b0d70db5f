"""Scores several runs by the last one's labels, and finds the cases on which they can be compared."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ...errors import Remedy, SuiteError
from ...frames import Array
from ...identity import utterance_keys
from ...phrasing import counted, quoted
from ...run import Run
from ...scoring import Report, score
from ...scoring.answers.verdicts import State
from ..thresholds import Tuning
from .checks import shared_checks
from .pairing import moved_to, observations, partners, relabelled


class Lineup:
    """Every array has an item for each case of the last run's suite, or a row of them for each run."""

    def __init__(self, given: Sequence[Run | Report | Tuning]) -> None:
        self.given = given
        scorable = [each._held_out_run() if isinstance(each, Tuning) else each for each in given]
        self.runs = [_whole_run(each) for each in scorable]
        self.suite = suite = self.runs[-1].suite
        self._alike = [run.suite is suite or run.suite.tests_the_same(suite) for run in self.runs]
        self.partners = [
            np.arange(len(suite))
            if alike
            else partners(suite, self._keys, run.suite, utterance_keys(run.suite.cases))
            for run, alike in zip(self.runs, self._alike, strict=True)
        ]
        self.paired: Array = np.min(self.partners, axis=0) >= 0
        if not self.paired.any():
            raise SuiteError(
                "These runs have no case in common: none has the same text and context in each. "
                "Compare runs of the same suite."
            )
        self.relabelled: Array = np.zeros(len(suite), bool)
        for run, partner, alike in zip(self.runs, self.partners, self._alike, strict=True):
            if not alike:
                self.relabelled |= self.paired & relabelled(suite, run.suite, partner)
        self.observation = observations(suite)
        self.reports = self._scored(scorable)
        self.errors: Array = self.paired & np.array(
            [one._intents.answers.errored | (one._answers.worst == State.ERROR) for one in self.reports]
        )
        self._judge(self.paired & ~self.errors.any(axis=0))
        changed = self._keys[self.compared & (self.passed != self.passed[0]).any(axis=0)]
        if repeats := len(changed) - len(pd.unique(changed)):
            self.notes.append(
                f"Repeats of another case: {repeats:,} of the {len(changed):,} that changed. Each counts, "
                "so the evidence is weaker than it looks. The audit finds duplicates."
            )

    @cached_property
    def _keys(self) -> Array:
        return utterance_keys(self.suite.cases)

    def _scored(self, given: Sequence[Run | Report]) -> list[Report]:
        # A bare run has no methods or pass scores of its own, so it is held to those of a report beside it.
        example = next((each for each in reversed(given) if isinstance(each, Report)), None)
        reports = []
        for each, run, partner, alike in zip(given, self.runs, self.partners, self._alike, strict=True):
            if not alike:
                run = moved_to(self.suite, run, partner)
            if isinstance(each, Report):
                reports.append(each if run is each.run else each.rescored(run))
            else:
                reports.append(score(run) if example is None else _uncut(example).rescored(run))
        return reports

    def _judge(self, usable: Array) -> None:
        said = [report._intents.answers for report in self.reports]
        traits = said[-1].has_traits & ~np.any([one.invalid for one in said], axis=0)
        checked = (said[-1].first >= 0) | traits | self.reports[-1]._entities.checked
        self.passed: Array = ~np.array(
            [
                report._intents.wrong | (traits & ~one.traits_found) | report._entities.failed
                for report, one in zip(self.reports, said, strict=True)
            ]
        )
        self.checks, self.notes = shared_checks(self.reports, usable)
        if (usable & said[-1].has_traits & ~traits).any():
            self.notes.append("Traits are not compared: a run's target does not report them.")
        for check in self.checks:
            checked[check.cases] = True
            self.passed[:, check.cases] &= check.passed
        self.compared: Array = usable & checked
        if not self.compared.any():
            reasons = self.notes or ["The cases that they share have no labels."]
            if not usable.any():
                reasons = ["Every case that they share ended in an error in one of them. Retry the errors."]
            raise SuiteError(" ".join(["These runs can't be compared.", *reasons]))

    def by_observation(self) -> Array:
        """Return a row a run: whether it passed every compared case of each observation."""
        return all_passed(self.observation[self.compared], self.passed[:, self.compared])[1]

    @property
    def left_out(self) -> dict[str, int]:
        errored = self.errors.any(axis=0)
        return {
            "errored": int(errored.sum()),
            "not_comparable": int((self.paired & ~errored & ~self.compared).sum()),
        }


def all_passed(numbers: Array, passed: Array) -> tuple[Array, Array]:
    """Return the distinct small numbers, and for each row of `passed` whether all with that number did."""
    sizes = np.bincount(numbers)
    present = np.flatnonzero(sizes)
    return present, np.array(
        [np.bincount(numbers[~row], minlength=len(sizes))[present] == 0 for row in passed]
    )


def _uncut(report: Report) -> Report:
    return report if report.threshold is None else report.at(None)


def _whole_run(given: object) -> Run:
    run = given.run if isinstance(given, Report) else given
    if not isinstance(run, Run):
        raise TypeError(
            f"Only a Run, a Report or a Tuning can be compared, not a {type(run).__name__}. "
            "Get one from run_suite, load_run, score or tune_threshold."
        )
    if run.partial:
        name = f"The run of {quoted(run.target or run.suite.name)}" if run.id is None else f"Run {run.id}"
        raise SuiteError(
            f"{name} is unfinished: it has asked {run.predictions['asked'].sum():,} of "
            f"{counted(len(run), 'case')}, which may not be typical of the rest.",
            remedy=Remedy("run", "Resume it first.", "Resume it first."),
        )
    return run
