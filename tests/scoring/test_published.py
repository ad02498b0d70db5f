"""Figures that others worked out: the HINT3 paper's, scikit-learn's, seqeval's and the sample files'."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report as entity_report
from sklearn import metrics

import nlu_batch_widgets as nbw
from tests.scoring.support import answered, outcomes, pick
from tests.scoring.synthetic import as_tags, random_run

HINT3_COLUMNS = {
    "Accuracy": "accuracy",
    "Weighted F1": "weighted_f1",
    "Inscope Accuracy": "in_scope_accuracy",
    "OOS Recall": "out_of_scope_recall",
    "MCC": "mcc",
}

runs = st.builds(
    random_run,
    st.integers(1, 60),
    intents=st.integers(1, 6),
    entities=st.integers(1, 4),
    wrong=st.sampled_from([0, 0.3, 1]),
    seed=st.integers(0, 10_000),
)


@pytest.mark.parametrize("data_set", ["curekart", "sofmattress"])
@pytest.mark.parametrize("vendor", ["bert", "dialogflow", "haptik", "luis", "rasa"])
def test_every_published_hint3_figure(data, vendor, data_set):
    folder, name = data / "benchmarks" / "hint3", f"{vendor}_{data_set}.csv"
    run = nbw.load_run(folder / "predictions" / name)
    published = pd.read_csv(folder / "published" / name, index_col="Threshold")[list(HINT3_COLUMNS)]

    summaries = [nbw.score(run, threshold=threshold).summary for threshold in published.index]

    assert published.shape == (9, 5)
    ours = [[summary[key] for key in HINT3_COLUMNS.values()] for summary in summaries]
    np.testing.assert_allclose(ours, published, rtol=0, atol=1e-9)


@pytest.mark.filterwarnings("ignore:A single label was found")
@given(runs, st.sampled_from([0, 0.5, 0.8, 1]))
def test_intent_figures_equal_scikit_learns(run, threshold):
    true = run.suite.cases["intent"].tolist()
    said = run.predictions["intent"].where(run.predictions["confidence"] >= threshold, "None").tolist()

    report = nbw.score(run, threshold=threshold)

    summary = report.summary
    assert summary["accuracy"] == pytest.approx(metrics.accuracy_score(true, said))
    for average in ("macro", "weighted"):
        assert summary[f"{average}_f1"] == pytest.approx(metrics.f1_score(true, said, average=average))
    one_class = len(set(true)) == 1 or len(set(said)) == 1
    assert summary["mcc"] == (None if one_class else pytest.approx(metrics.matthews_corrcoef(true, said)))

    names = report.intents["intent"].replace("(no intent)", "None").tolist()
    assert set(names) >= {*true, *said}
    theirs = metrics.precision_recall_fscore_support(
        true, said, labels=names, average=None, zero_division=np.nan
    )
    np.testing.assert_allclose(report.intents[["precision", "recall", "f1", "support"]].T, theirs)
    matrices = metrics.multilabel_confusion_matrix(true, said, labels=names)
    assert report.intents[["tn", "fp", "fn", "tp"]].to_numpy().tolist() == matrices.reshape(-1, 4).tolist()

    in_scope = sorted({*true, *said, "never seen"} - {"None"})
    micro = metrics.precision_recall_fscore_support(
        true, said, labels=in_scope, average="micro", zero_division=np.nan
    )
    np.testing.assert_allclose(np.array(pick(summary, "precision recall f1"), float), micro[:3])


@given(runs)
def test_exact_span_figures_equal_seqevals(run):
    tags = as_tags(run.suite.entities, len(run)), as_tags(run.entities, len(run))
    theirs = entity_report(*tags, output_dict=True, zero_division=0)

    report = nbw.score(run)

    totals = [figure or 0 for figure in pick(report.summary, "entity_precision entity_recall entity_f1")]
    assert totals == pytest.approx([*theirs["micro avg"].values()][:3])
    table = report.entities.set_index("entity")[["precision", "recall", "f1", "support"]].fillna(0)
    assert set(table.index) == {name for name in theirs if not name.endswith(" avg")}
    np.testing.assert_allclose(table, [[*theirs[name].values()] for name in table.index])


@pytest.mark.parametrize(
    ("options", "names", "expected"),
    [
        ({}, "tp tn fp fn precision recall f1 accuracy", (6, 1, 2, 3, 0.75, 0.667, 0.706, 0.7)),
        ({"counting": "kore"}, "tp tn fp fn recall f1", (6, 1, 2, 1, 0.857, 0.8)),
        ({"threshold": 0.5}, "tp tn fp fn accuracy", (5, 1, 1, 4, 0.6)),
    ],
)
def test_ten_predictions(samples, options, names, expected):
    summary = nbw.score(nbw.load_run(samples / "ten_predictions.csv"), **options).summary

    assert pick(summary, names) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize("name", ["kore_suite.csv", "kore_suite.json"])
@pytest.mark.parametrize("city", ["New York", "NYC"])
def test_a_right_bot_passes_all_nine_kore_assertions(samples, name, city):
    def reply(intent, **values):
        return nbw.Prediction(
            intent, entities=[nbw.Entity(key, value=value) for key, value in values.items()]
        )

    run = answered(
        nbw.load_suite(samples / name),
        reply("Transfer Funds", Amount=[{"code": "EUR", "amount": 75}], Payee="Landlord"),
        reply("Show Balance"),
        reply("Setup Auto Pay"),
        reply("Add Items", Fruit=["plums", "pears"]),
        reply("Book Flight", Trip={"Date": "2027-05-03", "City": "Oslo"}),
        reply("Track Parcel", Code="AB1234"),
        reply("Get Weather", City=city),
        nbw.Prediction(None, traits=["Issue", "Statement"]),
        None,
    )

    report = nbw.score(run, counting="kore")

    assert pick(report.summary, "cases passed tp tn fp fn entity_tp") == (9, 9, 7, 1, 0, 0, 6)
    assert pick(report.summary, "accuracy entity_success pass_rate") == (1, 1, 1)
    assert report.cases["entities_in_order"].dropna().to_dict() == {0: True}


@pytest.mark.parametrize("name", ["luis_inclusive_ends.json", "luis_exclusive_ends.json"])
def test_the_luis_samples_label_the_same_six_words(samples, name):
    words = {"Leeds": "origin", "York": "destination", "tomorrow": "date", "two": "count"}
    words |= {"Bath": "destination", "Derby": "destination"}

    def bot(text):
        places = {word: text.index(word) for word in words if word in text}
        return {"entities": [nbw.Entity(words[word], at, at + len(word)) for word, at in places.items()]}

    report = nbw.score(nbw.run_suite(nbw.load_suite(samples / name), bot, progress=False))

    assert outcomes(report) == ["correct"] * 6
