"""Replying with the answer to the training question that is most like the one asked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ...frames import Array, plain
from ...suite import Suite
from ..semantic.models import Embedder
from .features import Features
from .words import words

_LEAST_LIKENESS = 0.2
_LEAST_LIKENESS_WITH_MEANING = 0.35
_SHARE_OF_MEANING = 0.75
# Bounds the memory that likenesses take, however many answers there are.
_PAIRS_AT_ONCE = 4_000_000


class Reply(NamedTuple):
    response: str
    sources: tuple[str, ...] = ()
    capabilities: tuple[str, ...] | None = None


def read_replies(suite: Suite) -> list[tuple[str, Reply]]:
    """Return each question that has an answer. Capabilities are None unless some case names one."""
    if not suite.tests_answers:
        return []
    names = ("text", "expected_response", "source_passage", "expected_capabilities")
    questions, answers, passages, capabilities = (plain(suite.cases[name]) for name in names)
    can_tell = any(capabilities)
    return [
        (question, Reply(answer, (passage or answer,), tuple(used) if can_tell else None))
        for question, answer, passage, used in zip(questions, answers, passages, capabilities, strict=True)
        if question and question.strip() and answer and answer.strip()
    ]


class Answerer:
    """Learns from pairs of a question and its reply. Of equally good matches, the first wins."""

    def __init__(self, known: Sequence[tuple[str, Reply]], embedder: Embedder | None = None) -> None:
        questions, replies = zip(*known, strict=True)
        distinct = list(dict.fromkeys(replies))
        self.answers = tuple(dict.fromkeys(reply.response for reply in distinct))
        # A question may share more with an answer than with the questions that were written for it.
        texts = [*questions, *(reply.response for reply in distinct)]
        self._replies = [*replies, *distinct]
        self._refusal = Reply(
            "Sorry, I don't know the answer to that.", (), None if replies[0].capabilities is None else ()
        )
        self._wording, self._subject = Features(), Features()
        self._wordings = self._wording.learn(texts).T.tocsr()
        self._subjects = self._subject.learn(_subjects(texts)).T.tocsr()
        self._embedder = embedder
        self._meanings = embedder.vectors(texts).T if embedder else None
        self._least = _LEAST_LIKENESS_WITH_MEANING if embedder else _LEAST_LIKENESS

    def reply(self, texts: Sequence[str]) -> Iterator[Reply]:
        at_once = max(1, _PAIRS_AT_ONCE // len(self._replies))
        for start in range(0, len(texts), at_once):
            likeness = self._likeness(texts[start : start + at_once])
            for best, score in zip(likeness.argmax(axis=1), likeness.max(axis=1), strict=True):
                yield self._replies[best] if score >= self._least else self._refusal

    def _likeness(self, texts: Sequence[str]) -> Array:
        wording = self._wording.vectors(texts) @ self._wordings
        subject = self._subject.vectors(_subjects(texts)) @ self._subjects
        # A geometric mean is low for texts that share only words such as "what is the".
        likeness = wording.multiply(subject).sqrt().toarray()
        if self._embedder:
            likeness += _SHARE_OF_MEANING * (self._embedder.vectors(texts) @ self._meanings - likeness)
        return np.asarray(likeness)


def _subjects(texts: Sequence[str]) -> list[str]:
    """Drop English function words, as a few questions are too few to show which words are common."""
    return [
        " ".join(word for word in words(text) if word not in ENGLISH_STOP_WORDS) or text for text in texts
    ]
