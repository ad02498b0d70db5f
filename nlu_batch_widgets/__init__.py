"""Test any chatbot on a suite of utterances, and see what it gets wrong."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis.audit import audit
    from .analysis.comparison import compare, leaderboard
    from .analysis.cross_validation import cross_validate
    from .analysis.gates import assert_gates, check_gates
    from .analysis.thresholds import tune_threshold
    from .analysis.training import what_to_train
    from .authoring.generation import Generator
    from .authoring.logs import load_log
    from .authoring.recall import training_suite
    from .authoring.themes import find_themes
    from .errors import SuiteError, TargetError
    from .formats import load_run, load_suite
    from .prediction import Entity, Prediction
    from .run import Run
    from .running import judge, run_suite
    from .scoring import Report, score
    from .suite import Suite
    from .targets.baseline import Baseline
    from .widgets.explorer import Explorer
    from .widgets.workbench import Workbench
    from .workspace import Workspace

__all__ = [
    "Baseline",
    "Entity",
    "Explorer",
    "Generator",
    "Prediction",
    "Report",
    "Run",
    "Suite",
    "SuiteError",
    "TargetError",
    "Workbench",
    "Workspace",
    "assert_gates",
    "audit",
    "check_gates",
    "compare",
    "cross_validate",
    "find_themes",
    "judge",
    "leaderboard",
    "load_log",
    "load_run",
    "load_suite",
    "run_suite",
    "score",
    "training_suite",
    "tune_threshold",
    "what_to_train",
]

# Names load on first use, so that importing the package costs no pandas, model or widget library.
_HOMES = {
    "Baseline": "targets.baseline",
    "Entity": "prediction",
    "Explorer": "widgets.explorer",
    "Generator": "authoring.generation",
    "Prediction": "prediction",
    "Report": "scoring",
    "Run": "run",
    "Suite": "suite",
    "SuiteError": "errors",
    "TargetError": "errors",
    "Workbench": "widgets.workbench",
    "Workspace": "workspace",
    "assert_gates": "analysis.gates",
    "audit": "analysis.audit",
    "check_gates": "analysis.gates",
    "compare": "analysis.comparison",
    "cross_validate": "analysis.cross_validation",
    "find_themes": "authoring.themes",
    "judge": "running",
    "leaderboard": "analysis.comparison",
    "load_log": "authoring.logs",
    "load_run": "formats",
    "load_suite": "formats",
    "run_suite": "running",
    "score": "scoring",
    "training_suite": "authoring.recall",
    "tune_threshold": "analysis.thresholds",
    "what_to_train": "analysis.training",
}
_SUBPACKAGES = ("demo", "targets")


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return import_module(f"{__name__}.{name}")
    if name in _HOMES:
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_SUBPACKAGES]
