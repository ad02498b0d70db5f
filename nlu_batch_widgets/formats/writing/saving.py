"""Saves a suite, having first said all that the destination would change."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from ...errors import Problem, SuiteError
from ...frames import conform
from ...phrasing import counted
from ...suite import PROBLEM_COLUMNS, Suite
from ..files import write_whole
from ..loading import collector_paused, rechecked
from ..source import Source
from .export import Export
from .registry import Writer, writer_for

_PROBLEMS_IN_WARNING = 20


def _warn(name: str, problems: list[Problem]) -> None:
    lines = [f"Saving {name}:", *(problem.message for problem in problems[:_PROBLEMS_IN_WARNING])]
    if (rest := len(problems) - _PROBLEMS_IN_WARNING) > 0:
        lines.append(f"… and {rest:,} more, in the frame that save() returns.")
    warnings.warn("\n  ".join(lines), stacklevel=4)


def save_suite(
    suite: Suite,
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    allow_loss: bool = False,
    say: Callable[[str, list[Problem]], None] = _warn,
) -> pd.DataFrame:
    """Do what `Suite.save` says. `say` gets the file's name and any problems, before it is written."""
    file = Path(path)
    suite = suite if suite.has_its_first_rows else rechecked(suite)
    writer = writer_for(file, format, suite)
    export, content = written(suite, writer, file.name)
    losses = [problem for problem in export.problems if problem.severity == "error"]
    if losses and not allow_loss:
        raise SuiteError(
            f"{file.name} was not written: {writer.title} can't hold the suite as it is "
            f"({counted(len(losses), 'problem')}). Change what is listed below, or save anyway with "
            "allow_loss=True (--allow-loss).",
            losses,
        )
    if export.problems:
        say(file.name, export.problems)
    write_whole(path, content)
    return conform(pd.DataFrame(export.problems, columns=Problem._fields), PROBLEM_COLUMNS)


def refusals(suite: Suite, writer: Writer, reopen: Callable[[], Source]) -> list[Problem]:
    """Return all that keeps a suite from a vendor's importer. `reopen` gives the file that it came from."""
    problems = _exported(suite, writer)[0].problems
    if writer.faults_as_given and suite.format == writer.name:
        problems = _in_order(problems + writer.faults_as_given(reopen()))
    return [problem for problem in problems if problem.severity == "error"]


def written(suite: Suite, writer: Writer, name: str) -> tuple[Export, bytes]:
    """Return what a format makes of a suite, and the bytes for a file of this name, unless it has no case."""
    export, content = _exported(suite, writer)
    if not len(export.suite):
        losses = [problem for problem in export.problems if problem.severity == "error"]
        raise SuiteError(f"{name} was not written: there is no case that {writer.title} can hold.", losses)
    return export, content


def _exported(suite: Suite, writer: Writer) -> tuple[Export, bytes]:
    with collector_paused():
        export = Export(suite, writer.title)
        content = writer.write(export)
    export.problems = _in_order(export.problems)
    return export, content


def _in_order(problems: list[Problem]) -> list[Problem]:
    """Losses first; then what is said of the whole file; then case by case."""
    return sorted(problems, key=lambda problem: (problem.severity, problem.row or 0))
