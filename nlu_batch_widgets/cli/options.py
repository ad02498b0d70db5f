"""The arguments and options that several commands share."""

import math
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import click

Command: TypeAlias = Callable[..., None]

INPUT = click.Path(path_type=Path)

advice = click.option("--advice", is_flag=True, help="Say in full what to train next.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")

workspace = click.option(
    "--workspace",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="The folder with nlu-batch.toml.  [default: this one]",
)


def _column_names(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> Any:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} has no '='. Write it as in --column text=Wording.")
    return {role.strip().lower(): name or None for role, _, name in (pair.partition("=") for pair in pairs)}


columns = click.option(
    "--column",
    "columns",
    metavar="ROLE=NAME",
    multiple=True,
    callback=_column_names,
    help="Which column is which, as in text=Wording. Repeat it for each.",
)
encoding = click.option(
    "--encoding", metavar="NAME", help="For text that is not UTF-8, UTF-16 or Windows-1252."
)
sheet = click.option(
    "--sheet", metavar="NAME", help="The worksheet, where a workbook has several with cases."
)

_READING = (
    click.option("--format", metavar="NAME", help="The file's format, if its content does not show it."),
    columns,
    click.option(
        "--none-intent",
        "none_intents",
        metavar="NAME",
        multiple=True,
        help="A name that means no intent, in place of the usual ones. Repeat it, or give '' for none.",
    ),
    click.option(
        "--blank-intent",
        type=click.Choice(["none", "unlabelled"]),
        help="What an empty intent means.  [default: unlabelled]",
    ),
    encoding,
    sheet,
    click.option("--skip-invalid", is_flag=True, help="Leave out the rows that can't be used."),
)


def reading_options(command: Command) -> Command:
    """Add the options of `load_suite`, and pass them on together as `reading`."""

    @wraps(command)
    def with_reading(**arguments: Any) -> None:
        names = ("format", "columns", "none_intents", "blank_intent", "encoding", "sheet", "skip_invalid")
        reading = {name: arguments.pop(name) for name in names}
        given = reading["none_intents"]
        reading["none_intents"] = [name for name in given if name] if given else None
        command(reading=reading, **arguments)

    for option in reversed(_READING):
        option(with_reading)
    return with_reading


def _finite(context: click.Context, option: click.Parameter, threshold: float | None) -> float | None:
    if threshold is not None and not math.isfinite(threshold):
        raise click.BadParameter("it must be a number, such as 0.3.")
    return threshold


threshold = click.option(
    "--threshold", type=float, callback=_finite, help="A confidence below this counts as no intent."
)
counting = click.option(
    "--counting",
    type=click.Choice(["standard", "kore"], case_sensitive=False),
    default="standard",
    show_default=True,
    help="With kore, a wrong intent is a false positive only.",
)


methods = click.option(
    "--method",
    "methods",
    metavar="NAME[:SCORE]",
    multiple=True,
    help="Test every answer this way, as in text_similarity:80, in place of the suite's own. Repeat it.",
)


def _results_files(context: click.Context, option: click.Parameter, paths: tuple[Path, ...]) -> Any:
    for path in paths:
        if path.suffix.lower() not in (".csv", ".xlsx", ".html", ".xml", ".md", ".json", ".nlurun"):
            raise click.BadParameter(
                "end the name with .csv or .xlsx, .html, .xml (JUnit) or .md or, for the whole run, "
                ".nlurun or .json."
            )
    return paths


def outs(csv: str) -> Callable[[Command], Command]:
    return click.option(
        "--out",
        "outs",
        type=click.Path(path_type=Path),
        multiple=True,
        callback=_results_files,
        help=f"Write {csv} (.csv), a report (.xlsx or .html), JUnit XML (.xml), a summary for a pull "
        "request (.md), or the whole run (.nlurun or .json). Repeat it for each.",
    )


class GateFlags(NamedTuple):
    minimum: dict[str, float]
    for_intents: dict[str, float]
    against: str | None
    min_paired: float | None
    max_removed: int | None
    no_gates: bool

    @property
    def sets_any(self) -> bool:
        return bool(self.minimum or self.for_intents or self.against is not None)


def _minimums(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, float]:
    minimums = {}
    for pair in pairs:
        name, _, number = (part.strip() for part in pair.rpartition("="))
        if name in minimums:
            raise click.BadParameter(f"{name!r} is given twice.")
        try:
            minimums[name] = float(number if name else "")
        except ValueError:
            raise click.BadParameter(f"{pair!r} is not a figure and a number, as in recall=0.9.") from None
    return minimums


_GATES = (
    click.option(
        "--min",
        "minimum",
        metavar="FIGURE=RATE",
        multiple=True,
        callback=_minimums,
        help="Fail below this, as in accuracy=0.9. Repeat it.",
    ),
    click.option(
        "--min-intent",
        "for_intents",
        metavar="[INTENT:]FIGURE=RATE",
        multiple=True,
        callback=_minimums,
        help="Fail if any intent is below this, as in recall=0.7, or one is, as in refund:recall=0.9.",
    ),
    click.option(
        "--against",
        metavar="FILE|RUN|published",
        help="Fail if significantly worse than a saved run, a stored one, or the target's published version.",
    ),
    click.option(
        "--min-paired",
        metavar="RATE",
        type=float,
        help="The share of cases that must pair with that baseline's.  [default: 0.8]",
    ),
    click.option(
        "--max-removed",
        metavar="CASES",
        type=click.IntRange(0),
        help="How many of that baseline's cases may have left the suite.  [default: 0]",
    ),
    click.option("--no-gates", is_flag=True, help="Leave out the [gates] of nlu-batch.toml."),
)


def gate_options(command: Command) -> Command:
    """Add the options that set gates, and pass them on together as `gate_flags`."""

    @wraps(command)
    def with_gates(**arguments: Any) -> None:
        flags = GateFlags(*(arguments.pop(name) for name in GateFlags._fields))
        command(gate_flags=flags, **arguments)

    for option in reversed(_GATES):
        option(with_gates)
    return with_gates


def clear_verdicts(outs: tuple[Path, ...]) -> None:
    """Remove an earlier command's verdicts, which would stand for this one's if it ended early."""
    for out in outs:
        if out.suffix.lower() in (".xml", ".md", ".html"):
            out.unlink(missing_ok=True)


def check_destination(out: Path | None, *inputs: Path | None) -> None:
    """Refuse now what would otherwise fail, or destroy an input, after the work is done."""
    if out is None:
        return
    if out.is_dir():
        raise click.UsageError(f"{out} is a folder. Name a file to write.")
    if not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise click.UsageError(f"{out} can't be written: there is no folder {out.parent} to write in.")
    if out.exists() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise click.UsageError(f"{out} is also an input, and would be overwritten. Choose another name.")
