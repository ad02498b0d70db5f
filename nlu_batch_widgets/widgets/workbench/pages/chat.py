"""Talking to a target, and keeping the conversation as tests."""

import threading
from dataclasses import dataclass, field
from typing import Any

import msgspec

from ....errors import SuiteError
from ....prediction import ENTITY_FIELDS
from ....running.chatting import Chat, Wanted
from ....running.replies import Answer
from ....workspace.built_in import training_of
from ....workspace.chats import keep_chat
from ....workspace.settings import BUILT_IN, DEVELOPMENT
from ...explorer.underlines import Span, underlined
from ..actions import Call, action

_RANKS_SHOWN = 6


class Partner(msgspec.Struct):
    """Whom the reader talks to: a `Choice` of static/workbench/runs/chooser.js, and what is wanted of it."""

    target: str
    versions: list[str] = []
    profile: str | None = None
    train: int | None = None
    wanted: Wanted = "both"


@dataclass
class _Conversation:
    """It lasts as long as the tab, so the reader can look at another page and come back."""

    partner: Partner | None = None
    target: Any = None
    chat: Chat | None = None
    turns: list[dict[str, Any]] = field(default_factory=list)
    connecting: threading.Lock = field(default_factory=threading.Lock)

    def close(self) -> None:
        if self.chat is not None:
            self.chat.close()
        self.chat, self.turns = None, []


def _is_available(call: Call, partner: Partner) -> bool:
    """A profile, or a suite of its answers, may have been hidden since the conversation began."""
    if partner.train is not None:
        return partner.train in call.workspace.training_suites()["id"].tolist()
    return not partner.profile or partner.profile in call.workspace.profiles()


def _is_trained(call: Call, talk: _Conversation, partner: Partner) -> bool:
    """The built-in model keeps its training from one conversation to the next, until its suite changes."""
    if partner != talk.partner or partner.train is None:
        return False
    return bool(training_of(talk.target)["train_token"] == call.workspace.latest_revision(partner.train))


@action()
def latest(call: Call) -> dict[str, Any]:
    talk = call.state(_Conversation)
    if talk.partner and not _is_available(call, talk.partner):
        talk.close()
        talk.partner = None
    return {"partner": talk.partner, "turns": talk.turns}


@action(slow=True)
def say(call: Call, partner: Partner, text: str) -> dict[str, Any]:
    talk = call.state(_Conversation)
    with talk.connecting:
        if talk.chat is None or partner != talk.partner:
            talk.close()
            if not _is_trained(call, talk, partner):
                call.progress("Training the model…" if partner.target == BUILT_IN else "Connecting…", None)
                version = next(iter(partner.versions), DEVELOPMENT)
                talk.target = call.workspace.target(
                    partner.target, version, partner.profile, train=partner.train
                )
            talk.partner, talk.chat = partner, Chat(talk.target, partner.wanted)
        elif not _is_available(call, partner):
            raise SuiteError("That profile or training suite is no longer available here.")
        chat, turns = talk.chat, talk.turns
    turns.append(turn := _turn(text, chat.say(text)))
    return turn


@action()
def expect(call: Call, turn: int, expected: dict[str, str | bool]) -> None:
    turns = call.state(_Conversation).turns
    if turn in range(len(turns)):
        turns[turn]["expected"] = expected


@action()
def restart(call: Call) -> None:
    call.state(_Conversation).close()


@action()
def free_name(call: Call) -> str:
    return call.workspace.free_name("Test chat")


@action(slow=True)
def keep(call: Call, name: str, evaluate: bool) -> dict[str, int | None]:
    talk = call.state(_Conversation)
    if talk.chat is None or talk.partner is None:
        raise SuiteError("Send a message first.")
    call.progress("Evaluating…" if evaluate else "Saving…", None)
    said = talk.chat.run(dict(enumerate(turn["expected"] for turn in talk.turns)), name=name.strip())
    partner = talk.partner
    suite, run = keep_chat(call.workspace, said, evaluate=evaluate, target=talk.target)
    call.workspace.remember(
        suite, target=partner.target, versions=partner.versions, profile=partner.profile, train=partner.train
    )
    return {"suite": suite, "run": run}


def _turn(text: str, reply: Answer) -> dict[str, Any]:
    entities = [dict(zip(ENTITY_FIELDS, row, strict=True)) for row in reply.entities or ()]
    placed = [entity for entity in entities if entity["start"] is not None]
    for entity in placed:
        entity["value"] = entity["value"] or text[entity["start"] : entity["end"]]
    spans = [Span(each["start"], each["end"], each["name"], "agree", each["value"]) for each in placed]
    shown = ("intent", "confidence", "response", "capabilities", "reason", "latency")
    return {name: getattr(reply, name) for name in shown} | {
        "text": text,
        "pieces": underlined(text, spans),
        "entities": entities,
        "ranking": [rank[:2] for rank in (reply.ranking or ())[:_RANKS_SHOWN]],
        "expected": {},
    }
