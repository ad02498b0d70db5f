"""`nlu-batch score`: the figures of predictions that were recorded earlier, here or elsewhere."""

from pathlib import Path
from typing import Any

import click

from . import options


@click.command()
@click.argument("path", metavar="RESULTS", type=options.INPUT)
@click.option("--suite", type=options.INPUT, help="Take the expectations from this suite.")
@options.threshold
@options.counting
@options.out("the Kore.ai-style report")
@options.reading_options
@options.as_json
def score(
    path: Path,
    suite: Path | None,
    threshold: float | None,
    counting: Any,
    out: Path | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Score recorded predictions. No bot is called."""
    from ..exports.reports import WRITERS
    from ..formats import load_run
    from .results import mention_problems, present, scored

    options.check_destination(out, path, suite)
    run = load_run(path, suite=suite, **reading)
    mention_problems(run.suite, suite or path)
    report = scored(run, threshold, counting)
    if out:
        (report if out.suffix.lower() in WRITERS else run).save(out)
    present(report, as_json=as_json)
