"""The memory of kernel and browser, over many moves and many runs of one cell."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil
from browser import CELLS, IDLE, command, course_in_browser, evaluate_in_kernel, run_all
from playwright.sync_api import Page

MOVES = """async figure => {
    const sliders = figure.querySelectorAll('input[type=range]');
    for (let move = 0; move < 1000; move++) {
        const slider = sliders[move % sliders.length];
        slider.value = Math.round(Math.random() * slider.max);
        slider.dispatchEvent(new Event('input'));
        do await new Promise(requestAnimationFrame); while (figure.dataset.state !== 'ready');
    }
}"""


def megabytes(page: Page) -> str:
    """Resident memory, of the kernel and of the page's own process."""
    kernel = int(evaluate_in_kernel(page, "import gc, os; gc.collect(); print(os.getpid())"))
    page.request_gc()
    children = psutil.Process().children(recursive=True)
    renderers = [child for child in children if "--type=renderer" in " ".join(child.cmdline())]
    sizes = psutil.Process(kernel).memory_info().rss, max(r.memory_info().rss for r in renderers)
    return " + ".join(f"{size / 1e6:.0f}" for size in sizes)


def readings(page: Page) -> Iterator[str]:
    run_all(page)
    yield megabytes(page)
    figure = page.locator(".course-live").nth(2)
    figure.scroll_into_view_if_needed()
    for _ in range(3):
        figure.evaluate(MOVES)
        yield megabytes(page)
    figure.evaluate(
        f"f => {CELLS}.activeCellIndex = {CELLS}.widgets.findIndex(c => c.node.contains(f))"
    )
    for _ in range(2):
        for _ in range(10):
            command(page, "notebook:run-cell")
            page.wait_for_function(IDLE)
        yield megabytes(page)


def tables() -> Iterator[list]:
    steps = ["Run All", "1,000 moves", "2,000", "3,000", "10 re-runs", "20"]
    rows = [["Kernel + page, MB", *steps]]
    with tempfile.TemporaryDirectory() as folder, course_in_browser(Path(folder)) as lab:
        for lesson in sorted(lab.folder.glob("*.ipynb")):
            with lab.open(lesson.name) as page:
                rows.append([lesson.stem, *readings(page)])
    yield rows
