"""The training utterances, by the names that a report gives their intents and entities."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...frames import Array, Column
from ...scoring import NO_INTENT
from ...scoring.names import code_names
from ...suite import Suite
from ..likeness import Neighbours

SHOWN = 3
_NOBODY = np.empty(0, np.int64)


class Example(NamedTuple):
    position: int
    """Its row in the training suite."""
    text: str
    intent: str | None
    similarity: float


class Examples:
    def __init__(self, train: Suite) -> None:
        self.train = train
        self.index = Neighbours(train.cases["text"])
        self._by_intent = _rows_by_name(train.cases["intent"])
        self._by_entity = _rows_by_name(train.entities["name"])

    def of_intents(self, names: Iterable[str], tests: Suite) -> dict[str, Array]:
        """Return the positions of each intent's examples. Names are matched as they are in scoring."""
        none = {
            name
            for name in self._by_intent
            if tests.means_no_intent(name) or self.train.means_no_intent(name)
        }
        in_scope = {name: rows for name, rows in self._by_intent.items() if name not in none}
        return _matched(names, in_scope) | {NO_INTENT: _together(self._by_intent[name] for name in none)}

    def of_entities(self, names: Iterable[str]) -> dict[str, Array]:
        """Return, for each label of each entity, the position of its example."""
        owners = self.train.entities["case"].to_numpy()
        return {name: owners[rows] for name, rows in _matched(names, self._by_entity).items()}

    def nearest(self, text: str, within: Array | None) -> list[Example]:
        """Return the few examples most like a text: of those at these positions, or of all."""
        within = np.arange(len(self.train)) if within is None else np.unique(within)
        return self.best(self.index.similarities([text], within)[0], within)

    def best(self, similarities: Array, within: Array) -> list[Example]:
        texts, intents = self.train.cases["text"], self.train.cases["intent"]
        places = np.argsort(-similarities, kind="stable")[:SHOWN]
        return [
            Example(row, texts.iat[row], None if pd.isna(intents.iat[row]) else intents.iat[row], alike)
            for row, alike in zip(within[places].tolist(), similarities[places].tolist(), strict=True)
            if alike > 0
        ]


def _rows_by_name(names: Column) -> dict[str, Array]:
    return {str(name): np.asarray(rows) for name, rows in names.groupby(names).indices.items()}


def _matched(names: Iterable[str], rows: dict[str, Array]) -> dict[str, Array]:
    wanted = list(names)
    coded = code_names([pd.Series(list(rows), dtype="str")], [pd.Series(wanted, dtype="str")])
    spellings: dict[int, list[Array]] = {}
    for code, found in zip(coded.expected[0].tolist(), rows.values(), strict=True):
        spellings.setdefault(code, []).append(found)
    codes = zip(wanted, coded.said[0].tolist(), strict=True)
    return {name: _together(spellings.get(code, ())) for name, code in codes}


def _together(parts: Iterable[Array]) -> Array:
    return np.sort(np.concatenate([_NOBODY, *parts]))
