"""One HTML file to send: the figures, the charts and the mistakes. It needs no Python and no network."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Any

import pandas as pd

from ..analysis.gates import GateResult
from ..frames import plain
from ..phrasing import shortened
from ..scoring import Report
from .summary import cautions, figures, heading, intervals, rated, shows_intents, worst_rows
from .text import fit_for_xml

_MOST_MISTAKES = 50_000
_MOST_CHECKS = 100
_LONGEST_CELL = 2_000
_HEADLINE = ("Pass rate", "Accuracy", "F1", "Entity F1")
_AS_THEY_ARE = ("Answers", "Errors", "Invalid")
_PAGE = Path(__file__).with_name("page")


def html_report(gates: GateResult) -> bytes:
    from jinja2 import Environment

    report = gates.report
    script, style, template = (
        (_PAGE / name).read_text("utf-8") for name in ("report.js", "report.css", "report.html.j2")
    )
    title, settings = heading(report)
    shown, ranges = figures(report), intervals(report)
    rows = [(name, value, ranges.get(name, "")) for name, value in shown.items()]
    page = Environment(autoescape=True).from_string(template)
    return page.render(
        title=title,
        settings=settings,
        run=report.run,
        gates=gates,
        checks=gates.rows[:_MOST_CHECKS],
        headline=[row for row in rows if row[0] in _HEADLINE],
        figures=[row for row in rows if row[0] not in _HEADLINE],
        cautions=cautions(report),
        charts=_charts(report),
        tables=_tables(report),
        mistakes=_mistakes(report),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=style,
    ).encode("utf-8", "replace")


def _charts(report: Report) -> dict[str, str]:
    """They are drawn here, so the file carries pictures and not a charting library."""
    import vl_convert

    from .. import charts

    drawn: dict[str, Any] = {}
    if report.summary["accuracy"] is not None:
        drawn["Every case, by outcome and confidence"] = charts.quadrant_chart(report)
    if len(report.confusions):
        drawn["The most confused intents"] = charts.confusion_chart(report, size=12)
    for method in report.methods.dropna(subset="mean_score").itertuples():
        drawn[f"Scores of {method.title}"] = charts.score_chart(report, str(method.method))
    pictures = {}
    for number, (title, chart) in enumerate(drawn.items()):
        spec = _drawable(chart.to_dict(validate=False))
        # Descriptions of the marks would carry, unseen, the text of cases that passed.
        spec["config"]["aria"] = False
        svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
        # Each picture numbers its clips and gradients from one, and a page has one set of ids.
        pictures[title] = re.sub(r'( id="|="url\(#)(?=clip|gradient)', rf"\1chart{number}", svg)
    return pictures


def _drawable(part: Any) -> Any:
    """The renderer ends the whole process on a character that XML can't hold."""
    if isinstance(part, dict):
        return {key: _drawable(value) for key, value in part.items()}
    if isinstance(part, list):
        return list(map(_drawable, part))
    return fit_for_xml(part) if isinstance(part, str) else part


def _tables(report: Report) -> dict[str, pd.DataFrame]:
    tables = {title: rows for title, rows in worst_rows(report).items() if title in _AS_THEY_ARE}
    for title, table in (("Intents", report.intents), ("Entities", report.entities)):
        if len(table := table[(table["support"] > 0) | (table["fp"] > 0)]):
            tables[f"{title}, weakest first"] = rated(table.sort_values("f1", kind="stable"))
    return tables


def _mistakes(report: Report) -> dict[str, Any]:
    cases, run = report.cases, report.run
    wrong = cases[cases["result"].isin(["failed", "error", "invalid"])]
    listed = wrong.sort_values("confidence", ascending=False, kind="stable").head(_MOST_MISTAKES)
    positions = listed.index.to_numpy()
    columns: dict[str, Any] = {"Utterance": plain(listed["text"])}
    if shows_intents(report):
        columns |= {name.title(): plain(listed[name].astype("str")) for name in ("expected", "predicted")}
        if listed["confidence"].count():
            columns["Confidence"] = listed["confidence"].map("{:.3f}".format, na_action="ignore").pipe(plain)
    if len(report.methods):
        if run.suite.tests_answers:
            columns["Expected answer"] = plain(run.suite.cases["expected_response"].take(positions))
        columns["Answer"] = plain(run.predictions["response"].take(positions))
    columns["Why"] = report.why(positions)
    rows = [list(map(_cell, row)) for row in zip(*columns.values(), strict=True)]
    return {"total": len(wrong), "columns": list(columns), "rows": rows}


def _cell(value: object) -> str:
    return "" if value is None else shortened(str(value), _LONGEST_CELL)
