"""An audit's findings, the edits that mend them, and how they are shown."""

import html
import os
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from ...errors import SuiteError
from ...formats.files import write_whole
from ...formats.table_writing import csv_bytes
from ...frames import folded, plain, texts
from ...identity import conversations
from ...phrasing import counted, listed, printable, quoted, untypeset
from ...suite import Suite
from ..training.leaks import Leaks
from .kinds import KINDS

REMOVABLE = ("leak", "duplicate")
_SHOWN = 3
_RELATED_SAVED = 5


@dataclass(eq=False, repr=False)
class Audit:
    """What is wrong with a suite. Make one with `audit`."""

    suite: Suite
    train: Suite | None

    findings: pd.DataFrame
    """A row a finding, worst first. `case` is a row position in the suite, and is missing for a finding
    about an intent or the whole suite. `related` and `related_train` hold the positions of the other rows
    concerned. `suggestion` is the likely right intent."""

    leaks: Leaks | None
    """A run's score with and without the leaked cases, if a run was audited against training data."""

    notes: list[str]
    """What was checked how, and what could not be."""

    @cached_property
    def kinds(self) -> pd.DataFrame:
        """A row for each kind that was found, worst first: how many, what it means and what to do."""
        counts = self.findings["kind"].value_counts()
        rows = [(kind, int(counts[kind]), *about) for kind, about in KINDS.items() if kind in counts]
        return pd.DataFrame(rows, columns=["kind", "findings", "harm", "title", "meaning", "advice"])

    @property
    def summary(self) -> dict[str, Any]:
        """`cases`, `findings`, and a count for each kind. `leak` is None if there was no training data."""
        counts: dict[str, Any] = dict.fromkeys(KINDS, 0) | ({"leak": None} if self.train is None else {})
        counts |= dict(zip(self.kinds["kind"], self.kinds["findings"].tolist(), strict=True))
        return {"cases": len(self.suite), "findings": len(self.findings), **counts}

    @cached_property
    def fixable(self) -> "pd.Series[bool]":
        """Whether `fixed` can mend each finding. A conversation's turn is never removed."""
        return self._can_mend(self.findings)

    def _can_mend(self, findings: pd.DataFrame) -> "pd.Series[bool]":
        turns = list(chain.from_iterable(conversations(self.suite.cases)))
        removable = findings["kind"].isin(REMOVABLE) & ~findings["case"].isin(turns)
        return (removable | findings["suggestion"].notna()).astype(bool)

    def fixed(self, which: "str | Collection[str] | pd.DataFrame | pd.Series[Any]" = REMOVABLE) -> Suite:
        """Return the suite with findings mended: those of some kinds, or some rows of `findings`.

        Leaks and duplicates are removed, and others take their `suggestion`. One with none is left as it is.
        """
        if isinstance(which, pd.Series) and "kind" in which.index:
            which = self.findings.loc[[which.name]]
        if not isinstance(which, pd.DataFrame):
            kinds = [which] if isinstance(which, str) else list(which)
            if unknown := [kind for kind in kinds if kind not in KINDS]:
                raise SuiteError(
                    f"No finding is of the kind {quoted(unknown[0])}. Choose from {listed(KINDS)}."
                )
            which = self.findings[self.findings["kind"].isin(kinds)]
        which = which[self._can_mend(which)]
        removing = which["kind"].isin(REMOVABLE)
        gone = set(which["id"][removing].tolist())
        change = self._relabelled(which[~removing])
        return self.suite.edited(change={case: change[case] for case in change.keys() - gone}, remove=gone)

    def _relabelled(self, findings: pd.DataFrame) -> dict[str, dict[str, Any]]:
        """Where two findings are about one case, the worse one decides."""
        ids, first, others = (self.suite.cases[name].array for name in ("id", "intent", "other_intents"))
        intents: dict[int, list[str]] = {}
        for found in reversed(findings.to_dict("records")):
            if found["kind"] != "unknown_intent":
                intents[found["case"]] = [found["suggestion"]]
                continue
            for case in found["related"]:
                intents[case] = [
                    found["suggestion"] if folded(name) == folded(found["intent"]) else name
                    for name in intents.get(case, (first[case], *others[case]))
                ]
        distinct = {case: tuple(dict.fromkeys(names)) for case, names in intents.items()}
        return {
            ids[case]: {"intent": names[0], "other_intents": names[1:]} for case, names in distinct.items()
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the findings as CSV, with the first few related rows of each spelled out."""
        if Path(path).suffix.lower() != ".csv":
            raise SuiteError(f"Findings are saved as CSV. End the name {quoted(Path(path).name)} with .csv.")
        table = self.findings.copy()
        for column, suite in (("related", self.suite), ("related_train", self.train)):
            written = [] if suite is None else plain(suite.cases["text"])
            cells = ("\n".join(written[row] for row in rows[:_RELATED_SAVED]) for rows in table[column])
            table[column] = texts(list(cells))
        write_whole(path, csv_bytes(table))

    def text(self, limit: int | None = _SHOWN) -> str:
        """Return the audit for a terminal, with up to `limit` findings of each kind."""
        lines = [self._headline(), *self._remarks()]
        for title, about, messages in self._sections(limit):
            lines += ["", title, f"  {about}", *(f"  - {message}" for message in messages)]
        return "\n".join(map(printable, lines))

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        remarks = "".join(f"<br>{html.escape(remark)}" for remark in self._remarks())
        sections = "".join(
            f"<p><b>{title}</b><br>{html.escape(about)}</p>"
            f"<ul>{''.join(f'<li>{html.escape(message)}</li>' for message in messages)}</ul>"
            for title, about, messages in self._sections(_SHOWN)
        )
        return untypeset(f"<p><b>{html.escape(self._headline())}</b>{remarks}</p>{sections}")

    def _headline(self) -> str:
        against = "" if self.train is None else f" against {quoted(self.train.name)}"
        found = counted(len(self.findings), "finding") if len(self.findings) else "no findings"
        return f"Audit of {quoted(self.suite.name)}{against}: {counted(len(self.suite), 'case')}, {found}"

    def _remarks(self) -> list[str]:
        return [*([] if self.leaks is None else [repr(self.leaks)]), *self.notes]

    def _sections(self, limit: int | None) -> list[tuple[str, str, list[str]]]:
        sections = []
        for kind in self.kinds.to_dict("records"):
            messages = self.findings["message"][self.findings["kind"] == kind["kind"]].iloc[:limit].tolist()
            if rest := kind["findings"] - len(messages):
                messages.append(f"… and {rest:,} more.")
            title = f"{kind['title']} ({kind['kind']}, {kind['harm']} harm): {kind['findings']:,}"
            sections.append((title, f"{kind['meaning']} {kind['advice']}", messages))
        return sections
