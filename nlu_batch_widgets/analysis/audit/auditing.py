"""`audit`: runs every check, and ranks what they find."""

import warnings
from collections.abc import Callable, Collection, Iterator
from importlib.util import find_spec

import numpy as np
import pandas as pd

from ...errors import TargetError
from ...formats.loading import rechecked
from ...phrasing import quoted
from ...run import Run
from ...scoring import Report, score
from ...suite import Suite, checked_train
from ...targets.semantic.models import Source, chosen_embedder
from ..likeness import near_copies
from ..training.leaks import leaks_of
from .coverage import coverage
from .evidence import CLOSELY_READ
from .kinds import Finding, ranked
from .labels import Labels
from .repeats import repeats, training_conflicts
from .result import Audit
from .suspects import FEWEST_EXAMPLES, confusable_intents, examples_of, read, suspect_labels

# Below this, loading the model would be nearly all of the wait.
_WORTH_A_MODEL = 100
MOST_INTENTS = 5_000


def audit(
    suite: Suite | Run | Report,
    train: Suite | None = None,
    *,
    intents: Collection[str] = (),
    semantic: bool | Source | None = None,
    progress: Callable[[str], object] = lambda step: None,
) -> Audit:
    """Find what makes a suite's figures misleading. No bot is called, and the suite is not changed.

    Args:
        suite: With a run or a report, the audit also gives its score without the leaked cases, and takes
            the target's training data and intents from it where they are known.
        train: What the bot was trained on.
        intents: Intents that the bot has, besides those of `train`.
        semantic: Whether labels are also judged by what the texts mean: True, False, or a model's name or
            folder. By default they are if the `semantic` extra is installed and 100 to 6,000 cases can be
            judged.
        progress: Called with the name of each step as it starts.
    """
    report = score(suite) if isinstance(suite, Run) and _is_scorable(suite.suite) else suite
    run = report.run if isinstance(report, Report) else report
    tests = run.suite if isinstance(run, Run) else run
    if not isinstance(tests, Suite):
        raise TypeError(
            f"audit() takes a Suite, a Run or a Report, not a {type(suite).__name__}. "
            "Load it first: audit(load_suite(...))."
        )
    declared = [intents] if isinstance(intents, str) else list(intents)
    if isinstance(run, Run):
        train, declared = run.train if train is None else train, [*declared, *run.known_intents]
    tests = _as_edited(tests)
    train = None if train is None else _as_edited(checked_train(train))

    progress("Looking for repeats and gaps")
    labels = Labels(tests, tests.take(np.arange(0)) if train is None else train, declared)
    findings = [*repeats(tests, labels), *training_conflicts(labels), *coverage(labels)]
    leaks, notes = None, []
    if train is None:
        notes.append("No training data was given, so leaks were not looked for.")
    else:
        progress("Comparing with the training data")
        copies = near_copies(labels.tests.texts, labels.train.texts)
        findings += _leaks(labels, copies)
        leaks = leaks_of(report, train, copies) if isinstance(report, Report) else None
    progress("Checking the labels")
    doubts, note = _label_findings(labels, semantic)
    return Audit(tests, train, ranked(findings + doubts, tests), leaks, [*notes, note])


def has_semantic_extra() -> bool:
    return find_spec("sentence_transformers") is not None


def _is_scorable(suite: Suite) -> bool:
    return suite.has_labels or suite.tests_answers


def _as_edited(suite: Suite) -> Suite:
    return suite if suite.has_its_first_rows else rechecked(suite)


def _leaks(labels: Labels, copies: pd.DataFrame) -> Iterator[Finding]:
    found = copies[copies["position"] >= 0]
    found = found.sort_values(["exact", "similarity"], ascending=False, kind="stable")
    for case, position, similarity, exact in found[["position", "similarity", "exact"]].itertuples():
        how = "word for word" if exact else f"as {quoted(labels.train.texts[position])}"
        yield Finding(
            "leak",
            f"{quoted(labels.tests.texts[case])} is in the training data, {how}.",
            "Remove it from the tests, or reword it.",
            case,
            strength=similarity,
            related_train=(position,),
        )


def _label_findings(labels: Labels, semantic: bool | Source | None) -> tuple[list[Finding], str]:
    """Return what reading the cases shows, and a sentence on how they were read."""
    examples = examples_of(labels)
    cases = int((examples["case"] >= 0).sum())
    wanted = semantic
    if semantic is None:
        wanted = _WORTH_A_MODEL <= cases <= CLOSELY_READ and has_semantic_extra()
    embedder = chosen_embedder(wanted or False, "audit(semantic=…)")
    if not cases or examples["intent"].nunique() < 2:
        return [], f"No label was checked: that takes two intents with {FEWEST_EXAMPLES} examples each."
    if examples["intent"].nunique() > MOST_INTENTS:
        return (
            [],
            f"No label was checked: there are more than {MOST_INTENTS:,} intents to weigh for each case.",
        )
    try:
        reading = read(labels, examples, embedder)
    except TargetError as error:
        if semantic is not None:
            raise
        # Nobody asked for the model, so a machine that can't download it still gets its audit.
        warnings.warn(f"Labels are checked by their wording alone. {error}", stacklevel=3)
        reading, embedder = read(labels, examples, None), None
    how = f"wording and meaning ({embedder.name})" if embedder else "wording"
    findings = [*suspect_labels(labels, reading), *confusable_intents(labels, reading)]
    return findings, f"The labels of {cases:,} distinct cases were checked by {how}."
