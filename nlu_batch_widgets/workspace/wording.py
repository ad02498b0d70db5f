"""Makes a message fit for a dashboard's visitors, and for the runs that they can download."""

import os
import re
import sys
from pathlib import Path

from ..targets.secrets import without_secrets


def fit_to_show(message: str, folder: Path) -> str:
    """Hide keys, and where the workspace and Python lie."""
    message = without_secrets(message)
    for place in (folder, sys.prefix, sys.base_prefix):
        message = re.sub(rf"(?<![\w.]){re.escape(f'{place}{os.sep}')}", "", message)
    return message
