"""Puts into words what went wrong in a case. Only the rows that are asked for are looked at."""

import json
import math
from typing import TYPE_CHECKING

import numpy as np

from ..frames import Array, folded
from .intents import NO_INTENT, none_names
from .records import Row, entity_records, grouped, records, rows_of
from .values import decoded, flat

if TYPE_CHECKING:
    from .report import Report

_NO_MISTAKE = ["correct", "unjudged", "error"]


def explain(report: "Report", positions: Array) -> list[str]:
    run, none = report.run, none_names(report.run)
    ranks, owners = rows_of(run.rankings, positions)
    rows = zip(
        records(report.cases, positions, ["expected", "outcome", "result", "entities_in_order"]),
        records(
            run.predictions, positions, ["intent", "tied_intents", "confidence", "traits", "reason", "error"]
        ),
        records(run.suite.cases, positions, ["traits", "entity_order"]),
        report._intents.answers.invalid[positions].tolist(),
        grouped(records(run.rankings, ranks, ["intent", "confidence", "details"]), owners, len(positions)),
        _entity_mistakes(report, positions),
        report._answers.of_cases(positions),
        strict=True,
    )
    titles, sentences = report._answers.checked.titles, []
    for scored, said, case, blind_to_traits, ranking, entity_mistakes, checks in rows:
        if scored["result"] == "pending" or said["error"] is not None:
            sentences.append("Not asked yet." if scored["result"] == "pending" else said["error"])
            continue
        parts = []
        if scored["outcome"] in ("fp", "fn", "confused"):
            named = folded(said["intent"] or "") not in none
            cut = named and _is_below(said["confidence"], report.threshold)
            parts += _about_intent(scored, said, ranking, cut=cut)
        if blind_to_traits:
            parts.append("The target does not report traits.")
        elif case["traits"]:
            found = set(map(folded, said["traits"] or ()))
            parts += [f"Missed the trait {name}." for name in case["traits"] if folded(name) not in found]
        parts += entity_mistakes
        if scored["entities_in_order"] is False:
            parts.append(f"Entities did not come in the order {' > '.join(case['entity_order'])}.")
        parts += [
            _about_check(check, titles[check["method"]]) for check in checks if check["state"] != "pass"
        ]
        sentences.append(" ".join(parts))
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


def _about_check(check: Row, title: str) -> str:
    score, pass_score, reason = check["score"], check["pass_score"], check["reason"]
    how = {"fail": "failed", "invalid": "is invalid", "error": "ended in an error"}.get(check["state"])
    if check["state"] == "fail" and None not in (score, pass_score) and score < pass_score:
        # Rounded down, so that 69.99 is not said to be 70.
        how = f"scored {math.floor(round(score * 10, 6)) / 10:g}, below {pass_score:g}"
    return f"{title} {how}: {reason}{'' if reason.endswith(('.', '!', '?', '。')) else '.'}"


def _entity_mistakes(report: "Report", positions: Array) -> list[list[str]]:
    run, results = report.run, report.entity_results
    rows, owners = rows_of(results, positions)
    outcomes = np.asarray(results["outcome"].array.take(rows), object)
    wrong = ~np.isin(outcomes, _NO_MISTAKE)
    rows, owners = rows[wrong], owners[wrong]
    texts = [case["text"] for case in records(run.suite.cases, positions[owners], ["text"])]
    labels = entity_records(run.suite.entities, results["label"].to_numpy()[rows])
    found = entity_records(run.entities, results["prediction"].to_numpy()[rows])
    sentences = []
    for outcome, text, label, entity in zip(outcomes[wrong], texts, labels, found, strict=True):
        if outcome == "missed":
            sentence = f"Missed {label['name']} {_words(label, text)}."
        elif outcome == "spurious":
            sentence = f"Unexpected {entity['name']} {_words(entity, text)}."
        elif outcome == "wrong type":
            sentence = f"{_words(label, text)} is {label['name']}, not {entity['name']}."
        else:
            show = _words if outcome == "wrong boundary" else _value
            sentence = f"{label['name']} should be {show(label, text)}, not {show(entity, text)}."
            if label["value"] in report._entities.out_of_time:
                sentence += " Its pattern is too slow to try: simplify it."
        sentences.append(sentence)
    return grouped(sentences, owners, len(positions))


def _words(entity: Row, text: str) -> str:
    return _value(entity, text) if entity["start"] is None else f"“{text[entity['start'] : entity['end']]}”"


def _value(entity: Row, text: str) -> str:
    covered = "" if entity["start"] is None else text[entity["start"] : entity["end"]]
    value = covered if entity["value"] is None else flat(decoded(entity["value"], entity["syntax"]))
    return f"“{value}”" + "".join(f" ({key} {entity[key]})" for key in ("role", "group") if entity[key])
