"""LUIS batch tests: ends are inclusive, in UTF-16 units, and children sit inside their parents."""

from typing import Any

import numpy as np

from ...errors import Problem
from ...frames import plain, where
from ...phrasing import quoted
from ..records import find_key
from ..source import Source
from . import case_checks, label_checks
from .export import Export
from .json_text import json_list
from .label_checks import Span

_MOST_CASES = 1_000
_MOST_CHARACTERS = 500


def write(export: Export) -> bytes:
    case_checks.keep_one_intent(export, ["None"])
    case_checks.limit_count(export, len(export.suite), _MOST_CASES, "case")
    case_checks.limit_length(export, _MOST_CHARACTERS)
    case_checks.note_description(export)
    label_checks.keep_only_spans(export)
    label_checks.drop_overlaps(export, _is_inside)
    cases, case = export.suite.cases, export.suite.entities["case"].to_numpy()
    case_checks.note_spurious_rule(export, np.bincount(case, minlength=len(cases)) > 0)

    labels: list[dict[str, Any]] = [
        {"entity": name, "startPos": start, "endPos": end - 1}
        for (name,), start, end in zip(export.labels("name"), *label_checks.utf16_spans(export), strict=True)
    ]
    records: list[dict[str, Any]] = [
        {"text": text, "intent": intent, "entities": []}
        for text, intent in zip(export.texts, plain(cases["intent"]), strict=True)
    ]
    parents = _parents(export)
    for row, (owner, label) in enumerate(zip(case.tolist(), labels, strict=True)):
        siblings = records[owner]["entities"]
        (labels[parents[row]].setdefault("children", []) if row in parents else siblings).append(label)
    return f"{json_list(records)}\n".encode()


def _is_inside(inner: Span, outer: Span) -> bool:
    repeats = (inner.name, inner.place) == (outer.name, outer.place)
    return outer.start <= inner.start and inner.end <= outer.end and not repeats


def _parents(export: Export) -> dict[int, int]:
    """Return the row of each child's parent: the nearest label of that name around it."""
    labels = export.suite.entities
    names, parents, doubled = plain(labels["parent"]), {}, []

    def holds(outer: Span, inner: Span) -> bool:
        # Of two with one span, a later one may be the parent only if that can't close a circle.
        settled = outer.row < inner.row or outer.place != inner.place or names[outer.row] is None
        return outer.name == names[inner.row] and _is_inside(inner, outer) and settled

    for spans in label_checks.spans_by_case(export):
        for index, span in enumerate(spans):
            if names[span.row] is not None:
                nearest_first = (*reversed(spans[:index]), *spans[index + 1 :])
                if parent := next((other for other in nearest_first if holds(other, span)), None):
                    parents[span.row] = parent.row
        tops = [span.place for span in spans if span.row not in parents]
        doubled += [spans[0].case] * (len(set(tops)) < len(tops))
    orphans = [row for row in where(labels["parent"].notna()).tolist() if row not in parents]
    export.note(
        "A label's parent is not labelled around it, so it is written as a label of its own.",
        labels["case"].to_numpy()[orphans],
    )
    export.note(
        "Two labels cover the same words. LUIS takes that only if the app has one as part of the other.",
        np.array(doubled),
    )
    return parents


def faults_as_given(source: Source) -> list[Problem]:
    """Return what we forgive when reading a batch file, and LUIS's importer does not."""
    document = source.document
    records = document if isinstance(document, list) else find_key(document, "LabeledTestSetUtterances")
    return [
        Problem(number, "error", f"Case {number} ({quoted(text, 40)}): {fault} Converting the file mends it.")
        for number, record in enumerate(records, 1)
        if isinstance(text := find_key(record, "text"), str)
        for fault in _faults(text, find_key(record, "entities"))
    ]


def _faults(text: str, labels: Any) -> list[str]:
    if not isinstance(labels, list):
        return ['LUIS needs "entities", even if it is an empty list.']
    units, faults = text.encode("utf-16-le", "replace"), []
    for label in labels:
        first, last = find_key(label, "startPos"), find_key(label, "endPos")
        if isinstance(first, int) and isinstance(last, int):
            words = units[2 * first : 2 * last + 2].decode("utf-16-le", "replace")
            name = quoted(find_key(label, "entity"))
            if not 0 <= first <= last < len(units) // 2:
                faults.append(f"LUIS refuses the label {name}, which is not inside the text.")
            elif words != words.strip():
                faults.append(f"LUIS refuses the label {name}, as {quoted(words)} starts or ends on a space.")
        faults += _faults(text, find_key(label, "children") or [])
    return faults
