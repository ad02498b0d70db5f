import json
import re
import shlex
from pathlib import Path

import pytest
import yaml

import nlu_batch_widgets as nbw
from tests.widgets.workbench import Visitor

PAGE = (Path(__file__).parents[2] / "docs" / "ci.md").read_text("utf-8")
BOT = """
from pathlib import Path

def live(text):
    Path("called").touch()
    return text.split()[0]

def candidate(text):
    return "greet" if Path("broken").exists() and text.startswith("refund 1") else live(text)
"""
RUN = ("run", "tests.csv", "--target", "support")


def block(language, having=""):
    return next(text for text in re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL) if having in text)


def set_gates(text):
    Path("nlu-batch.toml").write_text(block("toml").partition("[gates]")[0] + text)


@pytest.fixture(autouse=True)
def project(cli):
    """The documented settings. With a file named `broken`, 11 of the 40 cases go wrong in development."""
    rows = [f"{intent} {number},{intent}" for intent in ("greet", "refund") for number in range(20)]
    Path("tests.csv").write_text("\n".join(["text,intent", *rows]))
    Path("bot.py").write_text(BOT)
    Path("nlu-batch.toml").write_text(block("toml"))


def test_the_documented_workflow_passes_a_good_bot_and_stops_a_broken_one(cli):
    steps = {step.get("name"): step for step in yaml.safe_load(block("yaml"))["jobs"]["gates"]["steps"]}
    command = shlex.split(steps["Check the gates"]["run"])[1:]
    summary = Path(shlex.split(steps["Show the summary"]["run"])[1])

    assert cli(*command).exit_code == 0
    assert "<failure" not in Path("junit.xml").read_text("utf-8")
    assert "Gates passed" in summary.read_text("utf-8")
    assert "| In-scope accuracy |" in summary.read_text("utf-8")
    Path("broken").touch()
    result = cli(*command)

    assert result.exit_code == 1
    assert "FAIL  accuracy is 0.725, below the minimum of 0.9." in result.stdout
    assert "'refund' is significantly worse" in Path("junit.xml").read_text("utf-8")
    assert "Cases that broke" in summary.read_text("utf-8")
    assert nbw.score(nbw.load_run("run.nlurun")).summary["failed"] == 11


def test_a_missing_baseline_says_how_to_make_one_and_a_saved_one_is_called_the_baseline(cli):
    assert "--no-gates --out" in cli(*RUN, "--against", "old.nlurun").stderr
    cli(*RUN, "--no-gates", "--out", "old.nlurun")
    assert "within noise of the baseline:" in cli(*RUN, "--against", "old.nlurun").stdout


def test_the_documented_baseline_file(cli):
    save, check = (shlex.split(line)[1:] for line in block("sh", "--against").splitlines())

    assert (cli(*save).exit_code, cli(*check).exit_code) == (0, 0)
    Path("broken").touch()
    assert "is worse than" in cli(*check).stdout
    Path("tests.csv").write_text(re.sub(r"\nrefund 1\d?,refund", "", Path("tests.csv").read_text()))
    assert "no longer tests 11 cases" in cli(*check).stdout
    assert [cli(*check, "--max-removed", most).exit_code for most in (10, 11)] == [1, 0]
    assert cli(*check, "--out", "baseline.nlurun").exit_code == 2
    assert "own baseline" in cli("score", "baseline.nlurun", "--against", "baseline.nlurun").stderr


def test_json_stays_one_object_and_flags_overrule_the_file(cli):
    Path("broken").touch()
    set_gates("[gates]\nthreshold = 0.2\nminimum = { accuracy = 0.9, recall = 0.9 }")

    result = cli(*RUN, "--json", "--min", "accuracy=0.7", "--min-intent", "greet:recall=1")

    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["threshold"], printed["gates"]["passed"]) == (1, 0.2, False)
    assert [check["name"] for check in printed["gates"]["checks"] if not check["passed"]] == ["recall"]
    assert "FAIL  recall" in result.stderr
    assert "gates" not in json.loads(cli("score", "--run", 1, "--no-gates", "--json").stdout)


def test_the_file_may_hold_just_the_threshold_for_gates_from_flags(cli):
    set_gates("[gates]\nthreshold = 0.2")

    assert json.loads(cli(*RUN, "--json", "--min", "f1=1").stdout)["threshold"] == 0.2


def test_stored_runs_are_baselines(cli):
    Path("broken").touch()

    both = json.loads(cli(*RUN, "--version", "both", "--json").stdout)

    assert (both["development"]["gates"]["passed"], "gates" in both["published"]) == (False, False)
    assert len(nbw.Workspace(".").runs()) == 2
    assert "is worse than Run 2" in cli("score", "--run", 1).stdout
    assert cli("score", "--run", 2, "--against", 1).exit_code == 0
    assert "own baseline" in cli("score", "--run", 1, "--against", 1).stderr
    assert "no finished run" in cli("score", "--run", 2).stderr


