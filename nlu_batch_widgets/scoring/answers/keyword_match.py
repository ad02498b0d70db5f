"""Keyword match: all of the keywords, or any, stand in the answer as whole words."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, compress

import pandas as pd

from ...keywords import alternatives, split_keywords
from ...phrasing import listed
from .phrases import phrases_in
from .verdicts import Material, State, Verdict
from .words import comparable

_NO_KEYWORDS = Verdict(State.INVALID, "The case has no keyword to look for. Fill in its keywords.")
_SENTENCE_ENDS = ".!?:。！？："


def check(material: Material, checks: pd.DataFrame) -> Iterator[Verdict]:
    stated, phrases_of = material.stated("keywords"), cache(_phrases)
    for case, any_keyword in zip(checks["case"].tolist(), checks["any_keyword"].tolist(), strict=True):
        keywords = list(
            filter(phrases_of, dict.fromkeys(stated[case] or split_keywords(material.expected[case])))
        )
        wanted = list(map(phrases_of, keywords))
        sought = set(chain.from_iterable(wanted))
        answer = material.comparable_answers[case]
        found = phrases_in(_single_spaced(answer) if " " in "".join(sought) else answer, sought)
        missing = list(compress(keywords, map(found.isdisjoint, wanted)))
        yield _verdict(len(wanted), missing, any_keyword=any_keyword)


def _phrases(keyword: str) -> tuple[str, ...]:
    """Return what satisfies a keyword. One that was cut from a sentence does not need its full stop."""
    texts = (_single_spaced(comparable(text)) for text in alternatives(keyword))
    return tuple(text.rstrip(_SENTENCE_ENDS).rstrip() or text for text in texts)


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def _verdict(wanted: int, missing: Sequence[str], *, any_keyword: bool) -> Verdict:
    if not wanted:
        return _NO_KEYWORDS
    if not missing:
        return Verdict(State.PASS, "Found the keyword." if wanted == 1 else f"Found all {wanted} keywords.")
    found = wanted - len(missing)
    if any_keyword and found:
        return Verdict(State.PASS, f"Found {found} of {wanted} keywords, and any one will do.")
    count = f"Found {found} of {wanted} keywords. " if wanted > 1 else ""
    names = listed([f"“{keyword}”" for keyword in missing]).replace("{or}", "” or “")
    return Verdict(State.FAIL, f"{count}Missing {names}.")
