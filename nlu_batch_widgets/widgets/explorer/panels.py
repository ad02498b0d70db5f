"""What the filter panel and each tab show, as plain values."""

from typing import Any

import numpy as np
import pandas as pd

from ...charts.binning import Box
from ...charts.confusions import confused_pairs, confusion_cells, matrix_settings
from ...charts.quadrants import chart_settings
from ...frames import Array, plain
from ...phrasing import counted
from ...scoring import Report
from .focus import Quadrants

_PAIRS_SHOWN = 500
_SCORE_COLUMNS = ["support", "tp", "fp", "fn", "errors", "precision", "recall", "f1"]


def filters(report: Report) -> dict[str, Any]:
    """Return each intent and entity with how many of its tests passed and how many it had, worst first."""
    summary = report.summary
    tested = sum(summary[key] for key in ("passed", "failed", "errors", "invalid"))
    return {
        "cases": summary["cases"],
        "all": [summary["passed"], tested],
        "intent": _tallies(report.intents, ["tp", "tn"]),
        "entity": _tallies(report.entities, ["tp"]),
    }


def quadrants(
    shown: Quadrants, columns: dict[str, Array], threshold: float | None, window: Box
) -> tuple[dict[str, Any], bytes]:
    """Return the chart's counts and settings, and its marks as one single-precision column after another."""
    settings = chart_settings(shown.placement, threshold, columns["count"])
    panel = {
        "counts": {section: len(cases) for section, cases in shown.sections.items()},
        "columns": list(columns),
        "settings": settings | {"shown": window},
    }
    return panel, np.array(list(columns.values()), "<f4").tobytes()


def confusions(report: Report, intent: str | None) -> dict[str, Any]:
    """Return the worst pairs and their matrix: of all intents, or of those confused with one."""
    pairs, cells = confused_pairs(report, intent), confusion_cells(report, intent=intent)
    return {
        "pairs": _rows(pairs.head(_PAIRS_SHOWN)[["expected", "predicted", "cases"]]),
        "pairCount": len(pairs),
        "total": counted(int(pairs["cases"].sum()), "utterance"),
        "intentCount": len(report.intents),
        "cells": cells[["row", "column", "cases"]].to_numpy().tolist(),
        "settings": matrix_settings(cells),
    }


def scores(table: pd.DataFrame) -> dict[str, Any]:
    """Return the report's table of intents or of entities."""
    columns = [table.columns[0], *_SCORE_COLUMNS, *(["unjudged"] if "unjudged" in table else [])]
    return {"columns": ["name", *columns[1:]], "rows": _rows(table[columns])}


def groups(worst: pd.DataFrame, count: int) -> dict[str, Any]:
    """Return the values of an extra column that fail most, and how many values there are."""
    return {"columns": list(worst.columns), "rows": _rows(worst), "count": count}


def _tallies(table: pd.DataFrame, right_columns: list[str]) -> list[list[Any]]:
    right = sum(table[column].to_numpy() for column in right_columns)
    wrong = sum(table[column].to_numpy() for column in ("fp", "fn", "errors"))
    names = table[table.columns[0]].to_numpy(dtype=object)
    return list(np.column_stack([names, right, right + wrong])[np.argsort(-wrong, kind="stable")].tolist())


def _rows(table: pd.DataFrame) -> list[list[Any]]:
    return [list(row) for row in zip(*(plain(table[name]) for name in table.columns), strict=True)]
