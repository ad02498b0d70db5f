"""Finds words and phrases in a text, whole, in time that grows in step with the text and the phrases."""

from collections import deque
from collections.abc import Collection

import regex

from .words import SPACED

# No phrase starts or ends between two letters, before an accent, inside a number such as 1,000 or 3.5, or
# before the 't that turns "can" into its opposite.
_JOINT = "|".join(
    [
        f"(?<={SPACED})(?={SPACED})",
        r"(?=[\p{Mn}\p{Mc}])(?!\p{Variation_Selector})",
        r"(?<=\d)(?=[.,]\d)|(?<=\d[.,])(?=\d)",
        f"(?<=n)(?='t(?!{SPACED}))",
    ]
)
_is_joint = regex.compile(f"(?V1){_JOINT}").match
_units = regex.compile(rf"(?V1s).(?:(?:{_JOINT}).)*").findall

_FEW = 5
_MOST_SEARCHES = 200


def phrases_in(text: str, phrases: set[str]) -> set[str]:
    """Return the phrases that stand whole in the text."""
    found = phrases.intersection(text.split()) if len(phrases) > _FEW else set()
    others = phrases - found
    searches = len(others)
    # A plain search for each of the others is by far the quickest way, until there are many.
    for phrase in others:
        start = text.find(phrase)
        while start >= 0 and searches <= _MOST_SEARCHES:
            end = start + len(phrase)
            starts_well = start == 0 or text[start - 1] == " " or not _is_joint(text, start)
            if starts_well and (text[end : end + 1] == " " or not _is_joint(text, end)):
                found.add(phrase)
                break
            start, searches = text.find(phrase, start + 1), searches + 1
        if searches > _MOST_SEARCHES:
            return found | _in_one_pass(text, others - found)
    return found


def _in_one_pass(text: str, phrases: Collection[str]) -> set[str]:
    """Aho and Corasick's automaton, whose symbols are the pieces of text that can't be divided."""
    children: list[dict[str, int]] = [{}]
    ends = {}
    for phrase in phrases:
        node = 0
        for unit in _units(phrase):
            if unit not in children[node]:
                children[node][unit] = len(children)
                children.append({})
            node = children[node][unit]
        ends[phrase] = node
    fallback = [0] * len(children)

    def step(node: int, unit: str) -> int:
        while node and unit not in children[node]:
            node = fallback[node]
        return children[node].get(unit, 0)

    waiting = deque(children[0].values())
    while waiting:
        node = waiting.popleft()
        for unit, child in children[node].items():
            fallback[child] = step(fallback[node], unit)
            waiting.append(child)
    reached, node = {0}, 0
    for unit in _units(text):
        suffix = node = step(node, unit)
        while suffix not in reached:
            reached.add(suffix)
            suffix = fallback[suffix]
    return {phrase for phrase, end in ends.items() if end in reached}
