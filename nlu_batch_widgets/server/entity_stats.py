"""A report's entities as LUIS counts them: an overlap earns half, and the exact span the other half."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..formats.characters import Characters
from ..frames import folded, plain
from ..scoring import Report

Mistakes = list[list[dict[str, Any]]]


@dataclass(frozen=True)
class _Mention:
    case: int
    path: str
    """Its name after those of its parents, as in `Order::Size`."""
    parent: str
    span: tuple[int, int] | None
    value: str | None


class EntityCounts:
    """The counts are by path. The two lists of mistakes have a list for each case."""

    def __init__(self, report: Report) -> None:
        run = report.run
        self.labelled, self.predicted, self.overlapping, self.exact = (Counter[str]() for _ in range(4))
        self.false_positives: Mistakes = [[] for _ in range(len(run))]
        self.false_negatives: Mistakes = [[] for _ in range(len(run))]
        self._texts, self._characters = plain(run.suite.cases["text"]), Characters(run.suite.cases["text"])
        labels, found = _mentions(run.suite.entities), _mentions(run.entities)
        tested = {label.case for label in labels}
        results = report.entity_results
        columns = ("outcome", "name", "predicted_name", "label", "prediction")
        rows = list(zip(*(results[column].tolist() for column in columns), strict=True))

        paths: dict[str, dict[str, str]] = {}
        spellings: dict[tuple[str, str], str] = {}
        for row, name in sorted((row, name) for _, name, _, row, _ in rows if row >= 0):
            path = spellings.setdefault((name, folded(labels[row].path)), labels[row].path)
            labels[row] = replace(labels[row], path=path)
            paths.setdefault(name, {}).setdefault(labels[row].parent, path)
        for outcome, _, name, label_row, found_row in rows:
            label = labels[label_row] if label_row >= 0 else None
            said = found[found_row] if found_row >= 0 and found[found_row].case in tested else None
            if said and label and outcome != "wrong type" and _could_be_siblings(label, said):
                self._count_pair(label, said, outcome)
                continue
            if label:
                self.labelled[label.path] += 1
                self._list(self.false_negatives, label)
            if said:
                said = replace(said, path=_as_labelled(said, paths.get(name, {})))
                self.predicted[said.path] += 1
                self._list(self.false_positives, said)
        self.paths = [*(self.labelled | self.predicted)]
        counted = {*paths, *(path.rpartition("::")[2] for path in self.paths), *self.paths}
        self.paths += [name for name in report.entities["entity"] if name not in counted]

    def _count_pair(self, label: _Mention, said: _Mention, outcome: str) -> None:
        # LUIS tests no roles and no values, so only a bot that gives no offsets is held to the value.
        exact = label.span == said.span if said.span else outcome == "correct"
        self.labelled[label.path] += 1
        self.predicted[label.path] += 1
        self.overlapping[label.path] += exact or outcome == "wrong boundary"
        self.exact[label.path] += exact
        if not exact:
            self._list(self.false_negatives, label)
            self._list(self.false_positives, replace(said, path=label.path))

    def _list(self, mistakes: Mistakes, mention: _Mention) -> None:
        span = mention.span or _place_of(mention.value, self._texts[mention.case])
        start, end = self._characters.to_utf16(np.full(2, mention.case), np.array(span)).tolist()
        mistakes[mention.case].append(
            {"entityName": mention.path, "startCharIndex": start, "endCharIndex": end - 1}
        )


def _mentions(frame: pd.DataFrame) -> list[_Mention]:
    mentions, latest = [], dict[tuple[int, str], str]()
    columns = (plain(frame[column]) for column in ("case", "name", "parent", "start", "end", "value"))
    for case, name, parent, start, end, value in zip(*columns, strict=True):
        path = name
        if parent and "::" not in name:
            path = f"{latest.get((case, parent), parent)}::{name}"
        latest[case, name] = path
        mentions.append(
            _Mention(case, path, folded(parent or ""), None if start is None else (start, end), value)
        )
    return mentions


def _could_be_siblings(label: _Mention, said: _Mention) -> bool:
    """Many bots, and flat batches, say nothing of parents."""
    return not (label.parent and said.parent) or label.parent == said.parent


def _as_labelled(said: _Mention, paths_by_parent: dict[str, str]) -> str:
    """Return the path under which the batch has this prediction's entity, if it has."""
    unsaid = [] if said.parent else list(paths_by_parent)
    parents = (parent for parent in (said.parent, "", *unsaid) if parent in paths_by_parent)
    return next((paths_by_parent[parent] for parent in parents), said.path)


def _place_of(value: str | None, text: str) -> tuple[int, int]:
    """A client needs offsets, so a prediction without them covers its value, or else the whole text."""
    return (text.index(value), text.index(value) + len(value)) if value and value in text else (0, len(text))
