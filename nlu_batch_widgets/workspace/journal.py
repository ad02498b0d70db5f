"""What a run writes to the store while it goes on."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa

from ..frames import Array, Column
from ..run import Run
from ..running.answers import settled
from ..running.engine import Save
from . import live, runs, snapshots
from .store import Store, StoreError


class Journal:
    """Writes a run's answers and judgements as they arrive. Whoever has one holds that run's lock."""

    def __init__(self, store: Store, run_id: int, run: Run, *, retry_errors: bool = False) -> None:
        self._store, self._id = store, run_id
        self._asked = run.predictions["asked"].to_numpy(copy=True)
        self._failed = run.predictions["error"].notna().to_numpy(copy=True)
        self._done = self._asked & ~(self._failed & retry_errors)
        self._stretch = live.Stretch(live.ASKING, _count(self._done), len(run))

    def begin(self) -> None:
        """Say that the target is about to be asked."""
        self._tell(_count(self._done))

    def _tell(self, done: int) -> None:
        with self._store.writing() as db:
            live.tell(db, self._id, **self._stretch.news(done))

    def save(self, answers: pa.Table | None) -> bool:
        """Store these answers, and return whether the run is still wanted."""
        with self._store.reading() if answers is None else self._store.writing() as db:
            if answers is not None:
                certain, sink = settled(answers), pa.BufferOutputStream()
                cases = certain["case"].to_numpy()
                self._asked[cases], self._failed[cases] = True, certain["error"].is_valid().to_numpy()
                with pa.ipc.new_stream(sink, answers.schema) as stream:
                    stream.write_table(answers)
                db.execute(
                    "INSERT INTO answers VALUES (NULL, ?, ?)", [self._id, sink.getvalue().to_pybytes()]
                )
                runs.update(db, self._id, asked=_count(self._asked), errors=_count(self._failed))
                self._done[cases] = True
                live.tell(db, self._id, **self._stretch.news(_count(self._done)))
            return not db.execute("SELECT cancelling FROM runs WHERE id = ?", [self._id]).fetchone()[0]

    def recall(self, judge: str, keys: Column) -> pd.DataFrame:
        with self._store.reading() as db:
            rows = db.execute(
                "SELECT key, score, reason FROM judgements "
                "WHERE judge = ? AND key IN (SELECT value FROM json_each(?))",
                [judge, json.dumps(keys.tolist())],
            ).fetchall()
        return pd.DataFrame(list(map(tuple, rows)), columns=["key", "score", "reason"])

    def saver(self, judge: str, keys: Column) -> Save:
        by_case, judged = keys.tolist(), set[int]()
        self._stretch = live.Stretch(live.JUDGING, 0, len(keys))
        self._tell(0)

        def save(verdicts: pa.Table | None) -> bool:
            if verdicts is not None:
                rows = zip(
                    *(verdicts[name].to_pylist() for name in ("case", "confidence", "reason")), strict=True
                )
                judged.update(verdicts["case"].to_numpy().tolist())
                with self._store.writing() as db:
                    live.tell(db, self._id, **self._stretch.news(len(judged)))
                    db.executemany(
                        "INSERT OR REPLACE INTO judgements VALUES (?, ?, ?, ?, ?)",
                        [
                            (judge, by_case[case], mark, reason, self._id)
                            for case, mark, reason in rows
                            if 0 <= mark <= 100
                        ],
                    )
            return self.save(None)

        return save

    def close(self, run: Run) -> None:
        """Record how the run ended, and fold its answers into its snapshot."""
        ending = runs.ending_of(run) | {"live": json.dumps({"error": live.commonest_error(run)})}
        snapshot = snapshots.taken(self._store, run)
        try:
            with self._store.writing() as db:
                runs.update(db, self._id, **ending)
                runs.fold(db, self._id, snapshot)
        except StoreError:
            # Folding only makes the run quicker to open, so a disk that is too full for it is no failure.
            with self._store.writing() as db:
                runs.update(db, self._id, **ending)


def _count(marks: Array) -> int:
    """An agent's run is saved at every conversation, and `sum` would take ten times as long."""
    return int(np.count_nonzero(marks))
