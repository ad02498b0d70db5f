"""LUIS's JSON: batch tests, app exports, and lists of examples with the older keys."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..frames import texts
from . import limits
from .dialects import CASE_KEYS, checked_examples, dialect, nested_labels, whole_numbers
from .draft import Draft
from .luis_offsets import place_labels, place_token_labels
from .records import Record, find_key, objects_in, suite_details, text_field
from .source import Source

_CASE_KEYS = {**CASE_KEYS, "intent": ("intentName", "intentLabel"), "entities": ("entityLabels",)}
LABEL_KEYS = {
    "entity": ("entityName",),
    "startPos": ("startCharIndex",),
    "endPos": ("endCharIndex",),
    "role": (),
    "children": (),
}


def _cases_in(document: Any) -> Any:
    if isinstance(document, list):
        return document
    return find_key(document, "LabeledTestSetUtterances", "utterances")


def recognises_batch(source: Source) -> bool:
    document = source.document
    return find_key(document, "LabeledTestSetUtterances") is not None or dialect(source, document) == "luis"


def recognises_app(source: Source) -> bool:
    return find_key(source.document, "luis_schema_version") is not None


def recognises_examples(source: Source) -> bool:
    return dialect(source, _cases_in(source.document)) in ("luis", "older luis")


def read_batch(source: Source) -> Draft:
    draft = read_examples(source)
    # LUIS defines a batch's empty list as "entities are not tested".
    draft.cases["fully_labelled"] = np.isin(np.arange(len(draft.cases)), draft.entities["case"].to_numpy())
    return draft


def read_examples(source: Source) -> Draft:
    document = source.document
    items = _cases_in(document)
    if not isinstance(items, list):
        raise source.error(
            'has no list of LUIS cases: bare, or under "LabeledTestSetUtterances" or "utterances".'
        )
    draft, records = checked_examples(source, items, "luis-batch", LABEL_KEYS, _CASE_KEYS)
    draft.details = suite_details(find_key(document, "name"), find_key(document, "desc"))
    places, labels = nested_labels(records, "entity")
    draft.set_labels(places.assign(name=text_field(labels, "entity"), role=text_field(labels, "role")))
    counts_tokens = str(find_key(document, "luis_schema_version")).partition(".")[0] == "1"
    place = place_token_labels if counts_tokens else place_labels
    place(draft, whole_numbers(labels, "startPos"), whole_numbers(labels, "endPos"))
    _link_parents(draft, source)
    return draft


def _declared_families(entities: list[Record]) -> Iterator[tuple[str, str]]:
    for entity in entities:
        parent, children = find_key(entity, "name"), find_key(entity, "children")
        for child in children if isinstance(children, list) else ():
            name = child if isinstance(child, str) else find_key(child, "name")
            if isinstance(name, str) and isinstance(parent, str):
                yield name, parent
        yield from _declared_families(objects_in(children))


def _link_parents(draft: Draft, source: Source) -> None:
    """Nest flat labels under the label around them that the app, or a `Parent::Child` name, calls parent."""
    labels = draft.entities
    families = {(name, name.rpartition("::")[0]) for name in labels["name"].unique() if "::" in name}
    for key in ("entities", "composites"):
        families.update(_declared_families(objects_in(find_key(source.document, key))))
    pairs = sorted((name, parent) for name, parent in families if name != parent)
    if not (pairs and len(labels)):
        return
    kin = pd.DataFrame({"name": texts([p[0] for p in pairs]), "parent": texts([p[1] for p in pairs])})
    if (labels["name"].value_counts() * kin["name"].value_counts()).sum() > limits.LABEL_PARENT_PAIRS:
        raise source.error("declares so many parents for its entities that its labels can't be nested.")
    spans = labels[["case", "name", "start", "end"]].astype({"start": "int64", "end": "int64"})
    orphans = spans[labels["parent"].isna()].reset_index(names="row").merge(kin, on="name")
    nearest = pd.merge_asof(
        orphans.sort_values("start"),
        spans.rename(columns={"name": "parent", "end": "parent_end"}).sort_values(["start", "parent_end"]),
        on="start",
        by=["case", "parent"],
    )
    inside = nearest[nearest["end"] <= nearest["parent_end"]].sort_values("parent_end").drop_duplicates("row")
    labels.loc[inside["row"].to_numpy(), "parent"] = inside["parent"].to_numpy()
