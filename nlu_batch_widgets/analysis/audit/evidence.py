"""How well each case fits each intent, judged by all the other examples and never by its own label.

Each measure leaves the case out by a formula, so nothing is trained twice and there are no folds to seed.
The weights were chosen on Banking77's training split.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from ...frames import Array, repeat_numbers
from ...targets.baseline.features import Features, Matrix
from ...targets.baseline.svm import Plane, Planes
from ...targets.semantic.models import Embedder

CLOSELY_READ = 6_000
"""Up to this many cases are also compared one with another."""
MOST_STUDIED = 150_000
"""Past this many examples, the others are judged by these and teach nothing. That bounds the memory."""
_PANEL = 5_000
_SCORES_AT_ONCE = 4_000_000
_FEATURE_GAIN = 400


def fits(
    texts: list[str], intents: Array, cases: int, embedder: Embedder | None
) -> Iterator[tuple[Array, Array]]:
    """Yield positions among the first `cases` examples, and for those a score for each intent.

    Intents are numbered from 0, and each has at least two examples.
    """
    # The examples that teach. With every intent taking turns, a small one has all of its own among them.
    studied = np.sort(np.argsort(repeat_numbers(intents), kind="stable")[:MOST_STUDIED])
    features, sizes = Features(), np.bincount(intents[studied], minlength=intents.max() + 1)
    wording = features.learn([texts[row] for row in studied.tolist()])
    close, centres = None, None
    if cases <= CLOSELY_READ:
        close = _close_reading(texts, wording, intents, cases, embedder)
    elif embedder:
        meaning = _centred(embedder.vectors(texts[:cases]))
        centres = _members(intents[:cases], len(sizes)) @ meaning
    totals = _members(intents[studied], len(sizes)) @ wording
    planes = Planes(
        [Plane(row.indices, _telling(row.data, size), 0.0) for row, size in zip(totals, sizes, strict=True)],
        wording.shape[1],
    )

    def weighed(rows: Array, vectors: Matrix, own: Array | None) -> tuple[Array, Array]:
        scores = _word_use(vectors, intents[rows], own, planes)
        if close is not None:
            return rows, (2 if embedder else 4) * scores + close[rows]
        if centres is not None:
            return rows, 3 * scores + 13 * _to_centres(meaning[rows], intents[rows], centres)
        return rows, 14 * scores

    step, studied = _SCORES_AT_ONCE // max(len(sizes), 400), studied[studied < cases]
    own = _use_of_own_words(wording, intents[studied], totals, sizes)
    for start in range(0, len(studied), step):
        part = slice(start, min(start + step, len(studied)))
        yield weighed(studied[part], wording[part], own[part])
    others = np.delete(np.arange(cases), studied)
    for start in range(0, len(others), step):
        rows = others[start : start + step]
        yield weighed(rows, features.vectors([texts[row] for row in rows.tolist()]), None)


def _members(intents: Array, count: int) -> Matrix:
    ones = np.ones(len(intents), np.float32)
    return sparse.csr_matrix((ones, (intents, np.arange(len(intents)))), shape=(count, len(intents)))


def _telling(totals: Array, sizes: Array) -> Array:
    """Return how much a feature speaks for an intent whose examples hold this much of it."""
    return np.asarray(np.log1p(_FEATURE_GAIN * np.maximum(totals, 0) / sizes), np.float32)


def _use_of_own_words(wording: Matrix, intents: Array, totals: Matrix, sizes: Array) -> Array:
    """Return each case's score for its own intent, with what it adds to that intent taken out."""
    scores, total = np.zeros(len(intents), np.float32), np.zeros(wording.shape[1], np.float32)
    for intent, rows in pd.Series(intents).groupby(intents).indices.items():
        held, vectors = totals[intent], wording[rows]
        # What an earlier intent left in `total` is never read: these cases have only the features in `held`.
        total[held.indices] = held.data
        vectors.data *= _telling(total[vectors.indices] - vectors.data, sizes[intents[rows[0]]] - 1)
        scores[rows] = np.asarray(vectors.sum(axis=1)).ravel()
    return scores


