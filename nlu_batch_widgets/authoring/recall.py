"""A bot's training utterances as a suite."""

from dataclasses import replace
from typing import Any

from ..formats import load_suite
from ..formats.source import Readable
from ..suite import Suite
from .logs.signs import refuse_a_log

RECALL_ONLY = (
    "The bot was trained on these utterances, so a run measures how well it recalls its training data, not "
    "how good it is. A failure points to examples that contradict each other, or to an outdated bot."
)


def training_suite(train: Suite | Readable, **reading: Any) -> Suite:
    """Return training data as a suite whose name and description say what it can measure.

    Args:
        train: A suite, or anything that `load_suite` reads with the options in `reading`.
    """
    suite = train if isinstance(train, Suite) else load_suite(train, **reading)
    if suite is not train:
        refuse_a_log(suite.name, suite)
    suite.require_labels()
    return replace(suite, name=f"Training recall of {suite.name[:160]}", description=RECALL_ONLY, revision="")
