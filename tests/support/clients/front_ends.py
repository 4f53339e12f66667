"""The full screen and plain mode, driven alike."""

import asyncio
from contextlib import asynccontextmanager

from tests.support.clients.staged import staged
from tests.support.clients.terminal import FakeClock
from unoflip_client.commands.player import own_profile
from unoflip_client.plain.console import Console
from unoflip_client.plain.visiting import stay
from unoflip_client.visit import Visit

# What a player does: as keys, and as lines.
DEEDS = {
    "draw": (["d"], ["draw"]),
    "play red 5": (["5"], ["r5"]),
    "call uno": (["u"], ["uno"]),
    "wake": (["x"], [""]),
    "get ready": (["r"], ["ready"]),
    "ask to quit": (["q"], ["quit"]),
    "say yes": (["y"], ["yes"]),
    "choose to leave": (["y"], ["leave"]),
    "choose to close": (["c"], ["close"]),
    "give the PIN": ([*"42", "enter"], ["42"]),
    "give a wrong PIN": (["7", "enter"], ["7"]),
    "choose the second": (["2"], ["login 2"]),
    "choose the last": (["3"], ["what?", "3"]),
    "draw, with an input method on": (["ｄ"], ["ｄｒａｗ"]),
    "draw, on a Russian layout": (["в"], ["в"]),
    "go on": (["g"], ["resume"]),
    "take over": (["y"], ["takeover"]),
    "turn ssh on": (["i"], ["ssh"]),
    "say no": (["n"], ["no"]),
    "invite": (["m", "v"], ["invite"]),
    "take over from the copy": (["m", "o", "t"], ["takeover"]),
    "give the copy up": (["m", "o", "g", "y"], ["discard", "yes"]),
    "look": ([], ["table"]),
    "hand over to Bo": (["m", "h", "1"], ["handover bo"]),
    "choose to hand over to Bo": (["h", "1"], ["handover bo"]),
    "ask for a code": (["m", "c"], ["code"]),
    "ask for Bo's seat": (["m", "f", "1"], ["claim bo"]),
    "choose number 2": (["2"], ["2"]),
    "search for 17": (["1", "7", "enter"], ["ntrant 17", "1"]),
    "search in vain": (["x", "enter"], ["x", "1"]),
    "ask for the sheet": ([], ["scores"]),
    "see the last hands": (["s"], ["scores"]),
    "make the bots fast": (["m", "d", "f"], ["speed fast"]),
    "allow hints": (["m", "n"], ["hints on"]),
    "pause": (["m", "p"], ["pause"]),
    "become Zoë": (["n", *"Zoë", "enter"], ["name Zoë"]),
    "pair Ann with Bo": (["a", "1", "2"], ["pair ann and bo"]),
    "swap Ann and Bo": (["a", "1", "2"], ["swap Ann, Bo"]),
    "shuffle": (["a", "s"], ["shuffle"]),
    "give Bo hints": (["m", "j", "2"], ["hints on bo"]),
    "ask for a hint": (["h"], ["hint"]),
    "take the rounds": (["3"], ["rounds"]),
    "turn partners on": (["o", "down", "right"], ["set partners on"]),
    "play both fives": (["a", "5", "5"], ["red 5 and blue 5"]),
    "play both fives and call": (["a", "5", "u", "5"], ["r5 b5 uno"]),
    "give no PIN": (["escape"], [""]),
}


class FullScreen:
    def __init__(self, screen):
        self._screen, self.wait, self.closed = screen, screen.wait, screen.closed

    @classmethod
    @asynccontextmanager
    async def open(cls, host, **room):
        async with staged(host=host, room=room) as screen:
            yield cls(screen)

    @property
    def text(self):
        return self._screen.text

    @property
    def settings(self):
        return self._screen.shell.settings

    async def do(self, *deeds):
        for deed in deeds:
            await self._screen.press(*DEEDS[deed][0])


class Plain:
    def __init__(self, host):
        self._lines, self._clock = [], FakeClock()
        self._console = Console(self._lines.append, interactive=True)
        visit = Visit(own_profile(), host, "person", self._clock)
        self.settings = visit.profile.settings
        self._task = asyncio.create_task(stay(self._console, visit))

    @classmethod
    @asynccontextmanager
    async def open(cls, host, **room):
        plain = cls(host)
        await plain.wait(0)
        if host.pin is host.doubt is host.roster is None:
            host.arrive(room)
        try:
            yield plain
        finally:
            plain._console.stop()
            await asyncio.wait([plain._task])

    @property
    def text(self):
        return "\n".join(self._lines)

    async def do(self, *deeds):
        for deed in deeds:
            await self.type(*DEEDS[deed][1])

    async def type(self, *lines):
        """What is said in answer."""
        start = len(self._lines)
        for line in lines:
            self._console.feed(line)
            await self.wait(0)
        return "\n".join(self._lines[start:])

    async def wait(self, seconds):
        self._clock.advance(seconds)
        for _ in range(50):  # nothing here waits for real time, only for turns of the loop
            await asyncio.sleep(0)

    async def closed(self):
        return await self._task
