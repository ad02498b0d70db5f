import io

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.widgets.test_results_page import explored
from tests.widgets.workbench import RefusedError, Visitor


@pytest.fixture
def workspace(tmp_path):
    """Run 1 answers 20 out-of-scope cases at 0.2, and 80 rightly at 0.8. Run 2 has no confidences."""
    workspace = nbw.Workspace(tmp_path)
    cases = {"text": [f"case {number}" for number in range(100)], "intent": ["None"] * 20 + ["Book"] * 80}
    suite = workspace.add_suite(nbw.Suite(pd.DataFrame(cases)))
    said = pd.DataFrame({"intent": "Book", "confidence": [0.2] * 20 + [0.8] * 80})
    for predictions in (said, said[["intent"]]):
        workspace.add_run(nbw.Run(suite, predictions, target="bot"))
    return workspace


def tune(visitor, run=1, **goal):
    return visitor.ask("threshold.tune", run=run, **{"precision": None, "wrong_cost": None} | goal)


def test_a_read_only_visitor_tunes_tries_and_opens_the_explorer(workspace):
    visitor = Visitor(workspace, read_only=True)

    assert {row["id"] for row in visitor.ask("threshold.choices", suite=1)} == {1, 2}
    tuned = tune(visitor)
    tried = visitor.ask("threshold.attempt", run=1, threshold=0.9)
    visitor.ask("threshold.explore", run=1, threshold=tuned["summary"]["threshold"])

    assert tuned["marks"].keys() == visitor.ask("threshold.specs").keys()
    assert tried["columns"][1:] == ["No threshold", "At 0.5", "Cross-validated", "At 0.9"]
    assert ["Accuracy", "80.0%", "100.0%", "100.0%", "20.0%"] in tried["data"]
    assert explored(visitor, 1).report.summary["accuracy"] == 1
    assert not tune(visitor, precision=0.999)["summary"]["reached"]
    assert tune(visitor)["summary"] == tuned["summary"]


def test_the_frame_behind_a_picture_can_be_saved(workspace):
    name, content = Visitor(workspace).ask("threshold.download", run=1, frame="curve")

    assert name == "Run 1 curve.csv"
    assert pd.read_csv(io.BytesIO(content))["accuracy"].tolist() == [0.8, 1, 0.2]


def test_what_cannot_be_done_is_said_in_words(workspace):
    visitor = Visitor(workspace)
    tune(visitor)

    with pytest.raises(RefusedError, match=r"^This run has no confidences"):
        tune(visitor, 2)
    with pytest.raises(RefusedError, match=r"^The cost of a wrong answer must be"):
        tune(visitor, wrong_cost=-1)
    with pytest.raises(RefusedError, match=r"^This run's confidences go from 0 to 1"):
        visitor.ask("threshold.explore", run=1, threshold=50)
    with pytest.raises(RefusedError, match="no run 3"):
        tune(visitor, 3)
