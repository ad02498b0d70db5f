"""The audit's quality: python -m tests.benchmarks.quality.audit [labels] [semantic] [clean] [scale].

It needs NLU_BATCH_DATA, and `semantic` needs the extra.
"""

import os
import sys
import threading
import time
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import psutil
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets.semantic.models import Embedder
from tests.benchmarks.timing import show

SEEDS = range(5)
LARGE = 100_000


def load(name):
    return nbw.load_suite(Path(os.environ["NLU_BATCH_DATA"], "benchmarks", name))


def with_slips(suite, seed):
    """Return the suite with 5% of its labels changed at random, and which those are."""
    generator = np.random.default_rng(seed)
    codes, names = pd.factorize(suite.cases["intent"])
    changed = generator.choice(len(suite), len(suite) // 20, replace=False)
    codes[changed] = (codes[changed] + generator.integers(1, len(names), len(changed))) % len(names)
    return nbw.load_suite(pd.DataFrame({"text": suite.cases["text"], "intent": names[codes]})), changed


def suspects(suite, train, semantic):
    return nbw.audit(suite, train, semantic=semantic).findings.query("kind == 'suspect_label'")


def peer_precision(suite, changed):
    vectors = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit_transform(
        suite.cases["text"]
    )
    codes = pd.factorize(suite.cases["intent"])[0]
    chances = cross_val_predict(LogisticRegression(C=10), vectors, codes, method="predict_proba")
    return np.isin(np.argsort(chances[np.arange(len(codes)), codes])[: len(changed)], changed).mean()


def labels(semantic=False, target=0.88):
    test, train = load("banking77/test.csv"), load("banking77/train.csv")
    for title, taught in (("alone", None), ("with train", train)):
        found, right, times = [], [], []
        for seed in SEEDS:
            suite, changed = with_slips(test, seed)
            start = time.process_time()
            top = suspects(suite, taught, semantic).head(len(changed))
            times.append(time.process_time() - start)
            hits = top[top["case"].isin(changed)]
            found.append(len(hits) / len(changed))
            right.append(
                np.mean(hits["suggestion"].array == test.cases["intent"].array[hits["case"].tolist()])
            )
        what = f"Banking77 {title}: changed among top suspects ({', '.join(f'{each:.1%}' for each in found)})"
        show(what, f"{np.mean(found):.1%}", f"{target:.0%} or more", np.mean(found) >= target)
        show("  of those, the original label is suggested", f"{np.mean(right):.1%}")
        show("  CPU time of the first audit", f"{times[0]:.1f} s")
    if not semantic:
        show("Cross-validated logistic regression, seed 0", f"{peer_precision(*with_slips(test, 0)):.1%}")


def semantic():
    """Every seed has the same texts, so each is embedded once."""
    embed, known = Embedder.vectors, {}

    def remembered(embedder, texts):
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, embed(embedder, new), strict=True))
        return np.array([known[text] for text in texts])

    with mock.patch.object(Embedder, "vectors", remembered):
        labels(semantic=True, target=0.94)


def clean():
    for name in ("banking77/{}", "clinc150/{}", "hint3/curekart_{}", "hint3/sofmattress_{}"):
        test, train = (load(name.format(split) + ".csv") for split in ("test", "train"))
        counts = [len(suspects(test, taught, False)) for taught in (None, train)]
        show(f"{name.format('test')}, {len(test):,} cases: suspects alone, with train", str(counts))


def made_up(seed, intents=1_000):
    """Each intent pairs two of CLINC150's, and each utterance joins one of each."""
    real = load("clinc150/train.csv").cases.groupby("intent")["text"].agg(lambda texts: list(texts)[:100])
    pairs = np.random.default_rng(0).integers(len(real), size=(intents, 2))
    generator, pools = np.random.default_rng(seed), real.tolist()
    chosen, picks = generator.integers(intents, size=LARGE), generator.integers(100, size=(LARGE, 2))
    texts = [
        f"{pools[one][first]} {pools[other][second]}"
        for (one, other), (first, second) in zip(pairs[chosen], picks, strict=True)
    ]
    return nbw.load_suite(pd.DataFrame({"text": texts, "intent": [f"intent_{each}" for each in chosen]}))


def scale():
    (suite, changed), train = with_slips(made_up(1), 0), made_up(2)
    memory, done = [], threading.Event()

    def watch():
        while not done.wait(0.02):
            memory.append(psutil.Process().memory_info().rss / 1e9)

    threading.Thread(target=watch, daemon=True).start()
    start, cpu = time.perf_counter(), time.process_time()
    top = suspects(suite, train, None).head(len(changed))
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    done.set()
    show("100,000 cases against 100,000, in 1,000 intents", f"{seconds:.0f} s", "under 120 s", seconds < 120)
    show("  CPU time", f"{cpu:.0f} s")
    show("  peak memory of the process", f"{max(memory):.1f} GB", "under 4 GB", max(memory) < 4)
    show("  changed among top suspects", f"{top['case'].isin(changed).sum() / len(changed):.1%}")


if __name__ == "__main__":
    parts = {"scale": scale, "labels": labels, "clean": clean, "semantic": semantic}
    for part in sys.argv[1:] or parts:
        parts[part]()
