"""Past matches, the way into their replays, and the statistics."""

import asyncio
from functools import cache, partial

from unoflip_client.history import wording
from unoflip_client.history.overview import Overview
from unoflip_client.history.statistics import Statistics
from unoflip_client.profile import Profile
from unoflip_client.screens.pages.outside.replay import open_replay
from unoflip_client.screens.toolkit.canvas import Canvas, Span, wrap
from unoflip_client.screens.toolkit.choices import Item
from unoflip_client.screens.toolkit.dialogs import Dialog, Form, Lines, Reader, inside_width
from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.errors import UnoflipError
from unoflip_net.text import clean
from unoflip_protocol.messages.standings import winners

TITLE = "History and replays"


async def open_history(shell: Shell, profile: Profile) -> None:
    pages = list(shell.pages)

    def show_progress(sentence: str) -> None:
        progress.sentence = sentence
        if shell.pages == pages:
            shell.open(progress)
        elif progress in shell.pages:
            shell.redraw()
        else:
            reading.cancel()  # the player has gone on to something else

    reading = asyncio.create_task(profile.history_overview(show_progress))
    progress = _Progress(shell, reading)
    try:
        overview = await reading
    except UnoflipError as error:
        shell.notify(str(error))
        return
    finally:
        progress.close()
    if not overview.match_ids:
        shell.notify(wording.EMPTY)
    elif shell.pages == pages:  # else the player has gone on to something else
        shell.open(_MatchList(shell, profile, overview))


class _Progress(Dialog):
    """How far the counting of a long history has got."""

    def __init__(self, shell: Shell, reading: asyncio.Task[Overview]) -> None:
        super().__init__(shell, TITLE)
        self.sentence = ""
        self._reading = reading

    def keys(self) -> list[Key]:
        return [Key("escape", "back", self.then(self._reading.cancel))]

    def draw(self, canvas: Canvas) -> None:
        text = f"{self.sentence} If you go back, it goes on next time."
        inside = self.draw_box(canvas, len(wrap(text, inside_width(canvas))))
        inside.paragraph(0, text)


class _MatchList(Form):
    """The statistics and the matches. Only the matches within a screen of the cursor are items."""

    def __init__(self, shell: Shell, profile: Profile, overview: Overview) -> None:
        super().__init__(shell, TITLE, self._items)
        statistics = Reader(shell, "Statistics", partial(_statistics, overview.players))
        self._top = [Item("Statistics", partial(shell.open, statistics), "s"), Item("")]
        self._count = len(overview.match_ids)
        self._item_at = cache(partial(_match_item, shell, profile, overview))
        self._cursor = 0  # the place of the selected match
        self._reach = 1  # in matches, on each side of the cursor

    def keys(self) -> list[Key]:
        self._follow_cursor()
        return super().keys()

    def draw(self, canvas: Canvas) -> None:
        self._reach = max(canvas.height, 1)
        self._follow_cursor()
        super().draw(canvas)

    def _follow_cursor(self) -> None:
        current = self._choices.current
        self._cursor = current.id if current and isinstance(current.id, int) else 0

    def _items(self) -> list[Item]:
        first = max(self._cursor - self._reach, 0)
        last = min(self._cursor + self._reach, self._count - 1)
        # The cursor goes round from the top of the list to the oldest match.
        places = sorted({*range(first, last + 1), self._count - 1})
        return [*self._top, *map(self._item_at, places)]


def _match_item(shell: Shell, profile: Profile, overview: Overview, place: int) -> Item:
    match = overview.match_at(place)

    def replay() -> None:
        try:
            with profile.open_history(only_look=True) as history:
                open_replay(shell, history.replay(match.id, match.rounds[0]))
        except UnoflipError as error:
            shell.notify(str(error))

    if any(row.member in match.played_as for row in winners(match.scores)):
        outcome = "won"
    elif match.finished:
        outcome = "lost"
    else:
        outcome = "unfinished"
    when = f"{wording.ended(match):%d %b %H:%M}"
    note = wording.result_text(match)
    return Item(clean(match.title), replay, value=f"{outcome} · {when}", note=note, id=place)


def _statistics(players: list[Statistics], canvas: Canvas) -> Lines:
    lines: list[list[Span]] = []
    for player in players:
        lines.append([(clean(player.name), canvas.theme.key)])
        for sentence in wording.statistics_lines(player):
            first, *rest = wrap(sentence, canvas.width - 4)
            lines.append([(f"  {first}", "")])
            lines += [[(f"    {line}", "")] for line in rest]
        lines.append([])
    return lines[:-1]
