"""Capability use: every expected tool, topic or knowledge source was used. Others may have been too."""

from collections.abc import Iterator
from functools import cache

import pandas as pd

from ...frames import folded
from ...phrasing import listed
from .verdicts import Material, State, Verdict

CANNOT_TELL = Verdict(
    State.INVALID,
    "The target did not report the capabilities that it used. Have it return `capabilities` "
    "(an empty list for none), or test this case another way.",
)


def check(material: Material, checks: pd.DataFrame) -> Iterator[Verdict]:
    expected, verdict = material.stated("expected_capabilities"), cache(_verdict)
    for case in checks["case"].tolist():
        used = material.capabilities[case]
        yield CANNOT_TELL if used is None else verdict(tuple(expected[case]), tuple(used))


def _verdict(expected: tuple[str, ...], used: tuple[str, ...]) -> Verdict:
    names = set(map(folded, used))
    if missing := [name for name in expected if folded(name) not in names]:
        return Verdict(State.FAIL, f"Did not use {listed(missing)}. Used {listed(used) or 'nothing'}.")
    return Verdict(State.PASS, f"Used {listed(expected)}.")
