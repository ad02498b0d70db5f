"""The few cases that are on screen, as plain values: a page of the table, or one case in full."""

from typing import NamedTuple

import numpy as np

from ...frames import Array, folded
from ...phrasing import shortened
from ...scoring import NO_INTENT, Report
from ...scoring.records import Row, entity_records, grouped, records, rows_of
from ...scoring.values import decoded, flat
from ...suite import Suite
from .underlines import Span, underlined

_RANKS_SHOWN = 5
_VERDICTS = {"correct": "agree", "unjudged": "unjudged", "error": "unjudged"}
_CASE_LISTS = {
    "other_intents": "Also acceptable",
    "parent_intents": "Parent intents",
    "traits": "Expected traits",
    "entity_order": "Entity order",
}
_PREDICTION_FACTS = {
    "intent": "Bot's own answer",
    "tied_intents": "Tied with",
    "traits": "Traits found",
    "reason": "Reason",
    "response": "Response",
    "error": "Error",
}


class _Pairing(NamedTuple):
    outcome: str
    label: Row
    """Empty if there is none, as is `found`."""
    found: Row


def table_rows(report: Report, positions: Array, answers: list[Row] | None = None) -> list[Row]:
    """Return the table's row for each of these cases, with its answer if given. Long text is cut short."""
    rows = records(
        report.cases, positions, ["text", "expected", "predicted", "confidence", "outcome", "result"]
    )
    traits = report.run.suite.cases["traits"].to_numpy()[positions]
    whys = report.why(positions) if answers is None else [""] * len(rows)
    extras = zip(positions.tolist(), whys, _pairings(report, positions), traits, strict=True)
    for row, (position, why, pairings, expected_traits) in zip(rows, extras, strict=True):
        row |= {"case": position, "why": shortened(why), "traits": list(expected_traits)}
        row |= _marked(shortened(row.pop("text") or ""), pairings)
        row["entities_differ"] = any(_verdict(pairing.outcome) == "differ" for pairing in pairings)
    for row, answer in zip(rows, answers or (), strict=False):
        row["answer"] = answer | {"checks": [*_label_checks(row), *answer["checks"]]}
    return rows


def _label_checks(row: Row) -> list[Row]:
    """Return the row's wrong intent and entities as checks, to stand beside those of its answer."""
    faults = {}
    if row["outcome"] in ("fp", "fn", "confused"):
        faults["Intent"] = f"Expected {row['expected']}, got {row['predicted']}."
    if row["entities_differ"]:
        faults["Entities"] = "Some differ from their labels."
    blank = dict.fromkeys(("score", "pass_score", "judge"))
    return [blank | {"title": title, "state": "fail", "reason": reason} for title, reason in faults.items()]


def case_details(report: Report, position: int, answers: list[Row] | None = None) -> Row:
    """Return all that is known about a case, for its opened row and its tooltip."""
    run, positions = report.run, np.array([position])
    [row] = table_rows(report, positions, answers)
    [pairings] = _pairings(report, positions)
    [case] = records(run.suite.cases, positions, list(run.suite.cases.columns))
    [said] = records(run.predictions, positions, [*_PREDICTION_FACTS, "latency"])
    text = case["text"] or ""
    if _shown_intent(said["intent"], run.suite) == row["predicted"]:
        said["intent"] = None
    if answers is not None:
        said["response"] = said["error"] = None
    facts = [
        ("Id", case["id"]),
        *((title, case[column]) for column, title in _CASE_LISTS.items()),
        *((title, said[column]) for column, title in _PREDICTION_FACTS.items()),
        ("Latency", None if said["latency"] is None else f"{said['latency'] * 1000:,.1f} ms"),
        *((str(column), case[column]) for column in run.suite.extra_columns),
    ]
    ranks, _ = rows_of(run.rankings, positions)
    ranking = records(run.rankings, ranks, ["intent", "confidence"])
    for place, candidate in enumerate(ranking, start=1):
        name = _shown_intent(candidate["intent"], run.suite)
        expected = row["expected"] is not None and folded(name) == folded(row["expected"])
        candidate |= {"intent": name, "place": place, "expected": expected}
    return row | {
        "whole": _marked(text, pairings)["pieces"] if shortened(text) != text else None,
        "ranking": [rank for rank in ranking if rank["place"] <= _RANKS_SHOWN or rank["expected"]],
        "entities": [
            [_verdict(outcome), outcome, _reading(label, text), _reading(found, text)]
            for outcome, label, found in pairings
        ],
        "facts": [[title, shown] for title, value in facts if (shown := _as_text(value))],
    }


def _shown_intent(name: str | None, suite: Suite) -> str:
    return NO_INTENT if name is None or suite.means_no_intent(name) else name


def _marked(text: str, pairings: list[_Pairing]) -> Row:
    """Underline the entities that have a place in the text. Those that have only a value become chips."""
    spans, chips = [], []
    for outcome, label, found in pairings:
        verdict = _verdict(outcome)
        placed = [entity for entity in (label, found) if entity and entity["start"] is not None]
        if outcome == "wrong type" and label and found and _place(label) == _place(found):
            placed = [label | {"name": f"{label['name']} → {found['name']}"}]
        elif outcome not in ("wrong boundary", "wrong type"):
            placed = placed[:1]
        elif outcome == "wrong boundary":
            # One name serves both lines, after the one that ends last.
            placed.sort(key=lambda entity: entity["end"])
        for entity in placed:
            name = "" if outcome == "wrong boundary" and entity is not placed[-1] else entity["name"]
            side = "predicted" if entity is found else "expected"
            note = f"{side}: {outcome}" if outcome == "wrong type" and len(placed) > 1 else outcome
            spans.append(Span(*_place(entity), name, verdict, note, entity["parent"] is not None))
        if (first := label or found) and first["start"] is None:
            chips.append([shortened(_reading(first, text) or ""), verdict, outcome])
    return {"pieces": underlined(text, spans), "chips": chips}


def _verdict(outcome: str) -> str:
    return _VERDICTS.get(outcome, "differ")


def _place(entity: Row) -> tuple[int, int]:
    return entity["start"], entity["end"]


def _reading(entity: Row, text: str) -> str | None:
    """Return an entity as `name: words = value (role)`, with the parts that it has."""
    if not entity:
        return None
    words = None if entity["start"] is None else text[entity["start"] : entity["end"]]
    value = None if entity["value"] is None else flat(decoded(entity["value"], entity["syntax"]))
    readings = " = ".join(dict.fromkeys(part for part in (words, value) if part))
    qualifiers = "".join(f" ({key} {entity[key]})" for key in ("role", "group") if entity[key])
    return f"{entity['name']}{': ' if readings else ''}{readings}{qualifiers}"


def _pairings(report: Report, positions: Array) -> list[list[_Pairing]]:
    results = report.entity_results
    rows, owners = rows_of(results, positions)
    labels = entity_records(report.run.suite.entities, results["label"].to_numpy()[rows])
    found = entity_records(report.run.entities, results["prediction"].to_numpy()[rows])
    return grouped(map(_Pairing, results["outcome"].array.take(rows), labels, found), owners, len(positions))


def _as_text(value: object) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)
