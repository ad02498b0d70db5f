"""What a suite has to teach: one intent for each case, and entity labels placed in the text."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...frames import nonempty, plain
from ...suite import Suite
from .words import token_spans


class Tag(NamedTuple):
    """All that a tagger has to say about a span."""

    name: str
    role: str | None
    group: str | None
    parent: str | None


class Label(NamedTuple):
    start: int
    end: int
    tag: Tag
    value: str | None = None
    """As JSON, where the label states a value of its own."""


@dataclass(slots=True)
class Example:
    text: str
    intent: str | None
    fully_labelled: bool
    labels: list[Label] = field(default_factory=list)
    misleading: bool = False
    """It has a label that can't be placed, so a tagger would learn to skip that entity."""


def read_examples(suite: Suite) -> list[Example]:
    """Return an example for each case. Trait and unlabelled cases have no intent."""
    cases = suite.cases
    spelling = _intent_spellings(suite)
    intents = [spelling.get(name) for name in plain(cases["intent"])]
    for position in nonempty(cases["traits"]):
        intents[position] = None
    texts = plain(cases["text"].fillna(""))
    examples = list(map(Example, texts, intents, cases["fully_labelled"].tolist()))
    _add_labels(suite, examples)
    return examples


def _intent_spellings(suite: Suite) -> dict[str, str]:
    first: dict[str | None, str] = {}
    return {
        name: first.setdefault(None if suite.means_no_intent(name) else name.strip().casefold(), name.strip())
        for name in suite.cases["intent"].dropna().unique()
        if name.strip()
    }


def _add_labels(suite: Suite, examples: list[Example]) -> None:
    # Labels with offsets go first, so that a value is not looked for where one of them is.
    labels = suite.entities.sort_values("start", key=lambda starts: starts.isna(), kind="stable")
    first: dict[str, str] = {}
    spelling = {
        name: first.setdefault(name.strip().casefold(), name.strip())
        for name in [*labels["name"].dropna().unique(), *labels["parent"].dropna().unique()]
    }
    columns = ("case", "name", "role", "group", "parent", "start", "end", "value", "syntax", "other_values")
    for case, name, role, group, parent, start, end, value, syntax, others in zip(
        *(plain(labels[column]) for column in columns), strict=True
    ):
        example = examples[case]
        tag = Tag(spelling[name], role, group, spelling.get(parent))
        if start is not None and end is not None:
            stated = value if value is None or syntax == "json" else json.dumps(value)
            example.labels.append(Label(start, end, tag, stated))
        elif not any(_place(example, tag, option, syntax) for option in (value, *others) if option):
            example.misleading = True


def _place(example: Example, tag: Tag, value: str, syntax: str) -> bool:
    """Label the text where it spells out this value, and say whether it does."""
    for items in _readings(value, syntax):
        placed: list[Label] = []
        for item in items:
            span = _find(item.strip(), example.text, [*example.labels, *placed])
            if span is None:
                break
            placed.append(Label(*span, tag, value if syntax == "json" else None))
        else:
            example.labels += placed
            return True
    return False


def _readings(value: str, syntax: str) -> Iterator[list[str]]:
    """Yield the lists of phrases that a value may stand for."""
    if syntax == "json":
        parsed: Any = json.loads(value)
        if isinstance(parsed, str | int | float):
            yield [str(parsed)]
        return
    yield [value]
    if syntax == "kore" and "||" in value:
        yield value.split("||")


def _find(phrase: str, text: str, taken: list[Label]) -> tuple[int, int] | None:
    """Return where the phrase stands as whole tokens, preferring a place that has no label yet."""
    if not phrase:
        return None
    tokens = token_spans(text)
    starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
    spans = [span for span in _occurrences(phrase, text) if span[0] in starts and span[1] in ends]
    free = [(a, b) for a, b in spans if not any(label.start < b and a < label.end for label in taken)]
    return next(iter(free or spans), None)


def _occurrences(phrase: str, text: str) -> Iterator[tuple[int, int]]:
    folded, wanted = _same_length_lower(text), _same_length_lower(phrase)
    start = folded.find(wanted)
    while start >= 0:
        yield start, start + len(wanted)
        start = folded.find(wanted, start + 1)


def _same_length_lower(text: str) -> str:
    # The dotted capital I is the one letter whose lower case is longer, which would shift every offset.
    return text.replace("İ", "i").lower()
