"""The Generate tab's time in the kernel, with a model that answers at once."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import nlu_batch_widgets as nbw
from tests.authoring.generating import travel, workspace_at
from tests.benchmarks.timing import median_seconds, show
from tests.mocks.openai import OpenAIMock
from tests.widgets.workbench import Visitor

CASES, RUNS = 100_000, 200


def large_suite():
    random = np.random.default_rng(0)
    words = np.array(["".join(letters) for letters in random.choice(list("abcdefghij"), (5_000, 5))])
    texts = [" ".join(row) for row in random.choice(words, (CASES, 8))]
    return nbw.load_suite(pd.DataFrame({"text": texts, "intent": [f"i{n % 100}" for n in range(CASES)]}))


def main():
    os.environ["WRITER_KEY"] = OpenAIMock.KEY
    with OpenAIMock() as mock, tempfile.TemporaryDirectory() as folder:
        workspace = workspace_at(mock, Path(folder))
        workspace.add_suite(large_suite())
        run = nbw.run_suite(workspace.add_suite(travel(), "small"), lambda text: "greet", progress=False)
        for _ in range(RUNS):
            workspace.add_run(run)
        visitor = Visitor(workspace)

        def ask(action, **arguments):
            return visitor.ask(f"generate.{action}", suite=1, **arguments)

        seconds = median_seconds(lambda: ask("start", kind="utterances", count=2))
        show("Sifting and storing 200 suggestions", f"{seconds:.1f} s")
        ids = ask("view")["waiting"]
        clicks = {
            "Opening the tab": lambda: ask("choices"),
            "Listing the intents": lambda: ask("intents"),
            f"Showing a page of {len(ids):,} suggestions": lambda: ask("view"),
            "Editing one": lambda: ask("edit", id=ids[0], fields={"text": "another"}),
            "Rejecting one": lambda: ask("reject", ids=[ids.pop()]),
            "Adding one": lambda: ask("add", ids=[ids.pop()]),
        }
        for name, click in clicks.items():
            seconds = median_seconds(click)
            show(name, f"{1000 * seconds:.0f} ms", "200 ms", seconds < 0.2)


if __name__ == "__main__":
    main()
