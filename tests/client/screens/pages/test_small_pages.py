"""Every page but a round's table, and its dialogs, in small windows and by clicks alone."""

import asyncio
import re
from functools import partial

import pytest

from tests.support.clients import scenes
from tests.support.clients.bare_window import bare_window, visiting
from tests.support.clients.scenes import ADDRESS, HOSTING, NAMES, host_of
from tests.support.clients.staged import StagedSession
from tests.support.histories import fill_history
from tests.support.hosts import until
from unoflip_client.model.lobby.advice import LONELY_SECONDS
from unoflip_client.model.lobby.match_length import OFFER
from unoflip_client.model.plan import FIREWALL, Applicant, Plan
from unoflip_client.screens import visiting as screens
from unoflip_client.screens.pages.outside.home import Home
from unoflip_client.screens.pages.outside.welcome import wants_lesson, welcome
from unoflip_client.screens.toolkit.dialogs import Form
from unoflip_client.screens.toolkit.footer import labelled
from unoflip_protocol.messages import requests as rq

SIZES = [(40, 20), (40, 30), (60, 20), (80, 16)]
COMMANDS = ["unoflip join", f"unoflip join {ADDRESS}", "ssh -p 47122 NAME@192.168.100.200"]

every_size = pytest.mark.parametrize("size", SIZES, ids=lambda size: "{}x{}".format(*size))
every_table = pytest.mark.parametrize(("players", "side"), [(2, 0), (4, 1), (10, 0)])


def words(*texts):
    """Texts as one line, so that a sentence can be found wherever it is wrapped."""
    return " ".join(re.sub("[│║▲▼]", " ", " ".join(texts)).split())


def assert_says(window, *sentences):
    for sentence in sentences:
        assert sentence in words(window.text), window.text


def assert_names(text, names):
    assert [name for name in names if name[:3] not in text] == [], text


def read_through(window):
    """All that clicks on the arrows bring into view. The way back must lead to the start."""
    down = window.pages("▼")
    if len(down) > 1 and window.shell.pages[1:] == []:
        assert window.pages("▲")[-1] == down[0]
    return words(*down)


def assert_keys_can_be_clicked(window):
    footer, keys = window.footer, labelled(window.shell.pages[-1].keys())
    hidden = [key for key in keys if f"{key.cap} {key.label}" not in footer]
    if hidden:
        assert window.try_click(". more", in_footer=True)
        listed = words(*window.pages()).lower()
        assert [key.label for key in hidden if key.label.lower() not in listed] == []
        window.click(" x ")


def assert_dialog_is_whole(window):
    """The dialog on top shows its text, every item and its keys, and closes by a click."""
    dialog = window.shell.pages[-1]
    assert dialog is not window.shell.pages[0], window.text
    assert_keys_can_be_clicked(window)
    text = window.text
    assert [word for word in getattr(dialog, "_text", "").split() if word not in text] == [], text
    if isinstance(dialog, Form):
        listed = words(*window.pages())
        for item in dialog._choices.items():
            assert all(word in listed for word in f"{item.label} {item.value}".split()), listed
    window.click(" x ")
    assert dialog not in window.shell.pages


def assert_dialogs_are_whole(window, *ways):
    """Each way to a dialog is a key's label, and then the items to click."""
    for label, *items in ways:
        window.click_key(label)
        for item in items:
            window.click(item)
        assert_dialog_is_whole(window)
        del window.shell.pages[1:]


# The lobby


@every_size
@pytest.mark.parametrize("players", [2, 4, 10])
async def test_the_hosting_players_lobby(size, players):
    async with visiting(size, host := host_of(players)) as window:
        scenes.lobby(host, **HOSTING)
        prompt = "Press Enter to start when everybody is here." if players == 2 else OFFER.screen
        assert_says(window, prompt, "<Dee> Hello")
        assert_names(window.text, host.names)
        assert_keys_can_be_clicked(window)
        lines = "\n".join(window.pages())
        assert [command for command in COMMANDS if command not in lines] == []
        assert "A 7 swaps hands" in lines and "Points that end the match: 150" in lines
        window.click_key("start")
        await until(lambda: host.requests == [rq.Start()])


@every_size
async def test_a_lobby_counts_those_whom_it_has_no_room_to_name(size):
    async with visiting(size, host := host_of(10)) as window:
        scenes.lobby(host)
        host.room.members[0].ready = True
        assert_says(window, "Waiting for 9 players.")
        assert "unoflip join" not in read_through(window)
        assert_keys_can_be_clicked(window)


@every_size
async def test_advice_for_a_lonely_lobby_leaves_the_commands_in_view(size):
    host = StagedSession(None, names=["Ann"], started_host=True)
    async with visiting(size, host) as window:
        host.show_room(**HOSTING)
        window.clock.advance(LONELY_SECONDS + 1)
        assert_says(window, FIREWALL, *COMMANDS)
        assert "Can nobody join?" in read_through(window)


