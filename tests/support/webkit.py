"""WebKit, the engine of every iPhone browser, driven over W3C WebDriver."""

import contextlib
import os
import signal
from pathlib import Path

import httpx

from tests.support.services import HOST, PATIENCE_SECONDS, Process, free_port, require, wait_until


class WebKit:
    def __init__(self, folder: Path):
        port = free_port()
        driver = [require("WebKitWebDriver"), f"--host={HOST}", f"--port={port}"]
        env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        env |= {"HOME": str(folder), "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
        self._process = Process([require("xvfb-run"), "--auto-servernum", *driver], env=env)
        self._http = httpx.Client(base_url=f"http://{HOST}:{port}", timeout=PATIENCE_SECONDS, trust_env=False)
        self._session = "/session"

    def __enter__(self):
        try:
            self._process.wait_for(self._answers, "WebKit's driver to answer")
            self._session += "/" + self._post("", capabilities={})["sessionId"]
        except BaseException as error:
            error.add_note(self._process.output)
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        with contextlib.suppress(httpx.TransportError):
            self._http.delete(self._session)
        self._http.close()
        self._process.stop(signal.SIGTERM)

    def open(self, url):
        self._post("/url", url=url)

    def run(self, script, *args):
        return self._post("/execute/sync", script=script, args=args)

    def wait_for(self, selector, text=""):
        read = "return document.querySelector(arguments[0])?.textContent.includes(arguments[1])"
        try:
            wait_until(lambda: self.run(read, selector, text), f"{selector} to say {text!r}")
        except TimeoutError as error:
            error.add_note(self.run("return document.body.innerText"))
            raise

    def press(self, selector):
        element = self._post("/element", using="css selector", value=selector)
        self._mouse({"type": "pointerMove", "origin": element, "x": 0, "y": 0})
        self._mouse({"type": "pointerDown", "button": 0})

    def let_go(self):
        self._mouse({"type": "pointerUp", "button": 0})

    def tap(self, selector):
        self.press(selector)
        self.let_go()

    def _mouse(self, action):
        self._post("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": [action]}])

    def _post(self, route, **body):
        response = self._http.post(self._session + route, json=body)
        assert response.is_success, f"{route}: {response.text}"
        return response.json()["value"]

    def _answers(self):
        with contextlib.suppress(httpx.TransportError):
            return self._http.get("/status").is_success
        return False
