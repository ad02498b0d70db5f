"""The utterances most like a given one, by the words and parts of words that they share."""

from array import array
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...frames import Array
from .copies import as_list
from .pacing import paced
from .spelling import plain

# How many shared features one search may count in all, and in one step. A search of a few texts is exact.
_EFFORT = 60_000_000
_EFFORT_AT_ONCE = 4_000_000
_LEAST_EFFORT_A_TEXT = 500
_SPARE_CANDIDATES = 7
_PIECE = 4


class Neighbours:
    """An index of texts, for searching more than once."""

    def __init__(self, among: Iterable[str]) -> None:
        self._features: dict[str, int] = {}
        counts = self._counted(as_list(among), learn=True)
        self._uses = np.bincount(counts.indices, minlength=counts.shape[1])
        self._weights = (np.log((counts.shape[0] + 1) / (self._uses + 1)) + 1).astype(np.float32)
        self._vectors = self._weighted(counts)

    def nearest(self, texts: Iterable[str], count: int, within: Array | None = None) -> pd.DataFrame:
        """As `nearest`. `within` holds the only positions that may be returned."""
        codes, distinct = pd.factorize(np.array(as_list(texts), object), use_na_sentinel=False)
        queries = self._weighted(self._counted(distinct.tolist(), learn=False))
        holders = (self._vectors if within is None else self._vectors[within]).T.tocsr()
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

    def similarities(self, texts: Iterable[str], within: Array) -> Array:
        """Return a row for each of a few texts, and a column for each of these positions."""
        queries = self._weighted(self._counted(as_list(texts), learn=False))
        alike: Array = (self._vectors[within] @ queries.T).toarray().T.astype(float).round(5).clip(0, 1)
        return alike

    def _counted(self, texts: list[str], *, learn: bool) -> Any:
        """Return a row a text and a column a feature. The last column gathers features never seen."""
        terms: dict[str, int] = {}
        by_text = _table(map(_terms, paced(texts)), terms, learn=True)
        by_term = _table(map(_pieces, paced(terms)), self._features, learn=learn)
        return by_text[:, :-1] @ by_term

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


def _terms(text: str) -> list[str]:
    words = plain(text).split() if isinstance(text, str) else []
    return [*words, *map(" ".join, pairwise(words))]


def _pieces(term: str) -> list[str]:
    if " " in term:
        return [term]
    marked = f"<{term}>"
    return [marked, *(marked[start : start + _PIECE] for start in range(len(marked) - _PIECE + 1))]


def _table(rows: Iterable[list[str]], numbers: dict[str, int], *, learn: bool) -> Any:
    number = numbers.setdefault if learn else numbers.get
    columns, ends = array("i"), array("i", [0])
    for row in rows:
        columns.extend([number(name, len(numbers)) for name in row])
        ends.append(len(columns))
    cells = np.ones(len(columns), np.float32), np.array(columns), np.array(ends)
    return sparse.csr_array(cells, shape=(len(ends) - 1, len(numbers) + 1))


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
