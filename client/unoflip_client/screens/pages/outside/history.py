"""Past matches, the way into their replays, and the statistics."""

import asyncio
from functools import partial

from unoflip_client.history import wording
from unoflip_client.history.database import PastMatch
from unoflip_client.history.statistics import Statistics
from unoflip_client.profile import Profile
from unoflip_client.screens.pages.outside.replay import open_replay
from unoflip_client.screens.toolkit.canvas import Canvas, Span, wrap
from unoflip_client.screens.toolkit.choices import Item
from unoflip_client.screens.toolkit.dialogs import Form, Lines, Reader
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.errors import UnoflipError
from unoflip_net.text import clean
from unoflip_protocol.messages.standings import winners


async def open_history(shell: Shell, profile: Profile) -> None:
    def read() -> tuple[list[PastMatch], list[Statistics]]:
        with profile.open_history(only_look=True) as history:
            return history.matches(), history.statistics()

    pages = list(shell.pages)
    try:
        matches, players = await asyncio.to_thread(read)
    except UnoflipError as error:
        shell.notify(str(error))
        return
    if not matches:
        shell.notify(wording.EMPTY)
    elif shell.pages == pages:  # else the player has gone on to something else
        statistics = Reader(shell, "Statistics", partial(_statistics, players))
        items = [Item("Statistics", partial(shell.open, statistics), "s"), Item("")]
        items += [_match_item(shell, profile, match) for match in matches]
        shell.open(Form(shell, "History and replays", lambda: items))


def _match_item(shell: Shell, profile: Profile, match: PastMatch) -> Item:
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
    return Item(clean(match.title), replay, value=f"{outcome} · {when}", note=note, id=match.id)


def _statistics(players: list[Statistics], canvas: Canvas) -> Lines:
    lines: list[list[Span]] = []
    for player in players:
        lines.append([(clean(player.name), canvas.theme.key)])
        for sentence in wording.statistics_lines(player):
            lines += [[(f"  {line}", "")] for line in wrap(sentence, canvas.width - 2)]
        lines.append([])
    return lines[:-1]
