"""The top of the Explorer: what was run, how it was scored, and the headline figures."""

from typing import Any

from ...errors import counted
from ...scoring import Report

_PROBLEMS_SHOWN = 50


def about(report: Report) -> dict[str, Any]:
    """Return what no threshold changes."""
    run, summary, problems = report.run, report.summary, report.run.suite.problems
    size = counted(summary["total"], "utterance")
    return {
        "suite": run.suite.name,
        "description": run.suite.description,
        "target": run.target,
        "size": f"{summary['cases']:,} of {size}" if run.partial else size,
        "status": run.status,
        "counting": report.counting,
        "confidences": run.confidence_range,
        "scale": run.scale,
        "columns": [str(name) for name in run.suite.extra_columns],
        "problemCount": len(problems),
        "problems": problems["message"].head(_PROBLEMS_SHOWN).tolist(),
    }


def figures(report: Report) -> list[dict[str, Any]]:
    """Return the figures that apply to this report, each with a line that says what it is made of."""
    summary, shown = report.summary, []
    has_entities = len(report.entity_results) > 0
    if summary["accuracy"] is not None:
        note = f"{summary['passed']:,} right"
        if has_entities:
            note = f"{_percent(summary['pass_rate'])} with entities"
        if summary["out_of_scope_recall"] is not None and not has_entities:
            note = f"out-of-scope recall {_percent(summary['out_of_scope_recall'])}"
        shown.append(_figure("Accuracy", _percent(summary["accuracy"]), note))
        shown.append(_figure("F1", _rate(summary["f1"]), *_precision_and_recall(summary, "")))
    else:
        shown.append(_figure("Pass rate", _percent(summary["pass_rate"]), f"{summary['passed']:,} passed"))
    if has_entities:
        shown.append(
            _figure("Entity F1", _rate(summary["entity_f1"]), *_precision_and_recall(summary, "entity_"))
        )
    note = f"{summary['invalid']:,} invalid too" if summary["invalid"] else "failed calls"
    errors = _figure("Errors", f"{summary['errors']:,}", note)
    return [*shown, errors | {"section": "errors" if summary["errors"] else None}]


def _figure(name: str, value: str, *notes: str) -> dict[str, Any]:
    return {"name": name, "value": value, "notes": notes, "section": None}


def _precision_and_recall(summary: dict[str, Any], prefix: str) -> list[str]:
    unjudged = summary["entity_unjudged"] if prefix else 0
    aside = f" ({unjudged:,} unjudged)" if unjudged else ""
    precision, recall = (_rate(summary[prefix + name]) for name in ("precision", "recall"))
    return [f"precision {precision}{aside}", f"recall {recall}"]


def _percent(rate: float | None) -> str:
    # Rounding must not pass a run with mistakes off as a perfect one.
    return "–" if rate is None else f"{min(rate, 0.999) if rate < 1 else 1:.1%}"


def _rate(rate: float | None) -> str:
    return "–" if rate is None else f"{min(rate, 0.999) if rate < 1 else 1:.3f}"
