"""The top of the page: tabs, file boxes, Run, progress and problems. It draws state and reports clicks."""

from pathlib import Path

import anywidget
import traitlets

from .upload import CHUNK_BYTES, MAX_MEGABYTES

_STATIC = Path(__file__).parent.parent / "static"


class Controls(anywidget.AnyWidget):
    """The kernel's end of static/app.js, which declares the shape of these values and of its requests."""

    _esm = (_STATIC / "app.js").read_text(encoding="utf-8")
    _css = "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in ("theme.css", "app.css"))

    tab = traitlets.Unicode("demo").tag(sync=True)
    cards = traitlets.Dict().tag(sync=True)
    """What to show of each file, by the name of its slot."""

    caption = traitlets.Unicode().tag(sync=True)
    """What the Explorer below is showing."""

    progress = traitlets.Any(None).tag(sync=True)
    failure = traitlets.Unicode().tag(sync=True)
    chunk_bytes = traitlets.Int(CHUNK_BYTES, read_only=True).tag(sync=True)
    max_megabytes = traitlets.Int(MAX_MEGABYTES, read_only=True).tag(sync=True)
