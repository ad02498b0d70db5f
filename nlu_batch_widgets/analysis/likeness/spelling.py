"""An utterance without what a copy may change: its case, punctuation and small talk."""

import unicodedata

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"

_DECIMAL_MARK = regex.compile(r"(?<=\d)(?:\.(?=\d)|,(?=\d\d?(?!\d)))")
_MINUS = regex.compile(r"(?<!\S)-(?=\d)")
_INSIDE_WORDS = regex.compile(r"['’‘`´ʼ\p{Cf}\uFE0F]")
_BETWEEN_WORDS = regex.compile(r"[^\p{L}\p{M}\p{N}\p{S}·]+|[~^|]+")
_UNSPACED_LETTER = regex.compile(f"([{UNSPACED}])")
_ACCENT = regex.compile(r"[\u0300-\u036f]")
_DIGIT = regex.compile(r"\d")
_SMALL_TALK = frozenset({"please", "pls", "plz", "kindly", "hi", "hey", "hello", "thanks", "a", "an", "the"})
_FEWEST_TELLING_WORDS = 3


def plain(text: str) -> str:
    """Return the words in lower case, a space apart. Each Chinese or Japanese character is a word.

    Symbols, decimal marks and minus signs stay. A text of punctuation alone stays as it is.
    """
    text = text.encode("utf-8", "replace").decode()
    # Through upper case, so that the Turkish dotless i comes out the same from either case.
    folded = unicodedata.normalize("NFKC", text.replace("´", "'")).upper().casefold().replace("i̇", "i")
    words = folded
    if _DIGIT.search(words):
        words = _MINUS.sub("−", _DECIMAL_MARK.sub("·", words))
    if not words.isascii():
        words = _UNSPACED_LETTER.sub(r" \1 ", words)
    return " ".join(_BETWEEN_WORDS.sub(" ", _INSIDE_WORDS.sub("", words)).split() or folded.split())


def gist(words: str) -> str:
    """Return plain words without accents, greetings and articles, or nothing if too few are left."""
    if not words.isascii():
        words = _ACCENT.sub("", unicodedata.normalize("NFD", words))
    split = words.split()
    # A last "a" is a name, as in "plan a".
    telling = [word for word in split[:-1] if word not in _SMALL_TALK]
    telling += [word for word in split[-1:] if word == "a" or word not in _SMALL_TALK]
    return "".join(telling) if len(telling) >= _FEWEST_TELLING_WORDS else ""
