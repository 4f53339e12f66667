"""A whole evening from the desk, with a real host, real players and the real `admin`."""

import json
import subprocess
from functools import partial

from tests.support.clients.terminal import terminal
from tests.support.hosts import ends
from unoflip_client.connection import desk_line
from unoflip_client.connection.desk_line import DeskLine, find_tournament
from unoflip_client.screens.pages.desk import page

F2 = "\x1bOQ"


async def test_an_evening_with_a_no_show_a_held_break_a_correction_and_a_restart(
    programs, home, tmp_path, monkeypatch
):
    monkeypatch.setattr(page, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(desk_line, "SAVED_LOOK_SECONDS", 0.5)
    (tmp_path / "names.txt").write_text("Ann\nBo\nCy\nNo Show\n", encoding="utf-8")
    shape = ("--stages", 1, "--final", "--table-size", 2, "--break", "wait", "--bots", 1)
    quick = ("--pace", 0, "--rounds", 1, "--rule", "hand_size=2")
    host = programs.host("tournament", "--roster", tmp_path / "names.txt", *shape, *quick)
    line = DeskLine(home / "games", await find_tournament(None))
    async with terminal(partial(page.run_desk, line)) as desk:
        await desk.shows("1 here · 4 expected")
        for name in ("Ann", "Bo", "Cy"):
            programs.bot(host, name)
        await desk.shows("4 here · 1 expected")
        await desk.click("No Show")
        await desk.click("Take off the sign-up list")
        await desk.shows("Off the sign-up list: 1")
        await desk.press(F2)
        await desk.shows("Next: the final, on the organiser's word.")

        host.kill()
        await desk.shows("The host has stopped.")
        (table,) = [each for each in host.events("match_over") if each["table"] == 1]
        winner, loser = (row["name"] for row in table["standings"])
        await desk.click("Table 1")
        await desk.press("1", "a")  # with no host, this goes into the file
        await desk.shows("done after 1 round, corrected")
        host = programs.host("tournament", "--resume")
        await desk.shows("4 here")
        status = programs.run("admin", "status").out
        assert f"{winner} absent" in status and "organiser's word" in status

        await desk.click("start the next stage")
        assert await ends(host) == 0
        await desk.shows("The tournament is over")
        await desk.click("Log")
        programs.run("admin", "penalty", winner, 7)
        await desk.shows("a penalty of 7 points")
        await desk.press("escape", "w", "ctrl-u")
        await desk.type(str(tmp_path / "out"), gap=0.2)
        await desk.press("enter")
        await desk.shows("Wrote ")
    results = json.loads(next((tmp_path / "out").glob("*.json")).read_bytes())
    finalists = [row["name"] for row in results["tables"][-1]["standings"]]
    assert loser in finalists and winner not in finalists
    over = programs.run("admin", "status")
    assert over.code == 0 and "place 1 in the final" in over.out


def test_a_command_straight_after_the_finish_goes_to_the_saved_game(programs):
    host = programs.host("tournament", "--bots", 2, "--pace", 10)
    watcher = ("join", host.address, "--bind", "127.0.0.1", "--watch")
    programs.start(*watcher, stdin=subprocess.PIPE).says("Check-in")
    for words in (["start"], ["penalty", "Ada Bot", 5], ["finish"]):
        assert programs.run("admin", *words).code == 0
    assert "penalty is taken back" in programs.run("admin", "undo").out


def test_without_a_terminal_the_desk_points_to_admin(programs):
    desk = programs.run("desk")
    assert desk.code == 1 and "unoflip admin" in desk.err


def test_status_has_the_time_left_and_counts_no_projector(programs):
    host = programs.host("tournament", "--bots", 2, "--pace", 10)
    programs.start(
        "join", host.address, "--bind", "127.0.0.1", "--watch", stdin=subprocess.PIPE
    ).says("Check-in")
    programs.run("admin", "start")
    assert 0 < json.loads(programs.run("admin", "status", "--json").out)["seconds_left"] <= 1200
    status = programs.run("admin", "status").out
    assert "left of this stage" in status and "2 here, 1 spectator" in status
