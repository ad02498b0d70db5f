import pandas as pd
import pytest

from nlu_batch_widgets.workspace import execution
from tests.running.support import numbered
from tests.widgets.workbench import RefusedError, Visitor
from tests.workspace.support import SETTINGS, calls, until


@pytest.fixture
def visitor(workspace):
    workspace.add_suite(numbered(4), "numbers")
    return Visitor(workspace)


def test_a_new_suite_offers_both_versions_and_a_hidden_choice_is_forgotten(visitor, workspace, folder):
    offer = visitor.ask("runs.offer", suite=1)
    assert (offer["chosen"]["versions"], offer["remembered"]) == (["development", "published"], False)

    (folder / "nlu-batch.toml").write_text(SETTINGS + "[profiles.secretary]")
    workspace.remember(1, target="rules", versions=["published"], profile="secretary")
    offer = visitor.ask("runs.offer", suite=1)
    assert (offer["chosen"]["versions"], offer["remembered"]) == (["published"], False)
    assert "secretary" not in str(offer)


def test_broken_settings_leave_the_built_in_model(visitor, folder):
    (folder / "nlu-batch.toml").write_text("[targets")
    offer = visitor.ask("runs.offer", suite=1)
    assert offer["chosen"]["target"] == "cross-validation"
    assert "not valid TOML" in offer["fault"]


def test_what_can_not_be_scored_or_started_whole_starts_nothing(visitor, workspace):
    workspace.add_suite(pd.DataFrame({"text": ["hello"]}), "bare")
    empty = visitor.ask("suites.create", name="empty", description="", tests_answers=False)
    for suite, message in [(2, "nothing can be scored"), (empty, "no cases yet")]:
        assert message in visitor.ask("runs.outlook", suite=suite)["refusal"]
        with pytest.raises(RefusedError, match=message):
            visitor.ask("runs.start", suite=suite, target="rules")
    with pytest.raises(RefusedError, match="no published version"):
        visitor.ask("runs.start", suite=1, target="draft", versions=["development", "published"])
    with pytest.raises(RefusedError, match="1,024 characters"):
        visitor.ask("runs.start", suite=1, target="draft", notes="x" * 1025)
    assert workspace.runs().empty


def test_a_run_is_started_once_watched_by_all_and_cancelled_in_a_hung_call(
    visitor, workspace, folder, monkeypatch
):
    monkeypatch.setattr(execution, "VISITORS_RUNS_AT_ONCE", 1)
    (folder / "hold 2").touch()
    colleague = Visitor(workspace)
    asked = {"suite": 1, "target": "rules", "versions": ["development"]}
    visitor.ask("runs.warm_up", target="rules")
    assert visitor.ask("runs.start", **asked) == colleague.ask("runs.start", **asked) == [1]
    assert colleague.ask("runs.offer", suite=1)["remembered"]
    with pytest.raises(RefusedError, match="Wait for one to end"):
        colleague.ask("runs.start", suite=1, target="draft")

    until(lambda: colleague.ask("runs.one", run=1)["pass_rate"] == 1)
    [run] = colleague.ask("runs.latest", suite=1)
    assert (run["phase"], run["done"], run["steps"]) == ("asking", 2, 4)

    colleague.ask("runs.cancel", run=1)
    assert visitor.ask("runs.one", run=1)["cancelling"]
    assert workspace.wait(1).status == "cancelled"
    assert visitor.ask("runs.one", run=1)["pass_rate"] is None
    assert calls(folder) == ["0", "1", "2"]


def test_a_process_that_was_made_ready_is_not_used_once_the_environment_has_changed(
    visitor, workspace, folder, monkeypatch
):
    (folder / "bot.py").write_text("import os\ndef classify(text): return os.environ['ANSWER']")
    visitor.ask("runs.warm_up", target="draft")
    monkeypatch.setenv("ANSWER", "late")
    [run_id] = visitor.ask("runs.start", suite=1, target="draft")
    assert set(workspace.wait(run_id).predictions["intent"]) == {"late"}


def test_a_read_only_dashboard_shows_a_run_and_changes_none(visitor, workspace):
    workspace.run(1, "rules")
    reader = Visitor(workspace, read_only=True)
    assert reader.ask("runs.one", run=1)["status"] == "success"
    for action, arguments in {
        "start": {"suite": 1, "target": "rules"},
        "warm_up": {"target": "rules"},
        "note": {"run": 1, "notes": "x"},
        "cancel": {"run": 1},
        "resume": {"run": 1},
    }.items():
        with pytest.raises(RefusedError, match="results only"):
            reader.ask(f"runs.{action}", **arguments)
