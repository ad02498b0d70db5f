import json
import zipfile
from dataclasses import fields

import pandas as pd
import pytest
from hypothesis import given, settings

import nlu_batch_widgets as nbw
from tests.formats.strategies import assert_same_results, runs
from tests.formats.support import refusal, rows, run_of, suite_of


@pytest.fixture
def run():
    suite = suite_of("text,intent\nhi,greet\n,lost\nbye,other\n", skip_invalid=True, none_intents=["other"])
    run = nbw.run_suite(suite, lambda text: ("greet", 7200.5))
    run.notes, run.version, suite.description = "Before the 🙂 release", "published", "Greetings"
    return run


@pytest.mark.parametrize("ending", ["nlurun", "json", "csv", "xlsx"])
@settings(max_examples=15)
@given(run=runs())
def test_any_run_comes_back_equal(tmp_path, ending, run):
    run.save(tmp_path / f"run.{ending}")
    # Excel keeps 16 digits of a number.
    assert_same_results(nbw.load_run(tmp_path / f"run.{ending}"), run, exact=ending != "xlsx")


@pytest.mark.parametrize("name", ["run.nlurun", "run.json", "run"])
def test_a_saved_run_keeps_every_fact_about_it(run, tmp_path, name):
    run.save(tmp_path / name)
    again = nbw.load_run(tmp_path / name)
    for original, reopened in ((run, again), (run.suite, again.suite)):
        for field in fields(original):
            value, kept = getattr(original, field.name), getattr(reopened, field.name)
            assert field.name == "suite" or (
                kept.equals(value) if isinstance(value, pd.DataFrame) else kept == value
            )
    assert (again.status, again.scale) == ("success with warning", "points")
    assert len(nbw.load_suite(tmp_path / name)) == 2


@pytest.mark.parametrize("name", ["run_version_1.nlurun", "run_version_1.json"])
def test_the_stored_sample_of_each_version_opens(samples, name):
    run = nbw.load_run(samples / name)
    assert (run.target, run.notes, run.suite.name) == ("rules", "A sample.", "luis_inclusive_ends")
    assert rows(run.predictions, "intent", "confidence") == [("Book", 0.75)] * 3
    assert (len(run.suite.entities), rows(run.entities, "start", "end")) == (6, [(0, 3)] * 3)


def test_a_file_from_a_newer_release_is_refused(run, tmp_path):
    run.save(tmp_path / "run.json")
    document = json.loads((tmp_path / "run.json").read_text("utf-8")) | {"version": 2}
    with zipfile.ZipFile(tmp_path / "newer.nlurun", "w") as archive:
        archive.writestr("run.json", json.dumps(document))
    for content in (document, (tmp_path / "newer.nlurun").read_bytes()):
        assert "saved by a newer release" in refusal(content, run_of)


def test_a_damaged_file_is_refused(run, tmp_path):
    for name in ("run.json", "run.nlurun"):
        run.save(tmp_path / name)
    packed = (tmp_path / "run.nlurun").read_bytes()
    assert "damaged or cut off" in refusal(packed[:-200], run_of)
    assert "damaged or cut off" in refusal(packed[:900] + b"????" + packed[904:], run_of)
    document = json.loads((tmp_path / "run.json").read_text("utf-8"))
    document["tables"]["predictions"] = {"intent": ["greet"]}
    assert "do not pair up" in refusal(document, run_of)
    del document["tables"]["rankings"]
    assert "'rankings' is missing" in refusal(document, run_of)


def test_a_failed_save_leaves_the_old_file_and_nothing_else(run, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "run.json").write_text("old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match=r"No space left.*run\.json"):
        run.save(tmp_path / "run.json")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("run.json", "old")]
