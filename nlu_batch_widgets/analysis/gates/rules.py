"""What the gates ask for. Whatever can be found wrong with that is refused before a bot is called."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from numbers import Real
from typing import Any

from ...errors import SuiteError
from ...frames import exploded, folded
from ...phrasing import listed, quoted
from ...scoring import NO_INTENT
from ...suite import Suite

FIGURES = (
    "pass_rate",
    "accuracy",
    "in_scope_accuracy",
    "out_of_scope_recall",
    "precision",
    "recall",
    "f1",
    "macro_f1",
    "weighted_f1",
    "mcc",
    "entity_success",
    "entity_precision",
    "entity_recall",
    "entity_f1",
    "entity_type_precision",
    "entity_type_recall",
    "entity_type_f1",
)
INTENT_FIGURES = ("precision", "recall", "f1")
MIN_PAIRED = 0.8

Minimums = Mapping[str, float]


@dataclass(frozen=True, kw_only=True)
class Gates:
    """The settings of `check_gates`, as flags and `nlu-batch.toml` give them too."""

    minimum: Minimums = field(default_factory=dict)
    each_intent: Minimums = field(default_factory=dict)
    intents: Mapping[str, Minimums] = field(default_factory=dict)
    against: Any = None
    """The baseline, or what names it."""
    min_paired: float = MIN_PAIRED
    max_removed: int = 0
    threshold: float | None = None

    def __post_init__(self) -> None:
        _check_minimums("minimum", self.minimum, FIGURES)
        _check_minimums("each_intent", self.each_intent, INTENT_FIGURES)
        if not isinstance(self.intents, Mapping):
            raise SuiteError("intents must be a table of intents, each with its minimum figures.")
        for intent, minimums in self.intents.items():
            _check_minimums(f"The intent {quoted(intent)}", minimums, INTENT_FIGURES)
            if not minimums:
                raise SuiteError(f"The gate for the intent {quoted(intent)} names no figure, such as recall.")
        _check_rate("min_paired", self.min_paired)
        if type(self.max_removed) is not int or self.max_removed < 0:
            raise SuiteError(f"max_removed must be a count of cases, not {quoted(self.max_removed)}.")
        if not (self.threshold is None or _is_number(self.threshold)):
            raise SuiteError(f"threshold must be a number, such as 0.3, not {quoted(self.threshold)}.")

    def __bool__(self) -> bool:
        return bool(self.minimum or self.each_intent or self.intents or self.against is not None)

    def require_intents_in(self, suite: Suite) -> None:
        if self.intents:
            labels = [suite.cases["intent"], exploded(suite.cases["other_intents"])[1]]
            names = [name.strip() for column in labels for name in column.dropna().unique()]
            known = {NO_INTENT if _means_none(name, suite) else name: None for name in names}
            for intent in self.intents:
                intent_named(intent, known, suite)


def intent_named(name: object, known: Collection[str], suite: Suite) -> str:
    """Return the suite's spelling of an intent. As in scoring, outer spaces and letter case don't count."""
    wanted = NO_INTENT if _means_none(str(name), suite) else str(name).strip()
    alike = [other for other in known if folded(other) == folded(wanted)]
    if not alike:
        raise SuiteError(
            f"A gate names the intent {quoted(name)}, which no case of {quoted(suite.name)} expects. "
            + nearest(wanted, known)
        )
    return wanted if wanted in alike else alike[0]


def nearest(name: object, known: Collection[str]) -> str:
    """Return advice on a name that is not known."""
    spellings = {folded(other): other for other in known}
    if close := get_close_matches(folded(str(name)), spellings, 1):
        return f"Did you mean {quoted(spellings[close[0]])}?"
    return f"Choose from {listed(known, 20)}." if known else "There is none to choose from."


def _means_none(name: str, suite: Suite) -> bool:
    return folded(name) in {"", NO_INTENT, *map(folded, suite.none_intents)}


def _check_minimums(owner: str, minimums: object, known: Collection[str]) -> None:
    if not isinstance(minimums, Mapping):
        raise SuiteError(f"{owner} needs figures by name, such as recall = 0.9, not {quoted(minimums)}.")
    for figure, least in minimums.items():
        if figure not in known:
            whose = "An intent's gate" if known is INTENT_FIGURES else "A gate"
            raise SuiteError(f"{whose} has no figure {quoted(figure)}. {nearest(figure, known)}")
        _check_rate(f"The minimum {figure}", least)


def _check_rate(name: str, rate: Any) -> None:
    if not (_is_number(rate) and 0 <= rate <= 1):
        advice = f" For {rate:g}%, write {rate / 100:g}." if _is_number(rate) and 1 < rate <= 100 else ""
        raise SuiteError(f"{name} must be a number from 0 to 1, not {quoted(rate)}.{advice}")


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
