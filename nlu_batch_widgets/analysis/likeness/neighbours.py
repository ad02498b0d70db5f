"""The utterances most like a given one, by the words and parts of words that they share."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...frames import Array
from .copies import as_list
from .spelling import plain

# How many shared features one search may count in all, and in one step. A search of a few texts is exact.
_EFFORT = 200_000_000
_EFFORT_AT_ONCE = 4_000_000
_LEAST_EFFORT_A_TEXT = 1_000
_SPARE_CANDIDATES = 10
_PIECE = 4


class Neighbours:
    """An index of texts, for searching more than once."""

    def __init__(self, among: Iterable[str]) -> None:
        self._features: dict[str, int] = {}
        counts = self._counted(as_list(among), learn=True)
        self._uses = np.bincount(counts.indices, minlength=counts.shape[1])
        self._weights = (np.log((counts.shape[0] + 1) / (self._uses + 1)) + 1).astype(np.float32)
        self._vectors = self._weighted(counts)
        self._holders = self._vectors.T.tocsr()

    def nearest(self, texts: Iterable[str], count: int, within: Array | None = None) -> pd.DataFrame:
        """As `nearest`. `within` holds the only positions that may be returned."""
        codes, distinct = pd.factorize(np.array(as_list(texts), object), use_na_sentinel=False)
        queries = self._weighted(self._counted(distinct.tolist(), learn=False))
        holders = self._holders if within is None else self._vectors[within].T.tocsr()
        effort = max(_LEAST_EFFORT_A_TEXT, _EFFORT // max(1, len(distinct)))
        holders = _first_of_each_row(holders, effort)
        step = max(1, _EFFORT_AT_ONCE // min(effort, max(1, holders.shape[1])))
        parts = []
        for start in range(0, max(1, len(distinct)), step):
            batch = queries[start : start + step]
            rough = _rarest(batch, np.diff(holders.indptr), effort) @ holders
            rows, found = _best_of_each_row(rough, count + _SPARE_CANDIDATES)
            found = found if within is None else within[found]
            alike = batch[rows].multiply(self._vectors[found]).sum(axis=1).astype(float).round(5).clip(0, 1)
            part = pd.DataFrame({"code": rows + start, "position": found, "similarity": alike})
            part = part.sort_values(["code", "similarity", "position"], ascending=[True, False, True])
            parts.append(part.groupby("code").head(count))
        asked = pd.DataFrame({"text": np.arange(len(codes)), "code": codes})
        return asked.merge(pd.concat(parts), on="code").drop(columns="code")

    def _counted(self, texts: list[str], *, learn: bool) -> Any:
        """Return a row a text and a column a feature. The last column gathers features never seen."""
        split = [plain(text).split() if isinstance(text, str) else [] for text in texts]
        terms = [[*words, *map(" ".join, pairwise(words))] for words in split]
        codes, distinct = pd.factorize(np.array([term for found in terms for term in found], object))
        pieces = [_pieces(term) for term in distinct]
        features = self._features
        if learn:
            columns = [features.setdefault(piece, len(features)) for found in pieces for piece in found]
        else:
            columns = [features.get(piece, len(features)) for found in pieces for piece in found]
        return _table(terms, codes, len(distinct)) @ _table(pieces, columns, len(features) + 1)

    def _weighted(self, counts: Any) -> Any:
        counts.data = np.sqrt(counts.data) * self._weights[counts.indices]
        lengths = np.sqrt(counts.power(2).sum(axis=1))
        counts.data /= np.repeat(lengths, np.diff(counts.indptr))
        counts.sort_indices()
        return counts


def nearest(texts: Iterable[str], among: Iterable[str], count: int = 3) -> pd.DataFrame:
    """Return up to `count` rows for each text, most alike first: `text`, `position` and `similarity`.

    `text` is a position in `texts`, and `position` one in `among`. `similarity` is a cosine from 0 to 1.
    A text that shares nothing with any gets no row. A search of very many goes by their rarest features.
    """
    return Neighbours(among).nearest(texts, count)


def _pieces(term: str) -> list[str]:
    if " " in term:
        return [term]
    marked = f"<{term}>"
    return [marked, *(marked[start : start + _PIECE] for start in range(len(marked) - _PIECE + 1))]


def _table(rows: list[list[str]], columns: Any, width: int) -> Any:
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    cells = np.ones(ends[-1], np.float32), np.asarray(columns, np.int32), ends
    return sparse.csr_array(cells, shape=(len(rows), width))


def _first_of_each_row(table: Any, most: int) -> Any:
    sizes = np.diff(table.indptr)
    if sizes.max(initial=0) <= most:
        return table
    return _keeping(table, np.arange(table.nnz) - np.repeat(table.indptr[:-1], sizes) < most)


def _rarest(queries: Any, uses: Array, effort: int) -> Any:
    """Keep each text's rarest features, as many as can be followed up with this much effort."""
    sizes = np.diff(queries.indptr)
    costs = uses[queries.indices].astype(np.int64)
    order = np.lexsort((costs, np.repeat(np.arange(len(sizes)), sizes)))
    spent = np.concatenate([[0], costs[order].cumsum()])
    kept = np.empty(len(costs), bool)
    kept[order] = spent[1:] - np.repeat(spent[queries.indptr[:-1]], sizes) <= effort
    return _keeping(queries, kept)


def _keeping(table: Any, kept: Array) -> Any:
    table = table.copy()
    table.data *= kept
    table.eliminate_zeros()
    return table


def _best_of_each_row(scores: Any, most: int) -> tuple[Array, Array]:
    best = [
        start + np.argpartition(-scores.data[start:end], min(most, end - start) - 1)[:most]
        for start, end in pairwise(scores.indptr.tolist())
        if end > start
    ]
    rows = np.repeat(np.arange(scores.shape[0]), np.minimum(np.diff(scores.indptr), most))
    return rows, scores.indices[np.concatenate([np.empty(0, np.int64), *best])].astype(np.int64)
