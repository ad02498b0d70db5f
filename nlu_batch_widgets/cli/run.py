"""`nlu-batch run`: asks a bot or the built-in model every case of a suite, and scores it."""

from pathlib import Path
from typing import Any

import click

from . import options

LATEST = "latest"


@click.command()
@click.argument("path", metavar="[SUITE]", type=options.INPUT, required=False)
@click.option("--train", type=options.INPUT, help="Run the built-in model, trained on this file.")
@click.option("--target", metavar="NAME", help="Run this target of nlu-batch.toml, and store the run.")
@click.option(
    "--version",
    type=click.Choice(["development", "published", "both"], case_sensitive=False),
    help="The target's version.  [default: development]",
)
@click.option(
    "--resume",
    metavar="[RUN]",
    is_flag=False,
    flag_value=LATEST,
    help="Finish this stored run, or else the latest one of SUITE and --target.",
)
@click.option(
    "--retry-errors", is_flag=True, help="Resume, and also ask again the cases that ended in errors."
)
@click.option("--background", is_flag=True, help="Start the run in a process of its own, and return.")
@click.option("--profile", metavar="NAME", help="Ask the target as this profile of nlu-batch.toml.")
@click.option("--notes", default="", help="Notes to keep with the run.")
@click.option("--concurrency", type=click.IntRange(1), help="How many calls may be under way at once.")
@options.workspace
@options.threshold
@options.counting
@options.methods
@options.advice
@options.outs("a table of results")
@options.gate_options
@options.reading_options
@options.as_json
def run(**given: Any) -> None:
    """Run a suite against a bot or the built-in model, and score it.

    SUITE is a file or, with --target, also the name of a stored suite. The reading options apply to the
    training file too, except --format and --sheet. --column applies to each file that has those columns.
    """
    if given["resume"] not in (None, LATEST) and not given["resume"].isdecimal():
        if given["path"]:
            raise click.BadParameter("it takes a run's number, from `nlu-batch runs`.", param_hint="--resume")
        given |= {"path": Path(given["resume"]), "resume": LATEST}
    if given["retry_errors"]:
        given["resume"] = given["resume"] or LATEST
    if given["train"] and any(
        given[name] for name in ("target", "version", "profile", "resume", "background")
    ):
        raise click.UsageError("--train stores no run, so takes none of the options for --target.")
    if not given["resume"] and not (given["path"] and (given["train"] or given["target"])):
        raise click.UsageError("Give a SUITE, and either --train FILE or --target NAME.")
    if given["version"] == "both" and given["resume"] not in (None, LATEST):
        raise click.UsageError("A run has one version. Leave out --version both, or the run's number.")
    if given["outs"] and (given["background"] or given["version"] == "both"):
        raise click.UsageError("--out holds one finished run. Use `nlu-batch score --run RUN --out …` later.")
    if given["background"] and given["gate_flags"].sets_any:
        raise click.UsageError("Gates need a finished run. Give them to `nlu-batch score --run RUN` later.")
    for out in given["outs"]:
        options.check_destination(out, given["path"], given["train"])
    options.clear_verdicts(given["outs"])

    from .running import Request

    Request(**given).carry_out()
