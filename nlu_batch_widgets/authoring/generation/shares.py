"""How the cases that are still missing are shared out among the subjects."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeAlias

from .subjects import Subject

Shares: TypeAlias = Callable[[Counter[Subject], Collection[Subject]], dict[Subject, int]]
"""Gets how many each subject has given so far, and the subjects not to ask about again."""

Spread: TypeAlias = Callable[..., Any]


def fixed(quotas: Mapping[Subject, int]) -> Shares:
    """No subject makes up for another."""

    def shares(made: Counter[Subject], closed: Collection[Subject]) -> dict[Subject, int]:
        return {each: quota - made[each] for each, quota in quotas.items() if each not in closed}

    return shares


def evenly(subjects: Sequence[Subject], count: int, earlier: Mapping[str, int]) -> dict[Subject, int]:
    """Divide a count. What is left over goes to the subjects that had least, by name, before."""
    each, rest = divmod(count, len(subjects))
    neediest = sorted(subjects, key=lambda subject: earlier.get(subject.name, 0))[:rest]
    return {subject: each + (subject in neediest) for subject in subjects}


def spread_over(passages: Sequence[Subject], count: int, spread: Spread, covered: Collection[int]) -> Shares:
    """Cover a whole body of knowledge, new passages first. One that gives nothing is replaced by another."""
    tried = set(covered)

    def shares(made: Counter[Subject], closed: Collection[Subject]) -> dict[Subject, int]:
        usable = [subject for subject in passages if subject not in closed]
        if not usable:
            return {}
        each, rest = divmod(count - made.total(), len(usable))
        found = Counter(dict.fromkeys(usable, each))
        barred = {place for place, subject in enumerate(passages) if subject in closed}
        if len(tried | barred) + rest > len(passages):
            # The last new passages get their turn before the next lap begins.
            last = set(range(len(passages))) - tried - barred
            found.update(passages[place] for place in last)
            tried.clear()
            tried.update(last)
            rest -= len(last)
        places = [int(place) for place in spread(rest, skip=tried | barred)] if rest else []
        tried.update(places)
        found.update(passages[place] for place in places)
        return dict(found)

    return shares
