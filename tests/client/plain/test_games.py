"""The plain game against real hosts."""

import asyncio
import os
import re
import subprocess
from contextlib import asynccontextmanager

import pytest

from tests.support.hosts import LOOPBACK, joined, running_host, unique_title, until
from tests.support.processes import wait_until
from unoflip_client.commands.player import own_profile
from unoflip_client.connection import nearby
from unoflip_client.connection.launcher import saved_games
from unoflip_client.connection.session import TurnedAway
from unoflip_client.history.database import open_history
from unoflip_client.model.plan import Applicant, Plan
from unoflip_client.plain.app import follow
from unoflip_client.plain.console import Console
from unoflip_net.config.rule_files import usual_rules
from unoflip_net.config.settings import load_settings
from unoflip_net.errors import UnoflipError
from unoflip_net.storage import paths
from unoflip_protocol.messages.requests import Chat, Ready


class Person:
    """Knows only the lines that were printed."""

    def __init__(self, interactive):
        self.lines, self.plays = [], False
        self.console = Console(self._hear, interactive=interactive)

    @property
    def text(self):
        return "\n".join(self.lines)

    def type(self, *lines):
        for line in lines:
            self.console.feed(line)

    async def hears(self, words):
        await until(lambda: words in self.text or self.task.done())
        assert words in self.text, self.task.result()

    def _hear(self, line):
        self.lines.append(line)
        if self.plays and (answer := self._answer(line)):
            self.type(answer)

    def _answer(self, line):
        if line.startswith("Your turn: play"):
            cards = next(old for old in reversed(self.lines) if old.startswith("You can play: "))
            return f"PLAY {re.split('[:,.]', cards)[1]} uno"
        patterns = [
            r"Your turn: nothing fits, so (draw)",
            r"You drew .*: (play) it or pass",
            r"hit you with .*: (accept)(,| or)",
            r"(?:Which colour:|Name a colour\. Type) (\w+)",
            r"Swap hands with whom: (\w+)",
        ]
        return next((found[1] for p in patterns if (found := re.search(p, line))), None)


@asynccontextmanager
async def person(query=None, *, start="join", name="Ann", interactive=True, plays=False, **guest):
    someone = Person(interactive)
    someone.plays = plays
    plan = Plan(start, Applicant(name, named=True, bind=LOOPBACK, **guest), query=query)
    someone.task = asyncio.create_task(follow(plan, own_profile(), someone.console))
    try:
        yield someone
    finally:
        someone.console.stop()
        await asyncio.wait([someone.task])


def address(host):
    return f"{LOOPBACK}:{host.port}"


def owner(host, **options):
    return person(address(host), code=host.reports[0]["owner_code"], **options)


@pytest.mark.parametrize("options", [{}, {"seven_swap": True, "stacking": True}])
async def test_a_whole_round_is_played_from_the_printed_lines(options):
    rules = options | {"scoring": "single", "hand_size": 4}
    async with (
        running_host(rules=rules, bots=2, pace=0) as host,
        person(address(host), plays=True) as ann,
    ):
        ann.type("READY")
        await ann.hears("The match is over.")
        await ann.hears("Type ready for a rematch")
        ann.type("quit", "yes")
        await ann.task
    assert re.search(r"wins? the round", ann.text)
    assert "no command" not in ann.text and all(line.isprintable() for line in ann.lines)

    def kept():
        with open_history(paths.home()) as history:
            return [match for match in history.matches() if match.finished]

    assert list((await until(kept))[0].played_as.values()) == ["Ann"]


async def test_an_expert_is_seated_and_announced():
    async with running_host(owned=True) as host, owner(host, interactive=False) as ann:
        ann.type("bot expert", None)
        await ann.task
    assert "Ada Bot, an expert bot, sits down." in ann.lines


async def test_waiting_lines_each_build_on_the_answer_to_the_last():
    async with running_host(owned=True, pace=600) as host, owner(host, interactive=False) as ann:
        ann.type(
            "bot random", "bot", "kick ada bot", "set party", "set hand size 3", "set target=90"
        )
        ann.type("set stackin on", "save", "start", "hand", "pause", "resume", "end", "who", None)
        await ann.task
    saved = usual_rules(paths.home())
    assert (saved.jump_in, saved.hand_size, saved.target) == (True, 3, 90)
    expected = [
        "Ada Bot, a random bot, sits down.",
        "Ada Bot was taken out",
        "Everybody is dealt 3 cards.",
        "did you mean stacking?",
        "Your hand (",
        "The game is paused until you go on.",
        "The game goes on.",
        "The match is over.",
        "Bit Bot (normal bot)",
    ]
    assert re.search(".*".join(map(re.escape, expected)), ann.text, re.DOTALL), ann.text


async def test_the_owner_chooses_how_to_quit_when_others_are_there():
    async with running_host(owned=True) as host, owner(host) as ann:
        await ann.hears("Type start")
        async with person(address(host), name="Bo") as bo:
            bo.type("close", "start", "say [red]Hi\x1b[2J")
            await ann.hears("<Bo> [red]Hi")
            assert bo.text.count("Only whoever runs the table") == 2
            ann.type("quit")
            await ann.hears("Type leave to let the others play on")
            ann.type("leave")
            await bo.hears("You run the table now.")


async def test_a_line_takes_the_seat_back_from_the_stand_in():
    async with running_host(owned=True, pace=600) as host, owner(host) as ann:
        await ann.hears("Type start")
        async with person(address(host), name="Bo") as bo:
            bo.type("ready")
            await ann.hears("Bo is ready.")
            await bo.hears("You are ready.")
            ann.type("start", "standin bo")
            await bo.hears("A stand-in is playing for you.")
            bo.lines.clear()
            bo.type("", "table")
            await bo.hears("Bo (you)")
            assert "played by a stand-in" not in bo.text


