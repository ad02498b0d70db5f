"""Turns LUIS's positions into ours.

LUIS counts UTF-16 units and includes the last one. Files made by other programs count code points, or
exclude the end, or do either for only some labels; where the labels meet word edges tells which.
"""

import re

import numpy as np
import pandas as pd

from ..frames import Array, plain
from ..phrasing import counted, quoted
from .characters import Characters, Kind
from .draft import Draft

# Each Han character is a token of its own.
_TOKEN = re.compile(r"[^\W\u3400-\u9fff]+|\S")


def place_labels(draft: Draft, first: Array, last: Array) -> None:
    if not len(first):
        return
    characters, case = Characters(draft.cases["text"]), draft.entities["case"].to_numpy()
    start, end = likely_code_points(draft, characters, case, first, last)
    _set_spans(draft, start, end + ~_ends_are_exclusive(draft, characters, start, end))


def place_token_labels(draft: Draft, first: Array, last: Array) -> None:
    """Place the labels of a schema 1.x export, which counts words and punctuation marks."""
    utterances, cases = plain(draft.cases["text"]), draft.entities["case"].tolist()
    tokens = {case: [token.span() for token in _TOKEN.finditer(utterances[case])] for case in set(cases)}
    spans = [
        (tokens[case][one][0], tokens[case][other][1]) if 0 <= one <= other < len(tokens[case]) else (-1, -1)
        for case, one, other in zip(cases, first.tolist(), last.tolist(), strict=True)
    ]
    if spans.count((-1, -1)) * 2 >= len(spans):
        # So many can't be slips: the file was edited to count characters, and kept its version.
        place_labels(draft, first, last)
        return
    _set_spans(draft, *np.array(spans).T)
    draft.note(
        "LUIS's schema 1 counts tokens, so each word and each punctuation mark was taken as one. "
        "Check the labels in utterances with unusual punctuation."
    )


def _set_spans(draft: Draft, start: Array, end: Array) -> None:
    draft.entities["start"], draft.entities["end"] = pd.array(start, "Int64"), pd.array(end, "Int64")


def likely_code_points(
    draft: Draft, characters: Characters, case: Array, first: Array, last: Array
) -> tuple[Array, Array]:
    """Convert labels' first and last UTF-16 units, unless they fit the words better as they are."""
    if fit_as_code_points(characters, case, first, last):
        draft.note("Labels after an emoji fit as code points, not as UTF-16 units, so were read that way.")
        return first, last
    return characters.from_utf16(case, first), characters.from_utf16(case, last)


def fit_as_code_points(characters: Characters, case: Array, first: Array, last: Array) -> bool:
    start, end = characters.from_utf16(case, first), characters.from_utf16(case, last)
    moved = (start != first) | (end != last)
    return _misfits(characters, case[moved], first[moved], last[moved]) < _misfits(
        characters, case[moved], start[moved], end[moved]
    )


def _misfits(characters: Characters, case: Array, start: Array, last: Array) -> int:
    """Count the label edges that would be out of place whether ends are inclusive or not."""
    before, opening = characters.kind(case, start - 1), characters.kind(case, start)
    bad_start = (opening <= Kind.SPACE) | ((before == Kind.LETTER) & (opening == Kind.LETTER))
    in_word = (characters.kind(case, last) == Kind.LETTER) & (characters.kind(case, last + 1) == Kind.LETTER)
    return int(bad_start.sum() + in_word.sum() + (last > characters.lengths[case]).sum())


def _ends_are_exclusive(draft: Draft, characters: Characters, start: Array, end: Array) -> Array:
    case = draft.entities["case"].to_numpy()
    lengths = characters.lengths[case]
    before, at = characters.kind(case, end - 1), characters.kind(case, end)
    could_be = (start >= 0) & (start < end) & (before > Kind.SPACE)
    exclusive = could_be & ((at == Kind.SPACE) | (end == lengths))
    ends_the_text = (at == Kind.UNSPACED_LETTER) & (end == lengths - 1)
    inclusive = (at > Kind.SPACE) & (~could_be | (at == Kind.LETTER) | ends_the_text)
    if not exclusive.any():
        return np.asarray(exclusive)

    undecided = could_be & ~exclusive & ~inclusive
    mostly = exclusive.sum() > inclusive.sum()
    if inclusive.any():
        # Between two Chinese characters, or the like, nothing speaks against the vendor's rule.
        undecided &= at == Kind.OTHER
        doubtful = np.flatnonzero(undecided)

        def doubt(index: int) -> str:
            row = doubtful[index]
            covered = str(draft.cases["text"].iat[case[row]])[start[row] : end[row] + (not mostly)]
            return f"the file mixes inclusive and exclusive ends. Check the label read as {quoted(covered)}."

        draft.warn(case[doubtful], doubt)
    if mostly:
        draft.note(
            f"LUIS's endPos is a label's last character, but {counted(int(exclusive.sum()), 'label')} of "
            f"{len(end):,} here end one past it, so {'those' if inclusive.any() else 'all'} ends were read "
            "as exclusive."
        )
    # In an inclusive file, the few that take in a space or overrun are left to be mended and listed.
    return np.asarray((exclusive | undecided) & mostly)
