import pytest

import nlu_batch_widgets as nbw
from tests.scoring.support import answered, from_json, kore, outcomes, pick, spans

TEXT = "fly from New York to Oslo"
NEW_YORK, YORK, OSLO = (9, 17), (13, 17), (21, 25)
LABELS = [("from", *NEW_YORK), ("to", *OSLO)]


def oslo(**fields):
    return {"name": "to", "start": 21, "end": 25} | fields


@pytest.mark.parametrize(
    ("found", "outcome", "counts", "lenient_f1", "why"),
    [
        ([("FROM ", *NEW_YORK)], ["correct"], (2, 0, 0), 1, ""),
        ([], ["missed"], (1, 0, 1), 2 / 3, "Missed from “New York”."),
        ([("from", *YORK)], ["wrong boundary"], (1, 1, 1), 1, "from should be “New York”, not “York”."),
        ([("to", *NEW_YORK)], ["wrong type"], (1, 1, 1), 0.5, "“New York” is from, not to."),
        (
            [("to", *YORK)],
            ["missed", "spurious"],
            (1, 1, 1),
            0.5,
            "Missed from “New York”. Unexpected to “York”.",
        ),
        (
            [("from", 17, 20)],
            ["missed", "spurious"],
            (1, 1, 1),
            0.5,
            "Missed from “New York”. Unexpected from “ to”.",
        ),
        ([("from", *NEW_YORK)] * 2, ["correct", "spurious"], (2, 1, 0), 0.8, "Unexpected from “New York”."),
        (
            [("from", *YORK), ("from", *NEW_YORK)],
            ["correct", "spurious"],
            (2, 1, 0),
            0.8,
            "Unexpected from “York”.",
        ),
        ([("place", *NEW_YORK)], ["missed", "unjudged"], (1, 0, 1), 2 / 3, "Missed from “New York”."),
    ],
)
def test_each_way_that_a_span_can_end(found, outcome, counts, lenient_f1, why):
    report = spans(TEXT, LABELS, [*found, ("to", *OSLO)])

    assert outcomes(report) == [outcome[0], "correct", *outcome[1:]]
    assert pick(report.summary, "entity_tp entity_fp entity_fn") == counts
    assert pick(report.summary, "entity_type_f1 entity_success") == (lenient_f1, counts[0] / 2)
    assert (report.why([0]), report.cases["passed"].item()) == ([why], not why)


@pytest.mark.parametrize(
    ("label", "prediction", "outcome"),
    [
        (oslo(), oslo(value="OSL", role="end", group="1"), "correct"),
        (oslo(value="osl"), oslo(value=" OSL"), "correct"),
        (oslo(value="oslo"), oslo(), "correct"),
        (oslo(value="OSL"), oslo(), "wrong value"),
        (oslo(role="End"), oslo(role="end"), "correct"),
        (oslo(role="end"), oslo(role="start"), "wrong value"),
        (oslo(role="end"), oslo(), "wrong value"),
        (oslo(group="1"), oslo(group="2"), "wrong value"),
        (oslo(), {"name": "to", "value": "OSLO"}, "correct"),
        (oslo(), {"name": "to", "value": "Bergen"}, "wrong value"),
        ({"name": "to", "value": "oslo"}, oslo(), "correct"),
        ({"name": "to", "value": "oslo", "role": "end"}, oslo(), "wrong value"),
    ],
)
def test_a_value_role_or_group_is_checked_only_where_the_label_states_one(label, prediction, outcome):
    assert outcomes(spans(TEXT, [label], [prediction])) == [outcome]


def test_the_lenient_figure_forgives_a_wrong_value_only_where_the_spans_meet():
    in_place = spans(TEXT, [oslo(value="OSL")], [oslo()])
    no_place = spans(TEXT, [{"name": "to", "value": "OSL"}], [oslo()])

    assert pick(in_place.summary, "entity_f1 entity_type_f1") == (0, 1)
    assert pick(no_place.summary, "entity_f1 entity_type_f1") == (0, 0)


