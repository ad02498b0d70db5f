import json
from pathlib import Path

import nlu_batch_widgets as nbw

LOG = Path(__file__).parents[1] / "samples" / "conversations.csv"


def test_from_log_writes_the_successful_utterances(cli):
    result = cli("from-log", LOG, "--out", "suite.json", "--min-confidence", "0.9", "--json")

    assert json.loads(result.stdout)["cases"] == len(nbw.load_suite("suite.json")) == 6
    assert "example.org" not in Path("suite.json").read_text("utf-8")


def test_themes_are_listed_and_one_is_stored(cli):
    assert "4 themes in 20 turns" in cli("themes", LOG).stdout
    assert cli("themes", LOG, "--store").exit_code == 2

    made = json.loads(cli("themes", LOG, "--theme", 1, "--store", "--json").stdout)

    assert nbw.Workspace(".").suite(made["name"]).cases["intent"].count() == 4


def test_from_training_takes_a_targets_train(cli):
    Path("train.csv").write_text("text,intent\nhi,greet\n")
    Path("nlu-batch.toml").write_text('[targets.bot]\ntype = "baseline"\ntrain = "train.csv"\n')

    assert (
        "recalls its training data" in cli("from-training", "--target", "bot", "--out", "recall.json").stdout
    )
    assert len(nbw.load_suite("recall.json")) == 1
    assert cli("from-training", "--target", "bot", "--out", "train.csv").exit_code == 2
