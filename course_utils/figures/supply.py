"""Answer the viewer: first the frame that it wants now, then those that the hand may reach next."""

import asyncio
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import current_thread, main_thread
from time import perf_counter
from typing import Any

from .cells import cells
from .drawing import Frame

# Times are in seconds.
MOST_WORK = 2.5  # on frames ahead, for one request
SLOW, TOO_SLOW = 0.1, 0.4  # two slow frames are made ahead, and none that is too slow
BATCH = 0.03  # of work goes into one message, since each message costs the page a redraw
BREATH = 0.001  # between frames, in which the kernel can take a new request or a cell
LONG = 0.06  # a frame that is made ahead would noticeably hold up a second jump
REST_AFTER_JUMP = 5  # times the cost of a long frame

Message = dict[str, Any]
Drawn = tuple[Frame, dict[str, str]]  # a frame, and the still layers that it names


class Supply:
    """A request gives `wanted`, a setting or None, and `ahead`, a list with the likeliest first."""

    def __init__(self, frame_at: Callable[[Sequence[int]], Drawn], cost: Callable[[], float]):
        self._frame_at, self._cost = frame_at, cost
        self._latest: Message | None = None
        # The page asks again for frames that are still on their way to it.
        self._just_drawn: deque[list[int]] = deque(maxlen=20)

    def stop(self) -> None:
        self._latest = None
        self._just_drawn.clear()

    async def answer(self, request: Message, send: Callable[[Message], None]) -> None:
        """Send the frames that a request asks for, until a newer one takes its place."""
        self._latest, reply = request, _Reply(request, send)
        if cells.busy:  # this may be another thread, and matplotlib must not run on two
            return
        if wanted := request["wanted"]:
            reply.add(wanted, *self._draw(wanted))
            reply.send()
        rest = REST_AFTER_JUMP * self._cost() if self._cost() > LONG else BATCH
        await asyncio.sleep(rest if request["hasJumped"] else BREATH)
        deadline = perf_counter() + MOST_WORK
        for rank, setting in enumerate(request["ahead"]):
            is_worth_it = self._cost() < (TOO_SLOW if rank < 2 else SLOW)
            is_needed = self._latest is request and perf_counter() < deadline
            if cells.busy or not (is_worth_it and is_needed):
                break
            if setting not in self._just_drawn:
                reply.add(setting, *self._draw(setting))
                await asyncio.sleep(BREATH)
        reply.send()

    def _draw(self, setting: list[int]) -> Drawn:
        self._just_drawn.append(setting)
        try:
            with _interruptible():
                return self._frame_at(setting)
        except (KeyboardInterrupt, SystemExit):  # either would end the kernel's event loop
            self._latest = None
            return Frame(error="It was stopped before it finished. Does a loop end?"), {}


class _Reply:
    """Gather frames into messages, each with the still layers that the page does not have."""

    def __init__(self, request: Message, send: Callable[[Message], None]) -> None:
        self._id, self._known, self._send = request["id"], set(request["knownStills"]), send
        self._frames: list[object] = []
        self._stills: dict[str, str] = {}
        self._last_sent = perf_counter()

    def add(self, setting: list[int], frame: Frame, stills: dict[str, str]) -> None:
        self._frames.append([setting, vars(frame)])
        self._stills |= {name: svg for name, svg in stills.items() if name not in self._known}
        self._known.update(stills)
        if perf_counter() - self._last_sent > BATCH:
            self.send()

    def send(self) -> None:
        if self._frames:
            self._send({"id": self._id, "frames": self._frames, "stills": self._stills})
            self._frames, self._stills, self._last_sent = [], {}, perf_counter()


@contextmanager
def _interruptible() -> Iterator[None]:
    """Let Interrupt Kernel stop an endless frame. Between its messages, a kernel ignores that."""
    if current_thread() is not main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
