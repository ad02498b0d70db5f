"""A thing to write about, such as an intent or a passage: its request, and what its reply means."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from ...editing.following import places_of
from ...frames import folded
from ...targets.chat import about_data, exactly
from .suggestion import FIGURE, Label, Suggestion

_EXAMPLES_SHOWN = 6
_EARLIER_SHOWN = 25
_LONGEST_EARLIER = 200
_LONGEST_TEXT = 1_000
_TEXT = {"type": "string"}
_PLACEHOLDER = re.compile(r"[\[{][^\W\d][\w ]*[\]}]")


class Mention(Struct):
    name: str
    text: str


class Written(Struct):
    """One case as the model sent it."""

    text: str
    answer: str = ""
    entities: list[Mention] = []


@dataclass(eq=False)
class Subject:
    name: str
    """What its cases have as `generated_from`, and what a message calls it."""
    task: str
    data: Mapping[str, Any]
    styles: Sequence[str]
    fields: Mapping[str, Any]
    """What all its suggestions have, such as their intent."""
    examples: Sequence[str] = ()
    entities: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    wants_answers: bool = False

    def owns(self, suggestion: Suggestion) -> bool:
        passage = self.fields.get("source_passage")
        return (suggestion.generated_from, suggestion.source_passage) == (self.name, passage)

    def request(self, count: int, turn: int, earlier: Sequence[str]) -> tuple[list[dict[str, str]], Any]:
        """Return the messages and the reply's schema. `turn` picks other styles and examples each time."""
        styles = {str(number + 1): self.styles[(turn + number) % len(self.styles)] for number in range(count)}
        shown = {
            **self.data,
            "entities": {name: kind["examples"] for name, kind in self.entities.items()},
            "examples": random.Random(turn).sample(self.examples, min(_EXAMPLES_SHOWN, len(self.examples))),
            "already_written": [text[:_LONGEST_EARLIER] for text in earlier[-_EARLIER_SHOWN:]],
            "styles": styles,
        }
        parts: dict[str, Any] = {"text": _TEXT}
        if self.wants_answers:
            parts["answer"] = _TEXT
        if self.entities:
            mention = exactly(name=_TEXT | {"enum": list(self.entities)}, text=_TEXT)
            parts["entities"] = {"type": "array", "items": mention}
        # Numbered keys fix how many are written on every server, while not all of them take `maxItems`.
        schema = exactly(**dict.fromkeys(styles, exactly(**parts)))
        return about_data(self.task, {name: part for name, part in shown.items() if part}), schema

    def suggestion(self, written: Written, model: str) -> Suggestion | None:
        """Return what was written as a suggestion, unless nobody would type it or it lacks its answer."""
        text, answer = " ".join(written.text.split()), written.answer.strip()
        is_echo = _words(text) in map(_words, self.styles)
        if not _words(text) or len(text) > _LONGEST_TEXT or is_echo or _PLACEHOLDER.search(text):
            return None
        if self.wants_answers and not _words(answer):
            return None
        return Suggestion(
            text=text,
            first_text=text,
            generated_by=model,
            generated_from=self.name,
            entities=self._labels(written.entities, text),
            expected_response=answer if self.wants_answers else None,
            **self.fields,
        )

    def _labels(self, mentions: Sequence[Mention], text: str) -> tuple[Label, ...]:
        """Models can't count, so we find the words. Those that the text lacks get no label."""
        kinds = {folded(name): kind for name, kind in self.entities.items()}
        labels: list[Label] = []
        # "York" must not take the place of "New York".
        for mention in sorted(mentions, key=lambda mention: -len(mention.text.strip())):
            kind, words = kinds.get(folded(mention.name)), " ".join(mention.text.split())
            if not (kind and words):
                continue
            for start, end in _likeliest_places(words, text):
                if all(end <= label.start or label.end <= start for label in labels):
                    labels.append(Label(kind["name"], start, end, kind["role"]))
                    break
        return tuple(sorted(labels, key=lambda label: label.start))


def _likeliest_places(words: str, text: str) -> list[tuple[int, int]]:
    """The 5 of 5.30 is no mention, and "May" is the month before it is the "may" of "may I"."""
    inside = {place for figure in FIGURE.finditer(text) for place in range(figure.start() + 1, figure.end())}
    places = [place for place in places_of(words, text) if inside.isdisjoint(place)]
    return sorted(places, key=lambda place: text[slice(*place)] != words)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", folded(text))
