"""What the entity tagger knows about each token: its spelling, its neighbours and the case's intent."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from .words import fold, token_spans


class Tokens(NamedTuple):
    text: str
    spans: list[tuple[int, int]]
    folded: list[str]

    @classmethod
    def of(cls, text: str) -> "Tokens":
        spans = token_spans(text)
        return cls(text, spans, [fold(text[start:end]) for start, end in spans])


def clues(tokens: Tokens, intent: str | None) -> list[list[str]]:
    """Return the names of the features that hold for each token."""
    spelled = [_spelling(tokens.text[start:end]) for start, end in tokens.spans]
    # All numbers of a length read alike as context.
    words = ["^", "^", *(word for word, _, _ in spelled), "$", "$"]
    shapes = ["^", *(shape for _, shape, _ in spelled), "$"]
    starts = [*(start for start, _ in tokens.spans), -1]
    ends = [-1, *(end for _, end in tokens.spans)]
    topic = f"intent={intent!a}"
    rows = []
    for at, (word, shape, own) in enumerate(spelled):
        second_last, last, _, following, second = words[at : at + 5]
        left = "+" if ends[at] == starts[at] else " "
        right = "+" if ends[at + 1] == starts[at + 1] else " "
        rows.append(
            [
                *own,
                topic,
                f"{topic} {word}",
                f"-1={last}",
                f"-2={second_last}",
                f"+1={following}",
                f"+2={second}",
                f"{topic} -1={last}",
                f"{topic} +1={following}",
                f"-2-1={second_last} {last}",
                f"-1.0={last} {word}",
                f"0+1={word} {following}",
                f"+1+2={following} {second}",
                f"-1 shape={last} {shape}",
                f"shape +1={shape} {following}",
                f"shapes-1={shapes[at]}{left}{shape}",
                f"shapes+1={shape}{right}{shapes[at + 2]}",
            ]
        )
    return rows


@lru_cache(maxsize=20_000)
def _spelling(token: str) -> tuple[str, str, tuple[str, ...]]:
    """Return the token as context, its shape, and the features that don't depend on where it stands."""
    folded = fold(token)
    word = "0" * min(len(token), 8) if token.isdigit() else folded
    shape = "".join(kind for kind, _ in groupby(map(_kind, token)))
    affixes = [
        *(f"prefix={folded[:size]}" for size in (2, 3, 4) if size < len(folded)),
        *(f"suffix={folded[-size:]}" for size in (2, 3, 4) if size < len(folded)),
    ]
    return word, shape, ("bias", f"word={folded}", f"shape={shape}", f"size={shape}{len(token)}", *affixes)


def _kind(character: str) -> str:
    if character.isdigit():
        return "0"
    if character.isupper():
        return "A"
    if character.islower():
        return "a"
    # Letters with no case are told apart by their Unicode block, roughly: kana from kanji, for one.
    if character.isalpha():
        return "han" if "\u3400" <= character <= "\u9fff" else f"u{(ord(character) - 0x20) // 0x80:x}"
    return character if character.isascii() else "?"