@every_size
async def test_the_lobbys_dialogs(size):
    async with visiting(size, host := host_of(10)) as window:
        scenes.lobby(host, **HOSTING)
        keys = ["add bot", "kick", "rules", "ssh", "name", "log", "menu", "help", "quit"]
        in_menu = ["The bots' speed", "Invite", "Pass the table"]
        assert_dialogs_are_whole(
            window,
            *([key] for key in keys),
            *(["menu", item] for item in in_menu),
            ["kick", "Josephine"],
            ["rules", "Number of rounds"],
        )
        window.click_key("menu"), window.click("Move my seat")
        await until(lambda: "ABCD2345" in window.text)
        assert_dialog_is_whole(window)


@every_size
async def test_no_command_of_an_invitation_is_broken(size):
    async with visiting(size, host := host_of(2)) as window:
        scenes.lobby(host, **HOSTING | {"owner": 1, "founder": 1})
        window.click_key("invite")
        assert [command for command in COMMANDS if command not in window.text] == []
        assert_dialog_is_whole(window)


@every_size
async def test_every_rule_is_explained_in_full(size):
    async with visiting(size, host := host_of(2)) as window:
        scenes.lobby(host, **HOSTING)
        window.click_key("rules")
        choices = window.shell.pages[-1]._choices
        for _ in choices.items():
            text = window.text
            assert all(word in text for word in choices.current.note.split()), text
            window.shell.scroll(1)


# The scores and the ending


@every_size
@every_table
async def test_the_scores(size, players, side):
    async with visiting(size, host := host_of(players)) as window:
        scenes.scores(host, side)
        assert_says(
            window, "You win round 1!", "Press Enter when you are ready for the next round."
        )
        assert_keys_can_be_clicked(window)
        text, held = read_through(window), host.game.state.held_points()
        assert_names(text, host.names)
        assert all(f" {points} " in text for points in held) and f"{sum(held)}." in text
        window.click_key("next round")
        await until(lambda: host.requests == [rq.Ready()])


async def test_the_scores_spell_cards_out_as_far_as_there_is_room():
    async with visiting((200, 50), host := host_of(4)) as window:
        scenes.scores(host, side=1)
        assert "☼ orange skip everyone (30)" in window.text
        window.size = 80, 16
        assert "☼All (30)" in window.text


@every_size
async def test_the_dialogs_of_whoever_runs_a_match(size):
    async with visiting(size, host := host_of(10)) as window:
        scenes.scores(host, paused="waiting")
        host.show_room(**HOSTING)
        assert_says(window, "You can go on without them.")
        in_menu = ["Hand a seat", "Remove somebody", "End the match", "Invite"]
        assert_dialogs_are_whole(window, ["menu"], *(["menu", item] for item in in_menu))


@every_size
@every_table
async def test_the_ending(size, players, side):
    async with visiting(size, host := host_of(players)) as window:
        scenes.ending(host, side)
        assert_says(window, "the match!", f"{host.names[-1]} wants a rematch.")
        assert_keys_can_be_clicked(window)
        text = read_through(window)
        assert_names(text, host.names)
        assert "You exposed 2 bluffs." in text
        for _ in range(scenes.ROUNDS):
            window.try_click("←", in_footer=True)
            text += read_through(window)
        assert all(f"+{101 + number}" in text for number in range(scenes.ROUNDS))
        window.click_key("last hands")
        assert "went out" in read_through(window)
        assert_keys_can_be_clicked(window)
        window.click_key("rematch")
        await until(lambda: host.requests == [rq.Ready()])


# Tournaments


def read_every_list(window):
    """All that the tournament's page shows, list by list and page by page."""
    texts = []
    for _ in range(3):
        assert_keys_can_be_clicked(window)
        texts += window.pages("▼")  # of two lists side by side, the right-hand one
        texts += window.pages("↓", in_footer=True)
        window.try_click("Tab", in_footer=True)
    return words(*texts)


@every_size
async def test_checking_in(size):
    async with visiting(size, host := host_of(4)) as window:
        scenes.tournament(host, "lobby")
        assert_says(window, "You are checked in. Your table will appear here by itself.")
        text = read_every_list(window)
        assert_names(text, NAMES)
        assert "Entrant 19" in text and "Latecomer A" in text and "Latecomer L" in text


