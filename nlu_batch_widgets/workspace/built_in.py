"""The built-in model as a target of a workspace. It is trained on one revision of a stored suite."""

from dataclasses import dataclass, field, replace

from ..errors import TargetError
from ..phrasing import quoted
from ..running.plans import NamedTarget
from . import suites
from .runs import Facts
from .settings import BUILT_IN
from .store import Store

TRAINING = ("train", "train_token", "train_profile")


@dataclass
class BuiltIn(NamedTarget):
    training: Facts = field(default_factory=dict)
    """What a run records of the suite that teaches it."""


def outline(store: Store, suite_id: int) -> BuiltIn:
    """Return the model that the suite's latest revision would give, not yet trained."""
    with store.reading() as db:
        latest = suites.latest_of(db, suite_id)
        profile = db.execute("SELECT profile FROM suites WHERE id = ?", [suite_id]).fetchone()[0]
    if not latest["cases"]:
        raise TargetError(f"The suite {quoted(latest['name'])} has no cases to learn from. Choose another.")
    training = dict(zip(TRAINING, (latest["name"], latest["token"], profile), strict=True))
    return BuiltIn(None, BUILT_IN, "", training=training)


def training_of(target: object) -> Facts:
    return target.training if isinstance(target, BuiltIn) else {}


def outline_for(facts: Facts) -> BuiltIn:
    """Return the model that a stored run asked, not yet trained."""
    return BuiltIn(None, BUILT_IN, "", training={name: facts[name] for name in TRAINING})


def teacher(store: Store, model: BuiltIn) -> tuple[int, int]:
    """Return the id of the training suite, and the number of its revision."""
    with store.reading() as db:
        token = model.training["train_token"]
        found = db.execute("SELECT suite, number FROM revisions WHERE token = ?", [token]).fetchone()
    if found is None:
        raise TargetError(
            f"The suite {quoted(model.training['train'])}, which trained this run's model, has been erased. "
            "Start a new run."
        )
    return found["suite"], found["number"]


def trained(store: Store, model: BuiltIn) -> BuiltIn:
    from ..targets.baseline import Baseline

    return replace(model, target=Baseline(suites.read(store, *teacher(store, model))))
