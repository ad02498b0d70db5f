"""`nlu-batch generate`: new cases from the workspace's language model, in a file for review."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from . import options

_FILE_TYPES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl")


@click.group()
def generate() -> None:
    """Have a language model suggest cases.

    Suggestions go into a file. Edit its rows and delete those that you reject; then `generate add` puts the
    rest in the suite. Nothing is suggested twice. The model is the [llm] of nlu-batch.toml.
    """


def _review_file(context: click.Context, option: click.Parameter, path: Path) -> Path:
    if path.suffix.lower() not in _FILE_TYPES:
        raise click.BadParameter(f"end the name with one of {', '.join(_FILE_TYPES)}.")
    return path


def _described(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    return {name: about for name, _, about in (each.partition("=") for each in given)}


def _kind(name: str, count: int, of_what: str) -> Callable[[options.Command], click.Command]:
    """Make a subcommand with the options that every kind of case has."""
    shared = (
        click.option("--count", type=click.IntRange(1), default=count, show_default=True, help=of_what),
        click.option(
            "--suite", type=options.INPUT, help="The suite that they are for: a file or a stored one."
        ),
        click.option(
            "--train", type=options.INPUT, help="The bot's training data: a file or a stored suite."
        ),
        click.option(
            "--target", metavar="NAME", help="Use what this target declares.  [default: the only one]"
        ),
        click.option(
            "--out",
            type=click.Path(path_type=Path),
            default="suggestions.csv",
            show_default=True,
            callback=_review_file,
            help="The file for review. If it is there, it grows.",
        ),
        options.workspace,
        options.reading_options,
        options.as_json,
    )

    def made(command: options.Command) -> click.Command:
        for option in reversed(shared):
            command = option(command)
        return generate.command(name)(command)

    return made


def _suggest(make: Callable[[Any], Any], shared: dict[str, Any]) -> None:
    from .generating import suggest

    suggest(make, **shared)


_intents = click.option(
    "--intent",
    "intents",
    metavar="NAME[=MEANING]",
    multiple=True,
    callback=_described,
    help="Repeat it for each. A new intent needs its meaning.  [default: all]",
)


@_kind("utterances", 10, "For each intent.")
@_intents
def utterances(intents: dict[str, str], count: int, **shared: Any) -> None:
    """Utterances for intents, with entity labels."""
    _suggest(lambda generator: generator.utterances(intents or None, count), shared)


@_kind("near-misses", 5, "For each intent.")
@_intents
def near_misses(intents: dict[str, str], count: int, **shared: Any) -> None:
    """Messages that only sound like an intent."""
    _suggest(lambda generator: generator.near_misses(intents or None, count), shared)


@_kind("out-of-scope", 10, "In all.")
def out_of_scope(count: int, **shared: Any) -> None:
    """Messages that the bot is not meant for."""
    _suggest(lambda generator: generator.out_of_scope(count), shared)


@_kind("quick", 10, "In all.")
@click.option("--description", default="", help="What the agent is for.  [default: the target's]")
@click.option("--instructions", default="", help="What it is told.  [default: the target's]")
@click.option("--capability", "capabilities", multiple=True, help="What it can do. Repeat it for each.")
def quick(
    description: str, instructions: str, capabilities: tuple[str, ...], count: int, **shared: Any
) -> None:
    """Ten questions from what an agent is said to do."""
    _suggest(lambda generator: generator.quick_set(description, instructions, capabilities, count), shared)


@_kind("topics", 20, "In all.")
@click.argument("named", metavar="[TOPIC[=FACTS]]...", nargs=-1, callback=_described)
def topics(named: dict[str, str], count: int, **shared: Any) -> None:
    """Questions about these topics, or the target's."""
    _suggest(lambda generator: generator.from_topics(named, count), shared)


@_kind("knowledge", 20, "In all.")
@click.argument("files", nargs=-1, required=True, type=options.INPUT)
def knowledge(files: tuple[Path, ...], count: int, **shared: Any) -> None:
    """Questions and answers from files or folders."""
    options.check_destination(shared["out"], *files)
    _suggest(lambda generator: generator.from_knowledge(files, count), shared)


@generate.command()
@click.argument("reviewed", metavar="FILE", type=options.INPUT)
@click.argument("suite", type=options.INPUT)
@click.option(
    "--out", type=click.Path(path_type=Path), help="Write both to this file, and leave SUITE alone."
)
@options.workspace
@options.reading_options
@options.as_json
def add(reviewed: Path, suite: Path, **others: Any) -> None:
    """Add a reviewed file's cases to a suite: a file, a new file or a stored suite."""
    from .generating import add_reviewed

    add_reviewed(reviewed, suite, **others)
