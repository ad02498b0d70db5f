"""Shows how far a run has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from ..phrasing import counted
from .engine import Engine

Progress: TypeAlias = bool | Callable[[int, int], object] | None


@contextmanager
def progress_display(
    progress: Progress, label: str | None, engine: Engine, before: int, total: int
) -> Iterator[Callable[[], None]]:
    """Yield a function that brings the display up to date. `before` cases were done by an earlier run."""
    if progress is False:
        yield lambda: None
    elif callable(progress):
        told = -1

        def tell() -> None:
            nonlocal told
            if (done := before + engine.done) != told:
                told = done
                progress(done, total)

        yield tell
    else:
        from tqdm.auto import tqdm

        # With disable=None, a log file gets no bar.
        disable = False if progress else None
        with tqdm(desc=label, total=total, initial=before, unit=" cases", disable=disable, miniters=0) as bar:

            def draw() -> None:
                notes = [counted(engine.errors, "error")] if engine.errors else []
                if engine.seconds_paused > 2:
                    notes.append(f"waiting {engine.seconds_paused:.0f} s for the rate limit")
                bar.set_postfix_str(", ".join(notes), refresh=False)
                bar.update(before + engine.done - bar.n)

            yield draw
