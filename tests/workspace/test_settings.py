import shutil

import pytest

import nlu_batch_widgets as nbw
from tests.formats.support import suite_of
from tests.running.support import all_right, numbered

RASA = '[targets.bot]\ntype = "rasa"\nurl = "http://127.0.0.1:9"\n'


def test_a_target_has_a_published_version_only_where_one_is_described(workspace):
    assert workspace.targets() == {"rules": ("development", "published"), "draft": ("development",)}
    with pytest.raises(nbw.TargetError, match=r"no published version.*\[targets\.draft\.published\]"):
        workspace.target("draft", "published")


def test_a_run_is_not_finished_by_the_other_version(workspace):
    run = nbw.run_suite(numbered(2), workspace.target("rules"))
    with pytest.raises(nbw.TargetError, match="can't be finished by the published version"):
        nbw.run_suite(numbered(2), workspace.target("rules", "published"), resume=run)


def test_an_edited_function_is_the_one_that_runs(workspace, folder):
    assert workspace.run(numbered(1), "draft").predictions["intent"][0] == "i0"
    (folder / "bot.py").write_text("def classify(text): return 'edited'")
    assert workspace.run(numbered(1), "draft").predictions["intent"][0] == "edited"


def test_the_built_in_model_can_be_a_named_target(workspace, folder, samples):
    shutil.copy(samples / "luis_inclusive_ends.json", folder / "train.json")
    (folder / "nlu-batch.toml").write_text('[targets.base]\ntype = "baseline"\ntrain = "train.json"')
    run = workspace.run(nbw.load_suite(folder / "train.json"), "base")
    assert (run.target, run.predictions["intent"].tolist()) == ("base", ["Book", "Book", "Status"])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("", r"no target 'bot'"),
        ("[targets.bot\n", r"not valid TOML.*line 1"),
        ("[targets]\nbot = 1", "a table of its own"),
        ('[targets.bot]\ntype = "rassa"', "type must be one of .*rasa"),
        ('[targets.bot]\ntype = "python"', "it needs function"),
        ('[targets.bot]\nfunction = "bot:absent"', "can't be loaded. AttributeError"),
        ('[targets.bot]\nfunction = "bot:older"\nconcurrency = 0', "concurrency must be"),
        ('[targets.bot]\ntype = "rasa"', "url"),
        (RASA + 'token_evn = "X"', "Did you mean token_env"),
        (RASA + 'token_env = "AN_UNSET_VARIABLE"', "AN_UNSET_VARIABLE"),
        (RASA + 'token = "hunter2-hunter2"', "token is a secret.*token_env"),
    ],
)
def test_bad_settings_are_refused_before_a_run_is_made(workspace, folder, settings, cause):
    (folder / "nlu-batch.toml").write_text(settings)
    with pytest.raises(nbw.TargetError, match=cause) as caught:
        workspace.run(numbered(1), "bot")
    assert "hunter2" not in str(caught.value)
    assert len(workspace.runs()) == 0


def test_zero_shot_can_be_a_named_target(workspace, folder, semantic):
    intents = '{ refund = "I want my money back", delay = "My train is late" }'
    (folder / "nlu-batch.toml").write_text(f'[targets.zero]\ntype = "zero_shot"\nintents = {intents}')
    run = workspace.run(
        suite_of("text,intent\nplease reimburse me,refund\nwe are running behind,delay"), "zero"
    )
    assert all_right(run)
