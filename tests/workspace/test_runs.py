import subprocess
import sys
from collections import Counter

import pytest

import nlu_batch_widgets as nbw
from tests.running.support import all_right, numbered
from tests.workspace.support import calls, until


def python(folder, code):
    opening = "import nlu_batch_widgets as nbw; workspace = nbw.Workspace('.'); "
    return subprocess.Popen(
        [sys.executable, "-c", opening + code],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def newest(workspace, *columns):
    return workspace.runs()[list(columns)].head(1).to_numpy().ravel().tolist()


def test_a_run_is_stored_with_its_facts_and_a_snapshot_of_its_suite(workspace):
    suite = workspace.add_suite(numbered(4), "numbers")
    development = workspace.run("numbers", "rules", notes="first")
    workspace.run("numbers", "rules", version="published")
    suite.cases["intent"] = "changed"
    workspace.save_suite(suite)

    listed = workspace.runs()[["id", "suite", "revision", "target", "version", "status", "accuracy", "notes"]]
    assert listed.to_numpy().tolist() == [
        [2, "numbers", 1, "rules", "published", "success", 0.25, ""],
        [1, "numbers", 1, "rules", "development", "success", 1.0, "first"],
    ]
    stored = workspace.load_run(development.id)
    assert all_right(stored)
    assert stored.predictions.equals(development.predictions)
    assert stored.known_intents == ("untested",)


def test_notes_have_a_limit(workspace):
    run = workspace.run(numbered(1), "rules")
    workspace.set_notes(run.id, "é" * 1_024)
    with pytest.raises(nbw.SuiteError, match="1,024 characters, and these have 1,025"):
        workspace.set_notes(run.id, "x" * 1_025)
    with pytest.raises(nbw.SuiteError, match="1,024"):
        run.notes = "x" * 1_025
    assert workspace.load_run(run.id).notes == "é" * 1_024


def test_only_the_errors_are_retried(workspace, folder):
    (folder / "fail 2").touch()
    run = workspace.run(numbered(5), "rules")
    assert newest(workspace, "status", "errors") == ["success with warning", 1]
    (folder / "fail 2").unlink()
    assert workspace.resume(run.id).status == "success with warning"
    assert all_right(workspace.resume(run.id, retry_errors=True))
    assert calls(folder) == [*"01234", "2"]
    assert newest(workspace, "status", "errors", "accuracy") == ["success", 0, 1]


def test_a_run_that_stops_early_is_stored_as_failed_with_its_cause(workspace):
    with pytest.raises(nbw.TargetError, match="ZeroDivisionError"):
        workspace.run(numbered(500), lambda text: 1 / 0)
    status, reason = newest(workspace, "status", "stop_reason")
    assert (status, "ZeroDivisionError" in reason) == ("failed", True)
    with pytest.raises(nbw.TargetError, match="Give it again"):
        workspace.resume(1)


def test_a_background_run_outlives_its_starter_and_takes_notes_and_a_cancel(workspace, folder):
    workspace.add_suite(numbered(1_000), "numbers")
    for name in ("hold 3", "slow"):
        (folder / name).touch()
    starter = python(folder, "workspace.start('numbers', 'rules'); import os; os._exit(0)")
    assert starter.communicate()[1] == ""
    until(lambda: "3" in calls(folder))
    workspace.set_notes(1, "during")
    assert workspace.load_run(1).status == "running"
    with pytest.raises(nbw.SuiteError, match="still running"):
        workspace.resume(1)

    workspace.cancel(1)
    (folder / "hold 3").unlink()
    cancelled = workspace.wait(1)
    assert (cancelled.status, cancelled.notes) == ("cancelled", "during")
    (folder / "slow").unlink()
    workspace.resume(1, background=True)
    assert all_right(workspace.wait(1))
    assert len(calls(folder)) == 1_000


def test_a_background_run_whose_code_does_not_load_says_why(workspace, folder):
    (folder / "bot.py").write_text("import absent_library")
    run = workspace.wait(workspace.start(numbered(3), "rules"))
    assert (run.status, "No module named 'absent_library'" in run.stop_reason) == ("failed", True)


def test_a_killed_run_shows_as_interrupted_and_resumes_where_it_was(workspace, folder):
    workspace.add_suite(numbered(60), "numbers")
    (folder / "hold 30").touch()
    process = python(folder, "workspace.run('numbers', 'rules')")
    until(lambda: newest(workspace, "status", "asked") == ["running", 30])
    process.kill()
    process.communicate()
    assert (workspace.load_run(1).status, newest(workspace, "status")) == ("interrupted", ["interrupted"])
    (folder / "hold 30").unlink()
    assert all_right(workspace.resume(1))
    assert Counter(calls(folder)).most_common(2) == [("30", 2), ("0", 1)]


def test_several_processes_share_a_workspace_from_its_first_moment(workspace, folder, samples):
    code = f"[workspace.run(nbw.load_suite({str(samples / 'kore_suite.csv')!r}), 'rules') for _ in range(4)]"
    processes = [python(folder, code) for _ in range(3)]
    assert [process.communicate()[1] for process in processes] == [""] * 3
    assert workspace.runs()[["status", "asked"]].to_numpy().tolist() == [["success", 9]] * 12


@pytest.mark.posix
def test_a_full_disk_gives_a_clear_error_and_a_store_that_opens_and_resumes(workspace, folder):
    workspace.add_suite(numbered(400), "numbers")
    limit = (folder / ".nlu-batch" / "store.sqlite").stat().st_size + 300_000
    process = python(
        folder,
        f"import resource, time; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit})); "
        "workspace.run('numbers', lambda text: time.sleep(0.01) or "
        "{'intent': 'i' + text, 'reason': 'x' * 3_000})",
    )
    assert "The disk is probably full" in process.communicate()[1].splitlines()[-1]
    assert 0 < workspace.load_run(1).predictions["asked"].sum() < 400
    assert all_right(workspace.resume(1, lambda text: f"i{text}"))


def test_a_run_never_holds_answers_of_another_version_than_it_says(workspace, folder):
    with pytest.raises(nbw.TargetError, match="Set it on the object"):
        workspace.run(numbered(3), workspace.target("rules"), version="published")
    (folder / "fail 1").touch()
    run = workspace.run(numbered(3), "rules")
    (folder / "fail 1").unlink()
    with pytest.raises(nbw.TargetError, match="can't be finished by the published version"):
        workspace.resume(run.id, workspace.target("rules", "published"), retry_errors=True)
    assert newest(workspace, "status") == ["success with warning"]
    assert all_right(workspace.resume(run.id, "rules", retry_errors=True))
