"""The program of a background run. It starts in the workspace's folder, and reads its job from its input."""

import json
import os
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import SuiteError
from ..scoring import score
from . import built_in, live, locks, runs
from .execution import carry_out
from .settings import Settings
from .store import Store, StoreError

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
        for helper in (_obey_cancel, _publish_figures):
            threading.Thread(target=helper, args=(store, run_id), daemon=True).start()

        def make_target() -> object:
            if not facts["train_token"]:
                return Settings(folder).target(facts["target"], facts["version"], facts["profile"])
            with store.writing() as db:
                live.tell(db, run_id, phase=live.TRAINING)
            return built_in.trained(store, built_in.outline_for(facts))

        carry_out(store, run_id, make_target, progress=False, **options)


def _obey_cancel(store: Store, run_id: int) -> None:
    """End this process if the run is cancelled where it can't notice: in training, or in a hung call."""
    deadline = None
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        with store.reading() as db:
            facts = runs.facts_of(store, db, run_id)
        if facts["stopped"] != "running":
            return
        if facts["cancelling"]:
            deadline = deadline or time.monotonic() + _SECONDS_FOR_LAST_CALLS
            # A judge's verdicts are in the store as they come, and so are a target's answers.
            if live.phase_of(facts) in (live.STARTING, live.TRAINING) or time.monotonic() > deadline:
                break
    with store.writing() as db:
        if runs.facts_of(store, db, run_id)["stopped"] != "running":
            return
        runs.update(db, run_id, stopped="cancelled")
    os._exit(0)


def _publish_figures(store: Store, run_id: int) -> None:
    """Score what has been answered, here and not in each page that asks, and in a small share of the time."""
    scored, rest = None, 0.0
    with suppress(StoreError):
        while True:
            time.sleep(max(_SECONDS_BETWEEN_FIGURES, rest))
            began = time.monotonic()
            with store.reading() as db:
                facts = runs.facts_of(store, db, run_id)
            if facts["stopped"] != "running":
                return
            counts = facts["asked"], facts["errors"]
            if live.phase_of(facts) != live.ASKING or not facts["asked"] or counts == scored:
                continue
            run, figures = runs.read(store, run_id), {}
            with suppress(SuiteError):  # A suite without labels has no figures.
                figures = live.figures_so_far(score(run))
            with store.writing() as db:
                live.tell(db, run_id, figures=figures, error=live.commonest_error(run))
            scored, rest = counts, (time.monotonic() - began) * _REST_PER_SECOND_OF_SCORING


if __name__ == "__main__":
    if "--warm" in sys.argv:
        import_module("..targets.baseline", __package__)
    if job := sys.stdin.readline():
        main(*json.loads(job))
