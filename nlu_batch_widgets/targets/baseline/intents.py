"""The intent classifier: utterances in, the likeliest intents with their probabilities out."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..candidates import Ranking, rankings
from ..semantic.models import Embedder
from .calibration import fit_sharpness, probabilities
from .features import Features, Matrix
from .svm import fit_planes
from .words import words

# What an embedding adds to a vector's squared length. The wording has the rest.
_SHARE_OF_MEANING = 0.6


class IntentClassifier:
    """Learns from pairs of a text and its intent."""

    def __init__(self, labelled: Sequence[tuple[str, str]], embedder: Embedder | None = None) -> None:
        self._embedder = embedder
        self.names = tuple(dict.fromkeys(intent for _, intent in labelled))
        numbers = {name: number for number, name in enumerate(self.names)}
        # Repeats teach nothing new, and would make held-out cases look easier than they are.
        distinct = {(" ".join(words(text)), intent): text for text, intent in labelled}
        classes = np.array([numbers[intent] for _, intent in distinct])
        self._features = Features()
        texts = list(distinct.values())
        vectors = self._with_meaning(self._features.learn(texts), texts)
        self._sharpness = fit_sharpness(vectors, classes, len(self.names))
        self._planes = fit_planes(vectors, classes, len(self.names))

    def rank(self, texts: Sequence[str]) -> list[Ranking]:
        """Return each text's best intents, best first; none if it has nothing in common with training."""
        vectors = self._with_meaning(self._features.vectors(texts), texts)
        chances = probabilities(self._planes.scores(vectors), self._sharpness)
        return rankings(self.names, chances, np.diff(vectors.indptr) > 0)

    def _with_meaning(self, wording: Matrix, texts: Sequence[str]) -> Matrix:
        if self._embedder is None:
            return wording
        meaning = sparse.csr_matrix(self._embedder.vectors(texts))
        blocks = [wording * (1 - _SHARE_OF_MEANING) ** 0.5, meaning * _SHARE_OF_MEANING**0.5]
        return sparse.hstack(blocks, format="csr")
