"""The predictions that `.lu` test output puts in comments above each utterance."""

import re

import pandas as pd

from ..frames import plain, texts
from .draft import Draft
from .examples import Label, label_frame
from .lu_markup import Roles, unmarked

PREDICTION = re.compile(r">\s*(?:PASS|FAIL)\.\s*Predicted\s(intent|entities):\s*(.*)")
_CANDIDATE = re.compile(r"(.+)\((\d{1,99}+(?:\.\d*+)?(?:[eE]-\d+)?)\)")

Comments = dict[tuple[int, str], str]
"""What was predicted, by a case's position and "intent" or "entities"."""


def read_predictions(draft: Draft, comments: Comments, roles: Roles) -> None:
    rankings, found = [], []
    for case, text in enumerate(plain(draft.cases["text"])):
        try:
            ranking = _ranking(comments.get((case, "intent"), ""))
            labels = _labels(comments.get((case, "entities")), text, roles)
        except ValueError:
            draft.reject(case, 'the "> … Predicted" lines above it are missing, or are not about it.')
            ranking, labels = [], []
        rankings.append(ranking)
        found += [(case, label) for label in labels]
    tops = [ranking[0] if ranking else (None, None) for ranking in rankings]
    candidates = [(case, *candidate) for case, ranking in enumerate(rankings) for candidate in ranking]
    entities = label_frame((case for case, _ in found), [label for _, label in found])
    draft.results = {
        "predictions": pd.DataFrame(
            {"intent": texts([name for name, _ in tops]), "confidence": [score for _, score in tops]}
        ),
        "entities": entities.drop(columns="other_values"),
        "rankings": pd.DataFrame(candidates, columns=["case", "intent", "confidence"]),
    }


def _ranking(comment: str) -> list[tuple[str, float]]:
    """Read `Order(0.9), None(0.1)`."""
    candidates = [_CANDIDATE.fullmatch(part) for part in re.split(r"(?<=\)), ", comment)]
    if not all(candidates):
        raise ValueError
    return [(candidate[1], float(candidate[2])) for candidate in candidates if candidate]


def _labels(comment: str | None, text: str, roles: Roles) -> list[Label]:
    example = (text, []) if comment is None else unmarked(comment, roles)
    if example is None or example[0] != text:
        raise ValueError
    return example[1]
