"""`nlu-batch`. Commands import what they need when they run, so that `--help` is instant."""

import atexit
import gc
import io
import os
import sys
import warnings
from typing import Any

import click

from ..errors import SuiteError, TargetError
from ..phrasing import printable
from .app import app
from .audit import audit
from .check import check
from .compare import compare
from .convert import convert
from .cross_validate import cross_validate
from .generate import generate
from .logs import from_log, from_training, themes
from .run import run
from .runs import cancel, note, runs
from .score import score
from .serve import serve
from .threshold import threshold

__all__ = ["main"]


def _print_any_text() -> None:
    """Windows gives pipes a legacy code page. Any other encoding was chosen, so what it lacks is escaped."""
    encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


class _Commands(click.Group):
    def __call__(self, *arguments: Any, **options: Any) -> Any:
        """Only the installed script starts here, so the process is ours."""
        # Collecting pandas' objects on the way out is a fifth of a short command. A user's bot may need it,
        # to close its files.
        if sys.argv[1:2] not in (["run"], ["serve"]):
            atexit.register(gc.freeze)
        return super().__call__(*arguments, **options)

    def invoke(self, context: click.Context) -> Any:
        _print_any_text()
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_: click.echo(
                    printable(f"Warning: {message}"), err=True
                )
                return super().invoke(context)
        except BrokenPipeError:
            raise
        except (SuiteError, TargetError, OSError) as error:
            message = str(error)
            if isinstance(error, OSError) and error.filename:
                message = f"{error.filename}: {error.strerror}."
            click.echo("Error: " + "\n".join(map(printable, message.split("\n"))), err=True)
            context.exit(1 if isinstance(error, TargetError) and error.run is not None else 2)


@click.group(
    cls=_Commands,
    commands=[
        app,
        cross_validate,
        check,
        convert,
        run,
        score,
        threshold,
        compare,
        audit,
        generate,
        runs,
        cancel,
        note,
        from_training,
        from_log,
        themes,
        serve,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit status: 0 fine, 1 cases ended in errors or a check failed, 2 bad input or usage.",
)
@click.version_option(package_name="nlu-batch-widgets")
def main() -> None:
    """Test a chatbot on a suite of utterances, and see what it gets wrong."""
