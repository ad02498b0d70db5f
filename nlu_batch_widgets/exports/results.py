"""A row a case: what was expected, what was said, and the verdict."""

import numpy as np
import pandas as pd

from ..formats.loading import collector_paused
from ..formats.plain_table import METHOD_COLUMNS, SCORED_COLUMNS
from ..formats.table_writing import csv_bytes, run_table
from ..frames import Array, Column, texts
from ..scoring import Report


def results_csv(report: Report, positions: Array | None = None) -> bytes:
    with collector_paused():
        return csv_bytes(results_table(report, positions))


def results_table(report: Report, positions: Array | None = None) -> pd.DataFrame:
    """Return the cases at these positions, or all, as a table that `load_run` reads.

    `predicted` is what the target said, so that the file can be scored again at any threshold;
    `scored_as` is what that came to at this report's.
    """
    run, cases = report.run, report.cases
    if positions is not None:
        positions = np.array(list(dict.fromkeys(np.asarray(positions).tolist())), np.int64)
        run, cases = run.take(positions), cases.take(positions)
    why: list[str | None] = [None] * len(cases)
    explained = np.flatnonzero((cases["result"] != "passed") | ~cases["entities_in_order"].fillna(True))
    for row, sentence in zip(explained, report.why(cases.index.to_numpy()[explained]), strict=True):
        why[row] = sentence
    verdicts = (cases[name].astype("str").reset_index(drop=True) for name in ("predicted", "result"))
    table = run_table(run, dict(zip(SCORED_COLUMNS, (*verdicts, texts(why)), strict=True)))
    return pd.DataFrame(dict(table.items()) | _method_columns(report, cases.index), copy=False)


def _method_columns(report: Report, positions: "pd.Index[int]") -> dict[str, Column]:
    """Return each method's state, reason and any score, empty in the cases that don't have the method."""
    columns: dict[str, Column] = {}
    for method, checks in report.answers.astype({"state": "str"}).groupby("method", sort=False):
        cells = checks.set_index("case").reindex(positions).reset_index(drop=True)
        columns |= {
            f"{start}{method}": cells[name] for name, start in METHOD_COLUMNS.items() if checks[name].count()
        }
    return columns
