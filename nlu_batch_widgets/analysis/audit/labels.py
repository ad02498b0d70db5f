"""A suite and its training data with their intents numbered alike, as scoring would match them."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...frames import Array, exploded, folded, nonempty, plain, texts
from ...identity import utterance_keys
from ...scoring.names import code_names
from ...suite import Suite
from ..likeness import spelling


class Side(NamedTuple):
    """The tests, or the training data. Each field has an item a case."""

    texts: list[str]
    keys: Array
    """Equal where the words and the context are: parent intents and earlier turns."""
    first: Array
    """The number of the first acceptable intent, or -1."""
    accepted: list[frozenset[int]]
    stands_alone: Array
    """Whether the text is all that the bot has to go on."""


class Labels:
    def __init__(self, suite: Suite, train: Suite, declared: Collection[str]) -> None:
        owners, others = exploded(suite.cases["other_intents"])
        train_owners, train_others = exploded(train.cases["other_intents"])
        no_intent = set(map(folded, (*suite.none_intents, *train.none_intents)))
        coded = code_names(
            [suite.cases["intent"], others],
            [train.cases["intent"], train_others, texts(list(declared))],
            no_intent,
        )
        self.none = len(coded.names)
        """The number that stands for "no intent"."""
        spelled = (name for name in suite.intent_names if folded(name) in no_intent)
        self.names = [*coded.names, next(spelled, next(iter(suite.none_intents), "None"))]
        self.tests = _side(suite, coded.expected[0], owners, coded.expected[1])
        self.train = _side(train, coded.said[0], train_owners, coded.said[1])
        self.known = set(np.concatenate(coded.said).tolist()) - {-1, self.none}
        """The intents that the bot has. Empty if nothing says."""

    def spelled(self, intents: Collection[int]) -> str:
        return " | ".join(self.names[intent] for intent in sorted(intents))


def _side(suite: Suite, first: Array, owners: Array, others: Array) -> Side:
    written = [text or "" for text in plain(suite.cases["text"])]
    cases = suite.cases.reset_index(drop=True)
    keys = utterance_keys(cases.assign(text=texts(list(map(spelling.plain, written)))))
    alone = {intent: frozenset({intent} - {-1}) for intent in pd.unique(first).tolist()}
    accepted = [alone[intent] for intent in first.tolist()]
    for owner, intent in zip(owners.tolist(), others.tolist(), strict=True):
        accepted[owner] |= {intent}
    stands_alone = np.ones(len(suite), bool)
    stands_alone[nonempty(cases["parent_intents"])] = False
    stands_alone[list(suite.earlier_turns())] = False
    return Side(written, keys, first, accepted, stands_alone)
