"""Checking an answer against each statement of the expected one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import quoted
from ...frames import Array
from .figures import Figure, figures, respelled, unmatched
from .models import Embedder, Inference
from .roles import swapped
from .statements import LONGEST_STATEMENT

_CLOSEST = 3
# A statement this much less like the claim than the closest is not about it.
_LIKENESS_GAP = 0.15
# Where the model finds neither support nor contradiction, likeness in this range earns from none to all.
_DOUBTFUL_LIKENESS = (0.55, 0.85)
_RESTATEMENT_LIKENESS = 0.85
_FRAGMENT_WORDS = 4
_SUPPORT_DESPITE_CONFLICT = 0.1
_QUOTED_LENGTH = 120


class Finding(NamedTuple):
    support: float
    """From 0 to 1."""
    fault: str
    """What to say if the support is too little."""
    is_conflict: bool
    """The answer says something else, which is worse than leaving the claim out."""


class Comparison:
    def __init__(
        self, question: str, claims: list[str], said: list[str], embedder: Embedder, inference: Inference
    ) -> None:
        self._question, self._claims, self._said = question[-LONGEST_STATEMENT:], claims, said
        self._inference = inference
        vectors = embedder.vectors([*claims, *said])
        self._likeness: Array = vectors[: len(claims)] @ vectors[len(claims) :].T
        self._expected_figures = figures(" ".join(claims))
        self._said_figures = figures(" ".join(said))

    def findings(self) -> list[Finding]:
        return [self._check(claim, row) for claim, row in zip(self._claims, self._likeness, strict=True)]

    def _check(self, claim: str, likeness: Array) -> Finding:
        order = np.argsort(-likeness, kind="stable")[:_CLOSEST].tolist()
        places = [place for place in order if likeness[place] >= likeness.max() - _LIKENESS_GAP]
        closest, shown = self._said[places[0]], quoted(claim, _QUOTED_LENGTH)
        stated = figures(claim)
        passages = [respelled(passage, stated) for passage in self._passages(claim, places)]
        chances = self._chances(claim, passages)
        entailed, neutral, contradicted = chances[chances[:, 0].argmax()].tolist()
        if entailed < 0.5:
            contradicted = max(contradicted, chances[0, 2])
        missing = unmatched(stated, self._said_figures)
        fault = self._wrong_figure(missing, closest) or self._second_thought(claim, places, likeness)
        if not fault and (pair := swapped(claim, closest)):
            fault = f"The answer swaps {quoted(pair[0])} and {quoted(pair[1])} in {shown}."
        if fault:
            return Finding(entailed * _SUPPORT_DESPITE_CONFLICT, fault, True)
        if contradicted > 0.5:
            fault = f"The answer says {quoted(closest, _QUOTED_LENGTH)}, which contradicts {shown}."
            return Finding(min(entailed, 1 - contradicted), fault, True)
        benefit = 0.0 if missing else float(np.interp(likeness.max(), _DOUBTFUL_LIKENESS, (0, 1)))
        return Finding(entailed + neutral * benefit, f"The answer does not say {shown}.", False)

    def _passages(self, claim: str, places: list[int]) -> list[str]:
        """Return the closest statements alone, then among their neighbours, then together."""
        said = self._said
        if claim == said[places[0]]:
            return [claim]
        passages = [said[place] for place in places]
        passages += [" ".join(said[max(place - 1, 0) : place + 2]) for place in places[:2]]
        passages.append(" ".join(said[place] for place in sorted(places)))
        if len(whole := " ".join(said)) <= 3 * LONGEST_STATEMENT:
            passages.append(whole)
        return list(dict.fromkeys(passages))

    def _chances(self, claim: str, passages: Sequence[str]) -> Array:
        """Put the question before a fragment such as "Yes", which means nothing alone."""
        pairs = [(passage, claim) for passage in passages]
        if self._question and _is_fragment(claim) and len(self._claims) == 1:
            pairs = [(f"{self._question} {passage}", f"{self._question} {claim}") for passage in passages]
        elif self._question and _is_fragment(" ".join(self._said)):
            pairs = [(f"{self._question} {passage}", claim) for passage in passages]
        return self._inference.chances(pairs)

    def _wrong_figure(self, missing: list[Figure], closest: str) -> str | None:
        unexpected = unmatched(figures(closest), self._expected_figures)
        for wanted in missing:
            for given in filter(wanted.rivals, unexpected):
                return f"The answer says {quoted(given.text)} where {quoted(wanted.text)} is expected."
        return None

    def _second_thought(self, claim: str, places: list[int], likeness: Array) -> str | None:
        """Find a statement that takes the claim back, although another one makes it."""
        others = [
            self._said[place]
            for place in places
            if likeness[place] >= max(_RESTATEMENT_LIKENESS, self._likeness[:, place].max())
        ]
        if len(others) > 1:
            for other, chances in zip(others, self._chances(claim, others), strict=True):
                if chances[2] > 0.9:
                    return f"The answer also says {quoted(other, _QUOTED_LENGTH)}."
        return None


def _is_fragment(text: str) -> bool:
    return len(text.split()) <= _FRAGMENT_WORDS
