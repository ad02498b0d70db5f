"""What choosing a threshold is worth on cases that had no say in the choice."""

from typing import NamedTuple

import numpy as np

from ...frames import Array
from .goals import Goal, choose
from .ladder import Kind, Ladder, tally

FOLDS = 10
_MOST_ROUNDS = 5
_CASES_IN_ALL_ROUNDS = 20_000
_TWO_SIDED_95 = 1.959963984540054


class HeldOut(NamedTuple):
    counts: Array
    """The number of each `Kind`, when every case meets a threshold that was chosen without it."""
    gain: float
    """The cost saved for each case. At equal costs, that is the accuracy gained."""
    margin: float
    """Half the gain's 95% interval."""
    declined: Array
    """The positions of the cases that most deals declined."""


def held_out(ladder: Ladder, kinds: Array, groups: Array, goal: Goal, ceiling: float, seed: int) -> HeldOut:
    """Cross-validate `choose`. Cases of one group share a fold, and a small suite is dealt several times."""
    random, size = np.random.default_rng(seed), int(groups.max()) + 1
    rounds = min(max(_CASES_IN_ALL_ROUNDS // len(kinds), 1), _MOST_ROUNDS)
    declined = np.zeros(len(ladder.case))
    for _ in range(rounds):
        fold_of = (random.permutation(size) % FOLDS).astype(np.int8)[groups]
        rung_folds = fold_of[ladder.case]
        for fold in range(FOLDS):
            rest = ladder.part(rung_folds != fold, ladder.totals - tally(kinds[fold_of == fold]))
            below = ladder.below(choose(rest, goal, ceiling))
            declined[:below] += rung_folds[:below] == fold
    declined /= rounds
    lost, won = (np.bincount(kind, declined, len(Kind)) for kind in (ladder.kept, ladder.cut))
    prices = goal.cost(np.eye(len(Kind)))
    saved = np.bincount(groups[ladder.case], declined * (prices[ladder.kept] - prices[ladder.cut]), size)
    members = np.bincount(groups, kinds != Kind.UNSCORED.value, size)
    gain = saved.sum() / members.sum()
    spread = np.linalg.norm(saved - gain * members) / members.sum()
    margin = float(_TWO_SIDED_95 * spread)
    return HeldOut(ladder.totals - lost + won, float(gain), margin, ladder.case[declined > 0.5])
