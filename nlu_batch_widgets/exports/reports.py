"""`Report.save`: the file's ending chooses the kind of report."""

import os
from collections.abc import Callable
from pathlib import Path

from ..analysis.gates import GateResult
from ..analysis.gates.checking import ungated
from ..errors import SuiteError
from ..formats.files import write_whole
from ..formats.loading import collector_paused
from ..phrasing import counted, listed
from ..scoring import Report
from .excel_report import excel_report
from .html_report import html_report
from .junit import junit_report
from .kore_report import kore_report
from .markdown import markdown_report

WRITERS: dict[str, Callable[[Report], bytes]] = {".csv": kore_report, ".xlsx": excel_report}
GATE_WRITERS: dict[str, Callable[[GateResult], bytes]] = {
    ".html": html_report,
    ".xml": junit_report,
    ".md": markdown_report,
}
"""These show the verdict beside the figures that it rests on."""
KINDS = (*WRITERS, *GATE_WRITERS)


def save_report(report: Report, path: str | os.PathLike[str], gates: GateResult | None = None) -> None:
    kind = Path(path).suffix.lower()
    if kind not in KINDS:
        raise SuiteError(f"{Path(path).name} is no kind of report. End its name with one of {listed(KINDS)}.")
    if report.run.partial:
        summary = report.summary
        raise SuiteError(
            f"The run reached {summary['cases']:,} of {counted(summary['total'], 'case')}, and a report "
            "of it would pass for the whole. Resume it, or keep it with run.save()."
        )
    if gates is not None and not (isinstance(gates, GateResult) and gates.report.run is report.run):
        raise SuiteError("gates must be what check_gates returned for this report's run.")
    with collector_paused():
        if kind in WRITERS:
            write_whole(path, WRITERS[kind](report))
        else:
            write_whole(path, GATE_WRITERS[kind](ungated(report) if gates is None else gates))
