"""Sample data for an imaginary rail company's bot. It is model-written and model-labelled."""

from dataclasses import replace
from pathlib import Path

from ..formats import load_suite
from ..suite import Suite

__all__ = [
    "ANSWER_SUITE_FILE",
    "ANSWER_TRAIN_FILE",
    "SUITE_FILE",
    "TRAIN_FILE",
    "answer_suite",
    "answer_train",
    "suite",
    "train",
]

SUITE_FILE = Path(__file__).with_name("rail_suite.json")
TRAIN_FILE = Path(__file__).with_name("rail_train.json")
ANSWER_SUITE_FILE = Path(__file__).with_name("rail_answer_suite.csv")
ANSWER_TRAIN_FILE = Path(__file__).with_name("rail_answer_train.csv")

_ORIGIN = "Model-written and model-labelled: no customer sent these messages."


def suite() -> Suite:
    """Return the rail bot's test cases. None of them is in `train()`."""
    return _loaded(SUITE_FILE, "Rail demo", "Test cases")


def train() -> Suite:
    """Return the rail bot's training cases, for `Baseline` or a model of your own."""
    return _loaded(TRAIN_FILE, "Rail demo training", "Training cases")


def answer_suite() -> Suite:
    """Return questions with the answers expected. Its methods need no model."""
    return _loaded(ANSWER_SUITE_FILE, "Rail answers demo", "Questions and expected answers")


def answer_train() -> Suite:
    """Return the questions and answers that teach `Baseline` to reply. A few are out of date on purpose."""
    return _loaded(ANSWER_TRAIN_FILE, "Rail answers training", "Training questions and answers")


def _loaded(path: Path, name: str, contents: str) -> Suite:
    description = f"{contents} for an imaginary rail company's bot. {_ORIGIN}"
    return replace(load_suite(path), name=f"{name} (model-written)", description=description)
