"""The kinds of finding, most harmful first, and the frame that findings make."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from ...frames import objects, texts
from ...suite import Suite

THIN_BELOW = 5


class Kind(NamedTuple):
    harm: str
    title: str
    meaning: str
    advice: str


KINDS = {
    "leak": Kind(
        "high",
        "Also in the training data",
        "The bot has been shown these, so passing them says little about new messages.",
        "Remove them from the tests, or reword them.",
    ),
    "conflict": Kind(
        "high",
        "Labelled two ways",
        "One utterance has expectations that contradict each other.",
        "Decide which is right. If two intents are, accept both.",
    ),
    "unknown_intent": Kind(
        "high",
        "Unknown to the bot",
        "The tests expect an intent that the bot does not have, so those cases can't pass.",
        "Correct the name, or teach the bot the intent.",
    ),
    "suspect_label": Kind(
        "medium",
        "Probably mislabelled",
        "These read like the examples of another intent. A wrong label fails a bot that is right.",
        "Read each one, and take the suggested label where you agree.",
    ),
    "untested_intent": Kind(
        "medium",
        "Untested intents",
        "The bot has these intents and no case expects them, so they can break unnoticed.",
        f"Add at least {THIN_BELOW} cases for each.",
    ),
    "no_out_of_scope": Kind(
        "medium",
        "No out-of-scope cases",
        "A bot that answers everything, however unrelated, would lose no points.",
        "Add messages that the bot should turn down, with the intent None.",
    ),
    "duplicate": Kind(
        "medium",
        "Duplicates",
        "A repeated case counts more than once in every figure.",
        "Remove the repeats. The first of each stays.",
    ),
    "confusable_intents": Kind(
        "low",
        "Hard to tell apart",
        "The cases of two intents read alike, so a bot is likely to mix them up.",
        "Merge the two, or agree on what separates them and relabel.",
    ),
    "thin_intent": Kind(
        "low",
        "Thinly tested intents",
        f"With fewer than {THIN_BELOW} cases, one mistake moves an intent's score by 25 points or more.",
        "Add cases, worded in different ways.",
    ),
    "intent_name": Kind(
        "low",
        "Intent names",
        "Kore.ai advises names of three to five words, with no special characters or stop words.",
        "Rename them if your bot runs on Kore.ai. Elsewhere this does no harm.",
    ),
}


class Finding(NamedTuple):
    kind: str
    message: str
    fix: str
    case: int | None = None
    intent: str | None = None
    """For a finding about an intent. One about a case shows the case's own."""
    suggestion: str | None = None
    strength: float | None = None
    related: tuple[int, ...] = ()
    related_train: tuple[int, ...] = ()


def ranked(findings: Iterable[Finding], suite: Suite) -> pd.DataFrame:
    """Order findings by kind. Those of one kind stay in the order that their check gave them."""
    places = {kind: place for place, kind in enumerate(KINDS)}
    found = sorted(findings, key=lambda finding: places[finding.kind])
    positions = [-1 if each.case is None else each.case for each in found]
    cases = suite.cases[["id", "text", "intent"]].reset_index(drop=True).reindex(positions)
    cases = cases.reset_index(drop=True)
    return pd.DataFrame(
        {
            "kind": texts([each.kind for each in found]),
            "harm": texts([KINDS[each.kind].harm for each in found]),
            "case": pd.array([each.case for each in found], dtype="Int64"),
            "id": cases["id"],
            "text": cases["text"],
            "intent": cases["intent"].fillna(texts([each.intent for each in found])),
            "message": texts([each.message for each in found]),
            "fix": texts([each.fix for each in found]),
            "suggestion": texts([each.suggestion for each in found]),
            "strength": pd.Series([each.strength for each in found], dtype="float64"),
            "related": objects(each.related for each in found),
            "related_train": objects(each.related_train for each in found),
        }
    )
