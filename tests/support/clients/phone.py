"""The real page in Chromium, worked by touch. A test reads the screen from the page's socket."""

import asyncio
import json
import os
from importlib import import_module

import pytest

from tests.support.clients.page import Shown
from tests.support.hosts import until
from unoflip_client.gateway.web.taps import DOUBLE_TAP_SECONDS

# The browser may reach only loopback and the tests' own private network.
CHROMIUM_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 10.77.0.*",
    "--no-proxy-server",
    "--disable-quic",
]
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def require(module):
    if os.environ.get("UNOFLIP_REQUIRE_BROWSER"):
        return import_module(module)
    return pytest.importorskip(module)


class Phone(Shown):
    def __init__(self, page):
        super().__init__()
        self.page = page
        self.faults = []  # the script's errors, and whatever the page's policy refused
        page.on("websocket", lambda socket: socket.on("framereceived", self._hear_frame))
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", self._hear_console)

    @classmethod
    async def new_tab(cls, context):
        return cls(await context.new_page())

    def _hear_frame(self, payload):
        self.hear(json.loads(payload))

    def _hear_console(self, message):
        if "Content Security Policy" in message.text or "Trusted" in message.text:
            self.faults.append(message.text)

    def forget(self):
        self.screen, self.cells = None, []

    async def open(self, port, fragment="", machine="127.0.0.1"):
        self.forget()
        await self.page.goto(f"http://{machine}:{port}/{fragment}")
        return self

    async def join(self, port, name, **where):
        await self.open(port, **where)
        await self.shows("Type your name")
        await self.type(name)
        return self

    async def type(self, text):
        field = self.page.locator("input:visible")
        await field.fill(text)
        await field.press("Enter")

    async def look(self):
        """Take long enough that the next tap is neither too soon for a prompt, nor doubled."""
        await asyncio.sleep(DOUBLE_TAP_SECONDS)

    async def point_at(self, x, y):
        box = await self.page.locator("canvas").bounding_box()
        across, down = (x + 0.5) / self.screen["columns"], (y + 0.5) / self.screen["rows"]
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    async def tap_cell(self, x, y):
        await self.page.touchscreen.tap(*await self.point_at(x, y))

    async def tap(self, text):
        await self.shows(text)
        await self.look()
        await self.tap_cell(*self.find(text))

    def button_at(self, place):
        return self.page.locator("#buttons button").nth(place)

    async def press(self, label):
        await until(lambda: label in self.buttons)
        place = self.buttons.index(label)
        await self.look()
        await self.tap_place(place)

    async def tap_place(self, place):
        """Tap where a button is, as a finger does: whatever is there by now."""
        box = await self.button_at(place).evaluate("button => button.getBoundingClientRect()")
        await self.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)

    async def finger(self, event, *points):
        """Send "touchStart", "touchMove" or "touchEnd" by itself."""
        if not hasattr(self, "_devtools"):
            self._devtools = await self.page.context.new_cdp_session(self.page)
        touches = [{"x": x, "y": y} for x, y in points]
        await self._devtools.send(
            "Input.dispatchTouchEvent", {"type": event, "touchPoints": touches}
        )

    async def lock(self):
        """No headless browser can be locked, so the page is told what a locked phone tells it."""
        await self.page.evaluate(SET_HIDDEN, True)

    async def unlock(self):
        self.forget()
        await self.page.evaluate(SET_HIDDEN, False)

    async def says(self, text):
        """Wait for words of the page's own, which stand over the screen."""
        await self.page.locator("#status").get_by_text(text).wait_for()
