"""The phrases that were labelled in training, and where they occur in a sentence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from .clues import Tokens
from .crf import Span
from .examples import Tag

Phrase = tuple[str, ...]

_LONGEST_PHRASE = 16


class Phrasebook:
    """How often each phrase had each tag."""

    def __init__(self, sentences: Iterable[tuple[Tokens, list[Span]]]) -> None:
        self.counts: defaultdict[Phrase, Counter[Tag]] = defaultdict(Counter)
        for tokens, spans in sentences:
            for first, stop, tag, _ in spans:
                if stop - first <= _LONGEST_PHRASE:
                    self.counts[tuple(tokens.folded[first:stop])][tag] += 1
        self._beginnings = {phrase[:size] for phrase in self.counts for size in range(1, len(phrase) + 1)}

    def occurrences(self, tokens: Tokens) -> Iterator[tuple[int, int, Phrase]]:
        """Yield each known phrase in the sentence, after its first token and the one past its last."""
        for first in range(len(tokens.folded)):
            for stop in range(first + 1, len(tokens.folded) + 1):
                phrase = tuple(tokens.folded[first:stop])
                if phrase not in self._beginnings:
                    break
                if phrase in self.counts:
                    yield first, stop, phrase

    def matches(self, tokens: Tokens, own: list[Span]) -> Iterator[Span]:
        """Yield the spans that known phrases suggest, leaving out what only the labels in `own` vouch for."""
        for first, stop, phrase in self.occurrences(tokens):
            for tag, count in self.counts[phrase].items():
                span = Span(first, stop, tag)
                if count > (span in own):
                    yield span
