"""Says when a ranking may be one of thresholds, and not of bots."""

from collections.abc import Sequence

import numpy as np

from ...scoring import Report
from ..thresholds import Tuning
from ..thresholds.wording import written
from .lineup import Lineup

_UNEVEN_SHARE = 0.1
_UNEVEN_CASES = 20


def threshold_notes(lineup: Lineup, names: Sequence[str]) -> list[str]:
    given = lineup.given
    thresholds = [each.threshold if isinstance(each, Report | Tuning) else None for each in given]
    each_one = ", ".join(
        f"{name} {'none' if threshold is None else written(threshold)}"
        for name, threshold in zip(names, thresholds, strict=True)
    )
    tuned = any(isinstance(each, Tuning) for each in given)
    fixed = any(isinstance(each, Report) and each.threshold is not None for each in given)
    if tuned and not fixed:
        return [f"Tuned thresholds: {each_one}. Each case is judged at one that was chosen without it."]
    if tuned or len(set(thresholds)) > 1:
        return [f"Thresholds: {each_one}. A fixed one that was chosen on these cases flatters its run."]
    return _uneven_declining(lineup, names)


def _uneven_declining(lineup: Lineup, names: Sequence[str]) -> list[str]:
    compared, scores = lineup.compared, [report._intents for report in lineup.reports]
    said, total = scores[-1].answers, compared.sum()
    out_of_scope = np.count_nonzero(compared & (said.first == said.none))
    declined = np.array([np.count_nonzero(compared & (one.predicted == one.answers.none)) for one in scores])
    most, least = int(declined.argmax()), int(declined.argmin())
    if (
        not out_of_scope
        or np.ptp(declined) < max(_UNEVEN_SHARE * total, _UNEVEN_CASES)
        or np.isnan(scores[least].answers.confidence).all()
    ):
        return []
    return [
        f"Thresholds may decide this result: {names[most]} declines {declined[most] / total:.0%} of the "
        f"cases and {names[least]} {declined[least] / total:.0%}, where {out_of_scope / total:.0%} are out "
        "of scope. To give each its own, use `nlu-batch compare --tune`, or compare what tune_threshold "
        "returns."
    ]
