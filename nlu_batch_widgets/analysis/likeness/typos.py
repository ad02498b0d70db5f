"""Tell a typo from a one-letter change of meaning, such as "can" to "can't"."""

from collections.abc import Container

import regex

from .spelling import UNSPACED


def _words(*lines: str) -> frozenset[str]:
    return frozenset(" ".join(lines).split())


_NEGATIONS = _words(
    "no not non nor never none neither cannot cant dont wont isnt arent wasnt didnt doesnt hasnt havent",
    "ne pas nicht nie kein keine keinen keinem keiner keines niet geen não nao nunca ni не нет ни",
)
# What a negation becomes when one letter changes, and which is no typo.
_AFFIRMATIONS = _words("can won now ever either one ein eine einen einem einer eines een")
_DECISIVE = _words(
    "on off in out up down am pm an aus ein yes",
    "zero one two three four five six seven eight nine ten sixty sixth tenth",
    "dos tres seis sept cent six dix zwei drei vier две два три",
)
# In these scripts one character is a number, a negation or an opposite.
_DECISIVE_CHARACTER = regex.compile(
    r"[\p{N}·−零〇一二两兩三四五六七八九十百千万萬半不没沒别別无無未非勿否开開关關闭閉上下左右前后後买買卖賣"
    r"高低大小多少加减減增入出今明昨안못켜꺼]"
)
_SYMBOL = regex.compile(r"\p{S}")
_DIGIT = regex.compile(r"\d")
_SYLLABLE = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]")
_FEWEST_LETTERS = 3
_FEWEST_SYLLABLES = 5
_MOST_WORDS_IN_A_PHRASE = 3


def is_typo(ours: str, theirs: str, known: Container[str]) -> bool:
    """Whether two plain texts that are one edit apart say the same. `known` holds the real words."""
    our_words, their_words = ours.split(), theirs.split()
    our_change, their_change = _without_shared_ends(our_words, their_words)
    a, b = "".join(our_change), "".join(their_change)
    removed, added = ("".join(letters) for letters in _without_shared_ends(list(a), list(b)))
    longest = max(len(ours) - len(our_words), len(theirs) - len(their_words)) + 1
    if longest < (_FEWEST_SYLLABLES if _SYLLABLE.search(removed + added) else _FEWEST_LETTERS):
        return False
    if _changes_a_value(a, b, removed, added):
        return False
    if len(a) == len(b) == 1 and a.isascii() and (our_words[-1] == a or not {a, b} & {"a", "i"}):
        return False  # "plan b" and "plan c"
    real = all(word in known or word in _AFFIRMATIONS or _is_decisive(word) for word in (a, b))
    if not real or _SYLLABLE.search(a + b):
        return True
    if (a in _NEGATIONS) != (b in _NEGATIONS) or (a in _DECISIVE and b in _DECISIVE):
        return False
    # In a phrase, another real word is another request: "block card" and "lock card".
    is_phrase = len(our_words) <= _MOST_WORDS_IN_A_PHRASE and min(len(a), len(b)) >= _FEWEST_LETTERS
    return not is_phrase or a + "s" == b or b + "s" == a


def _is_decisive(word: str) -> bool:
    return word in _NEGATIONS or word in _DECISIVE


def _changes_a_value(a: str, b: str, removed: str, added: str) -> bool:
    if _DIGIT.search(a) and _DIGIT.search(b):
        return sorted(removed) != sorted(added) or bool(_DIGIT.search(removed) and removed.isdigit())
    if _SYMBOL.search(removed) and _SYMBOL.search(added):
        return sorted(removed) != sorted(added)
    if len(removed) == len(added) == 2 and removed == added[::-1]:
        return False
    # A digit that strays into a word, as in "hel1lo", is a typo.
    return bool(_DECISIVE_CHARACTER.search(removed + added)) and (min(len(a), len(b)) < 2 or not a.isascii())


def _without_shared_ends(ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
    shortest = min(len(ours), len(theirs))
    head = tail = 0
    while head < shortest and ours[head] == theirs[head]:
        head += 1
    while head + tail < shortest and ours[-1 - tail] == theirs[-1 - tail]:
        tail += 1
    return ours[head : len(ours) - tail], theirs[head : len(theirs) - tail]
