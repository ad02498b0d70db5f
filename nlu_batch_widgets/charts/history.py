"""A suite's pass rate from run to run, with a line for each target and version."""

import altair as alt
import pandas as pd

from .palette import expression, themed
from .titles import target_title, version_title

# Each stands out from both the light and the dark surface.
_COLOURS = ["#5b74f0", "#e08a1e", "#17a398", "#c95bc0", "#8a93a6", "#d9604c", "#7fa62c", "#3aa3d9"]
_MOMENT = "%-d %b %H:%M"


def history_points(runs: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each of `Workspace.runs()` that has a pass rate, oldest first.

    `line` names its target, version, profile and training suite.
    """
    scored = runs[runs["pass_rate"].notna()].sort_values(["started", "id"])
    targets, versions = map(target_title, scored["target"]), map(version_title, scored["version"])
    parts = zip(targets, versions, scored["profile"], scored["train"], strict=True)
    lines = pd.array([" · ".join(filter(None, names)) for names in parts], dtype="str")
    points = scored.assign(run=scored["id"], line=lines)
    return points[["run", "started", "line", "revision", "pass_rate", "f1"]].reset_index(drop=True)


def history_chart(runs: pd.DataFrame, *, dark: bool = False) -> alt.LayerChart:
    """Return the chart of `history_points`. Runs are evenly spaced, so that a busy day can be read."""
    return themed(_layers(history_points(runs)).properties(width=560, height=180), dark=dark, chosen=-1)


def live_history_chart() -> alt.LayerChart:
    """Return the chart with no data, for a view that is given `history_points`, and a run as `chosen`."""
    return themed(_layers(alt.NamedData("marks")), dark=False, chosen=-1)


def _layers(points: pd.DataFrame | alt.NamedData) -> alt.LayerChart:
    times = alt.Axis(
        title=None,
        labelAngle=0,
        labelExpr=f"timeFormat(datum.value, '{_MOMENT}')",
        labelOverlap="greedy",
        labelSeparation=16,
        labelFlush=True,
    )
    rates = alt.Axis(title=None, format=".1~%", tickCount=3)
    legend = alt.Legend(
        title=None, orient="top", columns=2, offset=6, labelColor=expression("ink"), labelLimit=170
    )
    base = (
        alt.Chart(points)
        # The run's number parts two runs that started in the same millisecond.
        .transform_calculate(moment="time(toDate(datum.started)) + datum.run % 1000 / 1000")
        .encode(
            alt.X("moment:O", axis=times, scale=alt.Scale(padding=0.3)),
            alt.Y("pass_rate:Q", axis=rates, scale=alt.Scale(zero=False, nice=3)),
            alt.Color("line:N", legend=legend, scale=alt.Scale(range=_COLOURS)),
        )
    )
    tooltip = [
        alt.Tooltip("run:Q", title="Run", format="d"),
        alt.Tooltip("line:N", title="Target"),
        alt.Tooltip("moment:T", title="Started", format=_MOMENT),
        alt.Tooltip("pass_rate:Q", title="Pass rate", format=".1%"),
    ]
    size = expression("datum.run == chosen ? 110 : clamp(width * 3 / length(domain('x')), 8, 40)")
    ring = expression("datum.run == chosen ? ink : null")
    return alt.LayerChart(
        layer=[
            base.mark_line(aria=False, strokeWidth=1.5, strokeJoin="round"),
            base.mark_circle(aria=False, opacity=1, size=size, stroke=ring, strokeWidth=2),
            # A point is small, so a wider, unseen one takes the pointer.
            base.mark_circle(opacity=0, size=260, cursor="pointer").encode(tooltip=tooltip),
        ]
    )
