"""Plain tables that test answers: suites, and recorded runs."""

import io

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.formats.support import messages, pairs, refusal, rows, run_of, suite_of


@pytest.mark.parametrize(
    "name", ["Expected response", "expected_answer", "Answer", "reference", "Reference answer", "response"]
)
def test_the_expected_response_goes_by_the_names_that_people_use(name):
    suite = suite_of(f"query,{name}\nOpen when?,At nine\n")
    assert (rows(suite.cases, "text", "expected_response"), messages(suite)) == (
        [("Open when?", "At nine")],
        "",
    )


RECORD = {
    "text": "Book it",
    "intent": "book",
    "answer": "Booked for 1,200 kr",
    "method": "Compare meaning; Keyword match (any); capability_use",
    "pass score": 0.8,
    "keywords": "booked, 1,200 kr",
    "tools": "calendar, pay",
    "topics": "Booking",
    "source passage": "A room is 1,200 kr.",
    "conversation": 7,
    "source": "chat",
}


@pytest.mark.parametrize(
    "load",
    [
        nbw.load_suite,
        lambda frame: suite_of(frame.to_csv(index=False)),
        lambda frame: suite_of(frame.to_json(orient="records", lines=True)),
        lambda frame: suite_of(frame.to_json(orient="records")),
    ],
)
def test_every_answer_column_stands_beside_an_intent(load):
    (case,) = load(pd.DataFrame([RECORD])).cases.to_dict("records")
    assert case["methods"] == ("compare_meaning:80", "keyword_match:any", "capability_use")
    assert case["keywords"] == ("booked", "1,200 kr")
    assert case["expected_capabilities"] == ("calendar", "pay", "Booking")
    texts = [
        case[name] for name in ("intent", "expected_response", "source_passage", "conversation", "source")
    ]
    assert texts == ["book", "Booked for 1,200 kr", "A room is 1,200 kr.", "7", "chat"]


@pytest.mark.parametrize("ending", ["csv", "json", "jsonl"])
def test_an_intent_suite_stays_one_whatever_else_it_has(tmp_path, ending):
    others = ["source", "keywords", "conversation", "method", "tools", "reference", "response", "context"]
    suite = suite_of(f"question,intent,{','.join(others)}\nhi,greet{',by hand' * len(others)}\n")
    suite.save(tmp_path / f"suite.{ending}")
    for one in (suite, nbw.load_suite(tmp_path / f"suite.{ending}")):
        assert (one.tests_answers, one.extra_columns) == (False, others)


def test_a_column_can_be_named_or_set_aside(tmp_path):
    named = suite_of("text,intent,Svar\nhi,greet,Hei\n", columns={"expected_response": "Svar"})
    assert rows(named.cases, "expected_response") == [("Hei",)]
    aside = suite_of("text,intent,answer\nhi,greet,Hei\n", columns={"expected_response": None})
    with pytest.warns(UserWarning, match="suite answer"):
        aside.save(tmp_path / "suite.csv")
    assert (aside.tests_answers, nbw.load_suite(tmp_path / "suite.csv").tests_answers) == (False, False)


def test_a_category_beside_an_expected_response_is_no_intent():
    suite = suite_of("Question,Category,Expected response\nOpen when?,Hours,At nine\n")
    assert (pairs(suite), suite.extra_columns) == ([("Open when?", None)], ["Category"])


@pytest.mark.parametrize(
    ("method", "score", "methods"),
    [
        ("TextSimilarity", "0.95", ("text_similarity:95",)),
        ("Similarity", "0,57", ("text_similarity:57",)),
        ("Similarity", "8.5E-01", ("text_similarity:85",)),
        ("Semantic meaning", "100%", ("compare_meaning:100",)),
        ("Exact match", "70", ("exact_match",)),
        ("Compare meaning: 0.6 | Similarity", "90", ("compare_meaning:60", "text_similarity:90")),
        ("", "65", ("compare_meaning:65",)),
        ("", "", ()),
    ],
)
def test_methods_and_pass_scores_of_a_case(method, score, methods):
    suite = suite_of(f"text;answer;methods;pass score\nhi;Hello;{method};{score}\n")
    assert suite.cases["methods"][0] == methods


