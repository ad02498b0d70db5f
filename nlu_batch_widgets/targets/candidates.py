"""What the built-in models share: checking their input, and ranking the candidate intents."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from ..frames import Array
from ..phrasing import quoted
from ..suite import Suite

Ranking = list[tuple[str, float]]

TEXTS_AT_ONCE = 4096
"""Bounds the memory that scores and features take, however long the list."""

_RANKED = 5


def batches(texts: object) -> list[list[str]]:
    """Return what `predict` was given in short lists, or raise a TypeError if it is not texts."""
    if isinstance(texts, str):
        raise TypeError(f"predict takes a list of texts, and got one text. Use predict([{quoted(texts)}]).")
    if isinstance(texts, bytes | Mapping | pd.DataFrame) or not isinstance(texts, Iterable):
        hint = " To test a suite, use run_suite(suite, model)." if isinstance(texts, Suite) else ""
        raise TypeError(f"predict takes a list of texts, and got a {type(texts).__name__}.{hint}")
    checked = list(texts)
    for position, text in enumerate(checked):
        if not isinstance(text, str):
            raise TypeError(f"predict takes a list of texts, and item {position} is {quoted(text)}.")
    return [checked[start : start + TEXTS_AT_ONCE] for start in range(0, len(checked), TEXTS_AT_ONCE)]


def softmax_with_none(logits: Array) -> Array:
    """Return a softmax of each row, in which "none of these" takes part at a logit of 0."""
    highest = logits.max(axis=1, keepdims=True, initial=0)
    odds = np.exp(logits - highest)
    return np.asarray(odds / (odds.sum(axis=1, keepdims=True) + np.exp(-highest)))


def rankings(intents: Sequence[str], chances: Array, is_understood: Array) -> list[Ranking]:
    """Return each row's likeliest intents, best first; none for a text that was not understood."""
    ranked = min(_RANKED, len(intents))
    best = np.sort(np.argpartition(-chances, ranked - 1, axis=1)[:, :ranked], axis=1)
    order = np.argsort(-np.take_along_axis(chances, best, axis=1), axis=1, kind="stable")
    best = np.take_along_axis(best, order, axis=1)
    names = np.array(intents, dtype=object)[best].tolist()
    confidences = np.take_along_axis(chances, best, axis=1).tolist()
    return [
        list(zip(row_names, row_confidences, strict=True)) if known else []
        for row_names, row_confidences, known in zip(names, confidences, is_understood.tolist(), strict=True)
    ]
