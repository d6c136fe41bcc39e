"""Drive a real JupyterLab, started by `course start` on loopback, from Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Locator, Page, Response, expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
PATIENCE = 120_000  # ms for any one wait, which ends as soon as its condition holds
IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
CELLS = "jupyterapp.shell.currentWidget.content"
# The page builds widgets long after the kernel is idle, so count them against its outputs.
FIGURES_SHOWN = """notebook => notebook.widgets.every(cell => {
    const figures = (cell.model.outputs?.toJSON() ?? []).filter(({data, metadata}) =>
        metadata?.['image/png']?.alt && data['application/vnd.jupyter.widget-view+json']);
    return cell.node.querySelectorAll('.course-live[data-state]').length === figures.length;
})"""


@dataclass
class Lab:
    browser: Browser
    url: str
    token: str
    folder: Path

    def write(self, name: str, *sources: str) -> str:
        """Save a notebook of these code cells in the student's folder, and return its name."""
        cells = [nbformat.v4.new_code_cell(source.strip()) for source in sources]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        return name

    def address(self, notebook: str | None) -> str:
        """Return a notebook's address, or with None that of the one that the server opens."""
        place = f"lab/tree/{notebook}?reset&" if notebook else "?"
        return f"{self.url}{place}token={self.token}"

    def open(self, notebook: str | None, width: int = 1400, height: int = 1000, **options) -> Page:
        page = self.browser.new_page(viewport={"width": width, "height": height}, **options)
        page.set_default_timeout(PATIENCE)
        page.goto(self.address(notebook))
        page.wait_for_function(IDLE)
        return page


def command(page: Page, name: str, **arguments: object) -> None:
    page.evaluate(
        "([n, a]) => jupyterapp.commands.execute(n, a).then(() => null)", [name, arguments]
    )


def settle(part: Locator) -> None:
    """Wait until a part of the page has kept its place and size for ten frames."""
    part.evaluate("""async part => {
        for (let frames = 0, last; frames < 10; frames++) {
            await new Promise(requestAnimationFrame);
            const box = JSON.stringify(part.getBoundingClientRect());
            if (box !== last) [frames, last] = [0, box];
        }
    }""")


def drawn(figure: Locator) -> None:
    """Wait until a figure's picture has caught up with its controls."""
    expect(figure).to_have_attribute("data-state", "ready", timeout=PATIENCE)


def run_all(page: Page) -> None:
    command(page, "notebook:run-all-cells")
    page.wait_for_function(IDLE)
    page.wait_for_function(f"({FIGURES_SHOWN})({CELLS})")


def evaluate_in_kernel(page: Page, code: str) -> str:
    """Run some code as a cell would, and return what it prints."""
    return page.evaluate(
        """async code => {
            const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
            const request = kernel.requestExecute({code});
            let text = '';
            request.onIOPub = ({content}) => { text += content.text ?? content.evalue ?? '' };
            await request.done;
            return text.trim();
        }""",
        code,
    )


def slides(page: Page) -> Iterator[int]:
    """Start presenting, and yield each slide's number while it is on show."""
    kinds = page.evaluate(f"{CELLS}.widgets.map(c => c.model.getMetadata('slideshow')?.slide_type)")
    page.evaluate(f"{CELLS}.activeCellIndex = 0")
    command(page, "deck:start")
    page.mouse.move(640, 715)
    for number, start in enumerate((i for i, kind in enumerate(kinds) if kind == "slide"), 1):
        if number > 1:
            page.keyboard.press("PageDown")
        page.wait_for_function(f"{CELLS}.widgets[{start}].hasClass('jp-deck-mod-visible')")
        settle(page.locator(".jp-deck-mod-visible").last)
        yield number
    with page.expect_response(_saves_that_the_show_ended):  # or the next page opens presenting
        page.keyboard.press("Shift+Escape")
    page.wait_for_function("document.body.dataset.jpDeckMode !== 'presenting'")


def _saves_that_the_show_ended(response: Response) -> bool:
    return "jupyterlab-deck" in response.url and response.request.method == "PUT"


@contextmanager
def course_in_browser(folder: Path, *options: str, python: str = sys.executable) -> Iterator[Lab]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        token = secrets.token_hex(16)
        folders = ("JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR", "JUPYTER_RUNTIME_DIR")
        with Path(home, "log").open("w") as log:
            server = subprocess.Popen(
                [python, "-m", "course_utils", "start", str(folder), *options, "--no-browser"]
                + ["--allow-root", "--port=0", "--expose-app-in-browser", "--LabApp.news_url=None"]
                + ["--LabApp.extension_manager=readonly"],
                cwd=home,
                env={**os.environ, **dict.fromkeys(folders, home), "JUPYTER_TOKEN": token},
                stdout=subprocess.DEVNULL,
                stderr=log,
            )
        try:
            url = _address(server, Path(home))
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=CHROMIUM, args=["--disable-quic"]
                )
                yield Lab(browser, url, token, folder)
        finally:
            server.terminate()
            server.wait()


def _address(server: subprocess.Popen, home: Path) -> str:
    deadline = time.monotonic() + 90
    while server.poll() is None and time.monotonic() < deadline:
        time.sleep(0.1)
        if "is running at" in (home / "log").read_text():
            return json.loads(next(home.glob("jpserver-*.json")).read_text())["url"]
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
