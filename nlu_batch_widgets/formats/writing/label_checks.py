"""What destinations can't hold of entity labels. A check says so, and trims the labels to fit."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...frames import TEXT, Array, filled, objects, plain, texts, where
from ...phrasing import quoted
from ...suite import PLAINLY_A_REGEX
from ..characters import Characters
from ..luis_offsets import fit_as_code_points
from .export import Export, has_names, quoted_names

_MORE_THAN_TEXT_TO_KORE = re.compile(rf"\||^\s*/.+/\s*$|{PLAINLY_A_REGEX}", re.DOTALL)


class Span(NamedTuple):
    row: int
    case: int
    name: str
    start: int
    end: int

    @property
    def place(self) -> tuple[int, int]:
        return self.start, self.end


def spans_by_case(export: Export) -> Iterator[list[Span]]:
    """Yield the labels of each case that has several. They must all have spans."""
    shared = export.suite.entities["case"].duplicated(keep=False).to_numpy()
    cells = export.labels("case", "name", "start", "end", mask=shared)
    spans = (Span(row, *label) for row, label in zip(where(shared).tolist(), cells, strict=True))
    return (list(group) for _, group in groupby(spans, lambda span: span.case))


def is_kore_syntax(value: str) -> bool:
    """Say whether Kore would read a value as several items, a composite or a pattern."""
    return bool(_MORE_THAN_TEXT_TO_KORE.search(value))


def is_structure(export: Export) -> Array:
    """Return which values are JSON lists or objects. Numbers and the like match just as their text does."""
    labels = export.suite.entities
    return np.asarray((labels["syntax"] == "json") & labels["value"].str.match(r"\s*[\[{]"))


def utf16_spans(export: Export, *, unit_stated: bool = False) -> tuple[list[int], list[int]]:
    """Return the labels' starts and ends in the UTF-16 units that Microsoft's services count."""
    labels, characters = export.suite.entities, Characters(export.suite.cases["text"])
    case, start, end = (labels[column].to_numpy(np.int64) for column in ("case", "start", "end"))
    first, past = characters.to_utf16(case, start), characters.to_utf16(case, end)
    if not unit_stated and fit_as_code_points(characters, case, first, past - 1):
        export.note(
            f"Labels after an emoji stop inside words. {export.destination} will place them rightly, but "
            "load_suite will take their offsets for code points.",
            case[past != end],
        )
    return first.tolist(), past.tolist()


def drop_fields(export: Export, *fields: str) -> None:
    labels = export.suite.entities
    for field in fields:
        export.lose(
            (case, f"{export.destination} has no place for the {field} {quoted(cell)} of {quoted(name)}.")
            for case, name, cell in export.labels("case", "name", field, mask=labels[field].notna())
        )
        labels[field] = filled(TEXT, len(labels))


def note_parents(export: Export) -> None:
    labels = export.suite.entities
    export.note(
        f"{export.destination} has no place for which entity a label is part of.",
        labels["case"].to_numpy()[labels["parent"].notna().to_numpy()],
    )


def drop_other_values(export: Export, unwanted: Array) -> None:
    labels = export.suite.entities
    unwanted = unwanted & has_names(labels["other_values"])
    export.lose(
        (
            case,
            f"{export.destination} has no place for also accepting {quoted_names(rest)} as {quoted(name)}.",
        )
        for case, name, rest in export.labels("case", "name", "other_values", mask=unwanted)
    )
    pairs = zip(unwanted.tolist(), plain(labels["other_values"]), strict=True)
    labels["other_values"] = objects(() if drop else others for drop, others in pairs)


def drop_values(export: Export, unwanted: Array) -> None:
    labels = export.suite.entities
    export.lose(
        (case, f"{export.destination} has no place for the value {quoted(value)} of {quoted(name)}.")
        for case, name, value in export.labels("case", "name", "value", mask=unwanted)
    )
    labels["value"] = labels["value"].mask(unwanted)


def require_spans(export: Export) -> None:
    """For a destination that marks labels in the text, each with one value at most."""
    drop_other_values(export, np.ones(len(export.suite.entities), bool))
    _place_by_value(export)


def keep_only_spans(export: Export) -> None:
    """For a destination whose labels are a name and a span, and no more."""
    drop_fields(export, "role", "group")
    require_spans(export)
    labels = export.suite.entities
    if labels["value"].count():
        repeats = (labels["value"] == texts(export.covered())).to_numpy()
        export.note(
            f"{export.destination} has no place for a value that only repeats its label's words.",
            labels["case"].to_numpy()[repeats],
        )
        drop_values(export, labels["value"].notna().to_numpy() & ~repeats)


def _place_by_value(export: Export) -> None:
    """Put a label that has only a value on the words that spell it, where just one place does."""
    labels = export.suite.entities
    unplaced = labels["start"].isna().to_numpy()
    spans, remarks = [], []
    for case, name, value in export.labels("case", "name", "value", mask=unplaced):
        places = _places(value.strip(), export.texts[case])
        spans.append(places[0] if len(places) == 1 else (-1, -1))
        outcome = "labels those words" if len(places) == 1 else "leaves it out"
        fault = f"{export.destination} needs a span, and {quoted(name)} has only the value {quoted(value)}."
        remarks.append((case, f"{fault} Saving anyway {outcome}."))
    if spans:
        export.lose(remarks)
        labels.loc[unplaced, "start"], labels.loc[unplaced, "end"] = np.array(spans).T
        export.leave_out_labels(where(labels["start"] < 0))


def _places(value: str, text: str) -> list[tuple[int, int]]:
    """Return where the value stands in the text as whole words, in any letter case."""
    if len(text.lower()) == len(text):
        value, text = value.lower(), text.lower()
    places, start = [], text.find(value) if value else -1
    while start >= 0:
        end = start + len(value)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            places.append((start, end))
        start = text.find(value, start + 1)
    return places


def drop_overlaps(export: Export, may_overlap: Callable[[Span, Span], bool] = lambda *_: False) -> None:
    """Leave out labels until none overlap, but for those that may. The first of a pair ends no later.

    Going by where they end keeps the most, and so the parts of a nested entity rather than the whole.
    """
    remarks, unwanted = [], []
    for spans in spans_by_case(export):
        kept: list[Span] = []
        for span in sorted(spans, key=lambda span: (span.end, -span.start, -span.row)):
            for rival in reversed(kept):
                if rival.end <= span.start:
                    break
                if not may_overlap(rival, span):
                    words = quoted(export.texts[span.case][span.start : span.end], 30)
                    fault = f"{export.destination} has no place for {quoted(span.name)} on {words}"
                    remarks.append((span.case, f"{fault}, as it overlaps {quoted(rival.name)}."))
                    unwanted.append(span.row)
                    break
            if unwanted[-1:] != [span.row]:
                kept.append(span)
    export.lose(remarks)
    export.leave_out_labels(unwanted)
