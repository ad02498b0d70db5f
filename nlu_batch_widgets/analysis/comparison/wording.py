"""A comparison in words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ...phrasing import counted
from ...run import Run
from .significance import FEWEST_CHANGES, LEVEL


def names_of(runs: Sequence[Run]) -> list[str]:
    """Return a different name for each run."""
    names = []
    for run in runs:
        bot = ", ".join(filter(None, (run.target, run.version, run.profile)))
        names.append(bot if run.id is None else f"Run {run.id} ({bot})" if bot else f"Run {run.id}")
    return distinct(names)


def distinct(names: Sequence[str]) -> list[str]:
    uses = Counter(names)
    marks = "AB" if len(names) == 2 else [f"#{number + 1}" for number in range(len(names))]
    return [
        name if name and uses[name] == 1 else f"{name} {mark}".strip()
        for name, mark in zip(names, marks, strict=True)
    ]


def points(difference: float) -> str:
    """A figure that is not 0 never reads as 0, or an interval would seem to contradict its verdict."""
    if not difference:
        return "0.0"
    text = f"{difference * 100:+.1f}"
    return (text if float(text) else f"{difference * 100:+.1g}").replace("-", "−")


def p_text(p_value: float) -> str:
    """Round away from the level, so that the figure stays on its side of it."""
    if p_value < 0.001:
        return "p < 0.001"
    return f"p = {min(p_value, LEVEL - 0.001) if p_value < LEVEL else max(p_value, LEVEL + 0.001):.3f}"


def sentence(summary: Mapping[str, Any], a: str, b: str) -> str:
    claim = {"better": "is better than", "worse": "is worse than", "same": "is within noise of"}
    text = (
        f"{b} {claim[summary['verdict']]} {a}: {summary['fixed']:,} fixed and {summary['broke']:,} broken "
        f"of {counted(summary['paired'], 'case')}, a change of {points(summary['difference'])} points "
        f"(95% interval {points(summary['low'])} to {points(summary['high'])}, {p_text(summary['p_value'])})"
    )
    if summary["observations"] < summary["paired"]:
        text += ", counting each conversation once"
    if summary["errored"]:
        text += f", leaving out {counted(summary['errored'], 'case')} with errors"
    return text + mostly_unpaired(summary) + "."


def mostly_unpaired(summary: Mapping[str, Any]) -> str:
    """Runs of different suites share a few greetings, and a verdict on those must not read as the whole."""
    if summary["unpaired"] <= 2 * summary["paired"]:
        return ""
    return f", but {summary['unpaired']:,} others are left out, as the runs' suites differ"


def shared_notes(summary: Mapping[str, Any], last: str) -> list[str]:
    """Return what a comparison and a leaderboard both say of their cases."""
    notes = {
        "relabelled": f"Relabelled between the runs: {{}}. Every run is scored by the labels of {last}.",
        "not_comparable": "Left out, with no check that can be compared: {}.",
    }
    said = [
        text.replace("{}", counted(summary[key], "case"), 1) for key, text in notes.items() if summary[key]
    ]
    if summary["observations"] < summary["paired"]:
        said.append(
            f"The {summary['paired']:,} cases are {counted(summary['observations'], 'observation')}: a "
            "conversation counts once, and passes if all of it does."
        )
    return said


def notes(summary: Mapping[str, Any], a: str, b: str) -> list[str]:
    said = [
        f"Left out, as only {name} has this wording: {counted(summary[key], 'case')}."
        for key, name in (("only_a", a), ("only_b", b))
        if summary[key]
    ]
    if summary["errored"]:
        said.append(
            f"Left out for errors: {counted(summary['errored'], 'case')} "
            f"({summary['errors_a']:,} in {a}, {summary['errors_b']:,} in {b})."
        )
    if 0 < summary["observations_fixed"] + summary["observations_broke"] < FEWEST_CHANGES:
        said.append(
            f"Fewer than {FEWEST_CHANGES} changes can never be told from chance. Read them one by one."
        )
    return said + shared_notes(summary, b)
