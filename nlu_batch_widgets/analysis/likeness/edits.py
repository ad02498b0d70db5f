"""Find the pairs of strings that are one edit apart, without comparing each with each.

A string's hash is the sum of its characters times powers of a base, so the hash that it would have after
any one edit follows by arithmetic. Finding a pair is then a look-up in a sorted array.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ...frames import Array
from .pacing import paced

_BASE = 0x9E3779B97F4A7C15
_INVERSE = np.uint64(pow(_BASE, -1, 2**64))
_CELLS_AT_ONCE = 2_000_000
# Templates make crowds that differ in one place. A few of a crowd are as good as all of it.
_MOST_OF_A_CROWD = 3

Pairs = tuple[Array, Array]


class _Block:
    """The strings of one length."""

    def __init__(self, strings: Sequence[str], rows: list[int]) -> None:
        self.rows = np.array(rows)
        joined = "".join([strings[row] for row in rows]).encode("utf-32-le")
        self.codes = np.frombuffer(joined, np.uint32).reshape(len(rows), -1)
        self.length = self.codes.shape[1]
        self.powers = np.cumprod(np.full(self.length, _BASE, np.uint64))

    def spans(self, rows: int = 0) -> Iterator[slice]:
        step = max(1, _CELLS_AT_ONCE // max(rows, len(self.rows)))
        return (slice(start, start + step) for start in range(0, self.length, step))

    def terms(self, span: slice) -> Array:
        terms: Array = self.codes[:, span] * self.powers[span]
        return terms

    @cached_property
    def whole(self) -> Array:
        hashes: Array = np.sum([self.terms(span).sum(axis=1) for span in self.spans()], axis=0)
        return hashes[:, None]

    def blanked(self, span: slice) -> Array:
        # No digit is a typo for another, so digits keep their place and numbered templates make no crowds.
        digit = (self.codes[:, span] >= ord("0")) & (self.codes[:, span] <= ord("9"))
        hashes: Array = self.whole - self.terms(span) * ~digit
        return hashes

    def shortened(self) -> Iterator[Array]:
        before = np.zeros_like(self.whole)
        for span in self.spans():
            terms = self.terms(span)
            through = before + terms.cumsum(axis=1)
            yield through - terms + (self.whole - through) * _INVERSE
            before = through[:, -1:]

    def swapped(self) -> Iterator[Array]:
        for span in self.spans():
            step = self.codes[:, 1:][:, span].astype(np.uint64) - self.codes[:, :-1][:, span]
            yield self.whole + step * (self.powers[:-1][span] - self.powers[1:][span])


def one_edit_apart(left: Sequence[str], right: Sequence[str]) -> Pairs:
    """Return the positions of pairs that differ by an insertion, a deletion, a substitution or a swap.

    Each list holds distinct strings. Pairs come in order, and may include equal strings.
    """
    theirs = _by_length(right)
    found = [np.empty(0, np.int64)]
    for length, block in _by_length(left).items():
        for other in filter(None, map(theirs.get, (length - 1, length, length + 1))):
            for ours, others in paced(_matches(block, other), 1):
                found.append(np.unique(block.rows[ours] * len(right) + other.rows[others]))
    return np.divmod(np.unique(np.concatenate(found)), max(1, len(right)))


def _by_length(strings: Sequence[str]) -> dict[int, _Block]:
    rows: dict[int, list[int]] = {}
    for row, string in paced(enumerate(strings)):
        rows.setdefault(len(string), []).append(row)
    return {length: _Block(strings, found) for length, found in rows.items() if length}


def _matches(block: _Block, other: _Block) -> Iterator[Pairs]:
    if block.length > other.length:
        yield from (_joined(hashes, other.whole) for hashes in block.shortened())
    elif block.length < other.length:
        yield from (_joined(hashes, block.whole)[::-1] for hashes in other.shortened())
    else:
        yield from (_joined(hashes, other.whole) for hashes in block.swapped())
        yield from (_joined(block.blanked(at), other.blanked(at)) for at in block.spans(len(other.rows)))


def _joined(ours: Array, theirs: Array) -> Pairs:
    """Return the rows of two tables that share a hash."""
    our_order, their_order = np.argsort(ours, axis=None), np.argsort(theirs, axis=None)
    wanted, held = ours.ravel()[our_order], theirs.ravel()[their_order]
    first = np.searchsorted(held, wanted)
    hits = np.flatnonzero(held[np.minimum(first, len(held) - 1)] == wanted)
    hits, places = np.repeat(hits, _MOST_OF_A_CROWD), (first[hits, None] + range(_MOST_OF_A_CROWD)).ravel()
    places = np.minimum(places, len(held) - 1)
    same = held[places] == wanted[hits]
    return our_order[hits[same]] // max(1, ours.shape[1]), their_order[places[same]] // theirs.shape[1]
