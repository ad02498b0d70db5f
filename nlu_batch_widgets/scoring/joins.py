"""Joins two sets of rows by key, and thins the result to one partner a row."""

import numpy as np

from ..frames import Array, repeat_numbers
from .sides import Pairs, joined

MOST_PAIRS = 2_000_000
PAIRS_A_ROW = 20
"""A join may make `MOST_PAIRS`, and this many more for each row. Rows that are all alike make the square."""


class TooManyPairsError(Exception):
    pass


def within(low: Array, high: Array, points: Array) -> Pairs:
    """Return the positions of every range, its end excluded, and of each point that lies in it."""
    order = np.argsort(points, kind="stable")
    ordered = points[order]
    first = np.searchsorted(ordered, low)
    counts = np.searchsorted(ordered, high) - first
    if counts.sum() > MOST_PAIRS + PAIRS_A_ROW * (len(low) + len(points)):
        raise TooManyPairsError
    ranges, places = counted_from(first, counts)
    return ranges, order[places]


def counted_from(first: Array, counts: Array) -> Pairs:
    """Return so many numbers up from each first one, after the position of the first that each belongs to."""
    owners = np.repeat(np.arange(len(first)), counts)
    return owners, np.arange(len(owners)) + (first + counts - np.cumsum(counts))[owners]


def equal_keys(left: Array, right: Array) -> Pairs:
    """Return every pair of positions at which the two arrays hold the same key."""
    order = np.argsort(right, kind="stable")
    ordered = right[order]
    if not len(right) or (ordered[1:] == ordered[:-1]).any():
        return within(left, left + 1, right)
    # Usually no key repeats, and then one search is enough.
    places = np.searchsorted(ordered[:-1], left)
    lefts = np.flatnonzero(ordered[places] == left)
    return lefts, order[places[lefts]]


def in_turn(left: Array, right: Array) -> Pairs:
    """Pair each key's first appearance on the left with its first on the right, and so on."""
    turns = repeat_numbers(left), repeat_numbers(right)
    most = max(turn.max(initial=0) for turn in turns) + 1
    return equal_keys(left * most + turns[0], right * most + turns[1])


def overlapping(left: Pairs, right: Pairs) -> Pairs:
    """Return every pair of positions at which two (starts, ends) overlap: one starts inside the other."""
    rights, lefts = within(right[0] + 1, np.maximum(right[1], right[0] + 1), left[0])
    return joined(within(*left, right[0]), (lefts, rights))


def one_to_one(left: Array, right: Array) -> Pairs:
    """Return as many of the candidate pairs as can stand with no row used twice."""
    contested = (np.bincount(left)[left] > 1) | (np.bincount(right)[right] > 1)
    if not contested.any():
        return left, right
    # Imported here because most runs have no contested pair, and SciPy is slow to load.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    rows, row_numbers = np.unique(left[contested], return_inverse=True)
    columns, column_numbers = np.unique(right[contested], return_inverse=True)
    graph = csr_array((np.ones(len(row_numbers), bool), (row_numbers, column_numbers)))
    partner = maximum_bipartite_matching(graph, perm_type="column")
    won = partner >= 0
    return np.append(left[~contested], rows[won]), np.append(right[~contested], columns[partner[won]])
