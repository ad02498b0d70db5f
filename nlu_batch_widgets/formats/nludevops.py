"""NLU.DevOps: its tests, its results, which have the same shape, and the metadata.json that compares them."""

import json
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ..errors import Remedy
from ..frames import Array, plain
from ..phrasing import quoted
from .dialects import CASE_KEYS, checked_examples, dialect, first_keys, flat_labels
from .draft import Draft
from .examples import Label, label_frame
from .records import Record, respell
from .rewording import adopt_wording
from .source import Source
from .validation import check_records

_CASE_KEYS = {**CASE_KEYS, "score": ()}
_LABEL_KEYS = dict.fromkeys(("entityType", "matchText", "matchIndex", "entityValue", "score"), ())
_ASSERTION_KEYS = dict.fromkeys(("targetKind", "resultKind", "expectedUtterance", "actualUtterance"), ())


def recognises(source: Source) -> bool:
    return dialect(source, source.document) == "nludevops"


def recognises_metadata(source: Source) -> bool:
    return first_keys(source.document) >= {"targetkind", "resultkind"}


def read(source: Source) -> Draft:
    if not isinstance(source.document, list):
        raise source.error("is not an NLU.DevOps file: that is a list of utterances.")
    if source.suite is not None:
        draft = _predictions(source, source.document)
        adopt_wording(draft, source.suite)
        return draft
    if source.wants_run:
        raise source.error(
            "is an NLU.DevOps list, which holds expectations or predictions but not both.",
            Remedy(
                "suite",
                "If these are predictions, name their tests with suite= (--suite); if tests, run them "
                "against a bot.",
                "If these are predictions, choose the suite that they were made for.",
            ),
        )
    draft = _tests(source, source.document)
    if "score" in draft.cases:
        draft.note(
            "These utterances have scores, so they may be predictions. They were read as expectations."
        )
    return draft


def read_metadata(source: Source) -> Draft:
    assertions = _one_for_each_utterance(source)
    draft = _tests(source, [assertion["expectedUtterance"] for assertion in assertions])
    if source.wants_run:
        # A speech test's transcript can differ from the test, so entities are looked for in the test's text.
        said = zip(assertions, plain(draft.cases["text"]), strict=True)
        actual = _predictions(source, [{**one["actualUtterance"], "text": text} for one, text in said])
        draft.results = actual.results
        draft.problems += actual.problems
        draft.rejected |= actual.rejected
    if source.suite is not None:
        adopt_wording(draft, source.suite)
    return draft


def _one_for_each_utterance(source: Source) -> list[Record]:
    """Return one assertion about each utterance. A wrong intent has two, and a repeat has its own."""
    items = source.document if isinstance(source.document, list) else [source.document]
    respell(items, _ASSERTION_KEYS)
    records, faults = check_records(items, "nludevops-metadata")
    if faults:
        raise source.error(f"can't be read: in record {faults[0][0] + 1}, {faults[0][1]}")
    verdicts: Counter[tuple[str, str]] = Counter()
    kept: dict[tuple[str, int], Record] = {}
    for record in records:
        if record["targetKind"].casefold() == "intent":
            pair = json.dumps([record["expectedUtterance"], record["actualUtterance"]], sort_keys=True)
            verdicts[pair, record["resultKind"]] += 1
            kept.setdefault((pair, verdicts[pair, record["resultKind"]]), record)
    return list(kept.values())


def _tests(source: Source, items: list[Any]) -> Draft:
    draft, owners, stated, labels = _entities(source, items)
    lost = np.array(
        [
            label.start is None and bool(one.get("matchText"))
            for label, one in zip(labels, stated, strict=True)
        ],
        bool,
    )
    rows = np.flatnonzero(lost)

    def nowhere(index: int) -> str:
        label = stated[rows[index]]
        return (
            f"the text has no {quoted(label['matchText'])} with matchIndex {label.get('matchIndex') or 0}, "
            f"so the label {quoted(label['entityType'])} was dropped. matchIndex counts occurrences, from 0."
        )

    draft.warn(owners[rows], nowhere)
    draft.cases.loc[owners[rows], "fully_labelled"] = False
    draft.entities = label_frame(owners, labels)[~lost].reset_index(drop=True)
    return draft


def _predictions(source: Source, items: list[Any]) -> Draft:
    draft, owners, stated, labels = _entities(source, items)
    for row, (label, one) in enumerate(zip(labels, stated, strict=True)):
        if label.start is None and label.value is None:
            labels[row] = label._replace(value=one.get("matchText"))
    found = label_frame(owners, labels).drop(columns="other_values")
    found["confidence"] = np.array([one.get("score") for one in stated], float)
    scores = [None if bad else item.get("score") for item, bad in zip(items, draft.rejected, strict=True)]
    intent = draft.cases["intent"].str.strip()
    predictions = pd.DataFrame({"intent": intent.mask(intent == ""), "confidence": np.array(scores, float)})
    draft.results = {"predictions": predictions, "entities": found}
    return draft


def _entities(source: Source, items: list[Any]) -> tuple[Draft, Array, list[Record], list[Label]]:
    draft, records = checked_examples(source, items, "nludevops", _LABEL_KEYS, _CASE_KEYS)
    owners, stated = flat_labels(records)
    labels = []
    for case, one in zip(owners.tolist(), stated, strict=True):
        words, value = one.get("matchText"), one.get("entityValue")
        if not words and value is None:
            draft.reject(
                case, f'the entity {quoted(one["entityType"])} has no "matchText" and no "entityValue".'
            )
        span = _occurrence(records[case].get("text") or "", words, int(one.get("matchIndex") or 0))
        labels.append(Label(one["entityType"], *span, value))
    return draft, owners, stated, labels


def _occurrence(text: str, words: str | None, number: int) -> tuple[int | None, int | None]:
    """Find the words as they are written or, failing that, in any letter case."""
    if not words or not 0 <= number < len(text):
        return None, None
    for spelled in (str, _lowered):
        parts = spelled(text).split(spelled(words), number + 1)
        if len(parts) == number + 2:
            end = len(text) - len(parts[-1])
            return end - len(words), end
    return None, None


def _lowered(text: str) -> str:
    """Return the text in lower case, letter for letter. Only "İ" would become two."""
    return text.replace("İ", "i").lower().replace("ς", "σ")
