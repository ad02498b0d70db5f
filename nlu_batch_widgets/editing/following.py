"""Keeps labels on their words when an utterance is reworded."""

import re
from collections.abc import Iterable

from .records import Record

# Scripts from Thai onwards are mostly written with no spaces, so any place in them can end a word.
_INSIDE_A_WORD = re.compile(r"[^\W\u0e00-\u0eff\u2e80-\U0010ffff]{2}")


def followed(labels: Iterable[Record], old: str, new: str) -> tuple[tuple[Record, ...], list[Record]]:
    """Return the labels as they lie in the new text, and those whose place in it is in doubt."""
    kept, lost = [], []
    for label in labels:
        if label["start"] is None or old == new:
            kept.append(label)
        elif place := _by_the_edit(label, old, new) or _by_the_words(label["start"], label["end"], old, new):
            kept.append(label | {"start": place[0], "end": place[1]})
        else:
            lost.append(label)
    return tuple(kept), lost


def places_of(words: str, text: str) -> list[tuple[int, int]]:
    """Return where these words stand whole in a text, in any letter case."""
    found = re.finditer(re.escape(words), text, re.IGNORECASE)
    return [each.span() for each in found if not any(_cuts(text, *each.span()))]


def _by_the_edit(label: Record, old: str, new: str) -> tuple[int, int] | None:
    start, end, growth = label["start"], label["end"], len(new) - len(old)
    shorter = min(len(old), len(new))
    head, tail = _shared(old, new), _shared(old[::-1], new[::-1])
    # Where the common head and tail overlap, the edit could lie anywhere in the overlap.
    first, last = min(head, shorter - tail), len(old) - min(tail, shorter - head)
    if end <= first:
        place = start, end
    elif start >= last:
        place = start + growth, end + growth
    elif start < first and last < end and label["value"] is None:
        place = start, end + growth
    else:
        return None
    return place if _cuts(new, *place) == _cuts(old, start, end) else None


def _by_the_words(start: int, end: int, old: str, new: str) -> tuple[int, int] | None:
    words, cuts = re.compile(re.escape(old[start:end]), re.IGNORECASE), _cuts(old, start, end)
    before, after = (
        [found.span() for found in words.finditer(text) if _cuts(text, *found.span()) == cuts]
        for text in (old, new)
    )
    if old.lower() == new.lower() and len(old) == len(new):
        return start, end
    return after[0] if before == [(start, end)] and len(after) == 1 else None


def _cuts(text: str, *places: int) -> list[bool]:
    return [place > 0 and bool(_INSIDE_A_WORD.match(text, place - 1)) for place in places]


def _shared(old: str, new: str) -> int:
    """Return how many characters the two texts start with alike."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((place for place, (was, now) in pairs if was != now), min(len(old), len(new)))
