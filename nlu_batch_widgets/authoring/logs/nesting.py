"""Makes a flat record of each turn in a JSON log."""

from typing import Any

import numpy as np

from ...formats.records import objects_in
from ...formats.source import Source
from ...formats.tables import records_in

_TURN_LISTS = ("messages", "turns", "events", "activities")


def flatten(source: Source) -> None:
    """Name nested values by their path, and unfold conversations that hold a list of turns."""
    document = source.document
    records = records_in(source) or ([document] if document else [])
    if not any(type(value) in (dict, list) for record in objects_in(records) for value in record.values()):
        source.document = records
        return
    groups = [_turns(record, number) for number, record in enumerate(records)]
    if "lines" in source.parsed:
        source.parsed["lines"] = np.repeat(source.parsed["lines"], list(map(len, groups)))
    source.document = [turn for group in groups for turn in group]


def _turns(record: Any, number: int) -> list[Any]:
    if not isinstance(record, dict):
        return [record]
    # An Amazon Lex record is one turn, and its `messages` are the bot's.
    for key in () if "inputTranscript" in record else _TURN_LISTS:
        if turns := objects_in(record.get(key)):
            shared = _flat({name: value for name, value in record.items() if name != key})
            return [{"session": number} | shared | _flat(turn) for turn in turns]
    return [_flat(record)]


def _flat(record: dict[str, Any], path: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict) and key != "entities":
            flat |= _flat(value, f"{path}{key}.")
        elif value is not None:
            flat[path + key] = value
    return flat
