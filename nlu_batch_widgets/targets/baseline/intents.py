"""The intent classifier: utterances in, the likeliest intents with their probabilities out."""

from collections.abc import Sequence

import numpy as np

from .calibration import fit_sharpness, probabilities
from .features import Features
from .svm import fit_planes
from .words import words

Ranking = list[tuple[str, float]]

_RANKED = 5


class IntentClassifier:
    """Learns from pairs of a text and its intent."""

    def __init__(self, labelled: Sequence[tuple[str, str]]) -> None:
        self.names = tuple(dict.fromkeys(intent for _, intent in labelled))
        numbers = {name: number for number, name in enumerate(self.names)}
        # Repeats teach nothing new, and would make held-out cases look easier than they are.
        distinct = {(" ".join(words(text)), intent): text for text, intent in labelled}
        classes = np.array([numbers[intent] for _, intent in distinct])
        self._features = Features()
        vectors = self._features.learn(list(distinct.values()))
        self._sharpness = fit_sharpness(vectors, classes, len(self.names))
        self._planes = fit_planes(vectors, classes, len(self.names))

    def rank(self, texts: Sequence[str]) -> list[Ranking]:
        """Return each text's best intents, best first; none if it has nothing in common with training."""
        vectors = self._features.vectors(texts)
        chances = probabilities(self._planes.scores(vectors), self._sharpness)
        ranked = min(_RANKED, len(self.names))
        best = np.sort(np.argpartition(-chances, ranked - 1, axis=1)[:, :ranked], axis=1)
        order = np.argsort(-np.take_along_axis(chances, best, axis=1), axis=1, kind="stable")
        best = np.take_along_axis(best, order, axis=1)
        names = np.array(self.names, dtype=object)[best].tolist()
        confidences = np.take_along_axis(chances, best, axis=1).tolist()
        familiar = np.diff(vectors.indptr).tolist()
        return [
            list(zip(row_names, row_confidences, strict=True)) if known else []
            for row_names, row_confidences, known in zip(names, confidences, familiar, strict=True)
        ]
