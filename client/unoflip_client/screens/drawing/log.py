"""What has happened and been said, with each player's name and each colour in its own ink."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal, NamedTuple

from unoflip_client.model.play.challenges import challenge_in
from unoflip_client.model.play.narration import narrate, speaker_tag
from unoflip_client.model.sentences import ColorName, Part, PlayerName, Text, Words, join
from unoflip_client.screens.toolkit.canvas import Canvas, Span, width_of, wrap_spans
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.rules import MAX_PLAYERS
from unoflip_protocol.messages.updates import RoomUpdate, TableUpdate

KEPT_ENTRIES = 500

Voice = Literal["move", "chat", "notice", "announcement"]


class _Entry(NamedTuple):
    voice: Voice
    text: Text
    source: object = None  # the challenge's update or the banner that may show the same


class Log:
    def __init__(self) -> None:
        self._entries: deque[_Entry] = deque(maxlen=KEPT_ENTRIES)
        self._speakers: list[str] = []  # in the order of the theme's colours for players
        self._kept_back: list[object] = []

    def meet(self, table: TableUpdate | None, room: RoomUpdate | None) -> None:
        """Give out the colours for chat. Players have their seats', and others get the rest."""
        names = []
        if table:
            names += [player.name for player in table.players]
        if room:
            names += [member.name for member in room.members[:MAX_PLAYERS]]
        self._speakers = list(dict.fromkeys(names))[:MAX_PLAYERS]

    def add(self, voice: Voice, text: Text | str, source: object = None) -> None:
        if isinstance(text, str):
            text = Text((Words(text),))
        if str(text):
            self._entries.append(_Entry(voice, text, source))

    def add_chat(self, name: str, said: str) -> None:
        self.add("chat", self._chat_text(name, said))

    def tell(self, update: TableUpdate) -> None:
        """Add an update's move as one paragraph, or its challenge as a line for each step."""
        sentences = narrate(update)
        if challenge_in(update):
            self._entries += [_Entry("move", sentence, update) for sentence in sentences]
        else:
            self.add("move", join(" ", sentences))

    @contextmanager
    def keeping_back(self, source: object) -> Iterator[None]:
        """Leave out the entries of a source that is on show elsewhere."""
        self._kept_back.append(source)
        try:
            yield
        finally:
            self._kept_back.pop()

    def lines(self, canvas: Canvas) -> list[list[Span]]:
        """The whole log, oldest first, wrapped for a canvas."""
        entries = list(self._entries_backwards(canvas, moves=True))
        return [line for lines in reversed(entries) for line in lines]

    def chat_lines(self, name: str, said: str, width: int, theme: Theme) -> list[list[Span]]:
        """A line of chat as the log shows it."""
        return _wrapped("chat", self._chat_text(name, said), width, theme, is_latest=True)

    def draw(self, canvas: Canvas, moves: bool = True) -> None:
        """Draw the latest entries that fit whole, or else the start of the latest."""
        y = canvas.height
        for lines in self._entries_backwards(canvas, moves):
            if len(lines) > y and y < canvas.height:
                return
            top = max(y - len(lines), 0)
            for row, line in enumerate(lines, top):
                canvas.spans(0, row, line)
            if len(lines) > y:
                end = min(width_of(lines[y - 1]), canvas.width - 1)
                canvas.put(end, y - 1, "…", canvas.theme.dim)
                return
            y = top

    def _entries_backwards(self, canvas: Canvas, moves: bool) -> Iterator[list[list[Span]]]:
        for age, entry in enumerate(reversed(self._entries)):
            if entry.voice == "move" and not moves:
                continue
            if entry.source is not None and any(entry.source is each for each in self._kept_back):
                continue
            yield _wrapped(entry.voice, entry.text, canvas.width, canvas.theme, age == 0)

    def _chat_text(self, name: str, said: str) -> Text:
        speaker: Part = Words(speaker_tag(name))
        if name in self._speakers:
            speaker = PlayerName(speaker.text, self._speakers.index(name))
        return Text((speaker, Words(f" {said}")))


@lru_cache(maxsize=2 * KEPT_ENTRIES)
def _wrapped(
    voice: Voice, text: Text, width: int, theme: Theme, is_latest: bool
) -> list[list[Span]]:
    spans = [(part.text, _style(voice, part, theme, is_latest)) for part in text.parts]
    return wrap_spans(spans, width)


def _style(voice: Voice, part: Part, theme: Theme, is_latest: bool) -> str:
    match voice, part:
        case "chat", PlayerName(_, seat):
            return theme.badge[seat]
        case "chat", _:
            return theme.key
        case "announcement", _:
            return theme.accent
        case "move", PlayerName(_, seat):
            return theme.player[seat]
        case "move", ColorName(_, color):
            return f"{theme.ink[color]} bold" if is_latest else theme.ink[color]
        case "move", _ if is_latest:
            return ""
    return theme.dim
