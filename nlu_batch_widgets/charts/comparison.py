"""What two runs fixed and broke, group by group, and several runs' pass rates with their intervals."""

from typing import TYPE_CHECKING

import altair as alt
import numpy as np
import pandas as pd

from .palette import expression, themed

if TYPE_CHECKING:
    from ..analysis.comparison import Comparison, Leaderboard

_MOST_BARS = 15
_ROW_HEIGHT = 24


def change_bars(comparison: "Comparison", by: str | None = None) -> pd.DataFrame:
    """Return the rows of `comparison.by` that are drawn: those with a verdict, then those that changed most.

    The first column is called `name`. `by` is the first of `comparison.groupings` unless it is given.
    """
    table = comparison.by(by or next(iter(comparison.groupings), "intent"))
    changes = (table["fixed"] + table["broke"]).to_numpy()
    order = np.lexsort((-changes, (table["verdict"] == "same").to_numpy()))[:_MOST_BARS]
    bars = table.take(order[changes[order] > 0]).rename(columns={table.columns[0]: "name"})
    return bars.take(np.argsort(bars["fixed"] - bars["broke"], kind="stable")).reset_index(drop=True)


def changes_chart(comparison: "Comparison", by: str | None = None, *, dark: bool = False) -> alt.LayerChart:
    """Return the chart of `change_bars`: broken to the left, fixed to the right, and pale within noise."""
    bars = change_bars(comparison, by)
    return themed(_changes(bars).properties(width=480, height=_ROW_HEIGHT * max(len(bars), 1)), dark=dark)


def leaderboard_chart(board: "Leaderboard", *, dark: bool = False) -> alt.LayerChart:
    """Return the chart of `board.table`. Runs that are really behind the leader are grey."""
    chart = _standings(board.table).properties(width=480, height=_ROW_HEIGHT * len(board.table))
    return themed(chart, dark=dark)


def live_changes_chart() -> alt.LayerChart:
    """Return the chart with no data, for a view that is given `change_bars`."""
    return themed(_changes(alt.NamedData("marks")), dark=False)


def live_leaderboard_chart() -> alt.LayerChart:
    """Return the chart with no data, for a view that is given a leaderboard's `table`."""
    return themed(_standings(alt.NamedData("marks")), dark=False)


def _names(field: str) -> alt.Y:
    axis = alt.Axis(
        title=None, labelLimit=220, labelColor=expression("ink"), labelExpr="datum.value || '(blank)'"
    )
    return alt.Y(f"{field}:N", sort=None, axis=axis)


def _changes(bars: pd.DataFrame | alt.NamedData) -> alt.LayerChart:
    axis = alt.Axis(
        title="← broke · cases · fixed →",
        labelExpr="format(abs(datum.value), ',')",
        tickMinStep=1,
        tickCount=6,
    )
    tooltip = [
        alt.Tooltip("name:N", title="Name"),
        alt.Tooltip("fixed:Q", title="Fixed", format=","),
        alt.Tooltip("broke:Q", title="Broke", format=","),
        alt.Tooltip("before:Q", title="Before", format=".1%"),
        alt.Tooltip("after:Q", title="After", format=".1%"),
        alt.Tooltip("words:N", title="Verdict"),
    ]
    base = (
        alt.Chart(bars)
        .transform_fold(["broke", "fixed"], as_=["change", "cases"])
        .transform_calculate(
            reach="datum.change == 'broke' ? -datum.cases : datum.cases",
            words="datum.verdict == 'same' ? 'within noise' : datum.verdict",
        )
        .encode(_names("name"), alt.X("reach:Q", axis=axis, stack=None, scale=alt.Scale(padding=24)))
    )
    colour = expression("datum.change == 'broke' ? wrong : right")
    strength = expression("datum.verdict == 'same' ? 0.4 : 1")
    return alt.LayerChart(
        layer=[
            base.mark_bar(color=colour, opacity=strength, cursor="pointer", cornerRadius=2).encode(
                tooltip=tooltip
            ),
            base.transform_filter("datum.cases > 0")
            .mark_text(
                aria=False,
                color=expression("muted"),
                fontSize=11,
                align=expression("datum.reach < 0 ? 'right' : 'left'"),
                dx=expression("datum.reach < 0 ? -4 : 4"),
            )
            .encode(alt.Text("cases:Q", format=",")),
        ]
    )


def _standings(table: pd.DataFrame | alt.NamedData) -> alt.LayerChart:
    axis = alt.Axis(title="Pass rate, with its 95% interval", format=".1~%", tickCount=6)
    scale, colour = alt.Scale(zero=False), expression("datum.standing == 'behind' ? muted : accent")
    tooltip = [
        alt.Tooltip("run:N", title="Run"),
        alt.Tooltip("pass_rate:Q", title="Pass rate", format=".1%"),
        alt.Tooltip("standing:N", title="Standing"),
    ]
    base = alt.Chart(table).encode(_names("run"))
    return alt.LayerChart(
        layer=[
            base.mark_rule(aria=False, color=colour, strokeWidth=2).encode(
                alt.X("low:Q", axis=axis, scale=scale), alt.X2("high:Q")
            ),
            base.mark_circle(color=colour, opacity=1, size=110).encode(
                alt.X("pass_rate:Q", axis=axis, scale=scale), tooltip=tooltip
            ),
        ]
    )
