import json

import pytest

import nlu_batch_widgets as nbw
from tests.authoring.generating import saying, travel, workspace_at
from tests.mocks.openai import OpenAIMock
from tests.widgets.workbench import RefusedError, Visitor


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setenv("WRITER_KEY", OpenAIMock.KEY)
    with OpenAIMock() as running:
        yield running


@pytest.fixture
def workspace(mock, tmp_path):
    made = workspace_at(mock, tmp_path)
    made.add_suite(travel())
    return made


def test_suggestions_and_rejections_outlast_the_tab_and_go_with_an_erased_suite(workspace, mock):
    request = {"suite": 1, "kind": "utterances", "intent": "book", "count": 2}
    Visitor(workspace).ask("generate.start", **request)
    visitor = Visitor(workspace)
    bad, good = visitor.ask("generate.view", suite=1)["rows"]
    assert "city: to" in json.dumps(good["pieces"])
    visitor.ask("generate.reject", suite=1, ids=[bad["id"]])
    assert visitor.ask("generate.edit", suite=1, id=good["id"], fields={"text": "a seat, please"}) == ["city"]
    assert visitor.ask("generate.add", suite=1, ids=[good["id"]]) == 1
    mock.writer = saying(bad["text"], good["text"])
    visitor.ask("generate.start", **request)

    view = visitor.ask("generate.view", suite=1)
    assert (view["waiting"], view["rejected"], view["job"]["headline"]) == ([], 1, "Made 0 of 2 suggestions.")
    assert workspace.suite(1).cases.iloc[-1][["text", "generated_by"]].tolist() == ["a seat, please", "small"]
    workspace.erase_suite(workspace.delete_suite(1))
    assert bad["id"].encode() not in (workspace.folder / ".nlu-batch" / "store.sqlite").read_bytes()


@pytest.mark.parametrize("tests_answers", [True, False])
def test_uploaded_files_fill_an_empty_suite(workspace, tests_answers):
    visitor = Visitor(workspace)
    suite = visitor.ask("suites.create", name="new", description="", tests_answers=tests_answers)
    for name, content in {"faq.md": b"Dogs travel free on our trains.", "old.docx": b"broken"}.items():
        visitor.ask("generate.begin", name=name, size=len(content))
        visitor.ask("generate.chunk", name=name, offset=0, buffers=[content])
    visitor.ask("generate.start", suite=suite, kind="knowledge", count=3)
    view = visitor.ask("generate.view", suite=suite)

    assert "old.docx" in view["job"]["notes"][0]
    assert visitor.ask("generate.add", suite=suite, ids=view["waiting"]) == 3
    assert set(workspace.suite(suite).cases["source_passage"]) == {"Dogs travel free on our trains."}


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"kind": "quick_set", "count": 201}, "at most 200"),
        ({"kind": "utterances", "count": 101}, "202 cases"),
        ({"kind": "topics", "count": 1, "text": "x" * 8_001}, "8,000 characters"),
        ({"kind": "knowledge", "count": 1}, "Choose the files"),
    ],
)
def test_what_a_visitor_can_spend_is_bounded(workspace, mock, asked, words):
    with pytest.raises(RefusedError, match=words):
        Visitor(workspace).ask("generate.start", suite=1, **asked)
    assert not mock.calls


def test_the_page_is_not_sent_a_targets_instructions_and_read_only_visitors_get_nothing(workspace):
    choices = Visitor(workspace).ask("generate.choices", suite=1)
    assert choices["model"] == "small" and "discount" not in json.dumps(choices)
    with pytest.raises(RefusedError, match="results only"):
        Visitor(workspace, read_only=True).ask("generate.start", suite=1, kind="quick_set", count=1)
    (workspace.folder / "nlu-batch.toml").unlink()
    assert Visitor(nbw.Workspace(workspace.folder)).ask("generate.choices", suite=1)["model"] is None


def test_the_form_offers_the_likeliest_training_data_and_the_intents_of_all_that_is_chosen(workspace):
    workspace.add_suite(travel().edited(add=[{"text": "bye now", "intent": "Leave"}]), "training")
    visitor = Visitor(workspace)

    assert visitor.ask("generate.choices", suite=1)["train"] == 2
    assert visitor.ask("generate.intents", suite=1, target="rail", train=2) == [
        "book",
        "greet",
        "Leave",
        "refund",
    ]
