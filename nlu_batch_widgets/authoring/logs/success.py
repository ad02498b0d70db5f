"""Decides which turns were successful from whatever a log records, and says how."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...errors import SuiteError
from ...frames import Array, Column
from ...phrasing import counted, listed, quoted
from .columns import FAILURES, SUCCESSES, word_of

_USUAL_CONFIDENCE = 0.7
_VALUES_OFFERED = 12
_NOT_INTENTS = (
    "",
    "fallback",
    "defaultfallback",
    "unknown",
    "nointent",
    "null",
    "nan",
    "na",
    "intentnotfound",
    "undefined",
    "unrecognized",
    "unrecognised",
    "irrelevant",
    "anythingelse",
    "inputunknown",
)
# Such as Dialogflow's "Order - fallback" and "sys.no-match-1", and Lex's "AMAZON.FallbackIntent".
_FALLBACK = r"(?i).*fallback(?: ?intent)?|sys\.no-(?:match|input).*"


class Evidence(NamedTuple):
    intent: Column
    confidence: Array
    outcome: Column
    failures: dict[str, Array]
    """By quoted heading."""
    headings: dict[str, str]
    """Quoted, by role."""


class Verdict(NamedTuple):
    successful: Array
    rule: str | None
    notes: list[str]
    outcomes: dict[str, bool]


def says(cells: Column, words: Collection[str]) -> Array:
    return cells.isin([value for value in cells.dropna().unique() if word_of(value) in words]).to_numpy()


def judged(
    evidence: Evidence, successes: Collection[str] | None, least: float | None, none_intents: Collection[str]
) -> Verdict:
    tests: dict[str, Array] = {}
    notes: list[str] = []
    outcomes: dict[str, bool] = {}
    intent, outcome = evidence.intent, evidence.outcome
    if intent.count():
        refused = says(intent, {*map(word_of, none_intents), *_NOT_INTENTS})
        refused = refused | intent.fillna("").str.fullmatch(_FALLBACK).to_numpy(bool)
        tests["the bot recognised an intent"] = intent.notna().to_numpy() & ~refused
    if outcome.count():
        good = SUCCESSES if successes is None else set(map(word_of, successes))
        values, heading = list(map(str, outcome.value_counts().index)), evidence.headings["outcome"]
        outcomes = {value: word_of(value) in good for value in values[:_VALUES_OFFERED]}
        met = [quoted(value) for value in values if word_of(value) in good]
        tests[f"{heading} is {' or '.join(met[:5]) or 'a word for success'}"] = says(outcome, good)
        unknown = [
            quoted(value) for value in values if word_of(value) not in good and word_of(value) not in FAILURES
        ]
        if unknown and successes is None:
            notes.append(f"In {heading}, these are not known words for success: {listed(unknown, 5)}.")
        if blank := int(outcome.isna().sum()):
            notes.append(f"{heading} is empty for {counted(blank, 'turn')}, which is no success.")
    elif successes is not None:
        raise SuiteError("Words for success were given, but the log has no outcome. Choose its column.")
    for heading, raised in evidence.failures.items():
        tests[f"{heading} is not set"] = ~raised
    if (least := _least_confidence(evidence, least, notes)) is not None:
        tests[f"{evidence.headings['confidence']} is at least {least:g}"] = evidence.confidence >= least
    if not tests:
        return Verdict(np.zeros(len(intent), bool), None, notes, outcomes)
    if not outcome.count():
        notes.append("The log has no outcome, so it is not known whether the bot finished each task.")
    *first, last = tests
    rule = f"A turn is successful if {', '.join(first)}{' and ' * bool(first)}{last}."
    return Verdict(np.logical_and.reduce(list(tests.values())), rule, notes, outcomes)


def _least_confidence(evidence: Evidence, given: float | None, notes: list[str]) -> float | None:
    known = evidence.confidence[~np.isnan(evidence.confidence)]
    if given is not None:
        if not math.isfinite(given):
            raise SuiteError("The least confidence must be a number, such as 0.7.")
        if not len(known):
            raise SuiteError(
                "A least confidence was given, but the log has no confidences. Choose their column."
            )
        if 0 < given < 1 < np.median(known):
            notes.append(
                f"The log's confidences run up to {known.max():g}, so {given:g} leaves out next to nothing."
            )
        return given
    if not len(known) or evidence.outcome.count():
        return None
    # One stray value must not change the scale of all the others.
    top = np.quantile(known, 0.99, method="lower" if len(known) > 100 else "higher")
    if top > 100:
        notes.append("The confidences are on no known scale, so they count only if you set the least one.")
        return None
    return _USUAL_CONFIDENCE if top <= 1 else round(_USUAL_CONFIDENCE * 100)
