"""Key presses, jumps, drags, idleness and Run All, in a real JupyterLab."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import psutil
from browser import Lab, course_in_browser, drawn, evaluate_in_kernel, run_all
from playwright.sync_api import Locator, Page

from .peers import FORMS, PEERS, SHARED

HAND_MS = 300  # from reaching a slider to moving it
Measure = Callable[[Locator], float]


def opened(lab: Lab, name: str) -> tuple[Page, float]:
    page, script = lab.open(name), Path(__file__).with_name("timing.js").read_text()
    page.evaluate(f"() => {{ {script} }}")
    started = time.perf_counter()
    run_all(page)
    seconds = time.perf_counter() - started
    page.wait_for_timeout(700)
    return page, seconds


def moves(slider: Locator, stops: int, count: int) -> float:
    return median(slider.evaluate("(s, by) => timeMove(s, by)", stops) for _ in range(count))


def to_far_end(slider: Locator) -> int:
    return slider.evaluate("s => 2 * s.value > s.max ? -s.value : s.max - s.value")


def key_press(slider: Locator) -> float:
    """The median of up to seven steps toward the far end, each to a stop not shown before."""
    slider.focus()
    slider.page.wait_for_timeout(HAND_MS)
    room = to_far_end(slider)
    return moves(slider, 1 if room > 0 else -1, min(abs(room), 7))


def first_touch(slider: Locator) -> float:
    """A jump with no warning, just after a cell has run, so the figure is set up again first."""
    return moves(slider, to_far_end(slider), 1)


def jump(slider: Locator) -> float:
    """A jump to the far end, in a figure that is set up but has no frames ready."""
    slider.evaluate("s => s.closest('.course-live').dispatchEvent(new Event('pointermove'))")
    slider.page.wait_for_timeout(600)
    return moves(slider, to_far_end(slider), 1)


def drag(slider: Locator) -> float:
    """The percentage of stops shown in one sweep at 50 stops a second."""
    slider.press("Home")
    slider.page.wait_for_timeout(HAND_MS)
    return 100 * slider.evaluate("s => sweep(s, 50)")


def each_slider(page: Page, measure: Measure, most: int | None) -> dict[tuple[int, str], float]:
    results = {}
    for place, figure in enumerate(page.locator(".course-live").all(), 1):
        figure.evaluate("f => f.scrollIntoView({block: 'center'})")
        for slider in figure.locator("[type=range]").all()[:most]:
            evaluate_in_kernel(page, "pass")  # any cell empties the caches
            page.wait_for_timeout(100)
            results[place, slider.get_attribute("aria-label")] = measure(slider)
            figure.locator(".live-reset").evaluate("b => (b.focus(), b.click())")
            drawn(figure)
    return results


def idle_cpu(page: Page) -> float:
    """Milliseconds of the kernel's CPU in two seconds, with the focus left on a slider."""
    kernel = psutil.Process(int(evaluate_in_kernel(page, "import os; print(os.getpid())")))
    page.get_by_role("slider").first.focus()
    page.wait_for_timeout(3000)
    before = sum(kernel.cpu_times()[:2])
    page.wait_for_timeout(2000)
    return 1000 * (sum(kernel.cpu_times()[:2]) - before)


def peer_times(lab: Lab) -> dict[str, float]:
    times = {}
    for name, source in (PEERS | FORMS).items():
        with opened(lab, lab.write(f"peer{len(times)}.ipynb", SHARED, source))[0] as page:
            slider = page.locator(".jp-OutputArea").get_by_role("slider")
            if name in PEERS:
                times[name] = moves(slider, 1, 15)
                continue
            times[f"jump, peers' figure, {name}"] = moves(slider, 300, 15)
            after_steps = [moves(slider, stops, 1) for stops in [1, 300] * 11][1::2]
            times[f"jump just after a step, peers' figure, {name}"] = median(after_steps)
    return times


def tables() -> Iterator[list]:
    measures = {"key press": key_press, "jump": jump, "first touch": first_touch, "drag": drag}
    results: dict[str, dict] = {name: {} for name in [*measures, "key press, 100 ms delay"]}
    notebooks = [["Notebook", "Run All, s", "Kernel CPU in 2 s alone, ms"]]
    with (
        tempfile.TemporaryDirectory() as folder,
        course_in_browser(Path(folder), "--solutions") as lab,
    ):
        files = [*sorted(lab.folder.glob("*.ipynb")), *sorted(lab.folder.glob("solutions/*.ipynb"))]
        times = peer_times(lab)
        print(times, file=sys.stderr)
        for name in (file.relative_to(lab.folder).as_posix() for file in files):
            page, seconds = opened(lab, name)
            print(name, f"{seconds:.1f} s", file=sys.stderr)
            notebooks.append([name, f"{seconds:.1f}", f"{idle_cpu(page):.0f}"])
            for kind, found in results.items():
                if kind not in measures:
                    page.evaluate("delayKernel(100)")
                most = None if kind == "key press" else 1  # sliders in each figure
                measured = each_slider(page, measures.get(kind, key_press), most)
                print(name, kind, *map(round, measured.values()), file=sys.stderr)
                found |= {(name, *slider): value for slider, value in measured.items()}
            page.close()
    for kind, found in results.items():
        for sheets, where in [(False, "lessons"), (True, "worksheets")] * (kind != "drag"):
            values = [ms for (name, *_), ms in found.items() if ("/" in name) == sheets]
            times[f"{kind}, {where}: median"] = median(values)
            times[f"{kind}, {where}: slowest"] = max(values)
    yield [["Move to paint", "ms", "Times sooner than `interact`", "than bqplot"]] + [
        [name, f"{ms:.0f}", f"{times['interact'] / ms:.1f}", f"{times['bqplot'] / ms:.1f}"]
        for name, ms in times.items()
    ]
    yield notebooks
    yield [["Notebook", "Figure", "Slider", *results]] + [
        [
            *slider,
            *(f"{found[slider]:.0f}" if slider in found else "" for found in results.values()),
        ]
        for slider in results["key press"]
    ]
