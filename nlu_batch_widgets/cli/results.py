"""What `run` and `score` do once they have a run."""

import json
from pathlib import Path

import click

from ..errors import counted, printable
from ..exports.results import results_csv
from ..formats.files import write_whole
from ..run import Run
from ..scoring.report import Counting, Report, score
from ..suite import Suite
from . import training

_PROBLEMS_SHOWN = 5


def mention_problems(suite: Suite, path: Path) -> None:
    """Say on standard error what was repaired or left out, the rows left out first."""
    problems = suite.problems.sort_values("severity", kind="stable")["message"]
    for message in problems.head(_PROBLEMS_SHOWN):
        click.echo(printable(f"{path.name}: {message}"), err=True)
    if (rest := len(problems) - _PROBLEMS_SHOWN) > 0:
        more = counted(rest, "more problem")
        click.echo(printable(f"{path.name}: {more}; `nlu-batch check` lists them all."), err=True)


def scored(run: Run, threshold: float | None, counting: Counting, methods: tuple[str, ...] = ()) -> Report:
    report = score(run, counting=counting, methods=methods or None)
    try:
        return report if threshold is None else report.at(threshold)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--threshold") from None


def keep_results(report: Report, out: Path) -> None:
    """Write a run that has just been paid for, partial or not, in a form that `load_run` reads."""
    if out.suffix.lower() == ".csv":
        write_whole(out, results_csv(report))
    elif out.suffix.lower() == ".xlsx" and not report.run.partial:
        report.save(out)
    else:
        report.run.save(out)


def present(*reports: Report, as_json: bool, advice: bool = False) -> None:
    """Print a report, or one for each version, and exit with 1 unless every case was answered."""
    if not as_json:
        for number, report in enumerate(reports):
            click.echo("\n" * (number > 0) + repr(report))
            training.print_advice(report, in_full=advice)
    else:
        summaries = [report.summary | training.json_advice(report, in_full=advice) for report in reports]
        by_version = dict(zip((report.run.version for report in reports), summaries, strict=True))
        click.echo(json.dumps(by_version if len(reports) > 1 else summaries[0]))
        for report in reports:
            for error in report.run.predictions["error"].mode().head(1):
                click.echo(printable(f"The commonest error: {error}"), err=True)
    if any(report.summary["errors"] or report.run.partial or report.run.stopped for report in reports):
        raise click.exceptions.Exit(1)
