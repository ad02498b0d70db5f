"""What a word is, in scripts with spaces and without."""

import re
import unicodedata

_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー〆\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
UNSPACED = rf"[[{_SCRIPTS}]&&[\p{{L}}\p{{M}}\p{{N}}]]"
"""A character of a script that puts no spaces between words, for `regex` in its version 1."""

SPACED = rf"[[\p{{L}}\p{{N}}\p{{Mn}}\p{{Mc}}]--\p{{Variation_Selector}}--{UNSPACED}]"
"""A character of any other word. Not the underscore, which Markdown puts around words."""

# Full-width letters and digits, and half-width katakana. NFKC over a whole text is slow, and makes ™ letters.
_OTHER_WIDTH = "[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uff9f]"
# With a plain + instead, `re` scans several times more slowly.
_RUN_OF_OTHER_WIDTH = re.compile(f"{_OTHER_WIDTH}{_OTHER_WIDTH}*")


def comparable(text: str) -> str:
    """Return a text with its letter case, Unicode form, width and kind of apostrophe set aside."""
    if text.isascii():
        return text.lower()
    text = _RUN_OF_OTHER_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", text.casefold()).replace("’", "'")
