"""A page in a Chromium that Playwright does not watch, since watching makes its memory grow."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import psutil
import websocket
from browser import CHROMIUM, PATIENCE

OPTIONS = ["--headless", "--no-sandbox", "--window-size=1400,1100", "--remote-debugging-port=0"]


class BarePage:
    """It has those few methods of Playwright's page that `run_all` and its like call."""

    def __init__(self, socket: websocket.WebSocket, browser: psutil.Process) -> None:
        self._socket, self.browser = socket, browser

    def call(self, method: str, **params: object) -> dict:
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._socket.recv())
        if "error" in reply or "exceptionDetails" in reply["result"]:
            raise RuntimeError(reply)
        return reply["result"]

    def evaluate(self, function: str, argument: object = None) -> Any:
        code = f"({function})({json.dumps(argument)})"
        reply = self.call(
            "Runtime.evaluate", expression=code, awaitPromise=True, returnByValue=True
        )
        return reply["result"].get("value")

    def wait_for_function(self, expression: str) -> None:
        deadline = time.monotonic() + PATIENCE / 1000
        while not self.evaluate(f"() => {expression}"):
            if time.monotonic() > deadline:
                raise TimeoutError(expression)
            time.sleep(0.05)


@contextmanager
def bare_page(url: str) -> Iterator[BarePage]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [CHROMIUM, *OPTIONS, "--disable-background-networking"]
        browser = psutil.Popen(
            [*command, f"--user-data-dir={profile}", url], stderr=subprocess.DEVNULL
        )
        try:
            time.sleep(5)
            port = Path(profile, "DevToolsActivePort").read_text().split()[0]
            targets = json.load(urlopen(f"http://127.0.0.1:{port}/json"))
            [address] = [t["webSocketDebuggerUrl"] for t in targets if t["type"] == "page"]
            with closing(websocket.create_connection(address, suppress_origin=True)) as socket:
                yield BarePage(socket, browser)
        finally:
            browser.terminate()
            browser.wait()
