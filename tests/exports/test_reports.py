import csv

import openpyxl
import pytest
from hypothesis import given, settings

import nlu_batch_widgets as nbw
from tests.formats.strategies import assert_same_results, runs
from tests.formats.support import suite_of

FORMULAS = ["=1+1", "+44 20 7946 0000", "-2+3", "@SUM(A1)", "{=1+1}", "https://example.com"]


def kore_csv(report, tmp_path):
    report.save(tmp_path / "report.csv")
    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        lines = list(csv.reader(file))
    gap = lines.index([])
    return dict(lines[:gap]), [dict(zip(lines[gap + 1], line, strict=True)) for line in lines[gap + 2 :]]


def test_the_csv_has_kores_summary_and_leaves_blank_what_is_unknown(samples, tmp_path):
    report = nbw.score(nbw.load_run(samples / "ten_predictions.csv"), counting="kore", threshold=0.1)
    summary, utterances = kore_csv(report, tmp_path)
    assert [summary[name] for name in ("Utterance Count", "TP", "TN", "FP", "FN")] == [
        "10",
        "6",
        "1",
        "2",
        "1",
    ]
    assert (summary["Success/Failure Ratio"], summary["minThreshold"]) == ("7 passed / 3 failed", "0.1")
    assert {summary[name] for name in ("Bot Name", "Run Type", "Last Tested", "wordCoverage")} == {""}
    assert [row["Result Type"] for row in utterances] == [*["TP"] * 6, "FP", "FP", "FN", "TN"]
    assert [
        utterances[6][name] for name in ("Expected Intent", "Matched Intent", "Matched Intent Score")
    ] == [
        "Transfer Funds",
        "Pay Bill",
        "0.72",
    ]


def test_the_csv_has_a_row_an_entity_and_the_services_own_reasons(samples, tmp_path):
    reply = nbw.Prediction(
        ranking={"Transfer Funds": 90, "Pay Bill": 40},
        entities=[nbw.Entity("Payee", value="tenant"), nbw.Entity("Amount", value="75 EUR")],
        details={
            "Transfer Funds": {"state": "published", "scores": {"FM": 7, "ML": 0.5}},
            "Pay Bill": {"scores": {"ML": 0.25}},
            "Show Balance": {"eliminated": "verbMatchOnly"},
        },
    )
    run = nbw.run_suite(nbw.load_suite(samples / "kore_suite.csv"), lambda text: reply)
    first, second, *later = kore_csv(nbw.score(run), tmp_path)[1]
    entity = ("Utterance", "Entity Name", "Expected EntityValue", "Matched EntityValue", "Entity Result")
    assert [first[name] for name in entity[1:]] == ["Amount", "75 EUR", "75 EUR", "True"]
    assert [second[name] for name in entity] == ["", "Payee", "landlord", "tenant", "False"]
    assert (first["Expected Entity Order"], first["Actual Entity Order"]) == ("Amount>Payee", "Payee>Amount")
    assert [first[f"Matched Intent {engine} Score"] for engine in ("FM", "ML", "KG")] == ["7", "0.5", ""]
    assert first["Task State"] == "published"
    lost = {row["Expected Intent"]: row for row in later}
    assert lost["Show Balance"]["Elimination Info"] == "verbMatchOnly"
    assert lost["Show Balance"]["Parent Intent"] == "Transfer Funds"
    either = lost["Pay Bill | Setup Auto Pay"]
    assert (either["Expected Intent Score"], either["Elimination Info"]) == ("40", "ML: 0.25")
    assert "trait: Statement||Issue" in lost


def test_the_workbook_has_the_summary_the_tables_and_the_mistakes(samples, tmp_path):
    nbw.score(nbw.load_run(samples / "ten_predictions.csv")).save(tmp_path / "report.xlsx")
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert book.sheetnames == ["Summary", "Intents", "Entities", "Confusions", "Mistakes", "Cases"]
    summary = dict(book["Summary"].values)
    assert (summary["accuracy"], summary["fn"], summary["entity_f1"]) == (0.7, 3, "–")
    mistakes = [row[0] for row in book["Mistakes"].values]
    assert mistakes == ["text", "pay my brother back", "how much do I owe on the bill", "am I broke"]


def test_no_report_holds_a_formula_or_a_link(tmp_path):
    suite = suite_of("text,intent,=column\n" + "".join(f"{text},{text},{text}\n" for text in FORMULAS))
    run = nbw.run_suite(suite, lambda text: nbw.Prediction("=2", entities=[nbw.Entity("=3", value="=4")]))
    run.suite.name = run.target = run.notes = "=5"
    summary, utterances = kore_csv(nbw.score(run), tmp_path)
    cells = [*summary.values(), *utterances[0], *(cell for row in utterances for cell in row.values())]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]

    nbw.score(run).save(tmp_path / "report.xlsx")
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert not [
        cell for sheet in book for row in sheet for cell in row if cell.data_type == "f" or cell.hyperlink
    ]
    assert [row[0] for row in book["Mistakes"].values][1:] == FORMULAS


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@settings(max_examples=15)
@given(run=runs())
def test_any_report_reads_back_as_its_whole_run(tmp_path, ending, run):
    nbw.score(run, threshold=0.5).save(tmp_path / f"report.{ending}")
    assert_same_results(nbw.load_run(tmp_path / f"report.{ending}"), run, exact=ending == "csv")


def test_a_partial_run_and_an_unknown_ending_are_refused(samples, tmp_path):
    run = nbw.load_run(samples / "ten_predictions.csv")
    with pytest.raises(nbw.SuiteError, match=r"\.csv, \.xlsx"):
        nbw.score(run).save(tmp_path / "report.doc")
    run.predictions.loc[9, "asked"] = False
    with pytest.raises(nbw.SuiteError, match="9 of 10 cases"):
        nbw.score(run).save(tmp_path / "report.csv")
    assert list(tmp_path.iterdir()) == []
