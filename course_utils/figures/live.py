"""`live`: a drawing function and its controls, shown in the viewer."""

import inspect
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from os import PathLike
from typing import Any

from IPython import get_ipython
from IPython.display import display
from ipywidgets import Widget

from .cells import cells, running_cell
from .controls import Control
from .drawing import Drawing, Frame
from .picture import stored_picture
from .strays import kept_printing
from .supply import Supply
from .widget import Viewer

PRINTING_LIMIT = 10_000  # characters kept from the end of what one frame prints


def live(**arguments: Any) -> Callable[[Callable[..., Any]], "LiveFigure"]:
    """Turn a drawing function into a figure with controls, and show it.

    The function takes one axes for each panel, and then the keywords given here. Keywords that are
    not controls are data: the figure keeps its own copy. Text that it returns is the caption.

    In the fast form, the function takes no controls. It draws what stays still, and returns a
    function that takes the controls, draws what moves and returns the caption.
    """
    return lambda draw: LiveFigure(draw, arguments)


class LiveFigure:
    def __init__(self, draw: Callable[..., Any], arguments: dict[str, Any]) -> None:
        if any(isinstance(value, Widget) for value in arguments.values()):
            raise ValueError("Make controls with slider, log_slider, int_slider or choice.")
        self.title = (inspect.getdoc(draw) or draw.__name__.replace("_", " ")).split("\n")[0]
        self._opening = {k: v for k, v in arguments.items() if isinstance(v, Control)}
        data = {k: v for k, v in arguments.items() if k not in self._opening}
        self.controls = self._opening
        self.drawing = Drawing(draw, data, list(self.controls))
        self._last: tuple[dict[str, Control], Frame, dict[str, str], Exception | None] | None = None
        if self.error:
            raise self.error
        self.widget = Viewer(Supply(self.frame_at, self.drawing.cost), self.view())
        self.widget.observe(self._follow_viewer, "setting")
        cells.adopt(self)
        self._shown_in: object = None
        if get_ipython():
            self._ipython_display_()

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    @property
    def caption(self) -> str:
        return self._current()[0].caption

    @property
    def error(self) -> Exception | None:
        return self._current()[2]

    def set(self, **values: Any) -> None:
        """Move controls and redraw once. A slider also takes values between its stops."""
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(f"{min(unknown)} is not a control: use one of {list(self.controls)}.")
        moved = {name: self._opening[name].at(value) for name, value in values.items()}
        self.controls, self._last = self.controls | moved, None
        view = self.view()
        self.widget.forget()
        with self.widget.hold_sync():
            self.widget.view, self.widget.setting = view, view["setting"]

    def reset(self) -> None:
        self.set(**{name: control.value for name, control in self._opening.items()})

    def using(self, **changes: Any) -> "LiveFigure":
        """Show the same figure again, with some of its data or controls replaced."""
        return LiveFigure(self.drawing.draw, self.drawing.data | self._opening | changes)

    def savefig(self, path: str | PathLike[str], **options: Any) -> None:
        """Save the current picture, with the options of matplotlib's `savefig`."""
        options.setdefault("dpi", 200)
        with self.drawing.posed(self.controls) as (figure, *_):
            figure.savefig(path, **options)

    def frame_at(self, setting: Sequence[int]) -> tuple[Frame, dict[str, str]]:
        """Return the frame with each control at the given stop, and the still layers it names."""
        return self._draw(self._controls_at(setting))[:2]

    def view(self) -> dict[str, Any]:
        """Return all that the viewer needs to open at the current values."""
        frame, stills, _ = self._current()
        return {
            "title": self.title,
            "controls": [
                {
                    "label": control.label,
                    "stops": [control.show(stop) for stop in control.stops],
                    "opening": control.stops.index(self._opening[name].value),
                    "isChoice": control.kind == "choice",
                    "play": control.play,
                }
                for name, control in self.controls.items()
            ],
            "setting": [control.stops.index(control.value) for control in self.controls.values()],
            "frame": asdict(frame),
            "stills": stills,
        }

    def forget(self) -> None:
        self._last = None
        self.drawing.forget()
        self.widget.forget()

    def close(self) -> None:
        self.widget.forget()
        self.widget.layout.close()
        self.widget.close()

    def __repr__(self) -> str:
        return f"{self.title}\n{self._values_text()}\n{self._report()}"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """One output: the viewer for a running kernel, a picture without one, text for nbval."""
        bundle = (self.widget._repr_mimebundle_() or [{}])[0] | {"text/plain": repr(self)}
        if self.error:
            return bundle, {}
        with kept_printing(), self.drawing.posed(self.controls) as (figure, caption, _):
            png = stored_picture(figure, self._values_text(), caption)
        alt_text = " ".join(repr(self).splitlines())
        return bundle | {"image/png": b64encode(png).decode()}, {"image/png": {"alt": alt_text}}

    def _ipython_display_(self) -> None:
        run = running_cell()[1]
        if run is None or run != self._shown_in:  # a cell may both make a figure and end on it
            self._shown_in = run
            bundle, metadata = self._repr_mimebundle_()
            display(bundle, metadata=metadata, raw=True)

    def _values_text(self) -> str:
        return ", ".join(f"{c.label} = {c.show(c.value)}" for c in self.controls.values())

    def _report(self) -> str:
        return self.caption or self._current()[0].error

    def _controls_at(self, setting: Sequence[int]) -> dict[str, Control]:
        pairs = zip(self.controls.items(), setting, strict=True)
        return {name: replace(control, value=control.stops[i]) for (name, control), i in pairs}

    def _follow_viewer(self, change: Any) -> None:
        self.controls = self._controls_at(change.new)

    def _current(self) -> tuple[Frame, dict[str, str], Exception | None]:
        if self._last is None or self._last[0] != self.controls:
            self._last = self.controls, *self._draw(self.controls)
        return self._last[1:]

    def _draw(self, controls: dict[str, Control]) -> tuple[Frame, dict[str, str], Exception | None]:
        """Printing and errors belong to the frame, and show only when it does."""
        failure = None
        with kept_printing() as printed:
            try:
                frame, stills = self.drawing.frame(controls)
            except Exception as error:
                frame, stills, failure = Frame(error=f"{type(error).__name__}: {error}"), {}, error
        frame.printed = printed.getvalue()[-PRINTING_LIMIT:]
        return frame, stills, failure
