"""A saved game that contradicts itself is refused with its cause, however it is loaded."""

import shutil
from contextlib import closing

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.capture import FORMATS
from unoflip_client.connection.tickets import Ticket
from unoflip_host.commands.adopting import restore, take_over
from unoflip_host.model.contradictions import Contradiction, check_game
from unoflip_host.model.life_cycle import write_state
from unoflip_host.model.schema import SavedGame
from unoflip_host.storage.backups import read_backup
from unoflip_host.storage.game_files import GameFile
from unoflip_host.storage.store import Store
from unoflip_net.cli import run
from unoflip_net.engine.cards import printed_deck
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.updates import SheetLine
from unoflip_protocol.network.certificate import server_context

GAME = "0123456789ab"
RESUME = ["tournament", "--bind", "127.0.0.1", "--resume"]
CAUSE = "has 111 cards instead of 112."


@pytest.fixture
def game():
    """A tournament in its second stage."""
    return GameFile(FORMATS / "tournament-v1.sqlite").load()


def doubled(deck):
    deck[-1] = next(card for card in deck if card != deck[-1])


def change(part, **fields):
    for name, value in fields.items():
        setattr(part, name, value)


def wrong_sheet(table):
    totals = [score + 1 for score in table.match.scores]
    table.sheet = [SheetLine(1, table.seats, totals, totals)]


# Each is given the game, its first table and that table's moves.
FAULTS = {
    "111 cards": lambda game, table, moves: table.deck.pop(),
    "113 cards": lambda game, table, moves: table.deck.append(table.deck[0]),
    "an extra": lambda game, table, moves: doubled(table.deck),
    "1 seat,": lambda game, table, moves: change(table, seats=table.seats[:1]),
    "not among the players": lambda game, table, moves: table.seats.append(77),
    "two seats": lambda game, table, moves: change(table, seats=[1] * len(table.seats)),
    "scores for": lambda game, table, moves: table.match.scores.append(0),
    "below zero": lambda game, table, moves: change(table.match, scores=[-1] * len(table.seats)),
    "its scoresheet": lambda game, table, moves: wrong_sheet(table),
    "dealer": lambda game, table, moves: change(table.match, dealer=-1),
    "other rules": lambda game, table, moves: change(
        table.match, rules=replace(table.match.rules, target=7)
    ),
    "is in round 9": lambda game, table, moves: change(table, round=9),
    "hands": lambda game, table, moves: (
        change(table, state="round_over"),
        change(table.match, held=[1]),
    ),
    "nobody has won": lambda game, table, moves: (
        change(table, state="round_over"),
        change(table.match, rounds_played=table.round),
    ),
    "seat that isn't there": lambda game, table, moves: change(moves[0], seat=-1),
    "against the rules": lambda game, table, moves: change(
        moves[0], seat=(moves[0].seat + 1) % len(table.seats)
    ),
    "more shuffles": lambda game, table, moves: change(moves[0], shuffles=[list(printed_deck())]),
    "Two players": lambda game, table, moves: game.members.append(game.members[0]),
    "A player has an id": lambda game, table, moves: change(game.room, members_made=1),
    "Two tables": lambda game, table, moves: game.tables.append(table),
    "not being played": lambda game, table, moves: change(game.room, phase="lobby"),
    "table is missing": lambda game, table, moves: (
        change(game.room.config, schedule=None),
        game.tables.clear(),
    ),
    "entrants": lambda game, table, moves: change(game.results[0].placings[0], member=77),
    "a place": lambda game, table, moves: change(game.results[0].placings[0], place=77),
    "stage 9": lambda game, table, moves: change(game.results[0], stage=9),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_each_fault_is_named(game, cause):
    check_game(game)
    table = game.tables[0]
    FAULTS[cause](game, table, game.moves[table.id])
    with pytest.raises(Contradiction, match=cause):
        check_game(game)


@pytest.fixture
def backup(home, tmp_path):
    shutil.copy(FORMATS / "tournament-v1.sqlite", GameFile.of(GAME).path)
    server_context(home / "host.pem")
    assert run(["admin", "backup", str(tmp_path / "event.backup")]) == 0
    GameFile.of(GAME).delete()
    return tmp_path / "event.backup"


@pytest.mark.parametrize(("last_cards", "cause"), [([], CAUSE), ([("red 0", "wild")], "red 0")])
def test_a_backup_is_refused_and_left_alone(backup, capsys, last_cards, cause):
    content = read_backup(backup)
    content.game.tables[0].deck[-1:] = last_cards
    backup.write_bytes(before := msgspec.json.encode(content))
    assert run([*RESUME, str(backup)]) == 1
    assert cause in capsys.readouterr().err
    assert backup.read_bytes() == before and not GameFile.of(GAME).path.exists()


def test_a_games_file_is_refused_and_a_good_backup_replaces_it(backup, game, capsys):
    game.tables[0].deck.pop()
    game.room.rounds_scored += 1  # so that it seems to have gone further than the backup
    file = GameFile.of(GAME)
    with closing(Store(file.path)) as store:
        store.save_whole(game)
    before = file.path.read_bytes()
    assert run(RESUME) == run(["admin", "export", "--json"]) == 1
    assert capsys.readouterr().err.count(CAUSE) == 2 and file.path.read_bytes() == before
    assert restore(read_backup(backup), backup) == []
    assert file.path.with_suffix(".old.sqlite").read_bytes() == before and file.load()


@pytest.mark.parametrize("state", ["copied", "handed"])
def test_a_copy_from_another_host_is_refused(state):
    ticket = msgspec.json.decode((FORMATS / "seat-v2.json").read_bytes(), type=Ticket)
    copy = msgspec.json.decode(ticket.standby.game, type=SavedGame)
    write_state(copy.room, state)
    copy.tables[0].deck = list(printed_deck()[:-1])
    with pytest.raises(UnoflipError, match=CAUSE):
        take_over(msgspec.json.encode(copy), copy.room.game)
    assert not GameFile.of(copy.room.game).path.exists()
