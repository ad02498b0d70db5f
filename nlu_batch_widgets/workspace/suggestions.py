"""A stored suite's suggestions, which every tab and process shares."""

from collections.abc import Sequence

import msgspec

from ..authoring.generation.review import Review
from ..authoring.generation.suggestion import Suggestion
from .store import Store

_DECODER = msgspec.json.Decoder(Suggestion)


class StoredReview(Review):
    def __init__(self, store: Store, suite_id: int) -> None:
        super().__init__()
        self._store, self._suite_id = store, suite_id

    def everything(self) -> list[Suggestion]:
        with self._store.reading() as db:
            rows = db.execute(
                "SELECT content FROM suggestions WHERE suite = ? ORDER BY rowid", [self._suite_id]
            )
            return [_DECODER.decode(content) for (content,) in rows]

    def keep(self, suggestions: Sequence[Suggestion]) -> None:
        with self._store.writing() as db:
            # A suite that is erased while the model writes must leave nothing behind.
            db.executemany(
                "INSERT INTO suggestions SELECT id, ?, ? FROM suites WHERE id = ? "
                "ON CONFLICT (suite, id) DO UPDATE SET content = excluded.content",
                [(each.id, msgspec.json.encode(each), self._suite_id) for each in suggestions],
            )
