"""A report's headline figures and worst rows, as text for a terminal and as HTML for a notebook."""

import html
import re
import unicodedata
from typing import Any

import pandas as pd

from ..frames import Column, plain
from ..phrasing import counted, listed, printable, shortened, untypeset
from ..scoring import Report

_ROWS_SHOWN = 8
_LONGEST_NAME = 60
_LONGEST_MESSAGE = 300

_INTENT_FIGURES = {
    "accuracy": "Accuracy",
    "in_scope_accuracy": "In-scope accuracy",
    "out_of_scope_recall": "Out-of-scope recall",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "macro_f1": "Macro F1",
    "weighted_f1": "Weighted F1",
    "mcc": "Matthews correlation",
}
_ENTITY_FIGURES = {
    "entity_success": "Entity success",
    "entity_precision": "Entity precision",
    "entity_recall": "Entity recall",
    "entity_f1": "Entity F1",
    "entity_type_f1": "Entity F1, any overlap",
}
_PERCENTAGES = {"pass_rate", "accuracy", "in_scope_accuracy", "out_of_scope_recall", "entity_success"}


def shows_intents(report: Report) -> bool:
    """Say whether to show what concerns intents: always, unless answers are tested and intents are not."""
    return not len(report.methods) or report.summary["accuracy"] is not None


def judges(report: Report) -> str:
    return listed(report.answers["judge"].dropna().unique())


def heading(report: Report) -> tuple[str, str]:
    """Return what was run, and how it was scored."""
    run, summary = report.run, report.summary
    size = counted(summary["total"], "case")
    parts = [f"{summary['cases']:,} of {size}" if run.partial else size, counted(summary["errors"], "error")]
    if summary["invalid"]:
        parts.append(f"{summary['invalid']:,} invalid")
    if skipped := run.suite.skipped_rows:
        parts.append(f"{counted(skipped, 'unusable row')} left out")
    if shows_intents(report):
        parts.append("no threshold" if report.threshold is None else f"threshold {report.threshold:g}")
        if report.threshold is not None and run.scale == "absent":
            parts[-1] += " (unused: the run has no confidences)"
        parts.append(f"{report.counting} counting")
    if judged_by := judges(report):
        parts.append(f"judged by {judged_by}")
    title = f"{run.suite.name} on {run.target}" if run.target else run.suite.name
    title += f" ({run.version})" if run.version else ""
    title += f" as {run.profile}" if run.profile else ""
    return f"{title}: {run.status}", ", ".join(parts)


def figures(report: Report) -> dict[str, str]:
    """Return the figures that apply to this report, by their name for people."""
    summary = report.summary

    def shown(names: dict[str, str]) -> dict[str, str]:
        return {name: _rate(summary[key], key in _PERCENTAGES) for key, name in names.items()}

    rows = shown({"pass_rate": "Pass rate"})
    if summary["accuracy"] is not None:
        rows |= shown(_INTENT_FIGURES)
        rows["TP, TN, FP, FN"] = " / ".join(f"{summary[key]:,}" for key in ("tp", "tn", "fp", "fn"))
    if len(report.entity_results):
        rows |= shown(_ENTITY_FIGURES)
        if summary["entity_unjudged"]:
            rows["Entity precision"] += f" ({counted(summary['entity_unjudged'], 'prediction')} not judged)"
    if latency := report.run.latency:
        rows[f"Latency {', '.join(latency)}"] = " / ".join(map(_milliseconds, latency.values())) + " ms"
    return rows


def intervals(report: Report) -> dict[str, str]:
    """Return the 95% interval of each of `figures` that has one."""
    names = {"pass_rate": "Pass rate"} | _INTENT_FIGURES | _ENTITY_FIGURES
    return {
        names[key]: " to ".join(_rate(end, key in _PERCENTAGES) for end in ends)
        for key, ends in report.intervals.items()
    }


def _figure_table(report: Report) -> pd.DataFrame:
    ranges = intervals(report)
    rows = [(name, value, ranges.get(name, "")) for name, value in figures(report).items()]
    return pd.DataFrame(rows, columns=["figure", "value", "95% interval"])


def rated(table: pd.DataFrame) -> pd.DataFrame:
    """Return rows of a report's intents or entities, as they are shown."""
    rates = {name: table[name].map(_rate) for name in ("precision", "recall", "f1")}
    return table[[table.columns[0], "support"]].map(_shortened).assign(**rates)


def worst_rows(report: Report) -> dict[str, pd.DataFrame]:
    """Return the few rows of each table that most need attention, by title."""
    tables = {"Answers": _by_method(report)}
    for title, table in (("Weakest intents", report.intents), ("Weakest entities", report.entities)):
        tables[title] = rated(table[table["f1"] < 1].nsmallest(_ROWS_SHOWN, "f1"))
    tables["Most confused"] = report.confusions.head(_ROWS_SHOWN).drop(columns="share").map(_shortened)
    tables["Errors"] = _commonest(report.cases["error"])
    invalid = report.answers[report.answers["state"] == "invalid"]
    tables["Invalid"] = _commonest(invalid.drop_duplicates(["case", "reason"])["reason"])
    return {title: table for title, table in tables.items() if len(table)}


