"""The Excel report: the figures, the tables, the mistakes, and every case."""

import pandas as pd

from ..formats.workbooks import REPORT_SHEETS, workbook_bytes
from ..frames import objects
from ..scoring import Report
from .results import results_table


def excel_report(report: Report) -> bytes:
    run = report.run
    facts = {
        "suite": run.suite.name,
        "target": run.target,
        "version": run.version,
        "started": run.started and run.started.isoformat(" ", "seconds"),
        "status": run.status,
        "notes": run.notes,
        **{f"latency_{rank}_seconds": seconds for rank, seconds in run.latency.items()},
    }
    figures = {name: value for name, value in facts.items() if value} | {
        name: "–" if value is None else value for name, value in report.summary.items()
    }
    summary = pd.DataFrame({"figure": list(figures), "value": objects(figures.values())})
    mistakes = report.mistakes[["text", "expected", "predicted", "confidence", "result", "why", "id"]]
    own_columns = run.suite.cases.loc[mistakes.index, run.suite.extra_columns]
    mistakes = mistakes.join(own_columns.rename(columns={name: f"suite {name}" for name in mistakes}))
    tables = (summary, report.intents, report.entities, report.confusions, mistakes, results_table(report))
    return workbook_bytes(dict(zip(REPORT_SHEETS, tables, strict=True)))
