"""Utterances as TF-IDF vectors of their words, nearby word pairs and spelling.

Python loops run once for each distinct word. All that is done for each occurrence is done on arrays,
with a 64-bit hash standing for each feature.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from ...frames import Array
from .words import characters, is_unspaced, words

Matrix: TypeAlias = Any
"""A SciPy sparse matrix, for which there are no type stubs."""

# What phrases, pairs and spelling each add to a vector's squared length.
_SHARES = (0.3, 0.25, 0.45)
_PAIR_REACH = 4
_STEM_LENGTH = 5
_LONGEST_WORD = 40
_EDGE = np.uint64(1)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class _Counts(NamedTuple):
    matrix: Matrix
    """A row a text, and a column for each of `keys`."""
    keys: Array


class _Vocabulary(NamedTuple):
    keys: "pd.Index[Any]"
    rarity: Array
    unseen_rarity: float


class Features:
    """The features met in training, and how rare each was."""

    def __init__(self) -> None:
        self._vocabularies: list[_Vocabulary] = []

    def learn(self, texts: Sequence[str]) -> Matrix:
        """Take the vocabulary from these texts, and return their vectors."""
        counts = _count(texts)
        self._vocabularies = [_vocabulary(block) for block in counts]
        return self._weigh(counts)

    def vectors(self, texts: Sequence[str]) -> Matrix:
        """Return a row for each text: of length 1 if all of it was met in training, and 0 if none was."""
        return self._weigh(_count(texts))

    def _weigh(self, counts: list[_Counts]) -> Matrix:
        blocks = map(_tf_idf, counts, self._vocabularies, _SHARES)
        vectors = sparse.hstack(list(blocks), format="csr")
        # This fixes the order of later sums, so that a text scores the same whatever shares its batch.
        vectors.sort_indices()
        return vectors


def _vocabulary(counts: _Counts) -> _Vocabulary:
    texts = counts.matrix.shape[0]
    frequency = np.bincount(counts.matrix.indices, minlength=len(counts.keys))
    rarity = 1 + np.log((1 + texts) / (1 + frequency))
    # An unseen feature weighs as much as one seen once, which is what it is to a held-out training case.
    return _Vocabulary(pd.Index(counts.keys), rarity.astype(np.float32), 1 + np.log((1 + texts) / 2))


def _tf_idf(counts: _Counts, vocabulary: _Vocabulary, share: float) -> Matrix:
    matrix = counts.matrix
    columns = vocabulary.keys.get_indexer(pd.Index(counts.keys)).astype(np.int32)
    rarity = np.append(vocabulary.rarity, np.float32(vocabulary.unseen_rarity))[columns]
    weights = (1 + np.log(matrix.data)) * rarity[matrix.indices]
    # Unseen features count towards the length, so one familiar word in a strange text is weak evidence.
    squares = sparse.csr_matrix((weights**2, matrix.indices, matrix.indptr), shape=matrix.shape)
    lengths = np.sqrt(squares @ np.ones(matrix.shape[1]) / share).astype(np.float32)
    weights /= np.repeat(lengths, np.diff(matrix.indptr))
    columns = columns[matrix.indices]
    seen = columns >= 0
    starts = np.append(0, np.cumsum(seen))[matrix.indptr]
    shape = (matrix.shape[0], len(vocabulary.keys))
    return sparse.csr_matrix((weights[seen], columns[seen], starts), shape=shape)


def _count(texts: Sequence[str]) -> list[_Counts]:
    worded = [words(text) for text in texts]
    rows, codes, distinct = _flatten(worded)
    spelling_rows, spelling_codes, grams = _flatten([_spelling(word) for word in distinct])
    words_in_texts = _tally(rows, codes, (len(texts), len(distinct)))
    grams_in_words = _tally(spelling_rows, spelling_codes, (len(distinct), len(grams)))
    spelling = _Counts(words_in_texts @ grams_in_words, _hashes(grams))

    if any(map(is_unspaced, distinct)):
        rows, codes, distinct = _flatten([_cut_unspaced(text) for text in worded])
    stems = [word[:_STEM_LENGTH] for word in distinct]
    return [
        _phrases(rows, _hashes(distinct)[codes], len(texts)),
        _pairs(rows, _hashes(stems)[codes], len(texts)),
        spelling,
    ]


def _spelling(word: str) -> list[str]:
    if is_unspaced(word):
        sizes = (1, 2, 3, 4)
    else:
        word, sizes = f" {word[:_LONGEST_WORD]} ", (2, 3, 4, 5)
    return [word[start : start + size] for size in sizes for start in range(len(word) - size + 1)]


def _cut_unspaced(text: list[str]) -> list[str]:
    return [piece for word in text for piece in (characters(word) if is_unspaced(word) else [word])]


def _phrases(rows: Array, keys: Array, texts: int) -> _Counts:
    """Count words and bigrams, the text's start and end being words of a bigram too."""
    first = np.diff(rows, prepend=-1) != 0
    last = np.diff(rows, append=-1) != 0
    before = np.where(first, _EDGE, np.roll(keys, 1))
    all_keys = [keys, _joined(before, keys), _joined(keys[last], np.full(last.sum(), _EDGE))]
    return _tally_keys([rows, rows, rows[last]], all_keys, texts)


def _pairs(rows: Array, keys: Array, texts: int) -> _Counts:
    """Count the stems that occur near each other, in either order."""
    pair_rows, pair_keys = [], []
    for gap in range(1, _PAIR_REACH + 1):
        left = np.flatnonzero(rows[:-gap] == rows[gap:])
        one, other = keys[left], keys[left + gap]
        pair_rows.append(rows[left])
        pair_keys.append(_joined(np.minimum(one, other), np.maximum(one, other)))
    return _tally_keys(pair_rows, pair_keys, texts)


def _joined(left: Array, right: Array) -> Array:
    return np.asarray(left * _MIXER + right)


def _hashes(strings: list[str]) -> Array:
    return pd.util.hash_array(np.array(strings, dtype=object), categorize=False)


def _flatten(lists: list[list[str]]) -> tuple[Array, Array, list[str]]:
    """Return each item's row, its position among the distinct items, and those."""
    rows = np.repeat(np.arange(len(lists)), [len(items) for items in lists])
    codes, distinct = pd.factorize(np.fromiter(chain.from_iterable(lists), object, len(rows)))
    return rows, codes, list(distinct)


def _tally_keys(rows: list[Array], keys: list[Array], texts: int) -> _Counts:
    codes, distinct = pd.factorize(np.concatenate(keys))
    return _Counts(_tally(np.concatenate(rows), codes, (texts, len(distinct))), np.asarray(distinct))


def _tally(rows: Array, columns: Array, shape: tuple[int, int]) -> Matrix:
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
