"""Findings about whole intents: which are tested, how much, and what they are called."""

from collections import defaultdict
from collections.abc import Iterator

import regex

from ...phrasing import counted, listed, quoted
from ...targets.baseline.words import is_unspaced
from ..likeness.names import closest_name
from .kinds import KINDS, THIN_BELOW, Finding
from .labels import Labels

_FEWEST_WORDS, _MOST_WORDS = 3, 5
_EXAMPLES_KEPT = 3
_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})\p{M}*|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+")
_SPECIAL = regex.compile(r"[^\p{L}\p{M}\p{N} _]")
_STOP_WORDS = regex.compile(
    r"an?|the|and|or|of|to|for|at|by|with|from|is|are|am|be|do|does|i|me|my|you|your|it|this|that|please"
)


def coverage(labels: Labels) -> Iterator[Finding]:
    cases_of = defaultdict(list)
    for case, intents in enumerate(labels.tests.accepted):
        for intent in intents:
            cases_of[intent].append(case)
    if not cases_of:
        return
    if cases_of.pop(labels.none, None) is None:
        message = "No case expects the bot to turn a message down."
        yield Finding("no_out_of_scope", message, KINDS["no_out_of_scope"].advice)
    unknown = {intent: cases for intent, cases in cases_of.items() if intent not in labels.known}
    unknown = unknown if labels.known else {}
    yield from _unknown(labels, unknown)
    yield from _untested(labels, labels.known - cases_of.keys())
    yield from _thin(labels, {intent: cases for intent, cases in cases_of.items() if intent not in unknown})
    yield from _names([labels.names[intent] for intent in sorted(labels.known or cases_of)])


def _words(name: str) -> list[str]:
    """`bookTrain`, `book_train` and `Book train` all have two."""
    return [word.casefold() for word in _WORD.findall(name)]


def _unknown(labels: Labels, cases_of: dict[int, list[int]]) -> Iterator[Finding]:
    known = {" ".join(_words(labels.names[intent])): labels.names[intent] for intent in sorted(labels.known)}
    for intent, cases in sorted(cases_of.items(), key=lambda item: -len(item[1])):
        name = labels.names[intent]
        close = closest_name(" ".join(_words(name)), known)
        nearest = None if close is None else known[close]
        yield Finding(
            "unknown_intent",
            f"The bot has no intent {quoted(name)}, which is expected in {counted(len(cases), 'case')}."
            + (f" The nearest name is {quoted(nearest)}." if nearest else ""),
            f"Rename it {quoted(nearest)} if that means the same, or teach it to the bot."
            if nearest
            else "Teach it to the bot.",
            intent=name,
            suggestion=nearest,
            related=tuple(cases),
        )


def _untested(labels: Labels, intents: set[int]) -> Iterator[Finding]:
    for intent in sorted(intents):
        yield Finding(
            "untested_intent",
            f"No case expects {quoted(labels.names[intent])}.",
            f"Add at least {THIN_BELOW} cases for it.",
            intent=labels.names[intent],
            related_train=tuple((labels.train.first == intent).nonzero()[0][:_EXAMPLES_KEPT].tolist()),
        )


def _thin(labels: Labels, cases_of: dict[int, list[int]]) -> Iterator[Finding]:
    sizes = {intent: len(set(labels.tests.keys[cases].tolist())) for intent, cases in cases_of.items()}
    for intent, size in sorted(sizes.items(), key=lambda item: item[1]):
        if size < THIN_BELOW:
            noun = "case" if size == len(cases_of[intent]) else "distinct case"
            yield Finding(
                "thin_intent",
                f"{quoted(labels.names[intent])} has only {counted(size, noun)}.",
                f"Add at least {THIN_BELOW - size} more.",
                intent=labels.names[intent],
                related=tuple(cases_of[intent]),
            )


def _names(names: list[str]) -> Iterator[Finding]:
    short = []
    for name in names:
        words, faults = _words(name), []
        if len(words) > _MOST_WORDS:
            faults.append(f"{len(words)} words")
        if special := dict.fromkeys(_SPECIAL.findall(name)):
            faults.append(f"special characters ({listed(map(quoted, special))})")
        if stop_words := dict.fromkeys(filter(_STOP_WORDS.fullmatch, words)):
            faults.append(f"stop words ({listed(map(quoted, stop_words))})")
        if faults:
            message = f"The name {quoted(name)} has {' and '.join(faults)}."
            yield Finding("intent_name", message, "For Kore.ai, use three to five plain words.", intent=name)
        if len(words) < _FEWEST_WORDS and not any(map(is_unspaced, words)):
            short.append(name)
    # Most bots have many of these, and a finding each would bury the rest.
    if short:
        message = f"Fewer than three words in {counted(len(short), 'name')}: {listed(map(quoted, short))}."
        yield Finding("intent_name", message, "For Kore.ai, add a word that says what the user wants.")
