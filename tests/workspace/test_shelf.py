import io

import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.workspace import EditConflictError
from tests.workspace.support import calls, until


def add(workspace, name="Tests", text="text,intent\n0,i0\n1,i1\n2,other\n3,i3\n"):
    return workspace.add_suite(io.StringIO(text), name)


def standing(workspace, *columns):
    return workspace.suites().iloc[0][list(columns)].tolist()


def test_the_list_says_how_a_suite_stands_and_its_trend_keeps_to_one_version(workspace):
    suite = add(workspace)
    assert standing(workspace, "state", "cases", "trend") == ["new", 4, ()]

    workspace.run(suite, "rules")
    workspace.run(suite, "rules", version="published")
    assert standing(workspace, "last_result", "trend") == [0.25, (0.25,)]

    workspace.rename_suite("Tests", "Renamed")
    assert standing(workspace, "state", "edited", "last_run") == ["success", False, 2]
    suite.cases.loc[2, "intent"] = "i2"
    workspace.save_suite(suite)
    assert standing(workspace, "name", "edited") == ["Renamed", True]

    workspace.run(suite, "rules")
    assert standing(workspace, "edited", "last_result", "trend") == [False, 1, (0.75, 1)]


def test_two_renames_of_one_copy_collide(workspace):
    suite = add(workspace)
    workspace.rename_suite("Tests", "Theirs")
    suite.name = "Mine"

    with pytest.raises(EditConflictError):
        workspace.save_suite(suite)


def test_a_duplicate_has_the_cases_but_its_own_history(workspace):
    workspace.run(add(workspace), "rules")
    copy = workspace.suite(workspace.duplicate_suite("Tests"))
    workspace.duplicate_suite("Tests")
    copy.cases.loc[0, "text"] = "zero"
    workspace.save_suite(copy)

    listed = workspace.suites()[["name", "state"]].to_numpy().tolist()
    assert listed == [["Tests", "success"], ["Tests (copy)", "new"], ["Tests (copy) 2", "new"]]
    assert workspace.suite("Tests").cases["text"][0] == "0"


def test_a_deleted_suite_comes_back_with_its_runs_even_if_its_name_was_taken(workspace):
    suite = add(workspace)
    workspace.run(suite, "rules")
    deleted = workspace.delete_suite("Tests")
    assert (len(workspace.suites()), len(workspace.runs()), workspace.is_new) == (0, 0, False)
    with pytest.raises(nbw.SuiteError, match="has been deleted"):
        workspace.save_suite(suite)

    add(workspace)
    workspace.restore_suite(deleted)

    assert workspace.runs()["suite"].tolist() == ["Tests 2"]


def test_an_erased_suite_leaves_no_text_in_the_store_and_its_copy_whole(workspace):
    workspace.run(add(workspace, text="text,intent\nmy secret words,a\n"), lambda text: "a")
    add(workspace, "Other")
    workspace.duplicate_suite("Other")

    for name in ("Tests", "Other"):
        workspace.erase_suite(workspace.delete_suite(name))

    assert b"secret words" not in (workspace.folder / ".nlu-batch" / "store.sqlite").read_bytes()
    assert (len(workspace.deleted_suites()), len(workspace.suite("Other (copy)"))) == (0, 4)


def test_a_suite_that_is_being_run_is_not_deleted(workspace, folder):
    add(workspace)
    (folder / "hold 1").touch()
    workspace.start("Tests", "rules")
    until(lambda: "1" in calls(folder))

    with pytest.raises(nbw.SuiteError, match="being run"):
        workspace.delete_suite("Tests")


def test_a_suite_of_a_profiles_answers_is_shown_only_with_that_profile(workspace, folder):
    settings = folder / "nlu-batch.toml"
    settings.write_text("[profiles.boss]\n")
    workspace.add_suite(add(workspace), "Salaries", profile="boss")
    hidden = workspace.duplicate_suite("Salaries")
    visitor = workspace.for_visitors()

    assert visitor.suites()["name"].tolist() == ["Tests"]
    with pytest.raises(nbw.SuiteError, match=r"Stored: 'Tests'\.$"):
        visitor.suite(hidden)
    settings.write_text("[profiles.boss]\ndashboard = true\n")
    assert len(visitor.suites()) == 3
