"""Live bots to run a suite against. Each loads on first use, so that other runs need no HTTP library."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .base import Service
    from .clu import CLU
    from .directline import DirectLine
    from .http import Http
    from .kore import Kore
    from .openai_chat import OpenAIChat
    from .rasa import Rasa
    from .semantic import ZeroShot

__all__ = [
    "CLU",
    "SECRET_SETTINGS",
    "SERVICES",
    "DirectLine",
    "Http",
    "Kore",
    "OpenAIChat",
    "Rasa",
    "ZeroShot",
]

# The `type` in nlu-batch.toml, and the module and class that serve it.
_HOMES = {
    "clu": ("clu", "CLU"),
    "directline": ("directline", "DirectLine"),
    "http": ("http", "Http"),
    "kore": ("kore", "Kore"),
    "openai": ("openai_chat", "OpenAIChat"),
    "rasa": ("rasa", "Rasa"),
}

SECRET_SETTINGS = ("key", "secret", "token")
"""The arguments that take a secret's value. A settings file has `key_env` and the like instead."""


class _Services(Mapping[str, "type[Service]"]):
    def __getitem__(self, kind: str) -> "type[Service]":
        module, name = _HOMES[kind]
        service: type[Service] = getattr(import_module(f"{__name__}.{module}"), name)
        return service

    def __iter__(self) -> Iterator[str]:
        return iter(_HOMES)

    def __len__(self) -> int:
        return len(_HOMES)


SERVICES: Mapping[str, "type[Service]"] = _Services()


def __getattr__(name: str) -> Any:
    if name == "ZeroShot":
        return import_module(f"{__name__}.semantic").ZeroShot
    for kind, (_, class_name) in _HOMES.items():
        if name == class_name:
            return SERVICES[kind]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
