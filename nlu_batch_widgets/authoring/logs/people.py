"""Patterns for postal addresses and names. Rules can find only those with a telling word beside them.

Every repeat is bounded, and `(?-f)` keeps ß from matching in two ways, so time stays linear.
"""

import regex

_WORD = r"\p{L}[\p{L}\p{M}'’\-]{0,30}+"
_PROPER = r"(?-i:\p{Lu}['’]?\p{Lu}?\p{Ll})[\p{L}\p{M}'’\-]{0,30}+"
_PARTICLE = r"(?:van|von|der|den|de[sl]?|della|du|d[aio]s?|l[ae]s?|los|bin|al)"
_COMMON = (
    r"(?:an?|the|and|or|but|so|to|of|for|from|in|on|at|by|with|near|i|i'm|me|my|you|your|it|is|was|are|not|"
    r"this|that|what|how|can|please|thanks?|now|still|also|no|wrong|incorrect|correct|spelt|different|too|"
    r"(?:min|minute|hour|day|week|year|mile|km|block|star|time|way)s?)(?![\p{L}'’])"
)
_PLAIN_WORD = rf"(?!{_COMMON}){_WORD}"
_PROPER_NAME = rf"(?:{_PARTICLE} ){{0,2}}(?!{_COMMON}){_PROPER}"
_PROPER_NAMES = rf"{_PROPER_NAME}(?: (?:(?-i:\p{{Lu}})\.? )?{_PROPER_NAME}){{0,3}}"

_STREETS = "street|st|road|rd|avenue|ave|boulevard|blvd|lane|ln|terrace|crescent|parkway|pkwy|highway|hwy"
# These are everyday words too, so their streets need capitals.
_LESSER_STREETS = "drive|dr|way|close|court|ct|place|square|gardens|grove|circle|trail|mews|row|walk"
_FRENCH_STREETS = "rue|avenue|boulevard|chemin|impasse|allée|quai"
_SOUTHERN_STREETS = "calle|avenida|carrera|paseo|plaza|rua|travessa|viale|piazza|corso"
_NORTHERN_STREETS = r"stra(?:ß|ss)e|str\.|weg|platz|gasse|allee|straat|laan|gracht|gatan|vägen|vej|gade"
_HOUSE = r"\d{1,5}(?:[a-z]|[/\-]\d{1,4})?\b"
_UNITS = "flat|apt|apartment|suite|unit"
_UNIT = rf"(?:{_UNITS})\.? #?{_HOUSE}"
_ORDINAL = r"(?:\d{1,3}(?:st|nd|rd|th)|[nsew]{1,2}\.?)"
_POSTCODE = r"[a-z]{1,2}\d[a-z\d]? ?\d[abd-hjlnp-uw-z]{2}\b(?<!\d(?:st|nd|rd|th|[gt]b))"
_STREET = "|".join(
    [
        rf"{_HOUSE},? (?:(?:{_ORDINAL}|{_PLAIN_WORD}) ){{1,3}}(?:{_STREETS})\b",
        rf"{_HOUSE},? (?:(?:{_ORDINAL}|{_PROPER_NAME}) ){{1,3}}(?=(?-i:\p{{Lu}}))(?:{_LESSER_STREETS})\b",
        rf"{_HOUSE},? (?:{_FRENCH_STREETS}) (?:{_PARTICLE} ){{0,2}}{_PLAIN_WORD}(?: {_PROPER_NAMES})?",
        rf"(?:{_SOUTHERN_STREETS}) (?:{_PLAIN_WORD},? ){{1,4}}{_HOUSE}",
        rf"(?-i:Via) {_PROPER_NAMES},? {_HOUSE}",
        rf"(?:{_PROPER_NAME} |(?<!-)\p{{L}}[\p{{L}}\-]{{2,30}})(?:{_NORTHERN_STREETS}) {_HOUSE}",
        r"p\.? ?o\.? box \d{1,6}\b",
    ]
)
_TOWN_AND_CODE = (
    rf"(?:,? {_PROPER_NAMES})?(?:,? (?-i:[A-Z]{{2}}) \d{{5}}(?:-\d{{4}})?\b|,? {_POSTCODE})"
    rf"|, \d{{4,5}} {_PROPER_NAME}"
)
_CALLED_A_CODE = "(?:zip|post|postal|pin) ?code|zip|plz|code postal|código postal"
_IS = r"(?: is|'s|’s| ?:)"

ADDRESS = regex.compile(
    rf"(?-f)\b(?:(?:{_UNIT},? )?(?:{_STREET})(?: (?-i:[NS][EW])\b)?(?:\.?,? {_UNIT})?(?:{_TOWN_AND_CODE})?"
    rf"|(?:{_CALLED_A_CODE}){_IS}? \K(?:{_POSTCODE}|\d{{4,6}}(?:-\d{{3,4}})?\b)"
    rf"|(?-i:[A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}}(?<![GMT]B)|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"
    rf"|(?<=\p{{L}}, )(?-i:[A-Z]{{2}}) \d{{5}}(?:-\d{{4}})?\b"
    rf"|(?:my|home|new) address{_IS} \K{_PROPER_NAMES}(?:, {_PROPER_NAMES}){{1,3}})",
    regex.V1 | regex.IGNORECASE,
)

_MY_NAME = (
    rf"my (?:(?:first|last|full|family) |sur)?name{_IS}|je m['’]appelle|me llamo|mi nombre es|mein name ist|"
    "ich hei(?:ß|ss)e|mi chiamo|meu nome é|mijn naam is"
)
_A_NAME = rf"name ?:|(?:under|in) the name(?: of)?|holder{_IS}|regards,?|sincerely,?"
_MAYBE_A_NAME = "i['’]?m|i am|this is|thanks,"
_TITLES = "mrs?|ms|mx|dr|prof|miss|herr|frau|mme|sra?"

NAME = regex.compile(
    rf"(?-f)\b(?:(?:{_MY_NAME}|{_A_NAME}) (?:(?:{_TITLES})\.? )?\K{_PROPER_NAMES}"
    rf"|(?=(?-i:\p{{Lu}}\p{{Ll}}))(?:{_TITLES})\.? \K{_PROPER_NAMES}"
    # People seldom type capitals. A verb is left alone, as in "my name is misspelled".
    rf"|(?:{_MY_NAME}|mrs?\.?) \K{_PLAIN_WORD}(?<!\p{{L}}{{4}}(?:ed|ing))(?: {_PLAIN_WORD})?"
    rf"|(?:{_MAYBE_A_NAME}) \K(?!(?:{_TITLES})\b){_PROPER_NAME} {_PROPER_NAMES})",
    regex.V1 | regex.IGNORECASE,
)

# What a text must have for the patterns to be worth trying. Arrow runs these too, so they have no lookaround.
ADDRESS_SIGN = (
    rf"(?i:\b(?:{_STREETS}|{_FRENCH_STREETS}|{_SOUTHERN_STREETS})\b|(?:{_NORTHERN_STREETS}|box) \d"
    rf"|{_CALLED_A_CODE}|address{_IS})|Via |\b(?:{_LESSER_STREETS.title()}|{_LESSER_STREETS.upper()})\b"
    r"|[A-Z]\d[A-Z\d]? ?\d[A-Z]|[A-Z] \d{5}"
)
NAME_SIGN = rf"(?i:{_MY_NAME}|{_A_NAME}|\b(?:{_TITLES})\.? )|(?i:{_MAYBE_A_NAME}) (?:\p{{Lu}}|{_PARTICLE} )"
