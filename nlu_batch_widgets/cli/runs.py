"""`nlu-batch runs`, `cancel` and `note`: the runs that a workspace has stored."""

import json
from pathlib import Path

import click

from . import options

_SHOWN = ("id", "started", "suite", "target", "version", "status")


@click.command()
@options.workspace
@options.as_json
def runs(workspace: Path, as_json: bool) -> None:
    """List the workspace's runs, newest first."""
    from ..exports.summary import text_table
    from ..phrasing import percent, printable, shortened
    from ..workspace import Workspace

    found = Workspace(workspace).runs()
    if as_json:
        rows = found.assign(started=found["started"].map(lambda moment: moment.isoformat())).astype(object)
        click.echo(json.dumps({"runs": rows.where(rows.notna(), None).to_dict("records")}))
    elif not len(found):
        click.echo("No runs yet. Start one with: nlu-batch run SUITE --target NAME")
    else:
        table = found[list(_SHOWN)].assign(
            started=[f"{moment.to_pydatetime().astimezone():%Y-%m-%d %H:%M}" for moment in found["started"]],
            target=[
                target + f" trained on {train}" * bool(train) + f" as {profile}" * bool(profile)
                for target, train, profile in found[["target", "train", "profile"]].to_numpy()
            ],
            cases=[
                f"{asked:,} of {total:,}" for asked, total in zip(found["asked"], found["total"], strict=True)
            ],
            errors=found["errors"],
            passed=found["pass_rate"].map(percent, na_action="ignore").fillna("–"),
            p95=found["latency_p95"].map("{:.3f} s".format, na_action="ignore").fillna("–"),
            notes=[shortened(note, 40) for note in found["notes"]],
        )
        click.echo(text_table(table))
        if found["status"].iat[0] == "failed" and (reason := found["stop_reason"].iat[0]):
            click.echo(printable(f"\nRun {found['id'].iat[0]}: {reason}".strip()))


@click.command()
@click.argument("run_id", metavar="RUN", type=int)
@click.confirmation_option(
    prompt="Cancel the run? It keeps its answers, but has no report until it is resumed."
)
@options.workspace
def cancel(run_id: int, workspace: Path) -> None:
    """Stop a run that is under way in another process."""
    from ..workspace import Workspace

    opened = Workspace(workspace)
    opened.cancel(run_id)
    status = opened.wait(run_id, timeout=10).status
    click.echo(
        f"Run {run_id}: {'it will stop after the call that it is in' if status == 'running' else status}."
    )


@click.command()
@click.argument("run_id", metavar="RUN", type=int)
@click.argument("text")
@options.workspace
def note(run_id: int, text: str, workspace: Path) -> None:
    """Set a run's notes, during or after it: up to 1,024 characters."""
    from ..workspace import Workspace

    Workspace(workspace).set_notes(run_id, text)
