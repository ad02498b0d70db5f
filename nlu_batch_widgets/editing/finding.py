"""Finds cases, and the names that they use."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..frames import NAMES, Array, Column, exploded
from ..suite import Suite, columns_of


def containing(suite: Suite, words: str) -> Array:
    """Say which cases have these words, in any letter case, in a field, a label or a column of their own."""
    found = (suite.cases["id"] == words).to_numpy(copy=True)
    kinds = columns_of(suite.cases)
    for name, column in suite.cases.drop(columns=["id", "fully_labelled"]).items():
        if kinds.get(str(name)) is NAMES:
            owners, names = exploded(column)
            found[owners[_has(names, words)]] = True
        else:
            found |= _has(column.astype("str"), words)
    for name in ("name", "value", "role"):
        found[suite.entities["case"].to_numpy()[_has(suite.entities[name], words)]] = True
    return found


def expecting(suite: Suite, intent: str) -> Array:
    """Say which cases accept this intent or, if it is empty, have none."""
    found = (suite.cases["intent"].fillna("") == intent).to_numpy(copy=True)
    owners, others = exploded(suite.cases["other_intents"])
    found[owners[others == intent]] = True
    return found


def intent_counts(suite: Suite) -> dict[str, int]:
    """Return how many cases accept each intent, in alphabetical order."""
    counts = pd.concat([suite.cases["intent"], exploded(suite.cases["other_intents"])[1]]).value_counts()
    return dict(sorted(zip(counts.index, counts.tolist(), strict=True), key=lambda pair: pair[0].casefold()))


def _has(column: Column, words: str) -> Array:
    if not column.count():
        return np.zeros(len(column), bool)
    cells = pa.array(column)
    # Names repeat, and each needs to be read only once.
    if column.name != "text":
        distinct = pc.unique(cells).drop_null()
        hits = pc.is_in(cells, distinct.filter(pc.match_substring(distinct, words, ignore_case=True)))
    else:
        hits = pc.match_substring(cells, words, ignore_case=True)
    return np.asarray(hits.fill_null(False).to_numpy(zero_copy_only=False))
