import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.widgets.workbench import RefusedError, Visitor

TESTS = {"text": ["seen it before", "brand new", "Brand new!", "something else"], "intent": list("aaab")}
TRAIN = {"text": ["seen it before", "only taught"], "intent": ["a", "b"]}


@pytest.fixture
def workspace(tmp_path):
    workspace = nbw.Workspace(tmp_path)
    for name, columns in (("tests", TESTS), ("train", TRAIN)):
        workspace.add_suite(nbw.load_suite(pd.DataFrame(columns)), name)
    return workspace


@pytest.fixture
def visitor(workspace):
    visitor = Visitor(workspace)
    visitor.ask("audit.examine", suite=1, train=2)
    return visitor


def texts(workspace):
    return workspace.suite("tests").cases["text"].tolist()


def test_the_fitting_training_suite_is_offered_until_another_choice_is_made(visitor):
    assert visitor.ask("audit.offer", suite=1)["chosen"] == {"train": 2}
    visitor.ask("audit.choose", suite=1)
    assert visitor.ask("audit.offer", suite=1)["chosen"] == {}


def test_the_worst_kind_opens_with_its_rows_side_by_side(visitor):
    [leak] = visitor.ask("audit.look", suite=1, page=99)["findings"]

    assert leak["own"][0]["text"] == leak["related_train"][0]["text"] == "seen it before"


def test_fixes_add_up_and_are_undone_one_at_a_time(visitor, workspace):
    visitor.ask("audit.fix", suite=1, kind="leak", number=0)
    visitor.ask("audit.fix", suite=1, kind="duplicate")
    assert texts(workspace) == ["brand new", "something else"]
    assert visitor.ask("audit.look", suite=1)["kinds"][0]["left"] == 0

    visitor.ask("audit.undo", suite=1)
    assert texts(workspace) == TESTS["text"][1:]


def test_a_fix_never_overwrites_a_colleagues_edit(visitor, workspace):
    workspace.edit_suite("tests", add=[{"text": "theirs"}])

    with pytest.raises(RefusedError, match="Audit again"):
        visitor.ask("audit.fix", suite=1, kind="leak")
    assert texts(workspace) == [*TESTS["text"], "theirs"]


def test_the_latest_run_is_scored_without_leaks_even_once_they_are_removed(visitor, workspace):
    workspace.run("tests", lambda text: "a")
    visitor.ask("audit.fix", suite=1, kind="leak")

    scores = visitor.ask("audit.examine", suite=1, train=2, again=True)["scores"]

    assert (scores["with"], scores["without"]) == (0.75, pytest.approx(2 / 3))


def test_what_a_target_declares_is_audited_against(visitor, workspace):
    pd.DataFrame(TRAIN).to_csv(workspace.folder / "taught.csv", index=False)
    settings = '[targets.bot]\nfunction = "bot:classify"\ntrain = "taught.csv"\nintents = ["c"]'
    (workspace.folder / "nlu-batch.toml").write_text(settings)

    assert visitor.ask("audit.offer", suite=1)["chosen"] == {"target": "bot"}
    visitor.ask("audit.examine", suite=1, target="bot")
    name, content = visitor.ask("audit.download", suite=1)

    assert name == "tests audit.csv"
    assert b"is in the training data" in content
    assert b"No case expects 'c'" in content


def test_a_hidden_profiles_suite_is_no_training_data(visitor, workspace):
    settings = workspace.folder / "nlu-batch.toml"
    settings.write_text("[profiles.boss]\ndashboard = true\n")
    workspace.add_suite(pd.DataFrame(TRAIN), "Salaries", profile="boss")
    visitor.ask("audit.choose", suite=1, train=3)
    visitor.ask("audit.examine", suite=1, train=3)
    settings.write_text("[profiles.boss]\ndashboard = false\n")

    assert "Salaries" not in str(offer := visitor.ask("audit.offer", suite=1))
    assert offer["chosen"] == {"train": 2}
    for action, given in {
        "examine": {"train": 3},
        "look": {},
        "download": {},
        "fix": {"kind": "leak"},
    }.items():
        with pytest.raises(RefusedError, match="no stored suite"):
            visitor.ask(f"audit.{action}", suite=1, **given)
