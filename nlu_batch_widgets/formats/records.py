"""Finds keys in JSON records, however they are spelled, and turns their fields into columns."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain
from types import NoneType
from typing import Any

from ..frames import Column, texts
from ..prediction import jsonable, optional_text
from . import limits
from .source import Source

Record = dict[str, Any]


def find_key(document: Any, *names: str) -> Any:
    """Return what a JSON object holds under the first of these keys, in any letter case, or None."""
    if not isinstance(document, dict):
        return None
    values = {key.casefold(): value for key, value in document.items()}
    return next((values[name.casefold()] for name in names if name.casefold() in values), None)


def suite_details(name: Any, description: Any) -> dict[str, Any]:
    """Return what a file says of itself, where it says it as text."""
    stated = {"name": name, "description": description}
    return {
        key: optional_text(text) for key, text in stated.items() if isinstance(text, str) and text.strip()
    }


def objects_in(items: Any) -> list[Record]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def keys_of(records: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(records)))


def respell(items: Any, spellings: Mapping[str, Sequence[str]]) -> list[Record]:
    """Rename, in place, keys that are in another letter case or an older spelling. Return the objects."""
    records = objects_in(items)
    ours = {other.casefold(): name for name, others in spellings.items() for other in (name, *others)}
    names = {key: name for key in keys_of(records) if (name := ours.get(key.strip().casefold(), key)) != key}
    for record in records if names else ():
        for key in [key for key in record if key in names]:
            if names[key] not in record:
                record[names[key]] = record.pop(key)
    return records


def nested(records: Sequence[Record], key: str) -> list[Any]:
    """Return the items of every record's list under this key."""
    return [item for record in records if isinstance(items := record.get(key), list) for item in items]


def as_text(value: Any) -> str | None:
    """Return a JSON value as a cell would hold it."""
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, default=jsonable)


def text_field(records: Sequence[Record], key: str) -> Column:
    values = [record.get(key) for record in records]
    return texts(values if set(map(type, values)) <= {str, NoneType} else list(map(as_text, values)))


def extra_fields(source: Source, records: Sequence[Record], known: Sequence[str]) -> list[tuple[str, Column]]:
    """Return a column for each key that the format does not define."""
    keys = [key for key in keys_of(records) if key not in known]
    check_width(source, len(records), len(keys))
    return [(key, text_field(records, key)) for key in keys]


def check_width(source: Source, rows: int, columns: int) -> None:
    if columns > limits.COLUMNS or rows * columns > limits.CELLS:
        raise source.error(
            f"has {columns:,} columns; the limit is {limits.COLUMNS:,}, and {limits.CELLS:,} cells. "
            "Delete the columns that the test does not need."
        )
