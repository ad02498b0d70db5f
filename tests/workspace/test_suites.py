import shutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.workspace import EditConflictError, StoreError
from tests.formats.support import covered, pairs


def test_a_suite_keeps_its_history_and_its_original_bytes(workspace, tmp_path):
    upload = "Tests\r\ntext;intent\r\ncafé;order\r\n".encode("utf-16")
    (tmp_path / "menu.csv").write_bytes(upload)
    suite = workspace.add_suite(tmp_path / "menu.csv")
    suite.cases.loc[0, "text"] = "thé"
    suite.name, suite.description = "Drinks", "Hot ones"
    workspace.save_suite(suite)

    again = nbw.Workspace(tmp_path)
    assert again.original("Drinks") == ("menu.csv", upload)
    assert [pairs(again.suite("Drinks", revision)) for revision in (1, 2)] == [
        [("café", "order")],
        [("thé", "order")],
    ]
    assert again.suite("Drinks").cases["id"].equals(again.suite("Drinks", 1).cases["id"])
    assert again.history("Drinks")["revision"].tolist() == [1, 2]
    assert again.suites().loc[0, ["name", "description", "cases", "revision"]].tolist() == [
        "Drinks",
        "Hot ones",
        1,
        2,
    ]


def test_rows_added_and_dropped_by_hand_are_checked_and_keep_their_labels(workspace, samples):
    suite = workspace.add_suite(samples / "luis_inclusive_ends.json", "trains")
    suite.cases = pd.concat([suite.cases.drop(index=0), pd.DataFrame({"text": "hi", "intent": "Greet"}, [9])])
    saved = workspace.save_suite(suite)
    assert [words for _, words in covered(workspace.suite("trains"))] == ["two", "Bath", "Derby"]
    assert saved.cases["id"].nunique() == 3
    saved.cases.loc[0, "text"] = " "
    with pytest.raises(nbw.SuiteError, match="Case 1: the utterance is empty"):
        workspace.save_suite(saved)


def test_of_several_edits_at_once_one_is_saved_and_the_rest_are_told(workspace, samples):
    workspace.add_suite(samples / "kore_suite.csv", "shared")
    copies = [workspace.suite("shared") for _ in range(4)]

    def edit(number):
        copies[number].description = f"edit {number}"
        try:
            return "saved", nbw.Workspace(workspace.folder).save_suite(copies[number]).description
        except EditConflictError as conflict:
            return "refused", conflict.theirs.description

    with ThreadPoolExecutor(4) as pool:
        outcomes = sorted(pool.map(edit, range(4)))
    winner = workspace.suite("shared").description
    assert outcomes == [*[("refused", winner)] * 3, ("saved", winner)]


def test_a_name_is_never_taken_over_and_a_bad_file_makes_no_suite(workspace, samples, tmp_path):
    workspace.add_suite(samples / "kore_suite.csv", "a'; DROP TABLE suites; --")
    with pytest.raises(nbw.SuiteError, match="already"):
        workspace.add_suite(samples / "kore_suite.json", "a'; DROP TABLE suites; --")
    with pytest.raises(nbw.SuiteError, match="not from this workspace"):
        workspace.save_suite(nbw.load_suite(samples / "kore_suite.csv"))
    with pytest.raises(nbw.SuiteError, match="can't be opened"):
        workspace.add_suite(tmp_path / "absent.csv")
    with pytest.raises(nbw.SuiteError, match="no stored suite 'b'"):
        workspace.suite("b")
    assert len(workspace.suites()) == 1


@pytest.mark.posix
def test_the_store_is_made_on_the_first_save_for_its_owner_alone(workspace, samples):
    store = workspace.folder / ".nlu-batch"
    assert (len(workspace.runs()), len(workspace.suites()), store.exists()) == (0, 0, False)
    workspace.run(workspace.add_suite(samples / "kore_suite.csv"), "rules")
    assert (store / ".gitignore").read_text() == "*\n"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (store, store / "store.sqlite")] == [0o700, 0o600]


def test_the_stored_sample_of_each_version_opens_and_resumes(samples, tmp_path):
    (tmp_path / ".nlu-batch").mkdir()
    shutil.copy(samples / "store_version_1.sqlite", tmp_path / ".nlu-batch" / "store.sqlite")
    workspace = nbw.Workspace(tmp_path)
    assert workspace.original("trains")[1] == (samples / "luis_inclusive_ends.json").read_bytes()
    assert workspace.suite("trains").description == "Three cases"
    runs = workspace.runs()[["status", "asked", "notes", "revision"]]
    assert runs.to_numpy().tolist() == [["interrupted", 2, "", 2], ["success", 3, "A sample.", 1]]
    assert workspace.resume(2, lambda text: "Status").predictions["intent"].tolist() == [
        "Book",
        "Book",
        "Status",
    ]


def test_a_store_that_is_newer_or_damaged_is_refused(workspace, samples):
    workspace.add_suite(samples / "kore_suite.csv")
    file = workspace.folder / ".nlu-batch" / "store.sqlite"
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="newer release"):
        nbw.Workspace(workspace.folder)
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="damaged"):
        nbw.Workspace(workspace.folder)
