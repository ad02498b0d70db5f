import json
from pathlib import Path

import pandas as pd
import pytest

import nlu_batch_widgets as nbw


@pytest.fixture
def results(cli):
    rows = [f"case {n},None,Book,0.2" if n < 20 else f"case {n},Book,Book,0.8" for n in range(100)]
    Path("results.csv").write_text("\n".join(["text,expected,predicted,confidence", *rows]), encoding="utf-8")
    return "results.csv"


def test_it_recommends_a_threshold_and_writes_the_curve(cli, results):
    result = cli("threshold", results, "--out", "curve.csv")

    assert result.exit_code == 0
    assert "Use a threshold of 0.5." in result.stdout
    assert pd.read_csv("curve.csv")["wrong"].tolist() == [20, 0, 0]


def test_a_stored_run_as_json(cli, results):
    nbw.Workspace(".").add_run(nbw.load_run(results))

    summary = json.loads(cli("threshold", "--run", 1, "--wrong-cost", 5, "--json").stdout)

    assert (summary["goal"], summary["threshold"], summary["gain"]) == ("cost", 0.5, 1)


def test_a_precision_out_of_reach_exits_with_1(cli, results):
    result = cli("threshold", results, "--precision", 0.999)

    assert result.exit_code == 1
    assert "No threshold assures a precision of 99.9%" in result.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--precision", 95], "such as 0.95"),
        (["--run", 1], "Give either"),
        (["--out", "results.csv"], "would be overwritten"),
        (["--out", "curve.xlsx"], "must end in .csv"),
    ],
)
def test_bad_usage_exits_with_2(cli, results, words, message):
    result = cli("threshold", results, *words)

    assert result.exit_code == 2
    assert message in result.stderr
