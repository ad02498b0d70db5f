"""The entity extractor: utterances and their intents in, entities with offsets and values out."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence

from ...prediction import Entity
from .clues import Tokens
from .crf import Span
from .examples import Example
from .layers import LayeredTagger
from .lessons import plan_courses
from .words import fold


class EntityExtractor:
    """Learns from examples whose labels are placed in their text."""

    def __init__(self, examples: list[Example]) -> None:
        courses = plan_courses(examples)
        self._taggers = [LayeredTagger(course.lessons) for course in courses]
        self._tagger_of = {
            intent: number for number, course in enumerate(courses) for intent in course.intents
        }
        self._values = _stated_values(examples)
        learnt = {span.tag.name for course in courses for lesson in course.lessons for span in lesson.spans}
        in_order = dict.fromkeys(label.tag.name for example in examples for label in example.labels)
        self.names = tuple(name for name in in_order if name in learnt)

    def extract(self, texts: Sequence[str], intents: Sequence[str | None]) -> list[list[Entity]]:
        """Return the entities of each text, in reading order."""
        entities: list[list[Entity]] = [[] for _ in texts]
        if not self.names:
            return entities
        shares: defaultdict[int, list[int]] = defaultdict(list)
        for row, intent in enumerate(intents):
            shares[self._tagger_of.get(intent, 0)].append(row)
        for number, rows in shares.items():
            sentences = [Tokens.of(texts[row]) for row in rows]
            found = self._taggers[number].find(sentences, [intents[row] for row in rows])
            for row, tokens, spans in zip(rows, sentences, found, strict=True):
                entities[row] = [self._entity(tokens, span) for span in spans]
        return entities

    def _entity(self, tokens: Tokens, span: Span) -> Entity:
        start, end = tokens.spans[span.first][0], tokens.spans[span.stop - 1][1]
        name, role, group, parent = span.tag
        covered = tokens.text[start:end]
        stated = self._values.get((name, fold(covered)))
        value = covered if stated is None else json.loads(stated)
        return Entity(name, start, end, value, role, group, parent, span.confidence)


def _stated_values(examples: list[Example]) -> dict[tuple[str, str], str]:
    """Return the value most often stated for each entity name and wording: its synonyms."""
    votes: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for example in examples:
        for start, end, tag, value in example.labels:
            if value is not None:
                votes[tag.name, fold(example.text[start:end].strip())][value] += 1
    return {wording: values.most_common(1)[0][0] for wording, values in votes.items()}
