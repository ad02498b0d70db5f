"""Joins two sets of rows by key, and thins the result to one partner a row."""

import numpy as np

from ..frames import Array


def equal_keys(left: Array, right: Array) -> tuple[Array, Array]:
    """Return every pair of positions at which the two arrays hold the same key."""
    order = np.argsort(right, kind="stable")
    ordered = right[order]
    first = np.searchsorted(ordered, left, "left")
    counts = np.searchsorted(ordered, left, "right") - first
    lefts = np.repeat(np.arange(len(left)), counts)
    within = np.arange(len(lefts)) - (np.cumsum(counts) - counts)[lefts]
    return lefts, order[first[lefts] + within]


def one_to_one(left: Array, right: Array) -> tuple[Array, Array]:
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
