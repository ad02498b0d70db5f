"""`cross_validate`: a run for a team that has training data and no tests."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..errors import SuiteError, TargetError
from ..frames import Array, folded, where
from ..identity import conversations
from ..phrasing import counted, listed, quoted
from ..run import Run
from ..running import run_suite
from ..running.plans import Relay
from ..suite import Suite
from .likeness import near_groups

FOLDS = 5


def cross_validate(
    suite: Suite, trainer: Any = None, *, folds: int = FOLDS, seed: int = 0, **running: Any
) -> Run:
    """Answer each case with a model that was trained on the other folds, and return that as one run.

    Every fold gets its share of each intent. Near-duplicates, and the turns of a conversation, share a fold.

    Args:
        trainer: A function from a training `Suite` to anything that `run_suite` takes, or a scikit-learn
            estimator of texts, which is cloned and fitted. By default `Baseline`. Folds go one at a time,
            so the function may train and deploy a live bot.
        running: As in `run_suite`.
    """
    if not isinstance(suite, Suite):
        raise TypeError(f"The suite must be a Suite, from load_suite, not a {type(suite).__name__}.")
    suite.require_labels()
    return run_suite(suite, in_folds(trainer, folds=folds, seed=seed), **running)


def in_folds(trainer: Any = None, *, folds: int = FOLDS, seed: int = 0, name: str = "") -> Relay:
    """Return the target that cross-validates whatever suite it is run on."""
    if not isinstance(folds, Integral) or folds < 2:
        raise ValueError(f"folds must be a whole number from 2 up, not {quoted(folds)}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"seed must be a whole number from 0 up, not {quoted(seed)}.")
    train = _training(trainer)

    def legs(suite: Suite) -> Iterator[tuple[str, Array, Callable[[], Any]]]:
        numbers = fold_numbers(suite, folds, seed)
        _check_teachable(suite, numbers)
        for fold in np.unique(numbers):
            held_out = numbers == fold
            yield f"Fold {fold + 1} of {folds}", held_out, partial(train, suite.take(where(~held_out)))

    model = "Baseline" if trainer is None else getattr(trainer, "__name__", type(trainer).__name__)
    return Relay(name or f"{model}, {folds}-fold cross-validation", legs)


def fold_numbers(suite: Suite, folds: int = FOLDS, seed: int = 0) -> Array:
    """Return each case's fold, from 0."""
    groups = _groups(suite)
    _, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
    classes = _classes(suite)[firsts]
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    fold_of_group, totals, of_class, last_class = np.empty(len(sizes), int), [0] * folds, [0] * folds, None
    # Large groups go first, so that small ones can even out what they leave.
    order = np.lexsort((shuffled, -sizes, classes))
    for group, size, own_class in zip(
        order.tolist(), sizes[order].tolist(), classes[order].tolist(), strict=True
    ):
        if own_class != last_class:
            of_class, last_class = [0] * folds, own_class
        fold = fold_of_group[group] = min(zip(of_class, totals, range(folds), strict=True))[2]
        of_class[fold] += size
        totals[fold] += size
    return fold_of_group[groups]


def _groups(suite: Suite) -> Array:
    alike = pd.factorize(np.asarray(near_groups(suite.cases["text"])))[0]
    links = [(alike[turns[0]], alike[turn]) for turns in conversations(suite.cases) for turn in turns[1:]]
    if not links:
        return alike
    graph = coo_array((np.ones(len(links), bool), np.transpose(links)), shape=(alike.max() + 1,) * 2)
    return np.asarray(connected_components(graph, directed=False)[1][alike])


def _classes(suite: Suite) -> Array:
    """A case is stratified by its intent or, with none, by its expected answer."""
    codes, names = pd.factorize(_labels(suite), use_na_sentinel=False)
    keys = ["" if suite.means_no_intent(name) else folded(name) for name in map(str, names)]
    return np.asarray(pd.factorize(np.array(keys, object))[0][codes])


def _labels(suite: Suite) -> "pd.Series[Any]":
    intents = suite.cases["intent"]
    return intents.fillna(suite.cases["expected_response"]) if suite.tests_answers else intents


def _check_teachable(suite: Suite, numbers: Array) -> None:
    if len(np.unique(numbers)) < 2:
        raise SuiteError(
            f"The suite {quoted(suite.name)} needs two different utterances to be cross-validated."
        )
    cases = pd.DataFrame({"class": _classes(suite), "fold": numbers, "label": _labels(suite).to_numpy()})
    classes = cases.dropna().groupby("class").agg(folds=("fold", "nunique"), label=("label", "first"))
    if lone := classes["label"][classes["folds"] == 1].tolist():
        warnings.warn(
            f"No model can learn {counted(len(lone), 'label')} and be tested on it too, as each has just one "
            f"example, apart from near-copies: {listed(map(quoted, lone), 5)}. Those cases count as wrong.",
            stacklevel=1,
        )


def _training(trainer: Any) -> Callable[[Suite], Any]:
    if trainer is None:
        return _baseline
    if hasattr(trainer, "fit") and not isinstance(trainer, type):
        return partial(_fitted, trainer)
    if not callable(trainer):
        raise TargetError(
            f"{quoted(trainer)} can't be trained. Give a function from a training suite to a model, such as "
            "Baseline itself, or a scikit-learn pipeline."
        )
    return trainer  # type: ignore[no-any-return]


def _baseline(train: Suite) -> Any:
    from ..targets.baseline import Baseline

    return Baseline(train)


def _fitted(estimator: Any, train: Suite) -> Any:
    from sklearn.base import clone

    labelled = train.cases.dropna(subset="intent")
    return clone(estimator).fit(labelled["text"].tolist(), labelled["intent"].tolist())
