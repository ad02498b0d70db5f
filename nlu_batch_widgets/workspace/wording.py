"""Makes a message fit for a dashboard's visitors, and for the runs that they can download."""

import os
import re
import sys
from pathlib import Path

from ..errors import without_advice
from ..run import Run
from ..targets.secrets import without_secrets


def fit_to_show(message: str, folder: Path) -> str:
    """Hide keys, a bot's address and settings, and where the workspace and Python lie."""
    message = without_advice(without_secrets(message))
    for place in (folder, sys.prefix, sys.base_prefix):
        message = re.sub(rf"(?<![\w.]){re.escape(f'{place}{os.sep}')}", "", message)
    return message


def withhold_advice(run: Run) -> None:
    """Take the bot's address and settings out of a run's errors."""
    run.stop_reason = without_advice(run.stop_reason)
    for name in ("predictions", "judgements"):
        frame = getattr(run, name)
        if shown := {error: without_advice(error) for error in frame["error"].dropna().unique()}:
            setattr(run, name, frame.assign(error=frame["error"].map(shown).astype(frame["error"].dtype)))
