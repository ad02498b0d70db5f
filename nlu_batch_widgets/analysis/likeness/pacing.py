"""Lets a long search on a background thread stand aside, as only one thread runs Python at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")

give_way: ContextVar[Callable[[], None]] = ContextVar("give_way", default=lambda: None)
"""Called between the steps of this thread's searches. It may wait, or raise to end the search."""


def paced(items: Iterable[_Item], step: int = 200) -> Iterator[_Item]:
    remaining, wait = iter(items), give_way.get()
    while batch := list(islice(remaining, step)):
        wait()
        yield from batch