@every_size
@pytest.mark.parametrize(("table_size", "knockout"), [(4, False), (10, False), (10, True)])
async def test_the_standings_and_every_seat_of_every_table(size, table_size, knockout):
    async with visiting(size, host := host_of(4)) as window:
        scenes.tournament(host, table_size=table_size, knockout=knockout)
        assert_says(window, "has finished: stage 2 of 4.", "place 1 of 20", "points.", "10:00")
        text = read_every_list(window)
        assert all(f" {200 - place} " in text for place in range(20))
        for name in ("Ann", "Dee", "Fay", "Gus", "Hal", "Ivy"):
            assert f"{name} 7 120" in text
        if not window.try_click("7 120"):
            window.click("►"), window.click("7 120")
        await until(lambda: host.requests and isinstance(host.requests[0], rq.Watch))


@every_size
async def test_a_projector_shows_everything_by_itself(size):
    async with visiting(size, host := host_of(4, watch=True)) as window:
        scenes.tournament(host)
        assert [command for command in COMMANDS if command not in window.text] == []
        text = ""
        for _ in range(24):
            text += window.text
            window.clock.advance(8)
        assert all(f" {200 - place} " in text for place in range(20))
        assert all(f"Table {number}" in text for number in range(1, 6))


# Outside a game


async def show_home(window):
    window.shell.show(Home(window.shell, Plan("home", Applicant("Ann")), window.profile))
    await asyncio.Future()  # it looks for no games


@every_size
async def test_the_home_screen_and_its_forms(size):
    async with bare_window(size, show_home) as window:
        window.clock.advance(10)
        assert_says(window, "U N O F L I P", "Nearby games", "Your name", "run `unoflip doctor`.")
        assert_keys_can_be_clicked(window)
        for items in (
            ["Play against bots"],
            ["Play against bots", "All the rules"],
            ["Host a table"],
            ["Host a table", "Title"],
            ["Host a table", "PIN"],
            ["Join by address"],
            ["Your name"],
        ):
            for item in items:
                window.click(item)
            assert_dialog_is_whole(window)
            del window.shell.pages[1:]
        assert_dialogs_are_whole(window, ["how to play"])
        window.click("Host a table")
        assert all(word in window.text for word in FIREWALL.split())


@every_size
async def test_the_history(size, home):
    fill_history(home, 14, match_rounds=1)
    async with bare_window(size, show_home) as window:
        window.click("History and replays")
        await until(lambda: "Statistics" in window.text)
        window.click("Statistics")
        assert "Against Di" in read_through(window)
        assert_dialog_is_whole(window)
        down, up = words(*window.pages("▼")), window.pages("▲")
        assert len(set(re.findall(r"\d\d:\d\d", down))) == 14 and "Statistics" in up[-1]
        assert_dialog_is_whole(window)


@every_size
async def test_the_questions_at_the_first_launch(size):
    async def first_launch(window):
        await welcome(window.shell, window.profile, Applicant("Ann"))
        await wants_lesson(window.shell)
        await asyncio.Future()

    async with bare_window(size, first_launch) as window:
        assert_dialog_is_whole(window)
        await until(lambda: "Yes, teach me" in window.text)
        assert_dialog_is_whole(window)


@every_size
async def test_the_lessons_last_page(size):
    def learn(window):
        return screens.learn(window.shell, window.profile, Applicant("Ann"), "")

    async with bare_window(size, learn) as window:
        game = window.shell.pages[0]._game
        lesson = game.client.lesson
        await until(lambda: game.situation.table)
        while not lesson.is_over:
            if lesson.others_are_due:
                window.clock.advance(screens.LESSON_PACE)
                await asyncio.sleep(0)
            else:
                await game.visit.send(rq.Move(1, game.table.prompt, lesson.coaching.move))
        assert_says(window, lesson.coaching.text, "Press Enter to finish the lesson.")
        assert_keys_can_be_clicked(window)
        assert_names(read_through(window), ["Ann", "Bo ", "Cy "])
        window.click_key("finish")
        assert game.menu.quitting.done()


# Other sizes


@pytest.mark.parametrize(
    ("scene", "prompt"),
    [
        (partial(scenes.lobby, **HOSTING), OFFER.screen),
        (scenes.scores, "Press Enter when you are ready for the next round."),
        (scenes.ending, "Gus wins the match! Josephine wants a rematch."),
        (partial(scenes.tournament, knockout=True), "You are in place 1 of 20, with 200 points."),
    ],
    ids=["lobby", "scores", "ending", "tournament"],
)
async def test_sizes_in_between_and_below_keep_the_prompt(scene, prompt):
    async with visiting((30, 10), host := host_of(10)) as window:
        scene(host)
        assert_says(window, prompt, "too small")
        sizes = [(width, height) for width in (41, 52, 67, 79) for height in (20, 23, 24, 45)]
        for window.size in [*sizes, (80, 17), (80, 23), (200, 16)]:
            text = words(window.text)
            assert all(word in text for word in prompt.split()), window.text
