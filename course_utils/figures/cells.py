"""Follow the notebook's cells: which one is running, and which figures each has made."""

import gc
from typing import Any, Protocol

from IPython import get_ipython


class Shown(Protocol):
    def forget(self) -> None: ...
    def close(self) -> None: ...


class Cells:
    def __init__(self) -> None:
        self.busy = False
        # For each cell, the run of it that last made figures, and those figures.
        self._made: dict[object, tuple[object, list[Shown]]] = {}

    @property
    def figures(self) -> list[Shown]:
        return [figure for _, figures in self._made.values() for figure in figures]

    def adopt(self, figure: Shown) -> None:
        """Note a new figure, and close those that an earlier run of its cell made."""
        cell, run = running_cell()
        if not self._made and (shell := get_ipython()):
            self.busy = run is not None
            shell.events.register("pre_run_cell", self._before)
            shell.events.register("post_run_cell", self._after)
            gc.freeze()  # or every few frames stall while the collector walks the imported modules
        last_run, figures = self._made.get(cell, (None, []))
        if run != last_run:
            while figures:
                figures.pop().close()
        self._made[cell] = run, [*figures, figure]

    def _before(self, _: Any) -> None:
        self.busy = True

    def _after(self, _: Any) -> None:
        """Any cell may redefine what a drawing function calls, so no frame outlives one."""
        self.busy = False
        for figure in self.figures:
            figure.forget()


def running_cell() -> tuple[object, object]:
    """Identify the cell that is running, and this run of it. Outside a cell both are None."""
    request = getattr(get_ipython(), "parent_header", None)
    if not request or "code" not in request["content"]:
        return None, None
    return request["metadata"].get("cellId") or request["content"]["code"], request["msg_id"]


cells = Cells()
