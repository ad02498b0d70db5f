"""`nlu-batch threshold`: the confidence below which a bot should decline to answer."""

import json
from pathlib import Path
from typing import Any

import click

from . import options


@click.command()
@click.argument("path", metavar="[RESULTS]", type=options.INPUT, required=False)
@click.option("--run", "run_id", metavar="RUN", type=int, help="Take this stored run, in place of a file.")
@options.workspace
@click.option("--suite", type=options.INPUT, help="Take the expectations from this suite.")
@click.option("--precision", type=float, help="The share of answers that must be right, such as 0.95.")
@click.option("--wrong-cost", type=float, help="How many needless fallbacks are as bad as a wrong answer.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Deals the cases into folds.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write the whole curve to this .csv file."
)
@options.reading_options
@options.as_json
def threshold(
    path: Path | None,
    run_id: int | None,
    workspace: Path,
    suite: Path | None,
    precision: float | None,
    wrong_cost: float | None,
    seed: int,
    out: Path | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Recommend a confidence threshold. No bot is called.

    The goal is the best accuracy, unless --precision or --wrong-cost sets another. The exit status is 1
    if the precision is out of reach, or cases ended in errors.
    """
    from ..analysis.thresholds import tune_threshold
    from ..analysis.thresholds.goals import Goal
    from ..formats.files import write_whole
    from .results import given_run

    try:
        Goal(precision, wrong_cost)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    if out and out.suffix.lower() != ".csv":
        raise click.BadParameter("the curve is a table, so the name must end in .csv.", param_hint="--out")
    options.check_destination(out, path, suite)
    run = given_run(path, run_id, suite, workspace, reading)
    tuning = tune_threshold(run, precision=precision, wrong_cost=wrong_cost, seed=seed)
    if out:
        write_whole(out, tuning.curve.to_csv(index=False).encode())
    words = {"sentence": tuning.sentence, "warnings": tuning.warnings}
    click.echo(json.dumps(tuning.summary | words) if as_json else repr(tuning))
    if not tuning.reached or run.predictions["error"].count():
        raise click.exceptions.Exit(1)
