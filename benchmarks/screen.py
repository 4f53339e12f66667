"""From a key to the redrawn table, and an idle table's CPU: ten players, and a large hand."""

import sys
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

import psutil

from benchmarks.common import LOOPBACK, UNOFLIP, own_home, percentile, started
from benchmarks.terminal import Terminal
from unoflip_host.model.outbox import AppendMove, Put
from unoflip_host.model.schema import Config, SavedMember, SavedRoom, SavedTable
from unoflip_host.storage.store import Store
from unoflip_host.table.move_log import MoveLog
from unoflip_net.engine.actions import DRAW, PASS
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, matching, new_deck
from unoflip_net.engine.match import Match
from unoflip_net.engine.rules import Rules

PLAYERS, KEYS, IDLE_SECONDS = 10, 200, 20
RULES = Rules(hand_size=3, draw_until_playable=True)
RIGHT, LEFT = b"\x1b[C", b"\x1b[D"
ECHO = "import os, tty; tty.setraw(0); print('ready')\nwhile True: os.write(1, os.read(0, 9))"


def save_crowded_game(home: Path, cards: int) -> None:
    """A game in which seat 0 has drawn up to so many cards, and is on turn again."""
    rng, dealt = Random(0), RULES.hand_size * PLAYERS
    deck = new_deck("shuffled", rng)
    top = next(card for card in deck if KIND_OF[card[0]].isdigit())
    deck.remove(top)
    fits = matching(top[0], COLOR_OF[top[0]])
    misfits = [card for card in deck if card[0] not in fits][: cards - RULES.hand_size - 1]
    for card in misfits:
        deck.remove(card)
    deck.sort(key=lambda card: COLOR_OF[card[0]] == COLOR_OF[top[0]])
    deck = [*deck[:dealt], top, *misfits, *reversed(deck[dealt:])]
    seats = list(range(1, PLAYERS + 1))
    match = Match(RULES, [0] * PLAYERS, dealer=PLAYERS - 1)
    table = SavedTable(id=1, number=1, seats=seats, match=match, round=1, deck=deck)
    move_log = MoveLog(table, [], rng, 0)
    for seat in range(PLAYERS):
        for action in (DRAW, PASS):
            move_log.apply(seat, action, 0, covered=False)
    assert len(move_log.round.view(0).hand) == cards
    config = Config(title="Crowded", rules=RULES)
    room = SavedRoom(
        game="0" * 12,
        config=config,
        phase="playing",
        founder=1,
        members_made=PLAYERS,
        tables_made=1,
    )
    members = [
        SavedMember(id=n, name=f"Player {n}", bot="normal" if n > 1 else None) for n in seats
    ]
    (home / "games").mkdir()
    with closing(Store(home / "games" / f"{room.game}.sqlite")) as store:
        store.save([Put(document) for document in (room, table, *members)])
        store.save([AppendMove(1, n, move) for n, move in enumerate(move_log.moves, start=1)])


def press_keys(terminal: Terminal) -> str:
    times = [terminal.seconds_to_redraw(LEFT if n % 20 >= 10 else RIGHT) for n in range(KEYS)]
    return f"p50 {median(times) * 1e3:.2f} ms, p99 {percentile(times, 0.99) * 1e3:.2f} ms"


def measure(size: tuple[int, int], cards: int) -> None:
    with own_home() as home:
        save_crowded_game(Path(home["UNOFLIP_HOME"]), cards)
        resume = ["--resume", "--bind", LOOPBACK]
        # `host --resume` finds this host running, and takes the founder's seat.
        with (
            started([*UNOFLIP, "serve", *resume, "--port", "0", "--json"], home) as host,
            Terminal([*UNOFLIP, "host", *resume], home, size) as terminal,
        ):
            terminal.seconds_until("Player 9")
            terminal.idle(3)
            client = psutil.Process(terminal.process.pid)
            before_keys = sum(client.cpu_times()[:2])
            keys = press_keys(terminal)
            before = sum(client.cpu_times()[:2]), host.cpu_seconds()
            keys += f", CPU {(before[0] - before_keys) / KEYS * 1e3:.2f} ms a key"
            terminal.idle(IDLE_SECONDS)
            after = sum(client.cpu_times()[:2]), host.cpu_seconds()
    idle = [(end - start) / IDLE_SECONDS for start, end in zip(before, after, strict=True)]
    case = f"{size[0]}x{size[1]}, {cards} cards"
    print(f"{case}: {keys}; idle: client {idle[0]:.2%}, host {idle[1]:.2%} of a core")


def main() -> None:
    with own_home() as home, Terminal([sys.executable, "-c", ECHO], home) as terminal:
        terminal.seconds_until("ready")
        print(f"a bare echo: {press_keys(terminal)}")
    measure((80, 24), 60)
    measure((160, 50), 60)
    measure((160, 50), 12)  # large cards, of which a key changes more rows


if __name__ == "__main__":
    main()
