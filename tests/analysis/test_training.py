import json
import pickle
import queue
from dataclasses import replace

import pytest
from click.testing import CliRunner

import nlu_batch_widgets as nbw
from nlu_batch_widgets.cli import main
from tests.analysis import bank


@pytest.fixture(scope="module")
def advice():
    return nbw.what_to_train(bank.run(), bank.train())


def test_each_failing_name_gets_its_action_worst_first(advice):
    steps = advice.steps[["name", "mistakes", "tested", "trained", "action"]].to_numpy().tolist()

    assert steps == [
        ["(no intent)", 3, 3, 1, "add out-of-scope examples"],
        ["Pay", 2, 2, 1, "merge or sharpen"],
        ["Transfer", 2, 2, 1, "merge or sharpen"],
        ["Person", 1, 1, 1, "label more"],
        ["Purpose", 1, 1, 0, "unknown to the bot"],
        ["Transfers", 1, 1, 0, "unknown to the bot"],
        ["Freeze", 1, 2, 1, "move or remove an example"],
        ["Open", 1, 2, 1, "add examples"],
    ]


def test_the_advice_names_what_to_change(advice):
    steps = advice.steps.set_index("name")

    assert "'freeze my card right now <img" in steps.at["Freeze", "advice"]
    assert advice.examples.query("step == 6")["position"].tolist() == [2, 0]
    assert "If the tests mean 'Transfer'" in steps.at["Transfers", "advice"]
    assert "3 examples against 1" in steps.at["Open", "advice"]
    assert "<img" not in advice._repr_html_()


def test_a_right_intent_below_the_threshold_is_told_apart():
    report = nbw.score(bank.run().take([12]), threshold=0.5)

    assert "below the threshold" in nbw.what_to_train(report, bank.train()).steps.at[0, "advice"]


def test_leaks_come_with_the_score_without_them(advice):
    assert advice.leaks.cases[["case", "exact"]].to_numpy().tolist() == [[0, True], [1, False]]
    assert repr(advice.leaks) == (
        "2 of 13 cases are in the training data (1 word for word). "
        "Without them, accuracy is 18.2% (now 23.1%)."
    )


def test_a_flawless_run_of_leaked_cases_has_nothing_to_train_or_to_score():
    advice = nbw.what_to_train(bank.run().take([0]), bank.train())

    assert "nothing is left to score" in repr(advice)
    assert "Nothing to train" in advice._repr_html_()


def test_missing_training_data_says_how_to_give_it():
    with pytest.raises(nbw.SuiteError, match="--train FILE"):
        nbw.what_to_train(bank.run())
    with pytest.raises(TypeError, match="load_suite"):
        nbw.Explorer(bank.run(), train="train.csv")


def test_a_run_of_baseline_knows_its_training_data_and_a_saved_run_does_not(tmp_path):
    run = nbw.run_suite(bank.run().suite, nbw.Baseline(bank.train()))
    run.save(tmp_path / "run.json")

    assert len(nbw.what_to_train(run).leaks) == 2
    assert nbw.load_run(tmp_path / "run.json").train is None
    assert "savings account" not in (tmp_path / "run.json").read_text(encoding="utf-8")


def test_a_stored_run_finds_the_revision_that_taught_it(tmp_path):
    workspace = nbw.Workspace(tmp_path)
    tests, train = workspace.add_suite(bank.run().suite), workspace.add_suite(bank.train())
    run_id = workspace.add_run(replace(bank.run(), suite=tests), train=train.name)
    workspace.save_suite(train.edited(add=[{"text": "lock it", "intent": "Freeze"}]))

    corrected = workspace.correct(run_id, tests.cases["id"][2], accept="intent")

    assert len(workspace.load_run(run_id).train) == len(corrected.run.train) == 8
    assert pickle.loads(pickle.dumps(corrected.run)).train is None


def test_a_visitor_loses_a_training_suite_when_its_profile_is_hidden(tmp_path):
    (tmp_path / "nlu-batch.toml").write_text("[profiles.boss]\ndashboard = true\n")
    workspace = nbw.Workspace(tmp_path)
    workspace.add_suite(bank.train(), "private", profile="boss")
    run = workspace.for_visitors().load_run(workspace.add_run(bank.run(), train="private"))
    assert len(run.train) == 8

    (tmp_path / "nlu-batch.toml").write_text("[profiles.boss]\n")

    assert "not available" in asked(nbw.Explorer(run), "advice")["trouble"]


def test_a_target_that_declares_train_gives_it_to_its_runs(tmp_path):
    settings = '[targets.bot]\ntype = "python"\nfunction = "string:capwords"\ntrain = "train.json"\n'
    (tmp_path / "nlu-batch.toml").write_text(settings)
    workspace = nbw.Workspace(tmp_path)
    run = workspace.run(bank.run().suite, "bot")
    trouble = asked(nbw.Explorer(run), "leaks")["trouble"]
    assert "'train.json'" in trouble
    assert str(tmp_path) not in trouble

    bank.train().save(tmp_path / "train.json")

    assert len(run.train) == len(workspace.load_run(run.id).train) == 8


def asked(explorer, question):
    replies = queue.Queue()
    explorer.send = replies.put
    explorer._handle_custom_msg({"id": "1", "training": question}, [])
    return json.loads(replies.get(timeout=60)["json"])


def test_the_explorer_reads_nothing_until_asked_and_then_once():
    reads = []
    run = replace(bank.run(), training=lambda: reads.append(1) or bank.train())
    explorer = nbw.Explorer(run)
    assert not reads

    assert asked(explorer, "leaks")["count"] == 2
    explorer.threshold = 0.5
    explorer.show(run)

    assert asked(explorer, "leaks")["effect"] == "Without them, accuracy is 9.1% (now 15.4%)."
    assert reads == [1]


def test_the_command_line_warns_and_advises(tmp_path):
    bank.run().save(tmp_path / "run.json")
    bank.run().suite.save(tmp_path / "tests.json")
    bank.train().save(tmp_path / "train.json")

    def cli(command, name, *more):
        words = [command, tmp_path / name, "--train", tmp_path / "train.json", *more]
        return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)

    brief, as_json = cli("score", "run.json"), cli("score", "run.json", "--advice", "--json")

    assert "(no intent): add out-of-scope examples (3 mistakes, most often as Balance" in brief.stdout
    assert "Move or" not in brief.stdout
    assert "Trained: 'freeze my card" in cli("score", "run.json", "--advice").stdout
    assert (len(json.loads(as_json.stdout)["advice"]), json.loads(as_json.stdout)["leaks"]["leaked"]) == (
        8,
        2,
    )
    assert "2 of 13 cases are in the training data" in cli("run", "tests.json", "--json").stderr
    assert CliRunner().invoke(main, ["score", str(tmp_path / "run.json"), "--advice"]).exit_code == 2
