"""Tables from JSON that is no vendor's: records, columns, or the utterances of each intent."""

from itertools import chain
from typing import Any

from ...errors import Problem
from ...frames import where
from ...phrasing import listed, quoted
from ..answer_headers import words_of
from ..finishing import check_count
from ..headers import roles_for, squeezed
from ..records import Record, check_width, extra_fields, objects_in
from ..source import Source
from .table import Table

_SCALAR_ROLES = ("text", "intent", "predicted")


def records_in(source: Source) -> list[Any] | None:
    """Return a JSON file's plain records: the file itself, the only such list in it, or its columns' rows."""
    document = source.document
    if not (isinstance(document, dict) and document):
        return document if isinstance(document, list) else None
    if any(
        squeezed(key) in ("text", "utterance") and isinstance(cell, str) for key, cell in document.items()
    ):
        return [document]
    if _lists_utterances_by_intent(document):
        return [{"text": text, "intent": intent} for intent, texts in document.items() for text in texts]
    lists = [items for items in document.values() if objects_in(items)]
    if len(lists) != 1 and _names_columns(document):
        return _rows_of_columns(source, document)
    return lists[0] if len(lists) == 1 else None


def _names_columns(document: Record) -> bool:
    """An intent may be called "question", but not beside one called "label"."""
    names, roles = set(map(squeezed, document)), roles_for(results=False)
    is_familiar = all(names & words_of(*roles[role]) for role in ("text", "intent"))
    return is_familiar or bool(names & words_of(roles["text"][0]))


def _lists_utterances_by_intent(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and not _names_columns(document)
        and all(isinstance(texts, list) and set(map(type, texts)) <= {str} for texts in document.values())
    )


def _rows_of_columns(source: Source, document: Record) -> list[Record] | None:
    """pandas writes each column as an object by default, and others write it as a list."""
    kinds = set(map(type, document.values()))
    if kinds == {list} and len(set(map(len, document.values()))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*document.values(), strict=True)]
    if kinds != {dict}:
        return None
    rows = dict.fromkeys(chain.from_iterable(document.values()))
    check_width(source, len(rows), len(document))
    return [{name: cells.get(row) for name, cells in document.items()} for row in rows]


def table_of_records(source: Source) -> Table:
    items = records_in(source)
    if not items:
        raise source.error("has no list of cases.")
    check_count(source, len(items))
    if _lists_utterances_by_intent(source.document):
        intents = listed(map(quoted, source.document), 3)
        source.problems.append(Problem(None, "warning", f"The keys were read as intents: {intents}."))
    records = [item if isinstance(item, dict) else {} for item in items]
    faults = [
        (
            position,
            f'it is {quoted(item)}, but must be an object such as {{"text": "hi", "intent": "greet"}}.',
        )
        for position, item in enumerate(items)
        if not isinstance(item, dict)
    ]
    fields = dict(extra_fields(source, records, ()))
    rows, unit = source.numbering(len(records))
    table = Table(source, list(fields), [cells.fillna("") for cells in fields.values()], rows, faults, unit)
    for key in (table.header[table.roles[role]] for role in _SCALAR_ROLES if role in table.roles):
        for position in where(fields[key].str.match(r"[\[{]")):
            if not isinstance(value := records[position][key], str):
                table.faults.append((position, f"{key} is {quoted(value)}, but must be text in quotes."))
    return table