def _word_use(vectors: Matrix, intents: Array, own: Array | None, planes: Planes) -> Array:
    """Naive Bayes. Its cost grows with the number of cases, and not with its square."""
    scores = planes.scores(vectors)
    if own is not None:
        scores[np.arange(len(intents)), intents] = own
    scores /= np.maximum(np.asarray(vectors.sum(axis=1)), 1e-6)
    return scores


def _close_reading(
    texts: list[str], wording: Matrix, intents: Array, cases: int, embedder: Embedder | None
) -> Array:
    """Compare the cases with a panel: each other, and as many training examples of each intent as fit."""
    turns = repeat_numbers(intents)[cases:]
    room = max(_PANEL - cases, np.count_nonzero(turns < 2))
    panel = np.append(np.arange(cases), cases + np.argsort(turns, kind="stable")[: min(room, _PANEL)])
    members = _members(intents[panel], intents.max() + 1).T.toarray()
    alike = _products(wording[panel])
    if embedder is None:
        return np.asarray(25 * _neighbours(alike, members, 3) + 10 * _ridge(alike, members, 1.5))[:cases]
    meaning = _centred(embedder.vectors([texts[row] for row in panel]))
    akin = meaning @ meaning.T
    scores = 2 * _ridge(alike, members, 1.5) + 4 * _ridge(np.exp(2 * (akin - 1)), members, 1.0)
    scores += 14 * _neighbours(0.4 * alike + 0.6 * akin, members, 6)
    distinctive = _whitened(meaning, members)
    scores += 8 * _to_centres(distinctive, intents[panel], members.T @ distinctive)
    return np.asarray(scores[:cases])


def _products(vectors: Matrix) -> Array:
    """Features that many texts have multiply far faster as a dense array."""
    is_common = np.bincount(vectors.indices, minlength=vectors.shape[1]) > vectors.shape[0] / 30
    common, rare = vectors[:, is_common].toarray(), vectors[:, ~is_common]
    return np.asarray(common @ common.T + (rare @ rare.T).toarray())


def _centred(vectors: Array) -> Array:
    vectors = vectors - vectors.mean(axis=0)
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6))


def _whitened(meaning: Array, members: Array) -> Array:
    """Play down the directions in which the examples of one intent differ, as discriminant analysis does."""
    count, width = meaning.shape
    scatter = meaning - members @ (members.T @ meaning / np.maximum(members.sum(axis=0), 1)[:, None])
    spread = scatter.T @ scatter / count
    # Among few examples, one wrong label would be enough to play down the direction that gives it away.
    shrinkage = (0.5 + 4 * width / count) * max(np.trace(spread) / width, 1e-6)
    root = linalg.cholesky(spread + shrinkage * np.eye(width, dtype=np.float32), lower=True)
    return _centred(linalg.solve_triangular(root, meaning.T, lower=True).T)


def _neighbours(alike: Array, members: Array, power: int) -> Array:
    """A mean of the likeness to an intent's examples, in which the nearest count most."""
    weights = np.maximum(alike, 0) ** power
    np.fill_diagonal(weights, 0)
    return np.asarray((weights @ members / np.maximum(members.sum(axis=0) - members, 1)) ** (1 / power))


def _ridge(alike: Array, members: Array, penalty: float) -> Array:
    """What kernel ridge regression would predict for each example, had it been fitted without it."""
    inverse = linalg.inv(alike + penalty * np.eye(len(alike), dtype=np.float32), overwrite_a=True)
    return np.asarray(members - inverse @ members / np.diag(inverse)[:, None])


def _to_centres(meaning: Array, intents: Array, centres: Array) -> Array:
    scores = meaning @ centres.T / np.maximum(np.linalg.norm(centres, axis=1), 1e-6)
    others = centres[intents] - meaning
    own = (meaning * others).sum(axis=1) / np.maximum(np.linalg.norm(others, axis=1), 1e-3)
    scores[np.arange(len(intents)), intents] = own
    return np.asarray(scores)
