"""Puts each answer through its methods. This is the slow part, and no pass score changes what it finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...errors import SuiteError
from ...frames import Array, Column, is_written, plain, texts, where
from ...methods import METHODS, Methods, builtin_methods, checks_of, method_settings
from ...phrasing import listed, quoted
from ...run import Run
from . import functions, judged
from .pass_scores import checked_pass_score, doubt_a_fraction
from .registry import SCORERS
from .verdicts import Material, Scorer, State, Verdict, verdict_columns

_NO_REPLY = "The agent gave no answer."
_ONLY_AN_INTENT = "The agent gave an intent but no answer. A function returns its answer as `response`."


@dataclass
class Findings:
    """What one method found, in arrays with an item for each case that has the method."""

    cases: Array
    state: Array
    """-1 where the score and the pass score decide."""
    reason: Array
    score: Array
    judge: Array
    pass_score: Array
    imported_at: Array
    """The pass score under which an imported verdict was reached."""

    @cached_property
    def judges(self) -> str | None:
        return listed(filter(None, dict.fromkeys(self.judge.tolist()))) or None

    def record(self, rows: Array, verdicts: Iterable[Verdict]) -> None:
        self.state[rows], self.reason[rows], self.score[rows] = verdict_columns(verdicts)

    def overrule(self, mask: Array, state: State, reason: Any) -> None:
        self.state[mask], self.reason[mask] = state, reason


class Checked:
    """The findings of every method that a run's cases have."""

    def __init__(self, run: Run, methods: Methods) -> None:
        self.size, self.chosen = len(run), methods
        self._agent_errors = run.predictions["error"]
        self._conversations = run.suite.cases["conversation"] if run.suite.tests_answers else None
        material = Material(run)
        self.findings: dict[str, Findings] = {}
        self.titles: dict[str, str] = {}
        own = _own_methods(methods)
        if run.suite.tests_answers or methods is not None:
            for name, checks in checks_of(run.suite, builtin_methods(methods)).groupby("method", sort=False):
                method = str(name)
                self.titles[method] = METHODS[method].title
                self.findings[method] = _findings(material, checks, SCORERS[method], is_builtin=True)
        for name, scorer, pass_score in own:
            unique, number = name, 1
            while unique in self.findings:
                number += 1
                unique = f"{name} {number}"
            checks = pd.DataFrame({"case": np.arange(len(run)), "pass_score": pass_score, "lacks": None})
            self.titles[unique] = unique
            self.findings[unique] = found = _findings(material, checks, scorer, is_builtin=False)
            if not (found.state < 0).any():
                found.pass_score[:] = found.score[:] = np.nan
        for method, found in self.findings.items():
            doubt_a_fraction(found.pass_score.min(), found.score, self.titles[method])

    @cached_property
    def conversations(self) -> Array | None:
        """A number for each case, which the turns of a conversation share. None if there is none."""
        if self._conversations is None or not self._conversations.count():
            return None
        numbers, named = pd.factorize(self._conversations)
        alone = numbers < 0
        numbers[alone] = len(named) + np.arange(np.count_nonzero(alone))
        return numbers

    @cached_property
    def with_scores(self) -> list[str]:
        """The methods that have a pass score."""
        return [method for method, found in self.findings.items() if not np.isnan(found.pass_score).all()]

    @cached_property
    def order(self) -> Array:
        """Sorts the methods' arrays, joined end to end, by case."""
        return np.argsort(_joined([found.cases for found in self.findings.values()], np.int64), kind="stable")

    def by_case(self, arrays: Iterable[Array], dtype: Any) -> Array:
        return _joined(list(arrays), dtype).take(self.order)

    @cached_property
    def columns(self) -> dict[str, Any]:
        """The columns of a report's `answers` that are the same at any pass score."""
        found = self.findings.values()
        numbers = self.by_case(
            (np.full(len(one.cases), number) for number, one in enumerate(found)), np.int64
        )
        return {
            "case": self.by_case((one.cases for one in found), np.int64),
            "method": texts(list(self.findings)).array.take(numbers),
            "score": self.by_case((one.score for one in found), float),
            "reason": texts(self.by_case((one.reason for one in found), object).tolist()),
            "judge": texts(self.by_case((one.judge for one in found), object).tolist()),
        }

    @cached_property
    def errors(self) -> Column:
        """The agent's error for each case, else that of its first judge or function to fail."""
        if not self.findings:
            return self._agent_errors
        messages = np.full(self.size, None)
        for found in reversed(self.findings.values()):
            rows = where(found.state == State.ERROR)
            messages[found.cases[rows]] = found.reason[rows]
        return self._agent_errors.fillna(texts(messages.tolist()))


