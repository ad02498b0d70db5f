"""`nlu-batch check`: what is in a suite, and what is wrong with it."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import SuiteError
from ..phrasing import counted, printable
from . import options

if TYPE_CHECKING:
    from ..suite import Suite


@click.command()
@click.argument("path", metavar="SUITE", type=options.INPUT)
@click.option(
    "--for",
    "vendor",
    metavar="VENDOR",
    help="Also list what kore, luis, clu, rasa or copilot can't import, and exit with 1 if there is any.",
)
@options.reading_options
@options.as_json
def check(path: Path, vendor: str | None, reading: dict[str, Any], as_json: bool) -> None:
    """Count what is in a suite, and list its problems."""
    from ..formats import load_suite
    from ..frames import plain

    try:
        suite = load_suite(path, **reading)
    except SuiteError as error:
        if as_json:
            problems = [problem._asdict() for problem in error.problems]
            whole_file = [{"row": None, "severity": "error", "message": error.headline}]
            counts = dict.fromkeys(("format", "cases", "intents", "entities"))
            click.echo(json.dumps(counts | {"problems": problems or whole_file}))
        raise
    columns = suite.problems.columns
    rows = zip(*(plain(suite.problems[name]) for name in columns), strict=True)
    problems = [dict(zip(columns, row, strict=True)) for row in rows]
    verdict, refused = None, []
    if vendor is not None:
        from ..formats.source import read_source
        from ..formats.writing.registry import writer_of_vendor
        from ..formats.writing.saving import refusals

        writer = writer_of_vendor(vendor, suite)
        refused = refusals(suite, writer, lambda: read_source(path, encoding=reading["encoding"]))
        problems += [problem._asdict() for problem in refused]
        verdict = f"{writer.title} can't take it as it is." if refused else f"{writer.title} can take it."
    _present(path, suite, problems, verdict, as_json=as_json)
    if refused:
        raise click.exceptions.Exit(1)


def _present(
    path: Path, suite: "Suite", problems: list[dict[str, Any]], verdict: str | None, *, as_json: bool
) -> None:
    from ..methods import METHODS, checks_of

    intents = len(suite.intent_names)
    methods = Counter(checks_of(suite)["method"].tolist())
    if as_json:
        found = {"format": suite.format, "cases": len(suite), "intents": intents}
        found |= {"methods": methods} if suite.tests_answers else {}
        click.echo(json.dumps(found | {"entities": len(suite.entities), "problems": problems}))
        return
    sizes = (
        counted(len(suite), "case"),
        counted(intents, "intent"),
        counted(len(suite.entities), "entity label"),
    )
    lines = [f"{path.name} ({suite.format}): {', '.join(sizes)}"]
    if methods:
        lines.append("Answers: " + ", ".join(f"{METHODS[name].title} {n:,}" for name, n in methods.items()))
    lines.append(counted(len(problems), "problem") + ":" if problems else "No problems.")
    lines += [f"  {problem['severity']}: {problem['message']}" for problem in problems]
    lines += [verdict] if verdict else []
    click.echo("\n".join(map(printable, lines)))
