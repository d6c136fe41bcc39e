"""The fast form: a figure whose still artists are drawn once, and whose frames only add to them."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from hashlib import sha256
from itertools import groupby

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .dragging import Drag
from .svg import to_svg

ONLY_ADD = (
    "In the fast form a frame may only add artists to the panels, and this one changed {}. "
    "Set that in the outer function, with fixed limits. Or use the plain form, in which one "
    "function takes the controls and draws everything."
)
# matplotlib has no public way to put a panel's colour cycles back to where they were.
COLOUR_CYCLES = ("_get_lines", "_get_patches_for_fill")

# From back to front, SVG where a picture moves and a name where it is still; and each name's SVG.
Layers = tuple[list[str], dict[str, str]]


class Stage:
    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self._stills: dict[str, str] = {}
        self._names: dict[tuple[Artist, ...], str] = {}
        self._panels = [ax for ax in figure.axes if ax.name == "rectilinear"]
        self._still = set(figure.findobj())
        self._parts = self._still - {figure, *self._panels}  # adding an artist marks those stale
        self._cycles = [
            (ax, name, deepcopy(getattr(ax, name))) for ax in self._panels for name in COLOUR_CYCLES
        ]
        self._containers = {ax: list(ax.containers) for ax in self._panels}
        self._settings = self._current_settings()

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Lend the figure to one frame, and then take away what the frame added."""
        for part in self._parts:
            if part.stale:
                part.stale = False
        yield
        for ax in self._panels:
            for artist in ax.get_children():
                if artist not in self._still:
                    artist.remove()
            ax.containers[:] = self._containers[ax]
        for ax, name, cycle in self._cycles:
            setattr(ax, name, deepcopy(cycle))

    def require_unchanged(self) -> None:
        for what, setting in self._current_settings().items():
            if setting != self._settings[what]:
                raise ValueError(ONLY_ADD.format(what))
        if changed := {type(part).__name__ for part in self._parts if part.stale}:
            raise ValueError(ONLY_ADD.format(f"a still artist ({', '.join(sorted(changed))})"))

    def layers(self) -> Layers:
        layers = []
        for is_still, group in groupby(self._drawing_order(), self._still.__contains__):
            artists = tuple(group)
            layers.append(self._name(artists) if is_still else to_svg(self.figure, artists))
        return layers, {name: svg for name, svg in self._stills.items() if name in layers}

    def _name(self, artists: tuple[Artist, ...]) -> str:
        if artists not in self._names:
            svg = to_svg(self.figure, artists)
            self._names[artists] = name = sha256(svg.encode()).hexdigest()[:12]
            self._stills[name] = svg
        return self._names[artists]

    def _drawing_order(self) -> Iterator[Artist]:
        """Yield the artists in the order in which matplotlib draws them."""
        for part in _back_to_front(self.figure, self.figure.patch):
            if isinstance(part, Axes) and part in self._panels and part.get_visible():
                unseen: list[Artist] = [] if part.axison else [part.xaxis, part.yaxis]
                if not (part.axison and part.get_frame_on()):
                    unseen += [part.patch, *part.spines.values()]
                yield from (a for a in _back_to_front(part, part.patch) if a not in unseen)
            else:
                yield part

    def _current_settings(self) -> dict[str, object]:
        """What a frame could change without marking any still artist as stale."""
        figure, panels = self.figure, self._panels
        return {
            "the figure's parts": (figure.get_children(), [ax.child_axes[:] for ax in panels]),
            "the limits": [(ax.get_xlim(), ax.get_ylim()) for ax in panels],
            "a panel's shape": [(ax.bbox.bounds, ax.get_aspect()) for ax in panels],
            "which axes show": [(ax.axison, ax.get_frame_on(), ax.get_visible()) for ax in panels],
            "a still artist or the legend": [
                [artist for artist in ax.get_children() if artist in self._still] for ax in panels
            ],
        }


def _back_to_front(parent: Artist, background: Artist) -> list[Artist]:
    children = [a for a in parent.get_children() if a is not background and not isinstance(a, Drag)]
    return [background, *sorted(children, key=Artist.get_zorder)]
