import io
import json

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.formats import inspect_file

ODD = "Ref,Wording,Goal\n1,hello,greet\n2,hello,greet\n3,two teas,order\n"


def inspected(content, **options):
    return inspect_file(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def test_unfamiliar_columns_come_with_samples_and_can_then_be_named():
    found = inspected(ODD)

    assert (found.suite, found.error.reason) == (None, "columns")
    assert found.columns == [
        ("Ref", None, ("1", "2", "3")),
        ("Wording", None, ("hello", "two teas")),
        ("Goal", None, ("greet", "order")),
    ]
    found = inspected(ODD, columns={"text": "Wording", "intent": "Goal"})
    assert [column.role for column in found.columns] == [None, "text", "intent"]
    assert (found.format, found.error, len(found.suite)) == ("table", None, 3)


@pytest.mark.parametrize(
    "content",
    ["Our tests\n\nUtterance;Label\nhi;greet\n", '[{"Utterance": "hi", "Label": "greet"}]'],
    ids=["under a title", "JSON"],
)
def test_the_roles_found_are_told(content):
    assert inspected(content).columns == [("Utterance", "text", ("hi",)), ("Label", "intent", ("greet",))]


def test_a_file_that_is_no_table_has_no_columns(samples):
    assert inspect_file(samples / "luis_inclusive_ends.json").columns == []
    assert inspected("# Greet\n- hello, you\n").columns == []


def test_a_workbook_tells_its_sheets():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        for name in ("May", "June"):
            pd.DataFrame({"text": [name], "intent": "month"}).to_excel(book, sheet_name=name, index=False)

    found = inspected(file.getvalue())
    assert (found.error.reason, found.sheets, found.sheet) == ("sheet", ["May", "June"], None)
    found = inspected(file.getvalue(), sheet="June")
    assert (found.sheet, found.columns[0]) == ("June", ("text", "text", ("June",)))


@pytest.mark.parametrize(
    ("header", "has_results"),
    [
        ("text,intent,predicted", True),
        ("text,expected,intent", True),
        ("question,expected_response,response", True),
        ("question,bot_response,note", True),
        ("question,response,note", False),
        ("text,intent,bot_response", False),
        ("text,intent,score", False),
    ],
)
def test_results_are_told_from_cases(header, has_results):
    found = inspected(f"{header}\nhi,greet,greet\n")

    assert (found.error, found.has_results, found.run is not None) == (None, has_results, has_results)


def test_good_rows_are_read_and_bad_ones_listed_by_their_line():
    found = inspected("\n\n".join(json.dumps({"utterance": text, "label": "a"}) for text in ("hi", "")))

    assert (len(found.suite), found.problems[["row", "severity"]].to_numpy().tolist()) == (1, [[3, "error"]])


def test_joined_results_list_none_of_their_suites_problems():
    suite = nbw.load_suite(io.StringIO("text,intent\nhi,greet\n,lost\n"), skip_invalid=True)

    found = inspected("text,predicted\nhi,thank\n", suite=suite)

    assert (list(found.run.predictions["intent"]), len(found.problems)) == (["thank"], 0)


@pytest.mark.parametrize(
    ("content", "results", "reason"),
    [
        (ODD, False, "columns"),
        ("text,utterance\nhi,ho\n", False, "columns"),
        ("text,intent,said\nhello,greet,greet\n", True, "columns"),
        ("text,expected,predicted,error\nhi,a,b,true\nho,a,a,false\n", True, "columns"),
        ("conversationNumber,question,response\n1,hi,ho\n", True, "columns"),
        ("text,intent\n今日の天気はどうですか,a\n".encode("shift_jis"), False, "encoding"),
        (b"PAR1\x15", False, "format"),
        (
            '[{"text": "a", "intent": "b", "entities": [{"entityType": "c", "matchText": "a"}]}]',
            True,
            "suite",
        ),
    ],
)
def test_an_error_has_words_for_someone_with_no_arguments_or_flags(content, results, reason):
    error = inspected(content, results=results).error

    assert error.reason == reason
    assert not any(sign in error.in_words for sign in ("--", "=", "pandas"))
    assert any(sign in str(error) for sign in ("--", "=", "pandas"))


def test_real_files_are_read_as_the_loaders_read_them(data):
    with_results = set()
    for path in (data / "formats").glob("*/*"):
        if (found := inspect_file(path)).error:
            with pytest.raises(nbw.SuiteError):
                nbw.load_suite(path, skip_invalid=True)
        elif found.run:
            with_results.add(path.name)
        else:
            assert found.suite.tests_the_same(nbw.load_suite(path, skip_invalid=True)), path.name
    assert with_results == {"calendar-test-results.lu", "music-metadata.json"}
