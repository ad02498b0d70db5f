"""What each threshold would do, where right and wrong answers lie, and whether confidence can be believed."""

from collections.abc import Callable
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.thresholds import Tuning
from ..analysis.thresholds.wording import COUNT_TITLES, RATE_TITLES
from .palette import expression, themed

_POINTS = 201
# It stands out from both the light and the dark surface.
_AMBER = "#e08a1e"

Rows = pd.DataFrame | alt.NamedData


def threshold_points(tuning: Tuning) -> pd.DataFrame:
    """Return the curve at evenly spaced thresholds and the recommended one: few rows for any run."""
    low, high = tuning.span
    even = np.linspace(low, high, _POINTS).round(5 - int(np.log10(high - low)))
    thresholds = np.union1d(even, [] if tuning.threshold is None else [tuning.threshold])
    rows = np.searchsorted(tuning.curve["threshold"].to_numpy()[:-1], thresholds)
    return tuning.curve.take(rows).assign(threshold=thresholds).reset_index(drop=True)


def threshold_chart(tuning: Tuning, *, dark: bool = False) -> alt.LayerChart:
    """Return the right, wrong and declined answers of `threshold_points`, stacked."""
    return _drawn("outcomes", tuning, dark)


def tradeoff_chart(tuning: Tuning, *, dark: bool = False) -> alt.LayerChart:
    """Return the rates of `threshold_points`, as lines."""
    return _drawn("rates", tuning, dark)


def confidence_chart(tuning: Tuning, *, dark: bool = False) -> alt.LayerChart:
    """Return the chart of `tuning.histogram`: right answers above the line, and wrong ones below."""
    return _drawn("histogram", tuning, dark)


def calibration_chart(tuning: Tuning, *, dark: bool = False) -> alt.LayerChart:
    """Return the chart of `tuning.calibration`. Points on the diagonal are as sure as they should be."""
    error = tuning.summary["calibration_error"]
    words = "Points have no calibration error" if error is None else f"Calibration error {error:.1%}"
    title = alt.Title(words, color=expression("ink"), fontSize=12, anchor="start")
    return _drawn("calibration", tuning, dark).properties(title=title)


def picture_settings(tuning: Tuning) -> dict[str, Any]:
    """Return the parameters that every picture takes."""
    low, high = tuning.span
    return {"low": low, "high": high, "chosen": tuning.threshold, "diagonal": tuning.run.scale != "points"}


def live_picture(name: str) -> alt.LayerChart:
    """Return one of `PICTURES` with no data, for a view that is given its frame and `picture_settings`."""
    layers = PICTURES[name][1](alt.NamedData("marks"))
    return themed(layers, dark=False, low=0, high=1, chosen=None, diagonal=True)


def _drawn(name: str, tuning: Tuning, dark: bool) -> alt.LayerChart:
    frame, layers = PICTURES[name]
    chart = layers(frame(tuning)).properties(width=520, height=220)
    return themed(chart, dark=dark, **picture_settings(tuning))


def _x(field: str, title: str) -> alt.X:
    scale = alt.Scale(domain=expression("[low, high]"), nice=False, zero=False)
    return alt.X(f"{field}:Q", title=title, scale=scale, axis=alt.Axis(tickCount=8, grid=False))


def _colour(titles: list[str], colours: list[Any]) -> alt.Color:
    legend = alt.Legend(title=None, orient="top", offset=8, labelColor=expression("ink"))
    return alt.Color("series:N", scale=alt.Scale(domain=titles, range=colours), legend=legend)


def _folded(rows: Rows, titles: dict[str, str]) -> alt.Chart:
    chart: alt.Chart = (
        alt.Chart(rows)
        .transform_fold(list(titles))
        .transform_calculate(series=f"{titles}[datum.key]", place=f"indexof({list(titles)}, datum.key)")
    )
    return chart


def _marker(title: str) -> alt.Chart:
    """Return the line at the chosen threshold, if there is one on the scale."""
    line: alt.Chart = (
        alt.Chart(alt.InlineData([{}]))
        .transform_calculate(at="isValid(chosen) ? clamp(chosen, low, high) : low")
        .mark_rule(
            aria=False,
            color=expression("ink"),
            strokeWidth=1.5,
            strokeDash=[4, 3],
            opacity=expression("isValid(chosen) ? 1 : 0"),
        )
        .encode(_x("at", title))
    )
    return line


def _pointer(rows: Rows, titles: dict[str, str], pattern: str) -> alt.Chart:
    """Return unseen strips that give each threshold its tooltip."""
    tooltip = [alt.Tooltip(f"{name}:Q", title=title, format=pattern) for name, title in titles.items()]
    strips: alt.Chart = (
        alt.Chart(rows)
        .mark_rule(aria=False, opacity=0, strokeWidth=expression(f"width / {_POINTS} + 1"), cursor="pointer")
        .encode(
            _x("threshold", "Threshold"), tooltip=[alt.Tooltip("threshold:Q", title="Threshold"), *tooltip]
        )
    )
    return strips


