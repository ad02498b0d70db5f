"""The Explorer as a notebook's code meets it. What it shows is tested in tests/browser."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from nlu_batch_widgets.widgets.explorer.underlines import Span, underlined
from tests.widgets.explorer_runs import pizza, shop, with_predictions


@pytest.fixture
def explorer():
    opened = nbw.Explorer(shop())
    yield opened
    opened.close()


def listed(explorer):
    return list(explorer.selection.index)


def test_the_selection_starts_as_the_reports_mistakes(explorer):
    assert listed(explorer) == [1, 5, 4, 7]
    assert list(explorer.selection.columns) == list(explorer.report.cases.columns)


def test_setting_the_threshold_scores_again(explorer):
    explorer.threshold = 0.65

    assert (explorer.report.threshold, explorer.report.summary["tn"]) == (0.65, 2)
    assert listed(explorer) == [1, 3, 4, 7]


def test_a_report_brings_its_settings_unless_others_are_given():
    report = nbw.score(shop(), threshold=0.5, counting="kore")

    changed = nbw.Explorer(report, counting="standard")

    assert nbw.Explorer(report).report is report
    assert (changed.threshold, changed.report.counting) == (0.5, "standard")
    assert nbw.Explorer(report, threshold=0.1).report.threshold == 0.1


def test_every_utterance_is_a_negative_test_of_the_intents_it_does_not_expect(explorer):
    explorer.intent, explorer.section = "Refund", "tn"

    assert listed(explorer) == [0, 6, 5, 4]


def test_an_entity_takes_the_place_of_an_intent():
    explorer = nbw.Explorer(pizza())

    explorer.intent, explorer.entity = "Buy", "Topping"

    assert (explorer.intent, listed(explorer)) == (None, [0])


@pytest.mark.parametrize(
    ("search", "found"), [("PAKET ", [1]), (".*", []), ("\ud83c", [0, 1, 2, 6, 5, 3, 4, 7])]
)
def test_the_search_takes_its_text_literally_in_any_case(explorer, search, found):
    explorer.section, explorer.search = "all", search

    assert listed(explorer) == found


@pytest.mark.parametrize(
    ("where", "found"),
    [
        ({"language": "de"}, [1, 3]),
        ({"language": None}, [6, 5]),
        ({"language": "en", "channel": "web"}, [0, 7]),
        ({"language": "de", "channel": ""}, []),
    ],
)
def test_extra_columns_narrow_the_selection_but_not_the_report(explorer, where, found):
    explorer.section, explorer.where = "all", where

    assert listed(explorer) == found
    assert explorer.report.summary["cases"] == 8


def test_a_column_of_numbers_can_be_filtered_by_number():
    run = shop()
    suite = replace(run.suite, cases=run.suite.cases.assign(priority=[1, 2] * 4))
    explorer = nbw.Explorer(replace(run, suite=suite))

    explorer.where = {"priority": 1}

    assert listed(explorer) == [4]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("threshold", 30, "go from 0 to 1"),
        ("intent", "Trak", "no intent 'Trak'. It has"),
        ("group_by", "tone", "no extra column 'tone'. It has language, channel"),
        ("where", {"language": "fr"}, "No case has 'fr' as its 'language'. There is 'en', 'de'"),
    ],
)
def test_a_bad_choice_says_what_there_is_and_changes_nothing(explorer, name, value, message):
    before = getattr(explorer, name)

    with pytest.raises(ValueError, match=message):
        setattr(explorer, name, value)

    assert (getattr(explorer, name), listed(explorer)) == (before, [1, 5, 4, 7])


@pytest.mark.parametrize("columns", [{"error": "down"}, {"asked": False}, {"confidence": 0.0}])
def test_a_run_with_little_to_show_opens_on_every_tab(columns):
    explorer = nbw.Explorer(with_predictions(shop(), **columns))

    for tab in ("confusions", "intents", "entities", "groups", "quadrants"):
        explorer.tab = tab
        assert listed(explorer) == list(explorer.report.mistakes.index)


def test_a_suite_is_refused_with_what_to_give_instead():
    with pytest.raises(TypeError, match=r"a Run .* or a Report, not a Suite"):
        nbw.Explorer(shop().suite)


def test_a_closed_explorer_says_so(explorer):
    explorer.close()

    with pytest.raises(ValueError, match="closed"):
        _ = explorer.selection


@given(st.text(max_size=12), st.lists(st.tuples(st.integers(0, 12), st.integers(1, 6)), max_size=5))
def test_pieces_join_up_and_each_character_has_a_line_for_each_span_over_it(text, places):
    spans = [Span(start, start + length, "name", "agree") for start, length in places]

    pieces = underlined(text, spans)

    assert "".join(piece["text"] for piece in pieces) == text
    lines = [piece["lines"].count("agree") for piece in pieces for _ in piece["text"]]
    assert lines == [sum(span.start <= place < span.end for span in spans) for place in range(len(text))]
