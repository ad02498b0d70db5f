"""Azure CLU: a project export, or the list of its utterances alone."""

from typing import Any

import numpy as np
import pandas as pd

from ..frames import Array, plain
from ..phrasing import listed, quoted
from . import limits
from .characters import Characters
from .dialects import CASE_KEYS, checked_examples, dialect, flat_labels, whole_numbers
from .draft import Draft
from .luis_offsets import likely_code_points
from .records import find_key, suite_details, text_field
from .source import Source

_CASE_KEYS = {**CASE_KEYS, "language": (), "dataset": ()}
_LABEL_KEYS = dict.fromkeys(("category", "offset", "length"), ())
_INDEX_TYPES = ("Utf16CodeUnit", "UnicodeCodePoint", "TextElements_v8", "TextElement_V8")


def recognises_project(source: Source) -> bool:
    document = source.document
    return find_key(document, "projectFileVersion") is not None or _utterances_in(document) is not None


def recognises_utterances(source: Source) -> bool:
    return dialect(source, source.document) == "clu"


def _utterances_in(document: Any) -> Any:
    return find_key(find_key(document, "assets"), "utterances")


def read(source: Source) -> Draft:
    document = source.document
    items = document if isinstance(document, list) else _utterances_in(document)
    metadata = find_key(document, "metadata")
    if not isinstance(items, list):
        kind = find_key(metadata, "projectKind")
        what = f"is an Azure project of the kind {quoted(kind)}, with" if kind else "has"
        raise source.error(
            f'{what} no list of utterances under "assets". Export a Conversation project from CLU, or give '
            "its utterance file."
        )
    draft, records = checked_examples(source, items, "clu", _LABEL_KEYS, _CASE_KEYS)
    draft.details = suite_details(find_key(metadata, "projectName"), find_key(metadata, "description"))
    case, labels = flat_labels(records)
    offset = whole_numbers(labels, "offset")
    last = offset + whole_numbers(labels, "length") - 1
    start, last = _code_points(source, draft, case, offset, last)
    draft.set_labels(
        pd.DataFrame({"case": case, "name": text_field(labels, "category"), "start": start, "end": last + 1})
    )
    _mention_datasets(draft)
    return draft


def _code_points(source: Source, draft: Draft, case: Array, first: Array, last: Array) -> tuple[Array, Array]:
    index_type = find_key(source.document, "stringIndexType")
    characters = Characters(draft.cases["text"])
    if index_type is None:
        return likely_code_points(draft, characters, case, first, last)
    unit = str(index_type).casefold()
    if unit not in map(str.casefold, _INDEX_TYPES):
        raise source.error(
            f"has the stringIndexType {quoted(index_type)}, so its offsets can't be placed. "
            f"Export it with one of {listed(_INDEX_TYPES[:3])}."
        )
    if unit == "utf16codeunit":
        return characters.from_utf16(case, first), characters.from_utf16(case, last)
    return (first, last) if unit == "unicodecodepoint" else _from_graphemes(draft, case, first, last)


def _from_graphemes(draft: Draft, case: Array, first: Array, last: Array) -> tuple[Array, Array]:
    """Convert offsets that count what a reader sees as one character, such as a flag."""
    import regex

    utterances, start, end = plain(draft.cases["text"]), first.copy(), last + 1
    split, edges = -1, [0]
    for row in np.flatnonzero((first >= 0) & (last >= first)).tolist():
        if case[row] != split:
            split = case[row]
            edges = [
                0,
                *(
                    found.end()
                    for found in regex.finditer(r"\X", utterances[split][: limits.UTTERANCE_CHARACTERS])
                ),
            ]
        for offsets in (start, end):
            beyond = max(0, offsets[row] - len(edges) + 1)
            offsets[row] = edges[offsets[row] - beyond] + beyond
    return start, end - 1


def _mention_datasets(draft: Draft) -> None:
    if "dataset" not in draft.cases:
        return
    tests = int((draft.cases["dataset"].str.strip().str.lower() == "test").sum())
    if 0 < tests < len(draft.cases):
        draft.note(
            f"The file mixes Train and Test utterances ({len(draft.cases) - tests:,} and {tests:,}), and all "
            "were read. A model scores too well on what it was trained on: group the results by `dataset`."
        )
