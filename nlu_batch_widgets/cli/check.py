"""`nlu-batch check`: what is in a suite, and what is wrong with it."""

import json
from pathlib import Path
from typing import Any

import click

from ..errors import SuiteError, counted, printable
from . import options


@click.command()
@click.argument("path", metavar="SUITE", type=options.INPUT)
@options.reading_options
@options.as_json
def check(path: Path, reading: dict[str, Any], as_json: bool) -> None:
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
    intents = len(suite.intent_names)
    if as_json:
        found = {"format": suite.format, "cases": len(suite), "intents": intents}
        click.echo(json.dumps(found | {"entities": len(suite.entities), "problems": problems}))
        return
    sizes = (
        counted(len(suite), "case"),
        counted(intents, "intent"),
        counted(len(suite.entities), "entity label"),
    )
    lines = [f"{path.name} ({suite.format}): {', '.join(sizes)}"]
    lines.append(counted(len(problems), "problem") + ":" if problems else "No problems.")
    lines += [f"  {problem['severity']}: {problem['message']}" for problem in problems]
    click.echo("\n".join(map(printable, lines)))
