"""Decides which answer checks mean the same in every run."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...frames import Array, is_written
from ...phrasing import counted, listed
from ...scoring import Report
from ...scoring.answers.verdicts import State


class SharedCheck(NamedTuple):
    """One method, in the cases where every run passed or failed it under the same judge."""

    method: str
    cases: Array
    passed: Array
    """A row a run, and a column for each of `cases`."""


def shared_checks(reports: Sequence[Report], usable: Array) -> tuple[list[SharedCheck], list[str]]:
    """Return the checks that can be compared among the usable cases, and notes on those that can't."""
    titles = {name: title for one in reports for name, title in one._answers.checked.titles.items()}
    checks, notes = [], []
    for method, title in titles.items():
        if not all(method in report._answers.checked.findings for report in reports):
            notes.append(f"{title} is not compared: it did not test every run.")
            continue
        states, judges, marks = map(np.array, zip(*(_found(one, method) for one in reports), strict=True))
        settled = usable & np.isin(states, [State.PASS, State.FAIL]).all(axis=0)
        if unsettled := np.count_nonzero(usable & (states == State.INVALID).any(axis=0)):
            notes.append(
                f"{title} is not compared in {counted(int(unsettled), 'case')}: an answer has not been "
                "judged against what is expected now, or the case lacks what the method needs."
            )
        disputed = _disputed(reports, judges, settled)
        if disputed.any():
            names = listed(name or "the built-in check" for name in pd.unique(judges[:, disputed].ravel()))
            notes.append(
                f"{title} is not compared in {counted(int(disputed.sum()), 'case')}, which different judges "
                f"scored ({names}). Have one judge score every run."
            )
        cases = np.flatnonzero(settled & ~disputed)
        if (np.ptp(np.nan_to_num(marks[:, cases]), axis=0) > 0).any():
            notes.append(f"{title} has a different pass score in each report.")
        if len(cases):
            checks.append(SharedCheck(method, cases, states[:, cases] == State.PASS))
    return checks, notes


def _found(report: Report, method: str) -> tuple[Array, Array, Array]:
    """Return each case's state, judge and pass score."""
    found, graded = report._answers.checked.findings[method], report._answers._graded[method]
    judges, marks = np.full(len(report.run), None), np.zeros(len(report.run))
    judges[found.cases], marks[found.cases] = found.judge, graded.pass_score
    return graded.state_of_case, judges, marks


def _disputed(reports: Sequence[Report], judges: Array, settled: Array) -> Array:
    codes = pd.factorize(judges.ravel())[0].reshape(judges.shape)
    if (codes == codes[0]).all():
        return np.zeros(len(settled), bool)
    judged = (codes >= 0) | ~np.array([_needs_no_judge(report) for report in reports])
    differ = np.where(judged, codes, -1).max(axis=0) > np.where(judged, codes, codes.max()).min(axis=0)
    # With no judge in common, only blank and word-for-word answers would be left: an unfair sample.
    shares_none = (settled & differ).any() and not (settled & ~differ & judged.all(axis=0)).any()
    return settled if shares_none else settled & differ


def _needs_no_judge(report: Report) -> Array:
    """Every judge fails a blank answer, and passes the expected one."""
    suite, answers = report.run.suite, report.run.predictions["response"]
    is_expected = (answers == suite.cases["expected_response"]).to_numpy() if suite.tests_answers else False
    return np.asarray(~is_written(answers) | is_expected)
