"""Finds personal details as people type them, and puts a word in their place.

Where digits could be either a phone number or some other long number, they are masked.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import pandas as pd
import regex

from ...frames import Column, plain, texts, where
from . import people

KINDS = {
    "email": ("e-mail address", "e-mail addresses"),
    "phone": ("phone number", "phone numbers"),
    "card": ("card number", "card numbers"),
    "account": ("account number", "account numbers"),
    "address": ("postal address", "postal addresses"),
    "name": ("name", "names"),
}
"""What is masked, each as `[kind]`, with its name for people."""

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
# With full case folding, ß is both one letter and two, and a word with many takes exponential time.
_EMAIL = regex.compile(
    rf"""(?-f)(?:{_NAME})(?:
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
_CURRENCIES = (
    "usd|eur|gbp|inr|chf|jpy|cny|krw|idr|vnd|rub|brl|mxn|ngn|aed|cad|aud|sek|pln|huf|rs|rp|kr|"
    "yen|yuan|rupiah|naira|(?:dollar|euro|pound|rupee|peso|dirham|ro?uble|franc)s?"
)
_MONEY = rf"(?:\p{{Sc}}|[円元원]|(?<![a-z])(?:{_CURRENCIES})(?![a-z]))"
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
        rf"(?<![+＋]{_SPACE}?)[1-9]\d{{0,5}}(?:000000|{_SPACE}000{_SPACE}000)(?!{_SPACE}?\d|[.\-]\d)",
        rf"[1-9]\d{{0,5}}000 ?{_DASH} ?[1-9]\d{{0,5}}000(?!{_SPACE}?\d|[.\-]\d)",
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
_DIGIT_WORD = "(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|double|triple)"
_SPELLED_OUT = rf"(?i:\b{_DIGIT_WORD}(?:[ ,\-]{{1,2}}{_DIGIT_WORD}){{6,}}\b)"
# Commas and line breaks part other numbers, but not groups of just these sizes.
_LISTED_CARD = regex.compile(r"(?<!\d)\d{4}(?:(?:, ?|\. |\r?\n|[*+x]|%20)\d{4}){3}(?!\d)")
_LISTED_PHONE = regex.compile(r"(?<!\d)\d{3}(?:(?:, ?|\r?\n|%20)\d{3})(?:, ?|\r?\n|%20)\d{4}(?!\d)")
_IBAN = regex.compile(
    r"(?ai)\b[a-z]{2}\d\d ?[a-z\d]{4}(?: ?(?=[a-z]{0,3}\d)[a-z\d]{4}){2,6}(?: ?[a-z]?\d{1,3}[a-z]?)?\b"
)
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
    r"(?<=(?:\b(?:order|invoice|ticket|booking|ref|reference|case|parcel|tracking|item|row|line|record"
    r"|salary|income|loan|budget|price|amount|total)(?: (?:number|no\.?|id))?(?: is| of)?:? ?#?"
    r"|#|[a-z][\-_]?))",
    regex.IGNORECASE,
)
_IDENTIFIER = regex.compile(r"[\w.\-/:#]*\p{L}[\w.\-/:#]*|[1-9][0-9]*")
_FEWEST_DIGITS, _FULL_NUMBER, _CARD_DIGITS = 7, 9, range(13, 20)
# Arrow passes over the many texts that can hold nothing, far faster than Python could.
_MAY_HAVE_EMAIL = r"(?i)[@＠﹫]|%40|&#64;|\\u0040|[(\[{]at[)\]}]| at [^ ]+(?: mail)?(?: ?[.,．。(\[{]| dot )"
_MAY_HAVE_NUMBER = rf"\p{{Nd}}(?:[^\p{{L}}\p{{Nd}}]*ー?\p{{Nd}}){{{_FEWEST_DIGITS - 1}}}"
# In order: what one finds is hidden from the next. None stands for all other numbers.
_FINDERS = (
    (_MAY_HAVE_EMAIL, (("email", _EMAIL),)),
    (_MAY_HAVE_NUMBER, (("account", _IBAN), ("card", _LISTED_CARD), ("phone", _LISTED_PHONE))),
    (_SPELLED_OUT, (("phone", regex.compile(_SPELLED_OUT)),)),
    (people.ADDRESS_SIGN, (("address", people.ADDRESS),)),
    (_MAY_HAVE_NUMBER, ((None, _NUMBER),)),
    (people.NAME_SIGN, (("name", people.NAME),)),
)


