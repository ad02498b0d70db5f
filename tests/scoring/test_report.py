import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from tests.scoring.support import answered, kore, pick, recorded
from tests.scoring.synthetic import random_run

SECTIONS = ["tp", "fp", "fn", "tn"]


def untidy_run(seed):
    """A random run with failed calls, cases not yet asked, and cases labelled in part or not at all."""
    run, rng = (
        random_run(40, intents=4, entities=3, ranked=2, wrong=0.5, seed=seed),
        np.random.default_rng(seed),
    )
    failed, pending, unlabelled, in_part = rng.random((4, len(run))) < 0.15
    cases = run.suite.cases.assign(intent=run.suite.cases["intent"].mask(unlabelled), fully_labelled=~in_part)
    predictions = run.predictions.assign(error=np.where(failed & ~pending, "down", None), asked=~pending)
    return replace(run, suite=replace(run.suite, cases=cases), predictions=predictions)


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.sampled_from([None, 0.6]), st.sampled_from(["standard", "kore"]))
def test_counts_agree_everywhere(seed, threshold, counting):
    report = nbw.score(untidy_run(seed), threshold=threshold, counting=counting)
    summary, cases, intents, entities = report.summary, report.cases, report.intents, report.entities
    named, outcome = intents[intents["intent"] != "(no intent)"], cases["outcome"].value_counts()

    results = cases["result"].value_counts()
    assert pick(summary, "passed failed errors") == tuple(results[["passed", "failed", "error"]])
    assert summary["cases"] == len(cases) - results["pending"]
    assert summary["pass_rate"] == pytest.approx(cases["passed"].dropna().mean())
    assert len(report.mistakes) == sum(pick(summary, "failed errors invalid"))
    assert [bool(why) for why in report.why(cases.index)] == (
        ~cases["result"].isin(["passed", "unchecked"])
    ).tolist()

    forgiven = outcome["confused"] if counting == "kore" else 0
    assert pick(summary, "tp fp fn") == (named["tp"].sum(), named["fp"].sum(), named["fn"].sum() - forgiven)
    assert report.confusions["cases"].sum() == intents["fn"].sum() == intents["fp"].sum()
    assert set(intents[SECTIONS].sum(axis=1)) == {outcome[[*SECTIONS, "confused"]].sum()}
    assert pick(summary, "entity_tp entity_fp entity_fn") == tuple(entities[["tp", "fp", "fn"]].sum())
    for name, count in report.entity_results["outcome"].value_counts().items():
        assert entities[{"correct": "tp", "error": "errors"}.get(name, name.replace(" ", "_"))].sum() == count

    for row in [summary, *intents.to_dict("records"), *entities.to_dict("records")]:
        sections = report.sections(intent=row.get("intent"), entity=row.get("entity"))
        assert [len(sections[name]) for name in SECTIONS] == [row[name] for name in SECTIONS]


def test_moving_the_threshold_equals_scoring_afresh_and_leaves_the_first_report_alone():
    run = untidy_run(1)
    first = nbw.score(run, threshold=0.9, counting="kore")

    moved = first.at(0.6)

    for report, threshold in ((moved, 0.6), (first, 0.9)):
        fresh = nbw.score(run, threshold=threshold, counting="kore")
        assert report.summary == fresh.summary
        for table in ("cases", "intents", "confusions", "entities"):
            pd.testing.assert_frame_equal(getattr(report, table), getattr(fresh, table))


def test_the_summary_is_plain_json_that_names_its_settings():
    summary = nbw.score(untidy_run(2), threshold=np.float32(0.5), counting="kore").summary

    assert json.loads(json.dumps(summary, allow_nan=False)) == summary
    assert pick(summary, "threshold counting") == (0.5, "kore")


def test_editing_a_table_changes_no_figure():
    report = nbw.score(recorded([("A", "A"), ("None", "A")]))

    report.intents.loc[0, "tp"] = 99

    assert report.summary["accuracy"] == 0.5


def test_a_run_with_nothing_asked_has_no_rates():
    run = untidy_run(3)

    report = nbw.score(replace(run, predictions=run.predictions.assign(asked=False)))

    assert pick(report.summary, "cases accuracy macro_f1 mcc entity_f1 pass_rate") == (0, *[None] * 5)
    assert report.mistakes.empty


def test_mistakes_come_most_confident_first_and_say_why():
    run = answered(
        kore({"intent": "A"}, {"intent": "A"}, {"intent": "None"}, {"intent": "A"}, {"intent": "A"}),
        nbw.Prediction(ranking={"A": 0.4, "B": 0.1}),
        nbw.Prediction(ranking={"B": 0.7, "A": 0.2}, reason="verbMatchOnly"),
        nbw.Prediction("B", 0.9),
        None,
        nbw.Prediction("A", 0.8),
    )

    assert list(nbw.score(run, threshold=0.5).mistakes["why"].items()) == [
        (2, "Out of scope, but answered."),
        (1, "Wrong intent. The expected intent was number 2 in the ranking (0.2). verbMatchOnly"),
        (0, "A scored 0.4, below the threshold."),
        (3, "No intent was found."),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"counting": "luis"}, "'standard' or 'kore', not 'luis'"),
        ({"threshold": "0.5"}, "a number or None"),
        ({"threshold": float("nan")}, "a number or None"),
        ({"threshold": 50}, "go from 0 to 1"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        nbw.score(recorded([("A", "A", 0.9)]), **options)


def test_only_a_labelled_run_can_be_scored():
    suite = nbw.load_suite(pd.DataFrame({"text": ["hello"]}))

    with pytest.raises(TypeError, match="takes a Run"):
        nbw.score(suite)
    with pytest.raises(nbw.SuiteError, match="nothing to score"):
        nbw.score(nbw.Run(suite, pd.DataFrame({"intent": ["A"]})))


def test_an_unknown_section_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="no intent 'C'\\. It has A, B"):
        nbw.score(recorded([("A", "B")])).sections(intent="C")


@pytest.mark.parametrize("seed", range(3))
def test_a_narrowed_report_is_that_of_a_run_that_asked_only_those_cases(seed):
    run, mask = untidy_run(seed), np.random.default_rng(seed).random(40) < 0.5
    partial = replace(run, predictions=run.predictions.assign(asked=run.predictions["asked"] & mask))
    whole = nbw.score(run, threshold=0.2)
    # Figures that the whole report has already worked out must not pass to its part.
    _ = whole.summary, whole.intervals, whole.entities, whole.mistakes

    narrowed, expected = whole.within(mask).at(0.6), nbw.score(partial, threshold=0.6)

    assert (narrowed.summary, narrowed.intervals) == (expected.summary, expected.intervals)
    for table in ("cases", "intents", "entities", "confusions", "entity_results", "mistakes"):
        pd.testing.assert_frame_equal(getattr(narrowed, table), getattr(expected, table))
