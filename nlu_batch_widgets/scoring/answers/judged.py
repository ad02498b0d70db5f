"""The judgements that a run holds: a model's scores, and the verdicts of an imported result."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...exhibits import exhibit_keys, exhibits
from ...frames import Array, plain
from ...methods import COMPARE_MEANING, METHODS
from ...run import Run
from .verdicts import Material, State, Verdict

_STATES = {state.name.lower(): state for state in State if state != State.PENDING}
_FULL_MARKS = 100


def check(material: Material, checks: pd.DataFrame) -> Iterator[Verdict]:
    """Only the answers that have no current judgement come here, and nothing weaker stands in for one."""
    judgements, method = material.run.judgements, checks["method"].iat[0]
    model = "a language model" + (" or the semantic extra" if method == COMPARE_MEANING else "")
    instead = " Keyword match needs no model." * (method == COMPARE_MEANING)
    never = Verdict(
        State.INVALID, f"Not judged. Call judge(run, …) with {model}, and score that run.{instead}"
    )
    stale = Verdict(
        State.INVALID, "The case has changed since it was judged. Judge again, with judge(run, …)."
    )
    for was_judged in np.isin(checks["case"], judgements["case"][judgements["method"] == method]):
        yield stale if was_judged else never


def current_judgements(run: Run, checks: pd.DataFrame) -> pd.DataFrame:
    """Return the judgements that still hold for one method's checks, each with its `row` among them."""
    judgements: pd.DataFrame = run.judgements[run.judgements["method"] == checks["method"].iat[0]]
    rows = np.flatnonzero(np.isin(checks["case"], judgements["case"]))
    if not len(rows):
        return judgements.iloc[:0].assign(row=rows)
    judged = checks.take(rows)
    keys = exhibit_keys(exhibits(run, judged))
    wanted = pd.DataFrame({"row": rows, "case": judged["case"].to_numpy(), "key": keys})
    return wanted.merge(judgements, on=["case", "key"]).drop_duplicates("row", keep="last")


def verdicts_of(judgements: pd.DataFrame, method: str) -> Iterator[Verdict]:
    has_pass_score = not np.isnan(METHODS[method].pass_score)
    cells = (plain(judgements[name]) for name in ("verdict", "reason", "error", "judge"))
    for score, verdict, reason, error, judge in zip(judgements["score"].tolist(), *cells, strict=True):
        if error is not None:
            yield Verdict(State.ERROR, error)
        elif verdict in _STATES:
            yield Verdict(_STATES[verdict], reason or f"The verdict of {judge or 'the judge'}.", score)
        elif not 0 <= score <= _FULL_MARKS:
            yield Verdict(State.ERROR, "The judge gave no score from 0 to 100. Judge again.")
        else:
            state = State.PASS if score == _FULL_MARKS else State.FAIL
            yield Verdict(None if has_pass_score else state, reason or "The judge gave no reason.", score)


def is_imported(judgements: pd.DataFrame) -> Array:
    return judgements["verdict"].notna().to_numpy()