async def test_latecomers_and_spectators_see_no_hand():
    async with running_host(bots=1, pace=600) as host, joined(host.target(), "Cy") as cy:
        await cy.send(Ready())
        async with person(address(host)) as late, person(address(host), watch=True) as watcher:
            await late.hears("Type ready to be dealt in")
            late.type("ready")
            await late.hears("You will be dealt in")
            watcher.type("backs", "draw")
            await watcher.hears("You can see no backs.\nYou are only watching this round.")
    assert "Your hand" not in late.text + watcher.text


async def test_a_private_table_asks_for_its_pin():
    async with running_host(pin="4711") as host:
        async with person(address(host)) as ann:
            ann.type("1234", "4711")
            await ann.hears("You are at")
            assert "That PIN was wrong." in ann.text
        async with person(address(host), name="Bo", interactive=False) as piped:
            piped.type("table", "4711")
            with pytest.raises(TurnedAway):
                await piped.task


async def test_home_lists_games_remembers_a_name_and_joins():
    async with (
        running_host() as host,
        joined(host.target(), "Cy") as cy,
        person(start="home") as ann,
    ):
        ann.type("name Zoë", "host 12", "1.2.3.999", "resume 9")
        await ann.hears(host.title)
        ann.type(re.search(rf"Game (\d+): {host.title}", ann.text)[1])
        await ann.hears(f"You are at {host.title} as Zoë.")
        await cy.send(Chat("hello"))
        await ann.hears("<Cy> hello")
    for words in ("from 0 to 9 bots", "is not an address", "no such saved game"):
        assert words in ann.text
    assert load_settings(paths.home()).name == "Zoë"


async def test_home_starts_a_solo_game_and_resumes_it():
    async with person(start="home") as ann:
        ann.type("set hand_size 9", "solo 1 random", None)
        await ann.hears("The game is saved.")
    await asyncio.to_thread(wait_until, no_host_runs)
    async with person(start="home") as again:
        again.type("resume", None)
        await again.hears("The game is saved.")
    hand = re.compile(r"Your hand.*")
    assert hand.search(again.text)[0] == hand.search(ann.text)[0]


async def test_join_waits_for_its_title():
    title = unique_title()
    async with person(title) as ann:
        await ann.hears("Looking for a game.")
        async with running_host(title=title):
            await ann.hears(f"You are at {title}")


async def test_a_piped_join_fails_when_there_is_no_game_even_after_its_input(monkeypatch):
    monkeypatch.setattr(nearby, "SEARCH_SECONDS", 0.05)
    async with person(unique_title(), interactive=False) as ann:
        ann.type(None)
        with pytest.raises(UnoflipError, match="No game called"):
            await ann.task


async def test_a_tournament_is_played_and_shown_on_the_board(programs):
    flags = ("--entrants", 4, "--bots", 3, "--table-size", 2, "--stages", 2, "--pace", 0)
    host = programs.host("tournament", *flags, "--rounds", 1, "--rule", "hand_size=2")
    async with person(host.address, name="Board", watch=True) as board:
        await board.hears("You are at")
        async with person(host.address, plays=True) as ann:
            await ann.task
            await board.task
    best = host.event("tournament_over")["standings"][0]["name"]
    assert f"Final standings:\n  1. {best}" in ann.text
    assert f"Final standings:\n  1. {best}" in board.text
    assert ann.text.count("The match is over.") == 2
    assert "Table 2" in board.text and "Your hand" not in board.text


async def test_a_lost_host_is_waited_for(programs):
    host = programs.host("serve", "--bots", 1, "--seats", 2, "--pace", 600)
    async with person(host.address) as ann:
        await ann.hears("Your hand")
        host.kill()
        await ann.hears("Trying again")
        ann.type("say anybody?")
        await ann.hears("There is no connection")
        ann.lines.clear()
        programs.host("serve", "--resume")
        await ann.hears("Your hand")
        assert ann.lines[0] == "Connected again."


def no_host_runs():
    return not any(saved.running for saved in asyncio.run(saved_games())[0])


def test_a_pipe_is_obeyed_in_order_and_its_end_closes_the_host(programs, tmp_path):
    (tmp_path / "typed").write_bytes(b"\xef\xbb\xbfWHO\r\n\xff\xfe\x00\nhelp\nsay done")
    with (tmp_path / "typed").open("rb") as typed:
        solo = programs.run("solo", stdin=typed)
    assert (solo.code, solo.err) == (0, "")
    order = r"Your hand.*Here \(4\).*no command.*Short colours.*> done.*The game is saved"
    assert re.search(order, solo.out, re.DOTALL) and "\x1b" not in solo.out
    wait_until(no_host_runs)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no SIGTERM to catch")
def test_sigterm_closes_the_host_and_exits_0(programs):
    solo = programs.start("solo", stdin=subprocess.PIPE)
    solo.wait_for(lambda: "Your hand" in solo.out)
    solo.process.terminate()
    assert (solo.wait(), solo.err) == (0, "")
    wait_until(no_host_runs)


@pytest.mark.parametrize("command", ["", "join "])
async def test_a_machines_name_is_taken_at_home_after_one_call(machines, command, monkeypatch):
    asked, at_machine = [], nearby.Nearby.at_machine

    async def note_and_ask(games, query):
        asked.append(query)
        return await at_machine(games, query)

    monkeypatch.setattr(nearby.Nearby, "at_machine", note_and_ask)
    machines["annas-laptop"] = LOOPBACK
    async with running_host() as host, person(start="home") as ann:
        ann.type(f"{command}annas-laptop：{host.port}")
        await ann.hears(f"You are at {host.title}")
    assert len(asked) == 1
