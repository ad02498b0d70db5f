"""Labels that are probably wrong, and intents whose cases read alike."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import logsumexp

from ...frames import Array, repeat_numbers
from ...phrasing import quoted
from ...targets.semantic.models import Embedder
from .evidence import fits
from .kinds import Finding
from .labels import Labels

FEWEST_EXAMPLES = 4
"""An intent with fewer says too little of itself for one of its cases to look out of place."""
_TRAINING_EXAMPLES = 50_000
_RIVALS_KEPT = 30
_LEAST_CHANCE = 0.1
# A right label that loses to a close rival still fits far better than most intents do, and a slip doesn't.
_WEIGHT_OF_RIVALS = 0.45
_MOST_MISFITS = 2 / 3
_FEWEST_MIX_UPS = 6
_MIXED_UP_SHARE = 0.15


class Reading(NamedTuple):
    """An item for each case that could be judged. A repeat of an earlier case is not among them."""

    cases: Array
    rival: Array
    """The other intent that fits best."""
    leads: Array
    """By how much each of the best other intents beats the case's own, best first."""
    own: Array
    """How well the case fits its own intent."""
    usual: Array
    """How well it fits an intent on average."""
    intents: int


def examples_of(labels: Labels) -> pd.DataFrame:
    """Return the cases to judge, and then the training examples to judge by. `case` is -1 for those."""
    sides = []
    for side in (labels.tests, labels.train):
        frame = pd.DataFrame({"text": side.texts, "key": side.keys, "intent": side.first})
        frame["case"] = frame.index if side is labels.tests else -1
        sides.append(frame[side.stands_alone & (side.first >= 0)])
    turns = repeat_numbers(sides[1]["intent"].to_numpy())
    sides[1] = sides[1].take(np.sort(np.argsort(turns, kind="stable")[:_TRAINING_EXAMPLES]))
    # A repeat would vouch for the label that it repeats.
    examples = pd.concat(sides, ignore_index=True).drop_duplicates(["key", "intent"])
    return examples[examples.groupby("intent")["key"].transform("size") >= FEWEST_EXAMPLES]


def read(labels: Labels, examples: pd.DataFrame, embedder: Embedder | None) -> Reading:
    intents, numbers = pd.factorize(examples["intent"].to_numpy())
    cases = examples["case"].to_numpy()[examples["case"] >= 0]
    column_of = {number: column for column, number in enumerate(numbers.tolist())}
    kept = min(_RIVALS_KEPT, len(numbers) - 1)
    places, rivals, leads, owns, usuals = [], [], [], [], []
    for rows, scores in fits(examples["text"].tolist(), intents, len(cases), embedder):
        places.append(rows)
        usuals.append(scores.mean(axis=1))
        own = np.empty(len(rows))
        for row, case in enumerate(cases[rows].tolist()):
            columns = [column_of[each] for each in labels.tests.accepted[case] if each in column_of]
            own[row] = scores[row, columns].max()
            scores[row, columns] = -1e3
        rivals.append(numbers[scores.argmax(axis=1)])
        best = np.sort(np.partition(scores, -kept, axis=1)[:, -kept:], axis=1)[:, ::-1]
        leads.append(best - own[:, None])
        owns.append(own)
    order = np.argsort(np.concatenate(places))
    rival, lead, own, usual = (np.concatenate(parts)[order] for parts in (rivals, leads, owns, usuals))
    return Reading(cases, rival, lead, own, usual, len(numbers))


def _surprise(leads: Array, sharpness: float) -> Array:
    """Return minus the logarithm of the probability of each case's own label."""
    return np.asarray(np.logaddexp(0, logsumexp(sharpness * leads, axis=1)))


