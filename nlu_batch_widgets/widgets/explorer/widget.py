"""The widget: it holds the reader's choice, and keeps the browser and Python agreed about it."""

import threading
from dataclasses import replace
from functools import cache
from typing import Any, ClassVar

import pandas as pd
import traitlets

from ...charts.confusions import live_confusion_chart
from ...charts.distributions import live_score_chart
from ...charts.quadrants import live_quadrant_chart
from ...exports.results import results_table
from ...formats.table_writing import csv_bytes
from ...methods import Methods
from ...run import Run
from ...scoring import Report, score
from ...scoring.report import Counting
from ...suite import Suite, checked_train
from .. import assets
from ..base import Widget
from .choice import SECTION_NAMES, TABS, Choice, OneCase
from .focus import checked_position
from .headline import unfinished
from .messages import read_request
from .scene import Scene, as_json
from .training import Training

_CHOICES = ("threshold", "intent", "entity", "method", "section", "search", "tab", "group_by")
_MAPPINGS = ("where", "pass_scores")


class Explorer(Widget):
    """A run's figures, charts and utterances, all linked.

    Give it a `Run` to score, or a `Report`, whose settings it keeps unless told otherwise. `methods` are as
    in `score`. `threshold`, `pass_scores`, `intent`, `entity`, `method`, `section`, `search`, `tab`,
    `group_by` and `where` follow what is done on screen, and can be set and observed like any widget's
    value. `selection` is what the table lists.

    `train` is the suite that trained the bot, for the leak warning and the advice on what to train. A run of
    `Baseline`, or of a target that declares `train`, brings its own.
    """

    threshold = traitlets.Float(None, allow_none=True)
    intent = traitlets.Unicode(None, allow_none=True)
    entity = traitlets.Unicode(None, allow_none=True)
    method = traitlets.Unicode(None, allow_none=True)
    pass_scores = traitlets.Dict()
    """The pass scores that have been moved, as in `{"text_similarity": 80}`."""
    section = traitlets.Enum(list(SECTION_NAMES), "mistakes")
    search = traitlets.Unicode("")
    tab = traitlets.Enum(TABS, "quadrants")
    group_by = traitlets.Unicode(None, allow_none=True)
    """The extra column of the suite that the Groups tab tallies."""
    where = traitlets.Dict()
    """Narrows the whole screen to values of extra columns, as in `{"language": "de"}`. "" is a blank."""

    _esm: ClassVar[str] = assets.script("explorer")
    _css: ClassVar[str] = assets.styles("explorer")

    _correctable: ClassVar[bool] = False
    """Whether rows offer to correct their labels. The page around the Explorer then has to carry that out."""

    _shows_examples: ClassVar[bool] = True
    """Whether the reader may see the training data's own words. Leaked cases are counted either way."""

    # The parts of the screen. As widget state they arrive in order, reach every view, and outlast a reload.
    _about = traitlets.Unicode().tag(sync=True)
    _choice = traitlets.Unicode().tag(sync=True)
    _figures = traitlets.Unicode().tag(sync=True)
    _filters = traitlets.Unicode().tag(sync=True)
    _table = traitlets.Unicode().tag(sync=True)
    _panel = traitlets.Unicode().tag(sync=True)
    _marks = traitlets.Bytes().tag(sync=True)
    _specs = traitlets.Unicode().tag(sync=True)
    _answered = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        run_or_report: Run | Report,
        *,
        threshold: float | None = None,
        counting: Counting | None = None,
        methods: Methods = None,
        train: Suite | None = None,
    ) -> None:
        # JupyterLab delivers messages on a thread of their own, perhaps while a cell sets a choice.
        self._lock = threading.RLock()
        self._scene: Scene | None = None
        report = _scored(run_or_report, threshold, counting, methods)
        self._train = None if train is None else checked_train(train)
        self._scene = self._scene_of(report)
        self._chosen = self._scene.first_choice()
        choices = {name: getattr(self._chosen, name) for name in _CHOICES}
        super().__init__(**choices, **self._scene.parts(self._chosen), _specs=chart_specs())
        self.on_msg(self._answer)

    @property
    def report(self) -> Report:
        """The report of the whole run, at the current threshold and pass scores."""
        with self._lock:
            return self._open_scene().whole_report(self._chosen)

    @property
    def selection(self) -> pd.DataFrame:
        """The rows of `report.cases` that the table lists, on all its pages and in its order."""
        with self._lock:
            return self.report.cases.take(self._open_scene().positions(self._chosen))

    def show(self, run_or_report: Run | Report) -> None:
        """Show another run, and keep the reader's place: the threshold, filters, tab and page that fit it."""
        report = _scored(run_or_report, None, None, None)
        scene = self._scene_of(report)
        with self._lock:
            chosen, ids = self._chosen, self.report.run.suite.cases["id"]
            if isinstance(chosen.pick, OneCase) and not ids.equals(report.run.suite.cases["id"]):
                chosen = replace(chosen, pick=None)
            chosen = scene.nearest_choice(chosen)
            self._set_scene(scene)
            self._present(chosen)

    def close(self) -> None:
        """Take the Explorer off the screen, and let go of its run."""
        self._set_scene(None)
        if self.comm is not None:
            self.on_msg(self._answer, remove=True)
            self.layout.close()
        super().close()

    def _scene_of(self, report: Report) -> Scene:
        source = report.run.training if self._train is None else self._train
        training = self._scene.training if self._scene else None
        if not (training and training.fits(source, report.run)):
            training = (
                None if source is None else Training(source, report.run, self._lock, self._shows_examples)
            )
        return Scene(report, training, correctable=self._correctable)

    def _set_scene(self, scene: Scene | None) -> None:
        earlier = self._scene.training if self._scene else None
        if earlier and not (scene and scene.training is earlier):
            earlier.close()
        self._scene = scene

    def __repr__(self) -> str:
        return "<Explorer: closed>" if self._scene is None else repr(self.report)

    def _summary_html(self) -> str:
        return self.report._repr_html_()

    @traitlets.validate(*_CHOICES, *_MAPPINGS)
    def _check(self, proposal: Any) -> Any:
        """Refuse a value that the report would refuse, before it is stored."""
        name, value = proposal["trait"].name, proposal["value"]
        if name == "where":
            value = {str(column): "" if cell is None else str(cell).strip() for column, cell in value.items()}
        elif name == "method" and value is not None:
            value = self._open_scene().methods.name_of(value)
        elif name == "pass_scores":
            value = {self._open_scene().methods.name_of(method): score for method, score in value.items()}
            # Let the report refuse a bad score before it is made a plain number.
            self.report.with_pass_scores(value)
            value = {method: float(score) for method, score in value.items()}
        with self._lock:
            if changes := self._changes(name, value):
                self._open_scene().parts(self._chosen.changed(changes))
        return value

    @traitlets.observe(*_CHOICES, *_MAPPINGS)
    def _follow(self, change: Any) -> None:
        if changes := self._changes(change["name"], change["new"]):
            self._choose(changes)

    def _changes(self, name: str, value: Any) -> dict[str, Any]:
        chosen = tuple(value.items()) if name in _MAPPINGS else value
        return {} if chosen == getattr(self._chosen, name) else {name: chosen}

    def _choose(self, changes: dict[str, Any], request_id: str | None = None) -> None:
        with self._lock:
            if "pass_score" in changes:
                changes["pass_scores"] = self._chosen.with_pass_score(*changes.pop("pass_score"))
            self._present(self._chosen.changed(changes), request_id)

    def _present(self, choice: Choice, request_id: str | None = None) -> None:
        with self._lock:
            # A choice that can't be shown fails here, and leaves the last one standing.
            parts = self._open_scene().parts(choice)
            self._chosen = choice
            with self.hold_sync():
                for name, part in parts.items():
                    setattr(self, name, part)
                self._answered = request_id or self._answered
            for name in _CHOICES:
                setattr(self, name, getattr(self._chosen, name))
            for name in _MAPPINGS:
                setattr(self, name, dict(getattr(self._chosen, name)))

    def _answer(self, _widget: object, message: Any, _buffers: object) -> None:
        request_id = message.get("id") if isinstance(message, dict) else None
        try:
            kind, argument = read_request(message)
            if kind == "choose":
                self._choose(argument, request_id)
            elif kind == "describe":
                with self._lock:
                    details = self._open_scene().details(
                        self._chosen, checked_position(argument, self.report)
                    )
                self.send({"id": request_id, "json": as_json(details)})
            elif kind == "training":
                self._ask_training(argument, request_id)
            else:
                self.send({"id": request_id}, [assets.vega_bundle() if kind == "vega" else self._csv()])
        except ValueError as refusal:
            self.send({"id": request_id, "error": str(refusal)})
        except Exception as failure:
            self.send(
                {"id": request_id, "error": f"The Explorer failed: {type(failure).__name__}: {failure}"}
            )
            raise

    def _ask_training(self, question: Any, request_id: str | None) -> None:
        with self._lock:
            scene = self._open_scene()
            report = scene.report(self._chosen)
            question = question if isinstance(question, str) else checked_position(question, report)
            scene.require_training().ask(
                question, report, lambda reply: self.send({"id": request_id, "json": as_json(reply)})
            )

    def _csv(self) -> bytes:
        with self._lock:
            table = results_table(self.report, self._open_scene().positions(self._chosen))
            # The rows of an unfinished run say so, whatever the file is renamed to.
            if caveat := unfinished(self.report.run):
                table = table.assign(unfinished_run=caveat)
        return csv_bytes(table)

    def _open_scene(self) -> Scene:
        if self._scene is None:
            raise ValueError("This Explorer is closed. Make a new one from the run.")
        return self._scene


def _scored(
    source: Run | Report, threshold: float | None, counting: Counting | None, methods: Methods
) -> Report:
    if isinstance(source, Run):
        return score(source, threshold=threshold, counting=counting or "standard", methods=methods)
    if not isinstance(source, Report):
        raise TypeError(
            f"Explorer takes a Run (from run_suite or load_run) or a Report, not a {type(source).__name__}."
        )
    threshold = source.threshold if threshold is None else threshold
    if methods is not None:
        return score(source.run, threshold=threshold, counting=counting or source.counting, methods=methods)
    if counting not in (None, source.counting):
        source = source.rescored(counting=counting)
    return source if threshold == source.threshold else source.at(threshold)


@cache
def chart_specs() -> str:
    charts = {
        "quadrants": live_quadrant_chart(),
        "confusions": live_confusion_chart(),
        "scores": live_score_chart(),
    }
    return as_json({name: chart.to_dict(validate=False) for name, chart in charts.items()})
