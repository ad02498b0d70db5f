"""Turns LUIS's positions into ours.

LUIS counts UTF-16 units and includes the last one. Files made by other programs count code points, or
exclude the end, or do either for only some labels; where the labels meet word edges tells which.
"""

import numpy as np

from ..errors import counted, quoted
from ..frames import Array
from .characters import Characters, Kind
from .draft import Draft


def place_labels(draft: Draft, first: Array, last: Array) -> None:
    if not len(first):
        return
    characters, case = Characters(draft.cases["text"]), draft.entities["case"].to_numpy()
    start, end = characters.from_utf16(case, first), characters.from_utf16(case, last)
    moved = (start != first) | (end != last)
    if _misfits(characters, case[moved], first[moved], last[moved]) < _misfits(
        characters, case[moved], start[moved], end[moved]
    ):
        start, end = first, last
        draft.note(
            "Labels after an emoji fit as code points, not as LUIS's UTF-16 units, so were read that way."
        )
    draft.entities["start"] = start
    draft.entities["end"] = end + ~_ends_are_exclusive(draft, characters, start, end)
    draft.entities = draft.entities.astype({"start": "Int64", "end": "Int64"})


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
