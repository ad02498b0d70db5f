"""The same utterance more than once: with expectations that contradict, or with the very same."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd

from ...frames import folded, plain
from ...identity import conversations
from ...phrasing import quoted
from ...suite import Suite, columns_of
from .kinds import Finding
from .labels import Labels

_OTHERS_KEPT = 5


def repeats(suite: Suite, labels: Labels) -> Iterator[Finding]:
    repeated = np.flatnonzero(pd.Series(labels.tests.keys).duplicated(keep=False))
    groups = defaultdict(list)
    for case, key in zip(repeated.tolist(), labels.tests.keys[repeated].tolist(), strict=True):
        groups[key].append(case)
    expected = _Expectations(suite, labels, repeated.tolist())
    # A turn is there for the sake of its conversation, however many others open the same way.
    turns = set(chain.from_iterable(conversations(suite.cases)))
    for cases in groups.values():
        yield from (
            list(_intent_conflicts(labels, cases))
            or list(_conflicts(labels, cases, expected.entities, "entity labels"))
            or _conflicts(labels, cases, expected.answers, "expected answers")
        )
        yield from _duplicates(labels, [case for case in cases if case not in turns], expected.everything)


class _Expectations:
    """What some cases expect, in forms that can be compared. One that leaves a thing open is left out."""

    def __init__(self, suite: Suite, labels: Labels, cases: list[int]) -> None:
        spans = defaultdict(list)
        entities = suite.entities[suite.entities["case"].isin(cases)]
        names = ("case", "start", "end", "name", "role", "value", "other_values")
        for case, start, end, *facts in zip(*(plain(entities[name]) for name in names), strict=True):
            covered = None if start is None else folded(labels.tests.texts[case][start:end])
            spans[case].append((covered, *facts))
        ours = [name for name in columns_of(suite.cases) if name not in ("id", "text", "conversation")]
        columns = {name: plain(suite.cases[name].take(cases)) for name in ours if "intent" not in name}
        self.entities: dict[int, Hashable] = {}
        self.answers: dict[int, Hashable] = {}
        self.everything: dict[int, Hashable] = {}
        for case, *values in zip(cases, *columns.values(), strict=True):
            row = dict(zip(columns, values, strict=True))
            if row["fully_labelled"] and all(covered for covered, *_ in spans[case]):
                self.entities[case] = frozenset(
                    (covered, folded(name or "")) for covered, name, *_ in spans[case]
                )
            if row.get("expected_response"):
                self.answers[case] = folded(row["expected_response"])
            self.everything[case] = (labels.tests.accepted[case], frozenset(spans[case]), *values)


def _intent_conflicts(labels: Labels, cases: list[int]) -> Iterator[Finding]:
    """There is none while one intent would pass them all, as `A` does for `A` and `A | B`."""
    accepted = labels.tests.accepted
    cases = [case for case in cases if accepted[case]]
    votes = Counter(chain.from_iterable(accepted[case] for case in cases)).most_common(2)
    if not votes or votes[0][1] == len(cases):
        return
    winner = votes[0][0] if votes[0][1] > votes[1][1] else None
    others: dict[frozenset[int], tuple[int, ...]] = {}
    for case in cases:
        if winner in (own := accepted[case]):
            continue
        if own not in others:
            others[own] = tuple(islice((each for each in cases if accepted[each] != own), _OTHERS_KEPT))
        likely = None if winner is None else labels.names[winner]
        text, twin = labels.tests.texts[case], labels.tests.texts[others[own][0]]
        yield Finding(
            "conflict",
            f"{quoted(text)} is labelled {quoted(labels.spelled(own))} here, and "
            f"{quoted(labels.spelled(accepted[others[own][0]]))} in another case"
            + ("." if twin == text else f", written {quoted(twin)}."),
            f"Label it {quoted(likely)}, as most are." if likely else "Choose one label, or accept both.",
            case,
            suggestion=likely,
            related=others[own],
        )


def _conflicts(labels: Labels, cases: list[int], values: dict[int, Hashable], what: str) -> Iterator[Finding]:
    cases = [case for case in cases if case in values]
    for case in cases[1:]:
        if values[case] != values[cases[0]]:
            message = f"{quoted(labels.tests.texts[case])} is in the suite with different {what}."
            yield Finding("conflict", message, f"Make the {what} agree.", case, related=(cases[0],))


def _duplicates(labels: Labels, cases: list[int], expected: dict[int, Hashable]) -> Iterator[Finding]:
    firsts: dict[Hashable, int] = {}
    for case in cases:
        if (first := firsts.setdefault(expected[case], case)) != case:
            text = labels.tests.texts[case]
            but = "" if text == labels.tests.texts[first] else ", but for letter case or punctuation"
            message = f"{quoted(text)} repeats an earlier case{but}."
            yield Finding("duplicate", message, "Remove this one.", case, related=(first,))


def training_conflicts(labels: Labels) -> Iterator[Finding]:
    tests, train = labels.tests, labels.train
    taught = defaultdict(list)
    for row in np.flatnonzero(np.isin(train.keys, tests.keys) & (train.first >= 0)).tolist():
        taught[train.keys[row]].append(row)
    intents = {key: frozenset().union(*(train.accepted[row] for row in rows)) for key, rows in taught.items()}
    for case in np.flatnonzero(np.isin(tests.keys, train.keys) & (tests.first >= 0)).tolist():
        theirs = intents.get(key := tests.keys[case])
        if theirs and theirs.isdisjoint(tests.accepted[case]):
            yield Finding(
                "conflict",
                f"{quoted(tests.texts[case])} is labelled {quoted(labels.spelled(tests.accepted[case]))}, "
                f"and the training data teaches {quoted(labels.spelled(theirs))}.",
                "Correct the test or the training data.",
                case,
                suggestion=labels.spelled(theirs) if len(theirs) == 1 else None,
                related_train=tuple(taught[key][:_OTHERS_KEPT]),
            )
