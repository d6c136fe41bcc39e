"""The memory of kernel and browser, over many moves and many runs of one cell."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil
from browser import CELLS, IDLE, command, course_in_browser, evaluate_in_kernel, run_all

from .bare_page import BarePage, bare_page

FIGURE = "document.querySelectorAll('.course-live')[2]"
MOVES = """async figure => {
    figure.scrollIntoView();
    const sliders = figure.querySelectorAll('input[type=range]');
    let pictures = 0;
    const count = () => pictures++;
    figure.addEventListener('settingchange', count);
    for (let move = 0; pictures < 2000; move++) {
        const slider = sliders[move % sliders.length];
        slider.value = Math.round(Math.random() * slider.max);
        slider.dispatchEvent(new Event('input'));
        do await new Promise(requestAnimationFrame); while (figure.dataset.state !== 'ready');
    }
    figure.removeEventListener('settingchange', count);
}"""


def megabytes(page: BarePage) -> str:
    """Resident memory, of the kernel and of the page's own process."""
    kernel = int(evaluate_in_kernel(page, "import gc, os; gc.collect(); print(os.getpid())"))
    page.call("HeapProfiler.collectGarbage")
    children = page.browser.children(recursive=True)
    renderers = [child for child in children if "--type=renderer" in " ".join(child.cmdline())]
    sizes = psutil.Process(kernel).memory_info().rss, max(r.memory_info().rss for r in renderers)
    return " + ".join(f"{size / 1e6:.0f}" for size in sizes)


def readings(page: BarePage) -> Iterator[str]:
    page.wait_for_function(IDLE)
    run_all(page)
    yield megabytes(page)
    for _ in range(3):
        page.evaluate(f"() => ({MOVES})({FIGURE})")
        yield megabytes(page)
    cell = f"{CELLS}.widgets.findIndex(cell => cell.node.contains({FIGURE}))"
    page.evaluate(f"() => {CELLS}.activeCellIndex = {cell}")
    for _ in range(2):
        for _ in range(10):
            command(page, "notebook:run-cell")
            page.wait_for_function(IDLE)
        yield megabytes(page)


def tables() -> Iterator[list]:
    steps = ["Run All", "2,000 moves", "4,000", "6,000", "10 re-runs", "20"]
    rows = [["Kernel + page, MB", *steps]]
    with tempfile.TemporaryDirectory() as folder, course_in_browser(Path(folder)) as lab:
        for lesson in sorted(lab.folder.glob("*.ipynb")):
            with bare_page(lab.address(lesson.name)) as page:
                rows.append([lesson.stem, *readings(page)])
    yield rows
