"""The viewer as a Jupyter widget, with the kernel as its source of frames."""

import asyncio
from typing import Any

from anywidget import AnyWidget
from traitlets import Dict, List

from .supply import Supply
from .viewer import VIEWER_CSS, VIEWER_JS


class Viewer(AnyWidget):
    _esm, _css = VIEWER_JS, VIEWER_CSS
    view = Dict().tag(sync=True)  # the controls, and the first frame to show
    setting: Any = List().tag(sync=True)  # the stop at which each control stands

    def __init__(self, supply: Supply, view: dict[str, Any]) -> None:
        super().__init__(view=view, setting=view["setting"])
        self._supply = supply
        self._answering: asyncio.Task[None] | None = None
        self.on_msg(self._on_request)

    def forget(self) -> None:
        """Tell the page to drop its frames, and to ask again for any that it still awaits."""
        self._supply.stop()
        if self._answering:
            self._answering = None
            self.send({"forget": True})

    def _on_request(self, _: Any, request: dict[str, Any], buffers: Any) -> None:
        self._answering = asyncio.create_task(self._supply.answer(request, self.send))