def test_nested_and_overlapping_labels_are_each_scored():
    labels = [("trip", 4, 25), ("city", *NEW_YORK), ("state", *NEW_YORK), ("city", *YORK), ("leg", 13, 25)]

    report = spans(TEXT, labels, [("city", *YORK), ("state", *NEW_YORK), ("trip", 4, 25), ("leg", 9, 20)])

    assert outcomes(report) == ["correct", "missed", "correct", "correct", "wrong boundary"]


def test_one_long_prediction_pairs_with_one_label_only():
    report = spans(TEXT, [("city", *NEW_YORK), ("city", *OSLO)], [("city", 9, 25)])

    assert sorted(outcomes(report)) == ["missed", "wrong boundary"]


def test_a_span_label_leaves_a_prediction_to_the_value_label_that_needs_it():
    labels = [oslo(), {"name": "to", "value": "OSL"}]

    report = spans(TEXT, labels, [oslo(value="OSL"), {"name": "to", "value": "Oslo"}])

    assert outcomes(report) == ["correct", "correct"]


def test_an_offset_far_past_the_text_is_a_wrong_boundary():
    assert outcomes(spans(TEXT, [oslo()], [oslo(end=2**52)])) == ["wrong boundary"]


@pytest.mark.parametrize(
    ("fully_labelled", "extra", "precision"), [(True, "spurious", 0.5), (False, "unjudged", 1)]
)
def test_extra_predictions_are_judged_only_where_all_is_labelled(fully_labelled, extra, precision):
    report = spans(TEXT, [oslo()], [oslo(), ("to", *YORK)], fully_labelled=fully_labelled)

    assert outcomes(report) == ["correct", extra]
    assert pick(report.summary, "entity_precision entity_unjudged") == (precision, not fully_labelled)


def test_a_luis_case_with_no_entities_is_untested_until_the_user_says_otherwise():
    label = {"entity": "to", "startPos": 21, "endPos": 24}
    suite = from_json([{"text": TEXT, "intent": "A", "entities": labels} for labels in ([label], [])])
    run = answered(suite, *[nbw.Prediction("A", entities=[oslo()])] * 2)
    assert outcomes(nbw.score(run)) == ["correct", "unjudged"]

    run.suite.cases["fully_labelled"] = True

    assert outcomes(nbw.score(run)) == ["correct", "spurious"]


def test_a_failed_calls_labels_stay_in_recall_and_success():
    case = {"intent": "A", "entities": [{"entityName": "to", "entityValue": "Oslo"}], "entityOrder": ["to"]}
    reply = nbw.Prediction("A", entities=[nbw.Entity("to", value="Oslo")])

    report = nbw.score(answered(kore(case, case), reply, TimeoutError()))

    assert pick(report.summary, "entity_fn entity_precision entity_recall entity_success") == (0, 1, 0.5, 0.5)
    assert report.entities[["tp", "fn", "errors", "support"]].to_numpy().tolist() == [[1, 0, 1, 2]]
    assert report.cases["entities_in_order"].isna().tolist() == [False, True]


def test_entity_order_is_reported_and_fails_nothing():
    labels = [{"entityName": name, "entityValue": "x"} for name in "ab"]
    suite = kore({"intent": "A", "entities": labels, "entityOrder": ["a", "b"]})

    report = nbw.score(
        answered(suite, nbw.Prediction("A", entities=[nbw.Entity(name, value="x") for name in "cba"]))
    )

    assert report.cases[["passed", "entities_in_order"]].to_numpy().tolist() == [[True, False]]
    assert report.why([0]) == ["Entities did not come in the order a > b."]


def test_the_table_charges_a_wrong_type_to_both_names():
    table = spans(TEXT, LABELS, [("to", *NEW_YORK), ("to", *OSLO), ("verb", 0, 3)]).entities.set_index(
        "entity"
    )

    assert table[["tp", "fp", "fn", "wrong_type", "unjudged"]].T.to_dict("list") == {
        "from": [0, 0, 1, 1, 0],
        "to": [1, 1, 0, 0, 0],
        "verb": [0, 0, 0, 0, 1],
    }
