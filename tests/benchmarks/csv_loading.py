"""A million cases from CSV, beside `pandas.read_csv`. Run with `python -m tests.benchmarks.csv_loading`."""

import csv
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import median_seconds, show

CASES = 1_000_000
PEAK_MEMORY = (
    "import resource, sys, nlu_batch_widgets as nbw; nbw.load_suite(sys.argv[1]); "
    "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss "
    "/ (2**30 if sys.platform == 'darwin' else 2**20))"
)


def write_cases(path, header, spice, distinct=CASES, **dialect):
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 8))) for _ in range(5_000)] + spice
    texts = [" ".join(chance.choices(words, k=chance.randint(4, 14))) for _ in range(distinct)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, **dialect)
        writer.writerow(header)
        for number in range(CASES):
            text = texts[number % distinct]
            cells = {"text": text, "intent": f"intent_{len(text) % 150}", "id": number, "language": "en"}
            writer.writerow([cells[name] for name in header])


def main():
    tricky = ["é", "🙂", "a, b", '"quoted"', "two\nlines", "東京"] * 30
    files = {
        "plain words": (["text", "intent"], [], CASES, ","),
        "quotes, emoji, four columns": (["id", "text", "intent", "language"], tricky, CASES, ";"),
        "each utterance 100 times": (["text", "intent"], tricky, CASES // 100, ","),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cases.csv")
        for name, (header, spice, distinct, separator) in files.items():
            write_cases(path, header, spice, distinct, delimiter=separator)
            ours = median_seconds(lambda: nbw.load_suite(path), 3)
            peer = median_seconds(lambda separator=separator: pd.read_csv(path, sep=separator), 3)
            ratio = ours / peer
            show(f"{name}: {ours:.2f} s, pandas {peer:.2f} s", f"{ratio:.1f} times", "under 3", ratio < 3)
            as_text = {"sep": separator, "dtype": str, "keep_default_na": False}
            peer = median_seconds(lambda as_text=as_text: pd.read_csv(path, **as_text), 3)
            show(f"{name}: pandas keeping text as text {peer:.2f} s", f"{ours / peer:.1f} times")
            peak = float(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path]))
            show(f"{name}: peak memory", f"{peak:.2f} GB", "under 1.5 GB", peak < 1.5)


if __name__ == "__main__":
    main()
