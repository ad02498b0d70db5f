"""Small files that would take much memory or time, and damage that would pass unseen."""

import io
import json
import struct
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.formats import limits
from tests.formats.fuzzing import zipped
from tests.formats.seeds import COPILOT_RESULTS
from tests.formats.support import covered, messages, pairs, refusal, rows, run_of, suite_of
from tests.formats.test_workbooks import CASES, workbook


def members_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def saved(samples):
    return members_of((samples / "run_version_1.nlurun").read_bytes())


def test_a_workbook_that_swells_is_given_up_and_we_live_on(monkeypatch):
    def swell(book):
        book["Tests"]["A2"], book["Tests"]["B30000"] = "x" * 32_000, "end"
        book["Tests"].merged_cells.add("A2:A30000")

    monkeypatch.setattr(limits, "PARSER_BYTES", 50 * 2**20)
    assert "GB of memory to read" in refusal(workbook(swell, Tests=CASES))


def test_a_zip_member_is_not_unpacked_past_the_size_that_it_claims(saved):
    content = zipped(saved | {"run.json": saved["run.json"] + b" " * 99_999})
    true_size = struct.pack("<I", len(saved["run.json"]) + 99_999)
    assert "Bad CRC" in refusal(content.replace(true_size, struct.pack("<I", 9)), run_of)


@pytest.mark.parametrize(
    "cells",
    [
        lambda: pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 50_000]),
        lambda: pa.ListArray.from_arrays(
            [0, 100_000], pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 50_000])
        ),
    ],
)
def test_a_saved_run_is_measured_with_its_repeats_before_it_is_unpacked(saved, cells):
    pyarrow.parquet.write_table(pa.table({"text": cells()}), file := io.BytesIO(), store_schema=False)
    assert "unpacks to more than" in refusal(zipped(saved | {"cases.parquet": file.getvalue()}), run_of)


@pytest.mark.parametrize(
    ("table", "change", "cause"),
    [
        ("entities", {"value": "{", "syntax": "json"}, "must be JSON"),
        ("entities", {"end": None}, "a start or an end"),
        ("labels", {"name": None}, "has no name"),
        ("predictions", {"confidence": float("inf")}, "infinite"),
        ("predictions", {"tied_intents": [None]}, "has a gap"),
        ("predictions", {"intent": {"a": 1}}, "changed or damaged"),
    ],
)
def test_a_saved_run_that_could_not_be_used_is_refused_on_opening(samples, table, change, cause):
    document = json.loads((samples / "run_version_1.json").read_bytes())
    columns = document["tables"][table]
    columns |= {name: [value] * len(columns[name]) for name, value in change.items()}
    assert cause in refusal(document, run_of)


def test_half_an_emoji_in_a_saved_runs_facts_is_refused(samples):
    content = (samples / "run_version_1.json").read_bytes().replace(b'"rules"', rb'"\ud83d"')
    assert "surrogate" in refusal(content, run_of)


@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "hi", "intent": "a", "intent": "b"}]',
        r'[{"text": "\u003a", "intent": "a", "intent": "b"}]',
        '{"text": "yo", "intent": "c"}\n{"text": "hi", "intent": "a", "intent": "b"}',
    ],
)
def test_two_values_for_one_json_key_are_not_chosen_between(content):
    assert "the key 'intent' twice in one object: as 'a' and as 'b'" in refusal(content)
    assert pairs(suite_of(content.replace('"b"', '"a"')))[-1][1] == "a"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_wide_text_is_read_with_or_without_its_mark(encoding):
    assert pairs(suite_of("text,intent\r\ncafé 東京,order\r\n".encode(encoding))) == [("café 東京", "order")]


@pytest.mark.parametrize(
    "document",
    [
        {"greet": ["hi", "yo"], "question": ["why", "how"]},
        {"sentences": ["hi", "yo", "why", "how"], "labels": ["greet", "greet", "question", "question"]},
    ],
)
def test_json_may_list_each_intents_utterances_or_each_columns_cells(document):
    suite = suite_of(document)
    assert pairs(suite) == [("hi", "greet"), ("yo", "greet"), ("why", "question"), ("how", "question")]
    assert ("read as intents" in messages(suite)) == ("greet" in document)


