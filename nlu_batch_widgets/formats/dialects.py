"""Tells apart the vendors' JSON lists of examples, and reads what they have in common."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..frames import Array, texts
from ..suite import CASE_COLUMNS
from . import limits
from .answer_headers import plain_signs
from .draft import Draft, with_extras
from .finishing import check_count
from .headers import roles_for, squeezed
from .records import (
    Record,
    check_width,
    extra_fields,
    keys_of,
    nested,
    objects_in,
    respell,
    text_field,
)
from .source import Source
from .validation import check_records

Spellings = Mapping[str, Sequence[str]]

CASE_KEYS: Spellings = dict.fromkeys(("text", "intent", "entities", "id"), ())
_TABLE_KEYS = set(map(squeezed, CASE_COLUMNS)) - set(CASE_KEYS) | plain_signs() | {"answer"}
_NLUDEVOPS_RESULT_KEYS = {*CASE_KEYS, "score", "textscore", "timestamp", "utteranceid", "intents"}


def dialect(source: Source, items: Any) -> str | None:
    """Return whose keys a list has: `luis`, `older luis`, `clu` or `nludevops`. None means plain records."""
    if not isinstance(items, list):
        return None
    if (key := f"dialect of {id(items)}") not in source.parsed:
        source.parsed[key] = _dialect(source, objects_in(items))
    found: str | None = source.parsed[key]
    return found


def _dialect(source: Source, records: list[Record]) -> str | None:
    spelled = keys_of(records)
    check_width(source, 0, len(spelled))
    keys = set(map(squeezed, spelled))
    if source.wants_run and keys & (predicted_keys() | set(roles_for(results=True)["intent"][0].split())):
        return None
    held = [
        cell for key in spelled if squeezed(key) == "entities" for one in records if (cell := one.get(key))
    ]
    labels = [label for cell in held if isinstance(cell, list) for label in cell]
    label_keys = set(map(squeezed, keys_of(objects_in(labels))))
    if "entitylabels" in keys or label_keys & {"startcharindex", "endcharindex"}:
        return "older luis"
    if label_keys & {"startpos", "endpos"}:
        return "luis"
    if "category" in label_keys and label_keys & {"offset", "length"}:
        return "clu"
    if "matchtext" in label_keys or label_keys >= {"entitytype", "entityvalue"}:
        return "nludevops"
    # With no labels to go by, anything that only a plain table can say makes it one.
    if held or source.columns or keys & _TABLE_KEYS or not keys >= {"text", "intent"}:
        return None
    answers_nludevops = source.suite is not None and source.suite.format == "nludevops"
    if "speechfile" in keys or (answers_nludevops and keys <= _NLUDEVOPS_RESULT_KEYS):
        return "nludevops"
    if source.suite is not None:
        return None
    if "entities" not in keys:
        return "luis" if keys <= set(CASE_KEYS) and "lines" not in source.parsed else None
    return "clu" if keys & {"language", "dataset"} else "luis"


def predicted_keys() -> set[str]:
    """Return the names that show a list or a sheet to be a plain table of results."""
    roles = roles_for(results=True)
    return set(" ".join([*roles["predicted"], *roles["predicted_entities"]]).split())


def first_keys(items: Any) -> set[str]:
    """Return the keys of a list's first record, without case or punctuation."""
    return set(map(squeezed, keys_of(objects_in(items[:1])))) if isinstance(items, list) else set()


def checked_examples(
    source: Source,
    items: list[Any],
    schema: str,
    label_keys: Spellings,
    case_keys: Spellings = CASE_KEYS,
) -> tuple[Draft, list[Record]]:
    """Return the draft of a list's cases, all fully labelled but with no labels yet, and its records."""
    check_count(source, len(items))
    labels = nested(respell(items, case_keys), "entities")
    for _ in range(limits.ENTITY_DEPTH):
        labels = nested(respell(labels, label_keys), "children")
    if objects_in(labels):
        raise source.error(f"has entities nested deeper than the limit of {limits.ENTITY_DEPTH}.")
    records, faults = check_records(items, schema)
    cases = pd.DataFrame({key: text_field(records, key) for key in ("id", "text", "intent")})
    cases["fully_labelled"] = True
    cases = with_extras(cases, extra_fields(source, records, list(CASE_KEYS)))
    draft = Draft(cases, *source.numbering(len(records)))
    draft.reject_all(faults)
    return draft, records


def flat_labels(records: Sequence[Record], key: str = "entities") -> tuple[Array, list[Record]]:
    """Return every record's labels, and the position of the record that each came from."""
    lists = [record.get(key) or () for record in records]
    owners = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.int64, len(lists)))
    return owners, [label for labels in lists for label in labels]


def nested_labels(records: Sequence[Record], name: str) -> tuple[pd.DataFrame, list[Record]]:
    """Return each label's `case` and `parent`, and the labels, with children after their parents."""

    def family(label: Record, parent: str | None) -> Iterator[tuple[Record, str | None]]:
        yield label, parent
        for child in label.get("children") or ():
            yield from family(child, label[name])

    owners, labels = flat_labels(records)
    parents: list[str | None] = [None] * len(labels)
    if any(label.get("children") for label in labels):
        families = [list(family(label, None)) for label in labels]
        owners = np.repeat(owners, [len(members) for members in families])
        labels = [label for members in families for label, _ in members]
        parents = [parent for members in families for _, parent in members]
    return pd.DataFrame({"case": owners, "parent": texts(parents)}), labels


def whole_numbers(labels: Sequence[Record], key: str) -> Array:
    return np.array([label[key] for label in labels], np.int64)
