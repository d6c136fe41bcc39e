"""Catch what a drawing function sends anywhere but to its figure: printing, and pyplot."""

import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from threading import get_ident
from typing import Any

from IPython import get_ipython


class _Diverted:
    """A stream that keeps this thread's text. A cell on another thread prints as usual."""

    def __init__(self, usual: Any, kept: io.StringIO) -> None:
        self._usual, self._kept, self._thread = usual, kept, get_ident()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._kept if get_ident() == self._thread else self._usual, name)


@contextmanager
def kept_printing() -> Iterator[io.StringIO]:
    kept = io.StringIO()
    out: Any = _Diverted(sys.stdout, kept)
    err: Any = _Diverted(sys.stderr, kept)
    with redirect_stdout(out), redirect_stderr(err):
        yield kept


@contextmanager
def catching_strays() -> Iterator[list[object]]:
    """Hide what the block displays, and close the pyplot figures that it opens.

    The list is empty afterwards only if the block did neither, and drew nothing through pyplot.
    """
    before, strays = _pyplot_contents(), list[object]()
    with ExitStack() as undo:
        publisher: Any = getattr(get_ipython(), "display_pub", None)
        if hasattr(publisher, "register_hook"):  # plt.show() displays a figure and closes it
            publisher.register_hook(strays.append)
            undo.callback(publisher.unregister_hook, strays.append)
        try:
            yield strays
        finally:
            after = _pyplot_contents()
            strays += after.items() ^ before.items()
            for number in after.keys() - before.keys():
                sys.modules["matplotlib.pyplot"].close(number)


@contextmanager
def refusing_pyplot() -> Iterator[None]:
    with catching_strays() as strays:
        yield
    if strays:
        raise ValueError(
            "Draw on the given axes, with ax.plot and the like, and not with plt or display."
        )


def _pyplot_contents() -> dict[int, int]:
    """Count the artists in each figure that pyplot has open."""
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    return {
        manager.num: sum(len(ax.get_children()) for ax in manager.canvas.figure.axes)
        for manager in (helpers.Gcf.get_all_fig_managers() if helpers else [])
    }
