"""The program of a background run. It starts in the workspace's folder, with the run's id and options."""

import json
import sys
from pathlib import Path

from . import built_in, locks, runs
from .execution import carry_out
from .settings import Settings
from .store import Store


def main(run_id: int, options: str) -> None:
    folder = Path.cwd()
    store = Store(folder)
    with locks.holding(store.folder, run_id):
        with store.writing() as db:
            facts = runs.facts_of(store, db, run_id)
            runs.update(db, run_id, launched=None)

        def make_target() -> object:
            if facts["train_token"]:
                return built_in.trained(store, built_in.outline_for(facts))
            return Settings(folder).target(facts["target"], facts["version"], facts["profile"])

        carry_out(store, run_id, make_target, progress=False, **json.loads(options))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
