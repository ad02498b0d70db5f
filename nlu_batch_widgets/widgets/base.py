"""What every widget shares: a summary that stays in a saved notebook, where there is no kernel."""

from typing import Any
from uuid import uuid4

import anywidget
import traitlets
from IPython.display import publish_display_data

from ..phrasing import untypeset

# JupyterLab puts "model not found" where a widget was. The summary below it says the same more kindly.
_NO_WIDGET = ".jp-OutputArea-child:has(+ * .nbw-summary) .jupyter-widgets:not(:has(*))"


class Widget(anywidget.AnyWidget):
    _id = traitlets.Unicode().tag(sync=True)
    """The model's own id, which anywidget does not tell static/linker.js."""

    def __init__(self, **traits: Any) -> None:
        model_id = uuid4().hex
        super().__init__(model_id=model_id, _id=model_id, **traits)

    def _summary_html(self) -> str:
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        """Show the widget and then its summary, which a widget that has a kernel hides.

        As one output, JupyterLab would choose the widget even where it can't be drawn.
        """
        for data, metadata in self._outputs():
            publish_display_data(data, metadata)  # type: ignore[no-untyped-call]

    def _outputs(self) -> list[tuple[dict[str, Any], dict[str, Any]]]:
        if self.comm is None:
            return [({"text/plain": repr(self)}, {})]
        name = type(self).__name__
        data, metadata = self._repr_mimebundle_() or ({}, {})
        summary = (
            f'<div class="nbw-summary nbw-summary-{self._id}">'
            f"<style>{_NO_WIDGET} {{ display: none; }}</style>{untypeset(self._summary_html())}"
            f"<p><i>This is a summary. The {name} itself needs a running kernel.</i></p></div>"
        )
        return [
            (data | {"text/plain": f"<{name}>"}, metadata),
            ({"text/plain": repr(self), "text/html": summary}, {}),
        ]
