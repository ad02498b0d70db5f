"""The entities that the bot found, kept on their words when the text around them is masked."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...formats import cells as cell_readers
from ...formats.draft import Draft
from ...frames import Column, conform, plain
from ...suite import LABEL_COLUMNS
from .masking import Span, masked_column, masked_names, moved, replaced


def masked_labels(
    draft: Draft, cells: Column, originals: Column, spans: Mapping[int, Sequence[Span]], masks: bool
) -> pd.DataFrame:
    """Return a row a label, with `case` the position of its turn."""
    found = cell_readers.entities(draft, cells, "entities").drop(columns=["confidence", "other_values"])
    labels = conform(found, LABEL_COLUMNS)
    start, end, turn = labels["start"], labels["end"], labels["case"].to_numpy()
    fits = (start >= 0) & (start < end) & (end <= originals.take(turn).str.len().to_numpy())
    keep = (fits | (start.isna() & end.isna())).fillna(False).to_numpy(bool, copy=True)
    draft.warn(turn[~keep], lambda _: "an entity does not lie within the text, and is left out.")
    starts, ends, values = plain(start), plain(end), plain(labels["value"])
    for row in np.flatnonzero(keep & np.isin(turn, list(spans))).tolist():
        hidden = spans[turn[row]]
        # A value may spell a masked number in another way, which masking would not recognise.
        if starts[row] is None:
            keep[row] = (values[row] or "") in replaced(originals.iat[turn[row]], hidden)
            continue
        if any(span.start < ends[row] and starts[row] < span.end for span in hidden):
            values[row] = None
        starts[row], ends[row] = moved(starts[row], ends[row], hidden)
    columns: dict[str, Any] = {"start": starts, "end": ends, "value": values}
    labels = labels.assign(**{name: pd.Series(each, dtype=object) for name, each in columns.items()})
    labels = conform(labels[keep], LABEL_COLUMNS)
    if not masks:
        return labels
    personal = list(masked_column(labels["value"])[1])
    labels.loc[personal, "value"] = None
    for name in ("name", "role", "group", "parent"):
        labels[name] = masked_names(labels[name], ())
    labels.loc[labels["value"].isna(), "syntax"] = "text"
    return labels[labels["value"].notna() | labels["start"].notna()].reset_index(drop=True)
