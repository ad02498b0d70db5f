"""Cuts an expected answer and an actual one into pieces that they share, and pieces that differ."""

import unicodedata
from collections import defaultdict
from itertools import groupby, pairwise

import regex

from ...scoring.answers.words import SPACED, comparable

Piece = tuple[str, bool]
"""Some text, and whether the other answer lacks it."""

# A word or a number such as 09:30, or else one whole character, so that no accent or emoji is cut in two.
_TOKEN = regex.compile(rf"(?V1){SPACED}+(?:(?:(?<=\d)[.,:](?=\d)|['’]){SPACED}+)*|\X")
_SIGNIFICANT = regex.compile(r"[\p{L}\p{N}\p{So}\p{Sc}%]")
_FILLERS = {"a", "an", "the", "and", "or", "of", "to", "in", "on", "at", "for", "is"}


def marked_differences(expected: str, actual: str) -> tuple[list[Piece], list[Piece]]:
    """Return the pieces of both texts. Letter case, spaces and punctuation count where nothing else differs.

    The work grows with the product of the lengths, so cut very long texts first.
    """
    tokens = _TOKEN.findall(expected), _TOKEN.findall(actual)
    keys = [_keys(side, exact=False) for side in tokens]
    if list(keys[0].values()) == list(keys[1].values()):
        keys = [_keys(side, exact=True) for side in tokens]
    compared = [list(side.values()) for side in keys]
    pairs = _without_coincidences(_common_subsequence(*compared), *compared)
    first, second = (
        _pieces(tokens[side], list(keys[side]), {pair[side] for pair in pairs}) for side in (0, 1)
    )
    return first, second


def _keys(tokens: list[str], *, exact: bool) -> dict[int, str]:
    """Return what each token that counts is compared as, by its place."""
    if exact:
        return {place: unicodedata.normalize("NFC", token) for place, token in enumerate(tokens)}
    return {place: comparable(token) for place, token in enumerate(tokens) if _SIGNIFICANT.match(token)}


def _common_subsequence(first: list[str], second: list[str]) -> list[tuple[int, int]]:
    """Return the places of a longest common subsequence.

    A row of the usual table is one integer, with a zero bit wherever the length steps up. Unlike difflib,
    which can take minutes on repetitive text, that takes the same short time on any input.
    """
    places: defaultdict[str, int] = defaultdict(int)
    for place, key in enumerate(first):
        places[key] |= 1 << place
    ones = (1 << len(first)) - 1
    rows = [ones]
    for key in second:
        matches = rows[-1] & places[key]
        rows.append((rows[-1] + matches | rows[-1] - matches) & ones)
    pairs, across, down = [], len(first), len(second)
    while across and down:
        if rows[down] >> across - 1 & 1:
            across -= 1
            continue
        down -= 1
        if rows[down] >> across - 1 & 1:
            across -= 1
            pairs.append((across, down))
    return pairs[::-1]


def _without_coincidences(
    pairs: list[tuple[int, int]], first: list[str], second: list[str]
) -> list[tuple[int, int]]:
    """Drop a lone "the" or "a" that two unrelated passages happen to share."""
    steps = pairwise([(-1, -1), *pairs, (len(first), len(second))])
    apart = [after[0] - before[0] > 1 or after[1] - before[1] > 1 for before, after in steps]
    return [
        pair
        for pair, gaps in zip(pairs, pairwise(apart), strict=True)
        if not (all(gaps) and first[pair[0]] in _FILLERS)
    ]


def _pieces(tokens: list[str], counted: list[int], shared: set[int]) -> list[Piece]:
    differs = [False] * len(tokens)
    for number, place in enumerate(counted):
        if number not in shared:
            # The spaces and commas between two differing words belong to the difference.
            start = counted[number - 1] if number and number - 1 not in shared else place
            differs[start : place + 1] = [True] * (place + 1 - start)
    runs = groupby(zip(tokens, differs, strict=True), key=lambda token: token[1])
    return [("".join(text for text, _ in run), flag) for flag, run in runs]
