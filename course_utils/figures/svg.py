"""Turn matplotlib artists into compact SVG."""

import io
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath, text_to_path

POINTS = 72  # per inch: the unit of every position in a frame
IMAGE_DPI = 150  # for the parts that are pixels, such as imshow
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
COORDINATES = re.compile(r' (?:d|x|y)="[^"]*"')
FURTHER_DECIMALS = re.compile(r"(?<=\.\d)\d+")
COMMENTS_AND_INDENTS = re.compile(r"<!--.*?-->|(?<=>)\s+(?=<)", re.DOTALL)
CLIPPED = re.compile(r"<path [^>]*clip-path[^>]*/>|<g clip-path[^>]*>(?:<[^>]*/>)*</g>")
RANDOM_NAME = re.compile(r'(?:(?<=id=")|(?<=href="#)|(?<=url\(#))\w*[0-9a-f]{10}\b')

_measure = lru_cache(2000)(text_to_path.get_text_width_height_descent)


@lru_cache(1)
def _lettering(process: int) -> TextToPath:
    """One for all frames, so that each formula is parsed once.

    It keeps font files open, which a forked process must not share, so each process has its own.
    """
    return TextToPath()


class _Renderer(RendererSVG):
    def __init__(self, figure: Figure, file: io.StringIO) -> None:
        width, height = POINTS * figure.get_size_inches()
        super().__init__(width, height, file, image_dpi=IMAGE_DPI, metadata=NO_METADATA)
        self._text2path = _lettering(os.getpid())

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        """matplotlib measures each text again for each renderer, and every frame has a new one."""
        return _measure(s, prop.copy(), ismath)

    # These would only wrap each artist in a named group, which the page then has to unwrap.
    open_group, close_group = RendererBase.open_group, RendererBase.close_group


class _Canvas(FigureCanvasSVG):
    """Lay the figure out with the same text sizes that will be drawn."""

    def get_renderer(self) -> _Renderer:
        return _Renderer(self.figure, io.StringIO())


def new_figure(width: float, height: float) -> Figure:
    return _Canvas(Figure((width, height), dpi=POINTS, layout="constrained")).figure


def to_svg(figure: Figure, artists: Iterable[Artist]) -> str:
    """Draw some of a figure's artists, or the figure itself, on a clear sheet of its size."""
    file, (width, height) = io.StringIO(), figure.get_size_inches()
    renderer: Any = MixedModeRenderer(figure, width, height, IMAGE_DPI, _Renderer(figure, file))
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    return _compact(file.getvalue())


def without_data(svg: str) -> str:
    """Leave out the marks that are clipped to a panel, since they cannot affect the layout."""
    return CLIPPED.sub("", svg)


def _compact(svg: str) -> str:
    """Keep a tenth of a point, and number matplotlib's random names, so equal pictures match."""
    names: dict[str, str] = {}
    svg = RANDOM_NAME.sub(lambda name: names.setdefault(name[0], f"n{len(names)}"), svg)
    svg = COORDINATES.sub(lambda numbers: FURTHER_DECIMALS.sub("", numbers[0]), svg)
    return COMMENTS_AND_INDENTS.sub("", svg[svg.index("<svg") :])
