"""What commands do with a run: fetch it, score it, keep it and print it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..analysis.gates import GateResult
from ..analysis.gates.checking import unfinished
from ..errors import SuiteError
from ..exports.reports import GATE_WRITERS
from ..exports.results import results_csv
from ..formats import load_run
from ..formats.files import write_whole
from ..phrasing import counted, printable
from ..run import Run
from ..scoring.report import Counting, Report, check_threshold, score
from ..suite import Suite
from . import training

_PROBLEMS_SHOWN = 5
_WHOLE_RUN = (".nlurun", ".json")


def mention_problems(suite: Suite, path: Path) -> None:
    """Say on standard error what was repaired or left out, the rows left out first."""
    problems = suite.problems.sort_values("severity", kind="stable")["message"]
    for message in problems.head(_PROBLEMS_SHOWN):
        click.echo(printable(f"{path.name}: {message}"), err=True)
    if (rest := len(problems) - _PROBLEMS_SHOWN) > 0:
        more = counted(rest, "more problem")
        click.echo(printable(f"{path.name}: {more}; `nlu-batch check` lists them all."), err=True)


def given_run(
    path: Path | None, run_id: int | None, suite: Path | None, folder: Path, reading: dict[str, Any]
) -> Run:
    """Return the run that a command names: by its file, or by its number in the workspace."""
    if path and run_id is None:
        run = load_run(path, suite=suite, **reading)
        mention_problems(run.suite, suite or path)
        return run
    if run_id is None or path or suite:
        raise click.UsageError("Give either a RESULTS file, with or without --suite, or --run RUN.")
    from ..workspace import Workspace

    return Workspace(folder).load_run(run_id)


def scored(run: Run, threshold: float | None, counting: Counting, methods: tuple[str, ...] = ()) -> Report:
    require_on_scale(threshold, run)
    return score(run, threshold=threshold, counting=counting, methods=methods or None)


def require_on_scale(threshold: float | None, run: Run) -> None:
    try:
        check_threshold(threshold, run)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--threshold, or that of [gates]") from None


def keep_run(run: Run, outs: tuple[Path, ...]) -> None:
    """Write the whole run first, so that no fault in scoring or in another file can lose it."""
    for out in outs:
        if out.suffix.lower() in _WHOLE_RUN:
            run.save(out)


def keep_results(report: Report, outs: tuple[Path, ...]) -> None:
    """Write the tables of a run, partial or not."""
    for out in outs:
        kind = out.suffix.lower()
        if kind == ".csv":
            write_whole(out, results_csv(report))
        elif kind == ".xlsx":
            (report.run if report.run.partial else report).save(out)


def keep_gate_reports(report: Report, outs: tuple[Path, ...], gates: GateResult | None) -> None:
    """An unfinished run gets failing reports, or CI would show those that an earlier run left."""
    for out in outs:
        if not (writer := GATE_WRITERS.get(kind := out.suffix.lower())):
            continue
        if kind == ".html" and report.run.partial:
            click.echo(
                printable(f"{out} is not written: a part of a run would pass for the whole."), err=True
            )
        elif report.run.partial or report.run.stopped:
            write_whole(out, writer(unfinished(report)))
        else:
            report.save(out, gates=gates)


def _of_versions(reports: Sequence[Report]) -> Any:
    """Judge the development version against the published one, if both were run."""
    if len(reports) != 2:
        return None
    from ..analysis.comparison import compare

    try:
        return compare(reports[1], reports[0])
    except SuiteError as error:
        click.echo(printable(f"The versions are not compared. {error}"), err=True)
        return None


def present(
    *reports: Report,
    as_json: bool,
    advice: bool = False,
    gates: GateResult | None = None,
    unchecked: bool = False,
) -> None:
    """Print a report, or one for each version, and exit with 1 unless all was answered and passed.

    `gates` are the first report's. `unchecked` says that there are some, but that they could not be checked.
    """
    comparison = _of_versions(reports)
    if not as_json:
        for number, report in enumerate(reports):
            click.echo("\n" * (number > 0) + repr(report))
            training.print_advice(report, in_full=advice)
        for part in (comparison, gates):
            if part is not None:
                click.echo(f"\n{part!r}")
    else:
        summaries: list[dict[str, Any]] = [
            report.summary | training.json_advice(report, in_full=advice) for report in reports
        ]
        if gates is not None or unchecked:
            summaries[0]["gates"] = {"passed": False, "checks": []} if gates is None else gates.summary
        if comparison is not None:
            summaries[0]["against_published"] = comparison.summary
        by_version = dict(zip((report.run.version for report in reports), summaries, strict=True))
        click.echo(json.dumps(by_version if len(reports) > 1 else summaries[0]))
        for report in reports:
            for error in report.run.predictions["error"].mode().head(1):
                click.echo(printable(f"The commonest error: {error}"), err=True)
        if gates is not None and not gates.passed:
            click.echo(gates.in_brief(), err=True)
    unsound = any(report.summary["errors"] or report.run.partial or report.run.stopped for report in reports)
    if unsound or unchecked or (gates is not None and not gates.passed):
        raise click.exceptions.Exit(1)
