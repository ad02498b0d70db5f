"""Looks at the characters that offsets point to, for a million labels at once."""

import unicodedata
from enum import IntEnum
from functools import cached_property

import numpy as np

from ..frames import Array, Column, plain

# Thai, Lao, Tibetan and Myanmar; Khmer; kana and Han; Han compatibility forms; the rarer Han planes.
_UNSPACED_SCRIPTS = (
    (0x0E00, 0x109F),
    (0x1780, 0x17FF),
    (0x3040, 0x9FFF),
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)


class Kind(IntEnum):
    OUTSIDE = 0
    SPACE = 1
    LETTER = 2
    UNSPACED_LETTER = 3
    OTHER = 4


class Characters:
    """All utterances end to end, addressed by case and code point."""

    def __init__(self, text: Column) -> None:
        utterances = plain(text.fillna(""))
        self.lengths: Array = np.fromiter(map(len, utterances), np.int64, len(utterances))
        self._starts = np.cumsum(self.lengths) - self.lengths
        self._points = np.frombuffer("".join([*utterances, " "]).encode("utf-32-le"), np.uint32)

    def kind(self, case: Array, offset: Array) -> Array:
        inside = (offset >= 0) & (offset < self.lengths[case])
        points = self._points[np.where(inside, self._starts[case] + offset, -1)]
        present = np.flatnonzero(np.bincount(points))
        kinds = np.zeros(points.max(initial=0) + 1, np.int8)
        kinds[present] = [_kind(point) for point in present.tolist()]
        return np.where(inside, kinds[points], Kind.OUTSIDE)

    def from_utf16(self, case: Array, units: Array) -> Array:
        """Convert UTF-16 offsets to code points. One that splits a character points at that character."""
        wide, starts = self._wide, self._starts[case]
        before, through = np.searchsorted(wide, starts), np.searchsorted(wide, starts + self.lengths[case])
        passed = np.searchsorted(wide + np.arange(len(wide)), starts + before + units)
        return np.asarray(units - (np.clip(passed, before, through) - before))

    def to_utf16(self, case: Array, offset: Array) -> Array:
        starts = self._starts[case]
        return np.asarray(
            offset + np.searchsorted(self._wide, starts + offset) - np.searchsorted(self._wide, starts)
        )

    @cached_property
    def _wide(self) -> Array:
        """Where the characters that take two UTF-16 units are."""
        return np.flatnonzero(self._points > 0xFFFF)


def _kind(point: int) -> Kind:
    character = chr(point)
    if character.isspace():
        return Kind.SPACE
    if unicodedata.category(character)[0] not in "LMN":
        return Kind.OTHER
    unspaced = any(first <= point <= last for first, last in _UNSPACED_SCRIPTS)
    return Kind.UNSPACED_LETTER if unspaced else Kind.LETTER
