"""The name that a mistyped or renamed one most likely stands for."""

import heapq
from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise

_SHORTLIST = 20


def closest_name(name: str, known: Collection[str], least_likeness: float = 0.6) -> str | None:
    """`difflib` takes 20 ms to go through 1,000 names, so it gets those that share the most letter pairs."""
    ours = _letter_pairs(name)

    def overlap(other: str) -> float:
        theirs = _letter_pairs(other)
        return len(ours & theirs) / (len(ours) + len(theirs))

    shortlist = heapq.nlargest(_SHORTLIST, known, key=overlap)
    return next(iter(get_close_matches(name, shortlist, 1, least_likeness)), None)


@lru_cache(10_000)
def _letter_pairs(name: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(f" {name} "))
