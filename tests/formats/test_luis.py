import json
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from tests.formats.support import covered, messages, refusal, rows, suite_of


def case(text, *labels, intent="Order"):
    entities = [
        dict(zip(("entity", "startPos", "endPos", "children"), label, strict=False)) for label in labels
    ]
    return {"text": text, "intent": intent, "entities": entities}


@pytest.mark.parametrize("ends", ["inclusive", "exclusive"])
def test_both_samples_give_the_same_labels(samples, ends):
    suite = nbw.load_suite(samples / f"luis_{ends}_ends.json")
    assert [words for _, words in covered(suite)] == ["Leeds", "York", "tomorrow", "two", "Bath", "Derby"]
    assert ("read as exclusive" in messages(suite)) == (ends == "exclusive")


def test_the_rest_form_and_children():
    children = case("", ("Count", 0, 2))["entities"]
    suite = suite_of({"LabeledTestSetUtterances": [case("two teas", ("Item", 0, 7, children))]})
    assert covered(suite) == [("Item", "two teas"), ("Count", "two")]
    assert rows(suite.entities, "parent") == [(None,), ("Item",)]


def test_an_empty_list_leaves_that_cases_entities_untested():
    suite = suite_of([case("a tea", ("Drink", 2, 4)), case("a coffee")])
    assert suite.cases["fully_labelled"].tolist() == [True, False]


@pytest.mark.parametrize("start", [3, 2], ids=["UTF-16 units", "code points"])
def test_a_label_after_an_emoji_does_not_shift(start):
    assert covered(suite_of([case("🙂 tea please", ("Drink", start, start + 2))])) == [("Drink", "tea")]


def test_what_can_be_repaired_is_repaired_and_listed():
    suite = suite_of([case("a tea now", ("Drink", 1, 4)), case("a tea", ("Drink", 2, 9))])
    assert covered(suite) == [("Drink", "tea")] * 2
    assert "on a space" in suite.problems["message"][0]
    assert "past the end" in suite.problems["message"][1]


def test_a_label_that_points_nowhere_is_dropped_and_its_case_stays():
    suite = suite_of([case("a tea", ("Drink", 40, 44), ("Count", 0, 0))])
    assert covered(suite) == [("Count", "a")]
    assert "'Drink' covers no part of the text" in messages(suite)


def test_a_wrong_type_names_the_case_the_field_and_the_fix():
    message = refusal([case("fine"), case("a tea", ("Drink", "2", 4)), "loose"])
    assert "Case 2 ('a tea'): entities[0].startPos is '2', but must be a whole number" in message
    assert "Case 3: it is 'loose', but must be an object" in message


def test_broken_json_says_where():
    assert "Was the file cut off?" in refusal(json.dumps([case("a tea")])[:-9])
    assert "line 2" in refusal('[{"text": "a",\n "intent": "b",, }]')
    assert "not in a format that we read" in refusal({"rows": 3})
    assert "nested too deeply" in refusal("[" * 100_000)


def test_nesting_past_the_limit_is_refused():
    labels = []
    for _ in range(33):
        labels = case("", ("Box", 0, 2, labels))["entities"]
    assert "limit of 32" in refusal([case("tea") | {"entities": labels}])


SCHEMAS = files("nlu_batch_widgets.formats") / "schemas"
anything = st.sampled_from([None, True, 1, 2.0, 2.5, 2**60, "tea", [], [1], {}])
labels = st.recursive(
    anything,
    lambda inner: st.fixed_dictionaries(
        {"entity": st.just("E") | anything, "startPos": st.just(0) | anything},
        optional={"endPos": st.just(2) | anything, "children": st.lists(inner, max_size=2)},
    ),
    max_leaves=3,
)
records = st.fixed_dictionaries(
    {"text": st.just("tea") | anything},
    optional={"intent": st.just("A") | anything, "entities": st.lists(labels, max_size=2) | anything},
)


@given(st.lists(records, max_size=8))
def test_we_refuse_exactly_the_cases_that_jsonschema_refuses(cases):
    schema = json.loads((SCHEMAS / "luis-batch.json").read_text("utf-8"))
    validator = jsonschema.Draft202012Validator(schema)
    cases = [case("a tea", ("Drink", 2, 4)), *cases]
    problems = suite_of(cases, skip_invalid=True).problems
    refused = set(problems["row"][problems["severity"] == "error"])
    assert refused == {number for number, one in enumerate(cases, 1) if not validator.is_valid([one])}


@pytest.mark.parametrize("path", sorted(SCHEMAS.iterdir(), key=str), ids=lambda path: path.name)
def test_the_shipped_schemas_are_valid_and_judge_a_record_by_its_shape(path):
    text = path.read_text("utf-8")
    jsonschema.Draft202012Validator.check_schema(json.loads(text))
    # Each shape is checked once, so a rule about a value would be applied to only one record in many.
    assert not [word for word in ("enum", "pattern", "minLength", "maxLength") if f'"{word}":' in text]


def test_a_list_of_texts_and_intents_is_a_batch_even_with_no_entities():
    assert suite_of([{"text": "hi", "intent": "a"}]).format == "luis-batch"
    assert "Case 1: text is 3, but must be text" in refusal([{"text": 3, "intent": "a"}])
    assert suite_of('{"text": "hi", "intent": "a"}\n' * 2).format == "jsonl"
