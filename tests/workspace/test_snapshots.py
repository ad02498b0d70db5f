"""Suites and runs share their stored columns, and none may ever notice."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.workspace import StoreError
from tests.scoring.synthetic import random_run
from tests.widgets.answer_runs import desk


def frames(run):
    suite = run.suite
    return (
        suite.cases,
        suite.entities,
        suite.problems,
        run.predictions,
        run.entities,
        run.rankings,
        run.judgements,
    )


def assert_same(found, expected):
    for ours, theirs in zip(frames(found), frames(expected), strict=True):
        pd.testing.assert_frame_equal(ours, theirs)


def stored(workspace, run, name="suite"):
    return workspace.add_run(replace(run, suite=workspace.add_loaded(replace(run.suite, name=name), None)))


def store_of(workspace):
    return workspace.folder / ".nlu-batch" / "store.sqlite"


def test_runs_come_back_whole_whatever_was_read_before(workspace):
    runs = [random_run(30, ranked=2), desk(), random_run(30, seed=1)]
    runs[2].suite.cases["weight"] = np.arange(30) / 2
    ids = [stored(workspace, run, f"suite {place}") for place, run in enumerate(runs)]
    for place in (0, 1, 1, 2, 0, 2):
        assert_same(workspace.load_run(ids[place]), runs[place])
    found = workspace.load_run(ids[1])
    assert (found.target, found.version, found.profile) == ("agent", "published", "guest")


def test_changing_a_run_in_place_changes_no_other_copy(workspace):
    run_id = stored(workspace, run := random_run(30))
    mine = workspace.load_run(run_id)
    mine.predictions.loc[0, "confidence"] = 0.125
    mine.entities.loc[0, ["case", "start"]] = 0, 1
    mine.suite.cases.loc[0, "text"] = "another text"

    assert_same(workspace.load_run(run_id), run)
    assert_same(workspace.load_run(workspace.add_run(mine)), mine)


def test_erasing_a_suite_spares_the_columns_of_its_twin_and_erasing_both_leaves_none(workspace):
    run = random_run(30)
    first, twin = (stored(workspace, run, name) for name in ("first", "twin"))
    kept = workspace.load_run(first)
    workspace.erase_suite(workspace.delete_suite("first"))
    assert_same(nbw.Workspace(workspace.folder).load_run(twin), run)

    workspace.erase_suite(workspace.delete_suite("twin"))
    with closing(sqlite3.connect(store_of(workspace))) as db:
        assert db.execute("SELECT count(*) FROM columns").fetchone() == (0,)
    again = stored(workspace, kept)
    assert_same(nbw.Workspace(workspace.folder).load_run(again), run)


def test_a_correction_does_not_store_the_cases_again(workspace):
    run_id = stored(workspace, run := random_run(20_000))
    size = store_of(workspace).stat().st_size
    workspace.correct(run_id, run.suite.cases["id"][0], intent="other")
    assert store_of(workspace).stat().st_size < 1.1 * size


def test_a_store_with_other_tables_is_not_blamed_on_the_disk(workspace):
    stored(workspace, random_run(3))
    with closing(sqlite3.connect(store_of(workspace))) as db:
        db.execute("ALTER TABLE runs DROP COLUMN live")
    with pytest.raises(StoreError, match="tables are not those of this release") as refusal:
        workspace.runs()
    assert "disk" not in str(refusal.value).removeprefix(str(store_of(workspace)))
