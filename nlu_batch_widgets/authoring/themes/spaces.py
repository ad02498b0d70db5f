"""Two ways to turn questions into vectors of length 1: by their wording, and by their meaning."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import scipy.sparse as sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from ...targets.semantic.models import Embedder

# Not \w, which would cut words at the vowel signs of Indian scripts.
WORD = r"""[^\s.,!?;:()"“”…，。？！、؟।]+"""
_WEIGHT_OF_WORDS = 0.7
_WEIGHT_OF_THE_UNIQUE = 0.3
_CHARACTERS_READ = 500


class Space(Protocol):
    sample: Any
    """The vectors of the questions that it was made from."""
    floor: float
    """A question less similar than this to every theme belongs to none."""
    refinements: int

    def vectors(self, texts: Sequence[str]) -> Any: ...


class Wording:
    floor = 0.08
    refinements = 3

    def __init__(self, texts: Sequence[str]) -> None:
        # One word is added so that no vocabulary can be empty.
        seen = [*_openings(texts), "x"]
        self._phrases = CountVectorizer(token_pattern=WORD, ngram_range=(1, 2), dtype=np.float32).fit(seen)
        words = CountVectorizer(token_pattern=WORD).fit(seen).get_feature_names_out()
        self._pieces = CountVectorizer(analyzer="char_wb", ngram_range=(2, 5), dtype=np.float32).fit(words)
        counts = self._counts(texts)
        self._weights = [TfidfTransformer(sublinear_tf=True, norm=None).fit(each) for each in counts]
        for weights, each in zip(self._weights, counts, strict=True):
            # What only one question has ties it to no other, and must not drown what does.
            weights.idf_ = weights.idf_ * np.where(each.getnnz(axis=0) > 1, 1, _WEIGHT_OF_THE_UNIQUE)
        self.sample = self._weighted(counts)

    def vectors(self, texts: Sequence[str]) -> Any:
        return self._weighted(self._counts(texts))

    def _counts(self, texts: Sequence[str]) -> list[Any]:
        """Cutting each different word into pieces once is many times faster than cutting every text."""
        openings, words = _openings(texts), CountVectorizer(token_pattern=WORD, dtype=np.float32)
        used = words.fit_transform([*openings, "x"])[:-1]
        return [
            used @ self._pieces.transform(words.get_feature_names_out()),
            self._phrases.transform(openings),
        ]

    def _weighted(self, counts: list[Any]) -> Any:
        pieces, phrases = (
            normalize(weights.transform(each)) for weights, each in zip(self._weights, counts, strict=True)
        )
        return normalize(sparse.hstack([pieces, phrases * _WEIGHT_OF_WORDS], format="csr", dtype=np.float32))


class Meaning:
    floor = 0.15
    refinements = 0

    def __init__(self, texts: Sequence[str], embedder: Embedder) -> None:
        self._embedder = embedder
        vectors = embedder.vectors(_openings(texts))
        # What all of a bot's questions share, such as being about banking, tells none apart.
        self._shared = vectors.sum(axis=0) / (len(vectors) + 20)
        self.sample = normalize(vectors - self._shared)

    def vectors(self, texts: Sequence[str]) -> Any:
        return normalize(self._embedder.vectors(_openings(texts)) - self._shared)


def _openings(texts: Sequence[str]) -> list[str]:
    return [text[:_CHARACTERS_READ] for text in texts]
