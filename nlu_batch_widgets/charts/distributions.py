"""How the scores of one test method are spread, with its pass score marked."""

import altair as alt
import numpy as np
import pandas as pd

from ..frames import Array
from ..phrasing import listed, quoted
from ..scoring import Report
from .palette import expression, themed

BIN_WIDTH = 5
BINS = 100 // BIN_WIDTH


def bin_numbers(scores: Array) -> Array:
    """Return the bin of each score. The last bin holds 100 too, and a missing score gets `BINS`."""
    return np.nan_to_num(np.minimum(scores / BIN_WIDTH, BINS - 1), nan=BINS).astype(np.int8)


def bin_counts(bins: Array, passed: Array, failed: Array) -> pd.DataFrame:
    """Return a row a bin, with how many of the answers in it passed and failed."""
    low = np.arange(BINS) * BIN_WIDTH
    counts = {
        name: np.bincount(bins.compress(mask), minlength=BINS)[:BINS]
        for name, mask in (("passed", passed), ("failed", failed))
    }
    return pd.DataFrame({"low": low, "high": low + BIN_WIDTH, **counts})


def score_bins(report: Report, method: str) -> pd.DataFrame:
    """Return how many answers `passed` and `failed` a method with a score from `low` up to `high`."""
    rows = _rows_of(report, method)
    passed, failed = ((rows["state"] == state).to_numpy() for state in ("pass", "fail"))
    return bin_counts(bin_numbers(rows["score"].to_numpy()), passed, failed)


def score_chart(report: Report, method: str, *, dark: bool = False) -> alt.LayerChart:
    """Draw `score_bins`, with a line at the pass score if all the cases have the same one."""
    pass_scores = _rows_of(report, method)["pass_score"].dropna().unique()
    layers = _layers(score_bins(report, method), ["low:Q", "high:Q", "passed:Q", "failed:Q"])
    cut = float(pass_scores[0]) if len(pass_scores) == 1 else -1
    return themed(layers.properties(width=480, height=160), dark=dark, cut=cut)


def live_score_chart() -> alt.LayerChart:
    """Return the chart with no data, for a view that is given `score_bins` and the pass score as `cut`."""
    return themed(_layers(alt.NamedData("marks"), []), dark=False, cut=-1)


def _rows_of(report: Report, method: str) -> pd.DataFrame:
    rows = report.answers[report.answers["method"] == method]
    if rows.empty:
        known = listed(report.answers["method"].unique()) or "none"
        raise ValueError(f"This report has no method {quoted(method)}. It has {known}.")
    return rows


def _layers(bins: pd.DataFrame | alt.NamedData, tooltip: list[str]) -> alt.LayerChart:
    scale = alt.Scale(domain=[0, 100], nice=False)
    across = alt.X(
        "low:Q", scale=scale, axis=alt.Axis(title=None, grid=False, values=list(range(0, 101, 10)))
    )
    up = alt.Axis(title=None, tickCount=3, format="~s", labelExpr="datum.value % 1 ? '' : datum.label")
    # However tall its neighbours, a bin with one answer in it stays visible.
    base = (
        alt.Chart(bins)
        .transform_joinaggregate(most_failed="max(failed)", most_passed="max(passed)")
        .transform_calculate(least="max(datum.most_failed, datum.most_passed) / 40", floor="0")
        .transform_calculate(middle="datum.failed ? max(datum.failed, datum.least) : 0")
        .transform_calculate(top="datum.middle + (datum.passed ? max(datum.passed, datum.least) : 0)")
        .encode(across, x2="high:Q", tooltip=tooltip)
    )
    bars = [
        base.mark_rect(aria=False, xOffset=1, x2Offset=-1, fill=expression(colour), opacity=0.85).encode(
            alt.Y(f"{top}:Q", axis=up), y2=f"{bottom}:Q"
        )
        for colour, bottom, top in (("wrong", "floor", "middle"), ("right", "middle", "top"))
    ]
    line = (
        alt.Chart(alt.InlineData([{}]))
        .transform_calculate(low="cut")
        .transform_filter("cut >= 0")
        .mark_rule(aria=False, stroke=expression("accent"), strokeWidth=1.5, strokeDash=[4, 3])
        .encode(across)
    )
    return alt.LayerChart(layer=[*bars, line])
