"""LUIS's evaluation result. It lists only the entities that were wrong; the suite supplies the right ones."""

from collections import defaultdict

import numpy as np
import pandas as pd

from ..frames import Array, conform, folded, plain, rows_of_cases, texts
from ..phrasing import quoted
from ..run import FOUND_COLUMNS
from ..suite import SPAN_COLUMNS, Suite
from .characters import Characters
from .dialects import flat_labels, whole_numbers
from .draft import Draft
from .finishing import check_count
from .records import Record, find_key, nested, respell, text_field
from .rewording import adopt_wording
from .source import Source
from .validation import check_records

_MISTAKES = ("falsePositiveEntities", "falseNegativeEntities")
_CASE_KEYS = dict.fromkeys(("text", "labeledIntentName", "predictedIntentName", *_MISTAKES), ())
_LABEL_KEYS = dict.fromkeys(("entityName", "startCharIndex", "endCharIndex"), ())


def recognises(source: Source) -> bool:
    return find_key(source.document, "utterancesStats") is not None


def read(source: Source) -> Draft:
    items = find_key(source.document, "utterancesStats")
    if not isinstance(items, list):
        raise source.error('is not a LUIS evaluation result: that has a list under "utterancesStats".')
    check_count(source, len(items))
    objects = respell(items, _CASE_KEYS)
    respell([label for key in _MISTAKES for label in nested(objects, key)], _LABEL_KEYS)
    records, faults = check_records(items, "luis-results")
    cases = {"text": text_field(records, "text"), "intent": text_field(records, "labeledIntentName")}
    draft = Draft(pd.DataFrame(cases), *source.numbering(len(records)))
    draft.reject_all(faults)
    mistakes = _mistakes(draft, records)
    if source.suite is None and (len(mistakes) or find_key(source.document, "entityModelsStats")):
        draft.note(
            "A LUIS result lists only the entities that were wrong, so entities were left out. To score "
            "them, give the batch file too, as the suite that these results are for."
        )
    if source.wants_run:
        intent = text_field(records, "predictedIntentName").str.strip()
        draft.results = {"predictions": pd.DataFrame({"intent": intent.mask(intent == "")})}
    if source.suite is not None:
        draft.results["entities"] = mistakes
        case = adopt_wording(draft, source.suite)
        # Otherwise the two files don't match, which joining them reports.
        if len(case) == len(source.suite) and (case >= 0).all():
            draft.results["entities"] = _found(draft, mistakes, source.suite, case)
    return draft


def _mistakes(draft: Draft, records: list[Record]) -> pd.DataFrame:
    characters, frames = Characters(draft.cases["text"]), []
    for key in _MISTAKES:
        case, labels = flat_labels(records, key)
        start = characters.from_utf16(case, whole_numbers(labels, "startCharIndex"))
        last = characters.from_utf16(case, whole_numbers(labels, "endCharIndex"))
        end = np.where(last == characters.lengths[case], last, last + 1)
        columns = {"case": case, "name": text_field(labels, "entityName"), "start": start, "end": end}
        frames.append(pd.DataFrame(columns).assign(missed=key == "falseNegativeEntities"))
    return conform(pd.concat(frames), FOUND_COLUMNS)


def _found(draft: Draft, mistakes: pd.DataFrame, suite: Suite, case: Array) -> pd.DataFrame:
    """Return what LUIS predicted: the suite's labels, less those that it missed, and its false positives."""
    labels = rows_of_cases(suite.entities, case, len(suite))[list(SPAN_COLUMNS)]
    # A result spells out a child's parents, which the batch file may show by nesting instead.
    known = set(map(folded, labels["name"].unique()))
    paths = [[name] if folded(name) in known else name.split("::") for name in plain(mistakes["name"])]
    mistakes["name"] = texts([path[-1] for path in paths])
    mistakes["parent"] = texts([path[-2] if len(path) > 1 else None for path in paths])

    unclaimed: defaultdict[tuple[int, str, int | None], list[int]] = defaultdict(list)
    for row, (owner, name, start) in enumerate(
        zip(*(plain(labels[c]) for c in ("case", "name", "start")), strict=True)
    ):
        unclaimed[owner, folded(name), start].append(row)
    right, ends = np.ones(len(labels), bool), plain(labels["end"])
    for owner, name, start, end in mistakes[mistakes["missed"]][["case", "name", "start", "end"]].itertuples(
        index=False
    ):
        # The suite's label may have been mended by a character, at either edge.
        rows = unclaimed[owner, folded(name), start] or unclaimed[owner, folded(name), start + 1]
        if rows:
            rows.remove(row := min(rows, key=lambda row: abs(ends[row] - end)))
            right[row] = False
        else:
            draft.reject(
                owner,
                f"LUIS missed a label {quoted(name)} at {start}, but the suite has none there. Give the "
                "batch file as it was when the test ran.",
            )
    spurious = mistakes[~mistakes["missed"]].drop(columns="missed")
    found = pd.concat([conform(labels[right], FOUND_COLUMNS), spurious])
    return found.sort_values("case", kind="stable").reset_index(drop=True)
