"""Near-copies: utterances that differ only in case, punctuation, spacing, small talk or one typo."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ...frames import Array
from .edits import one_edit_apart
from .pacing import paced
from .spelling import gist, plain
from .typos import is_typo

_TEXTS_TO_A_USE = 2_000


class _Forms:
    """Texts, and their distinct forms: their letters in lower case, with nothing between."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = [text if isinstance(text, str) else "" for text in as_list(texts)]
        self.numbers: dict[str, int] = {}
        self.words: list[str] = []
        self.first_rows: dict[str, int] = {}
        self.rows: list[int] = []
        form_of_text: dict[str, int] = {}
        for row, text in paced(enumerate(self.texts)):
            if text not in form_of_text:
                words = plain(text)
                form_of_text[text] = self.numbers.setdefault(words.replace(" ", ""), len(self.words))
                self.first_rows[text] = row
                if form_of_text[text] == len(self.words):
                    self.words.append(words)
                    self.rows.append(row)
        self.letters = list(self.numbers)
        self.of_text = np.array([form_of_text[text] for text in self.texts], np.int64)

    def vocabulary(self, fewest_uses: int) -> set[str]:
        uses = Counter(word for words in paced(self.words) for word in words.split())
        # The more texts there are, the more often a typo is among them.
        fewest_uses += len(self.words) // _TEXTS_TO_A_USE
        return {word for word, count in uses.items() if count >= fewest_uses}


def as_list(texts: Iterable[str]) -> list[str]:
    # Walking a column one cell at a time is many times slower.
    return texts.tolist() if isinstance(texts, pd.Series) else list(texts)


def near_copies(texts: Iterable[str], among: Iterable[str]) -> pd.DataFrame:
    """Return a row for each text, with the `position` of its closest near-copy in `among`, or -1.

    `similarity` is 1 where only case, punctuation or spacing differ, less the share of letters changed
    otherwise, and 0 without a copy. `exact` is true where the two are the same, character for character.
    A changed number or negation makes no copy, and a blank text has none.
    """
    ours, theirs = _Forms(texts), _Forms(among)
    match = [theirs.numbers.get(letters, -1) if letters else -1 for letters in ours.letters]
    left = [form for form, found in enumerate(match) if found < 0]
    known = theirs.vocabulary(1)
    for place, other in _listed(one_edit_apart([ours.letters[form] for form in left], theirs.letters)):
        form = left[place]
        if match[form] < 0 and is_typo(ours.words[form], theirs.words[other], known):
            match[form] = other
    gists = _first_by_gist(theirs)
    for form in paced(left):
        if match[form] < 0:
            match[form] = gists.get(gist(ours.words[form]), -1)

    similarity = [
        _similarity(letters, theirs.letters[other]) if other >= 0 else 0.0
        for letters, other in paced(zip(ours.letters, match, strict=True))
    ]
    position = np.array([*theirs.rows, -1])[np.array(match, np.int64)][ours.of_text]
    same = np.array([theirs.first_rows.get(text, -1) for text in ours.texts], np.int64)
    exact = (same >= 0) & (position >= 0)
    return pd.DataFrame(
        {
            "position": np.where(exact, same, position),
            "similarity": np.array(similarity, float)[ours.of_text],
            "exact": exact,
        }
    )


def near_groups(texts: Iterable[str]) -> Array:
    """Return a group number for each text, from 0 in order of first appearance. Near-copies share one.

    No text is more than two steps from the middle of its group, so a chain of small changes is cut.
    """
    forms = _Forms(texts)
    # A typo is itself among these texts, so one use does not make a word real.
    known = forms.vocabulary(2)
    links: dict[int, list[int]] = defaultdict(list)
    ours, theirs = one_edit_apart(forms.letters, forms.letters)
    pairs = {
        (form, other)
        for form, other in set(_listed((np.minimum(ours, theirs), np.maximum(ours, theirs))))
        if form != other and is_typo(forms.words[form], forms.words[other], known)
    }
    firsts: dict[str, int] = {}
    for form, words in enumerate(forms.words):
        if (key := gist(words)) and firsts.setdefault(key, form) != form:
            pairs.add((firsts[key], form))
    for form, other in sorted(pairs):
        links[form].append(other)
        links[other].append(form)

    middles: dict[int, int] = {}
    for middle in sorted(links, key=lambda form: -len(links[form])):
        if middle not in middles:
            near = [form for form in links[middle] if form not in middles]
            for form in [middle, *near, *(far for step in near for far in links[step])]:
                middles.setdefault(form, middle)
    groups = np.array([middles.get(form, form) for form in range(len(forms.words))], np.int64)
    return pd.factorize(groups[forms.of_text])[0]


def _listed(pairs: tuple[Array, Array]) -> Iterator[tuple[int, int]]:
    return paced(zip(pairs[0].tolist(), pairs[1].tolist(), strict=True))


def _first_by_gist(forms: _Forms) -> dict[str, int]:
    last_first = paced(reversed(range(len(forms.words))))
    return {key: form for form in last_first if (key := gist(forms.words[form]))}


def _similarity(ours: str, theirs: str) -> float:
    changed = 0 if ours == theirs else max(1, abs(len(ours) - len(theirs)))
    return 1 - changed / max(len(ours), len(theirs))
