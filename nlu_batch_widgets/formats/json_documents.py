"""Parses JSON and JSON Lines, and says where they are broken."""

import json
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from ..errors import SuiteError
from ..phrasing import quoted

if TYPE_CHECKING:
    from .source import Source

_WRITTEN = re.compile(r"\S")
_ESCAPED_COLON = re.compile(rb"\\u003[aA]")


class _KeyTwiceError(Exception):
    """An object has two values for one key, of which a parser would keep the last without a word."""


def parsed_json(source: "Source") -> Any:
    """The quick parser needs no decoded text. The careful one takes NaN and JSON Lines, and names lines."""
    with suppress(msgspec.DecodeError):
        document = msgspec.json.decode(source.utf8)
        # Each key has its colon, so written out again, a document that lost a key has fewer.
        colons = source.utf8.count(b":") + len(_ESCAPED_COLON.findall(source.utf8))
        if msgspec.json.encode(document).count(b":") == colons:
            return document
        del document
    try:
        return _parsed_carefully(source)
    except json.JSONDecodeError as error:
        raise json_error(source, error) from None
    except ValueError:
        raise source.error("holds a number with thousands of digits.") from None
    except _KeyTwiceError as error:
        key, first, second = map(quoted, error.args)
        raise source.error(
            f"has the key {key} twice in one object: as {first} and as {second}. Keep one."
        ) from None


def _parsed_carefully(source: "Source") -> Any:
    text, values, lines = source.utf8.decode(), list[Any](), []
    decoder = json.JSONDecoder(object_pairs_hook=_object)
    position, counted_to, line = _skip_spaces(text, 0), 0, 1
    while position < len(text):
        if values and not (text[position] == "{" and isinstance(values[0], dict)):
            raise json.JSONDecodeError("Extra data", text, position)
        line, counted_to = line + text.count("\n", counted_to, position), position
        value, end = decoder.raw_decode(text, position)
        values.append(value)
        lines.append(line)
        position = _skip_spaces(text, end)
    if len(values) == 1:
        return values[0]
    source.parsed["lines"] = np.array(lines)
    return values


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if value is not found[key] and value != found[key]:
                raise _KeyTwiceError(key, value, found[key])
    return found


def _skip_spaces(text: str, position: int) -> int:
    found = _WRITTEN.search(text, position)
    return found.start() if found else len(text)


def json_error(source: "Source", error: json.JSONDecodeError) -> SuiteError:
    place = f"line {error.lineno}, column {error.colno}"
    rest = error.doc[error.pos :]
    if not rest.strip() or error.msg.startswith("Unterminated"):
        return source.error(f"is JSON that stops short at {place}. Was the file cut off? Copy it again.")
    fault = error.msg.removesuffix(" at").lower()
    return source.error(
        f"is not valid JSON: {fault} at {place}, before {quoted(rest, 30)}. "
        "Look there for a missing or surplus comma, quote or bracket."
    )
