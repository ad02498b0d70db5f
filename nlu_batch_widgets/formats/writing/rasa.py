"""Rasa's YAML, with labels marked in the text. Cases keep their order, so an intent may come twice."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np

from ...frames import Array, plain
from ...phrasing import quoted
from ..rasa_markup import unmarked
from ..table_writing import to_json
from . import case_checks, label_checks
from .export import Export

# What Rasa takes for a label: words in square brackets, then at once any opening bracket that closes.
_LABEL = re.compile(r"\[[^\]]+\](?:\([^:)]+(?::[^)]+)?\)|\{[^}]+\}|\[.*?\])")
_STRIPPED = " \t\r\n"
_ROUND_BRACKETS = str.maketrans("[]", "()")
_NOT_IN_A_BLOCK = "\x00-\x08\n-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
_NEEDS_ESCAPING = re.compile(f"[{_NOT_IN_A_BLOCK}]")
_ENDS_A_LABEL = re.compile(rf"[\]}}{_NOT_IN_A_BLOCK}]")
_PLAIN_NAME = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[^\W\d_][\w./-]*")
# Rasa undoes \u escapes before parsing a file that is all ASCII. One other character stops it.
_KEEP_ESCAPES = "# Keep this line’s curly apostrophe, or Rasa will misread the backslashes below.\n"

Place = tuple[int, int]
Fields = tuple[str | None, ...]
Labels = dict[Place, list[Fields]]


def write(export: Export) -> bytes:
    case_checks.keep_one_intent(export, ["out_of_scope", "nlu_fallback"])
    case_checks.mend_names(export, ["intent"], "/(?=.*/)", "Rasa takes one /, in a retrieval intent")
    case_checks.note_description(export)
    label_checks.require_spans(export)
    label_checks.drop_values(export, _is_more_than_text(export))
    label_checks.drop_overlaps(export, lambda one, other: one.place == other.place)
    label_checks.note_parents(export)
    case_checks.note_spurious_rule(export, True)
    lines = ['version: "3.1"', "nlu:"]
    examples = zip(plain(export.suite.cases["intent"]), _examples(export), strict=True)
    for (intent, escaped), block in groupby(examples, lambda e: (e[0], bool(_NEEDS_ESCAPING.search(e[1])))):
        lines.append(f"- intent: {intent if _PLAIN_NAME.fullmatch(intent) else _string(intent)}")
        if escaped:
            lines += ["  examples:", *(f"  - text: {_string(example)}" for _, example in block)]
        else:
            lines += ["  examples: |", *(f"    - {example}" for _, example in block)]
    text = "\n".join(lines) + "\n"
    return (_KEEP_ESCAPES + text if text.isascii() and re.search(r"\\[uU]", text) else text).encode()


def _is_more_than_text(export: Export) -> Array:
    kore = [
        syntax == "kore" and label_checks.is_kore_syntax(value or "")
        for value, syntax in export.labels("value", "syntax")
    ]
    return np.asarray(np.array(kore, bool) | label_checks.is_structure(export))


def _examples(export: Export) -> Iterator[str]:
    labels: dict[int, Labels] = {}
    for case, start, end, *fields in export.labels("case", "start", "end", "name", "role", "group", "value"):
        labels.setdefault(case, {}).setdefault((start, end), []).append(tuple(fields))
    for position, text in enumerate(export.texts):
        own = labels.get(position, {})
        example, places = _marked(text, own)
        if ("[" in text or "]" in text) and not _reads_back(example, places, text, own):
            example = _marked(rounded := text.translate(_ROUND_BRACKETS), own)[0]
            fault = (
                f"Rasa would take its square brackets for a label's. Saving anyway writes {quoted(rounded)}."
            )
            export.lose([(position, fault)])
        if text != text.strip(_STRIPPED):
            export.lose([(position, "Rasa has no place for the spaces at its start or end.")])
        yield example.strip(_STRIPPED)


def _reads_back(example: str, places: list[Place], text: str, labels: Labels) -> bool:
    """Say whether Rasa, and our own reader too, find just this text and these labels in an example."""
    try:
        our_text, our_labels = unmarked(example)
    except ValueError:
        return False
    ours_agrees = our_text == text and {(label.start, label.end) for label in our_labels} == labels.keys()
    return ours_agrees and [found.span() for found in _LABEL.finditer(example)] == places


def _marked(text: str, labels: Labels) -> tuple[str, list[Place]]:
    """Return the text with its labels marked, and where the marks are."""
    example, places, done = "", [], 0
    for (start, end), stated in sorted(labels.items()):
        opening = len(example) + start - done
        example += f"{text[done:start]}[{text[start:end]}]{_annotation(*stated)}"
        places.append((opening, len(example)))
        done = end
    return example + text[done:], places


@lru_cache(4_096)
def _annotation(*labels: Fields) -> str:
    (name, *details), *others = labels
    if not others and details == [None] * 3 and re.fullmatch(r"[\w./ -]+", str(name)):
        return f"({name})"
    objects = ", ".join(map(_object, labels))
    return f"[{objects}]" if others else objects


def _object(label: Fields) -> str:
    fields = zip(("entity", "role", "group", "value"), label, strict=True)
    stated = ", ".join(f'"{key}": {_string(cell, _ENDS_A_LABEL)}' for key, cell in fields if cell is not None)
    return f"{{{stated}}}"


def _string(text: str, unsafe: re.Pattern[str] = _NEEDS_ESCAPING) -> str:
    """Return text in double quotes, as both JSON and YAML read it."""
    return unsafe.sub(lambda found: f"\\u{ord(found[0]):04x}", to_json(text))
