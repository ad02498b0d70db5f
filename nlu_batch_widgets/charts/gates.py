"""Each gated figure as a bar, with its minimum as a line across it."""

from typing import TYPE_CHECKING

import altair as alt

from .palette import expression, themed

if TYPE_CHECKING:
    from ..analysis.gates import GateResult

_MOST_BARS = 40


def gate_chart(result: "GateResult", *, dark: bool = False) -> alt.LayerChart:
    """Return the chart of the first 40 rows of `result.checks` that have a minimum, failures first."""
    checks = result.checks.dropna(subset="minimum").head(_MOST_BARS)
    base = (
        alt.Chart(checks)
        .transform_calculate(label="(datum.passed ? '✓ ' : '✗ ') + datum.name")
        .encode(alt.Y("label:N", sort=None, title=None), alt.Tooltip("message:N"))
    )
    scale = alt.Scale(domain=[0, 1], clamp=True)
    bars = base.mark_bar(size=10, color=expression("datum.passed ? right : wrong"))
    limits = base.mark_tick(thickness=2, size=18, opacity=1, color=expression("ink"))
    layers = [
        bars.encode(alt.X("value:Q", scale=scale, title="Figure, and its minimum")),
        limits.encode(alt.X("minimum:Q", scale=scale, title="Figure, and its minimum")),
    ]
    return themed(alt.LayerChart(layer=layers).properties(width=360, height=alt.Step(24)), dark=dark)