def _by_method(report: Report) -> pd.DataFrame:
    methods = report.methods

    def scores(name: str, pattern: str) -> list[str]:
        return ["–" if pd.isna(score) else format(score, pattern) for score in methods[name]]

    return pd.DataFrame(
        {
            "method": methods["title"].map(_shortened),
            "pass rate": [_rate(rate, percentage=True) for rate in methods["pass_rate"]],
            **{name: methods[name] for name in ("passed", "failed", "errors", "invalid")},
            "mean score": scores("mean_score", ".1f"),
            "pass score": scores("pass_score", "g"),
        }
    )


def _failed_answers(report: Report) -> dict[str, pd.DataFrame]:
    """Return the first answers that failed, by title. A pull request's summary has no bot's words."""
    failed = report.answers.loc[report.answers["state"] == "fail", "case"].unique()
    if not len(shown := failed[:_ROWS_SHOWN]):
        return {}
    cases = report.run.suite.cases.take(shown)
    columns = {
        "asked": plain(cases["text"]),
        "expected": plain(cases["expected_response"])
        if "expected_response" in cases
        else [None] * len(shown),
        "answer": plain(report.run.predictions["response"].take(shown)),
        "why": report.why(shown),
    }
    rest = f", the first {len(shown)} of {len(failed):,}" * (len(failed) > len(shown))
    table = pd.DataFrame(columns, dtype="str").fillna("")
    return {
        f"Failed answers{rest}": table.map(lambda cell: " ".join(shortened(cell, _LONGEST_MESSAGE).split()))
    }


def _text_records(table: pd.DataFrame) -> str:
    """Sentences are too long for columns, so each cell gets a line."""
    records = (pd.DataFrame([cell for cell in row.items() if cell[1]]) for _, row in table.iterrows())
    return "\n\n".join(text_table(record, header=False) for record in records)


def cautions(report: Report) -> list[str]:
    """Say where a pass means less than it seems to."""
    answers = report.answers
    if "text_similarity" not in set(report.methods["method"]):
        return []
    is_near = (
        (answers["method"] == "text_similarity") & (answers["state"] == "pass") & (answers["score"] < 100)
    )
    near = answers["case"][is_near & ~answers["case"].isin(answers["case"][answers["state"] == "fail"])]
    caution = (
        f"Text similarity passed {counted(len(near), 'answer')} with other words than expected. It overlooks "
        'a wrong figure or a "not": a pass score of 100 lists them, and Compare meaning judges them.'
    )
    return [caution] if len(near) else []


def _commonest(messages: Column) -> pd.DataFrame:
    counts = messages.value_counts().head(_ROWS_SHOWN).reset_index(name="cases")
    return counts[["cases", messages.name]].map(lambda cell: _shortened(cell, _LONGEST_MESSAGE))


def text_table(table: pd.DataFrame, *, header: bool = True) -> str:
    """Lay a frame out in columns, names on the left and numbers on the right."""
    columns = []
    for name in table.columns:
        cells = [printable(str(cell)) for cell in [*([name] if header else []), *table[name]]]
        numeric = header and all(re.fullmatch(r"[\d.–%]+", cell) for cell in cells[1:])
        width = max(map(_width, cells), default=0)
        padded = ((cell, " " * (width - _width(cell))) for cell in cells)
        columns.append([gap + cell if numeric else cell + gap for cell, gap in padded])
    return "\n".join("  " + "  ".join(row).rstrip() for row in zip(*columns, strict=True))


def summary_text(report: Report) -> str:
    ranges = intervals(report)
    rows = [
        (name, f"{value}  (95%: {ranges[name]})" if name in ranges else value)
        for name, value in figures(report).items()
    ]
    blocks = [
        "\n".join(map(printable, heading(report))),
        text_table(pd.DataFrame(rows), header=False),
        *(f"{title}\n{text_table(table)}" for title, table in worst_rows(report).items()),
        *(f"{title}\n{_text_records(table)}" for title, table in _failed_answers(report).items()),
        *cautions(report),
    ]
    return "\n\n".join(blocks)


def summary_html(report: Report) -> str:
    title, settings = map(html.escape, heading(report))
    tables = {"Figures": _figure_table(report)}
    blocks = "".join(
        f"<div><b>{name}</b>{table.to_html(index=False, border=0)}</div>"
        for name, table in (tables | worst_rows(report) | _failed_answers(report)).items()
    )
    blocks += "".join(f"<p>{html.escape(caution)}</p>" for caution in cautions(report))
    return untypeset(
        f"<p><b>{title}</b><br>{settings}</p>"
        f'<div style="display:flex;flex-wrap:wrap;gap:0 2.5em">{blocks}</div>'
    )


def _shortened(cell: Any, limit: int = _LONGEST_NAME) -> Any:
    return shortened(cell, limit) if isinstance(cell, str) else cell


def _width(text: str) -> int:
    """Return how many columns of a terminal the text takes."""
    spacing = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.01 else 2}f}"


def _rate(value: Any, percentage: bool = False) -> str:
    if pd.isna(value):
        return "–"
    return f"{value:.1%}" if percentage else f"{value:.3f}"
