import json
import subprocess
import sys
from pathlib import Path

import pytest

import nlu_batch_widgets as nbw

DEMO = (nbw.demo.SUITE_FILE, "--train", nbw.demo.TRAIN_FILE)


def test_check_counts_and_lists_problems(cli, samples):
    path = samples / "luis_exclusive_ends.json"
    found = json.loads(cli("check", path, "--json").stdout)
    assert [found[key] for key in ("format", "cases", "intents", "entities")] == ["luis-batch", 3, 2, 6]
    assert "exclusive" in found["problems"][0]["message"]
    assert "3 cases, 2 intents, 6 entity labels" in cli("check", path).stdout


def test_check_gives_unusable_rows_as_json_too(cli):
    Path("bad.csv").write_text("text,intent\n,a\nhi,b\n,c\n")
    result = cli("check", "bad.csv", "--json")
    assert result.exit_code == 2
    assert [problem["row"] for problem in json.loads(result.stdout)["problems"]] == [2, 4]
    assert cli("check", "bad.csv", "--skip-invalid").exit_code == 0


@pytest.mark.parametrize(
    ("options", "counts"),
    [((), [6, 1, 2, 3]), (("--counting", "kore"), [6, 1, 2, 1]), (("--threshold", 0.5), [5, 1, 1, 4])],
)
def test_score_prints_the_summary(cli, samples, options, counts):
    result = cli("score", samples / "ten_predictions.csv", "--json", *options)
    assert [json.loads(result.stdout)[key] for key in ("tp", "tn", "fp", "fn")] == counts
    assert result.exit_code == 0


def test_run_writes_only_what_it_is_told_to_and_score_reads_it(cli):
    ran = cli("run", *DEMO, "--json", "--threshold", 0.5, "--out", "results.csv")
    assert [path.name for path in Path().iterdir()] == ["results.csv"]
    assert json.loads(ran.stdout) == json.loads(
        cli("score", "results.csv", "--json", "--threshold", 0.5).stdout
    )
    assert json.loads(ran.stdout)["cases"] == len(nbw.demo.suite())


def test_score_joins_a_suite_and_writes_each_kind_of_file(cli, samples):
    suite = nbw.load_suite(samples / "luis_inclusive_ends.json")
    suite.cases[["text"]].assign(intent="Book").to_csv("said.csv", index=False)
    for name in ("report.csv", "report.xlsx", "run.json", "run.nlurun"):
        cli("score", "said.csv", "--suite", samples / "luis_inclusive_ends.json", "--out", name)
        summary = json.loads(cli("score", name, "--json").stdout)
        assert (summary["tp"], summary["fp"], summary["entity_fn"]) == (2, 1, 6)
    assert "Utterance Count" in Path("report.csv").read_text("utf-8")


def test_cases_that_ended_in_errors_give_status_1(cli):
    Path("run.csv").write_text("text,expected,predicted,error\nhi,a,a,\nbye,b,,timeout\n")
    result = cli("score", "run.csv")
    assert (result.exit_code, "1 error" in result.stdout) == (1, True)


def test_columns_and_none_intents_can_be_named(cli):
    Path("run.csv").write_text("Wording,Goal,Guess\nhi,other,\nbye,None,None\n")
    columns = ("--column", "text=Wording", "--column", "intent=Goal", "--column", "predicted=Guess")
    summary = json.loads(cli("score", "run.csv", *columns, "--none-intent", "other", "--json").stdout)
    assert (summary["tn"], summary["tp"]) == (1, 1)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("check", "absent.csv"), "can't be opened"),
        (("check", "run.csv", "--column", "text"), "has no '='"),
        (("check", "run.csv", "--encoding", "klingon"), "can't be read as 'klingon'"),
        (("score", "run.csv", "--threshold", 30), "from 0 to 1"),
        (("score", "run.csv", "--out", "run.csv"), "would be overwritten"),
        (("score", "run.csv", "--out", "absent/out.csv"), "no folder"),
        (("run", "unlabelled.csv", "--train", "run.csv"), "nothing to score"),
        (("run", "run.csv", "--train", "unlabelled.csv"), "nothing to learn"),
    ],
)
def test_bad_input_gives_status_2_and_its_cause(cli, words, cause):
    Path("run.csv").write_text("text,expected,predicted,confidence\nhi,a,a,0.5\n")
    Path("unlabelled.csv").write_text("text\nhi\nbye\n")
    result = cli(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_terminal_is_never_sent_control_characters_from_a_file(cli):
    Path("run.csv").write_text("text,expected,predicted\nhi\x07,\x1b]0;a\x07,b\nhi\x07,c,b\n")
    for command in ("check", "score"):
        assert not {"\x1b", "\x07"} & set(cli(command, "run.csv").output)


def test_importing_the_package_and_help_load_no_heavy_library():
    code = (
        "import sys, nlu_batch_widgets.cli as cli; cli.main(['--help'], standalone_mode=False); "
        "print({'pandas', 'numpy', 'altair', 'ipywidgets', 'sklearn', 'voila'} & set(sys.modules))"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines()[-1] == "set()"
