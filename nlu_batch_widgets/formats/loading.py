"""The two ways in: a suite, and a run that was recorded elsewhere."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..errors import SuiteError, quoted
from ..frames import conform, rows_of_cases
from ..run import FOUND_COLUMNS, RANKING_COLUMNS, Run
from ..suite import Suite
from .draft import Draft
from .finishing import finish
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
    return _load(opened, format, none_intents, skip_invalid)[0]


def load_run(
    source: Readable,
    *,
    format: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    none_intents: Iterable[str] | None = None,
    blank_intent: BlankIntent = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip_invalid: bool = False,
) -> Run:
    """Read a table of predictions that were recorded elsewhere. The options are those of `load_suite`.

    The table needs the utterance, the expected intent and the predicted one; an empty prediction is no
    intent. `columns` also takes `predicted`, `confidence` and `error`.
    """
    opened = read_source(
        source,
        columns=columns or {},
        blank_intent=blank_intent,
        encoding=encoding,
        sheet=sheet,
        wants_run=True,
    )
    suite, draft = _load(opened, format, none_intents, skip_invalid)
    if not draft.results:
        raise opened.error(
            f"is a suite ({suite.format}) with no predictions in it. Run it against a bot first."
        )
    results, usable = draft.results, np.flatnonzero(~draft.rejected)
    if draft.rejected.any():
        results["predictions"] = results["predictions"].take(usable)
        for name, kinds in (("entities", FOUND_COLUMNS), ("rankings", RANKING_COLUMNS)):
            results[name] = rows_of_cases(conform(results[name], kinds), usable, len(draft.cases))
    return Run(suite, **results)


def _load(
    source: Source, format: str | None, none_intents: Iterable[str] | None, skip_invalid: bool
) -> tuple[Suite, Draft]:
    if source.blank_intent not in (None, "none", "unlabelled"):
        raise SuiteError(f"blank_intent must be 'none' or 'unlabelled', not {quoted(source.blank_intent)}.")
    details: dict[str, Any] = {}
    if none_intents is not None:
        details["none_intents"] = (none_intents,) if isinstance(none_intents, str) else tuple(none_intents)
    try:
        with _collector_paused():
            reader = reader_for(source, format)
            draft = reader.read(source)
            return finish(draft, source, skip_invalid=skip_invalid, format=reader.name, **details), draft
    except RecursionError:
        raise source.error("is nested too deeply to be a suite.") from None
    except UnicodeEncodeError as error:
        raise source.error(
            f"has half of an emoji (a lone surrogate) in {quoted(error.object)}. Delete or complete it."
        ) from None
    finally:
        # The parsed forms point back at the source, so they would otherwise wait for the collector.
        source.parsed.clear()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Parsing makes millions of objects and no cycles; looking for cycles among them doubles its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
