"""What a guest's page has been told, and a stand-in for the page that needs no browser."""

import asyncio
import json
import secrets
from contextlib import suppress

from websockets import ConnectionClosed
from websockets.asyncio.client import connect

from tests.support.hosts import LOOPBACK, until
from unoflip_client.gateway.web.cells import look_of
from unoflip_client.screens.toolkit.theme import ColorDepth, theme_for

THEMES = [theme_for(side, ColorDepth.DEPTH_24_BIT) for side in ("light", "dark")]
CARD_PAPERS = {look_of(style).paper for theme in THEMES for style in theme.card.values()}


class Shown:
    """The screen, the lines and the last words, put together from the gateway's messages."""

    def __init__(self):
        self.screen = self.end = None
        self.cells, self.log, self.bells = [], [], 0  # a cell is its text and its paper

    def hear(self, message):
        match message["type"]:
            case "screen":
                self.screen, self.end = message, None
                self.cells = [*self.cells, *[[]] * message["rows"]][: message["rows"]]
                for y, runs in message["changed"].items():
                    self.cells[int(y)] = [cell for run in runs for cell in _cells(*run)]
            case "lines":
                self.log += message["lines"]
            case "bell":
                self.bells += 1
            case "end":
                self.end = message

    @property
    def rows(self):
        return ["".join(text for text, _ in row) for row in self.cells]

    @property
    def text(self):
        """The screen's words as if none were wrapped, and plain mode's lines."""
        words = " ".join([*self.rows, *self.log]).replace("║", " ").replace("│", " ")
        return " ".join(words.split())

    @property
    def buttons(self):
        buttons = self.screen["buttons"] if self.screen else []
        return [button and button["label"] for button in buttons]

    @property
    def has_field(self):
        return bool(self.screen and self.screen["field"])

    @property
    def is_my_turn(self):
        return bool(self.screen) and self.screen["title"].startswith("YOUR TURN")

    def find(self, text):
        """The last cell at which a text starts."""
        for y, row in reversed(list(enumerate(self.cells))):
            for x in range(len(row)):
                if row[x][0] and "".join(part for part, _ in row[x:]).startswith(text):
                    return x, y
        raise AssertionError(f"{text!r} is not on the screen:\n" + "\n".join(self.rows))

    def bright_cards(self):
        """Cells of the cards in the hand that aren't muted, from the left."""
        y = len(self.cells) - 3  # this row crosses every card, raised or not
        return [(x, y) for x, (_, paper) in enumerate(self.cells[y]) if paper in CARD_PAPERS]

    async def shows(self, text):
        try:
            await until(lambda: text in self.text)
        except TimeoutError:
            raise AssertionError(f"{text!r} never came:\n{self.text}\n{self.end}") from None


def _cells(text, columns, look, is_one):
    texts = [text, *[""] * (columns - 1)] if is_one else text
    return [(each, look[1]) for each in texts]


class SocketPage(Shown):
    """It says to the gateway what the real page would."""

    def __init__(self, port, key=None):
        super().__init__()
        self.port, self.key = port, key or secrets.token_hex(16)
        self.socket = self.reading = None
        self._seconds = 0

    async def connect(self, **options):
        address = f"{LOOPBACK}:{self.port}"
        options = {"origin": f"http://{address}", "proxy": None} | options
        self.socket = await connect(f"ws://{address}/socket", **options)
        return self

    async def open(self, source=LOOPBACK, **wishes):
        self.screen = self.end = None
        self.cells = []
        await self.connect(local_addr=(source, 0))
        self.reading = asyncio.create_task(self._read())
        facts = {"key": self.key, "width": 390, "height": 556, "touch": True}
        await self.send("enter", **facts | wishes)
        return self

    async def _read(self):
        with suppress(ConnectionClosed):
            async for message in self.socket:
                self.hear(json.loads(message))

    async def close(self):
        if self.socket:
            self.socket.transport.abort()
        if self.reading:
            await self.reading

    async def send(self, kind, **fields):
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def gesture(self, kind, **fields):
        self._seconds += 1  # so that no two make a double tap
        await self.send(kind, frame=self.screen["frame"], secondsShown=self._seconds, **fields)

    async def tap(self, text):
        await self.shows(text)
        x, y = self.find(text)
        await self.gesture("tap", x=x + 0.5, y=y + 0.5, touch=True)

    async def press(self, label):
        await until(lambda: label in self.buttons)
        await self.gesture("press", place=self.buttons.index(label), touch=True)

    async def join(self, name, **wishes):
        await self.open(**wishes)
        await self.shows("Type your name")
        await self.answer(name)
        await self.shows("Players:")
        return self

    async def answer(self, text):
        await until(lambda: self.has_field)
        await self.send("edit", revision=self.screen["field"]["revision"], text=text)
        await self.gesture("keystroke", key="Enter")
