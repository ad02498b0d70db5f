"""`nlu-batch from-training`, `from-log` and `themes`: suites from what a team already has."""

import json
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import Problem
from ..phrasing import counted, printable
from . import options

if TYPE_CHECKING:
    from ..authoring.logs import Log
    from ..suite import Suite

_PROBLEMS_SHOWN = 5

_out = click.option(
    "--out", type=click.Path(path_type=Path), help="Write the suite, as .json, .csv or .xlsx."
)
_store = click.option("--store", is_flag=True, help="Add the suite to the workspace.")
_limit = click.option("--limit", type=click.IntRange(min=1), help="Keep only this many of the commonest.")
_LOG_OPTIONS = (
    options.columns,
    click.option("--user", "users", metavar="VALUE", multiple=True, help="A speaker that means a user."),
    click.option(
        "--success", "successes", metavar="VALUE", multiple=True, help="An outcome that means success."
    ),
    click.option(
        "--min-confidence", type=float, help="The least for a success.  [default: 0.7 with no outcome]"
    ),
    click.option("--none-intent", "none_intents", metavar="NAME", multiple=True, help="It means no intent."),
    click.option(
        "--mask/--no-mask",
        default=True,
        help="Mask personal details.  [default: mask]",
    ),
    options.encoding,
    options.sheet,
)


def _log_options(command: options.Command) -> options.Command:
    """Add the options of `load_log`, and pass them on together as `reading`."""

    @wraps(command)
    def with_reading(**arguments: Any) -> None:
        lists = {name: arguments.pop(name) or None for name in ("users", "successes", "none_intents")}
        others = {
            name: arguments.pop(name) for name in ("columns", "min_confidence", "mask", "encoding", "sheet")
        }
        command(reading=lists | others, **arguments)

    for option in reversed(_LOG_OPTIONS):
        option(with_reading)
    return with_reading


@click.command("from-training")
@click.argument("path", metavar="[FILE]", type=options.INPUT, required=False)
@click.option(
    "--target", metavar="NAME", help="Take the `train` that this target declares, in place of FILE."
)
@_out
@_store
@options.workspace
@options.as_json
@options.reading_options
def from_training(
    path: Path | None,
    target: str | None,
    out: Path | None,
    store: bool,
    workspace: Path,
    as_json: bool,
    reading: dict[str, Any],
) -> None:
    """Make a suite of the training utterances. It measures recall, not quality."""
    from ..authoring.recall import training_suite
    from ..workspace import Workspace
    from .results import mention_problems

    if (path is None) == (target is None):
        raise click.UsageError("Give either a training file or --target NAME.")
    path = path or Workspace(workspace).training_file(str(target))
    options.check_destination(out, path)
    suite = training_suite(path, **reading)
    mention_problems(suite, path)
    _finish(suite, out, workspace if store else None, {} if as_json else None)


@click.command("from-log")
@click.argument("path", metavar="LOG", type=options.INPUT)
@_out
@_store
@_limit
@options.workspace
@options.as_json
@_log_options
def from_log(
    path: Path,
    out: Path | None,
    store: bool,
    limit: int | None,
    workspace: Path,
    as_json: bool,
    reading: dict[str, Any],
) -> None:
    """Make a suite of the successful utterances in a conversation log."""
    options.check_destination(out, path)
    log = _read(path, reading, as_json)
    suite = log.successful(limit=limit)
    _warn(suite.problems["message"].tolist())
    _finish(suite, out, workspace if store else None, log.summary if as_json else None)


@click.command()
@click.argument("path", metavar="LOG", type=options.INPUT)
@click.option("--semantic", is_flag=True, help="Group by meaning, with the semantic extra.")
@click.option("--unsuccessful", is_flag=True, help="Group only the turns that were not successful.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The same seed gives the same themes.")
@click.option(
    "--top", type=click.IntRange(min=1), default=25, show_default=True, help="How many themes to list."
)
@click.option("--theme", metavar="NUMBER|NAME", help="Make a suite of this theme.")
@click.option("--intent", metavar="NAME", help="Expect this intent of all its questions.")
@click.option("--answers", is_flag=True, default=None, help="Test its answers with General quality.")
@_out
@_store
@_limit
@options.workspace
@options.as_json
@_log_options
def themes(
    path: Path,
    semantic: bool,
    unsuccessful: bool,
    seed: int,
    top: int,
    theme: str | None,
    out: Path | None,
    store: bool,
    workspace: Path,
    as_json: bool,
    reading: dict[str, Any],
    **making: Any,
) -> None:
    """Group a log's questions into themes, and make a suite of one."""
    from tqdm import tqdm

    from ..authoring.themes import find_themes

    if theme is None and (out or store or any(making.values())):
        raise click.UsageError("Say which theme to make a suite of, as in --theme 1.")
    options.check_destination(out, path)
    log = _read(path, reading, as_json)
    with tqdm(total=1, disable=None, leave=False, bar_format="{desc} {bar} {elapsed}") as bar:

        def progress(step: str, fraction: float | None) -> None:
            bar.n = fraction or bar.n
            bar.set_description_str(step)

        found = find_themes(log, semantic=semantic, unsuccessful=unsuccessful, seed=seed, progress=progress)
    facts = log.summary | found.summary | {"themes": json.loads(found.frame.to_json(orient="records"))}
    if theme is None:
        click.echo(json.dumps(facts) if as_json else "\n" + found.table(top))
        return
    suite = found.suite(int(theme) if theme.isdecimal() else theme, **making)
    _finish(suite, out, workspace if store else None, facts if as_json else None)


def _read(path: Path, reading: dict[str, Any], as_json: bool) -> "Log":
    from ..authoring.logs import load_log

    log = load_log(path, **reading)
    _warn(log.problems["message"].tolist())
    if not as_json:
        click.echo(repr(log))
    return log


def _warn(messages: list[str]) -> None:
    rest = len(messages) - _PROBLEMS_SHOWN
    for message in messages[:_PROBLEMS_SHOWN] + [f"… and {counted(rest, 'more problem')}."] * (rest > 0):
        click.echo(printable(message), err=True)


def _finish(suite: "Suite", out: Path | None, workspace: Path | None, facts: dict[str, Any] | None) -> None:
    """Keep the suite where that was asked for, and say what it is: with `facts`, as JSON."""
    from ..formats.writing.saving import save_suite
    from ..workspace import Workspace

    def say(name: str, problems: list[Problem]) -> None:
        _warn([f"{name}: {problem.message}" for problem in problems])

    name, done = suite.name, []
    if out:
        save_suite(suite, out, None, allow_loss=False, say=say)
        done.append(f"Wrote {out}.")
    if workspace:
        shelf = Workspace(workspace)
        name = shelf.add_suite(suite, shelf.free_name(name)).name
        done.append("Stored it in the workspace.")
    if facts is not None:
        click.echo(json.dumps(facts | {"name": name, "cases": len(suite), "description": suite.description}))
        return
    kept = done or ["Keep it with --out FILE or --store."]
    click.echo(
        "\n".join(map(printable, [f"{name}: {counted(len(suite), 'case')}.", suite.description, *kept]))
    )
