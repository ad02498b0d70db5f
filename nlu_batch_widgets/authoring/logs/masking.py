"""Finds e-mail addresses, phone numbers and card numbers as people type them, and puts a word in their place.

Where digits could be either a phone number or some other long number, they are masked.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import pandas as pd
import regex

from ...frames import Column, plain, texts, where

PLACEHOLDERS = {"email": "[email]", "phone": "[phone]", "card": "[card]"}

# Scripts that are written without spaces would otherwise lose the whole sentence around an address.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]"
_LETTER = rf"[\w--{_UNSPACED}]"
_IN_NAME = rf"[{_LETTER}.．+'’\-]"
_LABEL = rf"(?:[{_LETTER}\-]++|{_UNSPACED}{{1,20}}+)"
_ENDING = rf"(?:com|net|org|edu|gov|info|co|io|uk|de|fr|nl|es|ca|au|br|ru)(?!{_LETTER})"
_DOT = rf"(?:[.．]{{1,2}}|\ ?[(\[{{]dot[)\]}}]\ ?|\ dot\ |\ ?[.,。]\ ?(?={_ENDING}))"
_DOMAIN = (
    rf"(?:(?:{_LABEL}{_DOT}){{1,8}}(?=\p{{L}}[\p{{L}}\p{{M}}]){_LETTER}++|{_LABEL}[.．]{_UNSPACED}{{2,3}})"
)
_PROVIDER = r"(?:g\ ?mail|googlemail|hotmail|outlook|yahoo|icloud|aol|protonmail|gmx)"
_AT_SIGN = r"(?:[@＠﹫]|%40|&\#64;|\\u0040)"
_BLANK = r"[\p{Zs}\p{Cf}]"
_NAME = (
    rf"""(?<!{_IN_NAME})['’.]*+\K(?:{_IN_NAME}++\ dot\ ){{0,3}}{_IN_NAME}++"""
    rf"""|(?:{_UNSPACED}{{1,12}}+|"[^"@]{{1,64}}")(?={_AT_SIGN})"""
)
_EMAIL = regex.compile(
    rf"""(?:{_NAME})(?:
        (?:\p{{Cf}}?{_AT_SIGN}{{1,2}}{_BLANK}?|{_BLANK}{{1,3}}{_AT_SIGN}{_BLANK}{{1,3}}
          |\ ?[(\[{{]at[)\]}}]\ ?){_DOMAIN}
      | \ [@＠](?:{_LABEL}{_DOT}){{1,8}}{_ENDING}
      | \ at\ (?={_PROVIDER}{_DOT}|{_LABEL}\ dot\ {_ENDING})(?:g\ )?{_DOMAIN}
      | (?<=(?:mail|address)(?:\ is|:)?\ {_IN_NAME}{{1,64}})\ at\ {_DOMAIN}
      | \ ?[@＠]\ ?{_PROVIDER}(?!{_LETTER})
    )""",
    regex.V1 | regex.VERBOSE | regex.IGNORECASE,
)