def _joined(arrays: list[Array], dtype: Any) -> Array:
    return np.concatenate([np.empty(0, dtype), *arrays])


def _own_methods(methods: Methods) -> list[tuple[str, Scorer, float]]:
    own = []
    for method, setting in method_settings(methods):
        if callable(setting):
            if not isinstance(method, str) or not method.strip():
                raise SuiteError(f"A function's name among the methods must be text, not {quoted(method)}.")
            own.append((method, functions.scorer_of(setting, method), functions.USUAL_PASS_SCORE))
        elif callable(method):
            name = functions.name_of(method)
            pass_score = functions.USUAL_PASS_SCORE if setting is None else checked_pass_score(setting, name)
            own.append((name, functions.scorer_of(method, name), pass_score))
    return own


def _findings(material: Material, checks: pd.DataFrame, scorer: Scorer, *, is_builtin: bool) -> Findings:
    cases, size = checks["case"].to_numpy(), len(checks)
    found = Findings(
        cases=cases,
        state=np.full(size, -1, np.int8),
        reason=np.full(size, None),
        score=np.full(size, np.nan),
        judge=np.full(size, None),
        pass_score=checks["pass_score"].to_numpy(float, copy=True),
        imported_at=np.full(size, np.nan),
    )
    said = material.run.predictions
    silent = ~is_written(said["response"])[cases]
    if scorer.reads_capabilities:
        silent &= said["capabilities"].isna().to_numpy()[cases]
    # Later lines overrule earlier ones.
    found.overrule(silent, State.FAIL, _NO_REPLY)
    found.overrule(silent & said["intent"].notna().to_numpy()[cases], State.FAIL, _ONLY_AN_INTENT)
    for column in checks["lacks"].dropna().unique():
        reason = f"The case has no {column.replace('_', ' ')}. Fill that in, or test the case another way."
        found.overrule((checks["lacks"] == column).to_numpy(), State.INVALID, reason)
    errored = said["error"].notna().to_numpy()[cases]
    found.overrule(errored, State.ERROR, said["error"].take(cases[errored]).to_numpy())
    found.overrule(~said["asked"].to_numpy()[cases], State.PENDING, "Not asked yet.")
    found.score[(found.state == State.FAIL) & ~np.isnan(found.pass_score)] = 0
    unsettled = found.state < 0
    if is_builtin:
        unsettled[_take_judgements(found, material.run, checks)] = False
    if len(rows := where(unsettled)):
        found.record(rows, scorer.check(material, checks.take(rows)))
    return found


def _take_judgements(found: Findings, run: Run, checks: pd.DataFrame) -> Array:
    """Record the judgements that apply, and return their rows."""
    judgements, method = judged.current_judgements(run, checks), checks["method"].iat[0]
    rows, imported = judgements["row"].to_numpy(), judged.is_imported(judgements)
    # A vendor had inputs that its export leaves out, so its verdict needs none from us.
    may_stand = imported | judgements["error"].notna().to_numpy()
    applies = np.where(may_stand, found.state[rows] < State.ERROR, found.state[rows] < 0)
    if imported.any():
        own = checks_of(run.suite).query("method == @method").set_index("case").reindex(found.cases[rows])
        found.imported_at[rows[imported]] = own["pass_score"].fillna(METHODS[method].pass_score)[imported]
        applies &= own["any_keyword"].eq(True).to_numpy() == checks["any_keyword"].to_numpy()[rows]
    judgements, rows = judgements[applies], rows[applies]
    found.record(rows, judged.verdicts_of(judgements, method))
    found.judge[rows] = plain(judgements["judge"])
    return np.asarray(rows)
