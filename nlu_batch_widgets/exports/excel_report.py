"""The Excel report: the figures, the tables, the mistakes, and every case."""

import pandas as pd

from ..formats.workbook_writing import check_rows_fit, workbook_bytes
from ..formats.workbooks import REPORT_SHEETS
from ..frames import objects
from ..scoring import Report
from .results import results_table
from .summary import judges, shows_intents


def excel_report(report: Report) -> bytes:
    run = report.run
    check_rows_fit(max(len(run), len(report.answers)))
    facts = {
        "suite": run.suite.name,
        "target": run.target,
        "version": run.version,
        "profile": run.profile,
        "judge": judges(report),
        "started": run.started and run.started.isoformat(" ", "seconds"),
        "status": run.status,
        "notes": run.notes,
        **{f"latency_{rank}_seconds": seconds for rank, seconds in run.latency.items()},
    }
    figures = {name: value for name, value in facts.items() if value} | {
        name: "–" if value is None else value for name, value in report.summary.items()
    }
    for name, (low, high) in report.intervals.items():
        figures |= {f"{name}_95_low": low, f"{name}_95_high": high}
    summary = pd.DataFrame({"figure": list(figures), "value": objects(figures.values())})
    tables = (
        summary,
        report.intents,
        report.entities,
        report.confusions,
        _mistakes(report),
        results_table(report),
    )
    first, *later = zip(REPORT_SHEETS, tables, strict=True)
    answers = [("Methods", report.methods), ("Answers", _answers(report))] if len(report.methods) else []
    return workbook_bytes(dict([first, *answers, *later]))


def _mistakes(report: Report) -> pd.DataFrame:
    suite, mistakes = report.run.suite, report.mistakes
    compared = ["expected", "predicted", "confidence"] if shows_intents(report) else []
    if len(report.methods):
        mistakes = mistakes.join(responses := _responses(report))
        compared += list(responses.columns)
    mistakes = mistakes[["text", *compared, "result", "why", "id"]]
    own_columns = suite.cases.loc[mistakes.index, suite.extra_columns]
    return mistakes.join(own_columns.rename(columns={name: f"suite {name}" for name in mistakes}))


def _answers(report: Report) -> pd.DataFrame:
    cases, checks = report.cases, report.answers
    shown = pd.concat([cases["text"], _responses(report)], axis=1)
    return (
        checks[["case"]]
        .join(shown, on="case")
        .join(checks.drop(columns="case"))
        .join(cases["id"], on="case")
        .drop(columns="case")
    )


def _responses(report: Report) -> pd.DataFrame:
    run = report.run
    expected = run.suite.cases.filter(["expected_response"])
    return expected.assign(response=run.predictions["response"])
