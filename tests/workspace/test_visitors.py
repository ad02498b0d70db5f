import pytest

import nlu_batch_widgets as nbw
from tests.running.support import numbered, right
from tests.workspace.support import SETTINGS

PROFILES = "\n[profiles.guest]\ndashboard = true\n[profiles.secretary]\n"


@pytest.fixture
def visitors(workspace, folder):
    (folder / "nlu-batch.toml").write_text(SETTINGS + PROFILES)
    workspace.add_suite(numbered(2), "numbers")
    return workspace.for_visitors()


def hidden_run(workspace, how):
    if how == "profile":
        return workspace.run("numbers", "rules", profile="secretary")
    workspace.add_suite(numbered(2), "private", profile="" if how == "deleted" else "secretary")
    if how == "training":
        return workspace.run("numbers", "built-in", train="private")
    run = workspace.run("private", right)
    if how == "deleted":
        workspace.delete_suite("private")
    return run


@pytest.mark.parametrize("how", ["profile", "suite", "training", "deleted"])
def test_a_hidden_run_is_like_one_that_never_was(workspace, visitors, how):
    run = hidden_run(workspace, how)
    attempts = [
        *(visitors.load_run, visitors.resume, visitors.cancel, visitors.judge, visitors.wait),
        visitors.progress,
        lambda run_id: visitors.set_notes(run_id, "mine"),
        lambda run_id: visitors.resume(run_id, background=True),
        lambda run_id: visitors.add_run(nbw.run_suite(numbered(1), right), rescored_from=run_id),
        lambda _: visitors.start("numbers", "rules", reuse=run),
    ]
    for attempt in attempts:
        with pytest.raises(nbw.SuiteError, match="has no run 1"):
            attempt(run.id)
    assert visitors.runs().empty
    assert visitors.progress_of_suite("numbers") == []


def test_a_hidden_profile_can_not_be_used_and_is_never_named(visitors):
    attempts = [
        lambda profile: visitors.start("numbers", "rules", profile=profile),
        lambda profile: visitors.run("numbers", "rules", profile=profile),
        lambda profile: visitors.target("rules", profile=profile),
    ]
    for attempt in attempts:
        for profile in ("secretary", "unknown"):
            with pytest.raises(nbw.TargetError, match=rf"no profile '{profile}'\. It has 'guest'\.$"):
                attempt(profile)
    visitors.run("numbers", "rules", profile="guest")
    assert visitors.runs()["profile"].tolist() == ["guest"]


def test_a_hidden_suites_name_is_as_free_as_any_other(workspace, visitors):
    secret = workspace.add_suite(numbered(2), "Layoffs", profile="secretary")
    assert visitors.free_name("Layoffs") == "Layoffs"
    visitors.rename_suite("numbers", "Layoffs")
    assert visitors.suites()["name"].tolist() == ["Layoffs"]

    # The owner's scripts must not be handed the visitor's suite in place of their own.
    with pytest.raises(nbw.SuiteError, match="1, 2 are each called 'Layoffs'"):
        workspace.suite("Layoffs")
    assert workspace.save_suite(secret).name == "Layoffs"
    with pytest.raises(nbw.SuiteError, match="already"):
        visitors.add_suite(numbered(1), "Layoffs")