class Span(NamedTuple):
    start: int
    end: int
    kind: str


def mask(text: str) -> str:
    """Return the text with `[email]`, `[phone]`, `[card]`, `[account]`, `[address]` or `[name]` for each.

    Dates, times, prices and numbers of up to six digits stay as they are.
    """
    return replaced(text, personal_spans(text))


def personal_spans(text: str, signs: Collection[str] | None = None) -> list[Span]:
    """Return what is to be masked, in order and with no overlap. `signs` are those that the text may show."""
    spans: list[Span] = []
    rest, is_about_phones = text, bool(_SPEAKS_OF_PHONES.search(text))
    for sign, patterns in _FINDERS:
        for kind, pattern in patterns if signs is None or sign in signs else ():
            found = [
                Span(*match.span(), own)
                for match in pattern.finditer(rest)
                if (own := kind or _kind_of_number(match[0], text, match.start(), is_about_phones))
            ]
            if found:
                spans += found
                rest = _filled(rest, found, lambda span: "\0" * (span.end - span.start))
    return sorted(spans)


def _kind_of_number(number: str, text: str, start: int, is_about_phones: bool) -> str | None:
    groups = _DIGITS.findall(number)
    digits = sum(map(len, groups))
    if digits < _FEWEST_DIGITS:
        return None
    if not number[0].isdecimal() or (digits >= _FULL_NUMBER and int(number[0]) == 0):
        return "phone"
    if digits in _CARD_DIGITS or (digits > _CARD_DIGITS[-1] and len(groups[0]) in (4, 15, 16)):
        return "card"
    is_other = _NO_LOCAL_NUMBER.fullmatch(number) or _CALLED_A_REFERENCE.match(text, start)
    return "phone" if digits >= _FULL_NUMBER or not is_other or is_about_phones else None


def replaced(text: str, spans: Sequence[Span]) -> str:
    return _filled(text, spans, lambda span: f"[{span.kind}]")


def _filled(text: str, spans: Sequence[Span], filling: Callable[[Span], str]) -> str:
    parts, done = [], 0
    for span in spans:
        parts += [text[done : span.start], filling(span)]
        done = span.end
    return "".join(parts) + text[done:]


def moved(start: int, end: int, spans: Sequence[Span]) -> tuple[int, int]:
    """Return where a label is once these are masked. One that touches a masked part covers all of it."""
    new_start, new_end, shift = start, end, 0
    for span in spans:
        after = shift + len(f"[{span.kind}]") - (span.end - span.start)
        if start >= span.start:
            new_start = start + after if start >= span.end else span.start + shift
        if end > span.start:
            new_end = max(end, span.end) + after
        shift = after
    return new_start, new_end


def masked_names(names: Column, typed: Collection[str]) -> Column:
    """A bot's name for something, such as `faq_1700000000`, must go on matching the bot's.

    So it stays whole, unless a user typed that part: `typed` is what was masked in their words.
    """

    def shown(name: str) -> str:
        spans = personal_spans(name)
        is_typed = any(name[start:end] in typed for start, end, _ in spans)
        is_own = _IDENTIFIER.fullmatch(name) or all(span.kind in ("address", "name") for span in spans)
        return name if is_own and not is_typed else replaced(name, spans)

    return names.map({name: shown(name) for name in names.dropna().unique()}).astype(names.dtype)


def masked_parts(originals: Column, spans: Mapping[int, Sequence[Span]]) -> set[str]:
    found = zip(plain(originals.take(list(spans))), spans.values(), strict=True)
    return {text[start:end] for text, each in found for start, end, _ in each}


def masked_column(cells: Column) -> tuple[Column, dict[int, list[Span]]]:
    """Return the cells masked, and what was found in each that changed, by position."""
    signs = list(dict.fromkeys(sign for sign, _ in _FINDERS))
    positions = where(cells.str.contains("|".join(f"(?:{sign})" for sign in signs)))
    codes, distinct = pd.factorize(cells.take(positions))
    originals = plain(pd.Series(distinct))
    shown = zip(*(distinct.str.contains(sign).tolist() for sign in signs), strict=True)
    found = [
        personal_spans(text, list(compress(signs, each))) for text, each in zip(originals, shown, strict=True)
    ]
    result = cells.copy()
    result.iloc[positions] = texts(list(map(replaced, originals, found))).take(codes).array
    return result, {
        at: found[code] for at, code in zip(positions.tolist(), codes.tolist(), strict=True) if found[code]
    }
