"""Decides which of a suite's names and a bot's names are the same name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..frames import Array, Column, folded

# pandas writes class numbers as 3.0 in a column where one is missing.
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0")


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
    factorized = [_factorized(column) for column in (*expected, *said)]
    spellings = [distinct for _, distinct in factorized]
    keys = {name: folded(name) for name in dict.fromkeys(chain.from_iterable(spellings))}
    bot_names = {_exact(name): keys[name] for name in set().union(*spellings[len(expected) :])}
    twins = {key for key, count in Counter(bot_names.values()).items() if count > 1}

    identities: dict[str, str] = {}
    shown: dict[str, str] = {}
    for name, key in keys.items():
        if key not in none:
            whole_number = _WHOLE_NUMBER.fullmatch(key)
            identities[name] = _exact(name) if key in twins else whole_number[1] if whole_number else key
            shown.setdefault(identities[name], name.strip())
    numbers = {key: number for number, key in enumerate(shown)}
    number_of = dict.fromkeys(keys, len(shown)) | {name: numbers[key] for name, key in identities.items()}
    codes = [np.array([*map(number_of.get, names), -1]).take(positions) for positions, names in factorized]
    return Coded(list(shown.values()), codes[: len(expected)], codes[len(expected) :])


def _factorized(column: Column) -> tuple[Array, list[str]]:
    if not len(column):
        return np.zeros(0, np.intp), []
    positions, distinct = column.array.factorize()
    return positions, np.asarray(distinct, object).tolist()


def _exact(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())
