"""The charts' colours. They are Vega parameters, so that a live view can follow the page's theme."""

from typing import Any

import altair as alt

# The same names and values as in widgets/static/common/theme.css.
LIGHT = {
    "surface": "#ffffff",
    "line": "#e2e5eb",
    "ink": "#1a2130",
    "muted": "#606b7d",
    "accent": "#3d55d8",
    "right": "#0b8163",
    "wrong": "#d12f3f",
}
DARK = {
    "surface": "#191c23",
    "line": "#2f3440",
    "ink": "#e7eaf0",
    "muted": "#9aa4b5",
    "accent": "#93a5ff",
    "right": "#3fcba0",
    "wrong": "#ff7882",
}
FONT = "Inter, system-ui, -apple-system, Segoe UI, Roboto, Helvetica Neue, Arial, sans-serif"


def expression(source: str) -> alt.ExprRef:
    """Return a Vega expression. Only our own text goes in one: users' text travels as data."""
    return alt.ExprRef(expr=source)


def themed(chart: alt.LayerChart, *, dark: bool, **values: Any) -> alt.LayerChart:
    """Return the chart with the colours, and any other values, as parameters of those names."""
    colours = DARK if dark else LIGHT
    parameters = [alt.param(name=name, value=value) for name, value in (colours | values).items()]
    styled: alt.LayerChart = (
        chart.add_params(*parameters)
        .configure(font=FONT, background=expression("surface"))
        .configure_view(stroke=None)
        .configure_axis(
            domain=False,
            ticks=False,
            labelColor=expression("muted"),
            labelFontSize=11,
            labelPadding=6,
            titleColor=expression("muted"),
            titleFontSize=11,
            titleFontWeight="normal",
            gridColor=expression("line"),
        )
    )
    return styled
