"""How often `compare` is wrong about simulated bots."""

import sys

import numpy as np
import pandas as pd

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import show


def pairs(size, fixed, broke, count):
    rng, intents = np.random.default_rng(0), (np.arange(size) % 20).astype(str)
    suite = nbw.Suite(pd.DataFrame({"text": np.arange(size).astype(str), "intent": intents}))
    for _ in range(count):
        kind = rng.choice(3, size, p=[fixed, broke, 1 - fixed - broke])
        yield [nbw.Run(suite, pd.DataFrame({"intent": np.where(kind == n, "x", intents)})) for n in (0, 1)]


def noise():
    found = (nbw.compare(*pair) for pair in pairs(3_000, 0.05, 0.05, 1_000))
    alarms = [(one.summary["verdict"] != "same", (one.intents["verdict"] != "same").any()) for one in found]
    for what, share in zip(("overall", "any intent"), np.mean(alarms, axis=0), strict=True):
        show(f"Equal bots told apart, {what}", f"{share:.1%}", "at most 6%", bool(share <= 0.06))


def power():
    verdicts = [nbw.compare(*pair).summary["verdict"] for pair in pairs(3_000, 0.035, 0.065, 300)]
    share = verdicts.count("worse") / len(verdicts)
    show("A 3-point drop found", f"{share:.1%}", "at least 95%", share >= 0.95)


if __name__ == "__main__":
    for part in (noise, power):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
