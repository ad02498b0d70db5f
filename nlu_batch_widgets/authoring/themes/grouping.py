"""Finds communities in the graph of each question's nearest neighbours, however many there are."""

from typing import Any

import numpy as np
import scipy.sparse as sparse
from sklearn.preprocessing import normalize

from ...frames import Array
from .spaces import Space

UNGROUPED = -1

# Chosen on Banking77, and on parts of it with fewer questions and intents.
_NEIGHBOURS = 15
_RESOLUTION = 0.13
_ROWS_AT_ONCE, _MOST_SWEEPS = 128, 10


def grouped(space: Space, random: np.random.Generator) -> Array:
    """Return a group's number for each question of the space's sample."""
    vectors = space.sample
    size = vectors.shape[0]
    groups = _communities(_neighbour_graph(vectors, space.floor), max(1, _RESOLUTION * size**0.5), random)
    for _ in range(space.refinements):
        groups = np.asarray(vectors @ centres(vectors, groups).T).argmax(axis=1)
    groups = np.unique(groups, return_inverse=True)[1]
    # A question is always like a centre that it is part of, so it is compared with the rest of its group.
    sums = _sums(vectors, groups)
    with_all = np.asarray(vectors @ sums.T)[np.arange(size), groups]
    length_of_rest = np.sqrt(np.maximum((sums**2).sum(axis=1)[groups] - 2 * with_all + 1, 1e-3))
    return np.where((with_all - 1) / length_of_rest >= space.floor, groups, UNGROUPED)


def centres(vectors: Any, groups: Array) -> Array:
    """They are laid out by column, or SciPy would copy them for every product with their transpose."""
    return np.asfortranarray(normalize(_sums(vectors, groups)))


def nearest(vectors: Any, middles: Array, floor: float) -> tuple[Array, Array]:
    """Return each question's nearest group, if any is near, and how similar it is."""
    similarities = np.asarray(vectors @ middles.T)
    best = similarities.max(axis=1)
    return np.where(best >= floor, similarities.argmax(axis=1), UNGROUPED), best


def membership(groups: Array) -> Any:
    """Return a matrix with a row for each group, and a 1 in the column of each of its questions."""
    members = np.flatnonzero(groups != UNGROUPED)
    shape = (max(groups.max(), 0) + 1, len(groups))
    return sparse.csr_array((np.ones(len(members), np.float32), (groups[members], members)), shape=shape)


def _sums(vectors: Any, groups: Array) -> Array:
    return _dense(membership(groups) @ vectors)


def _dense(matrix: Any) -> Array:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)


def _neighbour_graph(vectors: Any, floor: float) -> Any:
    size = vectors.shape[0]
    if sparse.issparse(vectors):
        vectors = vectors[:, vectors.getnnz(axis=0) > 1]
    neighbours = min(_NEIGHBOURS, max(1, int(size**0.5)))
    ends, weights = [], []
    for start in range(0, size, _ROWS_AT_ONCE):
        block = np.ascontiguousarray((vectors @ _dense(vectors[start : start + _ROWS_AT_ONCE].T)).T)
        np.fill_diagonal(block[:, start:], 0)
        ends.append(np.argpartition(block, -neighbours, axis=1)[:, -neighbours:].copy())
        weights.append(np.take_along_axis(block, ends[-1], axis=1))
    similar = np.concatenate(weights).ravel().astype(np.float64)
    edges = (
        np.where(similar >= floor, similar**2, 0),
        np.concatenate(ends).ravel(),
        np.arange(size + 1) * neighbours,
    )
    graph = sparse.csr_array(edges, shape=(size, size))
    return (graph + graph.T).tocsr()


def _communities(graph: Any, resolution: float, random: np.random.Generator) -> Array:
    """The Louvain method: move nodes while modularity rises, merge each community into a node, and repeat."""
    groups = np.arange(graph.shape[0])
    while graph.nnz:
        merged = np.unique(_moved(graph, resolution / graph.sum(), random), return_inverse=True)[1]
        if merged.max() + 1 == graph.shape[0]:
            break
        members = membership(merged)
        groups, graph = merged[groups], (members @ graph @ members.T).tocsr()
    return groups


def _moved(graph: Any, cost: float, random: np.random.Generator) -> list[int]:
    degrees = graph.sum(axis=1).tolist()
    starts, ends, weights = graph.indptr.tolist(), graph.indices.tolist(), graph.data.tolist()
    homes, totals = list(range(len(degrees))), list(degrees)
    for _ in range(_MOST_SWEEPS):
        before = list(homes)
        for node in random.permutation(len(homes)).tolist():
            pulls = {homes[node]: 0.0}
            for edge in range(starts[node], starts[node + 1]):
                if (other := ends[edge]) != node:
                    pulls[homes[other]] = pulls.get(homes[other], 0.0) + weights[edge]
            totals[homes[node]] -= degrees[node]
            gains = {home: pull - cost * degrees[node] * totals[home] for home, pull in pulls.items()}
            homes[node] = max(gains, key=gains.__getitem__)
            totals[homes[node]] += degrees[node]
        if homes == before:
            break
    return homes
