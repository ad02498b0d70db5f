"""The two ways in: a suite, and a run that was recorded elsewhere."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from ..errors import SuiteError
from ..frames import conform, filled, where
from ..phrasing import quoted
from ..run import Run
from ..suite import LABEL_COLUMNS, Suite, columns_of
from . import saved_runs
from .draft import Draft
from .finishing import finish
from .joining import joined_run
from .placing import placed_labels
from .registry import reader_for
from .source import BlankIntent, Readable, Source, read_source


def load_suite(
    source: Readable,
    *,
    format: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    none_intents: Iterable[str] | None = None,
    blank_intent: BlankIntent = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip_invalid: bool = False,
) -> Suite:
    """Read test cases or training data from a path, an open file or a DataFrame.

    Args:
        format: The format's name. Left out, it is recognised from the content.
        columns: Which of a table's columns is which, as in `{"text": "Wording", "intent": "Goal"}`.
            Give None for one that should not be used.
        none_intents: The names that mean "no intent", in place of the usual ones.
        blank_intent: Whether an empty intent expects no intent (`"none"`) or is `"unlabelled"`. In a file
            it is unlabelled by default; for a DataFrame's missing values you must choose.
        encoding: Needed only for text that is not UTF-8, UTF-16 or Windows-1252.
        sheet: The worksheet to read, where a workbook has several with cases.
        skip_invalid: Leave out the rows that can't be used, and list them in `problems`.

    Raises:
        SuiteError: With every row that can't be used, or with why the file can't be read.
    """
    opened = read_source(
        source, columns=columns or {}, blank_intent=blank_intent, encoding=encoding, sheet=sheet
    )
    return suite_in(opened, format, _details(none_intents), skip_invalid=skip_invalid)


def suite_in(opened: Source, format: str | None, details: dict[str, Any], *, skip_invalid: bool) -> Suite:
    with reading(opened):
        if saved_runs.recognises(opened):
            return replace(saved_runs.read(opened).suite, **details)
        reader = reader_for(opened, format)
        return finish(reader.read(opened), opened, skip_invalid=skip_invalid, format=reader.name, **details)


def load_run(
    source: Readable,
    *,
    suite: Suite | Readable | None = None,
    format: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    none_intents: Iterable[str] | None = None,
    blank_intent: BlankIntent = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip_invalid: bool = False,
) -> Run:
    """Read a saved run, or predictions that were recorded elsewhere. The options are those of `load_suite`.

    A table needs the utterance, the expected intent and the predicted one; an empty prediction is no
    intent. `columns` also takes `predicted`, `confidence` and `error`.

    Args:
        suite: Where the expectations are, if not in the file itself. Predictions are paired with its cases
            by id, or else by text and order; any that don't pair up are an error.
    """
    details = _details(none_intents)
    if suite is not None:
        if not isinstance(suite, Suite):
            suite = load_suite(
                suite, none_intents=none_intents, blank_intent=blank_intent, skip_invalid=skip_invalid
            )
        suite = replace(suite, **details)
    options = {"columns": columns or {}, "blank_intent": blank_intent, "encoding": encoding, "sheet": sheet}
    opened = read_source(source, wants_run=True, suite=suite, **options)
    return run_in(opened, format, details, skip_invalid=skip_invalid)


def run_in(opened: Source, format: str | None, details: dict[str, Any], *, skip_invalid: bool) -> Run:
    suite = opened.suite
    with reading(opened):
        if saved_runs.recognises(opened):
            run = saved_runs.read(opened)
            if suite is None:
                return replace(run, suite=replace(run.suite, **details))
            results = {field.name: getattr(run, field.name) for field in fields(run) if field.name != "suite"}
            draft = Draft(run.suite.cases, *opened.numbering(len(run)), results=results)
            return joined_run(draft, opened, suite, skip_invalid=skip_invalid)
        reader = reader_for(opened, format)
        draft = reader.read(opened)
        if not draft.results:
            raise opened.error(
                f"is a suite ({reader.name}) with no predictions in it. Run it against a bot first."
            )
        if suite is not None:
            return joined_run(draft, opened, suite, skip_invalid=skip_invalid)
        own = finish(draft, opened, skip_invalid=skip_invalid, format=reader.name, **details)
        return draft.run_of(own, where(~draft.rejected))


def rechecked(suite: Suite) -> Suite:
    """Return a suite whose frames were edited by hand, checked as a file would be. New rows get ids."""
    cases, labels = suite.cases.copy(), placed_labels(suite)
    for frame, kinds in ((cases, columns_of(cases)), (labels, LABEL_COLUMNS)):
        for name, kind in kinds.items():
            if name in frame and kind.default is not None and frame[name].hasnans:
                frame[name] = (
                    frame[name].astype(object).where(frame[name].notna(), filled(kind, len(frame)).array)
                )
    source = Source(f"The suite {quoted(suite.name)}", cases)
    facts = {
        name: getattr(suite, name)
        for name in ("name", "description", "format", "none_intents", "methods", "revision")
    }
    checked = finish(Draft(cases, *source.numbering(len(cases)), labels), source, skip_invalid=False, **facts)
    # What was left out of the file stays on record. Only a label that was mended just now is news.
    spans = ["start", "end"]
    was_mended = not checked.entities[spans].equals(conform(labels, LABEL_COLUMNS)[spans])
    news = checked.problems[~checked.problems["message"].isin(suite.problems["message"]) & was_mended]
    checked.problems = pd.concat([suite.problems, news], ignore_index=True)
    return checked


def _details(none_intents: Iterable[str] | None) -> dict[str, Any]:
    if none_intents is None:
        return {}
    return {"none_intents": (none_intents,) if isinstance(none_intents, str) else tuple(none_intents)}


@contextmanager
def reading(source: Source) -> Iterator[None]:
    if source.blank_intent not in (None, "none", "unlabelled"):
        raise SuiteError(f"blank_intent must be 'none' or 'unlabelled', not {quoted(source.blank_intent)}.")
    try:
        with collector_paused():
            yield
    except RecursionError:
        raise source.error("is nested too deeply to be a suite.") from None
    except UnicodeEncodeError as error:
        around = quoted(error.object[max(0, error.start - 40) :])
        raise source.error(
            f"has half of an emoji (a lone surrogate) in {around}. Delete or complete it."
        ) from None
    finally:
        # The parsed forms point back at the source, so they would otherwise wait for the collector.
        source.parsed.clear()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Parsing makes millions of objects and no cycles; looking for cycles among them doubles its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
