"""The gates of one `run` or `score`: those of `nlu-batch.toml`, with the flags laid over them."""

from dataclasses import dataclass, replace
from pathlib import Path

import click

from ..analysis.gates import GateResult, Gates
from ..analysis.gates.regression import baseline_from
from ..errors import SuiteError
from ..run import Run
from ..scoring import Report
from ..suite import Suite
from ..workspace import Workspace
from ..workspace.gates import baseline_named
from ..workspace.settings import PUBLISHED
from .options import GateFlags, check_destination


@dataclass
class Gating:
    workspace: Workspace
    gates: Gates
    from_file: bool

    @classmethod
    def of(cls, flags: GateFlags, folder: Path, threshold: float | None) -> "Gating":
        workspace = Workspace(folder)
        settled = Gates() if flags.no_gates else workspace.gates(may_be_empty=flags.sets_any)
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
            against=settled.against if flags.against is None else baseline_named(flags.against, Path()),
            min_paired=settled.min_paired if flags.min_paired is None else flags.min_paired,
            max_removed=settled.max_removed if flags.max_removed is None else flags.max_removed,
            threshold=settled.threshold if threshold is None else threshold,
        )
        for flag, given in (("--min-paired", flags.min_paired), ("--max-removed", flags.max_removed)):
            if given is not None and gates.against is None:
                raise click.UsageError(f"{flag} is about a baseline. Name one with --against.")
        return cls(workspace, gates, from_file=bool(settled))

    @property
    def wants_published(self) -> bool:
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