_SPACE = r"[\p{Zs}\t\p{Cf}]"
_DASH = r"[\p{Pd}−ー]"
_MONEY = r"(?:\p{Sc}|(?<![a-z])(?:usd|eur|gbp|inr|chf|rs|kr|dollars?|euros?|pounds?|rupees?)(?![a-z]))"
_AMOUNT = (
    rf"(?:\d{{1,3}}(?:[.,]\d{{3}})++|\d{{1,3}}(?:{_SPACE}\d{{3}}){{1,2}}(?!{_SPACE}?\d)|\d{{1,9}})"
    rf"(?:[.,]\d\d?)?(?!\d|[.\-]\d)"
)
_IN_MONEY = rf"{_SPACE}?{_MONEY}(?!{_SPACE}?\d)"
# Straight after other digits, a longer one is more likely the end of a phone or card number.
_SMALL_PRICE = rf"(?:\d{{1,3}}|\d+[.,]\d\d){_IN_MONEY}"
_YEAR = r"(?:19|20|١٩|٢٠|۱۳|۱۴|۲۰|२०|１９|２０)\d\d"
_PART = r"(?:[0-3]?[0-9]|[\d--[0-9]]{1,2})"
_DATE = "|".join(
    rf"(?:{_YEAR}{mark}{_PART}{mark}{_PART}|{_PART}{mark}{_PART}{mark}{_YEAR})(?!{mark}?\d)"
    for mark in (r"\-", r"\.", "/")
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?!\d)|(?:1[0-2]|[1-9])(?:\.\d\d)?[ap]m\b"
_UNMISTAKABLE = rf"{_DATE}|{_TIME}|\d\d?/\d\d?(?:/\d\d|/{_YEAR})?(?![/\-.]?\d)"
_HARMLESS = "|".join(
    [
        _UNMISTAKABLE,
        rf"{_PART}(?P<mark>[.\-]){_PART}(?P=mark)\d\d(?![.\-]?\d|{_SPACE}\d\d(?![:.]\d))",
        rf"(?<={_MONEY}\.?{_SPACE}?)(?!\d{{3}} \d{{3}} \d{{4}}){_AMOUNT}",
        _AMOUNT + _IN_MONEY,
        rf"[1-9]\d?[ .]\d{{3}}[ .]000(?!{_SPACE}?\d|[.\-]\d)",
        r"(?:0|[1-9]\d{0,7})\.\d\d(?![.\-]?\d)",
        r"(?:0|[1-9]\d?)\.\d{5,}+(?![.\-]\d)",
        rf"{_YEAR}{_SPACE}?[\p{{Pd}}/]?{_SPACE}?(?<!\d){_YEAR}(?![\p{{Zs}}\-]?\d)",
    ]
)
_GAP = rf"(?:{_SPACE}{{0,3}}+(?:{_DASH}{{1,2}}|[/_·()（）]){_SPACE}{{0,3}}+|{_SPACE}{{1,3}}+|[.．])"
# Skip what is harmless; else take an opening bracket, a plus, and groups of digits up to a date or price.
_NUMBER = regex.compile(
    rf"(?=[\d+＋(（])(?:(?:{_HARMLESS})(*SKIP)(*FAIL)|"
    rf"(?:[(（](?=[+＋]?\d{{1,5}}[\d ]{{0,4}}[)）]))?"
    rf"(?:[+＋]{_SPACE}?\(?)?\d++"
    rf"(?:(?:{_DASH}|[.．/](?!{_DATE})|{_GAP}{{1,2}}(?!{_UNMISTAKABLE}|{_SMALL_PRICE}))\d++)*+)",
    regex.V1 | regex.IGNORECASE,
)
# Commas and line breaks part other numbers, but not groups of just these sizes.
_LISTED = {
    "card": regex.compile(r"(?<!\d)\d{4}(?:(?:, ?|\. |\r?\n|[*+x]|%20)\d{4}){3}(?!\d)"),
    "phone": regex.compile(r"(?<!\d)\d{3}(?:(?:, ?|\r?\n|%20)\d{3})(?:, ?|\r?\n|%20)\d{4}(?!\d)"),
}
_DIGITS = regex.compile(r"\d+")
_SPEAKS_OF_PHONES = regex.compile(
    r"phone|mobil|m[óo]vil|whatsapp|contact|\b(?:call|ring|dial|text|sms|cell|fax|t[eé]l|tlf|reach|my number)"
    r"|телефон|هاتف|رقمي|फ़?ोन|电话|電話|전화",
    regex.IGNORECASE,
)
# A range, a round amount, a date with no marks, and opening hours.
_NO_LOCAL_NUMBER = regex.compile(
    r"\d+0\D\d+00|\d+000|(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
    r"|(?:19|20)\d\d [0-2]?\d [0-5]\d|\d\d? (?:19|20)\d\d \d\d?"
    r"|[0-3]?\d [0-3]?\d (?:19|20)\d\d|[0-2]?\d\.[0-5]\d ?\p{Pd} ?[0-2]?\d\.[0-5]\d"
)
_CALLED_A_REFERENCE = regex.compile(
    r"(?<=(?:\b(?:order|invoice|ticket|booking|ref|reference|case|parcel|tracking|item|row|line|record)"
    r"(?: (?:number|no\.?|id))?(?: is)?:? ?#?|#|[a-z][\-_]?))",
    regex.IGNORECASE,
)
_IDENTIFIER = regex.compile(r"[\w.\-/:#]*\p{L}[\w.\-/:#]*|[1-9][0-9]*")
_FEWEST_DIGITS, _FULL_NUMBER, _CARD_DIGITS = 7, 9, range(13, 20)
# Arrow passes over the many texts that can hold nothing, far faster than Python could.
_MAY_HAVE_ADDRESS = r"(?i)[@＠﹫]|%40|&#64;|\\u0040|[(\[{]at[)\]}]| at [^ ]+( mail)?( ?[.,．。(\[{]| dot )"
_MAY_HAVE_NUMBER = rf"\p{{Nd}}(?:[^\p{{L}}\p{{Nd}}]*ー?\p{{Nd}}){{{_FEWEST_DIGITS - 1}}}"
_ADDRESS_SIGN = regex.compile(_MAY_HAVE_ADDRESS)


