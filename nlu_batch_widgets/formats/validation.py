"""Checks lists of JSON records against our schemas."""

import json
from collections.abc import Hashable, Iterator, Sequence
from functools import cache, reduce
from importlib.resources import files
from itertools import chain
from operator import or_
from types import GenericAlias, NoneType
from typing import Annotated, Any

from ..phrasing import quoted
from .records import Record

_TYPE_NAMES = {
    "string": "text in quotes",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
}
_PLAIN_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "null": NoneType}
_DEPTH_CHECKED_QUICKLY = 5


def check_records(
    records: Sequence[Any], schema_name: str, definition: str = "case"
) -> tuple[list[Record], list[tuple[int, str]]]:
    """Return the records, with only the text left of each bad one, and every fault with its position.

    Our schemas say nothing about a value but its type, so jsonschema need see each shape only once.
    """
    verdicts: dict[Hashable, list[Any]] = {}
    checked, faults = list(records), []
    for position in _doubtful(records, schema_name, definition):
        shape = _shape(record := records[position])
        errors = verdicts.get(shape)
        if errors is None:
            errors = verdicts[shape] = list(_validator(schema_name, definition).iter_errors(record))
        if errors:
            messages = dict.fromkeys(chain.from_iterable(_describe(error, record) for error in errors))
            faults += [(position, message) for message in messages]
            fields = record.items() if isinstance(record, dict) else ()
            checked[position] = {
                key: value for key, value in fields if isinstance(value, str) and key in ("text", "input")
            }
    return checked, faults


@cache
def _definitions(schema_name: str) -> Any:
    return json.loads((files(__package__) / "schemas" / f"{schema_name}.json").read_text("utf-8"))["$defs"]


@cache
def _validator(schema_name: str, definition: str) -> Any:
    from jsonschema import Draft202012Validator

    return Draft202012Validator({"$defs": _definitions(schema_name), "$ref": f"#/$defs/{definition}"})


def _doubtful(records: Sequence[Any], schema_name: str, definition: str) -> Iterator[int]:
    """Yield the positions of all but the plainly valid records. jsonschema can take a second to import."""
    from msgspec import ValidationError, convert

    valid = _defined_type(schema_name, definition, _DEPTH_CHECKED_QUICKLY)
    for position, record in enumerate(records):
        try:
            convert(record, valid)
        except ValidationError:
            yield position


@cache
def _defined_type(schema_name: str, definition: str, depth: int) -> Any:
    """Return a type that takes nothing which the schema refuses, and nothing nested past this depth."""
    from msgspec import Meta, defstruct

    def type_of(schema: Any) -> Any:
        if "$ref" in schema:
            return _defined_type(schema_name, schema["$ref"].rpartition("/")[2], depth - 1)
        names = schema.get("type")
        return reduce(or_, (named(name, schema) for name in _listed(names))) if names else Any

    def named(name: str, schema: Any) -> Any:
        if name == "array":
            return (
                GenericAlias(list, type_of(schema["items"]))
                if depth > 0
                else Annotated[list, Meta(max_length=0)]
            )
        if name == "object":
            fields = [
                (key, type_of(field)) if key in schema["required"] else (key, type_of(field), None)
                for key, field in schema.get("properties", {}).items()
            ]
            return defstruct(definition, fields, kw_only=True)
        if name != "null" and "minimum" in schema:
            return Annotated[_PLAIN_TYPES[name], Meta(ge=schema["minimum"], le=schema["maximum"])]
        return _PLAIN_TYPES[name]

    return type_of(_definitions(schema_name)[definition])


def _listed(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names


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
    must = "a smaller number"
    if error.validator == "type":
        must = " or ".join(_TYPE_NAMES[name] for name in _listed(error.validator_value) if name != "null")
    found = quoted(value) if isinstance(value, str | list | dict) else json.dumps(value)[:30]
    yield f"{path or 'it'} is {found}, but must be {must}. Write {error.schema['description']}."
