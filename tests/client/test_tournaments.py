"""Checking in, and the board, in both front ends."""

import asyncio
from contextlib import closing

import pytest
from msgspec.structs import replace

from tests.support.clients.staged import StagedSession, staged
from tests.support.clients.terminal import terminal
from tests.support.hosts import joined, running_host, until, visit_to
from tests.support.rooms.world import World
from unoflip_client import visit
from unoflip_client.connection.session import TurnedAway
from unoflip_client.plain import tournament
from unoflip_client.screens.visiting import stay
from unoflip_host.model.schema import Schedule, Signup
from unoflip_host.runtime.contact import call_host
from unoflip_host.storage.game_files import GameFile
from unoflip_protocol.wire.framing import ProtocolError
from unoflip_protocol.wire.vetting import vet

MANY = [f"Entrant {number}" for number in range(40)]


@pytest.fixture
def world(request, tmp_path):
    shape = getattr(request, "param", {})
    rules = {"hand_size": 1, "rounds": 1}
    with closing(World(tmp_path, rules=rules, bots=7, pace=1, schedule=Schedule(**shape))) as made:
        made.room.roster.load([Signup(id=1, name="Zoë")])
        yield made


def projected(world, **options):
    host = StagedSession(None, seat=None, watch=True)
    host.room = world.join("Board", watch=True).room
    return staged(host=host, **options)


def play_to_break(world):
    world.admin("start")
    world.play_until(lambda: world.room.saved.phase == "break")


@pytest.mark.parametrize(
    ("roster", "deed", "name"),
    [
        (["Bo", "Ann Lee"], "choose number 2", "Bo"),
        (["Bo", "Ann Lee"], "choose the last", "Ann"),
        (MANY, "search for 17", "Entrant 17"),
        (MANY, "search in vain", "Ann"),
    ],
)
async def test_an_arrival_picks_a_name_or_walks_in(front_end, roster, deed, name):
    host = StagedSession(None)
    host.roster = roster
    async with front_end(host) as player:
        await until(lambda: "Pick your name" in player.text)
        await player.do(deed)
        await until(lambda: host._status == "connected")
        assert host.applicant.name == name


async def test_the_projector_shows_who_is_missing(world):
    async with projected(world) as screen:
        assert "Not here yet: 1" in screen.text and "Zoë" in screen.text
    world.admin("start")
    async with projected(world) as screen:
        assert "Not here yet (1): Zoë" in screen.text
    assert tournament.expected_lines(world.room.update()) == ["Not here yet (1): Zoë."]


@pytest.mark.parametrize("world", [{"table_size": 2}], indirect=True)
async def test_the_board_shows_tie_breaks_and_absentees(world):
    play_to_break(world)
    results = [result for result in world.room.results if result.number]
    for score, result in enumerate(results, 31):
        winner, loser = (placing.name for placing in result.placings)
        world.admin("correct", 1, result.number, f"{winner}={score} {loser}=absent")
    async with projected(world) as screen:
        assert screen.text.count("absent") == 3
        assert "avg 31 120" in screen.text and "avg: mean score" in screen.text
    room = world.room.update()
    assert all(" absent." in line for line in tournament.tables_lines(room))
    assert tournament.standings_lines(room, None)[0].endswith("120 points (mean score 31)")


@pytest.mark.parametrize("world", [{"format": "knockout", "table_size": 2}], indirect=True)
async def test_a_bracket_leads_from_each_table_to_its_winners_next_seat(world):
    play_to_break(world)
    world.admin("start")
    async with projected(world, size=(120, 30)) as screen:
        for result in world.room.results:
            assert any(row[34:].count(result.placings[0].name) == 2 for row in screen.lines)
        assert "bye" in screen.text
        await screen.press("right", "enter")
        assert screen.host.requests[-1].table == world.room.progress().tables[1].table
    lines = tournament.bracket_lines(world.room.update())
    assert (lines[0], lines[5], sum("Through: " in line for line in lines)) == (
        "Stage 1:",
        "Stage 2:",
        3,
    )


