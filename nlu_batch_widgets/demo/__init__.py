"""Sample data for an imaginary rail company's bot. It is model-written and model-labelled."""

from dataclasses import replace
from pathlib import Path

from ..formats import load_suite
from ..suite import Suite

__all__ = ["SUITE_FILE", "TRAIN_FILE", "suite", "train"]

SUITE_FILE = Path(__file__).with_name("rail_suite.json")
TRAIN_FILE = Path(__file__).with_name("rail_train.json")

_ORIGIN = "Model-written and model-labelled: no customer sent these messages."


def suite() -> Suite:
    """Return the rail bot's test cases. None of them is in `train()`."""
    return replace(
        load_suite(SUITE_FILE),
        name="Rail demo (model-written)",
        description=f"Test cases for an imaginary rail company's bot. {_ORIGIN}",
    )


def train() -> Suite:
    """Return the rail bot's training cases, for `Baseline` or a model of your own."""
    return replace(
        load_suite(TRAIN_FILE),
        name="Rail demo training (model-written)",
        description=f"Training cases for an imaginary rail company's bot. {_ORIGIN}",
    )
