"""What `run` and `score` add when they know the training data: a warning of leaks, and advice."""

import json
from typing import TYPE_CHECKING, Any

import click

from ..errors import SuiteError
from ..phrasing import printable
from ..scoring import Report

if TYPE_CHECKING:
    from ..analysis.training import TrainingAdvice


def print_advice(report: Report, *, in_full: bool) -> None:
    advice = _advice(report, wanted=in_full)
    if advice and in_full:
        click.echo(f"\n{advice.in_full()}")
    elif advice and len(advice.steps):
        click.echo(f"\n{advice.in_brief()}\nAdd --advice for the reasons and the nearest training examples.")


def json_advice(report: Report, *, in_full: bool) -> dict[str, Any]:
    """Return what joins the summary, which stays as it is unless the advice is asked for."""
    advice = _advice(report, wanted=in_full)
    if not (advice and in_full):
        return {}
    return {"advice": json.loads(advice.steps.to_json(orient="records")), "leaks": advice.leaks.summary}


def _advice(report: Report, *, wanted: bool) -> "TrainingAdvice | None":
    """Leaks are said on standard error. So is missing training data, which must not cost a run its result."""
    if report.run.training is None:
        if wanted:
            click.echo("No advice: name the target's training file as train in nlu-batch.toml.", err=True)
        return None
    from ..analysis.training import what_to_train

    try:
        advice = what_to_train(report)
    except SuiteError as error:
        click.echo(printable(f"No advice, and no check for leaks: {error}"), err=True)
        return None
    if advice.leaks:
        click.echo(f"Warning: {advice.leaks!r}", err=True)
    return advice
