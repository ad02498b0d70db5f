"""`nlu-batch cross-validate`: the built-in model's figures, from training data alone."""

from pathlib import Path
from typing import Any

import click

from . import options


@click.command("cross-validate")
@click.argument("path", metavar="SUITE", type=options.INPUT)
@click.option("--folds", type=click.IntRange(2), default=5, show_default=True, help="How many parts to cut.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Another seed gives another cut.")
@options.threshold
@options.counting
@options.outs("a table of results")
@options.reading_options
@options.as_json
def cross_validate(
    path: Path,
    folds: int,
    seed: int,
    threshold: float | None,
    counting: Any,
    outs: tuple[Path, ...],
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Test the built-in model on training data, a part at a time."""
    from ..analysis import cross_validation
    from ..formats import load_suite
    from .results import keep_gate_reports, keep_results, keep_run, mention_problems, present, scored

    for out in outs:
        options.check_destination(out, path)
    suite = load_suite(path, **reading)
    mention_problems(suite, path)
    report = scored(cross_validation.cross_validate(suite, folds=folds, seed=seed), threshold, counting)
    keep_run(report.run, outs)
    keep_results(report, outs)
    keep_gate_reports(report, outs, None)
    present(report, as_json=as_json)
