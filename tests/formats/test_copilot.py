"""Copilot Studio's test sets and results."""

import csv
import io
import json

import pandas as pd
import pytest
from click.testing import CliRunner

import nlu_batch_widgets as nbw
from nlu_batch_widgets.cli import main
from nlu_batch_widgets.exhibits import exhibit_keys, exhibits
from tests.formats.support import messages, refusal, rows, run_of, suite_of


def test_public_files_give_their_published_counts(data):
    with (data / "formats" / "expected.csv").open(encoding="utf-8", newline="") as file:
        listed = [row for row in csv.DictReader(file) if row["file"].startswith("copilot/")]
    suites = {row["file"][8:-4]: nbw.load_suite(data / "formats" / row["file"]) for row in listed}
    assert [(suite.format, str(len(suite))) for suite in suites.values()] == [
        (row["format"], row["cases"]) for row in listed
    ]
    assert set(suites["prompt-workday"].cases["methods"]) == {("compare_meaning:70",)}
    assert messages(suites["prompt-extra-columns-it"]).count("needs an expected response") == 82
    assert suites["conversation-template"].cases["conversation"].value_counts(sort=False).tolist() == [
        5,
        3,
        4,
    ]


@pytest.mark.parametrize(
    "header",
    [
        "Prompt,Expected response ,Test Method Type,Passing Score",
        "Question,Expected response,Testing method,Pass score",
        "question,expectedResponse,testMethodType,passingScore",
    ],
)
@pytest.mark.parametrize("kind", ["csv", "txt", "xlsx"])
def test_each_header_is_read_from_each_kind_of_file(tmp_path, header, kind):
    table = [
        ["# Test set name: Hours", "", "", ""],
        header.split(","),
        ["Open when?", "At nine", "CompareMeaning", 0.8],
    ]
    path = tmp_path / f"set.{kind}"
    if kind == "xlsx":
        pd.DataFrame(table).to_excel(path, header=False, index=False, engine="xlsxwriter")
    else:
        path.write_text("".join(",".join(map(str, row)) + "\r\r\n" for row in table), "utf-8-sig", newline="")
    suite = nbw.load_suite(path)
    assert (suite.format, suite.name) == ("copilot-csv", "Hours")
    assert rows(suite.cases, "text", "expected_response", "methods") == [
        ("Open when?", "At nine", ("compare_meaning:80",))
    ]


@pytest.mark.parametrize("form", ['"{}"', "{}", "{},,,"])
def test_comments_give_the_sets_name_and_methods(form):
    comments = [
        "# Test set name: Hours, prices",
        "#",
        "# - question, answer",
        "# Test methods: Similarity, ExactMatch",
    ]
    body = "question,expectedResponse,passingScore\nOpen when?,At nine,\n# of rooms?,Ten,90\n"
    suite = suite_of("\ufeff" + "".join(form.format(line) + "\n" for line in comments) + body)
    assert (suite.name, suite.methods) == ("Hours, prices", ("text_similarity", "exact_match"))
    assert rows(suite.cases, "text", "methods") == [
        ("Open when?", ()),
        ("# of rooms?", ("text_similarity:90", "exact_match")),
    ]


def test_a_comment_can_give_the_sets_pass_score():
    body = "Question,Expected response\nhi,Hello\n"
    assert suite_of(f"# Test methods: Similarity\n# Pass score: 0.9\n{body}").methods == (
        "text_similarity:90",
    )
    assert suite_of(f"# Passing score: 60\n{body}").cases["methods"][0] == ("compare_meaning:60",)
    assert "row 2. There is no test method 'Vibes'" in refusal(f"#\n# Test methods: Vibes\n{body}")


def test_partial_match_looks_for_the_whole_phrase():
    suite = suite_of('question,expectedResponse,testMethodType\nhi,"Hello, you",PartialMatch\n')
    assert rows(suite.cases, "methods", "keywords") == [(("keyword_match",), ("Hello, you",))]


