"""LUIS batch tests: a list of utterances with labels whose ends are inclusive."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..frames import texts
from . import limits
from .draft import Draft, with_extras
from .finishing import check_count
from .luis_offsets import place_labels
from .records import Record, check_records, extra_fields, find_key, nested, objects_in, respell, text_field
from .source import Source

_CASE_KEYS = {"text": (), "intent": (), "entities": (), "id": ()}
_LABEL_KEYS = {"entity": (), "startPos": (), "endPos": (), "role": (), "children": ()}


def _cases_in(document: Any) -> Any:
    return document if isinstance(document, list) else find_key(document, "LabeledTestSetUtterances")


def recognises(source: Source) -> bool:
    return _cases_in(source.document) is not None


def read(source: Source) -> Draft:
    items = _cases_in(source.document)
    if not isinstance(items, list):
        raise source.error(
            'is not a LUIS batch: that is a list of cases, bare or under "LabeledTestSetUtterances".'
        )
    check_count(source, len(items))
    _respell_labels(source, nested(respell(items, _CASE_KEYS), "entities"))
    records, faults = check_records(items, "luis-batch")
    cases = pd.DataFrame({key: text_field(records, key) for key in ("id", "text", "intent")})
    # LUIS defines an empty list as "entities are not tested".
    cases["fully_labelled"] = np.array([bool(record.get("entities")) for record in records], bool)

    owners, labels, parents = [], [], []
    for position, record in enumerate(records):
        for label, parent in _parents_first(record.get("entities") or [], None):
            owners.append(position)
            labels.append(label)
            parents.append(parent)
    entities = pd.DataFrame(
        {
            "case": np.array(owners, np.int64),
            "name": text_field(labels, "entity"),
            "role": text_field(labels, "role"),
            "parent": texts(parents),
        }
    )
    cases = with_extras(cases, extra_fields(source, records, list(_CASE_KEYS)))
    draft = Draft(cases, *source.numbering(len(records)), entities)
    draft.reject_all(faults)
    place_labels(
        draft, *(np.array([label[key] for label in labels], np.int64) for key in ("startPos", "endPos"))
    )
    return draft


def _respell_labels(source: Source, labels: list[Any]) -> None:
    for _ in range(limits.ENTITY_DEPTH):
        labels = nested(respell(labels, _LABEL_KEYS), "children")
    if objects_in(labels):
        raise source.error(f"has entities nested deeper than the limit of {limits.ENTITY_DEPTH}.")


def _parents_first(labels: list[Record], parent: str | None) -> Iterator[tuple[Record, str | None]]:
    for label in labels:
        yield label, parent
        if children := label.get("children"):
            yield from _parents_first(children, label["entity"])
