import numpy as np
import pytest
import vl_convert
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

import nlu_batch_widgets as nbw
from nlu_batch_widgets import charts
from nlu_batch_widgets.charts.binning import Box, bin_points
from tests.widgets.answer_runs import desk, many_answers
from tests.widgets.explorer_runs import MARKUP, large, marked_up, shop


@pytest.fixture(scope="module")
def report():
    return nbw.score(large(30_000), threshold=0.3)


def test_left_is_expected_top_is_predicted_and_height_is_confidence():
    marks = charts.quadrant_marks(nbw.score(shop()), intent="Refund").set_index("text")
    chosen = marks.loc[["I want my money back", "wo ist mein Paket", "tell me a joke"]]

    assert list(chosen["section"]) == ["tp", "fp", "tn"]
    assert list(np.sign(chosen["x"])) == [-1, 1, 1]
    assert list(chosen["y"]) == pytest.approx([0.8, 0.9, -0.7])
    assert "refund order 7" not in marks.index


def test_a_case_keeps_its_spread_whatever_the_intent_and_threshold():
    def spread(intent, threshold):
        marks = charts.quadrant_marks(nbw.score(shop(), threshold=threshold), intent=intent)
        return dict(zip(marks["text"], marks["x"].abs(), strict=True))

    assert spread("Refund", None) == spread("Track", 0.85)


@pytest.mark.parametrize(
    ("focus", "table"), [({}, None), ({"intent": "intent_007"}, "intents"), ({"entity": "Date"}, "entities")]
)
def test_the_marks_add_up_to_the_reports_counts(report, focus, table):
    counts = report.summary
    if table:
        [(kind, name)] = focus.items()
        counts = getattr(report, table).set_index(kind).loc[name]

    marks = charts.quadrant_marks(report, **focus)

    assert len(marks) <= 3000
    for section in ("tp", "fp", "fn", "tn"):
        assert marks["count"][marks["section"] == section].sum() == counts[section]


def test_mistakes_stay_points_while_the_rest_is_binned(report):
    marks = charts.quadrant_marks(report, intent="intent_007")

    assert marks["case"][marks["section"].isin(["fp", "fn"])].notna().all()
    assert marks["count"][marks["section"] == "tn"].max() > 1


@given(
    st.integers(0, 999), st.floats(-1, 0.5), st.floats(-1, 0.5), st.floats(0.01, 2), st.integers(0, 20_000)
)
def test_binning_hides_nothing_in_any_window(seed, left, bottom, side, size):
    x, y = np.random.default_rng(seed).uniform(-1, 1, (2, size)).astype(np.float32)
    window = Box(left, left + side, bottom, bottom + side)

    binned = bin_points(x, y, window)

    drawn = np.bincount(binned.singles, minlength=size)
    across, up = binned.width / 2, binned.height / 2
    for centre_x, centre_y, count in zip(binned.x, binned.y, binned.counts, strict=True):
        inside = Box(centre_x - across, centre_x + across, centre_y - up, centre_y + up).holds(x, y)
        assert inside.sum() == count
        drawn += inside
    assert (drawn[window.holds(x, y)] == 1).all()
    assert len(binned.singles) + len(binned.counts) <= 3000


def test_the_matrix_of_150_intents_holds_the_worst_pair_and_equals_scikit_learns(report):
    cells = charts.confusion_cells(report)
    names = list(cells["expected"].unique())
    cases = report.cases

    assert len(names) == 16
    assert {*report.confusions.loc[0, ["expected", "predicted"]]} <= {*names}
    expected = confusion_matrix(cases["expected"].astype(str), cases["predicted"].astype(str), labels=names)
    assert cells["cases"].tolist() == expected.ravel().tolist()


def test_the_charts_draw_without_a_widget_and_names_stay_text():
    quadrants = vl_convert.vegalite_to_svg(charts.quadrant_chart(nbw.score(shop()), dark=True).to_dict())
    matrix = vl_convert.vegalite_to_svg(charts.confusion_chart(nbw.score(marked_up())).to_dict())

    assert "True positive  3" in quadrants
    assert "a&lt;img" in matrix
    assert MARKUP not in matrix


def test_score_bins_match_numpys_histogram_and_split_at_the_pass_score():
    report = nbw.score(many_answers(300)).with_pass_scores({"compare_meaning": 72})
    scores = report.run.judgements["score"]

    bins = charts.score_bins(report, "compare_meaning")

    assert list(bins["passed"]) == list(np.histogram(scores[scores >= 72], 20, (0, 100))[0])
    assert list(bins["failed"]) == list(np.histogram(scores[scores < 72], 20, (0, 100))[0])


def test_the_score_chart_draws_its_pass_score_and_names_the_methods_there_are():
    report = nbw.score(desk())

    assert 'stroke-dasharray="4,3"' in vl_convert.vegalite_to_svg(
        charts.score_chart(report, "text_similarity").to_dict()
    )
    with pytest.raises(ValueError, match="It has text_similarity"):
        charts.score_chart(report, "spelling")
