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
@options.outs("the Kore.ai-style report")
@options.gate_options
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
    outs: tuple[Path, ...],
    gate_flags: options.GateFlags,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Score recorded predictions. No bot is called."""
    from ..exports.reports import WRITERS
    from ..formats import load_suite
    from .gate import Gating
    from .results import (
        given_run,
        keep_gate_reports,
        keep_run,
        mention_problems,
        present,
        require_on_scale,
        scored,
    )

    for out in outs:
        options.check_destination(out, path, suite, train)
    options.clear_verdicts(outs)
    gating = Gating.of(gate_flags, workspace, threshold)
    gating.load_baseline(outs, path)
    training = None
    if train:
        # The columns that are named are those of the results.
        training = load_suite(train, **{key: reading[key] for key in reading.keys() - _ONE_FILES})
        mention_problems(training, train)
    run = given_run(path, run_id, suite, workspace, reading)
    gating.require_intents_in(run.suite)
    if advice and training is None and run.training is None:
        raise click.UsageError("--advice needs the data that trained the bot. Add --train FILE.")
    require_on_scale(gating.gates.threshold, run)
    # Judging costs money, so it comes after all that can be refused, and is kept at once.
    if judge and run_id is None:
        run = _judged(run, workspace, methods)
    elif judge and run_id is not None:
        run = gating.workspace.judge(run_id, methods=methods or None)
    if training is not None:
        run.training = training
    keep_run(run, outs)
    report = scored(run, gating.gates.threshold, counting, methods)
    for out in outs:
        if out.suffix.lower() in WRITERS:
            report.save(out)
    gates = gating.check(report)
    keep_gate_reports(report, outs, gates)
    present(report, as_json=as_json, advice=advice, gates=gates)


def _judged(run: Any, folder: Path, methods: tuple[str, ...]) -> Any:
    from ..running import judge
    from ..workspace import Workspace

    return judge(run, Workspace(folder).language_model(), methods=methods or None)
