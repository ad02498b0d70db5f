"""Seeded random runs, fully labelled on word boundaries so that seqeval can score them too."""

import numpy as np
import pandas as pd

import nlu_batch_widgets as nbw

SLOTS, WORDS_A_SLOT, LETTERS_A_WORD = 4, 3, 5


def random_run(cases, *, intents=150, entities=20, ranked=0, wrong=0.15, seed=0):
    """Return a run with twelve words and 2.5 labels a case, and every kind of mistake."""
    rng = np.random.default_rng(seed)
    names = np.array(["None", *(f"intent_{number}" for number in range(1, intents))], object)
    expected = rng.integers(intents, size=cases)
    predicted = np.where(rng.random(cases) < wrong, rng.integers(intents, size=cases), expected)
    confidence = rng.beta(4, 1.5, cases)
    labels, found = _entities(rng, cases, entities, wrong)
    text = "word " * SLOTS * WORDS_A_SLOT + pd.Series(np.arange(cases)).astype("str")
    suite = nbw.Suite(pd.DataFrame({"text": text, "intent": names[expected], "fully_labelled": True}), labels)
    case, place = np.repeat(np.arange(cases), ranked), np.tile(np.arange(ranked), cases)
    rankings = pd.DataFrame(
        {
            "case": case,
            "intent": names[(predicted[case] + place) % intents],
            "confidence": confidence[case] / 9**place,
        }
    )
    return nbw.Run(
        suite, pd.DataFrame({"intent": names[predicted], "confidence": confidence}), found, rankings
    )


def _entities(rng, cases, entities, wrong):
    slots = cases * SLOTS
    labelled = rng.permutation(slots) < max(1, cases * 5 // 2)
    name, words = rng.integers(entities, size=slots), rng.integers(1, WORDS_A_SLOT + 1, slots)

    def sometimes():
        return rng.random(slots) < wrong / 3

    def frame(kept, name, words):
        slot = np.flatnonzero(kept)
        start = slot % SLOTS * WORDS_A_SLOT * LETTERS_A_WORD
        names = np.array([f"entity_{number}" for number in range(entities)], object)[name[slot]]
        end = start + words[slot] * LETTERS_A_WORD - 1
        return pd.DataFrame({"case": slot // SLOTS, "name": names, "start": start, "end": end})

    # seqeval judges every name, so the bot keeps to those that the suite labels.
    found_name = np.where(sometimes() | ~labelled, rng.choice(name[labelled], slots), name)
    found_words = np.where(sometimes(), words % WORDS_A_SLOT + 1, words)
    return frame(labelled, name, words), frame(labelled ^ sometimes(), found_name, found_words)


def as_tags(entities, cases):
    """Return labels or predictions as IOB tags, a list a case."""
    tags = [["O"] * SLOTS * WORDS_A_SLOT for _ in range(cases)]
    for case, name, start, end in zip(
        *(entities[key].tolist() for key in ("case", "name", "start", "end")), strict=True
    ):
        first, last = start // LETTERS_A_WORD, end // LETTERS_A_WORD
        tags[case][first : last + 1] = [f"B-{name}"] + [f"I-{name}"] * (last - first)
    return tags
