"""What a tab holds on to, while the workspace changes around it."""

import gc
import json
import queue
import threading

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.widgets.workbench import actions, open_runs
from nlu_batch_widgets.widgets.workbench.failures import described
from tests.running.support import numbered
from tests.widgets.test_imports import upload
from tests.widgets.test_results_page import explored
from tests.widgets.workbench import RefusedError, Visitor
from tests.workspace.support import SETTINGS

AS_BOSS = {"target": "rules", "profile": "boss"}
TAUGHT = {"target": "built-in", "train": 1}


def show_boss(folder, shown):
    (folder / "nlu-batch.toml").write_text(f"{SETTINGS}[profiles.boss]\ndashboard = {str(shown).lower()}\n")


@pytest.fixture
def visitor(workspace, folder):
    show_boss(folder, True)
    cases = pd.DataFrame({"text": ["my pay", "my salary", "hello", "hello you"], "intent": list("ppgg")})
    workspace.add_suite(cases, "Salaries", profile="boss")
    visitor = Visitor(workspace)
    yield visitor
    visitor.workbench.close()


def test_an_open_explorer_and_editor_stop_answering_once_their_profile_is_hidden(visitor, workspace, folder):
    explorer, replies = explored(visitor, workspace.run(1, "rules").id), []
    explorer.send = lambda reply, buffers=(): replies.append((reply, len(buffers)))
    visit = visitor.ask("cases.begin", suite=1)["visit"]

    for shown in (True, False):
        show_boss(folder, shown)
        explorer._handle_custom_msg({"id": "1", "download": True}, [])

    assert replies == [({"id": "1"}, 1), ({"id": "1", "error": "This run is no longer available here."}, 0)]
    with pytest.raises(RefusedError, match="no stored suite"):
        visitor.ask("cases.view", visit=visit, filters={})


@pytest.mark.parametrize("partner", [AS_BOSS, TAUGHT])
def test_a_chat_is_hidden_with_its_profile(visitor, workspace, folder, partner):
    visitor.ask("chat.say", partner=partner, text="my pay")
    visitor.ask("chat.keep", name="Earlier", evaluate=True)
    show_boss(folder, False)

    with pytest.raises(RefusedError, match="available here"):
        visitor.ask("chat.say", partner=partner, text="my pay")
    with pytest.raises(RefusedError, match="available here"):
        visitor.ask("chat.keep", name="Later", evaluate=False)
    assert visitor.ask("chat.latest") == {"partner": None, "turns": []}
    assert (visitor.ask("suites.listing")["suites"], len(workspace.suites())) == ([], 2)


def test_a_chat_records_the_revision_that_taught_it_and_the_next_learns_the_edits(visitor, workspace):
    assert visitor.ask("chat.say", partner=TAUGHT, text="my pay")["intent"] == "p"
    workspace.edit_suite(1, change={case: {"intent": "wage"} for case in workspace.suite(1).cases["id"][:2]})
    visitor.ask("chat.keep", name="Chat", evaluate=True)
    visitor.ask("chat.restart")

    assert workspace.runs()["train_revision"].tolist() == [1]
    assert visitor.ask("chat.say", partner=TAUGHT, text="my pay")["intent"] == "wage"


def test_edits_outlast_the_deletion_of_their_suite_and_any_number_of_other_visits(visitor, workspace):
    edited, idle, *_ = (visitor.ask("cases.begin", suite=1)["visit"] for _ in range(2))
    visitor.ask("cases.add", visit=edited, texts=["mine"], fields={})
    for _ in range(8):
        visitor.ask("cases.begin", suite=1)
    with pytest.raises(RefusedError, match="has been closed"):
        visitor.ask("cases.is_behind", visit=idle)

    workspace.delete_suite(1)
    with pytest.raises(RefusedError, match="Restore it"):
        visitor.ask("cases.save", visit=edited)
    workspace.restore_suite(1)
    visitor.ask("cases.save", visit=edited)
    assert workspace.suite(1).cases["text"].iat[-1] == "mine"


def test_broken_settings_do_not_stop_editing(workspace, folder):
    workspace.add_suite(numbered(2))
    (folder / "nlu-batch.toml").write_text("[targets")
    assert Visitor(workspace).ask("cases.begin", suite=1)["declared"] == {}


def test_cases_that_are_sent_in_twice_at_once_are_added_once(visitor, workspace):
    file, _ = upload(visitor, "text,intent\nbye,g\n", into=1, results=False)
    request = {"id": "1", "action": "imports.store", "arguments": {"file": file, "name": ""}}
    for _ in range(2):
        visitor.workbench._handle_custom_msg(request, [])
    for thread in visitor.workbench._threads:
        thread.join()
    assert workspace.history(1)["cases"].tolist() == [4, 5]


def test_a_tab_can_not_pile_up_threads(visitor, monkeypatch):
    released = threading.Event()
    monkeypatch.setitem(actions._ACTIONS, "wait", actions.Action(lambda call: released.wait(), True, True))
    for _ in range(32):
        visitor.workbench._handle_custom_msg({"action": "wait"}, [])
    try:
        with pytest.raises(RefusedError, match="still busy"):
            visitor.ask("runs.offer")
        assert visitor.ask("suites.about", suite=1)["cases"] == 4
    finally:
        released.set()


def test_failures_do_not_say_where_the_servers_files_lie(visitor, workspace, folder):
    (folder / "bot.py").write_text("open(__file__ + '.missing')")
    [run] = visitor.ask("runs.start", suite=1, target="rules")
    reason = workspace.wait(run).stop_reason

    assert "'bot.py.missing'" in reason
    assert folder.name not in reason
    failure = described(PermissionError(13, "Permission denied", "/srv/models/ours"), folder)
    assert failure["message"] == "That did not work: Permission denied."


@pytest.mark.parametrize("read_only", [False, True])
def test_only_a_visitor_who_may_edit_reads_the_training_examples(visitor, workspace, read_only):
    workspace.add_suite(pd.DataFrame({"text": ["my pay", "salary"], "intent": ["p", "g"]}), "Tests")
    run = workspace.run("Tests", "built-in", train="Salaries")
    explorer, replies = explored(Visitor(workspace, read_only=read_only), run.id), queue.Queue()
    explorer.send = replies.put

    def ask(question):
        explorer._handle_custom_msg({"id": "1", "training": question}, [])
        return replies.get(timeout=60)["json"]

    assert json.loads(ask("leaks"))["count"] == 1
    assert ["my salary" in ask(question) for question in ("advice", 1)] == [not read_only] * 2
    assert ("training" in json.loads(explorer._about)["tabs"]) != read_only


def test_a_tab_keeps_only_as_many_runs_as_fit(visitor, workspace, monkeypatch):
    monkeypatch.setattr(open_runs, "CASES_KEPT", 9)
    run = nbw.Run(workspace.suite(1), pd.DataFrame({"intent": list("pppp")}), target="one of many")
    for _ in range(5):
        explored(visitor, workspace.add_run(run))
    gc.collect()
    alive = (each for each in gc.get_objects() if type(each) is nbw.Run and each.target == run.target)
    assert {each.id for each in alive} == {None, 4, 5}
