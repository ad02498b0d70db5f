"""The gates of one `run` or `score`: those of `nlu-batch.toml`, with the flags laid over them."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..analysis.gates import GateResult, Gates
from ..analysis.gates.regression import baseline_from
from ..errors import SuiteError
from ..run import Run
from ..scoring import Report
from ..suite import Suite
from .options import GateFlags, check_destination

if TYPE_CHECKING:
    from ..workspace import Workspace


@dataclass
class Gating:
    folder: Path
    gates: Gates
    from_file: bool

    @cached_property
    def workspace(self) -> "Workspace":
        return _opened(self.folder)

    @classmethod
    def of(cls, flags: GateFlags, folder: Path, threshold: float | None) -> "Gating":
        has_none = flags.no_gates or (folder.is_dir() and not os.path.lexists(folder / "nlu-batch.toml"))
        settled = Gates() if has_none else _opened(folder).gates(may_be_empty=flags.sets_any)
        against = settled.against
        if flags.against is not None:
            from ..workspace.gates import baseline_named

            against = baseline_named(flags.against, Path())
        intents = {intent: dict(minimums) for intent, minimums in settled.intents.items()}
        each_intent = dict(settled.each_intent)
        for name, least in flags.for_intents.items():
            intent, named, figure = name.rpartition(":")
            (intents.setdefault(intent, {}) if named else each_intent)[figure.strip()] = least
        gates = replace(
            settled,
            minimum={**settled.minimum, **flags.minimum},
            each_intent=each_intent,
            intents=intents,
            against=against,
            min_paired=settled.min_paired if flags.min_paired is None else flags.min_paired,
            max_removed=settled.max_removed if flags.max_removed is None else flags.max_removed,
            threshold=settled.threshold if threshold is None else threshold,
        )
        for flag, given in (("--min-paired", flags.min_paired), ("--max-removed", flags.max_removed)):
            if given is not None and gates.against is None:
                raise click.UsageError(f"{flag} is about a baseline. Name one with --against.")
        return cls(folder, gates, from_file=bool(settled))

    @property
    def wants_published(self) -> bool:
        from ..workspace.settings import PUBLISHED

        return bool(self.gates.against == PUBLISHED)

    def require_intents_in(self, suite: Suite) -> None:
        try:
            self.gates.require_intents_in(suite)
        except SuiteError as error:
            advice = "If the gates of nlu-batch.toml are meant for another suite, add --no-gates."
            raise SuiteError(f"{error} {advice}" if self.from_file else str(error)) from None

    def leave_out_baseline(self) -> None:
        self.gates = replace(self.gates, against=None)

    def load_baseline(self, outs: tuple[Path, ...], tested: Path | None = None) -> None:
        """Read it now, so that a missing one costs no call to a bot."""
        against = self.gates.against
        if isinstance(against, Path):
            if tested and tested.exists() and against.exists() and against.samefile(tested):
                raise click.UsageError(f"{tested} is its own baseline, and so could never be worse.")
            for out in outs:
                check_destination(out, against)
        elif isinstance(against, int):
            against = self.workspace.load_run(against)
        if isinstance(against, Path | Run):
            self.gates = replace(self.gates, against=baseline_from(against))

    def check(self, report: Report, published: Run | None = None) -> GateResult | None:
        gates = replace(self.gates, against=published) if published and self.wants_published else self.gates
        return self.workspace.check_gates(report, gates) if gates else None


def _opened(folder: Path) -> "Workspace":
    """Importing the workspace takes longer than scoring a small file, which needs none."""
    from ..workspace import Workspace

    return Workspace(folder)
