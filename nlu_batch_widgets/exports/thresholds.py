"""A recommended threshold, as text for a terminal and as HTML for a notebook."""

import html
from typing import Any

import pandas as pd

from ..analysis.thresholds import Tuning
from ..analysis.thresholds.wording import COUNT_TITLES, RATE_TITLES, written
from .summary import text_table


def outcome_table(tuning: Tuning, tried: float | None = None) -> pd.DataFrame:
    """Return `outcomes` in words, with a column for each basis and for another threshold that is tried."""
    rows = tuning.outcomes.to_dict("index")
    columns: dict[str, Any] = {"No threshold": rows["none"]}
    if tuning.threshold is not None:
        columns |= {f"At {written(tuning.threshold)}": rows["measured"], "Cross-validated": rows["expected"]}
    if tried is not None:
        columns[f"At {written(tried)}"] = tuning.at(tried)
    cells = {title: _cells(figures) for title, figures in columns.items()}
    return pd.DataFrame({"Figure": [*COUNT_TITLES.values(), *RATE_TITLES.values()], **cells})


def _cells(figures: dict[str, Any]) -> list[str]:
    rates = ["–" if pd.isna(figures[name]) else f"{figures[name]:.1%}" for name in RATE_TITLES]
    return [*(f"{abs(figures[name]):.0f}" for name in COUNT_TITLES), *rates]


def calibration_note(tuning: Tuning) -> str:
    if (error := tuning.summary["calibration_error"]) is None:
        return "These confidences are points, not probabilities, so they have no calibration error."
    return (
        f"Calibration error: on average, confidence is {100 * error:.1f} points "
        "from the share of answers that are right."
    )


def tuning_text(tuning: Tuning) -> str:
    notes = [calibration_note(tuning), *(f"Warning: {warning}" for warning in tuning.warnings)]
    return "\n\n".join([tuning.sentence, text_table(outcome_table(tuning)), "\n".join(notes)])


def tuning_html(tuning: Tuning) -> str:
    warnings = "".join(f"<p>⚠ {html.escape(warning)}</p>" for warning in tuning.warnings)
    table = outcome_table(tuning).to_html(index=False, border=0)
    sentence = html.escape(tuning.sentence)
    return f"<div><p><b>{sentence}</b></p>{warnings}{table}<p>{calibration_note(tuning)}</p></div>"
