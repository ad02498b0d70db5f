"""Answers in the Explorer, as a notebook's code meets them. What it shows is tested in tests/browser."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from nlu_batch_widgets.widgets.explorer.differences import marked_differences
from tests.widgets.answer_runs import desk, mixed


@pytest.fixture
def explorer():
    opened = nbw.Explorer(desk())
    yield opened
    opened.close()


def listed(explorer):
    return list(explorer.selection.index)


def marked(expected, actual):
    return [
        "".join(f"[{text}]" if differs else text for text, differs in side)
        for side in marked_differences(expected, actual)
    ]


def test_the_selection_follows_the_method_the_section_and_the_search(explorer):
    assert (explorer.tab, listed(explorer)) == ("answers", [2, 1, 4, 5, 6])

    explorer.method, explorer.section = "Text similarity", "passed"
    assert (explorer.method, listed(explorer)) == ("text_similarity", [1, 0])

    explorer.search = "at ten"
    assert listed(explorer) == [1]


def test_pass_scores_reach_the_report_and_can_be_taken_back(explorer):
    explorer.pass_scores = {"Compare meaning": 95}
    assert (explorer.pass_scores, explorer.report.summary["passed"]) == ({"compare_meaning": 95}, 1)

    explorer.pass_scores = {}
    assert explorer.report.summary["passed"] == 2


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("method", "spelling", "no method 'spelling'"),
        ("pass_scores", {"text_similarity": 101}, "from 0 to 100"),
        ("pass_scores", {"capability_use": 50}, "has no pass score"),
        ("tab", "quadrants", "It has answers"),
    ],
)
def test_a_choice_that_does_not_apply_is_refused_and_changes_nothing(explorer, name, value, message):
    with pytest.raises(ValueError, match=message):
        setattr(explorer, name, value)

    assert listed(explorer) == [2, 1, 4, 5, 6]


def test_a_users_method_is_called_once_an_answer_whatever_is_chosen():
    calls = []

    def length(answer, expected=None):
        calls.append(answer)
        return len(answer)

    explorer = nbw.Explorer(desk(), methods=length)
    before = len(calls)
    explorer.pass_scores, explorer.where, explorer.section = {"length": 10}, {"channel": "web"}, "failed"

    assert listed(explorer) == [4, 5]
    assert len(calls) == before <= 6


def test_a_method_takes_the_place_of_an_intent():
    explorer = nbw.Explorer(mixed())
    explorer.intent, explorer.section = "Refund", "tp"

    explorer.method = "exact_match"

    assert (explorer.intent, listed(explorer)) == (None, [0, 7])


def test_only_the_beginning_of_a_huge_answer_is_sent_for_the_table():
    suite = nbw.Suite(pd.DataFrame({"text": ["tell all"], "expected_response": "la " * 300_000}))
    run = nbw.Run(suite, pd.DataFrame({"response": ["la di " * 300_000]}))

    [row] = json.loads(nbw.Explorer(run, methods="Exact match")._table)["rows"]

    assert len(json.dumps(row)) < 10_000


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ("Open until [21:00], daily.", "open until [20:00] daily"),
        ("A [5] fee", "A [10] fee [applies]"),
        ("You [can] travel", "You [can't] travel"),
        ("It costs [£]5", "It costs [$]5"),
        ("[Fine] thanks[.]", "[fine] thanks"),
        ("[Bring the dog]", "[Leave the cat]"),
        ("列车[九]点出发", "列车[十]点出发"),
        ("ทาน[ได้]", "ทาน[สิ]"),
        ("Family [👨‍👩‍👧] fare", "Family [👨‍👩‍👦] fare"),
        ("café", "cafe\u0301"),
    ],
)
def test_differences_are_marked_in_whole_words_or_characters(expected, actual):
    plain = (text.replace("[", "").replace("]", "") for text in (expected, actual))

    assert marked(*plain) == [expected, actual]


@given(st.text(), st.text())
def test_the_pieces_make_up_the_texts(expected, actual):
    pieces = marked_differences(expected, actual)

    assert ["".join(text for text, _ in side) for side in pieces] == [expected, actual]


@given(st.text("一二三四", max_size=80), st.text("一二三四", max_size=80))
def test_what_is_unmarked_is_a_longest_common_subsequence(expected, actual):
    row = [0] * (len(actual) + 1)
    for character in expected:
        above, row = row, [0]
        for place, other in enumerate(actual):
            row.append(above[place] + 1 if character == other else max(row[-1], above[place + 1]))

    first, second = (
        "".join(text for text, differs in side if not differs)
        for side in marked_differences(expected, actual)
    )

    assert first == second
    assert len(first) == row[-1]