@pytest.mark.parametrize("world", [{"format": "knockout", "table_size": 2}], indirect=True)
@pytest.mark.parametrize("change", [{"stage": 3}, {"members": [1, 1]}])
def test_a_bracket_that_is_no_tree_is_refused(world, change):
    world.admin("start")
    room = world.room.update()
    room.progress.bracket[1] = replace(room.progress.bracket[1], **change)
    with pytest.raises(ProtocolError):
        vet(room)


async def test_the_tables_of_a_single_round_tournament_show_no_scores(tmp_path):
    rules = {"hand_size": 1, "scoring": "single"}
    with closing(World(tmp_path, rules=rules, bots=8, pace=1, schedule=Schedule())) as world:
        world.admin("start")
        playing = tournament.tables_lines(world.room.update())
        async with projected(world) as screen:
            assert "Tables: cards ─" in screen.text
        world.play_until(lambda: world.room.saved.phase == "break")
        finished = tournament.tables_lines(world.room.update())
        names = [placing.name for placing in world.room.results[0].placings]
    assert len(playing) == 2 and "point" not in "".join(playing + finished)
    assert any(line.endswith(f"finished, best first: {'; '.join(names)}.") for line in finished)


async def test_a_renamed_and_readmitted_entrant_comes_back_by_their_new_name():
    options = {"schedule": Schedule(), "bots": 1, "start_at": 2, "turn_time": 30, "pace": 1}
    async with running_host(**options) as host:

        async def admin(command, *words):
            file = GameFile.of(host.reports[0]["game"])
            await asyncio.to_thread(call_host, file, command, words=words)

        async with joined(host.target(), "Ann") as ann:
            await admin("rename", "Ann", "Anne")
            await until(lambda: ann.situation.me.name == "Anne")
            await admin("drop", "Anne")
            await until(ann.task.done)
        with pytest.raises(TurnedAway, match="organiser can readmit"):
            await visit_to(host.target(), "Anne").run()
        await admin("readmit", "Anne")
        async with joined(host.target(), "Anne") as back:
            assert back.situation.member == ann.situation.member


@pytest.mark.parametrize("entrants", [8, 16, 32])
async def test_a_bracket_has_a_line_for_all_who_advance_and_names_its_champion(tmp_path, entrants):
    options = {"rules": {"hand_size": 1, "rounds": 1}, "bots": entrants, "pace": 1}
    schedule = Schedule(format="knockout", advance=2)
    with closing(World(tmp_path, schedule=schedule, **options)) as world:
        board = world.join("Board", watch=True)
        world.admin("start")
        world.play_until(lambda: world.room.farewell)
    host = StagedSession(None, seat=None, watch=True)
    host.room, champion = board.room, board.room.standings[0].name
    async with staged(host=host, size=(120, 34)) as screen:
        assert any(row.rstrip(" │").endswith(f"─ {champion}") for row in screen.lines)
        assert screen.text.count("#2 at table") >= 2 and " out " not in screen.text


async def test_the_name_picker_stays_fresh_and_says_why_it_opens_again(monkeypatch):
    monkeypatch.setattr(visit, "NAMES_SECONDS", 0.01)
    async with running_host(schedule=Schedule(), turn_time=30) as host:

        async def expect(name):
            await asyncio.to_thread(call_host, GameFile.of(host.reports[0]["game"]), "expect", name)

        await expect("Ann Lee"), await expect("Bo")
        picking = visit_to(host.target(), "Max")
        async with terminal(lambda shell: stay(shell, picking)) as screen:
            await screen.shows("Pick your name")
            await expect("Zoë")
            await screen.shows("Zoë")
            async with joined(host.target(), "Bo"):
                await screen.shows("not free")
                await screen.press("2")
                await screen.shows("Bo has been checked in meanwhile")
                await screen.click("enter as Max")
                await screen.shows("You are checked in")
                assert picking.situation.me.name == "Max"
