"""The benchmarks' input: a made-up bot and its tests, of any size, drawn afresh from a seed.

Words and intents follow Zipf's law, a few words are not ASCII or hold a comma or a quotation mark, each
intent has words of its own that a model can learn, and a case has 2.5 entity labels on average.
"""

import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

import nlu_batch_widgets as nbw

WORDS, OWN_WORDS, ENTITIES, RANKED = 20_000, 6, 20, 3
AWKWARD_WORDS = ["café", "🙂", "yes,", '"this"', "東京", "it's", "naïve", "£20"]
TOOLS = [f"tool_{number}" for number in range(30)]


class Sentences(NamedTuple):
    texts: pd.Series
    lengths: np.ndarray
    """How many words each text has."""
    owners: np.ndarray
    """For each word, the position of its text. `starts` and `ends` are its offsets there."""
    starts: np.ndarray
    ends: np.ndarray


@dataclass
class Workload:
    cases: int
    intents: int
    seed: int
    folder: Path
    """Holds the files of this size, which are made once and shared by all the benchmarks."""

    @cached_property
    def suite(self):
        """Fully labelled cases, with entities."""
        return self.suite_of(self.cases, "tests")

    @cached_property
    def train(self):
        """Training data for the same bot: 20 utterances an intent, and at least 1,000."""
        return self.suite_of(max(1_000, 20 * self.intents), "train")

    @cached_property
    def run(self):
        """A run with about 15% of intents and entities wrong, and a ranking of three."""
        return self.run_of("old bot")

    @cached_property
    def other_run(self):
        """Another bot's run on the same suite."""
        return self.run_of("new bot")

    @cached_property
    def answer_run(self):
        """A run of 48-word answers, each tested by the four methods that need no model, in a group."""
        random, size = self._random("answers"), self.cases
        expected = self._common_words(random, size * 48)
        said = np.where(random.random(size * 48) < 0.15, self._common_words(random, size * 48), expected)
        cases = {
            "text": self._sentences(size, "tests")[1].texts,
            "expected_response": self._joined(expected, np.full(size, 48)),
            "keywords": _tuples(self._words.to_numpy(False)[expected.reshape(size, 48)[:, -3:]]),
            "expected_capabilities": _tuples(random.choice(np.array(TOOLS, object), (size, 1))),
            "topic": self._names[self._intent_codes(random, size)],
        }
        methods = ("exact_match", "keyword_match", "text_similarity", "capability_use")
        predictions = {
            "response": self._joined(said, np.full(size, 48)),
            "capabilities": _tuples(random.choice(np.array(TOOLS, object), (size, 2))),
        }
        return nbw.Run(
            nbw.Suite(pd.DataFrame(cases), name="questions", methods=methods), pd.DataFrame(predictions)
        )

    def file(self, name):
        """Return the path of one of the files that `_FILES` names."""
        path = self.folder / name
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            _FILES[name](self, path)
        return path

    def suite_of(self, size, name):
        codes, sentences = self._sentences(size, name)
        random = self._random(f"labels of {name}")
        labelled = np.flatnonzero(random.random(len(sentences.owners)) < 2.5 / sentences.lengths.mean())
        cases = pd.DataFrame({"text": sentences.texts, "intent": self._names[codes], "fully_labelled": True})
        return nbw.Suite(cases, self._spans(sentences, labelled, random), name=name)

    def run_of(self, target):
        random, size, labels = self._random(target), self.cases, self.suite.entities
        expected, sentences = self._sentences(size, "tests")
        confidence = random.beta(5, 1, size)
        said = np.where(random.random(size) < confidence, expected, self._intent_codes(random, size))
        case, place = np.repeat(np.arange(size), RANKED), np.tile(np.arange(RANKED), size)
        rankings = {
            "case": case,
            "intent": self._names.take((said[case] + place) % self.intents),
            "confidence": confidence[case] / 9**place,
        }
        kept = labels[random.random(len(labels)) > 0.1]
        spurious = self._spans(sentences, np.flatnonzero(random.random(len(sentences.owners)) < 0.02), random)
        found = pd.concat([spurious, kept[spurious.columns]]).drop_duplicates(["case", "start"])
        return nbw.Run(
            self.suite,
            pd.DataFrame({"intent": self._names.take(said), "confidence": confidence}),
            found.sort_values(["case", "start"]),
            pd.DataFrame(rankings),
            target=target,
        )

    def tags(self, spans):
        """Return labels or predictions as IOB tags, a list a case, as seqeval takes them."""
        sentences = self._sentences(self.cases, "tests")[1]
        words = np.searchsorted(
            sentences.owners * 1_000 + sentences.starts, spans["case"] * 1_000 + spans["start"].astype(int)
        )
        tags = np.full(len(sentences.owners), "O", object)
        codes, names = pd.factorize(spans["name"])
        tags[words] = np.array([f"B-{name}" for name in names], object)[codes]
        return [part.tolist() for part in np.split(tags, np.cumsum(sentences.lengths)[:-1])]

    def _random(self, purpose):
        return np.random.default_rng([self.seed, *purpose.encode()])

    @cached_property
    def _words(self):
        random, letters = self._random("words"), list("eeettaaooiinnshrdlcumwfgypbvk")
        words = ["".join(random.choice(letters, size)) for size in random.integers(2, 10, WORDS)]
        words[300 : 300 + len(AWKWARD_WORDS)] = AWKWARD_WORDS
        return pa.array(words, pa.large_string())

    @cached_property
    def _names(self):
        return pd.array(["None", *(f"intent_{number}" for number in range(1, self.intents))], "str")

    def _intent_codes(self, random, size):
        return _zipf(random, self.intents, size, evenness=self.intents / 5)

    def _common_words(self, random, size):
        return _zipf(random, WORDS, size, evenness=3)

    def _joined(self, words, lengths):
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        lists = pa.LargeListArray.from_arrays(offsets, self._words.take(words))
        return pd.Series(pd.array(pc.binary_join(lists, pa.scalar(" ", pa.large_string())), "str"))

    def _sentences(self, size, name):
        random = self._random(name)
        codes, lengths = self._intent_codes(random, size), random.integers(4, 17, size)
        owners = np.repeat(np.arange(size), lengths)
        own = self._random("own words").integers(1_000, WORDS, (self.intents, OWN_WORDS))
        words = np.where(
            random.random(len(owners)) < 0.3,
            own[codes[owners], random.integers(OWN_WORDS, size=len(owners))],
            self._common_words(random, len(owners)),
        )
        widths = pc.utf8_length(self._words).to_numpy()[words] + 1
        starts = np.cumsum(widths) - widths
        starts -= starts[np.cumsum(lengths) - lengths][owners]
        return codes, Sentences(self._joined(words, lengths), lengths, owners, starts, starts + widths - 1)

    def _spans(self, sentences, words, random):
        names = pd.array([f"entity_{number}" for number in range(ENTITIES)], "str")
        return pd.DataFrame(
            {
                "case": sentences.owners[words],
                "name": names.take(random.integers(ENTITIES, size=len(words))),
                "start": sentences.starts[words],
                "end": sentences.ends[words],
            }
        )