@pytest.mark.parametrize(
    ("settings", "flags", "message"),
    [
        ("", "--min acuracy=0.9", "Did you mean 'accuracy'"),
        ("", "--min accuracy=90", "write 0.9"),
        ("", "--min 0.9", "a figure and a number"),
        ("", "--min f1=0.9 --min f1=0.1", "given twice"),
        ("", "--min-intent refnud:f1=0.9", "Did you mean 'refund'"),
        ("", "--against gone.nlurun", "no baseline file"),
        ("", "--against ~nobody-at-all/run.nlurun", "no baseline file"),
        ("", "--against ''", "against is a file"),
        ("", "--against 7", "no run 7"),
        ("", "--against published --version published", "not of a development version"),
        ("", "--min-paired 0.5", "Name one with --against"),
        ("", "--min f1=0.9 --background", "need a finished run"),
        ("", "--max-removed 5", "Name one with --against"),
        ("[gates]\nminimum = { f1 = 0.9 }", "--background", "Add --no-gates"),
        ("[gate]\nminimum = { f1 = 0.9 }", "", "Did you mean gates"),
        ("[gates]\nminimun = { f1 = 0.9 }", "", "Did you mean 'minimum'"),
        ("[gates]\naccuracy = 0.9", "", "no setting 'accuracy'"),
        ("[gates]\nthreshold = 0.3", "", "No gate is set"),
        ("[gates]\nagainst = true", "", "against is a file"),
        ("[[gates]]\nminimum = { f1 = 0.9 }", "", "must be a table"),
        ("[gates.intents]\nrecall = 0.9", "", "needs figures by name"),
        ("[targets.support.gates]\nf1 = 0.9", "", "a table of their own"),
    ],
)
def test_bad_gates_exit_with_2_before_any_call(cli, settings, flags, message):
    set_gates(settings)

    result = cli(*RUN, *shlex.split(flags))

    assert (result.exit_code, Path("called").exists()) == (2, False)
    assert message in result.stderr


def test_an_unfinished_run_is_kept_and_passes_no_gate(cli):
    Path("bot.py").write_text(BOT + "\ndef candidate(text):\n    raise KeyboardInterrupt")

    result = cli(*RUN, "--json", "--out", "run.nlurun", "--out", "junit.xml")

    assert (result.exit_code, json.loads(result.stdout)["gates"]["passed"]) == (1, False)
    assert Path("run.nlurun").exists()
    assert cli("score", "--run", 1, "--against", "run.nlurun").exit_code == 2


@pytest.mark.parametrize(("version", "name"), [("candidate", "The run"), ("live", "version's run")])
def test_an_unfinished_run_replaces_the_green_reports_of_an_earlier_one(cli, version, name):
    stop = f"\ndef {version}(text):\n    raise KeyboardInterrupt"
    Path("bot.py").write_text(BOT.replace("live(text)\n", "text.split()[0]\n") + stop)
    for out in ("junit.xml", "summary.md"):
        Path(out).write_text("Gates passed")

    assert cli(*RUN, "--out", "junit.xml", "--out", "summary.md").exit_code == 1

    assert f'{name} is unfinished, so nothing is checked." type=' in Path("junit.xml").read_text("utf-8")
    assert re.match(f"## ❌ .*{name} is unfinished", Path("summary.md").read_text("utf-8"))


@pytest.mark.parametrize("flag", ["--resume", "--retry-errors"])
def test_resuming_passes_no_bot_on_the_answers_of_an_earlier_one(cli, flag):
    assert cli(*RUN).exit_code == 0
    Path("broken").touch()

    result = cli(*RUN, flag)

    assert (result.exit_code, "score --run 1" in result.stderr) == (2, True)
    assert "its earlier answers" in cli(*RUN, flag, "--no-gates").stderr


def test_the_published_version_can_be_run_and_resumed_under_the_files_gates(cli):
    result = cli(*RUN, "--version", "published")

    assert (result.exit_code, "Gates passed" in result.stdout) == (0, True)
    assert "no baseline" in result.stderr
    assert cli("run", "--resume", 1).exit_code == 0


def test_gates_for_another_suite_say_how_to_leave_them_out(cli):
    Path("tests.csv").write_text("text,intent\ngreet 1,greet")

    assert "add --no-gates" in cli(*RUN).stderr


def test_the_run_is_saved_though_its_threshold_does_not_fit(cli):
    Path("bot.py").write_text("def candidate(text):\n    return {'intent': 'greet', 'confidence': 0.5}")

    Path("junit.xml").write_text("Gates passed")
    outs = ("--out", "run.nlurun", "--out", "run.csv", "--out", "junit.xml")

    result = cli(*RUN, "--no-gates", "--threshold", 30, *outs)

    assert (result.exit_code, len(nbw.load_run("run.nlurun")), len(nbw.load_run("run.csv"))) == (2, 40, 40)
    assert ("score --run 1" in result.stderr, Path("junit.xml").exists()) == (True, False)


def test_a_read_only_workbench_gives_the_same_verdict(cli):
    Path("broken").touch()
    set_gates("[gates]\nminimum = { accuracy = 0.9 }\nagainst = 'published'")
    printed = json.loads(cli(*RUN, "--json", "--out", "report.html").stdout)
    assert "<h2>Gates failed: 3 of 6 checks.</h2>" in Path("report.html").read_text("utf-8")
    visitor = Visitor(nbw.Workspace("."), read_only=True)
    visitor.ask("results.explore", run=1)

    verdict = visitor.ask("gates.verdict", run=1)

    assert (verdict["state"], verdict["checks"]) == ("failed", printed["gates"]["checks"])
    assert b"<failure" in bytes(visitor.ask("results.download", run=1, kind=".xml")[1])
    assert b"is 0.725, below the" in bytes(visitor.ask("results.download", run=1, kind=".html")[1])
    set_gates("[gates]\nminimum = { f1 = 90 }")
    assert "write 0.9" in visitor.ask("gates.verdict", run=1)["reason"]
    set_gates("")
    assert visitor.ask("gates.verdict", run=1) == {"state": "none"}


def test_a_skipped_row_fails_the_gates(cli):
    Path("tests.csv").write_text("text,intent\ngreet 1,greet\n,greet")

    result = cli(*RUN, "--no-gates", "--min", "accuracy=1", "--skip-invalid")

    assert result.exit_code == 1
    assert "FAIL  1 row of the suite's file could not be read" in result.stdout
