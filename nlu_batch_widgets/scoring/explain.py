"""Puts into words what went wrong in a case. Only the rows that are asked for are looked at."""

import json
import math
from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..frames import Array, folded, plain
from .intents import NO_INTENT, none_names
from .values import decoded, flat

if TYPE_CHECKING:
    from .report import Report

Row = dict[str, Any]


def explain(report: "Report", positions: Array, out_of_time: set[str], blind_to_traits: Array) -> list[str]:
    run = report.run
    answer_mistakes = _answer_mistakes(report, positions)
    rankings = _by_case(run.rankings, positions)
    entity_mistakes = _entity_mistakes(report, positions, out_of_time)
    none = none_names(run)
    rows = zip(
        positions.tolist(),
        _records(report.cases, positions, "expected", "outcome", "result", "entities_in_order"),
        _records(
            run.predictions, positions, "intent", "tied_intents", "confidence", "traits", "reason", "error"
        ),
        _records(run.suite.cases, positions, "traits", "entity_order"),
        strict=True,
    )
    sentences = []
    for position, scored, said, case in rows:
        if scored["result"] == "pending" or said["error"] is not None:
            sentences.append("Not asked yet." if scored["result"] == "pending" else said["error"])
            continue
        parts = []
        if scored["outcome"] in ("fp", "fn", "confused"):
            named = folded(said["intent"] or "") not in none
            cut = named and _is_below(said["confidence"], report.threshold)
            parts += _about_intent(scored, said, rankings[position], cut=cut)
        if blind_to_traits[position]:
            parts.append("The target does not report traits.")
        elif case["traits"]:
            found = set(map(folded, said["traits"] or ()))
            parts += [f"Missed the trait {name}." for name in case["traits"] if folded(name) not in found]
        parts += entity_mistakes[position]
        if scored["entities_in_order"] is False:
            parts.append(f"Entities did not come in the order {' > '.join(case['entity_order'])}.")
        sentences.append(" ".join([*parts, *answer_mistakes[position]]))
    return sentences


def _score(confidence: float) -> str:
    if 0 < confidence < 0.001:
        return "under 0.001"
    return f"{confidence:,.0f}" if abs(confidence) >= 100 else f"{confidence:.3g}"


def _is_below(confidence: float | None, threshold: float | None) -> bool:
    return confidence is not None and threshold is not None and confidence < threshold


def _about_intent(scored: Row, said: Row, ranking: list[Row], *, cut: bool) -> list[str]:
    if said["tied_intents"] and not cut:
        parts = [f"A tie between {' and '.join([said['intent'] or NO_INTENT, *said['tied_intents']])}."]
    elif cut:
        parts = [f"{said['intent']} scored {_score(said['confidence'])}, below the threshold."]
    elif scored["outcome"] == "fp":
        parts = ["Out of scope, but answered."]
    else:
        parts = ["No intent was found." if scored["outcome"] == "fn" else "Wrong intent."]
    for place, candidate in enumerate(ranking, start=1):
        if folded(candidate["intent"]) == folded(scored["expected"]) and not (cut and place == 1):
            facts = json.loads(candidate["details"] or "{}")
            if facts.get("eliminated"):
                parts.append(f"The expected intent was eliminated: {elimination_info(facts)}.")
                break
            evidence = [] if candidate["confidence"] is None else [_score(candidate["confidence"])]
            stated = "; ".join(filter(None, [*evidence, elimination_info(facts)]))
            parts.append(f"The expected intent was number {place} in the ranking{stated and f' ({stated})'}.")
            break
    return [*parts, said["reason"]] if said["reason"] else parts


def elimination_info(details: Row) -> str | None:
    """Return why a candidate lost: the service's own reason, else each engine's score."""
    scores = ", ".join(f"{engine}: {score}" for engine, score in dict(details.get("scores", {})).items())
    return str(details.get("eliminated") or scores) or None


def _answer_mistakes(report: "Report", positions: Array) -> dict[int, list[str]]:
    checks = report.answers.take(_rows_of(report.answers, positions))
    checks = checks[checks["state"] != "pass"]
    titles = dict(zip(report.methods["method"], report.methods["title"], strict=True))
    columns = (plain(checks[name]) for name in ("case", "method", "state", "score", "pass_score", "reason"))
    mistakes = defaultdict(list)
    for case, method, state, score, pass_score, reason in zip(*columns, strict=True):
        how = {"fail": "failed", "invalid": "is invalid", "error": "ended in an error"}.get(state)
        if state == "fail" and None not in (score, pass_score) and score < pass_score:
            # Rounded down, so that 69.99 is not said to be 70.
            how = f"scored {math.floor(round(score * 10, 6)) / 10:g}, below {pass_score:g}"
        ending = "" if reason.endswith((".", "!", "?", "。")) else "."
        mistakes[case].append(f"{titles[method]} {how}: {reason}{ending}")
    return mistakes


def _entity_mistakes(report: "Report", positions: Array, out_of_time: set[str]) -> dict[int, list[str]]:
    run, results = report.run, report.entity_results
    results = results.take(_rows_of(results, positions))
    results = results[~results["outcome"].isin(["correct", "unjudged", "error"])]
    utterances = plain(run.suite.cases["text"].take(results["case"].to_numpy()))
    labels = _partners(run.suite.entities, results["label"].to_numpy())
    found = _partners(run.entities, results["prediction"].to_numpy())
    mistakes = defaultdict(list)
    for case, outcome, text, label, entity in zip(
        results["case"].tolist(), plain(results["outcome"]), utterances, labels, found, strict=True
    ):
        if outcome == "missed":
            sentence = f"Missed {label['name']} {_words(label, text)}."
        elif outcome == "spurious":
            sentence = f"Unexpected {entity['name']} {_words(entity, text)}."
        elif outcome == "wrong type":
            sentence = f"{_words(label, text)} is {label['name']}, not {entity['name']}."
        else:
            show = _words if outcome == "wrong boundary" else _value
            sentence = f"{label['name']} should be {show(label, text)}, not {show(entity, text)}."
            if label["value"] in out_of_time:
                sentence += " Its pattern is too slow to try: simplify it."
        mistakes[case].append(sentence)
    return mistakes


def _words(entity: Row, text: str) -> str:
    return _value(entity, text) if entity["start"] is None else f"“{text[entity['start'] : entity['end']]}”"


def _value(entity: Row, text: str) -> str:
    covered = "" if entity["start"] is None else text[entity["start"] : entity["end"]]
    value = covered if entity["value"] is None else flat(decoded(entity["value"], entity["syntax"]))
    return f"“{value}”" + "".join(f" ({key} {entity[key]})" for key in ("role", "group") if entity[key])


def _partners(frame: pd.DataFrame, rows: Array) -> list[Row]:
    present = iter(
        _records(frame, rows[rows >= 0], "name", "start", "end", "value", "syntax", "role", "group")
    )
    return [next(present) if row >= 0 else {} for row in rows.tolist()]


def _records(frame: pd.DataFrame, rows: Array, *columns: str) -> list[Row]:
    values = (plain(frame[column].take(rows)) for column in columns)
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def _rows_of(frame: pd.DataFrame, positions: Array) -> Array:
    return np.flatnonzero(np.isin(frame["case"].to_numpy(), positions, kind="table"))


def _by_case(frame: pd.DataFrame, positions: Array) -> dict[int, list[Row]]:
    grouped = defaultdict(list)
    for row in _records(frame, _rows_of(frame, positions), *frame.columns):
        grouped[row["case"]].append(row)
    return grouped
