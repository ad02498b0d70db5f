import json
from pathlib import Path

import pytest

import nlu_batch_widgets as nbw

KORE = "input,intent\nhi,Greet\npay or save,Pay | Save\n"


def test_convert_says_lesser_changes_on_standard_error(cli):
    Path("in.csv").write_text("text,intent,channel\nhi,greet,web\n")

    result = cli("convert", "in.csv", "out.json", "--to", "luis")

    assert (result.exit_code, result.stdout) == (0, "Wrote out.json (luis-batch).\n")
    assert result.stderr == "out.json: LUIS has no place for the other columns: 'channel'.\n"
    assert json.loads(Path("out.json").read_text()) == [{"text": "hi", "intent": "greet", "entities": []}]


def test_convert_loses_nothing_unless_allowed(cli):
    Path("in.csv").write_text(KORE)
    Path("out.yml").write_text("old")
    loss = "Case 2 ('pay or save'): Rasa has no place for also accepting the intent 'Save'."

    refused = cli("convert", "in.csv", "out.yml")

    assert refused.exit_code == 2 and loss in refused.stderr and "--allow-loss" in refused.stderr
    assert Path("out.yml").read_text() == "old"
    allowed = cli("convert", "in.csv", "out.yml", "--allow-loss")
    assert allowed.exit_code == 0 and loss in allowed.stderr
    assert nbw.load_suite("out.yml").intent_names == ["Greet", "Pay"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["data/nlu.yml", "data/../data/nlu.yml"], "would be overwritten"),
        (["data", "data/nlu.yml"], "would be overwritten"),
        (["data/nlu.yml", "nowhere/out.json"], "no folder"),
        (["data/nlu.yml", "out.txt"], "--to"),
        (["data/nlu.yml", "out.json", "--to", "watson"], "no format 'watson'"),
        (["missing.csv", "out.json"], "can't be opened"),
    ],
)
def test_bad_usage_writes_nothing(cli, words, said):
    Path("data").mkdir()
    Path("data/nlu.yml").write_text(content := "nlu:\n- intent: greet\n  examples: |\n    - hi\n")

    result = cli("convert", *words)

    assert result.exit_code == 2 and said in result.stderr
    assert [file.read_text() for file in Path().rglob("*.*")] == [content]


def test_check_lists_what_a_vendor_cannot_import(cli):
    Path("in.csv").write_text(KORE)

    fine, refused = (cli("check", "in.csv", "--for", vendor) for vendor in ("kore", "LUIS"))
    as_json = cli("check", "in.csv", "--for", "clu", "--json")

    assert fine.exit_code == 0 and "Kore.ai can take it." in fine.stdout
    assert refused.exit_code == 1 and "error: Case 2 ('pay or save'): LUIS has no place" in refused.stdout
    [problem] = json.loads(as_json.stdout)["problems"]
    assert (as_json.exit_code, problem["row"], problem["severity"]) == (1, 2, "error")
    unknown = cli("check", "in.csv", "--for", "watson")
    assert unknown.exit_code == 2 and "kore, luis, clu, rasa" in unknown.stderr


def test_check_for_luis_judges_a_batch_file_as_it_stands(cli):
    label = {"entity": "Count", "startPos": 0, "endPos": 3}
    cases = [{"text": "two teas", "intent": "Order", "entities": [label]}, {"text": "hi", "intent": "Greet"}]
    Path("in.json").write_text(json.dumps(cases))

    result = cli("check", "in.json", "--for", "luis")

    assert result.exit_code == 1
    assert "'two ' starts or ends on a space" in result.stdout and 'needs "entities"' in result.stdout
    assert cli("convert", "in.json", "out.json", "--to", "luis").exit_code == 0
    assert cli("check", "out.json", "--for", "luis").exit_code == 0
