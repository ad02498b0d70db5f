import json
from pathlib import Path

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.authoring.generating import saying, shown_to, travel, workspace_at
from tests.mocks.openai import OpenAIMock, ending


@pytest.fixture
def mock(tmp_path, monkeypatch):
    monkeypatch.setenv("WRITER_KEY", OpenAIMock.KEY)
    with OpenAIMock() as running:
        workspace_at(running, tmp_path)
        travel().save(tmp_path / "tests.csv")
        yield running


def test_a_deleted_row_is_a_rejection_and_the_rest_joins_the_suite_once(cli, mock):
    ask = ("generate", "utterances", "--suite", "tests.csv", "--intent", "refund", "--count", 2)
    mock.writer = saying("refund please", "I want it repaid")
    assert "generate add suggestions.csv tests.csv" in cli(*ask).output
    pd.read_csv("suggestions.csv")[1:].to_csv("suggestions.csv", index=False)
    mock.writer = saying("Refund, please!", "give me my money back", "undo the charge", "return the fare")

    assert json.loads(cli(*ask, "--json").stdout)["made"] == 2
    assert "Added 3 cases" in cli("generate", "add", "suggestions.csv", "tests.csv").output
    again = cli("generate", "add", "suggestions.csv", "tests.csv", "--json")
    assert json.loads(again.stdout) == {"added": 0, "repeats": 3}
    new = nbw.load_suite("tests.csv").cases[3:]
    assert new["text"].tolist() == ["I want it repaid", "undo the charge", "return the fare"]
    assert set(new["generated_by"]) == {"small"}


def test_every_kind_grows_one_file_that_can_join_a_stored_suite(cli, mock):
    workspace = nbw.Workspace()
    workspace.add_suite(travel(), "stored")
    Path("faq.txt").write_text("Dogs travel free on every one of our trains.")
    for kind in (["near-misses"], ["out-of-scope"], ["quick"], ["topics"], ["knowledge", "faq.txt"]):
        assert cli("generate", *kind, "--suite", "stored", "--count", 1).exit_code == 0

    assert "Added 7 cases" in cli("generate", "add", "suggestions.csv", "stored").output
    assert "Dogs travel free" in workspace.suite("stored").cases["source_passage"].iat[-1]
    assert shown_to(mock)[4]["chatbot"]["capabilities"] == ["timetable"]


def test_a_shortfall_exits_with_1_and_files_that_are_not_ours_are_left_alone(cli, mock):
    mock.writer = saying(ending("content_filter"))
    stopped = cli("generate", "quick")
    assert stopped.exit_code == 1 and "Content moderation" in stopped.output

    assert "left alone" in cli("generate", "quick", "--out", "tests.csv").output
    travel().save("tests.xlsx")
    refused = cli("generate", "add", "train.csv", "tests.xlsx")
    assert refused.exit_code == 2 and "--out" in refused.output and len(mock.calls) == 1
    cli("generate", "add", "train.csv", "tests.xlsx", "--out", "both.json")
    assert len(nbw.load_suite("both.json")) == 4


@pytest.mark.parametrize(
    ("name", "content", "arguments"),
    [
        ("mine.csv", "text,intent\nkeep,me\n", ["tests.csv", "--out"]),
        ("mine.csv", "Signed off in May\ntext;intent\nkeep;me\n", []),
        ("mine.jsonl", '{"text": "keep", "intent": "me", "weight": 2}\n', []),
    ],
)
def test_add_leaves_a_file_alone_if_it_would_lose_something(cli, mock, name, content, arguments):
    Path(name).write_text(content)

    assert "left alone" in cli("generate", "add", "train.csv", *arguments, name).output
    assert Path(name).read_text() == content


def test_the_advised_command_works_for_a_file_that_is_not_written_again(cli, mock):
    travel().save("tests.xlsx")
    advice = cli("generate", "quick", "--count", 1, "--suite", "tests.xlsx").output
    assert "Added 1 case to tests-extended.json" in cli(*advice.split("then: nlu-batch ")[1].split()).output


def test_a_suite_is_never_taken_for_the_review_file_and_an_emptied_one_fills_again(cli, mock):
    cli("generate", "quick", "--count", 1)
    assert "Delete" in cli("generate", "add", "suggestions.csv", "tests.csv").output
    assert "Delete" not in cli("generate", "add", "tests.csv", "train.csv").output
    assert "itself" in cli("generate", "add", "tests.csv", "tests.csv").output
    assert "left alone" in cli("generate", "quick", "--out", "tests.csv").output

    pd.read_csv("suggestions.csv")[:0].to_csv("suggestions.csv", index=False)
    assert cli("generate", "quick", "--count", 2).exit_code == 0
    assert len(nbw.load_suite("suggestions.csv")) == 2


def test_a_suite_whose_passages_hold_tables_goes_on_growing(cli, mock):
    Path("fares.csv").write_text("Fare,Price\n" + "Saver,20\n" * 30)
    cli("generate", "knowledge", "fares.csv", "--count", 1)
    cli("generate", "add", "suggestions.csv", "questions.csv")

    assert "Added 1 case" in cli("generate", "add", "train.csv", "questions.csv").output
