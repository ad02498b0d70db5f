"""Near-copies and the training advice: python -m tests.benchmarks.quality.likeness, with NLU_BATCH_DATA set.

Add `flags` to print a sample of the flags that were not planted, for labelling. Add `tuning` to use the
training splits alone, as when a setting is chosen.
"""

import os
import random
import sys
from pathlib import Path

import numpy as np

import nlu_batch_widgets as nbw
from nlu_batch_widgets.analysis.likeness import near_copies
from nlu_batch_widgets.analysis.likeness.spelling import plain
from tests.analysis.planting import CHANGES, changed
from tests.benchmarks.timing import show

DATA_SETS = {
    "Banking77": "banking77/{}.csv",
    "CLINC150": "clinc150/{}.csv",
    "HINT3 curekart": "hint3/curekart_{}.csv",
    "SNIPS": "snips/{}.json",
}


def splits(pattern):
    folder = Path(os.environ["NLU_BATCH_DATA"]) / "benchmarks"
    train = nbw.load_suite(folder / pattern.format("train"))
    if "tuning" not in sys.argv:
        return train, nbw.load_suite(folder / pattern.format("test"))
    held_out = np.arange(len(train)) % 5 == 0
    return train.take(np.flatnonzero(~held_out)), train.take(np.flatnonzero(held_out))


def planted(name, train, tests):
    rng = random.Random(0)
    short = [text for text in train if len(text.split()) <= 3]
    for kind, pool in (("any length", train), ("up to three words", short)):
        plants = [changed(rng.choice(pool), CHANGES[number % 6], rng) for number in range(200)]
        found = (near_copies([*tests, *plants], train)["position"].tail(200) >= 0).mean()
        peer = np.mean([text.lower() in {*map(str.lower, pool)} for text in plants])
        figure = f"{found:.1%} ({peer:.0%})"
        show(f"{name}, 200 planted, {kind} (lower-case match)", figure, "98%", found >= 0.98)


def other_flags(train, tests):
    copies = near_copies(tests, train).query("position >= 0")
    return [(tests[row], train[position]) for row, position in copies["position"].items()]


def misfiled(name, train, tests):
    """File 3% of the training examples under another intent, and see which examples the advice blames."""
    rng = np.random.default_rng(0)
    moved = rng.choice(len(train), len(train) * 3 // 100, replace=False)
    intents = train.cases["intent"].to_numpy().copy()
    intents[moved] = rng.choice(intents, len(moved))
    run = nbw.run_suite(tests, nbw.Baseline(nbw.Suite(train.cases.assign(intent=intents))), progress=False)
    advice = nbw.what_to_train(run)
    steps = advice.steps.index[advice.steps["action"] == "move or remove an example"]
    blamed = advice.examples.groupby("step")["position"].first()[steps]
    show(
        f"{name}, blamed examples that were misfiled on purpose",
        f"{blamed.isin(moved).sum()} of {len(blamed)}",
    )


def main():
    flags = []
    for name, pattern in DATA_SETS.items():
        suites = splits(pattern)
        train, tests = (suite.cases["text"].tolist() for suite in suites)
        planted(name, train, tests)
        found = other_flags(train, tests)
        show(f"{name}, flags that were not planted", f"{len(found):,} of {len(tests):,}")
        if "flags" not in sys.argv and name in ("Banking77", "CLINC150"):
            misfiled(name, *suites)
        flags += found
    if "flags" in sys.argv:
        # Pairs that differ only in case and punctuation need no label.
        for pair in random.Random(0).sample([(a, b) for a, b in flags if plain(a) != plain(b)], 50):
            print(*map(repr, pair), sep="  |  ")


if __name__ == "__main__":
    main()