def _slip_model(reading: Reading) -> tuple[float, float]:
    """Fit how far the scores can be trusted in this suite, and the share of its labels that are slips.

    So a clean suite, or one whose wording says little, needs far stronger evidence against a label.
    """
    leads = reading.leads[:: 1 + len(reading.leads) // 10_000]

    def misfit(logarithms: Array) -> float:
        sharpness, share = np.exp(logarithms)
        right = np.log1p(-share) - _surprise(leads, sharpness)
        return -float(np.logaddexp(right, np.log(share / reading.intents)).mean())

    bounds = np.log([(0.05, 1.5), (0.002, 0.3)])
    sharpness, share = np.exp(minimize(misfit, np.log([0.8, 0.02]), bounds=bounds).x)
    return float(sharpness), float(share)


def _may_be_slips(labels: Labels, reading: Reading) -> Array:
    lead, own = reading.leads[:, 0], labels.tests.first[reading.cases]
    misfits = pd.Series(lead > 0)
    # Out-of-scope cases have no wording in common, and the best are near misses. To be doubted, one must
    # fit an intent better than most cases fit their own.
    is_plain = reading.own + lead >= np.quantile(reading.own + np.maximum(lead, 0), 0.75)
    # Slips are exceptions. Where misfits are the rule, the fault is in the wording or in the intents.
    alike = misfits.groupby([own, reading.rival]).transform("sum")
    is_rule = (alike >= FEWEST_EXAMPLES) & (alike > misfits.groupby(own).transform("size") / 2)
    is_rule |= misfits.sum() >= max(FEWEST_EXAMPLES, _MOST_MISFITS * len(misfits))
    return np.asarray(misfits & ~is_rule & ((own != labels.none) | is_plain))


def suspect_labels(labels: Labels, reading: Reading) -> Iterator[Finding]:
    """`strength` estimates the chance that the label is a slip."""
    sharpness, share = _slip_model(reading)
    slip = share / reading.intents
    chances = slip / (slip + (1 - share) * np.exp(-_surprise(reading.leads, sharpness)))
    doubt = _WEIGHT_OF_RIVALS * _surprise(reading.leads, 1)
    doubt += (1 - _WEIGHT_OF_RIVALS) * (reading.usual - reading.own)
    tests = labels.tests
    doubtful = np.flatnonzero(_may_be_slips(labels, reading))
    # The fitted chances say how many slips there are, and the doubt which they are.
    chances = np.sort(chances[doubtful])[::-1]
    suspects = doubtful[np.argsort(-doubt[doubtful], kind="stable")]
    repeats = pd.Series(np.arange(len(tests.keys))).groupby([tests.keys, tests.first]).ngroup().to_numpy()
    sizes, by_repeat = np.bincount(repeats), np.argsort(repeats, kind="stable")
    starts = np.cumsum(sizes) - sizes
    for row, chance in zip(suspects, chances[chances >= _LEAST_CHANCE].tolist(), strict=False):
        repeat, likely = repeats[reading.cases[row]], labels.names[reading.rival[row]]
        for case in by_repeat[starts[repeat] :][: sizes[repeat]].tolist():
            if reading.rival[row] not in tests.accepted[case]:
                yield Finding(
                    "suspect_label",
                    f"{quoted(tests.texts[case])} is labelled {quoted(labels.spelled(tests.accepted[case]))}"
                    f", and reads like {quoted(likely)}.",
                    f"If that is what it means, label it {quoted(likely)}.",
                    case,
                    suggestion=likely,
                    strength=chance,
                )


def confusable_intents(labels: Labels, reading: Reading) -> Iterator[Finding]:
    """`strength` is the share of the two intents' cases that fit the other one better."""
    own = labels.tests.first[reading.cases]
    sizes = Counter(own.tolist())
    mixed: dict[tuple[int, ...], list[int]] = {}
    for row in np.flatnonzero(reading.leads[:, 0] > 0):
        pair = tuple(sorted((int(own[row]), int(reading.rival[row]))))
        mixed.setdefault(pair, []).append(int(reading.cases[row]))
    totals = {pair: sizes[pair[0]] + sizes[pair[1]] for pair in mixed}
    for pair in sorted(mixed, key=lambda pair: -len(mixed[pair]) / totals[pair]):
        cases, share = mixed[pair], len(mixed[pair]) / totals[pair]
        if len(cases) >= _FEWEST_MIX_UPS and share >= _MIXED_UP_SHARE and labels.none not in pair:
            one, other = (labels.names[intent] for intent in pair)
            yield Finding(
                "confusable_intents",
                f"{quoted(one)} and {quoted(other)} are hard to tell apart: {len(cases):,} of their "
                f"{totals[pair]:,} cases read more like the other one.",
                "Merge them, or agree on what separates them and relabel these cases.",
                intent=one,
                strength=share,
                related=tuple(cases),
            )
