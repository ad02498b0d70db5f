"""Finds each label's case again, after a suite's rows were dropped, added or sorted by hand."""

import numpy as np
import pandas as pd

from ..errors import SuiteError
from ..frames import Array, where
from ..phrasing import quoted
from ..suite import Suite


def placed_labels(suite: Suite) -> pd.DataFrame:
    """Return the labels in order, with `case` as a position in today's rows. Those of dropped rows go too."""
    labels, index = suite.entities, suite.cases.index
    if len(labels) and not suite.has_its_first_rows:
        first, origins = suite.first_rows, _origins(suite)
        claimed = pd.RangeIndex(len(first.ids)).get_indexer(index)
        if index.is_unique and np.array_equal(claimed, origins):
            places = index.get_indexer(pd.Index(labels["case"]))
        elif np.array_equal(labels["case"], first.owners) and not _has_strangers(suite, origins):
            now = np.full(len(first.ids), -1)
            now[origins[origins >= 0]] = where(origins >= 0)
            places = now[labels["case"]]
        else:
            raise _in_doubt(suite)
        labels = labels.assign(case=places)[places >= 0]
    elif not labels["case"].between(0, len(index) - 1).all():
        raise _in_doubt(suite)
    return labels.sort_values("case", kind="stable")


def _origins(suite: Suite) -> Array:
    """Return the position that each row had at first, or -1 for a new one."""
    before = pd.DataFrame({"id": suite.first_rows.ids, "text": suite.first_rows.texts})
    now = suite.cases.reindex(columns=["id", "text"]).astype("str").reset_index(drop=True)
    # A row with no id is new, unless the ids were dropped altogether.
    now = now[now["id"].notna()] if now["id"].count() else now
    origins = np.full(len(suite), -1)
    for key in (["id", "text"], ["text"], ["id"]):
        old, new = (
            rows[key].drop_duplicates(keep="first" if len(key) == 2 else False).reset_index(names="row")
            for rows in (before, now)
        )
        pairs = new.merge(old, on=key)
        origins[pairs["row_x"]] = pairs["row_y"]
        before, now = before.drop(index=pd.Index(pairs["row_y"])), now.drop(index=pd.Index(pairs["row_x"]))
    return origins


def _has_strangers(suite: Suite, origins: Array) -> bool:
    """Say whether a labelled case that seems to be gone could be one of the rows that seem to be new."""
    ids = suite.cases.reindex(columns=["id"])["id"]
    unexplained = (origins < 0) & (ids.notna().to_numpy() | (not ids.count()))
    return bool(unexplained.any() and not np.isin(suite.first_rows.owners, origins).all())


def _in_doubt(suite: Suite) -> SuiteError:
    return SuiteError(
        f"The rows of the suite {quoted(suite.name)} were changed so that it is unclear which case each "
        "entity label belongs to. Keep the index and the ids of `cases`, or use suite.edited(…)."
    )
