"""A drawing function, in the plain or the fast form, and the frames that it gives."""

import inspect
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from threading import RLock
from time import perf_counter
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from .controls import Control
from .dragging import drag_regions
from .layout import Layout
from .stage import Layers, Stage
from .strays import refusing_pyplot
from .svg import new_figure

HEIGHT = 3.7  # inches
WHOLE_FIGURE = (["fig"], ["figure"])  # a function with this parameter makes its own panels


@dataclass
class Frame:
    """The picture and caption for one setting of the controls."""

    layers: list[str] = field(default_factory=list)  # SVG, or the name of a still layer
    edges: list[float] = field(default_factory=list)  # of the panels; the last is the width
    height: float = 0
    drags: list[dict[str, Any]] = field(default_factory=list)
    caption: str = ""
    printed: str = ""
    error: str = ""


class Drawing:
    def __init__(self, draw: Callable[..., Any], data: dict[str, Any], controls: list[str]) -> None:
        self.draw, self.data = draw, deepcopy(data)
        self.panels, self.is_fast = _read_signature(draw, list(data), controls)
        self._layout = Layout()
        self._staged: tuple[Stage, Callable[..., Any]] | None = None
        self._lock = RLock()  # a cell and the viewer may ask from different threads
        self._seconds: deque[float] = deque(maxlen=2)

    def cost(self) -> float:
        """Return the seconds that a frame takes of late. One slow frame may be chance."""
        return min(self._seconds, default=0)

    def forget(self) -> None:
        """Start the next frame from a new figure."""
        self._staged = None

    def frame(self, controls: Mapping[str, Control]) -> tuple[Frame, dict[str, str]]:
        """Return the frame at the controls' values, and the still layers that it names."""
        with self.posed(controls) as (figure, caption, get_layers):
            layers, stills = get_layers()
            edges, height = self._layout.edges, round(float(figure.bbox.height), 1)
            return Frame(layers, edges, height, drag_regions(figure, controls), caption), stills

    @contextmanager
    def posed(
        self, controls: Mapping[str, Control]
    ) -> Iterator[tuple[Figure, str, Callable[[], Layers]]]:
        """Give the matplotlib figure at the controls' values, its caption, and its layers."""
        values = {name: control.value for name, control in controls.items()}
        if not self.is_fast:
            with self._lock, self._timed():
                figure, result = self._call(deepcopy(self.data) | values)
                svg = self._layout.draw(figure)
                yield figure, _caption(result), lambda: ([svg], {})
            return
        with self._lock:
            stage, frame = self._staged = self._staged or self._set_stage()
            try:
                with self._timed(), stage.borrowed():
                    with refusing_pyplot():
                        result = frame(**values)
                    stage.require_unchanged()
                    yield stage.figure, _caption(result), stage.layers
            except BaseException:
                self.forget()  # the frame may have left anything behind
                raise

    @contextmanager
    def _timed(self) -> Iterator[None]:
        started = perf_counter()
        try:
            yield
        finally:
            self._seconds.append(perf_counter() - started)

    def _set_stage(self) -> tuple[Stage, Callable[..., Any]]:
        copies: dict[int, Any] = {}
        figure, frame = self._call(deepcopy(self.data, copies))
        if not callable(frame):
            raise ValueError(
                f"{self.draw.__name__} takes none of the controls, "
                "so it must return the function that does."
            )
        for copy in copies.values():  # all frames share these, so none may write to them
            if isinstance(copy, np.ndarray):
                copy.flags.writeable = False
        self._layout.apply(figure)
        return Stage(figure), frame

    def _call(self, keywords: dict[str, Any]) -> tuple[Figure, Any]:
        count = len(self.panels)
        if self.panels in WHOLE_FIGURE:
            figure = new_figure(8, 4.8)
            given = [figure]
        else:
            figure = new_figure(6.4 if count == 1 else max(10.5, 4 * count), HEIGHT)
            given = list(figure.subplots(1, count, squeeze=False)[0])
        with refusing_pyplot():
            result = self.draw(*given, **keywords)
        return figure, result


def _caption(result: object) -> str:
    if inspect.isfunction(result):
        raise ValueError("In the fast form, only the function that is returned takes controls.")
    return result if isinstance(result, str) else ""


def _read_signature(
    draw: Callable[..., Any], data: list[str], controls: list[str]
) -> tuple[list[str], bool]:
    """Return the names of the function's panels, and whether it is in the fast form."""
    signature = inspect.signature(draw)
    parameters = signature.parameters.values()
    panels = [
        p.name
        for p in parameters
        if p.name not in data + controls and p.default is p.empty and p.kind < p.VAR_POSITIONAL
    ]
    takes_controls = any(p.name in controls or p.kind == p.VAR_KEYWORD for p in parameters)
    is_fast = bool(controls) and not takes_controls
    try:
        signature.bind(*panels or ["ax"], **dict.fromkeys(data if is_fast else data + controls))
        if not panels:
            raise TypeError("it has no parameter for the axes")
    except TypeError as error:
        raise ValueError(
            f"{draw.__name__} must take its axes first, then the data given to live "
            f"({', '.join(data) or 'none'}), and then all of the controls ({', '.join(controls)}) "
            f"or, in the fast form, none of them: {error}"
        ) from None
    return panels, is_fast
