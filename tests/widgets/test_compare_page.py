import io
from dataclasses import replace

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.widgets.answer_runs import desk
from tests.widgets.workbench import RefusedError, Visitor

EVERYTHING = {"pair": [1, 2], "group": None, "moved": None}


def add_run(workspace, suite, intents, **about):
    return workspace.add_run(nbw.Run(suite, pd.DataFrame({"intent": intents}), **about))


@pytest.fixture
def workspace(tmp_path):
    """Run 1 misses 2 cases of `help`, run 2 misses 25 of `pay`, and run 3 gets all 40 right."""
    workspace, right = nbw.Workspace(tmp_path), ["pay"] * 30 + ["help"] * 10
    cases = {"text": [f"=say {n}" for n in range(40)], "intent": right, "channel": ["web", "app"] * 20}
    suite = workspace.add_suite(nbw.Suite(pd.DataFrame(cases)), "Bank")
    add_run(workspace, suite, right[:38] + ["pay"] * 2, target="bot", version="published")
    add_run(workspace, suite, ["help"] * 25 + right[25:], target="bot", version="development")
    add_run(workspace, suite, right, target="other")
    return workspace


@pytest.fixture
def visitor(workspace):
    return Visitor(workspace, read_only=True)


def columns(reply, *names):
    return [tuple(row[name] for name in names) for row in reply["rows"]]


def test_development_is_offered_against_published(visitor):
    assert visitor.ask("compare.offer", suite=1)["release"] == [1, 2]
    assert visitor.ask("compare.offer", suite=2) == {"runs": [], "release": None, "most": 10}


def test_the_verdict_and_where_the_runs_differ(visitor):
    judged = visitor.ask("compare.judge", pair=[1, 2])
    assert (judged["summary"]["verdict"], judged["groupings"]) == ("worse", ["intent", "channel"])
    intents = visitor.ask("compare.groups", pair=[1, 2], by="intent", page=0)
    assert columns(intents, "name", "broke", "verdict") == [("pay", 25, "worse"), ("help", 0, "same")]
    channels = visitor.ask("compare.groups", pair=[1, 2], by="channel", page=0)
    assert columns(channels, "name", "broke", "fixed") == [("web", 13, 1), ("app", 12, 1)]
    traffic = visitor.ask("compare.traffic", pair=[1, 2], page=0)
    assert columns(traffic, "before", "after", "cases") == [("pay", "help", 27)]


def test_rows_lead_to_pages_of_utterances_and_no_run_is_read_twice(visitor):
    moved = visitor.ask("compare.cases", **EVERYTHING | {"moved": ["pay", "help"]}, change=None, page=9)
    assert (moved["change"], moved["page"], moved["total"], len(moved["rows"])) == ("broke", 1, 25, 5)
    helped = visitor.ask("compare.cases", **EVERYTHING | {"group": ["intent", "help"]}, change=None, page=0)
    assert columns(helped, "change", "predicted_a", "predicted_b") == [("fixed", "pay", "help")] * 2
    visitor.ask("compare.judge", pair=[2, 1])
    assert visitor.progress == ["Reading run 1…", "Reading run 2…", "Comparing…", "Comparing…"]


def test_cases_that_were_edited_are_listed_apart(workspace, visitor):
    edited = nbw.Suite(pd.DataFrame({"text": ["=say 0", "=say 1", "new"], "intent": ["help", "pay", "pay"]}))
    run = add_run(workspace, workspace.add_suite(edited, "Edited"), ["pay"] * 3)
    listed = visitor.ask("compare.cases", **EVERYTHING | {"pair": [1, run]}, change="dropped", page=0)
    assert [listed["counts"][each] for each in ("relabelled", "unpaired", "dropped")] == [1, 1, 38]
    assert listed["rows"][0] == {"text": "=say 2", "expected": "pay"}


def test_the_leaderboard_names_each_run(visitor):
    board = visitor.ask("compare.board", runs=[3, 1, 2])
    assert columns(board, "id", "standing") == [(3, "leader"), (1, "within noise"), (2, "behind")]


