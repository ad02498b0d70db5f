import io

import openpyxl
import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.exports import results_csv
from tests.exports.test_reports import kore_csv
from tests.scoring.answer_runs import answers, with_judgements


@pytest.fixture(scope="module")
def report():
    run = answers(
        ["Five days.", "=1+1", None, "Soon."],
        "Five days.",
        said={"error": [None, None, "timed out", None]},
        methods=("exact_match", "compare_meaning:60"),
        **{"method state: mine": [*"abcd"]},
    )
    run.profile = "guest"
    return nbw.score(
        with_judgements(run, "compare_meaning", "<b>j</b>", score=[100, 10], reason=["Same.", "@no"])
    )


def test_the_summary_has_a_row_a_method_and_names_the_judge(report):
    lines = [" ".join(line.split()) for line in repr(report).splitlines()]
    assert lines[:2] == [
        "suite as guest: success with warning",
        "4 cases, 1 error, 1 invalid, judged by <b>j</b>",
    ]
    assert {"Exact match 25.0% 1 2 1 0 – –", "Compare meaning 25.0% 1 1 1 1 55.0 60", "1 timed out"} <= set(
        lines
    )
    assert any(line.startswith("1 Not judged.") for line in lines)
    assert "judged by &lt;b&gt;j" in report._repr_html_()


def test_the_summary_shows_the_answers_that_failed_and_doubts_a_pass_by_shared_words(tmp_path):
    said = ["We open at noon.", *["<b>No</b>\nidea\x1b[2J"] * 9]
    table = pd.DataFrame(
        {"text": list("abcdefghij"), "expected_response": "We open at nine.", "response": said}
    )
    report = nbw.score(nbw.load_run(table), methods="similarity")
    text = " ".join(repr(report).split())
    assert "Failed answers, the first 8 of 9 asked b expected We open at nine. answer <b>No</b> idea" in text
    assert "\x1b" not in text
    assert "&lt;b&gt;No" in report._repr_html_()
    assert "Text similarity passed 1 answer with other words" in text
    report.save(tmp_path / "report.html")
    assert "Text similarity passed 1 answer" in (tmp_path / "report.html").read_text("utf-8")
    assert "other words" not in repr(report.with_pass_scores({"similarity": 100}))


def test_the_workbook_puts_the_expected_answer_beside_the_actual_one(report, tmp_path):
    report.save(tmp_path / "report.xlsx")
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert list(book["Mistakes"].values)[1][:4] == ("question 1", "Five days.", "=1+1", "failed")
    checks = list(book["Answers"].values)
    assert len(checks) == 9
    assert checks[4][2:9] == ("=1+1", "compare_meaning", "fail", 10, 60, "@no", "<b>j</b>")
    assert [row[1] for row in book["Methods"].values] == ["title", "Exact match", "Compare meaning"]
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


def test_the_csv_files_carry_each_methods_state_and_reason(report, tmp_path):
    summary, rows = kore_csv(report, tmp_path)
    assert summary["Methods"] == "Exact match: 1 of 4 passed; Compare meaning: 1 of 4 passed"
    assert [row["method state: compare_meaning"] for row in rows] == ["pass", "fail", "error", "invalid"]
    assert (rows[1]["response"], rows[1]["method reason: compare_meaning"]) == ("'=1+1", "'@no")
    chosen = pd.read_csv(io.BytesIO(results_csv(report, [1, 0])))
    assert chosen["method score: compare_meaning"].tolist() == [10, 100]


@pytest.mark.parametrize("name", ["report.csv", "report.xlsx", "results.csv"])
def test_a_report_of_answers_reads_back_and_scores_the_same(report, tmp_path, name):
    if name == "results.csv":
        (tmp_path / name).write_bytes(results_csv(report))
    else:
        report.save(tmp_path / name)
    run = nbw.load_run(tmp_path / name)
    assert run.suite.extra_columns == ["suite method state: mine"]
    pd.testing.assert_frame_equal(nbw.score(run).answers, report.answers)
