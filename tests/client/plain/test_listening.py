"""What makes the plain game easy to follow by ear, and to learn from."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.support.clients.front_ends import Plain
from tests.support.clients.staged import StagedSession
from tests.support.hosts import LOOPBACK
from tests.support.positions import play, position
from tests.support.records import played_badly
from unoflip_client.commands.player import own_profile
from unoflip_client.history.database import open_history
from unoflip_client.model.learning.autoplay import AUTOPLAY_SECONDS
from unoflip_client.model.plan import Applicant, Plan
from unoflip_client.plain.app import follow
from unoflip_client.plain.console import Console
from unoflip_net.config.settings import has_saved_name, load_settings
from unoflip_net.storage import paths
from unoflip_protocol.messages.updates import RoundRecord, Said

MANY = "red 2, green 2, green 4, green 5, green 6, green 7"


@asynccontextmanager
async def playing(*hands, **options):
    host = StagedSession(position("red 3", list(hands), **options))
    async with Plain.open(host) as ann:
        yield ann, host


async def at_home(*lines, interactive=True, **plan):
    said = []
    console = Console(said.append, interactive=interactive)
    for line in (*lines, None):
        console.feed(line)
    async with asyncio.timeout(60):
        await follow(Plan("home", Applicant("Ann", bind=LOOPBACK), **plan), own_profile(), console)
    return "\n".join(said)


async def test_repeat_says_the_last_answer_again_and_keeps_a_question_open():
    async with playing("wild, red 1, blue 5", MANY) as (ann, host):
        question = await ann.type("wild")
        assert await ann.type("repeat") == await ann.type("repeat") == question
        await ann.type("blue")
        assert host.game.state.color == "blue"


async def test_the_log_has_moves_and_chat():
    async with playing("red 1, red 4, blue 5, blue 6", MANY) as (ann, host):
        assert await ann.type("log") == "Nothing has happened yet."
        await ann.type("r1")
        host.hear(Said("Bo", "hello"))
        assert await ann.type("log") == "You play red 1.\n<Bo> hello"
        assert await ann.type("log 1") == "<Bo> hello"
        assert "number of moves" in await ann.type("log 0")


async def test_brief_reads_the_hand_only_when_it_is_new():
    async with playing("red 1, red 4, blue 5, blue 6, blue 7", f"red flip, {MANY}") as (ann, host):
        await ann.type("brief", "r1")
        host.apply(1, play(host.game, "red 2"))
        turn = await ann.type("repeat")
        assert "You can play: red 4." in turn and "Your hand" not in turn
        await ann.type("r4")
        host.apply(1, play(host.game, "red flip"))
        assert "Your hand (3)" in await ann.type("repeat")
    assert load_settings(paths.home()).brief


@pytest.mark.parametrize(
    ("mine", "third", "line"),
    [
        ("red 1", MANY, None),
        ("red 1", "blue 1, blue 2", "Cy has 2 cards."),
        ("red skip", "blue 1", "Bo (next) has 6 cards and Cy has 1 card."),
    ],
)
async def test_counts_are_told_when_they_matter(mine, third, line):
    async with playing(f"{mine}, blue 5, blue 6", MANY, third) as (ann, _):
        counts = [each for each in ann.text.splitlines() if each.startswith(("Bo ", "Cy "))]
        assert counts == ([line] if line else [])


@pytest.mark.parametrize(
    ("hand", "typed", "answer"),
    [
        ("red 5, red flip", "red five", "You play red 5."),
        ("blue flip, red flip", "flip", "You play red flip."),
        ("blue flip, red flip", "play FLIP", "You play red flip."),
        ("blue flip, red 1", "flip", "You have no flip that you can play now."),
        ("red 5, red skip", "skip", "you can play: red skip."),
        ("red 5, red flip", "hand red", "Your red cards (2): red 5, red flip."),
        ("red 5, wild", "hand wild", "Your wild cards (1): wild."),
        ("red 5, red 1", "hand green", "Your green cards (0): nothing."),
        ("red 5, red 1", "hint", "Hints are off among people"),
        ("red 5, red 1", "replay", "There is no round to replay"),
        ("red 5, red 1", "options", "is a bluff with: any card that fits. Type set draw_color_g"),
    ],
)
async def test_what_is_understood(hand, typed, answer):
    async with playing(f"{hand}, yellow 8, yellow 9", MANY) as (ann, _):
        assert answer in await ann.type(typed)


async def test_with_two_playable_flips_it_asks_which():
    host = StagedSession(position("red flip", ["red flip, blue flip, blue 1", MANY]))
    async with Plain.open(host) as ann:
        assert await ann.type("flip") == "Which one? Type red flip or blue flip."


async def test_a_hint_against_bots():
    async with playing("red 1, blue 5, blue 6", MANY) as (ann, host):
        host.show_table(players=host.players(Bo={"presence": "bot"}))
        assert (await ann.type("hint")).startswith("Hint: play red 1. Only this card fits")


@pytest.mark.parametrize("cure", [None, "uno", "auto_uno"])
async def test_the_uno_reminder_comes_a_lap_ahead_and_again_before_the_cards(cure):
    async with playing("red 1, red 4, blue 5", MANY) as (ann, host):
        assert "Type uno now" in await ann.type("r1")
        await ann.type(cure or "top")
        host.apply(1, play(host.game, "red 2"))
        before_the_cards = (await ann.type("repeat")).rpartition("Top card")[0]
        assert ("add uno to your play" in before_the_cards) == (cure is None)
        assert ("You call UNO!" in await ann.type("r4")) == (cure is not None)
    assert load_settings(paths.home()).auto_uno == (cure == "auto_uno")


async def test_the_last_round_is_stepped_through_until_the_game_goes_on():
    async with playing("red 1, blue 5, blue 6", MANY, turn=1) as (ann, host):
        host.hear(RoundRecord(1, 3, 0, played_badly()))
        assert "Round 3. You deal." in await ann.type("replay")
        assert (await ann.type("")).startswith("Move 1 of")
        await ann.type("auto")
        await ann.wait(AUTOPLAY_SECONDS)
        assert await ann.type("") == "Stopped at move 3."
        assert "The hard bot says: " in await ann.type("diff")
        assert await ann.type("quit") == "The replay is closed."
        assert "The replay is closed.\nScores:" in await ann.type("replay", "scores")
        await ann.type("replay")
        host.apply(1, play(host.game, "red 2"))
        assert await ann.type("hand") == "Your hand (3): red 1, blue 5, blue 6."


async def test_history_and_replays_at_home():
    assert "history is empty" in await at_home("history")
    with open_history(paths.home()) as history:
        for number in (1, 2):
            history.add_round("game", "Den", 0, RoundRecord(1, number, 0, played_badly(number)))
    steps = ("last", "next round", "seat bo", "open", "table", "nxet", "quit", "replay x")
    text = await at_home("history", "replay 1 1", *steps)
    for words in ("Match 1: Den", "Against Bo:", "Type next round", "Round 2.", "Cy holds"):
        assert words in text
    assert "Did you mean next?" in text and "replay 3 1" in text
    assert "the round" in await at_home("replay", interactive=False)


async def test_the_first_launch_asks_for_a_name():
    assert "You are" not in await at_home("quit", ask_name=True) and not has_saved_name(
        paths.home()
    )
    text = await at_home("x" * 25, "Zoë", "", ask_name=True)
    assert "at most 24" in text and "UNO Flip. You are Zoë." in text
    assert load_settings(paths.home()).name == "Zoë"
    assert "New to UNO Flip?" in text and "Step 1" not in text


async def test_the_lesson_opens_from_home_and_leads_back():
    leave = ("quit", "yes", "name Cy")
    for text in await at_home("learn", *leave), await at_home("", "yes", *leave, ask_name=True):
        assert "Step 1 of" in text and "You are Cy." in text.partition("You left the lesson.")[2]