def test_a_question_with_an_intent_is_a_plain_table():
    suite = suite_of("Question,Intent,Expected response\nhi,greet,Hello\n")
    assert (suite.format, rows(suite.cases, "intent", "expected_response")) == ("table", [("greet", "Hello")])


CONVERSATIONS = "conversationNumber,question,response\r\n1,Hi,Hello\r\n1,Open when?,\r\n2,Bye,Bye\r\n"


def test_the_conversation_template_gets_general_quality_and_is_no_run():
    suite = suite_of(CONVERSATIONS)
    assert (suite.format, suite.methods) == ("copilot-conversation-csv", ("general_quality",))
    assert (suite.earlier_turns(), messages(suite)) == ({1: [0]}, "")
    assert "Row 3 ('Open when?'): it has no conversation" in messages(
        suite_of(CONVERSATIONS.replace("1,Open", ",Open"))
    )
    assert "no predictions in it" in refusal(CONVERSATIONS, run_of)


RESULTS = (
    "question,expectedResponse,actualResponse,Credits used,testMethodType_1,result_1,passingScore_1,"
    "explanation_1,testMethodType_2,result_2,passingScore_2,explanation_2\n"
    "Open when?,At nine,Hours:\\n- ten,2,CompareMeaning,Fail,0.95,50/100 - Another hour.,"
    "Answer quality,Pass,,\n"
    "Saved where?,,In C:\\new\\notes,1,CompareMeaning,Invalid,,No expected response.,,,,\n"
    "Price?,Ten,,0,CompareMeaning,Error,,Timed out.,,,,\n"
)


def applies(run):
    return (run.judgements["key"] == exhibit_keys(exhibits(run, run.judgements))).tolist()


def test_a_results_export_is_a_run_with_the_vendors_verdicts():
    run = run_of(RESULTS)
    assert (run.suite.format, run.suite.extra_columns) == ("copilot-results", ["Credits used"])
    assert run.suite.cases["methods"][0] == ("compare_meaning:95", "general_quality")
    assert rows(run.predictions, "response", "error") == [
        ("Hours:\n- ten", None),
        ("In C:\\new\\notes", None),
        (None, "Timed out."),
    ]
    assert rows(run.judgements, "case", "method", "verdict", "score", "reason", "error") == [
        (0, "compare_meaning", "fail", 50, "Another hour.", None),
        (0, "general_quality", "pass", None, None, None),
        (1, "compare_meaning", "invalid", None, "No expected response.", None),
        (2, "compare_meaning", None, None, None, "Timed out."),
    ]
    assert (set(run.judgements["judge"]), applies(run)) == ({"Copilot Studio"}, [True] * 4)
    assert suite_of(RESULTS).tests_the_same(run.suite)


def test_results_join_a_suite_and_a_corrected_expectation_makes_a_verdict_stale():
    content = "Question,Expected response,Source passage\nPrice?,Ten ,\nSaved where?,,\nOpen when?,{},Nine.\n"
    run = run_of(RESULTS, suite=suite_of(content.format("At nine")))
    assert (run.judgements["case"].tolist(), applies(run)) == ([0, 1, 2, 2], [True] * 4)
    assert run.suite.cases["methods"][2] == ("compare_meaning:95", "general_quality")
    assert applies(run_of(RESULTS, suite=suite_of(content.format("At ten")))) == [True, True, False, True]


def test_a_saved_run_keeps_its_judgements_under_another_order_of_its_suite(tmp_path):
    run = run_of(RESULTS)
    for name in ("run.nlurun", "run.csv"):
        run.save(tmp_path / name)
        again = nbw.load_run(tmp_path / name, suite=run.suite.take([2, 0, 1]))
        assert (again.judgements["case"].tolist(), applies(again)) == ([0, 1, 1, 2], [True] * 4)


