"""Cases from the workspace's language model: asking for them, and reviewing them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from ....authoring.generation import Batch, Generator
from ....authoring.generation.bot import described
from ....authoring.generation.suggestion import Suggestion
from ....authoring.knowledge import Knowledge, read_knowledge
from ....errors import SuiteError
from ....phrasing import counted
from ....workspace.wording import fit_to_show
from ...explorer.underlines import Span, underlined
from ..actions import Call, action
from ..paging import turned_to
from ..upload import CHUNK_BYTES, MAX_BYTES, MAX_MEGABYTES, Upload

_MOST_CASES = 200
_MOST_WAITING = 1_000
_MOST_CHARACTERS = 8_000
_MOST_FILES = 20
_ROWS_A_PAGE = 50

Kind = Literal["utterances", "near_misses", "out_of_scope", "quick_set", "topics", "knowledge"]


@dataclass
class _Job:
    suite: int
    made: int = 0
    wanted: int = 0
    is_running: bool = True
    headline: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass
class _Desk:
    """A tab has one request under way at a time. Its files are only in its memory."""

    job: _Job | None = None
    busy: threading.Lock = field(default_factory=threading.Lock)
    stop: threading.Event = field(default_factory=threading.Event)
    files: dict[str, Upload] = field(default_factory=dict)
    knowledge: tuple[list[Upload], Knowledge] | None = None

    def close(self) -> None:
        self.stop.set()
        self.files.clear()


@action()
def choices(call: Call, suite: int) -> dict[str, Any]:
    """What the form offers. A target's instructions stay in the kernel, since they may be confidential."""
    workspace = call.workspace
    model, remembered = workspace.language_model(), workspace.choices(suite)
    teachers = workspace.training_suites(suite)
    teachers = teachers[teachers["id"] != suite]
    likeliest = next(iter(teachers["id"][teachers["shared"] > 0]), None)
    targets = []
    for name in workspace.targets():
        bot = workspace.bot(name)
        declares = [part for part in ("description", "instructions", "capabilities") if getattr(bot, part)]
        targets.append({"name": name, "declares": declares, "topics": list(described(bot.topics))})
    return {
        "model": model and model.name,
        "most": _MOST_CASES,
        "suites": teachers[["id", "name"]],
        "targets": targets,
        "target": remembered.get("generate_target", remembered.get("target")),
        "train": remembered.get("generate_train", remembered.get("train", likeliest)),
        "files": list(call.state(_Desk).files),
    }


@action(slow=True)
def intents(call: Call, suite: int, target: str | None = None, train: int | None = None) -> list[str]:
    return sorted(call.workspace.generator(suite, target=target, train=train).intents, key=str.casefold)


@action()
def view(call: Call, suite: int, rejected: bool = False, page: int = 0) -> dict[str, Any]:
    everything = call.workspace.review(suite).everything()
    lists = {state: [each for each in everything if each.state == state] for state in ("waiting", "rejected")}
    shown = lists["rejected" if rejected else "waiting"]
    page, part = turned_to(page, _ROWS_A_PAGE, len(shown))
    job = call.state(_Desk).job
    return {
        "waiting": [each.id for each in lists["waiting"]],
        "rejected": len(lists["rejected"]),
        "rows": [_row(each) for each in shown[part]],
        "page": page,
        "size": _ROWS_A_PAGE,
        "total": len(shown),
        "job": job if job and (job.is_running or job.suite == suite) else None,
    }


def _row(suggestion: Suggestion) -> dict[str, Any]:
    # The model chose the role too, so it needs reviewing as much as the name.
    spans = [
        Span(x.start, x.end, f"{x.name}: {x.role}" if x.role else x.name, "agree", "suggested")
        for x in suggestion.entities
    ]
    names = ("id", "text", "intent", "entities", "expected_response", "source_passage", "doubt")
    fields = {name: getattr(suggestion, name) for name in (*names, "generated_by", "generated_from")}
    return fields | {"pieces": underlined(suggestion.text, spans), "is_question": bool(suggestion.methods)}


