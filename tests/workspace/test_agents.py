import json

import pytest

import nlu_batch_widgets as nbw
from tests.mocks.rasa import RasaMock
from tests.running.support import numbered
from tests.running.test_conversations import talks
from tests.running.test_judging import Judge, echo, questions
from tests.workspace.support import calls, until
from tests.workspace.test_runs import python

KEY = "alice-0123456789"
PROFILE = '\n[profiles.alice]\ntoken_env = "ALICE"\nvariables = { region = "north" }\n'


def assert_stored_nowhere(workspace, run):
    run.save(workspace.folder / "run.json")
    nbw.score(run).save(workspace.folder / "report.csv")
    stored = workspace.load_run(run.id).predictions.to_csv() + repr(run) + workspace.runs().to_csv()
    files = b"".join(path.read_bytes() for path in workspace.folder.rglob("*") if path.is_file())
    assert KEY not in stored + files.decode("latin-1")


def test_after_a_crash_no_turn_that_may_have_arrived_is_sent_again(workspace, folder):
    workspace.add_suite(talks("a1", "b1", "b2", "b3", "c1"), "talks")
    (folder / "hold b2").touch()
    process = python(folder, "workspace.run('talks', 'rules')")
    until(lambda: "b2" in calls(folder))
    assert workspace.load_run(1).predictions["error"].count() == 0
    process.kill()
    process.communicate()
    (folder / "hold b2").unlink()
    errors = workspace.resume(1).predictions["error"].notna()
    assert (calls(folder), errors[[0, 2, 3, 4]].tolist()) == (
        ["a1", "b1", "b2", "c1"],
        [False, True, True, False],
    )
    assert workspace.resume(1, retry_errors=True).status == "success"
    assert calls(folder)[4:] == ["b1", "b2", "b3"]


def test_a_workspace_pays_for_a_judgement_once_across_its_runs(workspace):
    judge = Judge()
    for suite in (questions(("a", "re a")), questions(("b", "no"), ("a", "re a"))):
        run = workspace.run(suite, echo, judge=judge)
    assert judge.seen == ["a", "b"]
    assert workspace.load_run(run.id).judgements["score"].tolist() == [0, 100]
    assert workspace.runs()["pass_rate"].tolist() == [0.5, 1]


def test_erasing_a_suite_forgets_the_judgements_of_its_answers_alone(workspace):
    judge = Judge()
    for name in "ab":
        workspace.run(workspace.add_suite(questions((name, "no")), name), echo, judge=judge)
    workspace.erase_suite(workspace.delete_suite("a"))

    workspace.run(questions(("a", "no"), ("b", "no")), echo, judge=judge)
    assert judge.seen == ["a", "b", "a"]


def test_a_run_says_when_it_is_being_judged(workspace):
    seen = []

    def note(*_):
        seen.append(tuple(workspace.progress(1)[name] for name in ("phase", "steps")))

    workspace.run(questions(("a", "re a"), ("b", "re b")), echo, judge=Judge(), progress=note)
    assert (seen[0], seen[-1]) == (("asking", 2), ("judging", 2))
    assert workspace.progress(1)["phase"] is None


def test_a_function_is_told_its_profile_and_the_run_keeps_only_the_name(workspace, folder, monkeypatch):
    monkeypatch.setenv("ALICE", KEY)
    (folder / "nlu-batch.toml").write_text('[targets.bot]\nfunction = "bot:talk"' + PROFILE)
    (folder / "bot.py").write_text(
        "import json\ndef talk(text, context): return json.dumps(context['profile']) if text == 'a1' "
        "else int(context['profile']['token'])"
    )
    run = workspace.run(talks("a1", "b1"), "bot", profile="alice")
    assert json.loads(run.predictions["response"][0]) == {
        "name": "alice",
        "region": "north",
        "token": "[hidden]",
    }
    assert workspace.runs()["profile"].tolist() == [workspace.load_run(run.id).profile] == ["alice"]
    assert KEY not in repr(workspace.target("bot", profile="alice"))
    assert_stored_nowhere(workspace, run)
    assert workspace.run(talks("a1"), "bot").predictions["response"][0] == "null"
    with pytest.raises(nbw.TargetError, match="made as 'alice'"):
        nbw.run_suite(run.suite, workspace.target("bot"), resume=run)


def test_a_profiles_credentials_replace_a_live_bots_own(workspace, folder, monkeypatch):
    monkeypatch.setenv("ALICE", KEY)
    with RasaMock(token=KEY) as mock:
        settings = f'[targets.bot]\ntype = "rasa"\nurl = "{mock.url}"\ndescription = "Trains"'
        (folder / "nlu-batch.toml").write_text(settings + PROFILE)
        run = workspace.run(numbered(20), "bot", profile="alice")
        with pytest.raises(nbw.TargetError, match="401"):
            workspace.run(numbered(20), "bot")
    assert run.status == "success"
    assert_stored_nowhere(workspace, run)
    with pytest.raises(nbw.TargetError, match=r"no profile 'bob'\. It has 'alice'"):
        workspace.target("bot", profile="bob")
