"""Has a model judge the answers that need one. Its calls go through the same engine as a bot's."""

import warnings
from dataclasses import replace
from typing import Any, Protocol

import pandas as pd

from ..errors import TargetError
from ..exhibits import exhibit_keys, exhibits
from ..frames import Column, is_written
from ..methods import COMPARE_MEANING, METHODS
from ..phrasing import counted, listed
from ..run import Run
from ..suite import Suite
from .completing import complete
from .engine import Save
from .plans import unasked_run

_WITHOUT_A_MODEL = ". With no model, score by the expected words: --method keywords, or methods='keywords'"
_JUDGED = [name for name, method in METHODS.items() if method.is_judged]


class Memory(Protocol):
    """Keeps judgements beyond one run, so that none is paid for twice."""

    def recall(self, judge: str, keys: Column) -> pd.DataFrame:
        """Return the `key`, `score` and `reason` of those that it has."""

    def saver(self, judge: str, keys: Column) -> Save:
        """Return what stores the answers of a run whose cases are these keys."""


def judge_for(checks: pd.DataFrame, given: Any) -> Any:
    """Return the target that judges: the given model, else the `semantic` extra if it is any use."""
    if given is False:
        return None
    if given is not None:
        judge = given.as_judge() if hasattr(given, "as_judge") else given
        if not hasattr(judge, "methods"):
            raise TargetError("judge must be a language model, such as targets.OpenAIChat(url, model=…).")
        return judge
    if (checks["method"] == COMPARE_MEANING).any():
        from ..targets.semantic import MeaningJudge

        try:
            return MeaningJudge()
        except TargetError:  # The extra is not installed, which `warn_of_gaps` says.
            return None
    return None


def warn_of_gaps(run: Run, checks: pd.DataFrame, judge: Any) -> None:
    """Say which checks can only end as invalid."""
    gaps = []
    for (method, lacks), cases in checks.groupby(["method", "lacks"])["case"]:
        wanted = f"{METHODS[str(method)].title} but no {str(lacks).replace('_', ' ')}"
        gaps.append(f"{counted(len(cases), 'case')} with {wanted} (number {listed(cases + 1)})")
    unjudged = set(_JUDGED) - set(judge.methods if judge else ()) - set(run.judgements["method"])
    for method, rows in checks[checks["method"].isin(unjudged) & checks["lacks"].isna()].groupby("method"):
        extra = ', or install the semantic extra: pip install ".[semantic]"' * (method == COMPARE_MEANING)
        gaps.append(
            f"{counted(len(rows), 'case')} with {METHODS[str(method)].title} but no model to judge it. Give "
            f"judge=, or set [llm] in nlu-batch.toml{extra}" + _WITHOUT_A_MODEL * (method == COMPARE_MEANING)
        )
    if gaps:
        warnings.warn(f"These will count as invalid: {'; '.join(gaps)}.", stacklevel=4)


def with_judgements(
    run: Run,
    checks: pd.DataFrame,
    judge: Any,
    *,
    chosen: bool,
    retry_errors: bool | None,
    memory: Memory | None = None,
    save: Save | None = None,
    **options: Any,
) -> Run:
    """Judge what lacks a judgement. A judge that was `chosen` also redoes the work of any other."""
    answered = run.predictions["error"].isna().to_numpy() & is_written(run.predictions["response"])
    wanted = checks[checks["method"].isin(judge.methods) & checks["lacks"].isna() & answered[checks["case"]]]
    shown = exhibits(run, wanted)
    wanted = wanted[["case", "method"]].reset_index(drop=True).assign(key=exhibit_keys(shown), text=shown)

    old = run.judgements
    stands = (old["judge"] == judge.name) | (not chosen)
    known = old[stands & (old["error"].isna() | (not retry_errors))].drop(columns=["case", "method"])
    if memory:
        known = pd.concat([known, memory.recall(judge.name, wanted["key"]).assign(judge=judge.name)])
    open_cases = wanted[~wanted["key"].isin(known["key"])].drop_duplicates("key")
    stopped = run.stopped
    if len(open_cases):
        save = memory.saver(judge.name, open_cases["key"]) if memory else save
        hearing = unasked_run(
            Suite(pd.DataFrame({"id": open_cases["key"], "text": open_cases["text"]})), judge
        )
        hearing = complete(hearing, judge, save, label="Judging", **options)
        known = pd.concat([known, _verdicts(hearing)])
        if hearing.stop_reason:
            warnings.warn(f"The judge could not be asked. {hearing.stop_reason}", stacklevel=4)
        elif hearing.partial:
            stopped = hearing.status
    new = wanted.drop(columns="text").merge(known.drop_duplicates("key"), on="key")
    judgements = pd.concat([old, new]).drop_duplicates(["case", "method"], keep="last")
    return replace(run, judgements=judgements.sort_values("case", kind="stable"), stopped=stopped)


def _verdicts(hearing: Run) -> pd.DataFrame:
    said = hearing.predictions
    error = said["error"]
    if hearing.stop_reason:
        # An outage is an error for every answer, also those that were never put to the judge.
        error = error.mask(~said["asked"], hearing.stop_reason)
    unscored = said["asked"] & error.isna() & ~said["confidence"].between(0, 100)
    error = error.mask(unscored, "The judge gave no score from 0 to 100.")
    columns = {
        "key": hearing.suite.cases["id"],
        "judge": hearing.target,
        "reason": said["reason"],
        "error": error,
    }
    verdicts = pd.DataFrame(columns | {"score": said["confidence"].where(error.isna())})
    return verdicts[said["asked"] | error.notna()]
