from dataclasses import replace
from html.parser import HTMLParser

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.scoring.support import recorded, spans


class Page(HTMLParser):
    def __init__(self, report):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(report._repr_html_())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data.strip())


def lines(report):
    return [" ".join(line.split()) for line in repr(report).splitlines()]


def named_throughout(text):
    """Return a report whose suite, target, intent, entity and error all bear this text."""
    labels = pd.DataFrame({"case": [0], "name": text, "start": 0, "end": 2})
    suite = nbw.Suite(pd.DataFrame({"text": ["hi", "ho"], "intent": text}), labels, name=text)
    return nbw.score(
        nbw.Run(suite, pd.DataFrame({"intent": ["B", None], "error": [None, text]}), target=text)
    )


def test_text_and_html_show_the_figures_and_the_settings(samples):
    report = nbw.score(nbw.load_run(samples / "ten_predictions.csv"), counting="kore")

    settings = "10 cases, 0 errors, no threshold, kore counting"
    shown = {
        settings,
        "Accuracy 70.0% (95%: 39.7% to 89.2%)",
        "TP, TN, FP, FN 6 / 1 / 2 / 1",
        "Transfer Funds Pay Bill 1",
    }
    assert set(lines(report)) >= shown
    assert set(Page(report).texts) >= {settings, "70.0%", "0.800"}
    assert "Entity" not in repr(report)


def test_an_undefined_figure_is_a_dash():
    assert {"Precision –", "Out-of-scope recall –", "A 1 – 0.000 0.000"} <= set(
        lines(nbw.score(recorded([("A", "")])))
    )


def test_errors_a_partial_run_and_an_unused_threshold_are_named():
    rows = [("A", "A", True), ("A", "", True, "429 Too Many Requests"), ("A", "", False)]

    shown = lines(nbw.score(recorded(rows, ("expected", "predicted", "asked", "error")), threshold=0.5))

    assert shown[0].endswith(": partial")
    assert (
        shown[1]
        == "2 of 3 cases, 1 error, threshold 0.5 (unused: the run has no confidences), standard counting"
    )
    assert shown[-1] == "1 429 Too Many Requests"


def test_unjudged_predictions_stand_beside_entity_precision():
    report = spans("to Oslo", [("city", 3, 7)], [("city", 3, 7), ("word", 0, 2)])

    assert "Entity precision 1.000 (1 prediction not judged)" in " ".join(lines(report))


@pytest.mark.parametrize(
    "text", ["<img src=x onerror=alert(1)>", "</td><script>alert(1)</script>", "&lt;i&gt;"]
)
def test_markup_stays_text_in_html(text):
    page = Page(named_throughout(text))

    assert page.tags <= {"div", "p", "b", "br", "table", "thead", "tbody", "tr", "th", "td"}
    assert page.texts.count(text) == 4
    assert f"{text} on {text}: success with warning" in page.texts


def test_control_characters_are_spelled_out_for_a_terminal():
    shown = repr(named_throughout("a\x1b[2J\r\n\x9b\u202ez"))

    assert shown.count(r"a\x1b[2J\r\n\x9b\u202ez") == 6
    assert shown.replace("\n", "").isprintable()


def test_a_huge_name_or_message_is_shortened():
    report = named_throughout("x" * 10_000)
    report = nbw.score(replace(report.run, suite=replace(report.run.suite, name="suite"), target="bot"))

    assert len(repr(report)) < 3_000


def test_columns_line_up_beside_wide_characters():
    shown = repr(nbw.score(recorded([("天気", "other"), ("rain", "other")]))).splitlines()

    assert shown[-2:] == ["  天気      other          1", "  rain      other          1"]
