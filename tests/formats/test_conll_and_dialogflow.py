import pytest

import nlu_batch_widgets as nbw
from tests.formats.support import covered, messages, pairs, refusal, rows, run_of, suite_of

XSID = "# text = Isn't it tea-time?\n# slots: 0:2:wrong\n" + "".join(
    f"{number}\t{token}\task\t{tag}\n"
    for number, (token, tag) in enumerate(
        [
            ("Is", "O"),
            ("n't", "O"),
            ("it", "O"),
            ("tea", "B-time"),
            ("-", "I-time"),
            ("time", "I-time"),
            ("?", "O"),
        ],
        1,
    )
)


def test_tokens_are_aligned_to_the_text_and_the_tags_are_what_counts():
    suite = suite_of(XSID)
    assert (pairs(suite), covered(suite)) == ([("Isn't it tea-time?", "ask")], [("time", "tea-time")])


@pytest.mark.parametrize(
    "tags", ["B-x I-x B-x O B-y", "I-x I-x B-x O I-y", "B-x E-x S-x O S-y", "B-x L-x U-x O U-y"]
)
def test_two_columns_in_each_tagging_scheme(tags):
    lines = [f"{token} {tag}\n" for token, tag in zip(["a", "b", "c", "#", "d"], tags.split(), strict=True)]
    suite = suite_of("-DOCSTART- O\n\n" + "".join(lines) + "\nbye O\n")
    assert pairs(suite) == [("a b c # d", None), ("bye", None)]
    assert covered(suite) == [("x", "a b"), ("x", "c"), ("y", "d")]


def test_tokens_that_are_not_the_texts_replace_it_with_a_warning():
    suite = suite_of("# text = something else\n# intent = a\na\tO\ntea\tB-drink\n")
    assert (pairs(suite), covered(suite)) == ([("a tea", "a")], [("drink", "tea")])
    assert "Line 1" in messages(suite)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (XSID[: XSID.index("6\t")], "tokens stop before the text does"),
        (XSID[: XSID.index("\tI-time")], "line 7, '5\\t-\\task', is not like the others"),
        (XSID + "\n# text = more\n", "Line 11 ('more'): it has no tokens"),
    ],
)
def test_a_conll_file_that_was_cut_off_says_where(content, cause):
    assert cause in refusal(content)


SHEET = """flow_display_name,utterance,page_display_name,expected_intent,expected_parameters
Start,hello,START_PAGE,NO_MATCH,
Dates,1 May,Ask,-,"{'date':
{ ""day"": 1 }, 'said': '1 May'}}"
"""


def test_parameters_are_values_to_check_and_a_dash_is_no_label():
    suite = suite_of(SHEET)
    assert rows(suite.cases, "intent", "page_display_name", "fully_labelled") == [
        ("NO_MATCH", "START_PAGE", False),
        (None, "Ask", False),
    ]
    assert rows(suite.entities, "name", "start", "value", "syntax") == [
        ("date", None, '{"day": 1}', "json"),
        ("said", None, "1 May", "text"),
    ]


def test_a_parameter_cell_that_makes_no_sense_names_its_row():
    assert "Row 4 ('x'): expected_parameters is 'day 1'" in refusal(SHEET + "Dates,x,Ask,-,day 1\n")


def test_a_sheet_with_what_was_detected_is_a_run():
    run = run_of(
        "flow_display_name,utterance,expected_intent,expected_parameters,detected_intent,detected_parameters\n"
        "Start,a tea,order,{'drink': 'tea'},order,{'drink': 'Tea'}\nStart,hi,greet,,NO_MATCH,\n"
    )
    summary = nbw.score(run).summary
    assert (summary["tp"], summary["fn"], summary["entity_success"]) == (1, 1, 1)
