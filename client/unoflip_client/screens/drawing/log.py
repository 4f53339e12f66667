"""What has happened and been said, in words, with each player's name in their colour."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby, islice
from typing import Literal, NamedTuple

from unoflip_client.model.play.challenges import challenge_in
from unoflip_client.model.play.narration import chat_line, narrate
from unoflip_client.screens.toolkit.canvas import Canvas, Span, wrap
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import COLORS, SIDES, Color
from unoflip_net.engine.rules import MAX_PLAYERS
from unoflip_net.text import in_sentence
from unoflip_protocol.messages.updates import RoomUpdate, TableUpdate

KEPT_ENTRIES = 500
_COLORS: dict[str, Color] = {color: color for side in SIDES for color in COLORS[side]}

Voice = Literal["move", "chat", "notice", "announcement"]


class _People(NamedTuple):
    names: tuple[str, ...] = ()  # in the order of the theme's colours for players
    viewer: int | None = None


class _Entry(NamedTuple):
    voice: Voice
    text: str
    people: _People
    told_of: TableUpdate | None = None  # kept only for a challenge


class Log:
    def __init__(self) -> None:
        self._entries: deque[_Entry] = deque(maxlen=KEPT_ENTRIES)
        self._people = _People()
        self._kept_back: TableUpdate | None = None

    def meet(self, table: TableUpdate | None, room: RoomUpdate | None = None) -> None:
        """The players have the colours of their seats, and others get those that are left."""
        names = [player.name for player in table.players] if table else []
        names += [member.name for member in room.members[:MAX_PLAYERS]] if room else []
        distinct = tuple(dict.fromkeys(names))[:MAX_PLAYERS]
        self._people = _People(distinct, table.view.seat if table else None)

    def add(self, voice: Voice, text: str) -> None:
        if text:
            self._entries.append(_Entry(voice, text, self._people))

    def tell(self, update: TableUpdate) -> None:
        """A move is a paragraph, but a challenge has a line for each step."""
        if challenge_in(update):
            self._entries += [
                _Entry("move", line, self._people, update) for line in narrate(update)
            ]
        else:
            self.add("move", " ".join(narrate(update)))

    @contextmanager
    def keeping_back(self, challenge: TableUpdate | None) -> Iterator[None]:
        """Leave out a challenge that is on show elsewhere."""
        self._kept_back = challenge
        try:
            yield
        finally:
            self._kept_back = None

    def lines(
        self, canvas: Canvas, most: int | None = None, moves: bool = True
    ) -> list[list[Span]]:
        """The last lines, wrapped for a canvas, oldest first."""
        newest_first = (
            line
            for age, (voice, text, people, told_of) in enumerate(reversed(self._entries))
            if (moves or voice != "move") and (told_of is None or told_of is not self._kept_back)
            for line in reversed(_lines(voice, text, people, canvas.width, canvas.theme, not age))
        )
        return list(islice(newest_first, most))[::-1]

    def chat_lines(self, text: str, width: int, theme: Theme) -> list[list[Span]]:
        """A line of chat as the log shows it."""
        return _lines("chat", text, self._people, width, theme, True)

    def draw(self, canvas: Canvas, moves: bool = True) -> None:
        lines = self.lines(canvas, canvas.height, moves)
        for y, line in enumerate(lines, canvas.height - len(lines)):
            canvas.spans(0, y, line)


@lru_cache(maxsize=2 * KEPT_ENTRIES)
def _lines(
    voice: Voice, text: str, people: _People, width: int, theme: Theme, latest: bool
) -> list[list[Span]]:
    styles = _styles(voice, text, people, theme, latest)
    lines, end = [], 0
    for line in wrap(text, width):
        start = text.index(line, end)
        end = start + len(line)
        runs = groupby(range(start, end), styles.__getitem__)
        lines.append([("".join(text[i] for i in run), style) for style, run in runs])
    return lines


def _styles(voice: Voice, text: str, people: _People, theme: Theme, latest: bool) -> list[str]:
    """One for each character. In chat only the speaker is coloured, whatever they typed."""
    if voice == "chat":
        styles = [theme.key] * len(text)
        for name, badge in zip(people.names, theme.badge, strict=False):
            if text.startswith(speaker := chat_line(name, "")):
                styles[: len(speaker) - 1] = [badge] * (len(speaker) - 1)
        return styles
    if voice != "move":
        return [theme.accent if voice == "announcement" else theme.dim] * len(text)
    words = {word: theme.ink[color] + " bold" * latest for word, color in _COLORS.items()}
    words |= dict(zip(map(in_sentence, people.names), theme.player, strict=False))
    if people.viewer is not None:
        words |= dict.fromkeys(("You", "you"), theme.player[people.viewer])
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    styles = ["" if latest else theme.dim] * len(text)
    for found in re.finditer(rf"(?<!\w)({longest_first})(?!\w)", text):
        styles[found.start() : found.end()] = [words[found[0]]] * len(found[0])
    return styles
