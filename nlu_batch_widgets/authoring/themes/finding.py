"""Themes are found in a sample of the different questions, and the others then join the nearest."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...errors import SuiteError
from ...formats.source import Readable
from ...frames import Array, plain, where
from ...suite import Suite
from ...targets.semantic.models import Source, chosen_embedder
from ..logs import Log, load_log
from .grouping import UNGROUPED, centres, grouped, nearest
from .naming import names_of
from .spaces import Meaning, Space, Wording
from .themes import Themes

Progress = Callable[[str, float | None], None]

_SAMPLE = 8_000
_MOST_EMBEDDED = 48_000
_AT_ONCE = 10_000
_EXAMPLES = 3
_OFTEN = 3


def find_themes(
    source: Log | Suite | Readable,
    *,
    semantic: bool | Source = False,
    unsuccessful: bool = False,
    seed: int = 0,
    progress: Progress = lambda step, fraction: None,
    **reading: Any,
) -> Themes:
    """Group users' questions by what they are about, and name each group. No language model is asked.

    Args:
        source: A log, a suite, or anything that `load_log` reads with the options in `reading`.
        semantic: Group by meaning, with the `semantic` extra. It may be a model's name or folder.
        unsuccessful: Group only the turns that were not successful.
        seed: The same seed gives the same themes.
        progress: Is told what is being done and, if that is known, how far along it is.
    """
    embedder = chosen_embedder(semantic or False, "Grouping by meaning")
    if isinstance(source, Suite):
        source = source.cases[["text"]]
    log = source if isinstance(source, Log) else load_log(source, **reading)
    questions = log.questions(_unsuccessful(log) if unsuccessful else None)
    random = np.random.default_rng(seed)
    # A question's chance of being in the sample grows with how often it was asked.
    order = np.argsort(random.exponential(size=len(questions)) / questions["count"].to_numpy())
    texts, counts = plain(questions["text"].take(order)), questions["count"].to_numpy()[order]
    sample = texts[:_SAMPLE]
    progress("Comparing the questions…", None)
    space: Space = Meaning(sample, embedder) if embedder else Wording(sample)
    groups = _with_favourites(grouped(space, random), counts[:_SAMPLE])
    groups, fits = _placed(texts, groups, space, progress)
    groups = _largest_first(groups, counts)
    progress("Naming the themes…", None)
    ranked = pd.DataFrame({"group": groups, "fit": fits * (1 + 0.1 * np.log(counts))})[: len(sample)]
    best = ranked[ranked["group"] != UNGROUPED].sort_values("fit", ascending=False, kind="stable")
    examples = [tuple(texts[at] for at in rows.index[:_EXAMPLES]) for _, rows in best.groupby("group")]
    names = names_of(sample, groups[: len(sample)], [each[0] for each in examples])
    return Themes.of(log, questions.assign(theme=groups[np.argsort(order)] + 1), names, examples)


def _unsuccessful(log: Log) -> Array:
    if log.rule is None:
        raise SuiteError(
            f"{log.name} has no intent, confidence or outcome that tells which turns went wrong."
        )
    if log.turns["successful"].all():
        raise SuiteError(f"Every turn of {log.name} was successful. Group all of them instead.")
    return where(~log.turns["successful"])


def _with_favourites(groups: Array, counts: Array) -> Array:
    """A question like no other is a theme by itself if it is asked often. Return groups numbered from 0."""
    groups = groups.copy()
    members = where(groups != UNGROUPED)
    groups[members[np.bincount(groups[members])[groups[members]] < 2]] = UNGROUPED
    favourites = where((groups == UNGROUPED) & (counts >= max(_OFTEN, counts.sum() / 200)))
    groups[favourites] = groups.max() + 1 + np.arange(len(favourites))
    return np.unique(np.append(groups, UNGROUPED), return_inverse=True)[1][:-1] - 1


def _placed(texts: Sequence[str], groups: Array, space: Space, progress: Progress) -> tuple[Array, Array]:
    """Return the group of every question, and how near it is to a group's centre."""
    middles = centres(space.sample, groups)
    parts = [(groups, nearest(space.sample, middles, space.floor)[1])]
    for start in range(len(groups), len(texts), _AT_ONCE):
        progress("Placing the other questions…", start / len(texts))
        if start >= _MOST_EMBEDDED and isinstance(space, Meaning):
            # A model would need hours for a million questions, so the rarest are placed by their wording.
            space = Wording(texts[: len(groups)])
            middles = centres(space.sample, groups)
        parts.append(nearest(space.vectors(texts[start : start + _AT_ONCE]), middles, space.floor))
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


def _largest_first(groups: Array, counts: Array) -> Array:
    sizes = np.bincount(groups + 1, counts)[1:]
    return np.append(np.argsort(np.argsort(-sizes, kind="stable")), UNGROUPED)[groups]
