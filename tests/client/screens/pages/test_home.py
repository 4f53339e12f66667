"""The ways into a game, with real hosts on loopback."""

import subprocess
import sys
import threading
from functools import partial

import pytest

from tests.support.clients.terminal import terminal
from tests.support.histories import fill_history
from tests.support.hosts import LOOPBACK, running_host, unique_title
from tests.support.records import played_badly
from unoflip_client.commands.player import own_profile
from unoflip_client.connection import launcher
from unoflip_client.history import reading, statistics
from unoflip_client.history.database import open_history
from unoflip_client.history.reading import read_overview
from unoflip_client.history.wording import ended
from unoflip_client.model.plan import Applicant, Hosting, Plan
from unoflip_client.screens.app import follow
from unoflip_net.config.settings import has_saved_name, load_settings
from unoflip_net.engine.rules import PRESETS
from unoflip_net.errors import UnoflipError
from unoflip_net.storage import paths
from unoflip_protocol.messages.updates import RoundRecord


def client(start="home", query=None, **options):
    plan = Plan(start, Applicant("Ann", bind=LOOPBACK), query=query)
    return terminal(partial(follow, plan, own_profile()), **options)


@pytest.fixture
def launches(monkeypatch):
    """Records what would be launched, and offers one saved game."""
    launched = []

    async def launch(hosting, applicant):
        launched.append((hosting, applicant))
        raise UnoflipError("The host would start here.")

    async def saved_games():
        return [launcher.ResumableGame("abc", "Sunday", False, ["Ann", "Bo"], 3, 1e9, False)], []

    monkeypatch.setattr(launcher, "launch", launch)
    monkeypatch.setattr(launcher, "saved_games", saved_games)
    return launched


async def test_a_nearby_game_is_listed_and_joined_and_left(launches):
    async with running_host() as host, client(size=(80, 60)) as screen:
        await screen.shows(host.title)
        await screen.click(host.title)
        await screen.shows("Ann you")
        await screen.press("q", "y")
        await screen.shows("You left the game.")
        await screen.press("q")
        assert await screen.closed() == ""


async def test_the_name_is_checked_and_remembered(launches):
    async with client() as screen:
        await screen.press("n", "ctrl-u", "enter")
        assert "at least one visible character" in screen.text
        await screen.type("Zoë 山")
        await screen.press("enter")
        assert load_settings(paths.home()).name == "Zoë 山" and "Zoë 山" in screen.text


async def test_a_typed_address_and_a_pin(launches):
    async with running_host(pin="1234") as host, client() as screen:
        await screen.press("a", "@", "enter")
        assert "not an address" in screen.text
        await screen.press("backspace", f"\x1b[200~{LOOPBACK}:{host.port}\x1b[201~", "enter")
        await screen.shows("Type the table's PIN.")
        await screen.press("9", "enter")
        await screen.shows("That PIN was wrong.")
        await screen.press(*"1234", "enter")
        await screen.shows("Ann you")


async def test_a_machines_name_can_be_pasted_at_home(launches, machines):
    machines["annas-laptop"] = LOOPBACK
    async with running_host() as host, client() as screen:
        await screen.press("query", "enter")
        await screen.shows('No machine or nearby game is called "query"')
        await screen.press(f"unoflip join annas-laptop：{host.port}", "enter")
        await screen.shows("Ann you")


async def test_a_failure_ends_a_game_that_a_command_asked_for():
    async with running_host(pin="1") as host, client("join", f"{LOOPBACK}:{host.port}") as screen:
        await screen.shows("Type the table's PIN.")
        await screen.press("escape")
        with pytest.raises(UnoflipError, match="private"):
            await screen.closed()


async def test_join_waits_for_its_game_to_appear():
    title = unique_title()
    async with client("join", title) as screen:
        await screen.until(lambda: screen.clock.pending)
        await screen.wait(5)
        assert "unoflip doctor" in screen.text and "Host a table" not in screen.text
        async with running_host(title=title):
            await screen.shows("Ann you")


async def test_hosting_with_a_choice_of_bots_rules_and_pin(launches):
    async with client() as screen:
        await screen.press("h")
        assert "accept connections" in screen.text
        await screen.press("down", "right", "right", "down", "right", "down", "right")
        await screen.press("down", "left")
        await screen.click("PIN")
        await screen.press("7", "enter", "s")
        await screen.shows("The host would start here.")
    [(hosting, applicant)] = launches
    assert (hosting.bots, hosting.bot_level, hosting.rules) == (2, "hard", PRESETS["party"])
    assert applicant.pin == "7" and not hosting.solo and hosting.pace == 0.4


