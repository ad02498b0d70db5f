"""Times each writer on 100,000 cases, beside `json.dumps` of the same cases as a LUIS batch."""

import json
import tempfile
import warnings
from functools import partial
from pathlib import Path

from nlu_batch_widgets.formats.writing.registry import WRITERS
from tests.benchmarks.timing import median_seconds, show
from tests.formats.support import suite_of

CASES = 100_000


def batch():
    labels = [
        {"entity": "Drink", "startPos": 4, "endPos": 7},
        {"entity": "Room", "startPos": 17, "endPos": 22},
    ]
    return [
        {"text": f"two teas to room {100_000 + n}, please", "intent": f"intent{n % 150}", "entities": labels}
        for n in range(CASES)
    ]


def main():
    warnings.simplefilter("ignore")
    records = batch()
    suite = suite_of(records)
    show("json.dumps with indent=2", f"{median_seconds(partial(json.dumps, records, indent=2), 3):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        for writer in WRITERS:
            save = partial(suite.save, Path(folder) / "suite", writer.name, allow_loss=True)
            show(f"{writer.name}: {CASES:,} cases, two labels each", f"{median_seconds(save, 3):.2f} s")


if __name__ == "__main__":
    main()
