"""Tells new utterances from those that repeat a suite or another suggestion, exactly or nearly."""

from collections.abc import Sequence

import pandas as pd

from ...analysis.likeness import near_copies, near_groups
from ...suite import Suite
from .suggestion import Suggestion


def are_new(texts: Sequence[str], suites: Sequence[Suite], suggested: Sequence[Suggestion]) -> list[bool]:
    """Of texts that repeat each other, the first is new."""
    known = [text for suite in suites for text in suite.cases["text"].tolist()]
    known += [text for each in suggested for text in (each.text, each.first_text)]
    is_unknown = near_copies(texts, known)["position"] < 0
    return (is_unknown & ~pd.Series(near_groups(texts)).duplicated()).tolist()
