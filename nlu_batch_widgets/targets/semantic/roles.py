"""Noticing that two parties have changed places: "from A to B" against "from B to A"."""

import re
from collections import Counter
from itertools import combinations

_WORD = re.compile(r"\w+|[,;:]")
_SKIPPED = frozenset(["a", "an", "the", "your", "our", "their", "my", "its", "any", "each", "all", "s"])
# Across these, the order says nothing: "A and B" is "B and A".
_EVEN_HANDED = frozenset(["and", "or", "nor", "with", "is", "are", "as", ",", ";", ":"])
_SAME_PLACE = {"into": "to", "onto": "to"}
_STEM_LENGTH = 5


def swapped(expected: str, answer: str) -> tuple[str, str] | None:
    """Return two words of which each now follows the word that the other followed."""
    before, after = _places(expected), _places(answer)
    for one, other in combinations([stem for stem in before if stem in after], 2):
        (word, place), (other_word, other_place) = before[one], before[other]
        places = {place, other_place}
        exchanged = (after[one][1], after[other][1]) == (other_place, place)
        if exchanged and len(places) == 2 and not places & _EVEN_HANDED:
            return word, other_word
    return None


def same_words(expected: str, answer: str) -> bool:
    return _places(expected).keys() == _places(answer).keys()


def _places(text: str) -> dict[str, tuple[str, str]]:
    """Return each word that occurs once, by its stem, with the stem before it."""
    words = [word for word in _WORD.findall(text) if word.casefold() not in _SKIPPED]
    stems = [_stem(word.casefold()) for word in words]
    counts = Counter(stems)
    return {
        stem: (word, place)
        for word, stem, place in zip(words, stems, ["", *stems], strict=False)
        if counts[stem] == 1
    }


def _stem(word: str) -> str:
    return _SAME_PLACE.get(word) or (word.removesuffix("s") if len(word) > 3 else word)[:_STEM_LENGTH]
