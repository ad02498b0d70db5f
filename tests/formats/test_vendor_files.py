"""What holds for every vendor's format: public files, other ways of saving, and bad input."""

import contextlib
import csv
import json
import re
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from tests.formats.support import covered, pairs, refusal, rows, run_of, suite_of
from tests.formats.vendor_files import ORDERS, WRITERS, Order

SAMPLES = {name: write(ORDERS) for name, write in WRITERS.items()}
JSON_FORMATS = [name for name, sample in SAMPLES.items() if sample[0] in "[{"]
REFUSED = {
    "luis/custom-text-results.json": "custom text model",
    "rasa/lookup-only.yml": "no examples of intents",
    "rasa/intent_errors.json": "list of wrong intents",
    "rasa/intent_report.json": "report of scores",
    "rasa/DIETClassifier_errors.json": "list of failures",
    "dialogflow/cx-phrase-parts.csv": "cut into parts",
    "dialogflow/inform_usersays_en.json": "Dialogflow ES",
}
RUNS = {"luis/calendar-test-results.lu", "nludevops/music-metadata.json"}


@pytest.mark.parametrize("vendor", ["luis", "clu", "nludevops", "rasa", "dialogflow", "conll"])
def test_public_files_give_their_published_counts_or_a_clear_refusal(data, vendor):
    with (data / "formats" / "expected.csv").open(encoding="utf-8", newline="") as file:
        expectations = [row for row in csv.DictReader(file) if row["file"].startswith(f"{vendor}/")]
    assert expectations
    for row in expectations:
        name, path = row["file"], data / "formats" / row["file"]
        if name in REFUSED:
            assert row["need"] == "read or refuse"
            for load in (nbw.load_suite, nbw.load_run):
                assert re.search(f"{REFUSED[name]}.*[Gg]ive ", refusal(path, load)), name
            continue
        suite = nbw.load_suite(path)
        first = ["", ""]
        for case, entity, start, end in rows(suite.entities, "case", "name", "start", "end")[:1]:
            first = [entity, "" if start is None else suite.cases["text"][case][start:end]]
        counts = map(str, (len(suite), len(suite.intent_names), len(suite.entities)))
        columns = "format", "cases", "intents", "entities", "first_entity_name", "first_entity_text"
        assert [suite.format, *counts, *first] == [row[column] for column in columns], name
        if name not in RUNS:
            assert re.search("no predictions in it|suite=", refusal(path, nbw.load_run)), name


def assert_holds(suite, orders):
    assert pairs(suite) == [(order.text, order.intent) for order in orders]
    labels = rows(suite.entities, "name", "value") if suite.format == "dfcx-eval-csv" else covered(suite)
    assert labels == [("Drink", order.drink) for order in orders if order.drink]


SAVINGS = {
    "clean": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "empty lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "keys in capitals": lambda text: re.sub(
        r'"\w+":|\b(nlu|intent|examples):|# \w+ =|^flow.*', lambda key: key[0].upper(), text
    ).encode(),
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_format_is_recognised_from_its_content_however_it_is_saved(name, saving):
    suite = suite_of(SAVINGS[saving](SAMPLES[name]))
    assert suite.format == name
    assert_holds(suite, ORDERS)
    assert len(suite.problems) == (saving == "Windows-1252")


words = st.sampled_from(["tea", "🙂", "e\u0301", "茶", "👨‍👩‍👧", "no", "1e3"])
phrases = st.lists(words, min_size=1, max_size=3).map(" ".join)
orders = st.builds(
    Order, phrases.map("{} ".format), phrases.map("x{}x".format), phrases.map(" {}".format), st.just("A")
)


@given(st.sampled_from(list(WRITERS)), st.lists(orders, min_size=1, max_size=3))
def test_labels_stay_on_their_words_among_emoji_and_combining_marks(name, made):
    assert_holds(suite_of(WRITERS[name](made)), made)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_named_format_reads_its_own_file_and_refuses_what_is_no_suite(name):
    assert_holds(suite_of(SAMPLES[name], format=name), ORDERS)
    for content in ("", "{}", "[]", "[7]", "just words\n", b"\x00\x01\xff\xfe\x00", b"PK\x03\x04"):
        assert refusal(content, format=name).startswith("cases.csv ")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_suite_is_never_taken_for_a_run(name):
    assert re.search("no predictions in it|suite=", refusal(SAMPLES[name], run_of))


