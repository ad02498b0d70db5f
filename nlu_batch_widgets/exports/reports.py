"""`Report.save`: the file's ending chooses the kind of report."""

import os
from collections.abc import Callable
from pathlib import Path

from ..errors import SuiteError, counted, listed
from ..formats.files import write_whole
from ..scoring import Report
from .excel_report import excel_report
from .html_report import html_report
from .kore_report import kore_report

WRITERS: dict[str, Callable[[Report], bytes]] = {
    ".csv": kore_report,
    ".xlsx": excel_report,
    ".html": html_report,
}


def save_report(report: Report, path: str | os.PathLike[str]) -> None:
    writer = WRITERS.get(Path(path).suffix.lower())
    if writer is None:
        raise SuiteError(
            f"{Path(path).name} is no kind of report. End its name with one of {listed(WRITERS)}."
        )
    if report.run.partial:
        summary = report.summary
        raise SuiteError(
            f"The run reached {summary['cases']:,} of {counted(summary['total'], 'case')}, and a report "
            "of it would pass for the whole. Resume it, or keep it with run.save()."
        )
    write_whole(path, writer(report))
