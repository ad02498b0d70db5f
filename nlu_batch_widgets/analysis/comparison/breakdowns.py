"""What was fixed and what broke, group by group."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...frames import Array, folded, texts, where
from ...scoring import Report
from .lineup import Lineup, all_passed
from .significance import adjusted, mcnemar, verdicts

_NOT_SCORED = ("unjudged", "error")


class Members(NamedTuple):
    """An item for each compared case in each group that it belongs to."""

    names: list[str]
    group: Array
    case: Array
    passed: Array
    """A row for each of the two runs."""


def by_code(lineup: Lineup, names: list[str], codes: Array) -> Members:
    cases = where(lineup.compared & (codes >= 0))
    return Members(names, codes[cases].astype(np.int64), cases, lineup.passed[:, cases])


def by_intent(lineup: Lineup) -> Members:
    """A case that accepts several intents goes under the first, whatever either bot said."""
    said = lineup.reports[-1]._intents.answers
    return by_code(lineup, said.names, said.first)


def by_column(lineup: Lineup, column: str) -> Members:
    codes, names = pd.factorize(lineup.suite.cases[column].astype("str").fillna(""))
    return by_code(lineup, names.tolist(), codes)


def by_method(lineup: Lineup) -> Members:
    checks, nothing = lineup.checks, np.empty(0, np.int64)
    return Members(
        [check.method for check in checks],
        np.repeat(np.arange(len(checks)), np.array([len(check.cases) for check in checks], np.int64)),
        np.concatenate([nothing, *(check.cases for check in checks)]),
        np.hstack([np.empty((2, 0), bool), *(check.passed for check in checks)]),
    )


def by_entity(lineup: Lineup) -> Members:
    """A case passes for an entity if it has no mistake that involves it, as label or as prediction."""
    names, numbers = shared_names(*(report._entities.names for report in lineup.reports))
    size = len(lineup.compared)
    found = [_mentions(report, own, size) for report, own in zip(lineup.reports, numbers, strict=True)]
    codes, keys = pd.factorize(np.concatenate([keys for keys, _ in found]))
    passed = np.ones((2, len(keys)), bool)
    for row, own, (_, wrong) in zip(passed, np.split(codes, [len(found[0][0])]), found, strict=True):
        row[own[wrong]] = False
    group, case = np.divmod(keys, size)
    kept = lineup.compared[case]
    return Members(names, group[kept], case[kept], passed[:, kept])


def _mentions(report: Report, numbers: Array, size: int) -> tuple[Array, Array]:
    """Return a key for the entity and case of each label and prediction, and whether it is a mistake."""
    results = report.entity_results
    results = results[~results["outcome"].isin(_NOT_SCORED)]
    codes = np.concatenate([results[side].cat.codes.to_numpy() for side in ("name", "predicted_name")])
    cases, wrong = np.tile(results["case"], 2), np.tile(results["outcome"] != "correct", 2)
    named = codes >= 0
    return numbers[codes[named]] * size + cases[named], wrong[named]


def shared_names(first: list[str], second: list[str]) -> tuple[list[str], list[Array]]:
    """Return the names of two reports once each, and each report's names as positions among them."""
    exact = {name: number for number, name in enumerate(second)}
    own = set(first)
    loose = {folded(name): number for name, number in exact.items() if name not in own}
    for name in first:
        if name not in exact and folded(name) not in loose:
            exact[name] = len(exact)
    numbers = [exact[name] if name in exact else loose[folded(name)] for name in first]
    return list(exact), [np.array(numbers, np.int64), np.arange(len(second))]


def tally(members: Members, observation: Array, title: str) -> pd.DataFrame:
    """Return a row for each group with a compared case: significant losses first, then the largest."""
    size, (was, now) = len(members.names), members.passed

    def count(groups: Array) -> Array:
        return np.bincount(groups, minlength=size)

    group, before, after = members.group, was, now
    if observation.max() + 1 < len(observation):
        codes, keys = pd.factorize(members.group * len(observation) + observation[members.case])
        group, (before, after) = keys // len(observation), all_passed(codes, members.passed)[1]
    gained, lost, total = count(group[after & ~before]), count(group[before & ~after]), count(group)
    p_values, shares = mcnemar(gained, lost), np.maximum(total, 1)
    corrected = adjusted(p_values, gained + lost)
    fixed, broke = count(members.group[now & ~was]), count(members.group[was & ~now])
    table = pd.DataFrame(
        {
            title: texts(members.names),
            "paired": count(members.group),
            "fixed": fixed,
            "broke": broke,
            "observations": total,
            "before": count(group[before]) / shares,
            "after": count(group[after]) / shares,
            "difference": (gained - lost) / shares,
            "p_value": p_values,
            "adjusted_p_value": corrected,
            "verdict": texts(verdicts(corrected, gained - lost).tolist()),
        }
    )
    rank = table["verdict"].map({"worse": 0, "better": 1, "same": 2}).to_numpy()
    order = np.lexsort((-broke, fixed - broke, fixed + broke == 0, rank))
    return table.take(order[total[order] > 0]).reset_index(drop=True)
