import json
from pathlib import Path

import pytest

import nlu_batch_widgets as nbw
from tests.widgets.workbench import RefusedError, Visitor

LOG = (Path(__file__).parents[1] / "samples" / "conversations.csv").read_bytes()


def upload(visitor, content):
    file = visitor.ask("imports.begin", name="log.csv", size=len(content))["file"]
    visitor.ask("imports.chunk", file=file, offset=0, buffers=[content])
    return file


def test_a_log_gives_suites_and_is_itself_never_stored(tmp_path):
    workspace = nbw.Workspace(tmp_path)
    visitor = Visitor(workspace)

    shown = [visitor.ask("logs.read", file=upload(visitor, LOG)), visitor.ask("logs.find")]
    shown += [visitor.ask("logs.questions", theme=theme) for theme in range(5)]
    made = [visitor.ask("logs.store_successful"), visitor.ask("logs.store_theme", theme=1, answers=True)]

    assert [len(workspace.suite(suite)) for suite in made] == [12, 5]
    assert [workspace.original(suite) for suite in made] == [None, None]
    stored = "".join(workspace.suite(suite).cases.to_csv() for suite in made)
    assert "u101" not in stored
    assert not [detail for detail in ("kim.lee", "900123", "4111 1") if detail in stored + json.dumps(shown)]
    assert len(workspace.edit_suite(made[0], add=[{"text": "hi", "intent": "greet"}])) == 13


def test_columns_can_be_chosen_from_masked_samples(tmp_path):
    visitor = Visitor(nbw.Workspace(tmp_path))
    file = upload(visitor, b"Wording,Phone\nwrite to kim@example.com,20123456\n")

    refused = visitor.ask("logs.read", file=file)

    assert "Choose the right column" in refused["refusal"]
    assert [column["samples"] for column in refused["columns"]] == [["write to [email]"], ["[phone]"]]
    assert visitor.ask("logs.read", file=file, columns={"text": "Wording"})["log"]["turns"] == 1


def test_training_data_is_named_by_its_target_and_never_by_a_path(tmp_path):
    (tmp_path / "train.csv").write_text("text,intent\nhi,greet\n")
    (tmp_path / "nlu-batch.toml").write_text('[targets.bot]\ntype = "baseline"\ntrain = "train.csv"\n')
    workspace = nbw.Workspace(tmp_path)
    visitor = Visitor(workspace)

    assert visitor.ask("logs.offers")["targets"] == ["bot"]
    assert workspace.suite(visitor.ask("logs.from_target", target="bot")).name == "Training recall of train"
    with pytest.raises(RefusedError, match="has no target"):
        visitor.ask("logs.from_target", target="train.csv")


@pytest.mark.parametrize("log", [LOG, b"timestamp,session_id,text,intent\n1,s1,kim.lee@example.com,mail\n"])
def test_a_log_on_the_import_page_is_sent_to_the_logs_page(tmp_path, log):
    visitor = Visitor(nbw.Workspace(tmp_path))
    file = upload(visitor, log)

    found = visitor.ask("imports.read", file=file)

    assert "Logs page" in found["refusal"]
    assert "kim.lee" not in json.dumps(found)
    with pytest.raises(RefusedError):
        visitor.ask("imports.store", file=file, name="log")
