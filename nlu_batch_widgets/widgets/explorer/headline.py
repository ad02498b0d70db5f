"""The top of the Explorer: what was run, how it was scored, and the headline figures."""

from collections.abc import Callable
from typing import Any

from ...charts.titles import target_title, version_title
from ...phrasing import counted, percent
from ...run import Run
from ...scoring import Report
from .choice import TABS

_PROBLEMS_SHOWN = 50
_OPENINGS = {
    "running": "This run was still going when it was opened, with",
    "cancelled": "This run was cancelled with",
    "interrupted": "This run was interrupted with",
    "failed": "This run failed with",
}
_SHORTEST_CALL = 0.001


def tabs(report: Report, has_training: bool) -> list[str]:
    """Return the tabs that have something to show. A suite of answers alone has none for intents."""
    suite, tests_answers = report.run.suite, len(report.methods) > 0
    has_intents = not tests_answers or bool(suite.cases["intent"].count())
    shown = {"answers": tests_answers, "groups": bool(suite.extra_columns)}
    shown["entities"] = has_intents or len(suite.entities) > 0
    shown["training"] = has_training and shown["entities"]
    return sorted(
        (tab for tab in TABS if shown.get(tab, has_intents)), key=lambda tab: tab != "answers" or has_intents
    )


def unit(report: Report) -> str:
    return "utterance" if report.run.suite.has_labels else "question"


def unfinished(run: Run) -> str:
    """Say why the figures are not those of a whole run, or return "" if they are."""
    if not (run.partial or run.stopped):
        return ""
    reached = f"{run.predictions['asked'].sum():,} of {counted(len(run), 'case')}"
    opening = _OPENINGS.get(run.status, "This run is partial, with")
    return f"{opening} {reached} asked. The figures are not final. {run.stop_reason}".strip()


def about(report: Report, has_training: bool) -> dict[str, Any]:
    """Return what no threshold changes."""
    run, summary, problems = report.run, report.summary, report.run.suite.problems
    size = counted(summary["total"], unit(report))
    facts = [("Version", version_title(run.version)), ("Profile", run.profile), *_latencies(run)]
    return {
        "suite": run.suite.name,
        "description": run.suite.description,
        "target": target_title(run.target),
        "size": f"{summary['cases']:,} of {size}" if run.partial else size,
        "status": run.status,
        "unfinished": unfinished(run),
        "facts": [fact for fact in facts if fact[1]],
        "notes": run.notes,
        "unit": unit(report),
        "tabs": tabs(report, has_training),
        "training": has_training,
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
    has_entities = len(report._entities.case) > 0
    tests_answers = bool(report._answers.checked.titles)
    if tests_answers or summary["accuracy"] is None:
        shown.append(
            _figure("Pass rate", percent(summary["pass_rate"]), f"{summary['passed']:,} passed every check")
        )
    if summary["accuracy"] is not None:
        note = "of intents" if tests_answers else f"{summary['passed']:,} right"
        if has_entities and not tests_answers:
            note = f"{percent(summary['pass_rate'])} with entities"
        if summary["out_of_scope_recall"] is not None and not has_entities:
            note = f"out-of-scope recall {percent(summary['out_of_scope_recall'])}"
        shown.append(_figure("Accuracy", percent(summary["accuracy"]), note))
        shown.append(_figure("F1", _rate(summary["f1"]), *_precision_and_recall(summary, "")))
    elif tests_answers:
        # A case with a failed check and an invalid one counts as invalid.
        note = "besides the invalid" if summary["invalid"] else "failed a check"
        shown.append(_figure("Failed", f"{summary['failed']:,}", note))
    if has_entities:
        shown.append(
            _figure("Entity F1", _rate(summary["entity_f1"]), *_precision_and_recall(summary, "entity_"))
        )
    for figure in shown:
        key, written = _WITH_INTERVALS.get(figure["name"], ("", str))
        if key in report.intervals:
            figure["interval"] = "–".join(map(written, report.intervals[key])).replace("%", "", 1)
    if summary["invalid"]:
        shown.append(_figure("Invalid", f"{summary['invalid']:,}", "could not be checked", section="invalid"))
    section = "errors" if summary["errors"] else None
    return [*shown, _figure("Errors", f"{summary['errors']:,}", "failed calls", section=section)]


def _figure(name: str, value: str, *notes: str, section: str | None = None) -> dict[str, Any]:
    return {"name": name, "value": value, "notes": notes, "section": section}


def _latencies(run: Run) -> list[tuple[str, str]]:
    """A function in this process takes no time to speak of."""
    latency = run.latency
    if not latency or latency["p99"] < _SHORTEST_CALL:
        return []
    return [(f"Latency {rank}" if rank == "p50" else rank, _duration(time)) for rank, time in latency.items()]


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"


def _precision_and_recall(summary: dict[str, Any], prefix: str) -> list[str]:
    unjudged = summary["entity_unjudged"] if prefix else 0
    aside = f" ({unjudged:,} unjudged)" if unjudged else ""
    precision, recall = (_rate(summary[prefix + name]) for name in ("precision", "recall"))
    return [f"precision {precision}{aside}", f"recall {recall}"]


def _rate(rate: float | None) -> str:
    return "–" if rate is None else f"{min(rate, 0.999) if rate < 1 else 1:.3f}"


_WITH_INTERVALS: dict[str, tuple[str, Callable[[float], str]]] = {
    "Pass rate": ("pass_rate", percent),
    "Accuracy": ("accuracy", percent),
    "F1": ("f1", _rate),
    "Entity F1": ("entity_f1", _rate),
}