def test_an_unknown_result_names_its_row():
    assert "Row 4 ('Price?'): the result is 'Maybe'" in refusal(RESULTS.replace("Error", "Maybe"), run_of)


@pytest.mark.parametrize(
    "content",
    [
        "Question,Expected response,Testing method\r\nOpen when?,At nine,Similarity\r\n"
        "Hi,,General quality\r\n",
        CONVERSATIONS,
    ],
)
def test_a_set_is_written_as_the_vendor_lays_it_out(tmp_path, content):
    assert not len(suite_of(content).save(tmp_path / "set.txt", "copilot"))
    assert (tmp_path / "set.txt").read_bytes().decode("utf-8-sig") == content


def test_pass_scores_and_keywords_are_written(tmp_path):
    suite = suite_of('text,answer,keywords,pass score\na,Hello,,80\nb,,"high priority,",\nc,,x{or}y z,\n')
    with pytest.warns(UserWarning, match="older template"):
        suite.save(tmp_path / "set.csv", "copilot")
    assert list(csv.reader(io.StringIO((tmp_path / "set.csv").read_text("utf-8-sig")))) == [
        ["question", "expectedResponse", "testMethodType", "passingScore"],
        ["a", "Hello", "CompareMeaning", "80"],
        ["b", '"high priority"', "KeywordMatch", ""],
        ["c", "x{or}y, z", "KeywordMatch", ""],
    ]


@pytest.mark.parametrize(
    ("content", "loss"),
    [
        ("text,answer\n" + "a,b\n" * 101, "101 cases, and Copilot Studio takes 100"),
        (f"text,answer\n{'a' * 1001},b\n", "Copilot Studio takes 1,000"),
        ("text,intent\na,b\n", "no place for intents"),
        ("text,answer,keywords\na,b,c\n", "tested by Compare meaning, Keyword match"),
        ("text,tools\na,b\n", "tested by Capability use"),
        ("text,answer,method\na,b,keyword_match:any\n", "any one keyword"),
        ("text,source passage,method\na,b,General quality\n", "source passage"),
        ("conversation,text,answer\n1,a,b\n1,c,d\n", "only General quality"),
        ("conversation,text\n" + "1,a\n" * 9, "9 turns, and Copilot Studio takes 8"),
        ("conversation,text\n" + "".join(f"{n},a\n" * 2 for n in range(51)), "51 conversations"),
        (f"conversation,text\n1,a\n1,{'b' * 501}\n", "Copilot Studio takes 500"),
    ],
    ids=lambda value: value[:30],
)
def test_check_lists_what_the_vendor_cannot_import(tmp_path, content, loss):
    (tmp_path / "set.csv").write_text(content)
    result = CliRunner().invoke(main, ["check", str(tmp_path / "set.csv"), "--for", "copilot"])
    assert result.exit_code == 1
    assert loss in result.output


def test_check_counts_the_methods_and_shows_a_missing_input(tmp_path):
    (tmp_path / "set.csv").write_text("Question,Expected response,Testing method\na,,Exact match\nb,c,\n")
    result = CliRunner().invoke(main, ["check", str(tmp_path / "set.csv"), "--for", "copilot", "--json"])
    found = json.loads(result.output)
    assert (result.exit_code, found["methods"]) == (0, {"exact_match": 1, "compare_meaning": 1})
    assert [(problem["row"], problem["severity"]) for problem in found["problems"]] == [(2, "warning")]


@pytest.mark.parametrize("format", ["kore-json", "kore-csv", "luis", "clu", "clu-utterances", "rasa"])
def test_other_vendors_say_that_answers_are_lost(tmp_path, format):
    suite = suite_of("text,intent,answer,conversation\na,x,b,1\nc,y,,1\n")
    with pytest.raises(nbw.SuiteError, match=r"Case 1 .* test of its answer.*\n.*Case 2 .* a conversation"):
        suite.save(tmp_path / "suite", format)
