"""The figures of `score` at every threshold at once."""

from typing import Any

import numpy as np
import pandas as pd

from ...frames import Array
from ...scoring.intents import IntentAnswers
from .ladder import Kind, Ladder


def wrong_of(counts: Any) -> Any:
    return counts[Kind.INTRUDED] + counts[Kind.CONFUSED]


def figures_of(counts: Any) -> dict[str, Any]:
    """Return counts and rates, from the number of each `Kind`. An undefined rate is NaN."""
    right, wrong = counts[Kind.RIGHT], wrong_of(counts)
    rightly, missed = counts[Kind.RIGHTLY_DECLINED], counts[Kind.MISSED]
    in_scope, out_of_scope = _supports(counts)
    traits = counts[Kind.TRAITS_FOUND] + counts[Kind.TRAITS_NOT_FOUND]
    with np.errstate(invalid="ignore"):
        return {
            "right": right,
            "wrong": wrong,
            "rightly_declined": rightly,
            "missed": missed,
            "accuracy": (right + rightly + counts[Kind.TRAITS_FOUND]) / (in_scope + out_of_scope + traits),
            "precision": right / (right + wrong),
            "in_scope_accuracy": right / in_scope,
            "out_of_scope_recall": rightly / out_of_scope,
        }


def curve_of(ladder: Ladder, said: IntentAnswers) -> pd.DataFrame:
    counts = ladder.counts()
    columns = {"threshold": ladder.thresholds, **figures_of(counts), **_by_class(ladder, said, counts)}
    return pd.DataFrame(columns, copy=False)


def _supports(counts: Any) -> tuple[Any, Any]:
    return (
        counts[Kind.RIGHT] + counts[Kind.CONFUSED] + counts[Kind.MISSED] + counts[Kind.ERROR_IN_SCOPE],
        counts[Kind.RIGHTLY_DECLINED] + counts[Kind.INTRUDED] + counts[Kind.ERROR_OUT_OF_SCOPE],
    )


def _by_class(ladder: Ladder, said: IntentAnswers, counts: Any) -> dict[str, Array]:
    """Return the two figures that need a sum over the intents."""
    in_scope, out_of_scope = _supports(counts)
    rightly = counts[Kind.RIGHTLY_DECLINED]
    sums = _terms(rightly, rightly + counts[Kind.MISSED], out_of_scope)
    weighted, agreed, said_squared, true_squared = (
        of_none + of_named for of_none, of_named in zip(sums, _named_sums(ladder, said), strict=True)
    )
    total = float(in_scope[0] + out_of_scope[0])
    # As in `score`, failed calls are a class of their own, which no case expects.
    errors = counts[Kind.ERROR_IN_SCOPE] + counts[Kind.ERROR_OUT_OF_SCOPE]
    spread = np.sqrt((total**2 - errors**2 - said_squared) * (total**2 - true_squared))
    with np.errstate(invalid="ignore", divide="ignore"):
        mcc = ((counts[Kind.RIGHT] + rightly) * total - agreed) / spread
    return {"weighted_f1": weighted / total, "mcc": np.where(spread > 0, mcc, np.nan)}


def _terms(right: Array, predicted: Array, support: Array) -> list[Array]:
    """Return what one class adds to weighted F1, and to the three sums of the Matthews correlation."""
    weighted = 2 * right * support / np.maximum(predicted + support, 1)
    return [weighted, predicted * support, predicted * predicted, support * support]


def _named_sums(ladder: Ladder, said: IntentAnswers) -> list[Array]:
    """Return `_terms` summed over the named intents, in every row.

    Declining an answer changes the counts of at most three intents, so only the changes are added up.
    """
    rung, intent, changes = _events(ladder, said)
    scored = said.true_if_kept >= 0
    guessed = scored & said.answered
    starts = [
        np.bincount(classes, minlength=said.none + 1)[:-1]
        for classes in (
            said.said[guessed & (said.said == said.true_if_kept)],
            said.said[guessed],
            said.true_if_kept[scored],
        )
    ]
    sizes = np.bincount(intent, minlength=said.none)
    firsts = np.cumsum(sizes) - sizes
    after = []
    for start, change in zip(starts, changes, strict=True):
        running = np.concatenate([[0], np.cumsum(change, dtype=np.int64)])
        after.append(running[1:] + np.repeat(start - running[firsts], sizes))
    sums, rung, touched = [], rung + 1, sizes > 0
    for at_start, term in zip(_terms(*starts), _terms(*after), strict=True):
        moved = np.diff(term, prepend=0)
        moved[firsts[touched]] = term[firsts[touched]] - at_start[touched]
        sums.append(at_start.sum() + np.cumsum(np.bincount(rung, moved, len(ladder.case) + 1))[ladder.steps])
    return sums


def _events(ladder: Ladder, said: IntentAnswers) -> tuple[Array, Array, list[Array]]:
    """Return each change to an intent's right, predicted and expected counts, by intent and then rung."""
    size = len(ladder.case)
    # A case that accepts several intents is filed under the one that was said, until that is declined.
    refiled = np.flatnonzero((said.true_if_kept != said.true_if_cut)[ladder.case])
    cases = ladder.case[refiled]
    rung = np.concatenate([np.arange(size), refiled, refiled])
    classes = [said.said[ladder.case], said.true_if_kept[cases], said.true_if_cut[cases]]
    intent = np.concatenate(classes).astype(np.min_scalar_type(said.none))
    right, predicted, support = np.zeros((3, len(rung)), np.int8)
    right[:size] -= ladder.kept == Kind.RIGHT.value
    predicted[:size] = -1
    support[size:] = np.repeat([-1, 1], len(refiled))
    order = np.argsort(rung, kind="stable")
    order = order[np.argsort(intent[order], kind="stable")][: np.count_nonzero(intent != said.none)]
    return rung[order], intent[order], [change[order] for change in (right, predicted, support)]
