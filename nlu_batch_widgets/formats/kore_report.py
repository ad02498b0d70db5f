"""The Kore.ai-style report: summary lines, then a row an utterance and one more for each further entity."""

from dataclasses import replace

import numpy as np

from ..frames import where
from . import plain_table
from .draft import Draft
from .headers import squeezed
from .source import Source
from .tables import read_table

FIELDS = (
    "Utterance",
    "Expected Intent",
    "Matched Intent",
    "Parent Intent",
    "Task State",
    "Result Type",
    "Entity Name",
    "Expected EntityValue",
    "Matched EntityValue",
    "Entity Result",
    "Expected Entity Order",
    "Actual Entity Order",
    "Matched Intent Score",
    "Matched Intent FM Score",
    "Matched Intent ML Score",
    "Matched Intent KG Score",
    "Expected Intent Score",
    "Elimination Info",
)


def recognises(source: Source) -> bool:
    """Only our own: after Kore's fields, they have the columns of a plain table that says everything."""
    return not source.is_json and list(map(squeezed, read_table(source).header[: len(FIELDS)])) == list(
        map(squeezed, FIELDS)
    )


def read(source: Source) -> Draft:
    table = read_table(source)
    kept = where(table.cells[0].fillna("") != "")
    columns = [0, *range(len(FIELDS), len(table.header))]
    source.parsed["table"] = replace(
        table,
        header=[table.header[index] for index in columns],
        cells=[table.cells[index].take(kept).reset_index(drop=True) for index in columns],
        rows=table.rows[kept],
        faults=[(max(0, int(np.searchsorted(kept, row, "right")) - 1), fault) for row, fault in table.faults],
    )
    return plain_table.read(source)