@pytest.mark.parametrize(
    "source",
    [
        lambda: pd.DataFrame(np.zeros((1, 1_001))),
        lambda: {
            "format": "nlu-batch-suite",
            "version": 1,
            "columns": ["c"] * 1_001,
            "cases": [{"text": "a"}],
        },
        lambda: {"text": {"0": "a"}} | {f"c{number}": {} for number in range(1_001)},
    ],
)
def test_too_many_columns_are_refused_in_any_shape(source):
    load = nbw.load_suite if isinstance(source(), pd.DataFrame) else suite_of
    assert "columns; the limit is 1,000" in refusal(source(), load)


def test_an_endless_conversation_is_refused():
    assert "1,001 turns from row 2 on" in refusal("question,answer,conversation\n" + "q,a,1\n" * 1_001)


def test_a_quote_that_opens_in_every_line_spoils_only_those_lines():
    suite = suite_of("text,intent\n" + 'a","b\n' * 5_000 + "hi,greet\n", skip_invalid=True)
    assert (pairs(suite), suite.skipped_rows) == ([("hi", "greet")], 5_000)


def test_a_repeated_id_never_takes_that_of_another_case():
    suite = suite_of("id,text,intent\na,hi,x\na,yo,x\na#2,ho,x\n")
    assert suite.cases["id"].tolist() == ["a", "a#2#2", "a#2"]


def test_words_in_another_case_are_placed_after_a_letter_that_grows_when_lowered():
    label = {"entityType": "Drink", "matchText": "tea"}
    assert covered(suite_of([{"text": "İİ TEA", "intent": "a", "entities": [label]}])) == [("Drink", "TEA")]


def test_a_luis_app_with_too_many_ways_to_nest_its_labels_is_refused():
    labels = [{"entity": "c", "startPos": 0, "endPos": 0}] * 4_000
    app = {
        "luis_schema_version": "7",
        "entities": [{"name": f"p{number}", "children": ["c"]} for number in range(4_000)],
        "utterances": [{"text": "a", "intent": "a", "entities": labels}],
    }
    assert "so many parents" in refusal(app)


def test_a_row_with_only_a_pass_score_does_not_shift_the_verdicts_below_it():
    content = COPILOT_RESULTS.replace("\nOpen?", "\n,,,,,70,\nOpen?")
    assert "Row 2: the utterance is empty" in refusal(content, run_of)
    run = run_of(content, skip_invalid=True)
    assert rows(run.judgements, "case", "method") == [(0, "compare_meaning"), (1, "exact_match")]


def test_a_fault_below_a_repeated_header_names_its_own_record():
    records = [{"text": "text", "intent": "intent", "a": "a"}, {"text": "hi"}, {"text": ["yo"]}]
    assert "Case 3" in refusal(records)


def test_an_entitys_value_may_be_nested_32_deep_and_no_deeper():
    def tests(depth):
        label = {"entityType": "E", "entityValue": json.loads("[" * depth + "1" + "]" * depth)}
        return [{"text": "hi", "intent": "a", "entities": [label]}]

    assert len(suite_of(tests(32)).entities) == 1
    assert "nested more than 32 deep" in refusal(tests(33))


def test_a_column_of_lists_in_a_saved_run_becomes_text(samples):
    document = json.loads((samples / "run_version_1.json").read_bytes())
    document["tables"]["cases"]["tags"] = [["a"], [], None]
    assert rows(run_of(document).suite.cases, "tags") == [('["a"]',), ("[]",), (None,)]


@pytest.mark.parametrize("cell", ["٣", "9" * 400])
def test_a_confidence_in_other_digits_or_past_every_float_names_its_row(cell):
    assert "Row 2 ('hi'): the confidence" in refusal(
        f"text,expected,predicted,confidence\nhi,a,a,{cell}", run_of
    )
