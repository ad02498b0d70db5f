"""Choosing what the entity taggers are trained on, so that they are neither misled nor slow."""

import random
from bisect import bisect_left, bisect_right
from collections import Counter
from typing import NamedTuple

from .clues import Tokens
from .crf import Span
from .examples import Example, Tag
from .phrasebook import Phrasebook

# A tagger's work grows with the square of its tags, so beyond this many, intents are split among several.
_TAGS_TO_SHARE = 32
# Tokens times the cost of one: about half a minute of training in all.
_WORK = 600_000_000
_WORK_OF_FEATURES = 1500
_FEWEST_PER_TAG = 10
_ENOUGH_BLANK = 1000


class Lesson(NamedTuple):
    tokens: Tokens
    intent: str | None
    spans: list[Span]


class Course(NamedTuple):
    """The intents that share a tagger, and what it learns from."""

    intents: list[str | None]
    lessons: list[Lesson]


def plan_courses(examples: list[Example]) -> list[Course]:
    """Share the examples out among taggers. Every intent goes to one, unless there is nothing to tag."""
    tags: dict[str | None, set[Tag]] = {example.intent: set() for example in examples}
    for example in examples:
        tags[example.intent].update(label.tag for label in example.labels)
    trusted = [example for example in examples if not example.misleading]
    labelled = [example for example in trusted if example.labels]
    if not labelled:
        return []
    # A case whose entities nobody looked at shows what is not an entity only if its intent never has any.
    blank = [case for case in trusted if not case.labels and (case.fully_labelled or not tags[case.intent])]
    usable = labelled + random.Random(0).sample(blank, min(len(blank), max(len(labelled), _ENOUGH_BLANK)))
    groups = _group_intents(tags)
    group_of = {intent: number for number, (intents, _) in enumerate(groups) for intent in intents}
    members: list[list[Example]] = [[] for _ in groups]
    for example in usable:
        members[group_of[example.intent]].append(example)
    return [
        Course(intents, _lessons(own, len(own_tags), _WORK * len(own) / len(usable)))
        for (intents, own_tags), own in zip(groups, members, strict=True)
    ]


def _group_intents(tags: dict[str | None, set[Tag]]) -> list[tuple[list[str | None], set[Tag]]]:
    """Put each intent with those that have most of its tags, where that keeps the tagger small."""
    groups: list[tuple[list[str | None], set[Tag]]] = []
    for intent, own in sorted(tags.items(), key=lambda item: -len(item[1])):
        roomy = [group for group in groups if len(group[1] | own) <= max(_TAGS_TO_SHARE, len(group[1]))]
        if not roomy:
            groups.append(([], set()))
        intents, shared = max(roomy or groups[-1:], key=lambda group: len(group[1] & own))
        intents.append(intent)
        shared.update(own)
    return groups


def _lessons(examples: list[Example], tag_count: int, work: float) -> list[Lesson]:
    """Return all the examples as lessons, or a sample with every tag in it where all would take too long."""
    tokens_left = work / ((2 * tag_count + 1) ** 2 + _WORK_OF_FEATURES)
    taught: Counter[Tag] = Counter()
    lessons, partial = [], []
    for example in random.Random(0).sample(examples, len(examples)):
        if tokens_left > 0 or any(taught[label.tag] < _FEWEST_PER_TAG for label in example.labels):
            tokens = Tokens.of(example.text)
            tokens_left -= len(tokens.spans)
            taught.update(label.tag for label in example.labels)
            lessons.append(Lesson(tokens, example.intent, _token_spans(example, tokens)))
            if example.labels and not example.fully_labelled:
                partial.append(lessons[-1])
    if partial:
        _complete(partial, lessons)
    return [lesson for lesson in lessons if lesson.tokens.spans]


def _token_spans(example: Example, tokens: Tokens) -> list[Span]:
    """Return the labels as runs of tokens. One that cuts a token takes all of it."""
    starts, ends = [start for start, _ in tokens.spans], [end for _, end in tokens.spans]
    spans = (
        Span(bisect_right(ends, label.start), bisect_left(starts, label.end), label.tag)
        for label in example.labels
    )
    return list(dict.fromkeys(span for span in spans if span.first < span.stop))


def _complete(partial: list[Lesson], lessons: list[Lesson]) -> None:
    """Add what partly labelled cases seem to leave out: phrases that mostly have one tag elsewhere."""
    book = Phrasebook((lesson.tokens, lesson.spans) for lesson in lessons)
    met = Counter(phrase for lesson in lessons for _, _, phrase in book.occurrences(lesson.tokens))
    for tokens, _, spans in partial:
        stated = {span.tag.name for span in spans}
        for first, stop, phrase in sorted(book.occurrences(tokens), key=lambda found: -len(found[2])):
            [(tag, count)] = book.counts[phrase].most_common(1)
            usual = 2 * count >= met[phrase] and tag.parent is None and tag.name not in stated
            if usual and not any(span.first < stop and first < span.stop for span in spans):
                spans.append(Span(first, stop, tag))
