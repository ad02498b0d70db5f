"""Auditing a suite, and mending what is found. A tab keeps its last audit, so only the first look is slow."""

import threading
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from ....analysis.audit import Audit, has_semantic_extra
from ....errors import SuiteError, TargetError
from ....suite import Suite
from ..actions import Call, File, action
from ..paging import turned_to

_PAGE_SIZE = 20
_RELATED_SHOWN = 4


@dataclass
class _Kept:
    asked: tuple[Any, ...]
    suite_id: int
    train_id: int | None
    audit: Audit
    revision: str
    """The stored revision that the audit and the fixes so far have led to."""
    fixes: list[pd.DataFrame] = field(default_factory=list)
    """The findings that each click has mended."""
    scores: dict[int, dict[str, Any]] = field(default_factory=dict)

    def fixed(self) -> pd.DataFrame:
        return pd.concat([self.audit.findings.iloc[:0], *self.fixes])

    def settled(self) -> "pd.Series[bool]":
        """A finding is settled once it is fixed, or its case is gone."""
        findings, fixed = self.audit.findings, self.fixed()
        gone = fixed["case"][fixed["suggestion"].isna()]
        return (findings["case"].isin(gone) | findings.index.isin(fixed.index)).astype(bool)


class _Tab:
    def __init__(self) -> None:
        self.kept: _Kept | None = None
        self.working = threading.Lock()


@action(slow=True)
def offer(call: Call, suite: int) -> dict[str, Any]:
    """Return what the suite can be audited against, and what is chosen to begin with."""
    workspace = call.workspace
    try:
        targets = workspace.declaring_targets()
    except TargetError:  # The Run page says what is wrong with the settings.
        targets = []
    teachers, kept = workspace.training_suites(suite), workspace.choices(suite)
    teachers = teachers[teachers["id"] != suite]
    possible = [*({"train": each} for each in teachers["id"].tolist()), *({"target": t} for t in targets)]
    last = kept.get("audit_against")
    wishes = [
        dict(last) if last is not None else None,
        {"target": kept.get("target")},
        {"train": kept.get("train")},
        *({"target": name} for name in targets),
        *({"train": each} for each in teachers["id"][teachers["shared"] > 0].tolist()),
    ]
    chosen = next((wish for wish in wishes if wish in [*possible, {}]), {})
    semantic = kept.get("audit_semantic", True) if has_semantic_extra() else None
    return {"teachers": teachers, "targets": targets, "chosen": chosen, "semantic": semantic}


@action(slow=True)
def examine(
    call: Call,
    suite: int,
    train: int | None = None,
    target: str | None = None,
    semantic: bool = False,
    again: bool = False,
) -> dict[str, Any]:
    """With `semantic`, the library decides whether the suite's size allows the model."""
    workspace, tab = call.workspace, call.state(_Tab)
    with tab.working:
        revision = workspace.latest_revision(suite)
        asked = (suite, None if train is None else workspace.latest_revision(train), target, semantic)
        if again or tab.kept is None or (tab.kept.asked, tab.kept.revision) != (asked, revision):
            found = workspace.audit(
                suite,
                train=train,
                target=target,
                semantic=None if semantic else False,
                progress=lambda step: call.progress(step, None),
            )
            tab.kept = _Kept(asked, suite, train, found, found.suite.revision)
        kept, scores = tab.kept, None
        run = workspace.latest_run_taught_by(suite, train=train, target=target)
        if run and kept.audit.train is not None:
            if run["id"] not in kept.scores:
                call.progress("Scoring the latest run without its leaks", None)
                kept.scores[run["id"]] = workspace.leaks(run["id"], kept.audit.train).summary
            scores = kept.scores[run["id"]] | {"run": run["id"]}
        return {"notes": kept.audit.notes, "cases": len(kept.audit.suite), "scores": scores}


@action()
def choose(
    call: Call, suite: int, train: int | None = None, target: str | None = None, semantic: bool = False
) -> None:
    # As pairs, since a stored mapping would be merged with the one before.
    against = [[name, value] for name, value in (("train", train), ("target", target)) if value is not None]
    call.workspace.remember(suite, audit_against=against, audit_semantic=semantic)


