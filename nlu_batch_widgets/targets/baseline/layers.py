"""Nested and overlapping entities, found one depth at a time."""

from collections.abc import Iterable, Iterator, Sequence

from .clues import Tokens, clues
from .crf import Span, SpanTagger
from .lessons import Lesson
from .phrasebook import Phrasebook

# Some lessons are learnt without the phrasebook, or a tagger would come to find only phrases that it knows.
_ONE_IN_THIS_MANY_UNAIDED = 3


class LayeredTagger:
    """A tagger for each depth of nesting. Each is told what the one above it found."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self._book = Phrasebook((lesson.tokens, lesson.spans) for lesson in lessons)
        layers = [_layers(lesson.spans) for lesson in lessons]
        deepest = max(map(len, layers), default=0)
        self._taggers = [SpanTagger(self._exercises(lessons, layers, depth)) for depth in range(deepest)]

    def _exercises(
        self, lessons: Sequence[Lesson], all_layers: list[list[list[Span]]], depth: int
    ) -> Iterator[tuple[list[list[str]], list[Span]]]:
        """Yield the features and spans at this depth, of each lesson that has something above it."""
        for number, ((tokens, intent, spans), layers) in enumerate(zip(lessons, all_layers, strict=True), 1):
            if len(layers) >= depth:
                known = self._book.matches(tokens, spans) if number % _ONE_IN_THIS_MANY_UNAIDED else ()
                above, wanted = [[], *layers, []][depth : depth + 2]
                yield _features(tokens, intent, known, above), wanted

    def find(self, sentences: Sequence[Tokens], intents: Sequence[str | None]) -> list[list[Span]]:
        """Return each sentence's spans in reading order, parents before their children."""
        found: list[list[Span]] = [[] for _ in sentences]
        above: dict[int, list[Span]] = {row: [] for row, tokens in enumerate(sentences) if tokens.spans}
        for tagger in self._taggers:
            features = (
                _features(sentences[row], intents[row], self._book.matches(sentences[row], []), spans)
                for row, spans in above.items()
            )
            layer = {
                row: [span for span in spans if _belongs(span, above[row])]
                for row, spans in zip(above, tagger.find(features), strict=True)
            }
            above = {row: spans for row, spans in layer.items() if spans}
            for row, spans in above.items():
                found[row] += spans
        return [sorted(spans, key=lambda span: (span.first, -span.stop)) for spans in found]


def _layers(spans: list[Span]) -> list[list[Span]]:
    """Return the spans in layers with no overlap inside one, each span below the longer ones it touches."""
    parents = {span.tag.name: span.tag.parent for span in spans}

    def ancestors(span: Span) -> int:
        count, name = 0, span.tag.parent
        while name is not None and count < len(parents):
            count, name = count + 1, parents.get(name)
        return count

    layers: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: (span.first - span.stop, ancestors(span), span.tag.name)):
        touched = (depth for depth, layer in enumerate(layers) if any(_overlap(span, s) for s in layer))
        depth = max(touched, default=-1) + 1
        if depth == len(layers):
            layers.append([])
        layers[depth].append(span)
    return layers


def _belongs(span: Span, above: list[Span]) -> bool:
    """Say whether a span sits as those of its layer did in training: under another, and in its parent."""
    touched = [outer for outer in above if _overlap(span, outer)]
    if not touched or any(outer[:3] == span[:3] for outer in touched):
        return not above
    parents = [outer for outer in touched if outer.tag.name == span.tag.parent]
    return not parents or any(outer.first <= span.first and span.stop <= outer.stop for outer in parents)


def _overlap(one: Span, other: Span) -> bool:
    return one.first < other.stop and other.first < one.stop


def _features(
    tokens: Tokens, intent: str | None, known: Iterable[Span], above: list[Span]
) -> list[list[str]]:
    rows = clues(tokens, intent)
    for kind, spans in (("known", known), ("in", above)):
        for first, stop, tag, _ in spans:
            for at in range(first, stop):
                rows[at].append(f"{kind}={tag.name!a} first={at == first} last={at == stop - 1}")
    return rows