async def test_two_enters_start_a_solo_game_and_a_saved_game_resumes(launches):
    async with client(size=(80, 60)) as screen:
        await screen.press("enter", "enter")
        await screen.shows("The host would start here.")
        await screen.shows("Sunday")
        await screen.click("Sunday")
        await screen.until(lambda: len(launches) == 2)
    assert (launches[0][0].solo, launches[0][0].bots) == (True, 3)
    assert launches[1][0] == Hosting(resume="abc")


def test_the_first_screen_needs_no_slow_import():
    code = "import sys, unoflip_client.screens.app; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "unoflip_client.screens.pages.outside.home" in modules
    slow = {"unoflip_protocol", "unoflip_client.connection.session", "filelock", "rich", "zeroconf"}
    assert not slow & set(modules)


@pytest.mark.parametrize(
    ("keys", "name"), [([*"Zoë", "enter"], "Zoë"), (["enter"], "Ann"), (["escape"], None)]
)
async def test_the_first_launch_asks_for_a_name(launches, keys, name):
    plan = Plan("home", Applicant("Ann", bind=LOOPBACK), ask_name=True)
    async with terminal(partial(follow, plan, own_profile())) as screen:
        assert "Welcome to UNO Flip" in screen.text
        await screen.press(*keys)
        await screen.shows("New to UNO Flip?")
        await screen.press("n")
        await screen.shows("Play against bots")
        assert (name or "Ann") in screen.text
    assert (load_settings(paths.home()).name if has_saved_name(paths.home()) else None) == name


async def test_history_statistics_and_replays_open_from_home(launches):
    async with client() as screen:
        await screen.press("r")
        await screen.shows("Your history is empty")
        with open_history(paths.home()) as history:
            history.add_round("game", "The den", 0, RoundRecord(1, 2, 0, played_badly()))
        await screen.press("r")
        await screen.shows("The den")
        await screen.press("s")
        assert "Against Bo" in screen.text and "Challenges" in screen.text
        await screen.press("escape", "down", "enter")
        assert "Round 2 · Move 0 of" in screen.text and "from Ann's seat" in screen.text
        await screen.press("q", "escape")
        assert "Play against bots" in screen.text


async def test_a_long_history_shows_its_progress_and_every_match(launches, home, monkeypatch):
    monkeypatch.setattr(reading, "LONG_COUNT", 1)
    fill_history(home, 60, match_rounds=1)
    may_count = threading.Event()
    play_back = statistics.play_back
    monkeypatch.setattr(
        statistics, "play_back", lambda record: may_count.wait(60) and play_back(record)
    )
    async with client() as screen:
        await screen.press("r")
        await screen.shows("up to date: 0% done")
        await screen.press("escape")
        assert "up to date" not in screen.text
        may_count.set()
        await screen.press("r")
        await screen.shows("Statistics")
        dates = [f"{ended(match):%d %b %H:%M}" for match in read_overview(home, print).newest()]

        def selected():
            return next(line for line in screen.lines if "►" in line and "Kitchen" in line)

        await screen.press("up")
        assert dates[-1] in selected() and dates[-2] in screen.text
        await screen.press("down", *["down"] * 40)
        assert dates[39] in selected() and dates[40] in screen.text


async def test_the_rule_editor_speaks_plain_words(launches):
    async with client() as screen:
        await screen.press("p", "o")
        assert "Play in pairs" in screen.text and "Bluffing" not in screen.text
        await screen.press("down")
        assert "Partners: you and the player opposite win together" in screen.text
        await screen.press("m")
        assert "any card that fits" in screen.text
        assert "guilt" not in screen.text and "…" not in "".join(screen.lines[1:-1])


@pytest.mark.parametrize("first_launch", [False, True])
async def test_the_lesson_opens_from_home_and_leads_back(launches, first_launch):
    plan = Plan("home", Applicant("Ann", bind=LOOPBACK), ask_name=first_launch)
    async with terminal(partial(follow, plan, own_profile())) as screen:
        if first_launch:
            await screen.press("enter")
        await screen.shows("Learn to play")
        await screen.press("y" if first_launch else "l")
        await screen.shows("Step 1 of")
        await screen.press("q", "y")
        await screen.shows("You left the lesson.")
        assert "Play against bots" in screen.text


async def test_a_first_host_is_offered_no_lesson(launches):
    plan = Plan("host", Applicant("Ann", bind=LOOPBACK), ask_name=True)
    async with terminal(partial(follow, plan, own_profile())) as screen:
        await screen.press("enter")
        with pytest.raises(UnoflipError, match="would start here"):
            await screen.closed()
