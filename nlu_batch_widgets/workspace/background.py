"""The program of a background run. It starts in the workspace's folder, and reads its job from its input."""

import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import SuiteError
from ..scoring import score
from . import built_in, live, locks, runs
from .execution import carry_out
from .settings import Settings
from .store import Store

_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_FOR_LAST_CALLS = 5
_SECONDS_BETWEEN_FIGURES = 1
_REST_PER_SECOND_OF_SCORING = 15


def main(run_id: int, options: dict[str, Any]) -> None:
    folder = Path.cwd()
    store = Store(folder)
    with locks.holding(store.folder, run_id):
        with store.writing() as db:
            facts = runs.facts_of(store, db, run_id)
            runs.update(db, run_id, launched=None)

        def make_target() -> object:
            if not facts["train_token"]:
                return Settings(folder).target(facts["target"], facts["version"], facts["profile"])
            with store.writing() as db:
                live.tell(db, run_id, phase=live.TRAINING)
            return built_in.trained(store, built_in.outline_for(facts))

        with attended(store, run_id):
            carry_out(store, run_id, make_target, progress=False, **options)


@contextmanager
def attended(store: Store, run_id: int) -> Iterator[None]:
    """Publish a run's figures as it goes, and obey a cancel, if need be by ending this process."""
    ended = threading.Event()
    for helper in (_obey_cancel, _publish_figures):
        threading.Thread(target=helper, args=(store, run_id, ended)).start()
    try:
        yield
    finally:
        ended.set()


def _obey_cancel(store: Store, run_id: int, ended: threading.Event) -> None:
    """End this process if the run is cancelled where it can't notice: in training, or in a hung call."""
    deadline = None
    while not ended.wait(_SECONDS_BETWEEN_LOOKS):
        if not (facts := _facts(store, run_id))["cancelling"]:
            continue
        deadline = deadline or time.monotonic() + _SECONDS_FOR_LAST_CALLS
        # Nothing is lost: answers and judgements are stored as they come.
        if live.phase_of(facts) in (live.STARTING, live.TRAINING) or time.monotonic() > deadline:
            with store.writing() as db:
                if runs.facts_of(store, db, run_id)["stopped"] != "running":
                    return
                runs.update(db, run_id, stopped="cancelled")
            os._exit(0)


def _publish_figures(store: Store, run_id: int, ended: threading.Event) -> None:
    """Score what has been answered, here and not in each page that asks, and in a small share of the time."""
    scored, rest = None, 0.0
    while not ended.wait(max(_SECONDS_BETWEEN_FIGURES, rest)):
        began, facts = time.monotonic(), _facts(store, run_id)
        counts = facts["asked"], facts["errors"]
        if live.phase_of(facts) != live.ASKING or not facts["asked"] or counts == scored:
            continue
        run, figures = runs.read(store, run_id), {}
        with suppress(SuiteError):  # A suite without labels has no figures.
            figures = live.figures_so_far(score(run))
        with store.writing() as db:
            live.tell(db, run_id, figures=figures, error=live.commonest_error(run))
        scored, rest = counts, (time.monotonic() - began) * _REST_PER_SECOND_OF_SCORING


def _facts(store: Store, run_id: int) -> runs.Facts:
    with store.reading() as db:
        return runs.facts_of(store, db, run_id)


if __name__ == "__main__":
    for module in sys.argv[1:]:
        import_module(module, __package__)
    if job := sys.stdin.readline().strip():
        main(*json.loads(job))
