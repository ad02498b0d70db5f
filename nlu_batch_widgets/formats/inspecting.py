"""Reads a file of any kind as far as it can be read, and says what was found in place of raising."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from ..errors import Problem, SuiteError
from ..frames import conform
from ..run import Run
from ..suite import PROBLEM_COLUMNS, Suite
from . import lu, lu_results, luis_results, native, nludevops, saved_runs, word
from .layouts import Layout, TableColumn, layout_of
from .loading import reading, run_in, suite_in
from .registry import TABLE_FORMATS
from .source import BlankIntent, Readable, Source, read_source

SAVED_RUN = "saved-run"


@dataclass(eq=False)
class Inspection:
    """What `inspect_file` found. It has either a `suite` or an `error`."""

    format: str = ""
    """Empty if no format recognised the file."""
    profile: str = ""
    """The profile that a saved run was made under, even if only its cases were asked for."""
    is_text: bool = False
    has_results: bool = False
    """Whether the file was read as what a bot said."""
    suite: Suite | None = None
    """The cases that can be used."""
    run: Run | None = None
    error: SuiteError | None = None
    problems: pd.DataFrame = field(default_factory=lambda: conform(pd.DataFrame(), PROBLEM_COLUMNS))
    """As in `Suite.problems`, but of this reading of this file alone."""
    columns: list[TableColumn] = field(default_factory=list)
    """A table's headings, each with its role and a few of its values."""
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    """The one of `sheets` that was read."""


def inspect_file(
    source: Readable,
    *,
    results: bool | None = None,
    suite: Suite | None = None,
    columns: Mapping[str, str | None] | None = None,
    blank_intent: BlankIntent = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Inspection:
    """Read a file's good rows as `load_suite` or `load_run` would, and tell how it was understood.

    Args:
        results: Whether the file holds what a bot said. Left out, its content decides.
        suite: The suite that those results are for, as in `load_run`.
    """
    options = {"columns": columns or {}, "blank_intent": blank_intent, "encoding": encoding, "sheet": sheet}
    opened = read_source(source, wants_run=bool(results or suite is not None), suite=suite, **options)
    found, layout = Inspection(is_text=opened.is_text), None
    try:
        with reading(opened):
            if saved_runs.recognises(opened):
                found.format, opened.wants_run = SAVED_RUN, results is not False or suite is not None
            else:
                layout = _look(opened, found)
                if results is None and not opened.wants_run:
                    opened.wants_run = _holds_results(opened, layout)
            _read(opened, found)
    except SuiteError as error:
        # Its traceback would keep the parsed file in memory.
        found.error, error.__context__ = error.with_traceback(None), None
        found.problems = conform(pd.DataFrame(error.problems, columns=Problem._fields), PROBLEM_COLUMNS)
    found.format, found.has_results = found.format or opened.recognised_as, opened.wants_run
    may_be_a_table = not found.format and found.error and (found.error.reason == "columns" or columns)
    if layout and (found.format in TABLE_FORMATS or may_be_a_table):
        found.columns = layout.columns(opened)
    return found


def _look(source: Source, found: Inspection) -> Layout | None:
    if isinstance(source.content, pd.DataFrame | Path) or word.recognises(source):
        return None
    layout = None
    # Reading meets the same fault, unless the file is no table after all.
    with contextlib.suppress(SuiteError):
        layout = layout_of(source)
    found.sheets = source.parsed.get("sheets", [])
    found.sheet = source.parsed["sheet"].name if "sheet" in source.parsed else None
    return layout


def _holds_results(source: Source, layout: Layout | None) -> bool:
    if luis_results.recognises(source) or nludevops.recognises_metadata(source):
        return True
    if lu.recognises(source):
        return bool(lu_results.PREDICTION.search(source.text))
    return layout is not None and not native.recognises(source) and layout.holds_results(source)


def _read(source: Source, found: Inspection) -> None:
    if source.wants_run or found.format == SAVED_RUN:
        run = run_in(source, None, {}, skip_invalid=True)
        found.suite, found.profile, found.run = run.suite, run.profile, run if source.wants_run else None
    else:
        found.suite = suite_in(source, None, {}, skip_invalid=True)
    if source.suite is not None:
        found.problems = found.suite.problems.iloc[len(source.suite.problems) :]
    elif found.format != SAVED_RUN:
        found.problems = found.suite.problems
