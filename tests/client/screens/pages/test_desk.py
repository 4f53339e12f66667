"""The organiser's desk, on an emulated terminal, at a room on a fake clock."""

from contextlib import asynccontextmanager, closing
from functools import partial

import pytest

from tests.support.clients.desk import WorldLine
from tests.support.clients.terminal import terminal
from tests.support.rooms.world import World
from unoflip_client.screens.pages.desk import page
from unoflip_host.model.schema import Schedule, Signup
from unoflip_net.engine.cards import side_faces
from unoflip_protocol.limits import MAX_ENTRANTS, MAX_UPDATE_BYTES
from unoflip_protocol.wire.framing import encode

NAMES = ["Ann Lee", "Bo", "Cy", "Dee", "x=1 y"]
F2 = "\x1bOQ"


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """The screen, with its `world`."""
    monkeypatch.setattr(page, "LOOK_SECONDS", 0.02)

    @asynccontextmanager
    async def open_desk(size=(80, 24), bots=0, rules=None, **shape):
        rules = rules or {"hand_size": 2, "rounds": 1, "scoring": "lowest"}
        config = {"turn_time": 30, "pace": 1, "schedule": Schedule(break_time="wait", **shape)}
        with closing(World(tmp_path, rules=rules, bots=bots, **config)) as world:
            async with terminal(partial(page.run_desk, WorldLine(world)), size=size) as screen:
                screen.world = world
                yield screen

    return open_desk


async def answer(screen, text):
    await screen.type(text, gap=0.2)
    await screen.press("enter")


async def test_check_in_shows_who_is_here_and_who_is_expected_and_typing_finds_them(desk):
    async with desk() as screen:
        screen.world.room.roster.load([Signup(id=1, name="Zoë Müller"), Signup(id=2, name="Bo")])
        screen.world.join("Bo"), screen.world.join("Board", watch=True)
        await screen.shows("1 here · 1 expected")
        await screen.type("mull", gap=0.2)
        assert "Zoë Müller" in screen.text and "Here:" not in screen.text
        await screen.press("enter", "d")
        await screen.shows("Off the sign-up list: 1")
        await screen.press("enter", "r", "escape", "escape", "a")
        await answer(screen, "Max")
        await screen.shows("1 here · 2 expected")
        await screen.press(F2, "y")
        await screen.shows("A tournament needs two entrants")


async def test_nobody_is_expected_once_it_is_too_late_to_enter(desk):
    async with desk(bots=2, format="knockout") as screen:
        screen.world.room.roster.load([Signup(id=1, name="Zoë Müller")])
        await screen.shows("2 here · 1 expected")
        await screen.press(F2, "y")
        await screen.shows("1 table playing")
        assert "expected" not in screen.text
        await screen.click("People")
        await screen.shows("Did not come: 1")
        await screen.press("escape")
        await screen.shows("Tell everybody")
        assert "Add a name" not in screen.text and "Add a bot" not in screen.text


async def test_a_whole_name_is_found_before_those_that_only_contain_it(desk):
    async with desk(bots=2) as screen:
        screen.world.join("Bo")
        await screen.shows("3 here")
        await screen.type("bo", gap=0.2)
        assert "Ada Bot" in screen.text and "► Bo " in screen.text


async def test_a_click_counts_although_the_desk_has_just_looked_again(desk, monkeypatch):
    async with desk(bots=2) as screen:
        x, y = screen.find("Log")
        repaints = []
        with monkeypatch.context() as unpainted:
            unpainted.setattr(screen.display, "invalidate", lambda: repaints.append("asked for"))
            await screen.until(lambda: repaints)
        screen.shell.click(x, y)
        await screen.shows("Nothing has been changed.")


async def test_undo_takes_back_only_the_change_that_it_asked_about(desk):
    async with desk(bots=2) as screen:
        screen.world.admin("rename", "Ada Bot", "Ann")
        await screen.shows("Ann")
        await screen.press("escape", "u")
        await screen.shows("Undo the last change?")
        screen.world.admin("rename", "Bit Bot", "Bo")
        await screen.press("y")
        await screen.shows("moved on meanwhile")
        assert [member.name for member in screen.world.room.members.values()] == ["Ann", "Bo"]


