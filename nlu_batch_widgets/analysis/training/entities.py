"""What to do about each entity that the bot gets wrong."""

from collections.abc import Iterator

import pandas as pd

from ...frames import folded
from ...phrasing import counted, quoted
from ...scoring import Report
from ..likeness.pacing import paced
from .examples import Examples
from .steps import LABEL, UNKNOWN, Step, unknown_advice

_ADVICE = {
    "missed": "The bot missed {times}. Label more of it, with other values and in other sentences, "
    "and check that no training example leaves it unlabelled.",
    "wrong boundary": "The bot took too much or too little of {times}. Label more of it, and start and end "
    "every label in the same way.",
    "wrong type": "The bot took {times} for {other}. Label more of both, in sentences that tell them apart.",
    "wrong value": "The bot found {times} but gave another value. Add the wording as a synonym of the value.",
    "spurious": "The bot found {times} that the tests do not have. Add examples where such words are no "
    "entity, or label them in the tests.",
}
_OTHERWISE = "The bot got {times} in part ({outcome}). Label more of it, in full."
_NO_MISTAKE = ("correct", "unjudged", "error")


def entity_steps(report: Report, examples: Examples) -> Iterator[Step]:
    results, table = report.entity_results, report.entities
    wrong = results[~results["outcome"].isin(_NO_MISTAKE)]
    taught = examples.of_entities(table["entity"])
    tested = dict(zip(table["entity"], table["support"].tolist(), strict=True))
    named = set(map(folded, [*report.run.known_entities, *report.run.entities["name"].dropna().unique()]))
    blamed = wrong["name"].fillna(wrong["predicted_name"])
    for key, rows in paced(wrong.groupby(blamed, observed=True), 1):
        name, outcome = str(key), _commonest(rows["outcome"])
        alike = rows[rows["outcome"] == outcome]
        other = _commonest(alike["predicted_name"]) if outcome == "wrong type" else None
        alike = alike if other is None else alike[alike["predicted_name"] == other]
        words = {"times": counted(len(alike), "mention"), "other": quoted(other), "outcome": outcome}
        action, advice = LABEL, _ADVICE.get(outcome, _OTHERWISE).format(**words)
        if not len(taught[name]) and folded(name) not in named:
            known = examples.train.entities["name"].dropna().unique()
            action, advice = UNKNOWN, unknown_advice("entity", name, known)
        case = int(alike["case"].iat[0])
        # The examples that may have taught the mistake: those with the label that the bot gave, if it did.
        within = None if outcome == "missed" else taught[other or name]
        nearest = examples.nearest(report.run.suite.cases["text"].iat[case], within)
        counts = len(rows), tested[name], len(taught[name])
        yield Step("entity", name, *counts, other, action, advice, case, nearest)


def _commonest(values: "pd.Series[str]") -> str:
    return str(values.value_counts().idxmax())
