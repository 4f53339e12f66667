"""What earlier releases stored and said must still be understood."""

import json
import shutil

import msgpack
import pytest

from tests.support.capture import FORMATS
from tests.support.rooms.attendees import certificate
from tests.support.rooms.world import Visitor
from tests.support.wire import is_part_of
from unoflip_client.connection.tickets import TicketFile, Tickets
from unoflip_client.history.database import HISTORY_FILE, open_history
from unoflip_client.model.plan import Applicant
from unoflip_client.model.room.following import Copies
from unoflip_host.commands.adopting import restore, take_over
from unoflip_host.storage.backups import read_backup
from unoflip_host.storage.export import results_of, write_export
from unoflip_host.storage.game_files import GameFile
from unoflip_net.engine.rules import LATER_OPTIONS, later_options_used
from unoflip_net.records import read_record, replay, unpack
from unoflip_protocol.messages.guests import Guest
from unoflip_protocol.wire.framing import encode, request_reader, update_reader
from unoflip_protocol.wire.vetting import vet


@pytest.fixture
def resumed(new_world):
    def resume(name):
        world = new_world()
        world.store.close()
        shutil.copy(FORMATS / name, world.store.path)
        world.restart()
        world.flush()
        return world

    return resume


def converse_as_before(world, name):
    visitors = {name: Visitor(world, name).connect() for name in ("Ann", "Zoë")}
    for sender, request, answers in msgpack.unpackb((FORMATS / name).read_bytes()):
        visitors[sender].send(*request_reader().feed(request))
        for receiver, frame in answers:
            vet(*update_reader().feed(frame))
            then = msgpack.unpackb(frame[4:])
            for wording in ("message", "text"):
                then.pop(wording, None)
            (then.get("progress") or {}).pop("headline", None)
            today = [msgpack.unpackb(encode(message)[4:]) for message in visitors[receiver].inbox]
            assert any(is_part_of(then, message) for message in today)
        for visitor in visitors.values():
            visitor.inbox.clear()


def test_a_version_1_table_resumes_and_answers_a_version_1_client_as_it_did(resumed):
    world = resumed("table-v1.sqlite")
    converse_as_before(world, "table-conversation-v1.bin")
    assert world.room.farewell.reason == "finished"


def test_a_version_1_tournament_resumes_and_finishes(resumed):
    world = resumed("tournament-v1.sqlite")
    assert (world.room.saved.stage, len(world.room.tables), len(world.room.results)) == (
        2,
        2,
        4,
    )
    converse_as_before(world, "tournament-conversation-v1.bin")
    world.play_until(lambda: world.room.farewell)
    assert sum(row["score"] for row in world.reported("tournament_over")[0]["standings"]) == 6 * 120


def test_a_table_of_partners_resumes_between_two_cards_of_a_number(resumed):
    world = resumed("partners-v1.sqlite")
    table = world.table
    assert [member.name for member in table.seats] == ["Ann", "Cog Bot", "Bit Bot", "Ada Bot"]
    assert table.move_log.round.state.more and table.seats[0].saved.hints
    assert later_options_used(world.room.config.rules)[:6] == list(LATER_OPTIONS[:6])
    assert replay(unpack(world.store.load().rounds[0].record)).state.winners
    world.admin("resume")
    world.play_until(lambda: world.reported("match_over"))
    assert all(row["partner"] for row in world.reported("match_over")[0]["standings"])


def test_saved_corrections_are_undone_and_kept_rounds_replay(resumed):
    world = resumed("desk-v1.sqlite")
    assert [world.admin("undo").ok for _ in range(5)] == [True] * 4 + [False]
    assert world.room.roster.expected == ["Zoë"]
    assert sum(standing.score for standing in world.room.standings()) == 180
    assert all(replay(unpack(kept.record)).over for kept in world.store.load().rounds)


@pytest.mark.parametrize("name", ["tournament-v1.sqlite", "desk-v1.sqlite"])
def test_each_releases_tournament_is_shown_on_the_desk_and_exports_as_it_was(
    resumed, tmp_path, name
):
    world = resumed(name)
    before = world.store.load().results
    assert world.admin("overview").data["stage"] == world.room.saved.stage
    world.admin("resume")
    world.play_until(lambda: world.room.farewell)
    game = world.store.load()
    assert game.results[: len(before)] == before and game.room.finished
    assert all(path.exists() for path in write_export(tmp_path / "out", game, results_of(game)))


def test_a_held_break_with_a_phone_and_an_added_name_resumes(resumed):
    world = resumed("held-v1.sqlite")
    guest = Guest(world.dispatcher.gateway_secret, "10.0.0.7", key="0" * 32, route="web")
    gran = Visitor(world, "", "127.0.0.1").hello(guest=guest)
    world.wait(600)
    progress = gran.room.progress
    assert (gran.room.phase, progress.expected) == ("break", ["Zoë"])
    assert progress.tables[0].time_ran_out


def test_a_version_1_record_replays():
    game = replay(read_record(FORMATS / "record-v1.json"))
    assert game.over and game.state.rules.seven_swap


def test_a_version_1_seat_is_claimed(home):
    (home / "seats").mkdir(parents=True)
    shutil.copy(FORMATS / "seat-v1.json", home / "seats" / "0123456789ab-1.json")
    fingerprint = json.loads((FORMATS / "seat-v1.json").read_bytes())["fingerprint"]
    seat = Tickets(home).claim("0123456789ab", fingerprint, Applicant("Ann"))
    seat.release()
    assert seat.ticket.token == "an-example-token"


def test_a_version_2_seat_takes_its_game_over(home):
    (home / "seats").mkdir(parents=True)
    shutil.copy(FORMATS / "seat-v2.json", home / "seats" / "0123456789ab-1.json")
    ((game, standby),) = Tickets(home).lost_games()
    take_over(standby.game, game)
    saved = GameFile.of(game).load()
    assert (saved.room.founder, saved.tables[0].round) == (3, 2)


def test_a_version_3_seat_takes_over_from_its_later_copy(home):
    (home / "seats").mkdir(parents=True)
    shutil.copy(FORMATS / "seat-v3.json", path := home / "seats" / "0123456789ab-1.json")
    (file := TicketFile(path)).read()
    assert Copies(file.ticket.standby, file.ticket.later).on_offer.kept.own_rounds == 2
    take_over(file.ticket.later[0].game, "0123456789ab")
    assert GameFile.of("0123456789ab").load().room.rounds_scored == 3


def test_a_game_that_had_moved_keeps_its_course_and_says_where_it_went(resumed):
    room = resumed("moved-table-v1.sqlite").room
    assert "moved to Bo's laptop" in room.context.opening_note.text
    assert [(stretch.first, stretch.last) for stretch in room.saved.stretches] == [(1, 1)]


def test_a_version_2_history_keeps_its_abandoned_course(home):
    home.mkdir(exist_ok=True)
    shutil.copy(FORMATS / "history-v2.sqlite", home / HISTORY_FILE)
    with open_history(home) as history:
        assert [match.rounds for match in history.matches()] == [[1, 2], [2, 3]]


def test_a_version_1_backup_is_restored():
    backup = read_backup(FORMATS / "backup-v1.json")
    backup.certificate = certificate(0).decode()
    restore(backup, FORMATS / "backup-v1.json")
    assert GameFile.of("0123456789ab").load().moves
