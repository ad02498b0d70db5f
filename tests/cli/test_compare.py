import json
from pathlib import Path

import pytest
from statsmodels.stats.contingency_tables import mcnemar

import nlu_batch_widgets as nbw


def test_reordered_files_are_paired_and_ranked(cli):
    for name, wrong, order in (("a", {0}, range(40)), ("b", range(1, 12), range(40, -1, -1))):
        rows = "".join(f"say {n},x,{'y' if n in wrong else 'x'}\n" for n in order)
        Path(f"{name}.csv").write_text("sentence,label,predicted_node\n" + rows)
    found = json.loads(cli("compare", "a.csv", "b.csv", "--json").stdout)
    assert [found[key] for key in ("paired", "unpaired", "fixed", "broke")] == [40, 1, 1, 11]
    assert found["p_value"] == pytest.approx(mcnemar([[28, 11], [1, 0]], exact=True).pvalue)
    assert (found["verdict"], found["high"] < 0) == ("worse", True)
    assert "b is behind" in cli("compare", "a.csv", "a.csv", "b.csv").stdout


def write_vendor(name, sure, unsure, declines=False):
    """Thirty cases in scope, answered rightly, and thirty out of scope, answered less surely."""
    rows = [f"in {n},x,x,{sure}" for n in range(30)]
    rows += [f"out {n},None,{'None' if declines else 'x'},{unsure}" for n in range(30)]
    Path(f"{name}.csv").write_text("\n".join(["text,intent,predicted,confidence", *rows]))


def test_tuning_ranks_vendors_and_not_their_scales(cli):
    write_vendor("low", 0.3, 0.1)
    write_vendor("high", 0.99, 0.9)
    write_vendor("wary", "", "", declines=True)
    files = "low.csv", "high.csv", "wary.csv"
    assert "wary declines 50% of the cases and low 0%" in cli("compare", *files).stdout
    assert "Thresholds may decide" in cli("compare", *files[:2], "--threshold", "0.2").stdout
    found = json.loads(cli("compare", *files, "--tune", "--json").stdout)
    assert [row["pass_rate"] for row in found["runs"]] == [1, 1, 1]
    assert found["notes"][0].startswith("Tuned thresholds: low 0.2, high 0.9")
    assert "wary none" in found["notes"][0]
    assert "The bot itself declined" not in cli("threshold", "low.csv").stdout


def test_no_case_chooses_its_own_threshold(cli):
    write_vendor("a", 0.9, 0.1)
    with Path("a.csv").open("a") as file:
        file.write("\nlone,None,x,0.89")
    run = nbw.load_run("a.csv")
    tuning = nbw.tune_threshold(run)
    comparison = nbw.compare(nbw.score(run, threshold=tuning.threshold), tuning)
    assert comparison.summary["before"] == 1
    assert comparison.broke["text"].tolist() == ["lone"]
    assert "flatters" in comparison.notes[0]


def test_a_verdict_on_a_few_shared_cases_says_so(cli):
    for name in "ab":
        rows = "".join(f"{name} {n},x,x\n" for n in range(9))
        Path(f"{name}.csv").write_text("text,intent,predicted\nhi,x,x\n" + rows)
    assert "but 18 others are left out" in cli("compare", "a.csv", "b.csv").stdout.splitlines()[0]
    assert "but 9 others are left out" in cli("compare", "a.csv", "a.csv", "b.csv").stdout.splitlines()[0]


def test_a_bot_that_already_declined_is_pointed_out(cli):
    write_vendor("a", 0.9, 0.1)
    with Path("a.csv").open("a") as file:
        file.write("".join(f"\nmissed {n},x,None,0" for n in range(12)))
    assert "The bot itself declined 12 cases" in " ".join(nbw.tune_threshold(nbw.load_run("a.csv")).warnings)
