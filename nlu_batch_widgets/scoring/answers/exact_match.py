"""Exact match: the same text, apart from outer spaces, line ends and Unicode form."""

import unicodedata
from collections.abc import Iterator

import pandas as pd

from .verdicts import Material, State, Verdict

_SAME = Verdict(State.PASS, "The answer is the expected one.")
_OTHER_CASE = Verdict(State.FAIL, "The answer differs from the expected one in letter case only.")
_DIFFERENT = Verdict(State.FAIL, "The answer differs from the expected one.")


def check(material: Material, checks: pd.DataFrame) -> Iterator[Verdict]:
    for case in checks["case"].tolist():
        answer, expected = _standard(material.answers[case]), _standard(material.expected[case])
        if answer == expected:
            yield _SAME
        else:
            yield (
                _OTHER_CASE
                if len(answer) == len(expected) and answer.lower() == expected.lower()
                else _DIFFERENT
            )


def _standard(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text.strip())
