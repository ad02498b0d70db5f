"""`nlu-batch score`: the figures of predictions that were recorded earlier, here or elsewhere."""

from pathlib import Path
from typing import Any

import click

from . import options


@click.command()
@click.argument("path", metavar="RESULTS", type=options.INPUT)
@options.threshold
@options.counting
@click.option("--out", type=click.Path(path_type=Path), help="Write every case's result to this CSV file.")
@options.reading_options
@options.as_json
def score(
    path: Path,
    threshold: float | None,
    counting: Any,
    out: Path | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Score recorded predictions. No bot is called."""
    from ..formats import load_run
    from .results import mention_problems, present, scored

    options.check_destination(out, path)
    run = load_run(path, **reading)
    mention_problems(run.suite, path)
    present(scored(run, threshold, counting), out, as_json=as_json)