class Span(NamedTuple):
    start: int
    end: int
    kind: str


def mask(text: str) -> str:
    """Return the text with `[email]`, `[phone]` and `[card]` in the place of each.

    Dates, times, prices and numbers of up to six digits stay as they are.
    """
    return replaced(text, personal_spans(text))


def personal_spans(text: str) -> list[Span]:
    """Return what is to be masked, in order and with no overlap."""
    spans = (
        [Span(*found.span(), "email") for found in _EMAIL.finditer(text)]
        if _ADDRESS_SIGN.search(text)
        else []
    )
    rest = _blanked(text, spans)
    for listed_kind, pattern in _LISTED.items():
        if listed := [Span(*found.span(), listed_kind) for found in pattern.finditer(rest)]:
            spans, rest = spans + listed, _blanked(rest, listed)
    for found in _NUMBER.finditer(rest):
        if kind := _kind_of_number(found[0], text, found.start()):
            spans.append(Span(*found.span(), kind))
    return sorted(spans)


def _blanked(text: str, spans: Sequence[Span]) -> str:
    for start, end, _ in spans:
        text = text[:start] + "x" * (end - start) + text[end:]
    return text


def _kind_of_number(number: str, text: str, start: int) -> str | None:
    groups = _DIGITS.findall(number)
    digits = sum(map(len, groups))
    if digits < _FEWEST_DIGITS:
        return None
    if not number[0].isdecimal() or (digits >= _FULL_NUMBER and int(number[0]) == 0):
        return "phone"
    if digits in _CARD_DIGITS or (digits > _CARD_DIGITS[-1] and len(groups[0]) in (4, 15, 16)):
        return "card"
    is_other = _NO_LOCAL_NUMBER.fullmatch(number) or _CALLED_A_REFERENCE.match(text, start)
    return "phone" if digits >= _FULL_NUMBER or not is_other or _SPEAKS_OF_PHONES.search(text) else None


def replaced(text: str, spans: Sequence[Span]) -> str:
    parts, done = [], 0
    for start, end, kind in spans:
        parts += [text[done:start], PLACEHOLDERS[kind]]
        done = end
    return "".join(parts) + text[done:]


def moved(start: int, end: int, spans: Sequence[Span]) -> tuple[int, int]:
    """Return where a label is once these are masked. One that touches a masked part covers all of it."""
    new_start, new_end, shift = start, end, 0
    for span in spans:
        after = shift + len(PLACEHOLDERS[span.kind]) - (span.end - span.start)
        if start >= span.start:
            new_start = start + after if start >= span.end else span.start + shift
        if end > span.start:
            new_end = max(end, span.end) + after
        shift = after
    return new_start, new_end


def masked_names(names: Column, typed: Collection[str]) -> Column:
    """A bot's name for something, such as `faq_1700000000`, must go on matching the bot's.

    So it stays whole, unless a user typed its digits: `typed` is what was masked in their words.
    """

    def shown(name: str) -> str:
        spans = personal_spans(name)
        is_typed = any(name[start:end] in typed for start, end, _ in spans)
        return name if _IDENTIFIER.fullmatch(name) and not is_typed else replaced(name, spans)

    return names.map({name: shown(name) for name in names.dropna().unique()}).astype(names.dtype)


def masked_parts(originals: Column, spans: Mapping[int, Sequence[Span]]) -> set[str]:
    found = zip(plain(originals.take(list(spans))), spans.values(), strict=True)
    return {text[start:end] for text, each in found for start, end, _ in each}


def masked_column(cells: Column) -> tuple[Column, dict[int, list[Span]]]:
    """Return the cells masked, and what was found in each that changed, by position."""
    positions = where(cells.str.contains(f"{_MAY_HAVE_NUMBER}|{_MAY_HAVE_ADDRESS}"))
    codes, distinct = pd.factorize(cells.take(positions))
    originals = plain(pd.Series(distinct))
    found = list(map(personal_spans, originals))
    result = cells.copy()
    result.iloc[positions] = texts(list(map(replaced, originals, found))).take(codes).array
    return result, {
        at: found[code] for at, code in zip(positions.tolist(), codes.tolist(), strict=True) if found[code]
    }
