"""The size of each theme in a log, and how much of it went well."""

from typing import TYPE_CHECKING

import altair as alt

from .palette import expression, themed

if TYPE_CHECKING:
    from ..authoring.themes import Themes


def themes_chart(found: "Themes", limit: int = 25, *, dark: bool = False) -> alt.LayerChart:
    """Return a bar for each of the largest themes, split by how its turns went."""
    themes = found.frame.head(limit)
    rows = themes[["name", "size", "success_rate"]].assign(
        successes=(themes["size"] * themes["success_rate"]).round(),
        example=[examples[0] for examples in themes["examples"]],
    )
    rated = bool(rows["success_rate"].count())
    tooltip = [
        alt.Tooltip("name:N", title="Theme"),
        alt.Tooltip("size:Q", title="Turns", format=","),
        *[alt.Tooltip("success_rate:Q", title="Successful", format=".0%")] * rated,
        alt.Tooltip("example:N", title="Example"),
    ]
    names = alt.Axis(title=None, labelLimit=260, labelColor=expression("ink"))
    base = alt.Chart(rows).encode(alt.Y("name:N", sort=None, axis=names), tooltip=tooltip)
    turns = alt.Axis(
        title="Turns (green: successful, red: not)" if rated else "Turns", tickMinStep=1, tickCount=5
    )
    layers = [
        base.mark_bar(color=expression("wrong" if rated else "accent")).encode(alt.X("size:Q", axis=turns))
    ]
    if rated:
        layers.append(base.mark_bar(color=expression("right")).encode(alt.X("successes:Q", axis=turns)))
    return themed(
        alt.LayerChart(layer=layers).properties(width=420, height=20 * max(len(rows), 1)), dark=dark
    )
