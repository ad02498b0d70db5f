"""`nlu-batch audit`: what makes a suite's figures misleading."""

import json
from pathlib import Path
from typing import Any

import click

from . import options

_SHOWN = 5
_HARMS = ("high", "medium", "low")


@click.command()
@click.argument("path", metavar="SUITE", type=options.INPUT)
@click.option("--train", type=options.INPUT, help="What the bot was trained on.")
@click.option("--results", type=options.INPUT, help="Also score these results without the leaked cases.")
@click.option(
    "--semantic/--no-semantic",
    default=None,
    help="Also judge labels by meaning.  [default: with the semantic extra, for 100 to 6,000 cases]",
)
@click.option("--all", "show_all", is_flag=True, help=f"List every finding, not {_SHOWN} of each kind.")
@click.option("--fail-on", type=click.Choice(_HARMS), help="Exit with 1 on a finding of this harm or more.")
@click.option("--out", type=click.Path(path_type=Path), help="Write the findings (.csv).")
@options.reading_options
@options.as_json
def audit(
    path: Path,
    train: Path | None,
    results: Path | None,
    semantic: bool | None,
    show_all: bool,
    fail_on: str | None,
    out: Path | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Find leaks, contradictions, doubtful labels and gaps in a suite."""
    from ..analysis.audit import audit as audited
    from ..formats import load_run
    from ..frames import plain
    from .reading import Reader
    from .results import mention_problems

    options.check_destination(out, path, train, results)
    if out and out.suffix.lower() != ".csv":
        raise click.BadParameter("end the name with .csv.", param_hint="--out")
    if results and not train:
        raise click.UsageError("--results needs --train, to tell which cases have leaked.")
    reader = Reader(reading, with_train=bool(train))
    suite = reader.suite(path)
    mention_problems(suite, path)
    taught = None
    if train:
        taught = reader.train(train)
        mention_problems(taught, train)
    found = audited(load_run(results, suite=suite) if results else suite, taught, semantic=semantic)
    if out:
        found.save(out)
    if as_json:
        table = found.findings
        rows = zip(*(plain(table[name]) for name in table.columns), strict=True)
        printed = {
            "summary": found.summary,
            "leaks": None if found.leaks is None else found.leaks.summary,
            "notes": found.notes,
            "findings": [dict(zip(table.columns, row, strict=True)) for row in rows],
        }
        click.echo(json.dumps(printed))
    else:
        click.echo(found.text(None if show_all else _SHOWN))
    if fail_on and found.kinds["harm"].isin(_HARMS[: _HARMS.index(fail_on) + 1]).any():
        raise click.exceptions.Exit(1)
