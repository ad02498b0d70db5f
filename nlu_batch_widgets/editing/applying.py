"""`Suite.edited`. Only the cases that are touched become Python objects, so a large suite is no slower."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..errors import SuiteError
from ..formats import limits
from ..formats.draft import with_extras
from ..formats.loading import rechecked
from ..frames import Array, Column, Kind, conform, repeat_numbers
from ..identity import derived_ids, utterance_keys
from ..phrasing import listed, quoted
from ..suite import ANSWER_COLUMNS, CASE_COLUMNS, LABEL_COLUMNS, Suite, columns_of
from .following import followed
from .records import (
    BLANK,
    FIELDS,
    Record,
    cells_at,
    checked_fields,
    checked_methods,
    column_of,
    frame_of,
    labels_at,
    positions_of,
    records_at,
    rows_of,
)

Fields: TypeAlias = Mapping[str, Any]


def edited(
    suite: Suite,
    change: Mapping[str, Fields],
    add: Iterable[Fields],
    remove: Iterable[str],
    methods: Iterable[str] | None,
) -> Suite:
    add, remove = list(add), [remove] if isinstance(remove, str) else list(remove)
    suite = suite if suite.has_its_first_rows else rechecked(suite)
    _require_cases(suite, [*change, *remove])
    given = require_fields([*change.values(), *add], [*BLANK, *suite.extra_columns])
    require_room(len(suite) + len(add) - len(remove))
    if methods is not None:
        suite = replace(suite, methods=checked_methods(methods))
    if not suite.tests_answers and (suite.methods or given & ANSWER_COLUMNS.keys()):
        suite = testing_answers(suite)

    positions = positions_of(suite, change)
    records = [changed(record, change[record["id"]]) for record in records_at(suite, positions)]
    records += _with_ids(suite, [changed(BLANK, fields) for fields in add])
    positions = np.concatenate([positions, len(suite) + np.arange(len(add))])
    return without(written(suite, positions, records, len(suite) + len(add)), remove)


def require_fields(cases: Iterable[Fields], known: Collection[str]) -> set[str]:
    """Return the names of the fields that are given, if they are all known."""
    given = {name for fields in cases for name in fields}
    if unknown := given.difference(known):
        names = listed(sorted(map(quoted, unknown)))
        raise SuiteError(f"There is no field {names} to set. Choose from {listed(sorted(known), 30)}.")
    return given


def require_room(cases: int) -> None:
    if cases > limits.CASES:
        raise SuiteError(f"A suite may have {limits.CASES:,} cases. Put the new ones in another.")


def without(suite: Suite, ids: list[str]) -> Suite:
    return suite.take(np.delete(np.arange(len(suite)), positions_of(suite, ids))) if ids else suite


def _require_cases(suite: Suite, ids: list[str]) -> None:
    if missing := set(ids) - set(suite.cases["id"].take(positions_of(suite, map(str, ids)))):
        raise SuiteError(
            f"The suite {quoted(suite.name)} has no case with the id {listed(sorted(map(quoted, missing)))}. "
            "It may have been deleted."
        )


def testing_answers(suite: Suite) -> Suite:
    """A column of the user's that is called `keywords`, say, must not become ours."""
    ours = conform(suite.cases[list(CASE_COLUMNS)], FIELDS)
    return replace(
        suite, cases=with_extras(ours, ((name, suite.cases[name]) for name in suite.extra_columns))
    )


@contextmanager
def _about(text: object) -> Iterator[None]:
    try:
        yield
    except SuiteError as error:
        raise SuiteError(f"In the case {quoted(text, 40)}: {error}" if text else str(error)) from None


def changed(record: Record, given: Fields) -> Record:
    with _about(record["text"] or given.get("text")):
        fields = checked_fields(given, record["text"])
        if record["id"] and fields.get("id", record["id"]) != record["id"]:
            raise SuiteError("A case keeps its id. Remove it and add another.")
        if "text" in fields and "entities" not in fields:
            fields["entities"], lost = followed(record["entities"], record["text"], fields["text"])
            if lost:
                raise SuiteError(
                    f"The new text has no one place for the label {listed(quoted(x['name']) for x in lost)}. "
                    "Give `entities` along with `text`."
                )
    case = record | dict(given) | fields
    if case["intent"] is None and case["other_intents"]:
        if "other_intents" in fields:
            case["intent"] = case["other_intents"][0]
        case["other_intents"] = case["other_intents"][1:] if case["intent"] else ()
    return case


def _with_ids(suite: Suite, added: list[Record]) -> list[Record]:
    """A new case gets the id that it would get in a file, or the next one that is free."""
    stated = pd.Series([record["id"] for record in added if record["id"]], dtype="str")
    if len(taken := stated[stated.duplicated()].tolist() + _among(suite, stated)):
        raise SuiteError(f"The id {quoted(taken[0])} is taken. Leave it out, and the case gets its own.")
    if len(stated) == len(added):
        return added
    keys = utterance_keys(frame_of(added, FIELDS))
    repeats = repeat_numbers(keys)
    while True:
        ids = derived_ids(keys, repeats)
        clashes = (ids.isin([*_among(suite, ids), *stated]) | ids.duplicated()).to_numpy()
        if not clashes.any():
            return [record | {"id": record["id"] or new} for record, new in zip(added, ids, strict=True)]
        repeats += clashes


def _among(suite: Suite, ids: Iterable[str]) -> list[str]:
    return suite.cases["id"].take(positions_of(suite, ids)).tolist()


def written(suite: Suite, positions: Array, records: list[Record], length: int) -> Suite:
    """Return the suite, grown to this length, with these records at these positions."""
    if not records:
        return replace(suite)
    cases = pd.DataFrame(
        {
            name: _with_cells(suite.cases[name], kind, positions, [each[name] for each in records], length)
            for name, kind in columns_of(suite.cases).items()
        },
        copy=False,
    )
    for name in suite.extra_columns:
        column = suite.cases[name]
        if length > len(suite) and column.dtype.kind in "iub":
            column = column.convert_dtypes()
        column = column.reindex(cases.index)
        if name not in BLANK and (rows := [row for row, record in enumerate(records) if name in record]):
            cells = column.to_numpy(object, copy=True)
            cells[positions[rows]] = np.fromiter((records[row][name] for row in rows), object)
            column = pd.Series(cells).infer_objects()
        cases[name] = column
    return replace(suite, cases=cases, entities=_labels_written(suite, positions, records))


def _with_cells(column: Column, kind: Kind, positions: Array, cells: list[Any], length: int) -> Column:
    """A column that stays as it is is not copied."""
    if length == len(column) and cells_at(column, positions) == cells:
        return column
    sources = np.arange(length)
    sources[positions] = len(column) + np.arange(len(cells))
    longer = pd.concat([column, column_of(cells, kind)], ignore_index=True)
    return pd.Series(longer.array.take(sources), dtype=column.dtype, copy=False)


def _labels_written(suite: Suite, positions: Array, records: list[Record]) -> pd.DataFrame:
    fresh = [
        label | {"case": position}
        for position, record in zip(positions.tolist(), records, strict=True)
        for label in record["entities"]
    ]
    stale = labels_at(suite, positions[positions < len(suite)])
    if sorted(fresh, key=itemgetter("case")) == rows_of(suite.entities, LABEL_COLUMNS, stale):
        return suite.entities
    labels = pd.concat([suite.entities, frame_of(fresh, LABEL_COLUMNS)], ignore_index=True)
    kept = np.delete(np.arange(len(labels)), stale)
    return labels.take(kept[np.argsort(labels["case"].to_numpy()[kept], kind="stable")])
