"""The top of the page: tabs, file boxes, Run, progress and problems. It draws state and reports clicks."""

import anywidget
import traitlets

from .. import assets
from .upload import CHUNK_BYTES, MAX_MEGABYTES


class Controls(anywidget.AnyWidget):
    """The kernel's end of static/app, whose types.js declares the shape of these values."""

    _esm = assets.script("app")
    _css = assets.styles("app")

    tab = traitlets.Unicode("demo").tag(sync=True)
    cards = traitlets.Dict().tag(sync=True)
    """What to show of each file, by the name of its slot."""

    caption = traitlets.Unicode().tag(sync=True)
    """What the Explorer below is showing."""

    warning = traitlets.Unicode().tag(sync=True)
    progress = traitlets.Any(None).tag(sync=True)
    failure = traitlets.Unicode().tag(sync=True)
    chunk_bytes = traitlets.Int(CHUNK_BYTES, read_only=True).tag(sync=True)
    max_megabytes = traitlets.Int(MAX_MEGABYTES, read_only=True).tag(sync=True)
