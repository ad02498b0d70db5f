"""Checking an answer against each statement of the expected one."""

from typing import NamedTuple

import numpy as np

from ...frames import Array
from ...phrasing import quoted
from .figures import Figure, figures, respelled, unmatched
from .models import Embedder, Inference, Reading
from .roles import same_words, swapped
from .statements import LONGEST_STATEMENT

_CLOSEST = 3
# A statement this much less like the claim than the closest is not about it.
_LIKENESS_GAP = 0.15
_SURE = 0.95
# As a share of the claim's.
_ENOUGH_WORDS = (0.45, 0.7)
_RESTATEMENT_LIKENESS = 0.85
_FRAGMENT_WORDS = 3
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
        missing = unmatched(stated, self._said_figures)
        if fault := self._wrong_figure(missing, closest) or self._second_thought(claim, places, likeness):
            return Finding(0.0, fault, True)
        if claim == closest:
            return Finding(1.0, "", False)
        passages = [respelled(passage, stated) for passage in self._passages(places)]
        forward, swap = self._best_reading(claim, passages), swapped(claim, closest)
        if forward.implies > _SURE and not swap:
            return Finding(forward.implies, "", False)
        backward = self._read(claim, passages[0])
        # Some relations hold both ways round, or are reversed by another word: "slower than".
        is_converse = forward.implies > _SURE and backward.contradicts < 1 - _SURE
        if swap and (not is_converse or same_words(claim, closest)):
            return Finding(0.0, f"The answer swaps {quoted(swap[0])} and {quoted(swap[1])} in {shown}.", True)
        against = max(forward.contradicts, (forward.contradicts + backward.contradicts) / 2)
        if against > 0.5:
            fault = f"The answer says {quoted(closest, _QUOTED_LENGTH)}, which contradicts {shown}."
            return Finding(min(forward.implies, 1 - against), fault, True)
        benefit = 0.0 if missing else _benefit_of_doubt(claim, closest, backward)
        return Finding(
            forward.implies + forward.neutral * benefit, f"The answer does not say {shown}.", False
        )

    def _passages(self, places: list[int]) -> list[str]:
        """Return the closest statements alone, then among their neighbours, then together."""
        said = self._said
        passages = [said[place] for place in places]
        passages += [" ".join(said[max(place - 1, 0) : place + 2]) for place in places[:2]]
        passages.append(" ".join(said[place] for place in sorted(places)))
        if len(whole := " ".join(said)) <= 3 * LONGEST_STATEMENT:
            passages.append(whole)
        return list(dict.fromkeys(passages))

    def _best_reading(self, claim: str, passages: list[str]) -> Reading:
        """Return the reading of the passage that supports the claim, or else of the closest."""
        readings = []
        for passage in passages:
            readings.append(self._read(passage, claim))
            if readings[-1].implies > _SURE:
                break
        return max(readings) if max(readings).implies > 0.5 else readings[0]

    def _read(self, premise: str, conclusion: str) -> Reading:
        """Put the question before a fragment such as "Yes", which means nothing alone."""
        if self._question and _is_fragment(premise):
            premise = f"{self._question} {premise}"
        if self._question and _is_fragment(conclusion):
            premise = f"{self._question} {premise.removeprefix(self._question).strip()}"
            conclusion = f"{self._question} {conclusion}"
        return self._inference.read(premise, conclusion)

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
        for other in others if len(others) > 1 else ():
            if other != claim and self._read(other, claim).contradicts > _SURE:
                return f"The answer also says {quoted(other, _QUOTED_LENGTH)}."
        return None


def _benefit_of_doubt(claim: str, statement: str, backward: Reading) -> float:
    """Credit a statement that follows from the claim, unless it is so short that it must say less."""
    length = len(statement.split()) / len(claim.split())
    return float(np.interp(backward.implies, (0.5, 1), (0, 1)) * np.interp(length, _ENOUGH_WORDS, (0, 1)))


def _is_fragment(text: str) -> bool:
    return len(text.split()) <= _FRAGMENT_WORDS
