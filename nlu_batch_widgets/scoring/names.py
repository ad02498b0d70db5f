"""Decides which of a suite's names and a bot's names are the same name."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..frames import Array, Column, folded


class Coded(NamedTuple):
    names: list[str]
    """Each name once: as the suite first spells it, else as the bot does."""
    expected: list[Array]
    said: list[Array]


def code_names(
    expected: Sequence[Column], said: Sequence[Column], means_none: Callable[[str], bool] = lambda _: False
) -> Coded:
    """Number the names in the suite's columns and the bot's alike.

    Outer spaces and letter case don't count, except between names that the bot itself tells apart by case.
    A missing name gets -1, and one that means "none" gets `len(names)`.
    """
    factorized = [pd.factorize(column) for column in (*expected, *said)]
    spellings = [distinct.tolist() for _, distinct in factorized]
    bot_names = {name.strip() for names in spellings[len(expected) :] for name in names}
    twins = {key for key, count in Counter(map(folded, bot_names)).items() if count > 1}

    def identity(name: str) -> str:
        return name.strip() if folded(name) in twins else folded(name)

    shown: dict[str, str] = {}
    for names in spellings:
        for name in names:
            if not means_none(name):
                shown.setdefault(identity(name), name.strip())
    numbers = {key: number for number, key in enumerate(shown)}
    codes = [
        np.array([*(numbers.get(identity(name), len(shown)) for name in names), -1])[positions]
        for (positions, _), names in zip(factorized, spellings, strict=True)
    ]
    return Coded(list(shown.values()), codes[: len(expected)], codes[len(expected) :])