@pytest.mark.parametrize("name", JSON_FORMATS)
def test_truncated_json_says_where_it_stops(name):
    assert re.search(r"cases.csv is JSON that stops short at line \d+", refusal(SAMPLES[name][:-8]))


@pytest.mark.parametrize("comment", ["// mine", "/* mine\n */"])
def test_json_under_a_comment_is_refused_and_not_read_as_lines_of_text(comment):
    assert "line 1, column 1, before '/" in refusal(f"{comment}\n{SAMPLES['luis-app']}")


@pytest.mark.parametrize("name", JSON_FORMATS)
def test_a_wrong_type_names_its_case_and_can_be_skipped(name):
    spoiled = SAMPLES[name].replace('"no"', "7")
    assert "Case 2: text is 7, but must be text in quotes" in refusal(spoiled)
    assert_holds(suite_of(spoiled, skip_invalid=True), [ORDERS[0], *ORDERS[2:]])


@pytest.mark.parametrize(
    ("name", "schema"),
    [
        (name, "luis-batch" if name == "luis-app" else name)
        for name in ("luis-batch", "luis-app", "rasa-json", "nludevops")
    ]
    + [("clu-project", "clu"), ("clu-utterances", "clu")],
)
def test_a_shipped_schema_accepts_its_format_and_not_a_spoiled_one(name, schema):
    shipped = files("nlu_batch_widgets.formats") / "schemas" / f"{schema}.json"
    validator = jsonschema.Draft202012Validator(json.loads(shipped.read_text("utf-8")))
    assert validator.is_valid(json.loads(SAMPLES[name]))
    assert not validator.is_valid(json.loads(SAMPLES[name].replace('"no"', "7")))


@given(st.sampled_from(list(SAMPLES)), st.data())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(name, data):
    pieces = re.findall(r'"[^"]*"|\w+|.', SAMPLES[name], re.DOTALL)
    where = data.draw(st.integers(0, len(pieces) - 1))
    pieces[where] = data.draw(st.sampled_from(["", "null", "[]", "{}", "[7]", "-1", "1e99", '""', "\n", "{"]))
    with contextlib.suppress(nbw.SuiteError):
        suite = suite_of("".join(pieces), skip_invalid=True)
        assert all(suite.cases["text"].str.strip() != "")


@pytest.mark.parametrize(
    ("content", "what"),
    [
        ([{"text": "hi", "intent": "a", "intent_prediction": {"name": "b"}}], "list of wrong intents"),
        ([{"text": "hi", "entities": [], "predicted_entities": [{"entity": "e"}]}], "list of failures"),
        ({"greet": {"f1-score": 1}, "weighted avg": {"f1-score": 1}}, "report of scores"),
        ({"documentsStats": [{"text": None}]}, "custom text model"),
        ([{"data": [{"text": "hi"}], "isTemplate": False}], "Dialogflow ES"),
        ("display_name,training_phrase,part,text\norder,0,0,a tea\n", "cut into parts"),
        ('version: "3.1"\nintents:\n- greet\n', "domain file"),
        ("language: en\npipeline:\n- name: DIETClassifier\n", "configuration file"),
        ("stories:\n- story: a\n  steps:\n  - intent: greet\n", "stories file"),
        ("## happy path\n* greet\n  - utter_greet\n", "stories file"),
    ],
)
@pytest.mark.parametrize("load", [suite_of, run_of])
def test_a_lookalike_is_named_with_what_to_give_instead(content, what, load):
    assert re.search(f"{what}.*[Gg]ive ", refusal(content, load))


@pytest.mark.parametrize(
    "table",
    ["# My tests\ntext,intent\n- hi,greet\n", "text,intent\nnlu: what is it,ask\n", "text\tintent\nhi\tO\n"],
)
def test_a_table_is_not_taken_for_a_vendors_file(table):
    assert suite_of(table).format == "table"


def test_a_list_of_plain_records_is_no_vendors():
    for more in (
        {"channel": "web"},
        {"entities": {"city": "Oslo"}},
        {"entities": [], "other_intents": ["thank"]},
    ):
        assert suite_of([{"text": "hi", "intent": "greet"} | more]).format == "jsonl"
    run = run_of([{"text": "hi", "intent": "greet", "entities": [], "predicted": "thank"}])
    assert run.predictions["intent"].tolist() == ["thank"]
