"""What `nlu-batch run` does once its options are known to fit together."""

import json
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import click

from ..analysis.gates.checking import unfinished
from ..errors import SuiteError
from ..methods import checks_of, with_methods
from ..phrasing import printable
from ..run import Run, checked_notes
from ..running import run_suite
from ..scoring.report import Counting
from ..suite import Suite
from ..workspace import Workspace
from ..workspace.settings import DEVELOPMENT, PUBLISHED
from .gate import Gating
from .options import GateFlags
from .reading import Reader
from .results import keep_gate_reports, keep_results, keep_run, mention_problems, present, scored
from .run import LATEST


@dataclass
class Request:
    path: Path | None
    train: Path | None
    target: str | None
    version: str | None
    profile: str | None
    methods: tuple[str, ...]
    resume: str | None
    retry_errors: bool
    background: bool
    notes: str
    concurrency: int | None
    workspace: Path
    threshold: float | None
    counting: Counting
    outs: tuple[Path, ...]
    gate_flags: GateFlags
    reading: dict[str, Any]
    as_json: bool
    advice: bool
    _published: Any = field(default=None, init=False)
    """The target's published version, where the gates compare with that."""

    def carry_out(self) -> None:
        checked_notes(self.notes)
        if not self.background:
            self._gating.load_baseline(self.outs)
            self.threshold = self._gating.gates.threshold
        elif self._gating.gates:
            raise click.UsageError(
                "--background returns before the gates of nlu-batch.toml can be checked, which CI would take "
                "for a pass. Add --no-gates, and check them later with: nlu-batch score --run RUN"
            )
        with _output_kept_clean():
            runs = [self._with_baseline(self.train)] if self.train else self._in_workspace()
        if self.background:
            ids = [run.id for run in runs]
            said = "\n".join(f"Run {number} is running. Follow it with: nlu-batch runs" for number in ids)
            click.echo(json.dumps({"runs": ids}) if self.as_json else said)
            return
        for run in runs:
            _say_what_next(run)
        keep_run(runs[0], self.outs)
        try:
            reports = [scored(run, self.threshold, self.counting) for run in runs]
        except click.BadParameter as error:
            # A bot's scale shows only in its answers, and these tables hold them as they were given.
            keep_results(scored(runs[0], None, self.counting), self.outs)
            advice = f"Nothing is lost: give another to `nlu-batch score --run {runs[0].id}`."
            raise click.BadParameter(f"{error.message} {advice}", param_hint=error.param_hint) from None
        keep_results(reports[0], self.outs)
        if self._published is not None and not runs[0].stopped:
            runs.append(self._published_run(runs[0].suite))
        gates = None
        if not any(run.stopped or run.partial for run in runs):
            gates = self._gating.check(reports[0], *runs[1:])
        elif self._gating.gates:
            click.echo("The gates are not checked, as a run is unfinished.", err=True)
            keep_gate_reports(reports[0], self.outs, unfinished(reports[0], "The published version's run"))
            present(*reports, as_json=self.as_json, advice=self.advice, unchecked=True)
        keep_gate_reports(reports[0], self.outs, gates)
        present(*reports, as_json=self.as_json, advice=self.advice, gates=gates)

    @cached_property
    def _gating(self) -> Gating:
        return Gating.of(self.gate_flags, self.workspace, self.threshold)

    def _prepare_gates(
        self, suite: Suite, target: str | None, version: str | None, profile: str | None
    ) -> None:
        """Refuse the gates that this suite and target could never meet, before any call is made."""
        if self.background:
            return
        self._gating.require_intents_in(suite)
        if not self._gating.wants_published or self.version == "both":
            return
        if version == PUBLISHED and self.gate_flags.against is None:
            click.echo("This is the published version, so the gates compare it with no baseline.", err=True)
            self._gating.leave_out_baseline()
            return
        if not target or version == PUBLISHED:
            raise click.UsageError(
                "The gates compare a target's development version with its published one, and this run is "
                "not of a development version. Name another baseline with --against, or add --no-gates."
            )
        self._published = self._gating.workspace.target(target, PUBLISHED, profile or None)

    def _published_run(self, suite: Suite) -> Run:
        click.echo("Asking the published version, for the gates to compare with.", err=True)
        with _output_kept_clean():
            run = self._gating.workspace.run(suite, self._published, concurrency=self.concurrency)
        _say_what_next(run)
        return run

    def _suite(self, path: Path, workspace: Workspace | None = None) -> Suite:
        if workspace and not path.exists() and str(path) in set(workspace.suites()["name"]):
            return with_methods(workspace.suite(str(path)), self.methods or None)
        suite = with_methods(self._reader.suite(path), self.methods or None)
        suite.require_labels()
        mention_problems(suite, path)
        if not suite.has_labels and checks_of(suite)["lacks"].notna().all():
            raise SuiteError(f"{path.name} has nothing to score: every case lacks what its method needs.")
        return suite

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.reading, with_train=bool(self.train))

    def _with_baseline(self, train: Path) -> Run:
        from ..targets.baseline import Baseline

        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise click.BadParameter(
                "the built-in model's confidences go from 0 to 1.", param_hint="--threshold"
            )
        assert self.path
        suite = self._suite(self.path)
        self._prepare_gates(suite, None, None, None)
        examples = self._reader.train(train)
        mention_problems(examples, train)
        judge = Workspace(self.workspace).language_model() if suite.tests_answers else None
        run = run_suite(suite, Baseline(examples), concurrency=self.concurrency, judge=judge)
        run.notes = self.notes
        return run

    def _in_workspace(self) -> list[Run]:
        workspace = Workspace(self.workspace)
        suite = self._suite(self.path, workspace) if self.path else None
        if self.version != "both":
            return [self._one(workspace, suite, self.version or (DEVELOPMENT if self.target else None))]
        if self.target and PUBLISHED not in workspace.targets().get(self.target, ()):
            workspace.target(self.target, PUBLISHED)
        first = self._one(workspace, suite, DEVELOPMENT)
        if first.stopped and not self.background:
            return [first]
        return [first, self._one(workspace, suite, PUBLISHED)]

    def _one(self, workspace: Workspace, suite: Suite | None, version: str | None) -> Run:
        run_id = self._run_to_resume(workspace, suite, version)
        earlier = workspace.load_run(run_id) if run_id is not None else None
        options: dict[str, Any] = {"concurrency": self.concurrency}
        if earlier:
            self._prepare_gates(suite or earlier.suite, earlier.target, earlier.version, earlier.profile)
            self._refuse_stale_answers(earlier)
        elif suite and self.target:
            self._prepare_gates(suite, self.target, version, self.profile)
        if earlier and earlier.id and (suite is None or suite.tests_the_same(earlier.suite)):
            if self._has_finished(earlier):
                click.echo(
                    f"Run {earlier.id} had finished, so these are its earlier answers. "
                    "Leave out --resume to ask again.",
                    err=True,
                )
            if self.notes:
                workspace.set_notes(earlier.id, self.notes)
            return workspace.resume(
                earlier.id, retry_errors=self.retry_errors, background=self.background, **options
            )
        target = earlier.target if earlier else self.target
        if not (suite and target):
            raise click.UsageError("There is no such run to resume. `nlu-batch runs` lists the stored ones.")
        # With the suite edited since, a new run takes over the answers that still apply.
        options |= {"version": earlier.version if earlier else version, "notes": self.notes, "reuse": earlier}
        options |= {
            "retry_errors": self.retry_errors,
            "profile": earlier.profile if earlier else self.profile,
        }
        if self.background:
            return workspace.load_run(workspace.start(suite, target, **options))
        return workspace.run(suite, target, **options)

    def _has_finished(self, run: Run) -> bool:
        return not (run.stopped or run.partial or (self.retry_errors and _has_errors(run)))

    def _refuse_stale_answers(self, earlier: Run) -> None:
        """A script that always says --resume would pass today's bot on an earlier one's answers."""
        is_baseline = self.version == "both" and earlier.version == PUBLISHED
        if self.resume != LATEST or self.background or is_baseline:
            return
        if self._gating.gates and self._has_finished(earlier):
            raise click.UsageError(
                f"Run {earlier.id} had finished, so the gates would check its earlier answers, and not the "
                "bot as it is now. Leave out --resume and --retry-errors to ask again, or check those "
                f"answers with: nlu-batch score --run {earlier.id}"
            )

    def _run_to_resume(self, workspace: Workspace, suite: Suite | None, version: str | None) -> int | None:
        if self.resume is None:
            return None
        runs = workspace.runs()
        wanted: dict[str, Any] = {"target": self.target, "version": version, "suite": suite and suite.name}
        wanted["profile"] = self.profile or ("" if self.target else None)
        if self.resume != LATEST:
            wanted |= {
                "id": int(self.resume),
                "suite": None,
                "version": self.version,
                "profile": self.profile,
            }
        for column, value in wanted.items():
            runs = runs if value is None else runs[runs[column] == value]
        if len(runs):
            return int(runs["id"].iat[0])
        if self.resume != LATEST:
            raise click.UsageError(f"There is no run {self.resume} like that. `nlu-batch runs` lists them.")
        return None


@contextmanager
def _output_kept_clean() -> Iterator[None]:
    """Standard output is the report's alone, whatever a user's function or its native code prints."""
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Stopped after")
            yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def _has_errors(run: Run) -> bool:
    return bool(run.predictions["error"].count() or run.judgements["error"].count())


def _say_what_next(run: Run) -> None:
    if run.id is None:
        return
    advice = "."
    if run.stopped:
        advice = f". Finish it with: nlu-batch run --resume {run.id}"
    elif _has_errors(run):
        advice = f". Retry its errors with: nlu-batch run --resume {run.id} --retry-errors"
    click.echo(printable(f"{run.stop_reason} Stored as run {run.id}{advice}".strip()), err=True)
