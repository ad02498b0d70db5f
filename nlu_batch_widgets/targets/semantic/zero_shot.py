"""Intents from their names and descriptions alone."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import regex

from ...errors import TargetError
from ...frames import folded
from ...phrasing import counted, quoted
from ...prediction import Prediction
from ...suite import NONE_INTENTS
from ..candidates import batches, rankings, softmax_with_none
from .models import EMBEDDING_MODEL, Embedder, Source

# At these, mean confidence is near accuracy on public training sets.
_SHARPNESS = 20.0
_NONE_OF_THESE = 0.25

_WORD_BREAK = regex.compile(r"[_./:\-]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")


class ZeroShot:
    """Picks the intent whose name and description are closest in meaning to the utterance.

    Args:
        intents: Their names, or a mapping of each name to a description, which may be empty. Names that
            mean "no intent" are left out: a text like none of the others gets a low confidence.
        model: An embedding model's name on the Hugging Face hub, or its folder.

    Raises:
        TargetError: If there is no intent, or the model can't be loaded.
    """

    intents: tuple[str, ...]

    def __init__(
        self, intents: Iterable[str] | Mapping[str, str | None], *, model: Source = EMBEDDING_MODEL
    ) -> None:
        described = _described(intents)
        self.intents = tuple(described)
        self._embedder = Embedder(model, "ZeroShot")
        self.name = f"Zero-shot with {self._embedder.name}"
        names = [" ".join(_WORD_BREAK.sub(" ", name).lower().split()) or name for name in described]
        # A bare name is unlike anything that people say, so a description, or else a sentence, joins it.
        sentences = [
            description or f"I have a question about {name}"
            for name, description in zip(names, described.values(), strict=True)
        ]
        meanings = self._embedder.vectors(names) + self._embedder.vectors(sentences)
        self._meanings = meanings / np.linalg.norm(meanings, axis=1, keepdims=True)

    def __repr__(self) -> str:
        return f"<{self.name}: {counted(len(self.intents), 'intent')}>"

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """Return a prediction for each text, with its five likeliest intents. A blank text gets none."""
        predictions = []
        for batch in batches(texts):
            vectors = self._embedder.vectors(batch)
            likeness = (vectors @ self._meanings.T).astype(np.float64)
            chances = softmax_with_none(_SHARPNESS * (likeness - _NONE_OF_THESE))
            for ranking in rankings(self.intents, chances, np.count_nonzero(vectors, axis=1) > 0):
                intent, confidence = ranking[0] if ranking else (None, 0.0)
                predictions.append(Prediction(intent, confidence, ranking=ranking))
        return predictions


def _described(intents: object) -> dict[str, str]:
    usage = 'ZeroShot takes intent names, as in ["refund", "greet"], or a mapping of names to descriptions'
    if isinstance(intents, str | bytes) or not isinstance(intents, Iterable):
        raise TypeError(f"{usage}, and got {quoted(intents)}. A suite's are suite.intent_names.")
    described: dict[str, str] = {}
    no_intent = set(map(folded, NONE_INTENTS))
    pairs = intents.items() if isinstance(intents, Mapping) else ((name, None) for name in intents)
    for name, description in pairs:
        if not isinstance(name, str) or not name.strip():
            raise TypeError(f"{usage}, and one name is {quoted(name)}.")
        if not isinstance(description, str | None):
            raise TypeError(f"{usage}, and the description of {quoted(name)} is {quoted(description)}.")
        if folded(name) not in no_intent:
            described[name] = (description or "").strip()
    if not described:
        raise TargetError(f"{usage}, and got no intent to choose.")
    return described
