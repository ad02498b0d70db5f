import pandas as pd

import nlu_batch_widgets as nbw
from tests.widgets.workbench import Visitor


def test_a_read_only_visitor_finds_what_broke(tmp_path):
    workspace = nbw.Workspace(tmp_path)
    suite = workspace.add_suite(nbw.Suite(pd.DataFrame({"text": list("abcdefgh"), "intent": "x"})), "s")
    for said in "xy":
        workspace.add_run(nbw.Run(suite, pd.DataFrame({"intent": [said] * 8})))
    visitor = Visitor(workspace, read_only=True)
    assert len(visitor.ask("compare.offer", suite=1)) == 2
    assert visitor.ask("compare.judge", a=1, b=2, by=None)["verdict"] == "worse"
    assert visitor.ask("compare.cases", change="broke", group=["intent", "x"])["total"] == 8