def _outcomes(rows: Rows) -> alt.LayerChart:
    colours = [expression("right"), expression("accent"), _AMBER, expression("wrong")]
    areas = _folded(rows, COUNT_TITLES).mark_area(aria=False, opacity=0.8)
    areas = areas.encode(
        _x("threshold", "Threshold"),
        alt.Y("value:Q", title="Cases", stack="zero", scale=alt.Scale(nice=False), axis=_count_axis()),
        _colour(list(COUNT_TITLES.values()), colours),
        alt.Order("place:Q"),
    )
    return alt.LayerChart(layer=[areas, _marker("Threshold"), _pointer(rows, COUNT_TITLES, ",d")])


def _rates(rows: Rows) -> alt.LayerChart:
    colours = [expression("ink"), _AMBER, expression("right"), expression("accent")]
    lines = _folded(rows, RATE_TITLES).mark_line(aria=False, strokeWidth=1.8, strokeJoin="round")
    lines = lines.encode(
        _x("threshold", "Threshold"), _share("value", None), _colour(list(RATE_TITLES.values()), colours)
    )
    return alt.LayerChart(layer=[lines, _marker("Threshold"), _pointer(rows, RATE_TITLES, ".1%")])


def _histogram(rows: Rows) -> alt.LayerChart:
    titles = {name: COUNT_TITLES[name] for name in ("right", "wrong")}
    bars = (
        _folded(rows, titles)
        .transform_calculate(height="datum.key == 'wrong' ? -datum.value : datum.value")
        .mark_rect(aria=False, opacity=0.85, x2Offset=-1)
        .encode(
            _x("low", "Confidence"),
            alt.X2("high:Q"),
            # On a linear scale, the surest band would flatten the few wrong answers out of sight.
            alt.Y(
                "height:Q",
                title="Answers (square-root scale)",
                scale=alt.Scale(type="sqrt"),
                axis=_count_axis(),
            ),
            alt.Y2(datum=0),
            _colour(list(titles.values()), [expression("right"), expression("wrong")]),
            tooltip=[*_band(), *(alt.Tooltip(f"{key}:Q", title=titles[key], format=",d") for key in titles)],
        )
    )
    return alt.LayerChart(layer=[bars, _marker("Confidence")])


def _calibration(rows: Rows) -> alt.LayerChart:
    x, y = _x("confidence", "Confidence"), _share("precision", "Answers that are right")
    ends = alt.InlineData([{"confidence": end, "precision": end} for end in (0, 1)])
    diagonal = alt.Chart(ends).mark_line(
        aria=False, color=expression("muted"), strokeWidth=expression("diagonal ? 1 : 0"), strokeDash=[4, 3]
    )
    base = alt.Chart(rows).encode(x, y)
    points = base.mark_circle(color=expression("accent"), opacity=1).encode(
        alt.Size("answers:Q", legend=None, scale=alt.Scale(range=[20, 260])),
        tooltip=[
            *_band(),
            alt.Tooltip("answers:Q", title="Answers", format=",d"),
            alt.Tooltip("confidence:Q", title="Mean confidence", format=",.3~f"),
            alt.Tooltip("precision:Q", title="Right", format=".1%"),
        ],
    )
    line = base.mark_line(aria=False, color=expression("accent"), strokeWidth=1.5)
    return alt.LayerChart(layer=[diagonal.encode(x, y), line, points])


def _band() -> list[alt.Tooltip]:
    return [
        alt.Tooltip(f"{end}:Q", title=title, format=",.3~f")
        for end, title in (("low", "From"), ("high", "To"))
    ]


def _count_axis() -> alt.Axis:
    return alt.Axis(tickCount=5, tickMinStep=1, labelExpr="format(abs(datum.value), ',d')")


def _share(field: str, title: str | None) -> alt.Y:
    axis = alt.Axis(format=".0%", tickCount=5)
    return alt.Y(f"{field}:Q", title=title, scale=alt.Scale(domain=[0, 1]), axis=axis)


PICTURES: dict[str, tuple[Callable[[Tuning], pd.DataFrame], Callable[[Rows], alt.LayerChart]]] = {
    "outcomes": (threshold_points, _outcomes),
    "rates": (threshold_points, _rates),
    "histogram": (lambda tuning: tuning.histogram, _histogram),
    "calibration": (lambda tuning: tuning.calibration, _calibration),
}
"""Each picture's frame, and how it is drawn."""
