"""`nlu-batch score`: the figures of predictions that were recorded earlier, here or elsewhere."""

from pathlib import Path
from typing import Any

import click

from . import options

_ONE_FILES = {"format", "sheet", "columns"}


@click.command()
@click.argument("path", metavar="[RESULTS]", type=options.INPUT, required=False)
@click.option("--run", "run_id", metavar="RUN", type=int, help="Score this stored run, in place of a file.")
@options.workspace
@click.option("--suite", type=options.INPUT, help="Take the expectations from this suite.")
@click.option("--train", type=options.INPUT, help="What trained the bot: warn of leaks, and advise.")
@options.advice
@options.threshold
@options.counting
@options.methods
@click.option("--judge", is_flag=True, help="First have [llm], or the semantic extra, judge what needs it.")
@options.out("the Kore.ai-style report")
@options.reading_options
@options.as_json
def score(
    path: Path | None,
    run_id: int | None,
    workspace: Path,
    suite: Path | None,
    train: Path | None,
    advice: bool,
    threshold: float | None,
    counting: Any,
    methods: tuple[str, ...],
    judge: bool,
    out: Path | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Score recorded predictions. No bot is called."""
    from ..exports.reports import WRITERS
    from ..formats import load_run, load_suite
    from .results import mention_problems, present, scored

    options.check_destination(out, path, suite, train)
    if path and run_id is None:
        run = load_run(path, suite=suite, **reading)
        mention_problems(run.suite, suite or path)
        run = _judged(run, workspace, methods) if judge else run
    elif run_id is not None and not (path or suite):
        from ..workspace import Workspace

        stored = Workspace(workspace)
        run = stored.judge(run_id, methods=methods or None) if judge else stored.load_run(run_id)
    else:
        raise click.UsageError("Give either a RESULTS file, with or without --suite, or --run RUN.")
    if train:
        # The columns that are named are those of the results.
        run.training = load_suite(train, **{key: reading[key] for key in reading.keys() - _ONE_FILES})
        mention_problems(run.training, train)
    elif advice and run.training is None:
        raise click.UsageError("--advice needs the data that trained the bot. Add --train FILE.")
    report = scored(run, threshold, counting, methods)
    if out:
        (report if out.suffix.lower() in WRITERS else run).save(out)
    present(report, as_json=as_json, advice=advice)


def _judged(run: Any, folder: Path, methods: tuple[str, ...]) -> Any:
    from ..running import judge
    from ..workspace import Workspace

    return judge(run, Workspace(folder).language_model(), methods=methods or None)
