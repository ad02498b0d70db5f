"""Times the methods that need no model: `python -m tests.benchmarks.answers`."""

import gc
import statistics
import time
import timeit
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import paired_cosine_distances

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import show

METHODS = ["exact_match", "keyword_match", "text_similarity", "capability_use"]
TOOLS = [f"tool_{number}" for number in range(30)]


def letters(first, last):
    return [chr(code) for code in range(first, last + 1)]


# The letters, the shortest and longest word, and what follows a word and a sentence.
SCRIPTS = {
    "English": (letters(0x61, 0x7A), 2, 8, " ", ". "),
    "French": ([*letters(0x61, 0x7A), *"éèàç"], 2, 8, " ", ". "),
    "Chinese": (letters(0x4E00, 0x59FF), 1, 3, "", "。"),
    "Japanese": (letters(0x3041, 0x3093) * 20 + letters(0x4E00, 0x51FF), 1, 4, "", "。"),
    "Thai": ([*letters(0xE01, 0xE2E), *"ะัาิีึืเแ่้"], 2, 6, "", " "),
}


def answered(size, script, sentences=4, keywords=3):
    """Return a run of 12-word sentences, drawn by Zipf's law. An answer has a fifth of its words changed."""
    random = np.random.default_rng(0)
    alphabet, shortest, longest, gap, stop = SCRIPTS[script]
    alphabet, lengths = np.array(alphabet), random.integers(shortest, longest + 1, 20_000)
    words = np.array(["".join(random.choice(alphabet, length)) for length in lengths], object)
    weights = 1 / np.arange(1, len(words) + 1)
    shape = size, sentences, 12
    expected, others = (random.choice(words, shape, p=weights / weights.sum()) for _ in range(2))
    said = np.where(random.random(shape) < 0.2, others, expected)

    def written(texts):
        return [
            "".join(gap.join(sentence).capitalize() + stop for sentence in text) for text in texts.tolist()
        ]

    def tools(count):
        return list(map(tuple, random.choice(TOOLS, (size, count)).tolist()))

    cases = {
        "text": [f"question {number}" for number in range(size)],
        "expected_response": written(expected),
        "keywords": list(map(tuple, expected.reshape(size, -1)[:, -keywords:].tolist())),
        "expected_capabilities": tools(1),
    }
    suite = nbw.Suite(pd.DataFrame(cases), methods=tuple(METHODS))
    return nbw.Run(suite, pd.DataFrame({"response": written(said), "capabilities": tools(2)}))


def processor_seconds(action, repeats=1):
    """Scoring uses one thread, so this is the time that it takes on an idle machine."""
    return statistics.median(timeit.repeat(action, gc.enable, time.process_time, repeats, number=1))


def tables(report):
    return report.summary, report.cases, report.methods, report.answers


def seconds_to_score(run, methods=None):
    return processor_seconds(lambda: tables(nbw.score(run, methods=methods)))


def peer(run):
    texts = [*run.predictions["response"], *run.suite.cases["expected_response"]]
    counts = CountVectorizer(token_pattern=r"[^\W_]+").fit_transform(texts)
    return 100 * (1 - paired_cosine_distances(counts[: len(run)], counts[len(run) :]))


def main():
    for script in SCRIPTS:
        run = answered(100_000, script)
        seconds, length = seconds_to_score(run), run.predictions["response"].str.len().mean()
        show(
            f"Four methods, 100,000 {script} answers of {length:.0f} characters",
            f"{seconds:.2f} s",
            "under 5 s",
            seconds < 5,
        )
    run = answered(100_000, "English")
    for method in METHODS:
        show(f"  {method} alone, in English", f"{seconds_to_score(run, method):.2f} s")
    prose = replace(run, suite=nbw.Suite(run.suite.cases.drop(columns="keywords")))
    seconds = seconds_to_score(prose, "keyword_match")
    show("  keyword_match, with all 48 expected words as keywords", f"{seconds:.2f} s")
    theirs = []
    seconds = processor_seconds(lambda: theirs.append(peer(run)))
    agrees = np.allclose(nbw.score(run, methods="text_similarity").answers["score"], theirs[0])
    show("  scikit-learn's CountVectorizer and cosine", f"{seconds:.2f} s", "the same scores", agrees)
    report = nbw.score(run)
    tables(report)

    def moved():
        other = report.with_pass_scores({"text_similarity": 90})
        return other.summary, other.methods

    show("with_pass_scores, with its summary and methods", f"{processor_seconds(moved, 21) * 1000:.1f} ms")
    for script, sentences in (("English", 280), ("Chinese", 800)):
        for keywords in (3, 3_000):
            seconds = seconds_to_score(answered(100, script, sentences, keywords))
            show(f"100 {script} answers of 20,000 characters, {keywords:,} keywords each", f"{seconds:.2f} s")


if __name__ == "__main__":
    main()
