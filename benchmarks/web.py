"""32 guests playing at once through the web gateway, and the page opening in Chromium."""

import asyncio
import json
import secrets
import shutil
import time
from contextlib import AsyncExitStack
from random import Random
from statistics import median
from typing import Any

import psutil
from playwright.async_api import async_playwright
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.common import LOOPBACK, headless, percentile
from tests.support.clients.phone import CHROMIUM_FLAGS

GUESTS, SECONDS, THINK_SECONDS = 32, 60, (1.0, 2.0)
OPENINGS = 10
PHONE = {"width": 390, "height": 556, "touch": True}
HAND_ROW = 25  # of that phone's 28
MOVES = ("Play", "Accept", "Pass", "Draw")


class Guest:
    """It says what the page would, but draws nothing, as 32 browsers would use up the machine."""

    def __init__(self, socket: ClientConnection) -> None:
        self.moves = 0
        self._socket = socket
        self._screen: dict[str, Any] = {}
        self._read_at = 0.0
        self._changed = asyncio.Condition()

    async def read(self) -> None:
        async for text in self._socket:
            read_at, message = time.perf_counter(), json.loads(text)
            if message["type"] == "screen":
                self._screen, self._read_at = message, read_at
                async with self._changed:
                    self._changed.notify_all()

    @property
    def _buttons(self) -> list[str | None]:
        return [button and button["label"] for button in self._screen.get("buttons", [])]

    async def _until_offered(self, label: str) -> None:
        async with asyncio.timeout(30), self._changed:
            await self._changed.wait_for(lambda: label in self._buttons)

    async def _send(self, kind: str, **fields: object) -> None:
        await self._socket.send(json.dumps({"type": kind, **fields}))

    async def _gesture(self, kind: str, **fields: object) -> None:
        await self._send(kind, frame=self._screen["frame"], secondsShown=1, **fields)

    async def _press(self, label: str) -> None:
        await self._gesture("press", place=self._buttons.index(label), touch=True)

    async def check_in(self, name: str) -> None:
        await self._send("enter", key=secrets.token_hex(16), **PHONE)
        await self._until_offered("OK")
        await self._send("edit", revision=self._screen["field"]["revision"], text=name)
        await self._press("OK")
        await self._until_offered("Menu")

    async def play(self, rng: Random, times: list[float]) -> None:
        """On turn it taps a card, and then a button. Out of turn, the timed tap opens the chat."""
        while True:
            await asyncio.sleep(rng.uniform(*THINK_SECONDS))
            if self._screen["title"].startswith("YOUR TURN"):
                await self._gesture("tap", x=rng.uniform(2, 38), y=HAND_ROW, touch=True)
                await asyncio.sleep(0.3)
                await self._move()
            elif "Chat" in self._buttons:
                start = time.perf_counter()
                await self._press("Chat")
                await self._until_offered("Send")
                times.append(self._read_at - start)
                await asyncio.sleep(rng.uniform(*THINK_SECONDS))
                await self._press("Back")

    async def _move(self) -> None:
        self.moves += 1
        offered = [label for label in MOVES if label in self._buttons]
        if offered:
            await self._press(offered[0])
        else:
            await self._gesture("press", place=0, touch=True)  # a colour


async def play(port: int, gateway: psutil.Process) -> None:
    address, times = f"{LOOPBACK}:{port}", list[float]()
    empty = gateway.memory_info().rss
    async with AsyncExitStack() as stack:
        guests, tasks = [], []
        for number in range(GUESTS):
            opening = connect(f"ws://{address}/socket", origin=f"http://{address}", proxy=None)
            guests.append(Guest(await stack.enter_async_context(opening)))
            tasks.append(asyncio.create_task(guests[-1].read()))
            await guests[-1].check_in(f"G{number}")
        await asyncio.sleep(2)  # for the deal
        before = sum(gateway.cpu_times()[:2])
        tasks += [asyncio.create_task(each.play(Random(n), times)) for n, each in enumerate(guests)]
        done, running = await asyncio.wait(tasks, timeout=SECONDS)
        busy = (sum(gateway.cpu_times()[:2]) - before) / SECONDS
        each = (gateway.memory_info().rss - empty) / GUESTS / 1e6
        for task in running:
            task.cancel()
        for task in done:
            task.result()
    p50, p99 = median(times) * 1e3, percentile(times, 0.99) * 1e3
    moves = sum(guest.moves for guest in guests) / SECONDS
    print(f"a tap to its frame: p50 {p50:.1f} ms, p99 {p99:.1f} ms, of {len(times)} taps")
    print(f"{moves:.1f} moves a second; the gateway used {busy:.0%} of a core")
    print(f"memory: {empty / 1e6:.0f} MB, and {each:.2f} MB a guest")


async def open_page(port: int) -> None:
    """Time a first visit, and then a reload, in a browser profile with nothing cached."""
    to_name, to_seat = [], []
    async with async_playwright() as playwright:
        program = shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        for number in range(OPENINGS):
            context = await browser.new_context(
                viewport={"width": 390, "height": 664}, is_mobile=True, has_touch=True
            )
            page = await context.new_page()
            await page.goto(f"http://{LOOPBACK}:{port}/")
            to_name.append(await seconds_until(page, "!document.querySelector('#field').hidden"))
            sizes = "performance.getEntries().map(entry => entry.transferSize ?? 0)"
            size = sum(await page.evaluate(sizes))
            await page.keyboard.type(f"G{number}\n")
            is_seated = "document.querySelector('#buttons').textContent.includes('Menu')"
            await seconds_until(page, is_seated)
            await page.reload()
            to_seat.append(await seconds_until(page, is_seated))
            await context.close()
        await browser.close()
    print(f"the page: {size / 1e3:.1f} KB, with its headers")
    print(f"to the name field: median {median(to_name):.2f} s, slowest {max(to_name):.2f} s")
    print(f"a reload to the seat: median {median(to_seat):.2f} s, slowest {max(to_seat):.2f} s")


async def seconds_until(page: Any, condition: str) -> float:
    """The page's own time from the start of its loading until a condition holds."""
    handle = await page.wait_for_function(f"() => {condition} && performance.now()")
    return float(await handle.json_value()) / 1e3


def main() -> None:
    with headless("serve", "--web-port", 0) as host:
        time.sleep(3)  # for the gateway to start
        assert host.web_port is not None
        asyncio.run(open_page(host.web_port))
    with headless("tournament", "--entrants", GUESTS, "--rounds", 100, "--web-port", 0) as host:
        time.sleep(3)
        assert host.web_port is not None
        (gateway,) = psutil.Process(host.process.pid).children()
        asyncio.run(play(host.web_port, gateway))


if __name__ == "__main__":
    main()
