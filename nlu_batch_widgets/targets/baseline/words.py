"""Cutting text of any script into words, with no dictionary."""

import unicodedata

import regex

# Hangul has spaces, but its particles are joined to the word, so it is cut like the scripts that have none.
_UNSPACED = (
    r"[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
    r"&&[\p{L}\p{Nl}]]"
)
_LETTER = rf"[\p{{L}}--{_UNSPACED}]"
_ALPHANUMERIC = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"

_WORD = regex.compile(
    rf"{_ALPHANUMERIC}[{_ALPHANUMERIC}\p{{M}}]*|{_UNSPACED}[{_UNSPACED}\p{{M}}]*|[\p{{So}}\p{{Sc}}]", regex.V1
)
_TOKEN = regex.compile(rf"{_LETTER}[{_LETTER}\p{{M}}]*|\d+|(?=[^\s\p{{Cc}}\p{{Cs}}\p{{Cf}}])\X", regex.V1)
_CHARACTER = regex.compile(r"\X")
_STARTS_UNSPACED = regex.compile(_UNSPACED, regex.V1)
_ASCII_WORD = regex.compile(r"[a-z0-9]+|\$")


def fold(text: str) -> str:
    """Return text without the differences of case, width and Unicode form."""
    return unicodedata.normalize("NFKC", text).casefold()


def words(text: str) -> list[str]:
    """Return the folded words, emoji and unspaced runs. Punctuation counts only where it is all there is."""
    folded = fold(text).replace("'", "").replace("’", "")
    found = _ASCII_WORD.findall(folded) if folded.isascii() else _WORD.findall(folded)
    return found or _TOKEN.findall(folded)


def is_unspaced(word: str) -> bool:
    """Say whether this is a run of a script such as Chinese or Thai, and so may be many words."""
    return not word.isascii() and _STARTS_UNSPACED.match(word) is not None


def characters(word: str) -> list[str]:
    """Return the characters as a reader sees them, each with its marks."""
    return _CHARACTER.findall(word)


def token_spans(text: str) -> list[tuple[int, int]]:
    """Return the smallest pieces that an entity is made of: letters, digits, or one other character."""
    return [match.span() for match in _TOKEN.finditer(text)]
