import datetime
import io
import zipfile

import openpyxl
import pytest

from tests.formats.support import pairs, refusal, rows, run_of, suite_of

CASES = [["text", "intent"], ["hi", "greet"]]


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    change(book)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_a_sheet_with_a_title_margins_and_typed_cells():
    lines = [
        [],
        [None, "March tests"],
        [None, "Utterance", "Expected intent", "Added"],
        [None, 42, 7, datetime.date(2027, 3, 1)],
        [],
        [None, "007", "None", True],
        [None, None, "lost"],
    ]
    suite = suite_of(workbook(Notes=[["Read me"], ["Example"]], Tests=lines), skip_invalid=True)
    assert suite.format == "excel"
    assert rows(suite.cases, "text", "intent", "Added") == [
        ("42", "7", "2027-03-01"),
        ("007", "None", "TRUE"),
    ]
    assert suite.problems["row"].tolist() == [7]


def test_a_merged_intent_cell_labels_all_its_rows():
    content = workbook(lambda book: book["Tests"].merge_cells("B2:B3"), Tests=[*CASES, ["hello"]])
    assert pairs(suite_of(content)) == [("hi", "greet"), ("hello", "greet")]


def test_several_sheets_of_cases_are_not_guessed_between():
    content = workbook(Train=CASES, Test=[CASES[0], ["bye", "leave"]])
    assert "2 sheets with cases: 'Train', 'Test'" in refusal(content)
    assert pairs(suite_of(content, sheet="test")) == [("bye", "leave")]
    assert "has no sheet 'Dev'" in refusal(content, sheet="Dev")


def test_kores_columns_and_recorded_predictions_work_in_a_workbook():
    kore = [["input", "intent", "entityName", "entityValue"], ["two teas", "A | B", "Count", 2]]
    assert rows(suite_of(workbook(Suite=kore)).entities, "name", "value") == [("Count", "2")]
    results = [["text", "expected", "predicted", "confidence"], ["hi", "a", "b", 1e-07]]
    assert rows(run_of(workbook(Run=results)).predictions, "intent", "confidence") == [("b", 1e-07)]


def zipped(name, blocks):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w") as member,
    ):
        member.writelines(blocks)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: workbook(Tests=CASES)[:-100], "damaged or cut off"),
        (lambda: workbook(Empty=[]), "is empty"),
        (lambda: workbook(Tests=[["Ref", "Wording"], [1, "hi"]]), "found: 'Ref', 'Wording'"),
        (lambda: zipped("ppt/presentation.xml", [b"<a/>"]), "can't be read as a workbook"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(900), "can't be read as a workbook"),
        (lambda: zipped("xl/sharedStrings.xml", [bytes(2**20)] * 1025), "unpacks to more than"),
        (
            lambda: workbook(lambda book: book["Tests"].cell(1_048_576, 16_384, "x"), Tests=CASES),
            "Ctrl+End",
        ),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, cause):
    assert cause in refusal(content())
