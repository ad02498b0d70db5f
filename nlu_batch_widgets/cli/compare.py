"""`nlu-batch compare`: is one run better than another, and which of several leads."""

import json
from pathlib import Path
from typing import Any

import click

from . import options


@click.command()
@click.argument("sources", metavar="A B [C]...", nargs=-1, required=True)
@options.workspace
@options.threshold
@click.option(
    "--tune",
    is_flag=True,
    help="Give each run its own best threshold, cross-validated. Use it for different vendors' bots.",
)
@options.methods
@click.option("--by", metavar="COLUMN", multiple=True, help="Also count by this extra column of the suite.")
@options.reading_options
@options.as_json
def compare(
    sources: tuple[str, ...],
    workspace: Path,
    threshold: float | None,
    tune: bool,
    methods: tuple[str, ...],
    by: tuple[str, ...],
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Judge run B against run A, or rank three or more. Each is a file or a stored run's number."""
    if len(sources) < 2 or (by and len(sources) > 2):
        raise click.UsageError("Give two runs to compare or, without --by, more to rank.")
    if tune and (threshold is not None or methods):
        raise click.UsageError("--tune chooses the thresholds, so it takes no --threshold or --method.")
    from ..analysis import comparison
    from ..analysis.comparison.wording import distinct
    from ..analysis.thresholds import tune_threshold
    from ..exports.comparison import comparison_text
    from .results import given_run, scored

    names, reports = [], []
    for source in sources:
        path, run_id = (None, int(source)) if source.isdecimal() else (Path(source), None)
        run = given_run(path, run_id, None, workspace, reading)
        names.append(path.stem if path else f"Run {source}")
        tunable = tune and run.predictions["confidence"].notna().any()
        reports.append(tune_threshold(run) if tunable else scored(run, threshold, "standard", methods))
    result: comparison.Comparison | comparison.Leaderboard
    if len(reports) > 2:
        result = comparison.leaderboard(dict(zip(distinct(names), reports, strict=True)))
        frames, text = {"runs": result.table}, repr(result)
    else:
        result = comparison.compare(reports[0], reports[1], names=names)
        if unknown := set(by) - set(result.groupings):
            raise click.BadParameter(f"the suite has no column {min(unknown)!r}.", param_hint="--by")
        frames = {name: getattr(result, name) for name in ("intents", "entities", "methods", "traffic")}
        frames |= {f"by {name}": result.by(name) for name in by}
        text = comparison_text(result, by)
    rows = {name: frame.to_dict("records") for name, frame in frames.items()}
    words = {"sentence": result.sentence, "notes": result.notes}
    click.echo(json.dumps(result.summary | words | rows) if as_json else text)
    if result.summary["errored"]:
        raise click.exceptions.Exit(1)
