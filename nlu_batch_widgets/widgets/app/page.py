"""The page: controls above, and below them the Explorer of the chosen tab."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import ipywidgets

from ... import demo
from ...errors import counted, listed, quoted
from ...formats import load_run, load_suite
from ...frames import folded
from ...methods import METHODS, checks_of
from ...run import Run
from ...running import run_suite
from ...suite import Suite
from ...targets.baseline import Baseline
from .. import assets
from ..explorer import Explorer
from .controls import Controls
from .failures import sentence_for
from .slot import Slot, intents_of

_TAB_OF_SLOT = {"test": "files", "train": "files", "predictions": "recorded"}


class _Result(NamedTuple):
    caption: str
    explorer: Explorer
    warning: str


class App(ipywidgets.VBox):  # type: ignore[misc]
    """The scored demo, and the same for files that a visitor uploads. Each tab keeps its latest result."""

    def __init__(self) -> None:
        super().__init__()
        self._test, self._train, self._predictions = Slot(load_suite), Slot(load_suite), Slot(load_run)
        self._slots: dict[str, Slot[Any]] = {
            "test": self._test,
            "train": self._train,
            "predictions": self._predictions,
        }
        self._results: dict[str, _Result] = {}
        self._controls = Controls()
        self._controls.on_msg(self._answer)
        self._run_demo()
        self._draw()
        # Bundling stalls Python for a second. Do it once the page has gone out, while the browser loads.
        threading.Timer(0.3, assets.vega_bundle).start()

    def close(self) -> None:
        for result in self._results.values():
            result.explorer.close()
        self._controls.close()
        super().close()

    def _answer(self, _: Controls, request: dict[str, Any], buffers: Sequence[memoryview]) -> None:
        """Reply to every request, failed or not: the page waits for it."""
        reply = {"id": request.get("id")}
        self._controls.failure = ""
        try:
            if "slot" in request:
                reply["wanted_offset"] = self._handle_file(request, buffers)
            elif request["type"] == "tab":
                self._controls.tab = request["tab"]
                if request["tab"] == "answers" and "answers" not in self._results:
                    self._run_answer_demo()
            elif request["type"] == "run":
                self._run_uploads()
        except Exception as error:  # noqa: BLE001  The page shows a sentence, whatever went wrong.
            self._controls.failure = sentence_for(error, "That did not work")
        self._draw()
        self._controls.send(reply)

    def _handle_file(self, request: dict[str, Any], buffers: Sequence[memoryview]) -> int | None:
        slot = self._slots[request["slot"]]
        before = slot.value
        match request["type"]:
            case "begin":
                slot.begin(str(request["name"]), int(request["size"]))
            case "chunk":
                slot.add(request["offset"], buffers[0])
            case "use_good_rows":
                slot.use_good_rows()
            case "list_more":
                slot.list_more()
            case "clear":
                slot.clear()
        if slot.value is not before:
            # Results never outlive the files that they came from.
            self._discard(_TAB_OF_SLOT[request["slot"]])
            if isinstance(slot.value, Run):
                self._explore("recorded", slot.value, f"The predictions recorded in {slot.name}.")
        return slot.wanted_offset

    def _run_demo(self) -> None:
        suite, train = demo.suite(), demo.train()
        caption = (
            f"{counted(len(suite), 'model-written message')}, answered by the built-in model "
            f"after training on {len(train):,} others. Its mistakes are real."
        )
        self._explore("demo", run_suite(suite, Baseline(train), progress=False), caption)

    def _run_answer_demo(self) -> None:
        suite, train = demo.answer_suite(), demo.answer_train()
        caption = (
            f"{counted(len(suite), 'model-written question')}. The built-in model replies with the answer to "
            f"the closest of {len(train):,} others, a few of them out of date."
        )
        self._explore("answers", run_suite(suite, Baseline(train), progress=False), caption)

    def _run_uploads(self) -> None:
        suite, train = self._test.value, self._train.value
        if suite is None or train is None:
            return
        self._discard("files")
        suite.require_labels()
        self._report(f"Training on {counted(len(train), 'example')}…")
        model = Baseline(train)

        def report_cases(done: int, total: int) -> None:
            self._report(f"Running: {done:,} of {counted(total, 'case')}", done / total)

        run = run_suite(suite, model, progress=report_cases)
        self._report("Scoring…")
        caption = f"{self._test.name}, answered by the built-in model after training on {self._train.name}."
        warnings = _untaught_warning(suite, train), _answers_warning(run, train)
        self._explore("files", run, caption, " ".join(filter(None, warnings)))

    def _report(self, label: str, fraction: float | None = None) -> None:
        self._controls.progress = {"label": label, "fraction": fraction}

    def _explore(self, tab: str, run: Run, caption: str, warning: str = "") -> None:
        self._results[tab] = _Result(caption, Explorer(run), warning)

    def _discard(self, tab: str) -> None:
        if result := self._results.pop(tab, None):
            self._draw()
            result.explorer.close()

    def _draw(self) -> None:
        result = self._results.get(self._controls.tab)
        with self._controls.hold_sync():
            self._controls.cards = {name: slot.describe() for name, slot in self._slots.items()}
            self._controls.caption = result.caption if result else ""
            self._controls.warning = result.warning if result else ""
            self._controls.progress = None
        self.children = [self._controls, result.explorer] if result else [self._controls]


def _untaught_warning(suite: Suite, train: Suite) -> str:
    """Files that don't belong together would otherwise just look like a bad model."""
    taught = set(map(folded, train.intent_names))
    untaught = [name for name in intents_of(suite) if folded(name) not in taught]
    if not untaught:
        return ""
    return (
        f"The training file has no example of {counted(len(untaught), 'intent')} that the tests expect, "
        f"and the model can't predict what it has not seen: {listed(map(quoted, untaught), 5)}."
    )


def _answers_warning(run: Run, train: Suite) -> str:
    if not run.suite.tests_answers:
        return ""
    if not train.tests_answers:
        return "The tests expect answers, and the training file has none for the model to reply with."
    unjudged = set(checks_of(run.suite)["method"]) - set(run.judgements["method"])
    titles = [method.title for name, method in METHODS.items() if method.is_judged and name in unjudged]
    if not titles:
        return ""
    return (
        f"This page has no model to judge {listed(titles)}, so those checks are invalid. Add a 'methods' "
        "column that says Text similarity, or judge the run from a notebook or the command line."
    )
