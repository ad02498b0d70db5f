"""Decides which of a suite's names and a bot's names are the same name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..frames import Array, Column, folded

# pandas writes class numbers as 3.0 in a column where one is missing.
_WHOLE_NUMBER = re.compile(r"^(-?\d+)\.0$")


class Coded(NamedTuple):
    names: list[str]
    """Each name once: as the suite first spells it, else as the bot does."""
    expected: list[Array]
    said: list[Array]


def code_names(expected: Sequence[Column], said: Sequence[Column], none: Collection[str] = ()) -> Coded:
    """Number the names in the suite's columns and the bot's alike.

    Outer spaces and letter case don't count, except between names that the bot itself tells apart by case.
    A missing name gets -1, and one that is in `none` once folded gets `len(names)`.
    """
    factorized = [pd.factorize(column) for column in (*expected, *said)]
    spellings = [distinct.tolist() for _, distinct in factorized]
    bot_names = set(map(_exact, set().union(*spellings[len(expected) :])))
    twins = {key for key, count in Counter(map(folded, bot_names)).items() if count > 1}

    identities: dict[str, str] = {}
    shown: dict[str, str] = {}
    for name in dict.fromkeys(chain.from_iterable(spellings)):
        if (key := folded(name)) not in none:
            identities[name] = _exact(name) if key in twins else _WHOLE_NUMBER.sub(r"\1", key)
            shown.setdefault(identities[name], name.strip())
    numbers = {key: number for number, key in enumerate(shown)}
    number_of = {name: numbers[key] for name, key in identities.items()}
    codes = [
        np.array([*(number_of.get(name, len(shown)) for name in names), -1])[positions]
        for (positions, _), names in zip(factorized, spellings, strict=True)
    ]
    return Coded(list(shown.values()), codes[: len(expected)], codes[len(expected) :])


def _exact(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())