@action(slow=True)
def start(
    call: Call,
    suite: int,
    kind: Kind,
    count: int,
    target: str | None = None,
    train: int | None = None,
    intent: str = "",
    text: str = "",
    instructions: str = "",
    capabilities: str = "",
) -> None:
    """`text` is an intent's meaning, the bot's description, or the topics, one a line."""
    desk, workspace = call.state(_Desk), call.workspace
    if len(intent + text + instructions + capabilities) > _MOST_CHARACTERS:
        raise SuiteError(f"That is more than {_MOST_CHARACTERS:,} characters. Shorten it, or upload a file.")
    if len(workspace.review(suite).having("waiting")) >= _MOST_WAITING:
        raise SuiteError(f"{_MOST_WAITING:,} suggestions are waiting. Add or reject some, and then go on.")
    if not desk.busy.acquire(blocking=False):
        raise SuiteError("The model is still writing for this tab. Wait for it, or press Stop.")
    desk.stop.clear()
    job = desk.job = _Job(suite)

    def progress(made: int, wanted: int) -> None:
        job.made, job.wanted = made, wanted

    try:
        generator = workspace.generator(suite, target=target, train=train, progress=progress, stop=desk.stop)
        _require_affordable(generator, count, for_all=kind in ("utterances", "near_misses") and not intent)
        chosen = {intent: text} if intent else None
        kinds: dict[Kind, Callable[[], Batch]] = {
            "utterances": lambda: generator.utterances(chosen, count),
            "near_misses": lambda: generator.near_misses(chosen, count),
            "out_of_scope": lambda: generator.out_of_scope(count, description=text),
            "quick_set": lambda: generator.quick_set(text, instructions, capabilities.splitlines(), count),
            "topics": lambda: generator.from_topics(_topics(text), count),
            "knowledge": lambda: generator.from_knowledge(_knowledge(desk), count),
        }
        batch = kinds[kind]()
        workspace.remember(suite, generate_target=target or "", generate_train=train or 0)
        job.made, job.wanted, job.headline = len(batch), batch.wanted, batch.headline
        job.notes = [fit_to_show(note, workspace.folder) for note in batch.notes]
    finally:
        job.is_running = False
        desk.busy.release()


def _require_affordable(generator: Generator, count: int, *, for_all: bool) -> None:
    times = len(generator.intents) if for_all else 1
    if count * times > _MOST_CASES:
        each = f" ({count:,} for each of {counted(times, 'intent')})" * for_all
        raise SuiteError(
            f"That is {count * times:,} cases{each}, and this page asks for at most {_MOST_CASES} at a time. "
            "Ask for fewer, and then generate more."
        )


def _topics(lines: str) -> dict[str, str]:
    parts = (line.partition("=") for line in lines.splitlines())
    return described({topic: facts for topic, _, facts in parts})


def _knowledge(desk: _Desk) -> Knowledge:
    if not (uploads := list(desk.files.values())):
        raise SuiteError("Choose the files that the questions should come from.")
    if desk.knowledge is None or desk.knowledge[0] != uploads:
        desk.knowledge = uploads, read_knowledge([upload.opened() for upload in uploads])
    return desk.knowledge[1]


@action()
def stop(call: Call) -> None:
    call.state(_Desk).stop.set()


@action()
def begin(call: Call, name: str, size: int) -> int:
    """Make room for a knowledge file, in place of any with that name, and return the size of its chunks."""
    files, upload = call.state(_Desk).files, Upload(name, size)
    others = [each.size for each in files.values() if each.name != name]
    if len(others) >= _MOST_FILES or sum(others) + size > MAX_BYTES:
        raise SuiteError(
            f"There is no room for {name}: this page takes {_MOST_FILES} files and {MAX_MEGABYTES} MB at a "
            "time. Generate from the others, remove them, and then choose it again."
        )
    files[name] = upload
    return CHUNK_BYTES


@action()
def chunk(call: Call, name: str, offset: int) -> None:
    if (upload := call.state(_Desk).files.get(name)) is None:
        raise SuiteError("This file is no longer here. Choose it again.")
    upload.add(offset, call.buffers[0] if call.buffers else b"")


@action()
def discard(call: Call, name: str) -> None:
    desk = call.state(_Desk)
    desk.files.pop(name, None)
    desk.knowledge = None


@action()
def reject(call: Call, suite: int, ids: list[str]) -> None:
    call.workspace.review(suite).reject(ids)


@action()
def restore(call: Call, suite: int, ids: list[str]) -> None:
    call.workspace.review(suite).restore(ids)


@action()
def edit(
    call: Call, suite: int, id: str, fields: dict[str, Any], labels: list[Any] | None = None
) -> list[str]:
    """`labels` are those to keep, as they lie in the old text. Returns those that the new text has lost."""
    review = call.workspace.review(suite)
    if labels is not None:
        review.edit(id, entities=labels)
    return review.edit(id, **fields)


@action(slow=True)
def add(call: Call, suite: int, ids: list[str]) -> int:
    call.progress("Adding the cases…", None)
    return call.workspace.add_suggestions(suite, ids)
