"""Finds the same case in two suites, and the cases that are one observation."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...frames import Array, Column, repeat_numbers, rows_of_cases, taken, where
from ...identity import conversations, text_hashes
from ...run import Run
from ...suite import Suite

_ODD = np.uint64(0xD6E8FEB86659FD93)
_EXPECTATIONS = (
    "intent",
    "other_intents",
    "traits",
    "expected_response",
    "keywords",
    "expected_capabilities",
)


def partners(suite: Suite, keys: Array, other: Suite, other_keys: Array) -> Array:
    """Return, for each case of `suite`, its position in `other`, or -1.

    The text and context must always agree, so an id only chooses among repeats. That makes ids that are
    mere row numbers harmless.
    """
    ids, other_ids = suite.cases["id"], other.cases["id"]
    if np.array_equal(keys, other_keys) and ids.equals(other_ids):
        return np.arange(len(keys))
    found = _matched(keys + text_hashes(ids) * _ODD, other_keys + text_hashes(other_ids) * _ODD)
    is_free = np.ones(len(other_keys), bool)
    is_free[found[found >= 0]] = False
    left, free = where(found < 0), where(is_free)
    found[left] = np.append(free, -1)[_matched(keys[left], other_keys[free])]
    return found


def _matched(keys: Array, other_keys: Array) -> Array:
    """The nth repeat of a key goes with its nth repeat among the others."""
    ours, theirs = (each + repeat_numbers(each).astype(np.uint64) * _ODD for each in (keys, other_keys))
    return np.asarray(pd.Index(theirs).get_indexer(pd.Index(ours)))


def observations(suite: Suite) -> Array:
    """Number the cases from 0 with no gap, giving one number to all the turns of a conversation."""
    numbers = np.arange(len(suite))
    for turns in (talks := conversations(suite.cases)):
        numbers[turns] = turns[0]
    return np.asarray(pd.factorize(numbers)[0]) if talks else numbers


def moved_to(suite: Suite, run: Run, partner: Array) -> Run:
    """Return what a run said, as a run of another suite. A case with no partner has not been asked."""
    if len(run) == len(suite) and np.array_equal(partner, np.arange(len(run))):
        return replace(run, suite=suite)
    paired = partner >= 0
    places = where(paired)

    def renumbered(frame: pd.DataFrame) -> pd.DataFrame:
        rows = rows_of_cases(frame, partner[places], len(run))
        return rows.assign(case=places[rows["case"].to_numpy()])

    return replace(
        run,
        suite=suite,
        # A stand-in's row is never read, and taking one is far quicker than making a blank one.
        predictions=taken(run.predictions, np.where(paired, partner, partner.max())).assign(asked=paired),
        entities=renumbered(run.entities),
        rankings=renumbered(run.rankings),
        judgements=renumbered(run.judgements),
    )


def relabelled(suite: Suite, other: Suite, partner: Array) -> Array:
    """Say which cases of `suite` expect something else than their partners do."""
    in_step = len(suite) == len(other) and np.array_equal(partner, np.arange(len(suite)))
    differs = np.zeros(len(suite), bool)
    if not (in_step and suite.entities.equals(other.entities)):
        differs |= _label_hashes(suite) != _label_hashes(other)[partner]
    for name in _EXPECTATIONS:
        if (
            name in suite.cases
            and name in other.cases
            and not (in_step and suite.cases[name].equals(other.cases[name]))
        ):
            differs |= _comparable(suite.cases[name]) != _comparable(other.cases[name])[partner]
    return np.asarray(differs & (partner >= 0))


def _comparable(column: Column) -> Array:
    return column.to_numpy() if column.dtype == object else text_hashes(column)


def _label_hashes(suite: Suite) -> Array:
    """Return a number for each case's entity labels, in whatever order they are."""
    labels, sums = suite.entities, np.zeros(len(suite), np.uint64)
    hashes = np.zeros(len(labels), np.uint64)
    for name in ("name", "value", "role"):
        codes, distinct = pd.factorize(labels[name], use_na_sentinel=False)
        hashes = hashes * _ODD + text_hashes(pd.Series(distinct))[codes]
    for name in ("start", "end"):
        hashes = pd.util.hash_array(hashes + labels[name].fillna(-1).to_numpy(np.int64).view(np.uint64))
    np.add.at(sums, labels["case"].to_numpy(), hashes)
    return sums
