import json
import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest

from tests.workspace.support import calls, until


@pytest.fixture(autouse=True)
def suite_file(folder):
    (folder / "tests.csv").write_text(
        "text,intent\n" + "".join(f"{number},i{number}\n" for number in range(4))
    )


def listed(cli, *columns):
    return [[run[column] for column in columns] for run in json.loads(cli("runs", "--json").stdout)["runs"]]


def test_a_named_target_is_run_stored_listed_and_scored_again(cli):
    result = cli("run", "tests.csv", "--target", "rules", "--notes", "first", "--json")
    assert (result.exit_code, json.loads(result.stdout)["accuracy"]) == (0, 1)
    cli("note", 1, "looked at")
    assert listed(cli, "id", "status", "notes", "entity_f1") == [[1, "success", "looked at", None]]
    assert "4 of 4" in cli("runs").stdout
    assert cli("score", "--run", 1, "--json").stdout == result.stdout


def test_both_versions_can_be_run_at_once(cli):
    summaries = json.loads(cli("run", "tests.csv", "--target", "rules", "--version", "both", "--json").stdout)
    assert (summaries["development"]["accuracy"], summaries["published"]["accuracy"]) == (1, 0.25)


@pytest.mark.parametrize(
    "words", [("--resume", 1), ("--resume",), ("tests.csv", "--target", "rules"), ("--resume", "tests.csv")]
)
def test_errors_give_status_1_and_can_be_retried_alone(cli, folder, words):
    (folder / "fail 2").touch()
    first = cli("run", "tests.csv", "--target", "rules", "--json")
    assert "ConnectionError: down" in first.stderr
    assert (first.exit_code, "--resume 1 --retry-errors" in first.stderr) == (1, True)
    (folder / "fail 2").unlink()
    assert cli("run", *words, "--retry-errors").exit_code == 0
    assert (calls(folder), listed(cli, "status")) == ([*"0123", "2"], [["success"]])


def test_resume_starts_afresh_when_it_must_and_follows_an_edited_suite(cli, folder):
    cli("run", "tests.csv", "--target", "rules", "--resume")
    with (folder / "tests.csv").open("a") as file:
        file.write("9,i9\n")
    assert json.loads(cli("run", "tests.csv", "--target", "rules", "--resume", "--json").stdout)["tp"] == 5
    assert calls(folder) == [*"01239"]


def test_resuming_a_finished_run_says_that_its_answers_are_old(cli, folder):
    cli("run", "tests.csv", "--target", "rules")
    again = cli("run", "tests.csv", "--target", "rules", "--resume")
    assert (again.exit_code, "had finished" in again.stderr, calls(folder)) == (0, True, [*"0123"])


def test_what_native_code_prints_stays_off_standard_output(cli, folder, capfd):
    (folder / "noisy.py").write_text("import os\ndef classify(text): os.write(1, b'noise')")
    (folder / "nlu-batch.toml").write_text('[targets.noisy]\nfunction = "noisy:classify"')
    cli("run", "tests.csv", "--target", "noisy", "--json")
    assert tuple(capfd.readouterr()) == ("", "noise" * 4)


def test_named_columns_need_be_in_only_one_of_the_suite_and_the_training_file(cli, folder):
    (folder / "odd.csv").write_text("Wording,intent\n1,i1\n2,i2\n")
    for suite, train in ("odd.csv", "tests.csv"), ("tests.csv", "odd.csv"):
        assert cli("run", suite, "--train", train, "--column", "text=Wording").exit_code == 0
    misspelt = cli("run", "tests.csv", "--train", "tests.csv", "--column", "intent=Gaol")
    assert (misspelt.exit_code, "no column 'Gaol'" in misspelt.stderr) == (2, True)


@pytest.mark.posix
def test_ctrl_c_keeps_what_was_answered(cli, folder):
    (folder / "hold 2").touch()
    command = [Path(sysconfig.get_path("scripts"), "nlu-batch"), "run", "tests.csv", "--target", "rules"]
    process = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    until(lambda: "2" in calls(folder))
    process.send_signal(signal.SIGINT)
    printed, said = process.communicate()
    assert (process.returncode, "2 of 4 cases" in printed, "run --resume 1" in said) == (1, True, True)
    assert listed(cli, "status", "asked") == [["partial", 2]]


def test_a_background_run_is_cancelled_only_after_confirming(cli, folder):
    (folder / "slow").touch()
    (folder / "tests.csv").write_text("text,intent\n" + "2,i2\n" * 2_000)
    assert json.loads(cli("run", "tests.csv", "--target", "rules", "--background", "--json").stdout) == {
        "runs": [1]
    }
    until(lambda: "2" in calls(folder))
    assert "Aborted" in cli("cancel", 1).output
    assert listed(cli, "status") == [["running"]]
    assert cli("cancel", 1, "--yes").stdout == "Run 1: cancelled.\n"
    assert cli("score", "--run", 1, "--out", "report.csv").exit_code == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("run", "tests.csv"), "either --train FILE or --target NAME"),
        (("run", "tests.csv", "--target", "absent"), "It has 'rules', 'draft'"),
        (("run", "tests.csv", "--target", "draft", "--version", "both"), "no published version"),
        (("run", "tests.csv", "--target", "rules", "--notes", "x" * 1_025), "1,024"),
        (("run", "--resume", 7), "no run 7"),
        (("run", "--resume", 1, "--version", "both"), "one version"),
        (("run", "--resume"), "no such run"),
        (("note", 7, "text"), "no run 7"),
        (("score",), "RESULTS"),
    ],
)
def test_bad_usage_gives_status_2_and_calls_nothing(cli, folder, words, cause):
    result = cli(*words)
    assert (result.exit_code, calls(folder)) == (2, [])
    assert cause in result.stderr


def test_methods_can_be_chosen_and_a_suite_that_lacks_their_input_is_not_paid_for(cli, folder):
    (folder / "answers.csv").write_text("Question,Expected response\n1,i1\n2,other\n")
    result = cli("run", "answers.csv", "--target", "rules", "--method", "Exact match", "--json")
    assert (result.exit_code, json.loads(result.stdout)["pass_rate"]) == (0, 0.5)
    assert (
        json.loads(cli("score", "--run", 1, "--method", "text_similarity:0", "--json").stdout)["pass_rate"]
        == 1
    )
    refused = cli("run", "answers.csv", "--target", "rules", "--method", "capability_use")
    assert (refused.exit_code, "nothing to score" in refused.stderr, calls(folder)) == (2, True, ["1", "2"])
