"""Which frames the kernel draws for the viewer, and in what order."""

import asyncio
import signal

import pytest

from course_utils.figures.drawing import Frame
from course_utils.figures.supply import Supply


def request(wanted=None, ahead=(), known=()):
    return {
        "id": 1,
        "wanted": wanted and [wanted],
        "ahead": [[stop] for stop in ahead],
        "hasJumped": False,
        "knownStills": known,
    }


def served(first, cost=0.01, during=lambda stop, supply, ask: None):
    """Return the stops that are drawn and the messages that are sent, once all is quiet."""
    drawn, messages, tasks = [], [], []

    def frame_at(setting):
        drawn.extend(setting)
        during(*setting, supply, ask)
        return Frame(["axes", "grid"]), {"axes": "<svg/>", "grid": "<svg/>"}

    def ask(request):
        tasks.append(asyncio.create_task(supply.answer(request, messages.append)))

    async def serve():
        ask(first)
        for task in tasks:
            await task

    supply = Supply(frame_at, lambda: cost)
    asyncio.run(serve())
    return drawn, messages


def test_the_wanted_frame_is_sent_alone_and_first_and_each_still_layer_once():
    _, messages = served(request(5, [6, 4, 7], known=["grid"]))
    stops = [[setting[0] for setting, _ in message["frames"]] for message in messages]
    assert stops[0] == [5] and sum(stops[1:], []) == [6, 4, 7]
    assert [name for message in messages for name in message["stills"]] == ["axes"]


@pytest.mark.parametrize(("cost", "expected"), [(0.05, [1, 2, 3, 4]), (0.2, [1, 2, 3]), (1, [1])])
def test_the_slower_the_frames_the_fewer_are_made_ahead(cost, expected):
    assert served(request(1, [2, 3, 4]), cost)[0] == expected


def test_a_new_request_goes_before_the_rest_of_the_old_and_repeats_no_frame_ahead():
    def during(stop, supply, ask):
        if stop == 3:
            ask(request(9, [3, 8]))

    assert served(request(1, [2, 3, 4, 5]), during=during)[0] == [1, 2, 3, 9, 8]


def test_nothing_more_is_drawn_once_it_is_stopped():
    drawn, _ = served(
        request(1, [2, 3]), during=lambda stop, supply, _: stop == 2 and supply.stop()
    )
    assert drawn == [1, 2]


def test_an_interrupt_ends_an_endless_frame_and_leaves_the_kernel_running():
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as in a kernel between messages
    try:
        drawn, [message] = served(
            request(1, [2]), during=lambda *_: signal.raise_signal(signal.SIGINT)
        )
        assert signal.getsignal(signal.SIGINT) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGINT, usual)
    assert drawn == [1] and "Does a loop end?" in message["frames"][0][1]["error"]