def _zipf(random, choices, size, evenness):
    weights = 1 / (np.arange(choices) + evenness)
    # A table to draw from is far quicker than a search for each draw.
    table = np.repeat(np.arange(choices), np.ceil(weights / weights[-1] * 4).astype(int))
    return table[random.integers(len(table), size=size)]


def _tuples(table):
    return list(map(tuple, table.tolist()))


def _table(suite):
    return suite.cases[["text", "intent"]]


def _results(workload):
    said = workload.run.predictions
    return _table(workload.suite).assign(predicted=said["intent"], confidence=said["confidence"].round(4))


def _log(workload):
    turns, random = _results(workload), workload._random("log")
    return pd.DataFrame(
        {
            "session_id": np.arange(workload.cases) // 4,
            "speaker": "user",
            "text": turns["text"].where(random.random(workload.cases) > 0.02, "mail me at pat@example.com"),
            "intent": turns["predicted"],
            "confidence": turns["confidence"],
        }
    )


_FILES = {
    "tests.csv": lambda workload, path: _table(workload.suite).to_csv(path, index=False),
    "train.csv": lambda workload, path: _table(workload.train).to_csv(path, index=False),
    "results.csv": lambda workload, path: _results(workload).to_csv(path, index=False),
    "log.csv": lambda workload, path: _log(workload).to_csv(path, index=False),
    "suite.json": lambda workload, path: workload.suite.save(path),
    "luis.json": lambda workload, path: _save_for_luis(workload.suite, path),
    "run.nlurun": lambda workload, path: workload.run.save(path),
    "other.nlurun": lambda workload, path: workload.other_run.save(path),
    "answers.nlurun": lambda workload, path: workload.answer_run.save(path),
}


def _save_for_luis(suite, path):
    """LUIS itself takes 1,000 cases at most, which the writer would point out."""
    with warnings.catch_warnings(action="ignore"):
        suite.save(path, "luis", allow_loss=True)
