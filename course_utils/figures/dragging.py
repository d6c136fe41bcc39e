"""Controls that are dragged inside a picture, and where their stops lie in it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .controls import Control


class Drag(Artist):
    """An unseen mark on a panel: the pointer's position there sets one or two controls."""

    def __init__(self, names: dict[str, str], at: Callable[[Any], ArrayLike]) -> None:
        super().__init__()
        self.names, self.at = names, at
        self.set_in_layout(False)


def drag(
    ax: Axes,
    x: str | None = None,
    y: str | None = None,
    at: Callable[[Any], ArrayLike] = np.asarray,
) -> None:
    """Let the pointer set the sliders named `x` and `y`, from its place along this panel's axes.

    `at` takes an array of a slider's values to their places on the axis, where the two differ.
    """
    if not (x or y):
        raise ValueError("drag needs the name of a slider: pass x, y or both.")
    ax.add_artist(Drag({axis: name for axis, name in (("x", x), ("y", y)) if name}, at))


def drag_regions(figure: Figure, controls: Mapping[str, Control]) -> list[dict[str, Any]]:
    """Give each draggable panel's box and the place of each stop, in points from the top left."""
    sliders = [name for name, control in controls.items() if control.kind != "choice"]
    regions, height = [], figure.bbox.height
    marks = [(ax, a) for ax in figure.axes for a in ax.artists if isinstance(a, Drag)]
    for ax, mark in marks:
        box = ax.bbox
        region: dict[str, Any] = {"box": _short([box.x0, height - box.y1, box.x1, height - box.y0])}
        for axis, name in mark.names.items():
            if name not in sliders:
                raise ValueError(f"drag names {name!r}: pass one of the sliders {sliders}.")
            places = np.asarray(mark.at(np.array(controls[name].stops)), float)
            x, y = ax.transData.transform(np.c_[places, places]).T
            stops = _short(x if axis == "x" else height - y)
            region[axis] = {"control": list(controls).index(name), "stops": stops}
        regions.append(region)
    return regions


def _short(positions: ArrayLike) -> list[float]:
    return np.nan_to_num(np.round(np.asarray(positions), 1)).tolist()
