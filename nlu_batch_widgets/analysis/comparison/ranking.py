"""Several runs in order, and which of them are really behind the leader."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...frames import Array, texts
from ...phrasing import counted, listed
from ...run import Run
from ...scoring import Report
from ...scoring.intervals import wilson
from ..thresholds import Tuning
from . import wording
from .fairness import threshold_notes
from .lineup import Lineup
from .significance import LEVEL, adjusted, mcnemar


def leaderboard(runs: Iterable[Run | Report | Tuning] | Mapping[str, Run | Report | Tuning]) -> "Leaderboard":
    """Rank runs or reports on the cases that all of them answered, by the labels of the last one.

    Give a mapping to name them. To rank bots whose confidences are not on one scale, give what
    `tune_threshold` returns for each: every case is then judged at a threshold chosen without it.
    """
    given = list(runs.values() if isinstance(runs, Mapping) else runs)
    if len(given) < 2:
        raise ValueError(f"A leaderboard needs at least two runs, and this has {len(given)}.")
    lineup = Lineup(given)
    names = list(map(str, runs)) if isinstance(runs, Mapping) else wording.names_of(lineup.runs)
    passed = lineup.by_observation()
    summary = {
        "paired": int(lineup.compared.sum()),
        "observations": passed.shape[1],
        "unpaired": max(map(len, lineup.runs)) - int(lineup.paired.sum()),
        "relabelled": int(lineup.relabelled.sum()),
        **lineup.left_out,
    }
    reasons = {"unpaired": "Left out, as not every run has this wording", "errored": "Left out for errors"}
    notes = [f"{text}: {counted(summary[key], 'case')}." for key, text in reasons.items() if summary[key]]
    table = _standings(names, passed).assign(errors=lineup.errors.sum(axis=1))
    return Leaderboard(
        table.sort_values("rank", kind="stable"),
        summary,
        threshold_notes(lineup, names) + notes + wording.shared_notes(summary, names[-1]) + lineup.notes,
    )


def _standings(names: list[str], passed: Array) -> pd.DataFrame:
    scores, total = passed.sum(axis=1), passed.shape[1]
    leader = int(scores.argmax())
    wins = np.array([(row & ~passed).sum(axis=1) for row in passed])
    p_values, corrected = mcnemar(wins, wins.T), np.ones(wins.shape)
    # The results chose the leader, so every pair counts as tested, and not only those that it is in.
    pairs = np.triu_indices(len(names), 1)
    corrected[pairs] = corrected.T[pairs] = adjusted(p_values[pairs], (wins + wins.T)[pairs])
    standing = np.where(corrected[leader] < LEVEL, "behind", "within noise").tolist()
    standing[leader] = "leader"
    low, high = zip(*(wilson(score / total, total) for score in scores), strict=True)
    return pd.DataFrame(
        {
            "rank": (scores[:, None] < scores).sum(axis=1) + 1,
            "run": texts(names),
            "pass_rate": scores / total,
            "low": low,
            "high": high,
            "difference": (scores - scores[leader]) / total,
            "p_value": p_values[leader],
            "adjusted_p_value": corrected[leader],
            "standing": texts(standing),
        }
    )


@dataclass(eq=False, repr=False)
class Leaderboard:
    """Runs in order of pass rate. Make one with `leaderboard`."""

    table: pd.DataFrame
    """A row a run, best first, indexed by its place among those given. `low` and `high` are the 95% interval
    of its `pass_rate`. `standing` is `leader`, `within noise` or `behind`, from a paired test."""

    summary: dict[str, Any]
    notes: list[str]

    @property
    def sentence(self) -> str:
        """Who leads, and who can't be told from the leader."""
        leader, rate = self.table["run"].iat[0], self.table["pass_rate"].iat[0]
        cases = counted(self.summary["paired"], "case")
        parts = [f"{leader} leads with {rate:.1%} on {cases}{wording.mostly_unpaired(self.summary)}"]
        for standing, words in (("within noise", "within noise of it"), ("behind", "behind")):
            if names := self.table["run"][self.table["standing"] == standing].tolist():
                parts.append(f"{listed(names)} {'is' if len(names) == 1 else 'are'} {words}")
        return "; ".join(parts) + "."

    def __repr__(self) -> str:
        from ...exports.comparison import leaderboard_text

        return leaderboard_text(self)

    def _repr_html_(self) -> str:
        from ...exports.comparison import leaderboard_html

        return leaderboard_html(self)
