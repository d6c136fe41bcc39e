"""Lay figures out, and find where a picture can be cut into panels."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from .svg import to_svg, without_data

NARROWEST_PANEL = 150  # points. Anything thinner, such as a colour bar, stays with its neighbour.


class Layout:
    """The layout of one drawing function's figures.

    Measuring a figure takes longer than drawing it, and matplotlib's layout does so twice.
    Most figures need the same layout as the one before, and one measurement shows whether they do.
    None is needed if a figure, drawn in that layout, differs from the last only in its data.
    """

    def __init__(self) -> None:
        self.edges: list[float] = []  # the last figure's sides, and the cuts between its panels
        self._given: object = None  # how the last figure stood before its layout
        self._places: list[Bbox] = []  # of its axes, afterwards
        self._extents = np.empty((0, 4))  # of its parts there, with their labels
        self._surroundings = ""  # all that the last figure drew, but for its data
        self._is_steady = False  # whether the one before had the same

    def draw(self, figure: Figure) -> str:
        """Lay the figure out, and return its SVG."""
        engine, places = figure.get_layout_engine(), _places(figure)
        if self._is_steady and _standing(figure) == self._given:
            _move(figure, self._places)
            figure.set_layout_engine("none")
            if without_data(svg := to_svg(figure, [figure])) == self._surroundings:
                return svg
            _move(figure, places)
            figure.set_layout_engine(engine)
        self.apply(figure)
        surroundings = without_data(svg := to_svg(figure, [figure]))
        self._is_steady, self._surroundings = surroundings == self._surroundings, surroundings
        return svg

    def apply(self, figure: Figure) -> None:
        """Fix the figure's axes in their places."""
        engine, places, given = figure.get_layout_engine(), _places(figure), _standing(figure)
        if not (given == self._given and self._fits(figure)):
            _move(figure, places)
            if engine and any(ax.get_subplotspec() for ax in figure.axes):  # not all by hand
                engine.execute(figure)
            self._given, self._places, self._extents = given, _places(figure), _extents(figure)
            self.edges = _edges(self._extents, figure.bbox.width)
        figure.set_layout_engine("none")  # so that neither a frame nor a resolution moves them

    def _fits(self, figure: Figure) -> bool:
        _move(figure, self._places)
        return np.array_equal(_extents(figure), self._extents)


def _standing(figure: Figure) -> object:
    engine = figure.get_layout_engine()
    return figure.bbox.bounds, [place.bounds for place in _places(figure)], engine and engine.get()


def _places(figure: Figure) -> list[Bbox]:
    return [ax.get_position(original=True) for ax in figure.axes]


def _move(figure: Figure, places: list[Bbox]) -> None:
    for ax, place in zip(figure.axes, places, strict=True):
        is_in_layout = ax.get_in_layout()
        ax.set_position(place)  # which takes it out of the layout
        ax.set_in_layout(is_in_layout)


def _extents(figure: Figure) -> np.ndarray:
    """Measure each part of the figure. This also puts ticks and titles in their places."""
    parts = [part for part in figure.get_children() if part is not figure.patch]
    extents = [box.extents for part in parts if (box := part.get_tightbbox())]
    return np.reshape(extents, (-1, 4)).round(2)


def _edges(extents: np.ndarray, width: float) -> list[float]:
    edges, reached = [0.0], 0.0
    for left, right in sorted(extents[:, ::2].tolist()):
        if left >= reached and min(reached - edges[-1], right - left) > NARROWEST_PANEL:
            edges.append((reached + left) / 2)
        reached = max(reached, right)
    return [round(float(edge), 1) for edge in (*edges, width)]
