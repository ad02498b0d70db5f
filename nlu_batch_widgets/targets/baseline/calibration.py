"""Turning the planes' scores into probabilities, checked on cases that the planes have not seen."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from ...frames import Array, repeat_numbers
from ..candidates import softmax_with_none
from .features import Matrix
from .svm import fit_planes

_FOLDS = 5
_ENOUGH_HELD_OUT = 1000
_MOST_HELD_OUT = 5000

# Where cross-validation on public training sets puts the sharpness. Starting from it keeps a few easy
# held-out cases from making every answer certain.
_USUAL_SHARPNESS = 6.0
_SPREAD_OF_LOG_SHARPNESS = 0.25

# "None of these" competes with the classes at this score, a little above the -1 of unfamiliar text.
_NONE_OF_THESE = -0.75
# A lone class has no rival to cancel the credit that it gets for a few shared letters.
_NOT_THE_LONE_CLASS = -0.25


def probabilities(scores: Array, sharpness: float) -> Array:
    """Return a softmax of each row. What it lacks of 1 is the chance that no class fits."""
    bar = _NONE_OF_THESE if scores.shape[1] > 1 else _NOT_THE_LONE_CLASS
    return softmax_with_none(sharpness * (scores.astype(np.float64) - bar))


def fit_sharpness(vectors: Matrix, classes: Array, class_count: int) -> float:
    """Return the sharpness at which the top probability best tells right answers from wrong ones.

    The vectors must be distinct within a class, or a held-out case would be known from its twin.
    """
    # The fewer cases a class has, the less its scores stand out: by half, with a single case.
    usual = _USUAL_SHARPNESS * (1 + 1 / float(np.median(np.bincount(classes))))
    folds = _folds(classes)
    if not folds or class_count == 1:
        return usual
    parts = []
    for held_out in folds:
        rest = np.delete(np.arange(len(classes)), held_out)
        parts.append(fit_planes(vectors[rest], classes[rest], class_count).scores(vectors[held_out]))
    scores = np.concatenate(parts)
    right = scores.argmax(axis=1) == classes[np.concatenate(folds)]

    def surprise(log_ratio: float) -> float:
        top = probabilities(scores, usual * np.exp(log_ratio)).max(axis=1)
        likelihood = np.log(np.where(right, top, 1 - top) + 1e-9).sum()
        return float((log_ratio / _SPREAD_OF_LOG_SHARPNESS) ** 2 / 2 - likelihood)

    best = minimize_scalar(surprise, bounds=(-2, 1), method="bounded", options={"xatol": 0.005})
    return float(usual * np.exp(best.x))


def _folds(classes: Array) -> list[Array]:
    """Return stratified sets of cases to hold out, as few as will do. None takes a class's only case."""
    shuffled = np.random.default_rng(0).permutation(len(classes))
    shuffled = shuffled[np.bincount(classes)[classes[shuffled]] > 1]
    fold = (repeat_numbers(classes[shuffled]) + classes[shuffled]) % _FOLDS
    folds: list[Array] = []
    for number in pd.unique(fold):
        if sum(map(len, folds)) < _ENOUGH_HELD_OUT:
            folds.append(shuffled[fold == number][:_MOST_HELD_OUT])
    return folds