@pytest.mark.parametrize(
    ("method", "score", "cause"),
    [
        ("Vibes", "", "there is no test method 'Vibes'"),
        ("Similarity", "170", "a pass score goes from 0 to 100"),
        ("Similarity", "high", "a pass score goes from 0 to 100"),
    ],
)
def test_a_method_that_cannot_be_used_names_its_row(method, score, cause):
    content = f"text,answer,method,pass score\nhi,Hello,,\nbye,Bye,{method},{score}\n"
    assert f"Row 3 ('bye'): {cause}" in refusal(content)


def test_a_last_question_about_a_total_is_a_case():
    assert len(suite_of("question,answer\nHow many?,7\nTotal,42\n")) == 2


def test_a_missing_input_is_a_warning_on_its_row():
    suite = suite_of("text,answer,method\na,,Exact match\nb,,General quality\nc,yes,Capability use\n")
    assert rows(suite.problems, "row", "severity") == [(2, "warning"), (4, "warning")]
    assert "Capability use needs expected capabilities" in messages(suite)


def test_a_conversation_stops_at_a_turn_that_is_left_out():
    content = "conversation,text,answer\n1,a,x\n1,,x\n2,b,x\n1,c,x\n"
    suite = suite_of(content, skip_invalid=True)
    assert suite.cases["text"].tolist() == ["a", "b"]
    assert "Row 5 ('c'): it continues the conversation of row 3" in messages(suite)


@pytest.mark.parametrize(
    "names",
    [
        "expected_response,response",
        "Expected answer,Actual answer",
        "Expected answer,Answer",
        "Expected answer,Actual",
        "answer,response",
        "answer,bot answer",
        "reference,answer",
        "ground_truth,answer",
    ],
)
def test_the_bots_answer_is_told_from_the_expected_one(names):
    run = run_of(f"question,{names}\nOpen when?,At nine,At ten\n")
    assert rows(run.suite.cases, "intent", "expected_response") == [(None, "At nine")]
    assert rows(run.predictions, "intent", "response") == [(None, "At ten")]


def test_recorded_answers_join_a_suite_and_say_what_they_used():
    suite = suite_of("question,answer,tools\nOpen when?,At nine,hours\n")
    run = run_of('question,answer,tools\nOpen when?,At ten,"search, hours"\n', suite=suite)
    assert rows(run.predictions, "response", "capabilities") == [("At ten", ("search", "hours"))]
    assert run.suite.tests_the_same(suite)


def test_a_table_with_only_expected_answers_is_no_run():
    assert "looks like the bot's response" in refusal("question,expected answer\nhi,Hello\n", run_of)
    with pytest.raises(nbw.SuiteError, match="no column"):
        nbw.load_run(io.StringIO("question,answer\nhi,Hello\n"))


def test_the_response_of_an_intent_run_is_no_test_of_answers():
    run = run_of("question,expected,predicted,response\nhi,greet,greet,Hello\n")
    assert (run.suite.tests_answers, pairs(run.suite)) == (False, [("hi", "greet")])


@pytest.mark.parametrize("name", ["ground_truth", "expected"])
def test_a_bare_truth_is_an_answer_if_it_holds_sentences_and_else_an_intent(name):
    answers = suite_of(f"question,{name}\nOpen when?,We open at nine.\n")
    assert rows(answers.cases, "intent", "expected_response") == [(None, "We open at nine.")]
    assert not suite_of(f"question,{name}\na,faq.hours\nb,When do you open?\n").tests_answers


def test_a_methods_short_name_is_read_but_makes_no_intent_suite_test_answers():
    suite = suite_of("question,expected answer,method\nhi,Hello,exact\n")
    assert suite.cases["methods"].tolist() == [("exact_match",)]
    assert not suite_of("text,intent,method\nhi,greet,keyword\n").tests_answers


def test_turns_that_are_numbered_out_of_order_are_pointed_out():
    suite = suite_of("conversation,turn,question,answer\n1,2,b,x\n2,1,c,x\n1,1,a,x\n")
    assert suite.problems["row"].tolist() == [4] and "Sort the rows" in messages(suite)
