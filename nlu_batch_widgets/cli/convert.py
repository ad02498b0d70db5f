"""`nlu-batch convert`: a suite from one format into another."""

from pathlib import Path
from typing import Any

import click

from ..errors import Problem
from ..phrasing import printable
from . import options


@click.command()
@click.argument("path", metavar="IN", type=options.INPUT)
@click.argument("out", metavar="OUT", type=click.Path(path_type=Path))
@click.option(
    "--to",
    metavar="FORMAT",
    help="kore, luis, clu, clu-utterances, rasa, copilot, json, jsonl, csv, tsv or xlsx.  "
    "[default: by extension]",
)
@click.option("--allow-loss", is_flag=True, help="Write the file even if that changes what is tested.")
@options.reading_options
def convert(path: Path, out: Path, to: str | None, allow_loss: bool, reading: dict[str, Any]) -> None:
    """Write a suite in another format, having said what that can't hold."""
    from ..formats import load_suite
    from ..formats.writing.registry import writer_for
    from ..formats.writing.saving import save_suite
    from .results import mention_problems

    options.check_destination(out, path)
    if out.exists() and path.resolve() in out.resolve().parents:
        raise click.UsageError(
            f"{out} is in the input folder, and would be overwritten. Choose another name."
        )
    writer_for(out, to)  # A wrong name is refused before a large file is read.
    suite = load_suite(path, **reading)
    writer = writer_for(out, to, suite)
    mention_problems(suite, path)
    save_suite(suite, out, writer.name, allow_loss=allow_loss, say=_say)
    click.echo(printable(f"Wrote {out} ({writer.name})."))


def _say(name: str, problems: list[Problem]) -> None:
    click.echo("\n".join(printable(f"{name}: {problem.message}") for problem in problems), err=True)
