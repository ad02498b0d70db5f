import pytest

import nlu_batch_widgets as nbw
from tests.mocks import OpenAIMock
from tests.widgets.workbench import RefusedError, Visitor
from tests.workspace.support import SETTINGS, calls

RULES = {"target": "rules", "versions": ["development"]}


def test_a_chat_is_evaluated_with_its_corrections_and_without_asking_again(workspace, folder):
    visitor = Visitor(workspace)
    assert [visitor.ask("chat.say", partner=RULES, text=text)["intent"] for text in "12"] == ["i1", "i2"]
    visitor.ask("chat.expect", turn=1, expected={"intent": "other"})

    made = visitor.ask("chat.keep", name="From the chat", evaluate=True)

    assert workspace.suite(made["suite"]).cases["intent"].tolist() == ["i1", "other"]
    assert nbw.score(workspace.load_run(made["run"])).summary["accuracy"] == 0.5
    assert (calls(folder), workspace.choices(made["suite"])["target"]) == (["1", "2"], "rules")


def test_another_partner_starts_another_conversation(workspace):
    visitor = Visitor(workspace)
    visitor.ask("chat.say", partner=RULES, text="1")
    visitor.ask("chat.say", partner=RULES | {"versions": ["published"], "wanted": "answers"}, text="2")

    assert [turn["response"] for turn in visitor.ask("chat.latest")["turns"]] == ["i0"]
    assert visitor.ask("chat.keep", name="Answers", evaluate=False)["run"] is None
    assert workspace.suite("Answers").methods == ("text_similarity",)


def test_the_language_model_judges_an_evaluated_chat(workspace, folder):
    with OpenAIMock() as llm:
        (folder / "nlu-batch.toml").write_text(
            f'{SETTINGS}\n[llm]\nurl = "{llm.url}"\nmodel = "m"\nretries = 0\n'
        )
        visitor = Visitor(workspace)
        visitor.ask("chat.say", partner=RULES | {"wanted": "answers"}, text="1")
        made = visitor.ask("chat.keep", name="Judged", evaluate=True)

    assert "general_quality" in workspace.load_run(made["run"]).judgements["method"].tolist()


def test_a_profile_that_the_dashboard_may_not_show_cannot_chat(workspace, folder):
    (folder / "nlu-batch.toml").write_text(f"{SETTINGS}\n[profiles.boss]\n")

    with pytest.raises(RefusedError, match="profile"):
        Visitor(workspace).ask("chat.say", partner=RULES | {"profile": "boss"}, text="1")
    assert calls(folder) == []
