"""Finds e-mail addresses, phone numbers and card numbers as people type them, and puts a word in their place.

Where digits could be either a phone number or some other long number, they are masked.
"""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
import regex

from ...frames import Column, plain, texts, where

PLACEHOLDERS = {"email": "[email]", "phone": "[phone]", "card": "[card]"}

# Scripts that are written without spaces would otherwise lose the whole sentence around an address.
_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]]"
_IN_NAME = rf"[{_LETTER}.．+'’\-]"
_LABEL = rf"[{_LETTER}\-]++"
_ENDING = rf"(?:com|net|org|edu|gov|info|co|io|uk|de|fr|nl|es|ca|au|br|ru)(?!{_LETTER})"
_DOT = rf"(?:[.．]|\ ?[(\[{{]dot[)\]}}]\ ?|\ dot\ |\ ?[.,。]\ ?(?={_ENDING}))"
_DOMAIN = rf"(?:{_LABEL}{_DOT}){{1,8}}(?=\p{{L}}{{2}}){_LETTER}++"
_PROVIDER = r"(?:g\ ?mail|googlemail|hotmail|outlook|yahoo|icloud|aol|protonmail|gmx)"
_EMAIL = regex.compile(
    rf"""(?<!{_IN_NAME})['’.]*+\K(?:{_IN_NAME}++\ dot\ ){{0,3}}{_IN_NAME}++(?:
        (?:[@＠]\ ?|%40|\ [@＠]\ |\ ?[(\[{{]at[)\]}}]\ ?){_DOMAIN}
      | \ [@＠](?:{_LABEL}{_DOT}){{1,8}}{_ENDING}
      | \ at\ (?={_PROVIDER}{_DOT}|{_LABEL}\ dot\ {_ENDING})(?:g\ )?{_DOMAIN}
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
        rf"(?<={_MONEY}\.?{_SPACE}?){_AMOUNT}",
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
# Commas and line breaks part other numbers, but four groups of four are a card.
_LISTED_CARD = regex.compile(r"(?<!\d)\d{4}(?:(?:, ?|\. |\r?\n|\*)\d{4}){3}(?!\d)")
_DIGITS = regex.compile(r"\d+")
_SPEAKS_OF_PHONES = regex.compile(
    r"phone|mobil|m[óo]vil|whatsapp|contact|\b(?:call|ring|dial|text|sms|cell|fax|t[eé]l|tlf|reach|my number)"
    r"|телефон|هاتف|رقمي|फ़?ोन|电话|電話|전화",
    regex.IGNORECASE,
)
_LOCAL_NUMBER = regex.compile(
    rf"(?!\d+0\D\d+00$)(?:\d{{3,4}}(?:{_DASH}|[ .])\d{{4}}"
    rf"|\d{{2,3}}(\D)\d\d\1\d\d(?:\1\d\d)?|\d{{3}} \d\d \d{{3}})"
)
_FEWEST_DIGITS, _FULL_NUMBER, _CARD_DIGITS = 7, 9, range(13, 20)
# Arrow passes over the many texts that can hold nothing, far faster than Python could.
_MAY_HAVE_ADDRESS = r"(?i)[@＠]|%40|[(\[{]at[)\]}]| at [^ ]+( mail)?( ?[.,．。(\[{]| dot )"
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
    if cards := [Span(*found.span(), "card") for found in _LISTED_CARD.finditer(rest)]:
        spans, rest = spans + cards, _blanked(rest, cards)
    for found in _NUMBER.finditer(rest):
        if kind := _kind_of_number(found[0], text):
            spans.append(Span(*found.span(), kind))
    return sorted(spans)


def _blanked(text: str, spans: Sequence[Span]) -> str:
    for start, end, _ in spans:
        text = text[:start] + "x" * (end - start) + text[end:]
    return text


def _kind_of_number(number: str, text: str) -> str | None:
    groups = _DIGITS.findall(number)
    digits = sum(map(len, groups))
    if digits < _FEWEST_DIGITS:
        return None
    if not number[0].isdecimal() or (digits >= _FULL_NUMBER and int(number[0]) == 0):
        return "phone"
    if digits in _CARD_DIGITS or (digits > _CARD_DIGITS[-1] and len(groups[0]) in (4, 15, 16)):
        return "card"
    is_phone = digits >= _FULL_NUMBER or _LOCAL_NUMBER.fullmatch(number) or _SPEAKS_OF_PHONES.search(text)
    return "phone" if is_phone else None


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
