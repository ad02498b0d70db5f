"""A linear support vector machine for each class against the rest.

Only the cases near a class's boundary decide where it lies. So each class is solved on its own cases and the
others most like them, and solved again with any that it then gets wrong. That keeps 1,000 classes cheap, and
the weights sparse.
"""

import warnings
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from ...frames import Array
from .features import Matrix

_COST = 2.0
_ROUNDS = 3
_NEW_RIVALS = 500
# A rival this close to the margin of -1 is neither added nor dropped.
_SLACK = 0.1
_CLASSES_AT_ONCE = 128
_DENSE_SHARE = 0.125
_EMPTY_TEXT_WEIGHT = 10.0


class Plane(NamedTuple):
    columns: Array
    weights: Array
    offset: float


class Planes:
    """A class scores about 1 on its own cases, and -1 or less on others and on unfamiliar text."""

    def __init__(self, planes: list[Plane], features: int) -> None:
        starts = np.cumsum([0, *(len(plane.columns) for plane in planes)])
        values = np.concatenate([plane.weights for plane in planes], dtype=np.float32)
        rows = np.concatenate([plane.columns for plane in planes])
        weights = sparse.csc_matrix((values, rows, starts), shape=(features, len(planes))).tocsr()
        # Features that many classes weigh multiply faster as a dense array. The rest would not fit in one.
        is_common = np.diff(weights.indptr) > _DENSE_SHARE * len(planes)
        self._common = np.flatnonzero(is_common)
        self._common_weights = weights[self._common].toarray()
        weights.data[np.repeat(is_common, np.diff(weights.indptr))] = 0
        weights.eliminate_zeros()
        self._rare_weights = weights
        self._offsets = np.array([plane.offset for plane in planes], np.float32)

    def scores(self, vectors: Matrix) -> Array:
        """Return a row for each vector and a column for each class."""
        scores: Array = vectors[:, self._common] @ self._common_weights
        scores += (vectors @ self._rare_weights).toarray()
        scores += self._offsets
        return scores


def fit_planes(vectors: Matrix, classes: Array, class_count: int) -> Planes:
    """Fit a plane for each class from 0 up to `class_count`. Each must have a case."""
    sizes = np.bincount(classes)
    # Small classes get more say, or a large one would win every doubtful case.
    importance = np.sqrt(np.median(sizes) / sizes)[classes]
    planes: list[Plane] = []
    with warnings.catch_warnings(), config_context(assume_finite=True, skip_parameter_validation=True):
        # Contradictory labels can keep the solver from settling, and its last plane is still a good one.
        warnings.simplefilter("ignore", ConvergenceWarning)
        for first in range(0, class_count, _CLASSES_AT_ONCE):
            block = range(first, min(first + _CLASSES_AT_ONCE, class_count))
            planes += _fit_block(vectors, [classes == number for number in block], importance)
    return Planes(planes, vectors.shape[1])


def _fit_block(vectors: Matrix, members: list[Array], importance: Array) -> list[Plane]:
    planes = [_centre(vectors[own]) for own in members]
    studied = [own.copy() for own in members]
    unsettled = list(range(len(members)))
    for attempt in range(_ROUNDS):
        scores = Planes([planes[number] for number in unsettled], vectors.shape[1]).scores(vectors)
        changed = []
        for number, score in zip(unsettled, np.ascontiguousarray(scores.T), strict=True):
            own = members[number]
            rivals = np.flatnonzero(~studied[number] & (score > _SLACK - 1))
            if attempt and not len(rivals):
                continue
            room = _NEW_RIVALS + 2 * np.count_nonzero(own)
            if len(rivals) > room:
                rivals = rivals[np.argpartition(-score[rivals], room)[:room]]
            studied[number] &= own | (score > -1 - _SLACK)
            studied[number][rivals] = True
            rows = np.flatnonzero(studied[number])
            planes[number] = _solve(vectors[rows], own[rows], importance[rows])
            changed.append(number)
        # A class that has been solved on every case has nothing left to learn.
        unsettled = [number for number in changed if not studied[number].all()]
        if not unsettled:
            break
    return planes


def _centre(vectors: Matrix) -> Plane:
    """Return a plane that scores likeness to these vectors: the first guess at a class's rivals."""
    compact, used = _used_columns(vectors)
    return Plane(used, np.asarray(compact.mean(axis=0)).ravel(), 0.0)


def _solve(vectors: Matrix, own: Array, importance: Array) -> Plane:
    compact, used = _used_columns(vectors)
    # An empty text joins the rivals, so no class wins by default and a lone class has something to beat.
    compact.resize(len(own) + 1, max(len(used), 1))
    machine = LinearSVC(C=_COST, dual=True, tol=0.1, max_iter=200, random_state=0)
    machine.fit(compact, np.append(own, False), sample_weight=np.append(importance, _EMPTY_TEXT_WEIGHT))
    weights = machine.coef_[0, : len(used)]
    kept = np.abs(weights) > 1e-3
    return Plane(used[kept], weights[kept].astype(np.float32), machine.intercept_[0])


def _used_columns(vectors: Matrix) -> tuple[Matrix, Array]:
    """Return the vectors without their empty columns, and which columns are left."""
    is_used = np.zeros(vectors.shape[1], bool)
    is_used[vectors.indices] = True
    used = np.flatnonzero(is_used).astype(np.int32)
    renumbered = np.empty(vectors.shape[1], np.int32)
    renumbered[used] = np.arange(len(used))
    shape = (vectors.shape[0], len(used))
    return sparse.csr_matrix((vectors.data, renumbered[vectors.indices], vectors.indptr), shape=shape), used
