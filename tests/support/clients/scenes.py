"""What a staged host says to bring up each page between rounds."""

from random import Random

from msgspec.structs import replace

from tests.support.clients.staged import StagedSession
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS, STANDARD
from unoflip_protocol.messages.updates import (
    Highlight,
    MemberView,
    Progress,
    Said,
    SheetLine,
    Standing,
    TableSummary,
    TieBreak,
)

# Short, long and wide. No two begin alike, so a name that is cut short can still be found.
NAMES = [
    "Ann",
    "Bartholomew Featherstone",
    "山田太郎左衛門尉景元之助",
    "Dee",
    "Eleanor Montgomery-Smith",
    "Fay",
    "Gus",
    "Hal",
    "Ivy",
    "Josephine",
]
ADDRESS = "192.168.100.200:47112"
HOSTING = {"owner": 0, "founder": 0, "ssh_port": 47122, "addresses": [ADDRESS], "private": True}
HOUSE_RULES = replace(PRESETS["party"], target=150)
ROUNDS = 6


def host_of(players, *, watch=False):
    return StagedSession(None, names=NAMES[:players], watch=watch)


def lobby(host, **room):
    host.show_room(**{"rules": HOUSE_RULES, "turn_time": 30} | room)
    host.hear(Said("Dee", "Hello"))


def scores(host, side=0, **table):
    """Seat 0 has gone out, and everybody else holds seven cards."""
    seats = len(host.names)
    host.game = Round.deal(STANDARD, seats, 1, Random(4))
    state = host.game.state
    state.hands[0].clear()
    host.game.stop()
    state.side, state.winner = side, 0
    host.show_room(phase="playing")
    gain = sum(state.held_points())
    host.show_table(**{"players": host.players(Ann={"score": gain, "gain": gain})} | table)


def ending(host, side=0):
    """Round N earned 100 + N points, and the last seat wants a rematch."""
    seats = list(range(len(host.names)))
    totals, sheet = [0] * len(seats), []
    for number in range(1, ROUNDS + 1):
        gains = [100 + number if seat == number % len(seats) else 0 for seat in seats]
        totals = [sum(pair) for pair in zip(totals, gains, strict=True)]
        sheet.append(SheetLine(number, seats, gains, totals))
    order = sorted(seats, key=lambda seat: -totals[seat])
    standings = [Standing(s, host.names[s], totals[s], place) for place, s in enumerate(order, 1)]
    scores(
        host,
        side,
        state="match_over",
        standings=standings,
        sheet=sheet,
        players=host.players(Ann={"wins": 2}),
        highlights=[Highlight("drew", 1, 9, 2), Highlight("bluffs", 0, 2)],
    )
    *others, last = host.room.members
    host.show_room(phase="lobby", members=[*others, replace(last, ready=True)])


def tournament(host, phase="playing", *, entrants=20, table_size=4, knockout=False):
    names = [*NAMES, *(f"Entrant {number}" for number in range(len(NAMES), entrants))]
    members = [MemberView(n, name, "player", True, False) for n, name in enumerate(names)]
    tables = []
    for number, first in enumerate(range(0, entrants, table_size), 1):
        seated = list(range(first, first + table_size))
        figures = [120] * table_size, [7] * table_size
        tables.append(TableSummary(number, number, 1, False, seated, *figures, stage=1))
    kinds = ["opponents", "wins", "score"]
    progress = Progress(
        stage=0 if phase == "lobby" else 1,
        stages=4,
        headline="Now: stage 1 of 4. When every table has finished: stage 2 of 4.",
        seconds_left=600 if phase == "playing" else None,
        tables=tables,
        entry_open=True,
        expected=[f"Latecomer {letter}" for letter in "ABCDEFGHIJKL"],
        tie_breaks=[] if phase == "lobby" else [TieBreak(n, by, 40) for n, by in enumerate(kinds)],
        bracket=tables if knockout else [],
    )
    host.show_room(
        **HOSTING | {"owner": None, "founder": None},
        kind="tournament",
        phase=phase,
        members=members,
        standings=[Standing(m.id, m.name, 200 - m.id, m.id + 1) for m in members],
        progress=progress,
    )
    host.hear(Said("Dee", "Hello"))
