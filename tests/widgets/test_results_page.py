import io
import json
from dataclasses import replace

import ipywidgets
import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets import charts
from nlu_batch_widgets.exports.reports import KINDS
from tests.widgets.workbench import RefusedError, Visitor


@pytest.fixture
def workspace(tmp_path):
    """Run 1 says Refund, with confidence 0.4, to 30 cases that expect Book, and Book to 10 more."""
    workspace = nbw.Workspace(tmp_path)
    names = [f"case {number}" for number in range(40)]
    suite = workspace.add_suite(nbw.Suite(pd.DataFrame({"id": names, "text": names, "intent": "Book"})))
    said = pd.DataFrame({"intent": ["Refund"] * 30 + ["Book"] * 10, "confidence": 0.4})
    workspace.add_run(nbw.Run(suite, said, target="bot", version="development"))
    return workspace


def widget(model_id):
    return ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)


def explored(visitor, run):
    return widget(visitor.ask("results.explore", run=run)["model"])


def history(visitor, **given):
    return visitor.ask("results.history", **{"suite": 1, "run": None, "page": None, "size": 2} | given)


def correct(visitor, run, case, intent="Refund"):
    return visitor.ask("results.correct", run=run, case=case, accept=None, intent=intent)


def test_the_history_opens_at_the_chosen_run_and_only_all_runs_has_those_without_a_suite(workspace):
    run = workspace.load_run(1)
    for _ in range(4):
        workspace.add_run(run)
    workspace.add_run(replace(run, suite=replace(run.suite, revision="")))
    visitor = Visitor(workspace)

    assert history(visitor)["chosen"]["id"] == 5
    assert [row["id"] for row in history(visitor, run=2)["rows"]] == [3, 2]
    assert history(visitor, run=6)["chosen"] is None
    assert history(visitor, suite=None)["chosen"]["id"] == 6
    assert not json.loads(explored(visitor, 6)._about)["correctable"]


def test_the_chart_has_a_line_for_each_target_and_version_and_no_point_for_an_unfinished_run(workspace):
    run = workspace.load_run(1)
    workspace.add_run(replace(run, version="published"))
    workspace.add_run(replace(run, stopped="cancelled"))

    points = charts.history_points(workspace.runs())[["run", "line", "pass_rate"]].to_numpy().tolist()
    assert points == [[1, "bot · In development", 0.25], [2, "bot · Published", 0.25]]
    [drawn] = charts.history_chart(workspace.runs()).to_dict()["datasets"].values()
    assert [point["run"] for point in drawn] == [1, 2]


def test_a_hidden_run_can_not_be_reached(workspace):
    hidden = workspace.add_run(replace(workspace.load_run(1), profile="private"))
    visitor = Visitor(workspace)

    assert history(visitor, run=hidden)["chosen"] is None
    for action, given in {"explore": {}, "download": {"kind": ".nlurun"}, "intents": {}, "undo": {}}.items():
        with pytest.raises(RefusedError, match="has no run 2"):
            visitor.ask(f"results.{action}", run=hidden, **given)


def test_few_explorers_stay_open_and_reading_ahead_never_closes_the_one_on_screen(workspace):
    for _ in range(6):
        workspace.add_run(workspace.load_run(1))
    visitor = Visitor(workspace)
    left, on_screen = explored(visitor, 1), explored(visitor, 2)
    for run in range(3, 8):
        visitor.ask("results.prefetch", run=run)

    assert (left.comm, explored(visitor, 2)) == (None, on_screen)
    visitor.workbench.close()
    assert on_screen.comm is None


def test_reports_are_at_the_explorers_threshold_and_never_of_an_unfinished_run(workspace, tmp_path):
    visitor = Visitor(workspace, read_only=True)
    explored(visitor, 1).threshold = 0.5
    nbw.score(workspace.load_run(1), threshold=0.5).save(tmp_path / "cut.csv")
    cancelled = workspace.add_run(replace(workspace.load_run(1), stopped="cancelled"))

    assert visitor.ask("results.kinds") == list(KINDS)
    assert visitor.ask("results.download", run=1, kind=".csv")[1] == (tmp_path / "cut.csv").read_bytes()
    with pytest.raises(RefusedError, match="unfinished"):
        visitor.ask("results.download", run=cancelled, kind=".csv")
    with pytest.raises(RefusedError, match="no such kind"):
        visitor.ask("results.download", run=1, kind="/other.csv")
    saved = visitor.ask("results.download", run=cancelled, kind=".nlurun")[1]
    assert nbw.load_run(io.BytesIO(saved)).status == "cancelled"


def test_corrections_keep_the_readers_place_and_are_undone_latest_first(workspace):
    visitor = Visitor(workspace)
    explorer = explored(visitor, 1)
    explorer.threshold, explorer.search = 0.3, "case 1"

    assert correct(visitor, 1, "case 10")["id"] == correct(visitor, 2, "case 11")["id"] == 2
    assert (explored(visitor, 2), explorer.threshold, len(explorer.selection)) == (explorer, 0.3, 9)
    assert len(explored(visitor, 1).selection) == 30

    visitor.ask("results.undo", run=2)
    assert workspace.suite(1).cases["intent"][10:12].tolist() == ["Refund", "Book"]
    displaced = explored(visitor, 1)
    assert visitor.ask("results.undo", run=2)["id"] == 1
    assert workspace.suite(1).tests_the_same(workspace.suite(1, 1))
    assert (workspace.runs()["id"].tolist(), workspace.suites()["edited"][0]) == ([1], False)
    assert (explored(visitor, 1), displaced.comm) == (explorer, None)


def test_undo_leaves_a_colleagues_later_correction_alone(workspace):
    visitor = Visitor(workspace)
    correct(visitor, 1, "case 0")
    correct(Visitor(workspace), 2, "case 0", "Cancel")
    explored(visitor, 2)

    with pytest.raises(RefusedError, match="nothing was undone"):
        visitor.ask("results.undo", run=2)
    assert workspace.suite(1).cases["intent"][0] == "Cancel"


def test_a_filter_on_an_intent_that_is_corrected_away_is_dropped_and_the_rest_is_kept(workspace):
    visitor = Visitor(workspace)
    explorer = explored(visitor, 1)
    correct(visitor, 1, "case 0", "Typo")
    explorer.intent, explorer.threshold = "Typo", 0.3
    visitor.ask("results.undo", run=2)
    assert (explorer.intent, explorer.threshold) == (None, 0.3)


def test_neither_a_read_only_dashboard_nor_a_plain_explorer_corrects(workspace):
    visitor = Visitor(workspace, read_only=True)
    for explorer in (explored(visitor, 1), nbw.Explorer(workspace.load_run(1))):
        assert "offer" not in json.loads(explorer._table)["rows"][0]
    with pytest.raises(RefusedError, match="results only"):
        correct(visitor, 1, "case 0")


def test_latency_is_shown_by_how_it_was_measured_and_not_by_the_targets_name(workspace):
    class InBatches:
        def predict(self, texts):
            return ["Book"] * len(texts)

    run = workspace.load_run(1)
    timed = replace(run, target="Baseline bot", predictions=run.predictions.assign(latency=0.25))
    assert ["Latency p50", "250 ms"] in json.loads(nbw.Explorer(timed)._about)["facts"]
    assert nbw.run_suite(run.suite, InBatches(), progress=False).latency == {}
