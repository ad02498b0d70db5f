"""Loopback stand-ins for live services. Each holds its callers to the service's documented contract."""

from .clu import CLUMock
from .directline import DirectLineMock
from .kore import KoreMock
from .openai import OpenAIMock
from .rasa import RasaMock
from .server import JsonMock, Mock, Reading, Span

__all__ = [
    "CLUMock",
    "DirectLineMock",
    "JsonMock",
    "KoreMock",
    "Mock",
    "OpenAIMock",
    "RasaMock",
    "Reading",
    "Span",
]