@action()
def look(call: Call, suite: int, kind: str | None = None, page: int = 0) -> dict[str, Any]:
    """Return the summary, and a page of one kind of finding: the worst, unless another is named."""
    kept = _kept(call, suite)
    audit, settled = kept.audit, kept.settled()
    findings, kinds = audit.findings, audit.kinds
    kind = kind if kind in set(kinds["kind"]) else next(iter(kinds["kind"]), None)
    of_kind = findings["kind"] == kind
    positions = findings.index[of_kind]
    page, part = turned_to(page, _PAGE_SIZE, len(positions))
    shown = findings.loc[positions[part]]
    left = findings["kind"][~settled].value_counts()
    return {
        "kinds": kinds.assign(left=[int(left.get(each, 0)) for each in kinds["kind"]]),
        "kind": kind,
        "page": page,
        "page_size": _PAGE_SIZE,
        "fixable": int((audit.fixable & of_kind & ~settled).sum()),
        "can_undo": bool(kept.fixes),
        "findings": [
            _for_page(audit, found) | {"number": at, "settled": settled[at], "fixable": audit.fixable[at]}
            for at, found in zip(shown.index.tolist(), shown.to_dict("records"), strict=True)
        ],
    }


@action(slow=True)
def fix(call: Call, suite: int, kind: str, number: int | None = None) -> int:
    """Mend one finding, or all of a kind, in a new revision. Return how many."""
    with call.state(_Tab).working:
        kept = _kept(call, suite)
        findings = kept.audit.findings
        chosen = findings[(findings["kind"] == kind) & kept.audit.fixable & ~kept.settled()]
        chosen = chosen if number is None else chosen[chosen.index == number]
        if len(chosen):
            _store(call, kept, [*kept.fixes, chosen])
        return len(chosen)


@action(slow=True)
def undo(call: Call, suite: int) -> None:
    with call.state(_Tab).working:
        kept = _kept(call, suite)
        if kept.fixes:
            _store(call, kept, kept.fixes[:-1])


@action(slow=True)
def download(call: Call, suite: int) -> File:
    audit = _kept(call, suite).audit
    return File.written_by(audit.save, f"{audit.suite.name} audit", ".csv")


def _kept(call: Call, suite: int) -> _Kept:
    kept = call.state(_Tab).kept
    if kept is None or kept.suite_id != suite:
        raise SuiteError("This audit is no longer open. Choose Audit again.")
    # Either may have been deleted or hidden since.
    for each in {suite, kept.train_id or suite}:
        call.workspace.suite_id(each)
    return kept


def _store(call: Call, kept: _Kept, fixes: list[pd.DataFrame]) -> None:
    """Save the audited suite with just these fixes. The latest comes first, so that it decides."""
    if call.workspace.latest_revision(kept.suite_id) != kept.revision:
        raise SuiteError("The suite has changed since this audit, so nothing was saved. Choose Audit again.")
    mended = kept.audit.fixed(pd.concat([*reversed(fixes), kept.audit.findings.iloc[:0]]))
    kept.revision = call.workspace.save_edited(replace(mended, revision=kept.revision)).revision
    kept.fixes = fixes


def _for_page(audit: Audit, found: dict[Any, Any]) -> dict[str, Any]:
    own = () if pd.isna(found["case"]) else (found["case"],)
    return {name: found[name] for name in ("message", "fix", "intent", "suggestion")} | {
        "own": _rows(audit.suite, own),
        "related": _rows(audit.suite, found["related"]),
        "related_train": [] if audit.train is None else _rows(audit.train, found["related_train"]),
        "unlisted": sum(max(0, len(found[name]) - _RELATED_SHOWN) for name in ("related", "related_train")),
    }


def _rows(suite: Suite, positions: tuple[int, ...]) -> list[dict[str, Any]]:
    names = [
        name for name in ("id", "text", "intent", "other_intents", "expected_response") if name in suite.cases
    ]
    columns = [suite.cases[name].array for name in names]
    return [
        {name: column[position] for name, column in zip(names, columns, strict=True)}
        for position in positions[:_RELATED_SHOWN]
    ]
