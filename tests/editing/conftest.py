import pandas as pd
import pytest

import nlu_batch_widgets as nbw


@pytest.fixture
def trips():
    cases = {
        "id": ["a", "b", "c"],
        "text": ["fly to Oslo", "Rome or bust", "hello there"],
        "intent": ["Book", "Book", "Greet"],
        "fully_labelled": True,
        "ticket": [7, 8, 9],
    }
    labels = {"case": [0, 1], "name": ["To", "From"], "start": [7, 0], "end": [11, 4]}
    return nbw.Suite(pd.DataFrame(cases), pd.DataFrame(labels), name="trips")


@pytest.fixture
def shelf(tmp_path, trips):
    workspace = nbw.Workspace(tmp_path)
    workspace.add_suite(trips)
    return workspace


@pytest.fixture
def labelled():
    """Lists a suite's labels as the id of the case, the entity, and the words that it covers."""

    def listing(suite):
        ids, texts = suite.cases["id"], suite.cases["text"]
        rows = suite.entities[["case", "name", "start", "end"]].itertuples(index=False)
        return [(ids[case], name, texts[case][start:end]) for case, name, start, end in rows]

    return listing
