"""The four-quadrant chart of an intent, an entity or a whole report."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..frames import Array
from ..scoring import Report
from .binning import Box, bin_points
from .palette import expression, themed
from .placement import SECTIONS, WHOLE_CHART, Placement, Points, sections_at

_CROSS = "M-1,-1L1,1M-1,1L1,-1"
_IS_RIGHT = "(datum.x < 0) == (datum.y > 0)"
_COLOUR = expression(f"{_IS_RIGHT} ? right : wrong")
_X = alt.X(
    "x:Q", axis=None, scale=alt.Scale(domain=expression("[shown[0], shown[1]]"), nice=False, zero=False)
)
_Y = alt.Y(
    "y:Q",
    scale=alt.Scale(domain=expression("[shown[2], shown[3]]"), nice=False, zero=False),
    axis=alt.Axis(
        title="Confidence",
        titleOpacity=expression("confidences ? 1 : 0"),
        tickCount=8,
        gridOpacity=expression("confidences ? 0.6 : 0"),
        labelExpr="confidences && abs(datum.value) <= 1"
        " ? format(confidences[0] + abs(datum.value) * (confidences[1] - confidences[0]), ',.4~r') : ''",
    ),
)


def quadrant_marks(
    report: Report, *, intent: str | None = None, entity: str | None = None, window: Box = WHOLE_CHART
) -> pd.DataFrame:
    """Return a row for each mark of the quadrant chart: 3,000 at most, however many cases there are.

    A point has a `count` of 1, its `case` position, and that case's text and prediction. A bin has the
    number that it stands for, and a `width` and `height` around `x` and `y`. A section's counts add up to
    the report's.
    """
    points = Placement(report.run).points(report.sections(intent=intent, entity=entity))
    marks = pd.DataFrame(mark_columns(points, window)).astype({"count": int, "case": int})
    numbers = sections_at(marks["x"].to_numpy(), marks["y"].to_numpy())
    marks.insert(0, "section", np.array(list(SECTIONS))[numbers])
    cases = report.cases[["text", "expected", "predicted", "confidence"]]
    return marks.join(cases, on="case").assign(case=marks["case"].astype("Int64").mask(marks["case"] < 0))


def quadrant_chart(
    report: Report, *, intent: str | None = None, entity: str | None = None, dark: bool = False
) -> alt.LayerChart:
    """Draw `quadrant_marks`. Left is expected, top is predicted, and far from the middle is confident."""
    marks = quadrant_marks(report, intent=intent, entity=entity)
    totals = marks.groupby("section")["count"].sum()
    names = pd.DataFrame(
        {
            "name": [f"{name}  {totals.get(section, 0):,}" for section, name in SECTIONS.items()],
            "x": [-0.5, 0.5, -0.5, 0.5],
            "y": [WHOLE_CHART.top] * 2 + [WHOLE_CHART.bottom] * 2,
        }
    )
    captions = (
        alt.Chart(names)
        .mark_text(color=_COLOUR, fontSize=12, fontWeight=600, dy=expression("datum.y > 0 ? -10 : 12"))
        .encode(_X, _Y, text="name:N")
    )
    tooltip = ["text:N", "expected:N", "predicted:N", "confidence:Q"]
    settings = chart_settings(Placement(report.run), report.threshold, marks["count"].to_numpy())
    layers = alt.LayerChart(layer=[*_layers(marks, tooltip), captions], width=680, height=360)
    return themed(layers, dark=dark, **settings)


def live_quadrant_chart() -> alt.LayerChart:
    """Return the chart with no data, for a view that is given `mark_columns` and `chart_settings`."""
    layers = alt.LayerChart(layer=_layers(alt.NamedData("marks"), []))
    return themed(layers, dark=False, shown=list(WHOLE_CHART), confidences=0, cut=0, fullest=1, dot=30)


def mark_columns(points: Points, window: Box) -> dict[str, Array]:
    """Return the marks in a window, bins first. A bin's `case` is -1, and a point has no width or height."""
    binned = bin_points(points.x, points.y, window)
    sizes = [len(binned.counts), len(binned.singles)]
    return {
        "x": np.concatenate([binned.x, points.x[binned.singles]]),
        "y": np.concatenate([binned.y, points.y[binned.singles]]),
        "width": np.repeat([binned.width, 0], sizes),
        "height": np.repeat([binned.height, 0], sizes),
        "count": np.concatenate([binned.counts, np.ones(sizes[1])]),
        "case": np.concatenate([np.full(sizes[0], -1), points.case[binned.singles]]),
    }


def chart_settings(placement: Placement, threshold: float | None, counts: Array) -> dict[str, Any]:
    """Return the values of the chart's parameters, for marks with these counts."""
    confidences = placement.confidence_range
    cut = float(placement.height_of(np.array(threshold))) if confidences and threshold is not None else 0
    return {
        "shown": list(WHOLE_CHART),
        "confidences": list(confidences) if confidences else 0,
        "cut": max(cut, 0),
        "fullest": int(counts.max(initial=1)),
        "dot": int(np.interp(np.count_nonzero(counts == 1), [50, 600, 3000], [64, 34, 16])),
    }


def _layers(marks: pd.DataFrame | alt.NamedData, tooltip: list[str]) -> list[alt.Chart]:
    base = alt.Chart(marks)
    bins = (
        base.transform_filter("datum.width > 0")
        .transform_calculate(
            x2="datum.x + datum.width / 2",
            y2="datum.y + datum.height / 2",
        )
        .transform_calculate(x="datum.x2 - datum.width", y="datum.y2 - datum.height")
        .mark_rect(
            clip=True,
            aria=False,
            color=expression("(datum.x2 <= 0) == (datum.y2 > 0) ? right : wrong"),
            opacity=expression("0.14 + 0.71 * log(datum.count) / log(max(fullest, 50))"),
            xOffset=0.5,
            x2Offset=-0.5,
            yOffset=-0.5,
            y2Offset=0.5,
        )
        .encode(_X, _Y, x2="x2:Q", y2="y2:Q", tooltip=["count:Q"] if tooltip else [])
    )
    dots = (
        base.transform_filter(f"datum.width == 0 && {_IS_RIGHT}")
        .mark_circle(clip=True, aria=False, color=expression("right"), opacity=0.6, size=expression("dot"))
        .encode(_X, _Y, tooltip=tooltip)
    )
    crosses = (
        base.transform_filter(f"datum.width == 0 && !({_IS_RIGHT})")
        .mark_point(
            clip=True,
            aria=False,
            shape=_CROSS,
            color=expression("wrong"),
            opacity=0.9,
            size=expression("dot"),
            strokeWidth=expression("dot > 25 ? 1.8 : 1.3"),
        )
        .encode(_X, _Y, tooltip=tooltip)
    )
    return [bins, *_guides(), dots, crosses]


def _guides() -> list[alt.Chart]:
    """Return the two middle lines, and the threshold either side of the level one."""
    origin = alt.Chart(alt.InlineData([{"x": 0, "y": 0}]))
    middle = origin.mark_rule(clip=True, color=expression("muted"), opacity=0.6)
    threshold = (
        alt.Chart(alt.InlineData([{"side": 1}, {"side": -1}]))
        .transform_calculate(y="datum.side * cut")
        .transform_filter("cut > 0")
        .mark_rule(clip=True, color=expression("accent"), strokeDash=[5, 4])
    )
    return [middle.encode(_X), middle.encode(_Y), threshold.encode(_Y)]
