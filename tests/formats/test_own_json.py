import json
import subprocess
import sys
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import given, settings

import nlu_batch_widgets as nbw
from nlu_batch_widgets.formats.native import suite_json
from tests.formats.strategies import assert_same_suite, suites
from tests.formats.support import covered, pairs, refusal, rows, run_of, suite_of

SCHEMA = json.loads((files("nlu_batch_widgets.formats") / "schemas" / "suite.json").read_text("utf-8"))
OURS = {"format": "nlu-batch-suite", "version": 1}


@settings(max_examples=30)
@given(suites)
def test_any_suite_meets_the_published_schema_and_comes_back_equal(suite):
    suite.name, suite.description, suite.none_intents = "Billing 🙂", "Two\nlines", ("other",)
    jsonschema.validate(json.loads(suite_json(suite)), SCHEMA)
    again = suite_of(suite_json(suite))
    assert_same_suite(again, suite)
    assert (again.name, again.description, again.none_intents) == ("Billing 🙂", "Two\nlines", ("other",))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (OURS | {"version": 2, "cases": []}, "newer release"),
        (OURS | {"version": "1", "cases": []}, "'1' as its \"version\""),
        (OURS, 'has no "cases"'),
        (
            OURS | {"cases": [{"text": "hi", "traits": "calm"}]},
            "Case 1 ('hi'): traits is 'calm', but must be a list",
        ),
        (OURS | {"cases": [{"text": "hi", "entities": [{"name": "x"}]}]}, 'nor a "value"'),
    ],
)
def test_a_file_that_is_not_valid_says_why(document, cause):
    assert cause in refusal(document)


def test_json_lines_are_a_table_whose_rows_are_lines():
    content = (
        '{"utterance": "fly to Oslo", "label": "book", '
        '"entities": [{"entity": "city", "start": 7, "end": 11}]}\r\n'
        '\r\n{"utterance": "007", "label": 3, "priority": 1}\r\n{"utterance": ["a"], "label": "x"}\r\n'
    )
    assert "Line 4" in refusal(content)
    suite = suite_of(content, skip_invalid=True)
    assert (suite.format, pairs(suite)) == ("jsonl", [("fly to Oslo", "book"), ("007", "3")])
    assert (covered(suite), rows(suite.cases, "priority")) == ([("city", "Oslo")], [(None,), ("1",)])


def test_json_lines_of_one_line_or_cut_short():
    assert pairs(suite_of('{"text": "hi", "intent": "greet"}\n')) == [("hi", "greet")]
    assert "line 2" in refusal('{"text": "hi", "intent": "greet"}\n{"text": "b')


def test_predictions_can_be_json_records():
    run = run_of([{"text": "hi", "intent": "greet", "predicted": None, "confidence": 0.25}])
    assert rows(run.predictions, "intent", "confidence") == [(None, 0.25)]


def test_reading_valid_files_imports_no_other_formats_libraries(samples):
    script = (
        "import sys, nlu_batch_widgets as nbw; [nbw.load_suite(path) for path in sys.argv[1:]]; "
        "print(*sys.modules.keys() & {'jsonschema', 'yaml', 'python_calamine', 'xlsxwriter', 'psutil'})"
    )
    names = ("kore_suite.json", "luis_inclusive_ends.json", "ten_predictions.csv", "run_version_1.nlurun")
    command = [sys.executable, "-c", script, *(samples / name for name in names)]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip() == ""


def test_labels_stay_with_their_cases_when_rows_were_sorted_by_hand_before_saving(tmp_path):
    suite = suite_of('text,intent,entities\ntea,a,"[[0, 3, ""Drink""]]"\nbun,b,\n')
    suite.cases = suite.cases.sort_values("text")
    suite.save(tmp_path / "sorted.json")
    assert covered(nbw.load_suite(tmp_path / "sorted.json")) == [("Drink", "tea")]
