"""What `nlu-batch generate` does once its options are known."""

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..authoring.generation import Batch, Generator, Review
from ..authoring.generation.suggestion import with_new_cases
from ..authoring.knowledge.sheets import likeliest_separator
from ..errors import SuiteError
from ..formats import load_suite
from ..formats.source import read_source
from ..phrasing import counted, printable
from ..suite import Suite
from ..workspace import Workspace
from . import options
from .results import mention_problems

_RECORD = ".suggested.jsonl"


def suggest(
    make: Callable[[Generator], Batch],
    *,
    suite: Path | None,
    train: Path | None,
    target: str | None,
    out: Path,
    workspace: Path,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    options.check_destination(out, suite, train)
    folder = Workspace(workspace)
    tests, examples = _suite(suite, folder, reading), _suite(train, folder, {})
    if isinstance(tests, str):
        review = folder.review(tests)
    else:
        beside = (suite or out).resolve()
        options.check_destination(record := beside.with_name(beside.name + _RECORD))
        review = Review(record)
    _earlier_rows(out)  # A file that can't grow is refused before anything is paid for.
    if target is None and len(folder.targets()) == 1:
        (target,) = folder.targets()
    batch = make(folder.generator(tests, target=target, train=examples, review=review))

    # A stored suite's other suggestions are the Workbench's. A file's were left by a command that was killed.
    ids = (batch.suggestions if isinstance(tests, str) else review.waiting).index.tolist()
    if ids:
        new = review.as_suite(ids)
        earlier = _earlier_rows(out)
        (new if earlier is None else with_new_cases(earlier, new)).save(out)
        review.mark_taken(ids)
    if as_json:
        facts = {"made": len(batch), "wanted": batch.wanted, "requests": batch.requests, "notes": batch.notes}
        rows = json.loads(batch.suggestions.to_json(orient="records"))
        click.echo(json.dumps(facts | {"out": str(out) if ids else None, "suggestions": rows}))
    else:
        click.echo(repr(batch))
        if ids:
            advice = f"Edit {out}, delete the rows that you reject, and then: nlu-batch generate add {out}"
            elsewhere = ""
            if suite and isinstance(tests, Suite) and _needs_new_file(suite, tests, reading):
                elsewhere = f" --out {suite.stem}-extended.json"
            click.echo(printable(f"{advice} {suite or 'SUITE'}{elsewhere}"))
    click.get_current_context().exit(int(len(batch) < batch.wanted))


def add_reviewed(
    reviewed: Path, suite: Path, *, out: Path | None, workspace: Path, reading: dict[str, Any], as_json: bool
) -> None:
    if suite.exists() and reviewed.exists() and suite.samefile(reviewed):
        raise click.UsageError(f"{suite} can't be added to itself. Name the suite that its cases are for.")
    folder, more = Workspace(workspace), load_suite(reviewed)
    mention_problems(more, reviewed)
    if _is_stored(suite, folder):
        if out:
            raise click.UsageError(
                f"{suite} is a stored suite, which is added to where it is. Leave out --out."
            )
        added = folder.add_new_cases(str(suite), more)
    else:
        options.check_destination(out, reviewed, suite)
        if out and out.exists():
            raise click.UsageError(f"{out} is already there, and was left alone. Give --out a new name.")
        added = _add_to_file(more, suite, out, reading)
    repeats = len(more) - added
    said = f"Added {counted(added, 'case')} to {out or suite}."
    said += f" It had the other {repeats:,}." * bool(repeats)
    said += f" Delete {reviewed}, or the next suggestions are put below these." * _is_all_generated(more)
    click.echo(json.dumps({"added": added, "repeats": repeats}) if as_json else printable(said))


def _add_to_file(more: Suite, path: Path, out: Path | None, reading: dict[str, Any]) -> int:
    if not (path.exists() or out):
        more.save(path)
        return len(more)
    suite = load_suite(path, **reading)
    if not out and _needs_new_file(path, suite, reading):
        raise SuiteError(
            f"{path.name} was left alone: writing it again could lose what is no case, such as other sheets, "
            "titles, comments, skipped rows or an app's settings. Name a new file for both with --out."
        )
    longer = with_new_cases(suite, more)
    if out or longer is not suite:
        longer.save(out or path, None if out or suite.format == "table" else suite.format)
    return len(longer) - len(suite)


def _needs_new_file(path: Path, suite: Suite, reading: dict[str, Any]) -> bool:
    return any(reading.values()) or not _holds_only_cases(path, suite)


def _holds_only_cases(path: Path, suite: Suite) -> bool:
    """Whether writing the file again would keep all that is in it."""
    if suite.format == "table":
        text = read_source(path).text
        separator = likeliest_separator(text.lstrip().partition("\n")[0])
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        return sum(any(map(str.strip, row)) for row in rows) == len(suite) + 1
    if suite.format == "jsonl":
        # Fields of the user's own are read as text, so a number or a list would come back as another type.
        records = (json.loads(line) for line in read_source(path).text.split("\n") if line.strip())
        return all(isinstance(each.get(name), str | None) for each in records for name in suite.extra_columns)
    return suite.format == "nlu-batch"


def _is_all_generated(suite: Suite) -> bool:
    return "generated_by" in suite.cases and bool(suite.cases["generated_by"].notna().all())


def _is_stored(path: Path, folder: Workspace) -> bool:
    return not path.exists() and str(path) in set(folder.suites()["name"])


def _suite(path: Path | None, folder: Workspace, reading: dict[str, Any]) -> Suite | str | None:
    """Return a file's suite, or a stored one's name."""
    if path is None or _is_stored(path, folder):
        return None if path is None else str(path)
    mention_problems(suite := load_suite(path, **reading), path)
    return suite


def _earlier_rows(out: Path) -> Suite | None:
    if not out.exists() or _is_emptied(out):
        return None
    try:
        earlier = load_suite(out)
    except SuiteError as error:
        raise SuiteError(
            f"{out} can't be added to. Mend or delete it, or give another --out. {error}"
        ) from None
    if not _is_all_generated(earlier):
        raise SuiteError(
            f"{out} has cases that are no suggestions, so it was left alone. Give another --out."
        )
    return earlier


def _is_emptied(out: Path) -> bool:
    """Whoever rejects every row leaves the header, or nothing."""
    lines = out.read_bytes().strip().splitlines()
    return not lines or (
        out.suffix.lower() in (".csv", ".tsv") and len(lines) == 1 and b"generated_by" in lines[0]
    )