async def test_play_shows_the_time_the_scores_absences_and_waits_but_no_card(desk):
    async with desk(rules={"rounds": 2}) as screen:
        world = screen.world
        people = {name: world.join(name) for name in NAMES[:4]}
        await screen.shows("4 here")
        await screen.press(F2)
        await screen.shows("STAGE 1 OF 4 · 20:00 left")
        slow, gone = (world.table.seats[(world.table.move_log.round.turn + n) % 4] for n in (0, 1))
        people[gone.name].drop()
        world.wait(25)
        await screen.shows(f"1 table playing · table 1 has waited 0:25 for {slow.name}")
        assert f"{gone.name} 0 (away)" in screen.text and "19:35 left" in screen.text
        assert "3 here · 1 away" in screen.text and "round 1" in screen.text
        facts = str(world.admin("overview").data)
        assert not any(face in facts for face in side_faces("light") if not face.startswith("wild"))


async def test_a_table_of_an_earlier_stage_is_corrected_without_its_number(desk):
    async with desk(table_size=5, rules={"hand_size": 2, "scoring": "single"}) as screen:
        world = screen.world
        people = [world.join(name) for name in NAMES]
        world.admin("start")
        world.play_until(lambda: world.room.saved.phase == "break", people)
        world.admin("start")
        await screen.shows("STAGE 2")
        order = [placing.name for placing in world.room.results[0].placings]
        await screen.press("down", "enter", "1", "c")
        for points in (50, 40, 30, 20, 0):
            await answer(screen, str(points))
        await screen.shows("done after 1 round, corrected")
        assert [placing.name for placing in world.room.results[0].placings] == order[::-1]


async def test_every_order_of_the_menus_reaches_the_host(desk):
    async with desk(bots=3) as screen:
        world = screen.world
        world.join("Ann")
        await screen.shows("4 here")

        async def order(keys, typed, reply):
            await screen.press(*keys)
            for text in typed:
                await answer(screen, text)
            await screen.shows(reply)

        await order(["escape", "b", "h"], [], "5 here")
        await order(["escape", "n"], ["3"], "has 3 stages")
        await order(["escape", "t"], ["Pizza"], "Said.")
        await order(["escape", "s"], [], "STAGE 1 OF 3")
        await order(["escape", "m"], ["5"], "25:00 left")
        await order(["escape", "r", "y"], [], "20:00 left")
        await order(["escape", "p"], [], "Paused. The menu")
        await order(["escape", "p"], [], "Now: stage 1")
        await screen.press("left")
        await screen.type("an", gap=0.2)
        await order(["enter", "n"], ["Anne"], "is now called Anne")
        await order(["enter", "c"], [], "--code")
        await order(["enter", "p"], ["20", "late"], 'The reason is "late"')
        await order(["enter", "d", "y"], [], "Out: 1")
        await order(["enter", "r"], [], "is back in")
        await order(["escape", "escape", "u", "y"], [], "Anne is out again")
        await screen.click("Log")
        await screen.shows("(undone)")
        await screen.press("escape", "f", "y")
        await screen.until(lambda: world.room.saved.finished)


@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
async def test_the_largest_event_fits_and_is_worked_by_clicks(desk, monkeypatch, size):
    monkeypatch.setattr(page, "LOOK_SECONDS", 3600)
    async with desk(size, bots=MAX_ENTRANTS) as screen:
        world = screen.world
        last = world.room.members[MAX_ENTRANTS].name
        await screen.click("start the")
        await screen.shows("Table 1 ")
        assert len(encode(world.admin("overview"))) < MAX_UPDATE_BYTES / 10
        await screen.click("▼")
        assert "Table 1 " not in screen.text
        await screen.click("Standings")
        await screen.type(last, gap=0.2)
        await screen.click(f". {last}")
        await screen.click("Drop from the tournament")
        await screen.click("Yes, drop")
        await screen.shows("1023 here")
