"""A confusion matrix that stays readable: it holds the intents of the worst pairs, and no others."""

from functools import partial

import altair as alt
import numpy as np
import pandas as pd

from ..scoring import Report
from .palette import expression, themed

MATRIX_SIZE = 16


def confused_pairs(report: Report, intent: str | None = None) -> pd.DataFrame:
    """Return the report's confusions, worst first: all of them, or those that involve one intent."""
    pairs = report.confusions
    return pairs if intent is None else pairs[(pairs["expected"] == intent) | (pairs["predicted"] == intent)]


def confusion_cells(report: Report, *, intent: str | None = None, size: int = MATRIX_SIZE) -> pd.DataFrame:
    """Return a row for each cell of a matrix of at most `size` intents, those of the worst pairs.

    `row` and `column` place the cell, with intents that are mistaken for each other side by side.
    `cases` is how many utterances expected the one and got the other. With no confusions, there are no rows.
    """
    names = _worst_names(confused_pairs(report, intent), size)
    expected, predicted = report.cases["expected"].cat, report.cases["predicted"].cat
    # Other intents, and the -1 of a missing one, land in an extra row and column.
    side = len(names) + 1
    places = np.full(len(expected.categories) + 1, len(names))
    places[expected.categories.get_indexer(pd.Index(names))] = np.arange(len(names))
    cells = places[expected.codes.to_numpy()] * side + places[predicted.codes.to_numpy()]
    counts = np.bincount(cells, minlength=side * side).reshape(side, side)[:-1, :-1]
    rows, columns = np.indices(counts.shape).reshape(2, -1)
    labels = np.array(names, dtype=object)
    return pd.DataFrame(
        {
            "expected": labels[rows],
            "predicted": labels[columns],
            "cases": counts.ravel(),
            "row": rows,
            "column": columns,
        }
    )


def confusion_chart(
    report: Report, *, intent: str | None = None, size: int = MATRIX_SIZE, dark: bool = False
) -> alt.LayerChart:
    """Draw `confusion_cells`, with expected intents down the side and predicted ones along the top."""
    cells = confusion_cells(report, intent=intent, size=size)
    layers = _layers(cells, ["expected:N", "predicted:N", "cases:Q"])
    sized = layers.properties(width=alt.Step(30), height=alt.Step(22))
    return themed(sized, dark=dark, room=150, numbered=False, **matrix_settings(cells))


def live_confusion_chart() -> alt.LayerChart:
    """Return the chart with no data, for a view that is given `confusion_cells` and `matrix_settings`."""
    layers = _layers(alt.NamedData("marks"), [])
    return themed(layers, dark=False, room=150, numbered=False, names=[], worst=1)


def matrix_settings(cells: pd.DataFrame) -> dict[str, object]:
    """Return the values of the chart's parameters, for these cells."""
    diagonal = cells["row"] == cells["column"]
    return {
        "names": cells["expected"][diagonal].tolist(),
        "worst": int(cells["cases"][~diagonal].to_numpy().max(initial=1)),
    }


def _worst_names(pairs: pd.DataFrame, size: int) -> list[str]:
    groups: list[list[str]] = []
    worst = pairs.head(size * size)
    for pair in zip(worst["expected"], worst["predicted"], strict=True):
        new = [name for name in dict.fromkeys(pair) if not any(name in group for group in groups)]
        if sum(map(len, groups)) + len(new) > size:
            continue
        joined = [group for group in groups if pair[0] in group or pair[1] in group]
        if not joined:
            groups.append(new)
            continue
        for other in joined[1:]:
            joined[0].extend(other)
            groups.remove(other)
        joined[0].extend(new)
    return [name for group in groups for name in group]


def _layers(cells: pd.DataFrame | alt.NamedData, tooltip: list[str]) -> alt.LayerChart:
    # The scales hold numbers and the labels look names up, so that no name is ever a key or an expression.
    # Where columns are too narrow for their names, they take the numbers that the rows then end in.
    # Fitting a label to its room takes the square of its length, so it is cut roughly first.
    name, number = "truncate(names[datum.value], 100)", "(datum.value + 1)"
    axis = partial(alt.Axis, labelColor=expression("ink"))
    rows = axis(
        title="Expected",
        labelExpr=f"numbered ? truncate({name}, floor(room / 6) - 4) + ' · ' + {number} : {name}",
        labelLimit=expression("room"),
    )
    columns = axis(
        title="Predicted",
        orient="top",
        labelExpr=f"numbered ? {number} : {name}",
        labelAngle=expression("numbered ? 0 : -35"),
        labelAlign=expression("numbered ? 'center' : 'left'"),
        labelPadding=8,
        labelBaseline="middle",
        labelLimit=expression("room * 0.8"),
    )
    base = alt.Chart(cells).encode(
        alt.X("column:O", axis=columns), alt.Y("row:O", axis=rows), tooltip=tooltip
    )
    # The diagonal keeps one pale shade: its large counts would otherwise drown the mistakes.
    mistaken = "0.12 + 0.88 * datum.cases / max(worst, 3)"
    shade = f"datum.cases == 0 ? 0.3 : datum.row == datum.column ? 0.16 : {mistaken}"
    boxes = base.mark_rect(
        aria=False,
        cornerRadius=3,
        stroke=expression("surface"),
        strokeWidth=2,
        fill=expression("datum.cases == 0 ? line : datum.row == datum.column ? right : wrong"),
        fillOpacity=expression(shade),
    )
    counts = (
        base.transform_filter("datum.cases > 0")
        .mark_text(
            aria=False,
            fontSize=10.5,
            fontWeight=expression("datum.row == datum.column ? 400 : 600"),
            color=expression(f"datum.row == datum.column ? right : ({shade}) > 0.7 ? surface : ink"),
        )
        .transform_calculate(label="format(datum.cases, datum.cases < 10000 ? 'd' : '.3~s')")
        .encode(text="label:N")
    )
    return alt.LayerChart(layer=[boxes, counts])
