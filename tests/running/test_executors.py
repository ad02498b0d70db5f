import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import nlu_batch_widgets as nbw
from tests.running.support import all_right, numbered


@pytest.fixture
def processes():
    # Not "fork", so that this works as it does on macOS and Windows.
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        yield pool


@pytest.fixture(scope="module")
def dask():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


def dying_once(marker):
    def bot(text):
        if text == "40" and not marker.exists():
            marker.touch()
            os._exit(1)
        return {"intent": f"i{text}", "reason": str(os.getpid())}

    return bot


def test_a_thread_pool_gets_the_model_itself_and_is_left_open():
    lock, asked = threading.Lock(), []

    def bot(text):
        with lock:
            asked.append(text)
        return f"i{text}"

    with ThreadPoolExecutor(3) as pool:
        assert all_right(nbw.run_suite(numbered(200), bot, executor=pool))
        assert pool.submit(len, asked).result() == 200


def test_a_process_pool_that_loses_a_worker_loses_no_case(processes, tmp_path):
    run = nbw.run_suite(numbered(100), dying_once(tmp_path / "died"), executor=processes)
    assert all_right(run)
    assert (tmp_path / "died").exists()
    assert str(os.getpid()) not in set(run.predictions["reason"])


def test_a_case_that_always_kills_its_worker_is_the_only_error(processes):
    run = nbw.run_suite(numbered(3), lambda text: os._exit(1) if text == "1" else "a", executor=processes)
    assert run.predictions["error"].dropna().index.tolist() == [1]
    assert "worker process died" in run.predictions["error"][1]


def test_a_model_that_cannot_travel_stops_the_run_with_the_cause(processes):
    lock = threading.Lock()
    with pytest.raises(nbw.TargetError, match="cannot pickle"):
        nbw.run_suite(numbered(100), lambda text: lock and "a", executor=processes)


def test_baseline_on_a_dask_cluster_gives_the_same_predictions(dask):
    suite, model = nbw.demo.suite(), nbw.Baseline(nbw.demo.train())
    here, there = (nbw.run_suite(suite, model, executor=pool) for pool in (None, dask.get_executor()))
    assert here.predictions["intent"].equals(there.predictions["intent"])
    assert len(here.entities) == len(there.entities)


def test_a_dask_cluster_that_loses_a_worker_loses_no_case(dask, tmp_path):
    assert all_right(nbw.run_suite(numbered(100), dying_once(tmp_path / "died"), executor=dask))
    assert (tmp_path / "died").exists()
