"""Names each group by the phrases that most of its questions have, and few others do."""

import re
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from ...frames import Array
from .grouping import membership
from .spaces import WORD

# In other languages such words are put down by being common to all groups.
_FILLERS = frozenset(
    [
        "a",
        "about",
        "am",
        "an",
        "and",
        "any",
        "are",
        "as",
        "at",
        "be",
        "been",
        "but",
        "by",
        "can",
        "can't",
        "could",
        "did",
        "do",
        "does",
        "don't",
        "for",
        "from",
        "get",
        "had",
        "has",
        "have",
        "how",
        "i",
        "i'd",
        "i'm",
        "i've",
        "if",
        "in",
        "is",
        "it",
        "it's",
        "just",
        "know",
        "like",
        "me",
        "my",
        "need",
        "no",
        "not",
        "of",
        "on",
        "or",
        "please",
        "so",
        "some",
        "tell",
        "that",
        "the",
        "there",
        "this",
        "to",
        "want",
        "was",
        "were",
        "what",
        "what's",
        "when",
        "where",
        "which",
        "who",
        "why",
        "will",
        "with",
        "would",
        "you",
        "your",
        "-",
        "&",
        "[email]",
        "[phone]",
        "[card]",
    ]
)
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{2,}")
_CANDIDATES, _LONGEST_NAME = 30, 60


def names_of(texts: Sequence[str], groups: Array, typical: Sequence[str]) -> list[str]:
    """Return a different name for each group. One with no telling phrase gets its typical question."""
    counter = CountVectorizer(analyzer=_phrases, binary=True, dtype=np.float32)
    has = counter.fit_transform([*texts, "x"])[:-1]
    phrases, overall = counter.get_feature_names_out(), np.asarray(has.sum(axis=0)).ravel()
    members = membership(groups)
    within, sizes = (members @ has).tocsr(), members.sum(axis=1)
    names: list[str] = []
    for group, question in enumerate(typical):
        row = slice(*within.indptr[group : group + 2])
        own, counts = within.indices[row], within.data[row]
        length = np.array([phrase.count(" ") + len(phrase) / 50 for phrase in phrases[own]])
        scores = (counts > 1) * counts / (2 * sizes[group] + overall[own]) * (1 + 0.3 * length)
        best = np.argsort(-scores, kind="stable")[:_CANDIDATES]
        telling = _distinct(phrases[own[best[scores[best] > 0.4 * scores.max(initial=0)]]])
        options = [", ".join(telling[:2]), ", ".join(telling[:3]), " ".join(question.split())]
        options = [option[0].upper() + option[1:_LONGEST_NAME] for option in options if option]
        names.append(next((name for name in options if name not in names), f"{options[0]} {group + 1}"))
    return names


def _phrases(text: str) -> list[str]:
    text = text[:500].lower().replace("’", "'")
    words = re.findall(WORD, _UNSPACED.sub(" ", text))
    spaced = [
        " ".join(words[start : start + length])
        for length in (1, 2, 3)
        for start in range(len(words) - length + 1)
        if words[start] not in _FILLERS and words[start + length - 1] not in _FILLERS
    ]
    runs = _UNSPACED.findall(text)
    return spaced + [
        run[at : at + size] for run in runs for size in (2, 3, 4) for at in range(len(run) - size + 1)
    ]


def _distinct(phrases: Sequence[str]) -> list[str]:
    """Leave out each phrase that repeats the stem of a better one."""
    kept: list[str] = []
    seen: set[str] = set()
    for phrase in phrases:
        words = set(phrase.split()) - _FILLERS
        stems = set(phrase) if _UNSPACED.match(phrase) else {word.removesuffix("s")[:5] for word in words}
        if not stems & seen:
            kept.append(phrase)
            seen |= stems
    return kept
