"""`nlu-batch run`: asks a model every case of a suite, and scores it."""

from pathlib import Path
from typing import Any

import click

from . import options


@click.command()
@click.argument("path", metavar="SUITE", type=options.INPUT)
@click.option("--train", type=options.INPUT, required=True, help="Train the built-in model on this file.")
@options.threshold
@options.counting
@options.out("a table of results")
@options.reading_options
@options.as_json
def run(
    path: Path,
    train: Path,
    threshold: float | None,
    counting: Any,
    out: Path | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Run a suite against the built-in model, and score it.

    The reading options apply to both files, except --format and --sheet, which are the suite's.
    """
    from ..formats import load_suite
    from ..running import run_suite
    from ..targets.baseline import Baseline
    from .results import keep_results, mention_problems, present, scored

    options.check_destination(out, path, train)
    if threshold is not None and not 0 <= threshold <= 1:
        raise click.BadParameter("the built-in model's confidences go from 0 to 1.", param_hint="--threshold")
    suite = load_suite(path, **reading)
    suite.require_labels()
    mention_problems(suite, path)
    reading |= {"format": None, "sheet": None}
    examples = load_suite(train, **reading)
    mention_problems(examples, train)
    report = scored(run_suite(suite, Baseline(examples)), threshold, counting)
    if out:
        keep_results(report, out)
    present(report, as_json=as_json)
