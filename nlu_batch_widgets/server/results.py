"""A report as LUIS's evaluation result."""

import math
from typing import Any

from ..frames import plain
from ..scoring import Report
from ..scoring.intents import NO_INTENT
from ..scoring.rates import share
from .entity_stats import EntityCounts

Result = dict[str, list[dict[str, Any]]]

_NONE = "None"
_VERBOSE = ("entityTextFScore", "entityTypeFScore")


def result_of(report: Report) -> Result:
    """Return the verbose result of a run in which every case was answered."""
    entities = EntityCounts(report)
    return {
        "intentModelsStats": _intent_rows(report),
        "entityModelsStats": [_entity_row(entities, path) for path in entities.paths],
        "utterancesStats": _utterance_rows(report, entities),
    }


def brief(result: Result) -> Result:
    rows = [{key: row[key] for key in row if key not in _VERBOSE} for row in result["entityModelsStats"]]
    return result | {"entityModelsStats": rows}


def _intent_rows(report: Report) -> list[dict[str, Any]]:
    table = report.intents[["intent", "precision", "recall", "f1"]]
    figures = {_spelled(name): rates for name, *rates in table.itertuples(index=False)}
    figures.setdefault(_NONE, [None] * 3)
    return [_row(name, "Intent Classifier", *rates) for name, rates in figures.items()]


def _entity_row(counts: EntityCounts, path: str) -> dict[str, Any]:
    labelled, predicted = counts.labelled[path], counts.predicted[path]
    overlapping, exact = counts.overlapping[path], counts.exact[path]
    credit, both = (overlapping + exact) / 2, labelled + predicted
    rates = share(credit, predicted), share(credit, labelled), share(2 * credit, both)
    halves = (_figure(share(2 * count, both)) for count in (exact, overlapping))
    return _row(path, "Entity Extractor", *rates) | dict(zip(_VERBOSE, halves, strict=True))


def _utterance_rows(report: Report, entities: EntityCounts) -> list[dict[str, Any]]:
    cases = report.run.suite.cases
    # Clients compare the two names letter for letter, so a right one is spelled as its label is.
    right = report.cases["outcome"].isin(["tp", "tn"]).tolist()
    said, labelled = report.cases["predicted"].tolist(), plain(cases["intent"])
    return [
        {
            "text": text,
            "predictedIntentName": labelled[case] if right[case] else _spelled(said[case]),
            "labeledIntentName": labelled[case],
            "falsePositiveEntities": entities.false_positives[case],
            "falseNegativeEntities": entities.false_negatives[case],
        }
        for case, text in enumerate(plain(cases["text"]))
    ]


def _row(name: str, kind: str, *rates: float | None) -> dict[str, Any]:
    figures = zip(("precision", "recall", "fScore"), map(_figure, rates), strict=True)
    return {"modelName": name, "modelType": kind, **dict(figures)}


def _spelled(intent: str) -> str:
    return _NONE if intent == NO_INTENT else intent


def _figure(rate: float | None) -> float | str:
    return "NaN" if rate is None or math.isnan(rate) else round(float(rate), 2)