@pytest.mark.parametrize(
    ("action", "arguments", "rows"),
    [
        ("download", {"pair": [1, 2], "frame": "groups", "by": "channel"}, 2),
        ("download", {"pair": [1, 2], "frame": "traffic"}, 1),
        ("download", {"pair": [1, 2], "frame": "cases"}, 40),
        ("download_cases", EVERYTHING | {"change": "broke"}, 25),
        ("download_board", {"runs": [1, 2, 3]}, 3),
    ],
)
def test_each_frame_is_a_csv_with_no_formula(visitor, action, arguments, rows):
    table = pd.read_csv(io.BytesIO(visitor.ask(f"compare.{action}", **arguments)[1]), dtype=str)
    assert len(table) == rows
    assert not table.stack().str.startswith("=").any()


@pytest.mark.parametrize(
    ("action", "arguments", "words"),
    [
        ("judge", {"pair": [1, 1]}, "two different runs"),
        ("board", {"runs": [1, 1]}, "at least 2"),
        ("groups", {"pair": [1, 2], "by": "colour", "page": 0}, "Choose from"),
        ("cases", EVERYTHING | {"change": "lost", "page": 0}, "must be one of"),
    ],
)
def test_a_bad_choice_is_explained(visitor, action, arguments, words):
    with pytest.raises(RefusedError, match=words):
        visitor.ask(f"compare.{action}", **arguments)


@pytest.mark.parametrize(("action", "arguments"), [("judge", {"pair": [1, 2]}), ("board", {"runs": [1, 2]})])
def test_a_run_deleted_since_is_no_longer_shown(workspace, visitor, action, arguments):
    visitor.ask(f"compare.{action}", **arguments)
    workspace.delete_suite("Bank")
    with pytest.raises(RefusedError, match="no run 1"):
        visitor.ask(f"compare.{action}", **arguments)


def test_answers_are_compared_by_method_and_errors_are_set_apart(workspace, visitor):
    """After, "can I park" is answered well, "when do you open" is not, and "book a table" times out."""
    before = desk()
    before = replace(before, suite=workspace.add_loaded(before.suite, None), profile="")
    said = before.predictions.copy()
    said.loc[[0, 2], "response"] = ["No idea", "Parking is free"]
    said.loc[4, ["response", "error"]] = None, "TimeoutError: too slow"
    pair = [workspace.add_run(run) for run in (before, replace(before, predictions=said))]
    given = EVERYTHING | {"pair": pair, "page": 0}

    judged = visitor.ask("compare.judge", pair=pair)
    assert [judged["summary"][name] for name in ("fixed", "broke", "errors_a", "errors_b")] == [1, 1, 1, 2]
    assert judged["groupings"] == ["method", "channel"]
    broke = visitor.ask("compare.cases", **given | {"group": ["method", "text_similarity"]}, change=None)
    assert columns(broke, "expected_response", "response_a", "response_b") == [
        ("We open at nine", "We open at nine", "No idea")
    ]
    errored = visitor.ask("compare.cases", **given, change="errored")
    assert [row["text"] for row in errored["rows"]] == ["book a table", "any offers"]
    assert "too slow" in errored["rows"][0]["why_b"]
    assert columns(errored, "predicted_a", "predicted_b") == [(None, None)] * 2
    assert visitor.ask("compare.traffic", pair=pair, page=0)["total"] == 0


def test_a_call_that_failed_took_no_intent_and_no_traffic(workspace, visitor):
    said = pd.DataFrame({"intent": ["pay"] * 30 + ["help"] * 9 + [None], "error": [None] * 39 + ["HTTP 500"]})
    pair = [3, workspace.add_run(nbw.Run(workspace.suite(1), said))]
    errored = visitor.ask("compare.cases", **EVERYTHING | {"pair": pair}, change=None, page=0)
    assert (errored["change"], columns(errored, "predicted_a", "predicted_b")) == (
        "errored",
        [("help", None)],
    )
    assert visitor.ask("compare.traffic", pair=pair, page=0)["total"] == 0


def test_more_cases_than_fit_in_memory_are_refused_before_any_is_read(visitor, monkeypatch):
    monkeypatch.setattr("nlu_batch_widgets.widgets.workbench.pages.compare.CASES_AT_ONCE", 100)
    assert visitor.ask("compare.offer", suite=1)["most"] == 2
    with pytest.raises(RefusedError, match="up to 100 cases"):
        visitor.ask("compare.board", runs=[1, 2, 3])
    assert visitor.progress == []
