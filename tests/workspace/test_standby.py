import subprocess
import sys
from types import SimpleNamespace

import psutil

from nlu_batch_widgets.workspace import standby
from tests.running.support import all_right, numbered
from tests.workspace.support import calls, until


def test_started_as_on_windows_a_run_is_no_descendant_for_a_kernel_to_end(workspace, folder, monkeypatch):
    monkeypatch.setattr(standby, "sys", SimpleNamespace(platform="win32", executable=sys.executable))
    for flag in ("CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP"):
        monkeypatch.setattr(subprocess, flag, getattr(subprocess, flag, 0), raising=False)
    workspace.add_suite(numbered(3), "numbers")
    (folder / "hold 1").touch()
    before = set(psutil.Process().children(recursive=True))
    workspace.warm_up("rules")

    run_id = workspace.start("numbers", "rules")
    until(lambda: "1" in calls(folder))

    assert set(psutil.Process().children(recursive=True)) <= before
    (folder / "hold 1").unlink()
    assert all_right(workspace.wait(run_id, timeout=40))
