"""Write, then read: the suite is equal, or the change was said. Never a silent one."""

import csv
import warnings
from random import Random

import pytest
from hypothesis import given, settings
from pandas.testing import assert_frame_equal

import nlu_batch_widgets as nbw
from nlu_batch_widgets.keywords import split_keywords
from nlu_batch_widgets.methods import checks_of
from tests.formats.random_suites import kore_case, span_case, suite_with, wild_case
from tests.formats.strategies import answer_suites, assert_same_suite
from tests.formats.support import rows

OURS = ["suite.json", "suite.jsonl", "suite.csv", "suite.tsv", "suite.xlsx"]
VENDORS = ["kore-json", "kore-csv", "luis-batch", "clu-project", "clu-utterances", "rasa-yaml"]


def random_suites(make_case, sizes):
    for seed, size in enumerate(sizes):
        random = Random(seed)
        yield suite_with([*(make_case(random) for _ in range(size)), {"text": "hi", "intent": "greet"}])


def saved(suite, folder, format):
    """Return the suite as it reads back, and all that saving it said."""
    path = folder / ("suite" if format in VENDORS else format)
    with warnings.catch_warnings(action="ignore"):
        said = suite.save(path, format if format in VENDORS else None, allow_loss=True)
    return nbw.load_suite(path), said


def expectations(suite):
    """Return what each case tests. Values match whatever their outer spaces, and labels in any order."""
    labels, texts = [[] for _ in range(len(suite))], suite.cases["text"].tolist()
    fields = ("case", "value", "other_values", "name", "start", "end", "role", "group")
    for case, value, others, *label in rows(suite.entities, *fields):
        values = {
            one.strip() for one in (texts[case][label[1] : label[2]] if value is None else value, *others)
        }
        labels[case].append(repr((label, sorted(values))))
    columns = ("text", "other_intents", "traits", "parent_intents", "entity_order")
    intents = [name and (suite.means_no_intent(name) or name) for (name,) in rows(suite.cases, "intent")]
    return list(zip(intents, rows(suite.cases, *columns), map(sorted, labels), strict=True))


def assert_changes_were_said(suite, again, said):
    errors = said[said["severity"] == "error"]
    messages = " ".join(said["message"])
    before, after = expectations(suite), expectations(again)
    gone = errors["row"][errors["message"].str.contains("leaves the case out")].tolist()
    merged = errors["row"][errors["message"].str.contains("would merge")].tolist()
    numbers = [number for number in range(1, len(suite) + 1) if number not in gone + merged]
    assert len(after) == len(numbers)
    changed = {number for number, case in zip(numbers, after, strict=True) if case != before[number - 1]}
    absorbing = {max(number for number in numbers if number < below) for below in merged}
    if "for code points" in messages:
        changed = {number for number in changed if max(suite.cases["text"].iat[number - 1]) <= "\uffff"}
    assert changed <= {*errors["row"].dropna(), *absorbing}
    if not len(errors):
        assert again.cases["id"].equals(suite.cases["id"]) or "ids" in messages
        assert again.extra_columns == suite.extra_columns or "column" in messages
        same_rule = again.cases["fully_labelled"].equals(suite.cases["fully_labelled"])
        assert same_rule or "spurious" in messages or not len(suite.entities)
        assert again.entities["parent"].count() == suite.entities["parent"].count() or (
            "part of" in messages or "parent" in messages
        )


@pytest.mark.parametrize("name", OURS)
def test_our_own_formats_hold_everything(tmp_path, name):
    for suite in random_suites(wild_case, [1, 2, 3, 600]):
        again, said = saved(suite, tmp_path, name)

        assert not len(said)
        assert_frame_equal(again.cases, suite.cases)
        assert_frame_equal(again.entities, suite.entities)


@pytest.mark.parametrize("format", VENDORS)
def test_a_vendors_format_changes_only_the_cases_that_it_names(tmp_path, format):
    for suite in random_suites(wild_case, [1, 1, 2, 2, 3, 3, 600]):
        cases, labels = suite.cases.copy(), suite.entities.copy()

        assert_changes_were_said(suite, *saved(suite, tmp_path, format))
        assert_frame_equal(suite.cases, cases)
        assert_frame_equal(suite.entities, labels)


@pytest.mark.parametrize("format", VENDORS[2:])
def test_formats_with_spans_hold_awkward_characters(tmp_path, format):
    for suite in random_suites(span_case, [1, 2, 3, 400]):
        again, said = saved(suite, tmp_path, format)

        assert "error" not in said["severity"].tolist()
        assert expectations(again) == expectations(suite)


@pytest.mark.parametrize("format", VENDORS[:2])
def test_kore_holds_its_own_syntax(tmp_path, format):
    for suite in random_suites(kore_case, [1, 2, 3, 400]):
        again, said = saved(suite, tmp_path, format)

        assert "error" not in said["severity"].tolist()
        assert_frame_equal(again.cases, suite.cases)
        assert_frame_equal(again.entities, suite.entities)


@pytest.mark.parametrize("name", OURS)
@settings(max_examples=6)
@given(suite=answer_suites())
def test_our_own_formats_hold_every_test_of_an_answer(tmp_path, name, suite):
    again, said = saved(suite, tmp_path, name)

    assert not len(said)
    assert_same_suite(again, suite)


def answer_tests(suite):
    """Return, for each case, its text, the turns before it, and each method with all that it looks at."""
    cases, before = suite.cases.astype(object).fillna("").to_dict("records"), suite.earlier_turns()
    tests = [
        [case["text"], [cases[turn]["text"] for turn in before.get(row, ())]]
        for row, case in enumerate(cases)
    ]
    for row, method, *setting in rows(checks_of(suite), "case", "method", "pass_score", "any_keyword"):
        case = cases[row]
        inputs = {
            "keyword_match": case["keywords"] or split_keywords(case["expected_response"]),
            "general_quality": case["source_passage"],
            "capability_use": case["expected_capabilities"],
        }
        tests[row].append((method, setting, inputs.get(method, case["expected_response"])))
    return tests


@settings(max_examples=20)
@given(suite=answer_suites())
def test_copilot_studio_changes_only_the_cases_that_it_names(tmp_path, suite):
    with warnings.catch_warnings(action="ignore"):
        said = suite.save(tmp_path / "set.csv", "copilot", allow_loss=True)
    named = said["row"][said["severity"] == "error"].tolist()
    after = answer_tests(nbw.load_suite(tmp_path / "set.csv"))

    assert len(after) == len(suite)
    assert [
        test for row, test in enumerate(answer_tests(suite), 1) if row not in named and test not in after
    ] == []


@pytest.mark.parametrize("format", OURS + VENDORS)
def test_every_real_suite_goes_to_every_destination(real_suites, tmp_path, format):
    for suite in (suite for suite in real_suites if format in OURS or suite.has_labels):
        again, said = saved(suite, tmp_path, format)

        assert_changes_were_said(suite, again, said)
        assert format in VENDORS or "error" not in said["severity"].tolist()


@pytest.fixture(scope="module")
def real_suites(data):
    with (data / "formats" / "expected.csv").open(encoding="utf-8") as file:
        listed = [row for row in csv.DictReader(file) if row["need"] == "read" and row["role"] != "results"]
    return [nbw.load_suite(data / "formats" / row["file"]) for row in listed]
