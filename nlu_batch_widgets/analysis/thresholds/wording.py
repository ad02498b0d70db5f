"""A recommendation and its caveats, in words."""

from typing import Any

import numpy as np

from ...phrasing import counted
from .curve import wrong_of
from .goals import FEWEST_ANSWERS
from .ladder import Kind, Ladder

COUNT_TITLES = {
    "right": "Right answers",
    "rightly_declined": "Rightly declined",
    "missed": "Needless fallbacks",
    "wrong": "Wrong answers",
}
RATE_TITLES = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "in_scope_accuracy": "In-scope accuracy",
    "out_of_scope_recall": "Out-of-scope recall",
}
_FEW_CASES = 100
_FEW_OUT_OF_SCOPE = 10
_MANY_MISSED = 10


def written(threshold: float) -> str:
    """Return every digit of a threshold, since a rounded one may decline other answers."""
    return repr(float(threshold)).removesuffix(".0")


def sentence(summary: dict[str, Any]) -> str:
    if not summary["reached"]:
        return _out_of_reach(summary)
    if summary["threshold"] is None:
        return _none_needed(summary)
    use, before, after = f"Use a threshold of {written(summary['threshold'])}.", *_accuracies(summary)
    gain, low, high = (100 * summary[name] for name in ("gain", "gain_low", "gain_high"))
    if summary["goal"] == "precision":
        precision = summary["expected_precision"]
        expect = "accuracy" if precision is None else f"{precision:.1%} of answers to be right, and accuracy"
        return (
            f"{use} It meets the required precision of {_required(summary)}. "
            f"On new cases, expect {expect} to go from {before} to {after}."
        )
    interval = f"95% interval {low:z.1f} to {high:z.1f}"
    saving = summary["goal"] == "cost"
    size = f"{gain:.1f} {'fallbacks in every 100 cases' if saving else 'points of accuracy'}"
    if not summary["gain_is_clear"]:
        return (
            f"A threshold of {written(summary['threshold'])} does best, but don't count on a gain: "
            f"the cross-validated estimate, {size}, is within noise ({interval})."
        )
    if saving:
        return (
            f"{use} With a wrong answer as bad as {summary['wrong_cost']:g} needless fallbacks, "
            f"expect it to save the cost of {size} ({interval})."
        )
    return (
        f"{use} On new cases, expect accuracy to go from {before} to {after}, "
        f"a gain of {gain:.1f} points ({interval})."
    )


def _accuracies(summary: dict[str, Any]) -> tuple[str, str]:
    return f"{summary['accuracy_before']:.1%}", f"{summary['expected_accuracy']:.1%}"


def _required(summary: dict[str, Any]) -> str:
    return f"{100 * summary['required_precision']:.10g}%"


def _out_of_reach(summary: dict[str, Any]) -> str:
    start = f"No threshold assures a precision of {_required(summary)}."
    if (assured := summary["assured_precision"]) is None:
        return f"{start} That takes at least {FEWEST_ANSWERS} answers, most of them right. Add cases."
    best = summary["best_on_these_cases"]
    where = "with no threshold" if best is None else f"at {written(best)}"
    return (
        f"{start} The most that these cases can vouch for is {np.floor(assured * 1000) / 1000:.1%}, {where}. "
        "Ask for less, improve the bot, or add cases."
    )


def _none_needed(summary: dict[str, Any]) -> str:
    start = "Use no threshold."
    if summary["goal"] == "precision":
        start += f" The required precision of {_required(summary)} is met without one."
    if (best := summary["best_on_these_cases"]) is not None:
        return f"{start} {written(best)} looks best on these cases, but gains nothing when cross-validated."
    good = "lower the cost" if summary["goal"] == "cost" else "improve accuracy"
    return f"{start} Declining the least confident answers would not {good}."


def warnings(summary: dict[str, Any], ladder: Ladder) -> list[str]:
    totals, found = ladder.totals.tolist(), []
    out_of_scope = totals[Kind.RIGHTLY_DECLINED] + np.count_nonzero(ladder.cut == Kind.RIGHTLY_DECLINED.value)
    if summary["out_of_scope_recall_before"] is None and not out_of_scope:
        found.append(
            "The suite has no out-of-scope cases, and turning those away is what a threshold is mostly for. "
            "Add messages that the bot should not answer, or real users will need a higher threshold."
        )
    elif 0 < out_of_scope < _FEW_OUT_OF_SCOPE:
        found.append(
            f"The suite has only {counted(int(out_of_scope), 'out-of-scope case')}. "
            "Add more, until their share is like that in real traffic."
        )
    if summary["cases"] < _FEW_CASES:
        found.append(f"With only {counted(summary['cases'], 'case')}, every figure here is rough.")
    if errors := totals[Kind.ERROR_IN_SCOPE] + totals[Kind.ERROR_OUT_OF_SCOPE]:
        found.append(
            f"{counted(errors, 'case')} ended in an error, which lowers accuracy at every threshold."
        )
    if unsure := totals[Kind.RIGHT] + wrong_of(totals) - len(ladder.case):
        found.append(f"{counted(unsure, 'answer')} came with no confidence, which no threshold can decline.")
    if totals[Kind.MISSED] >= _MANY_MISSED:
        found.append(
            f"The bot itself declined {totals[Kind.MISSED]:,} cases that it should answer. If it has a "
            "threshold of its own, switch that off and run the suite again: it may do better."
        )
    if len(ladder.steps) == 2:
        found.append("Every answer has the same confidence, so a threshold declines all of them or none.")
    if ladder.below(summary["threshold"]) == len(ladder.case):
        found.append("This threshold declines every answer that has a confidence. Improve the bot first.")
    required, expected = summary["required_precision"], summary["expected_precision"]
    if required and summary["threshold"] is not None and (expected or 0) < required:
        found.append("Cross-validation falls short of the required precision, so don't count on it yet.")
    return found
