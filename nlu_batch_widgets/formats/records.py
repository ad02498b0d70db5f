"""Checks lists of JSON records against our schemas, and turns their fields into columns."""

import json
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import chain
from types import NoneType
from typing import Any

from ..errors import quoted
from ..frames import Column, texts
from ..prediction import jsonable, optional_text
from . import limits
from .source import Source

Record = dict[str, Any]

_TYPE_NAMES = {
    "string": "text in quotes",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
}


@cache
def _validator(schema_name: str, definition: str) -> Any:
    from jsonschema import Draft202012Validator

    schema = json.loads((files(__package__) / "schemas" / f"{schema_name}.json").read_text("utf-8"))
    return Draft202012Validator({"$defs": schema["$defs"], "$ref": f"#/$defs/{definition}"})


def check_records(
    records: Sequence[Any], schema_name: str, definition: str = "case"
) -> tuple[list[Record], list[tuple[int, str]]]:
    """Return the records, with only the text left of each bad one, and every fault with its position.

    Our schemas say nothing about a value but its type, so jsonschema need see each shape only once.
    """
    validator = _validator(schema_name, definition)
    verdicts: dict[Hashable, list[Any]] = {}
    checked, faults = list(records), []
    for position, record in enumerate(records):
        shape = _shape(record)
        errors = verdicts.get(shape)
        if errors is None:
            errors = verdicts[shape] = list(validator.iter_errors(record))
        if errors:
            messages = dict.fromkeys(chain.from_iterable(_describe(error, record) for error in errors))
            faults += [(position, message) for message in messages]
            fields = record.items() if isinstance(record, dict) else ()
            checked[position] = {
                key: value for key, value in fields if isinstance(value, str) and key in ("text", "input")
            }
    return checked, faults


def _shape(value: Any) -> Hashable:
    kind: Any = type(value)
    if kind is dict:
        return (*value, *[str if type(item) is str else _shape(item) for item in value.values()])
    if kind is list:
        return (list, *map(_shape, value))
    if kind is float:
        kind = int if value.is_integer() else float
    shape: Hashable = kind if kind is not int or abs(value) < 2**53 else value
    return shape


def _describe(error: Any, record: Any) -> Iterator[str]:
    """Word a schema error, which may come from another record of the same shape, for this record."""
    value, path = record, ""
    for step in error.absolute_path:
        value = value[step]
        path += f"[{step}]" if isinstance(step, int) else f".{step}"
    path = path.removeprefix(".")
    if error.validator == "required":
        for name in error.validator_value:
            if name not in value:
                wanted = error.schema["properties"][name]["description"]
                yield f'{path or "it"} has no "{name}". Add {wanted}.'
        return
    allowed = [error.validator_value] if isinstance(error.validator_value, str) else error.validator_value
    must = "a smaller number"
    if error.validator == "type":
        must = " or ".join(_TYPE_NAMES[name] for name in allowed if name != "null")
    found = quoted(value) if isinstance(value, str | list | dict) else json.dumps(value)[:30]
    yield f"{path or 'it'} is {found}, but must be {must}. Write {error.schema['description']}."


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
    for key in keys_of(records):
        if (name := ours.get(key.strip().casefold(), key)) != key:
            for record in records:
                if key in record and name not in record:
                    record[name] = record.pop(key)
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
