"""A round in a small window: the essentials are always in view, and everything takes a click."""

import re
from random import Random

import pytest

from tests.support.clients.staged import NAMES, crowded, staged
from tests.support.clients.terminal import terminal
from tests.support.positions import play, position
from tests.support.records import played_badly
from unoflip_client.model.chat import READY_LINES
from unoflip_client.model.learning.replay import Replay
from unoflip_client.screens.drawing.cards import KINDS, color_label
from unoflip_client.screens.pages.outside.replay import watch
from unoflip_client.screens.toolkit.footer import labelled
from unoflip_net.engine.cards import COLORS, KIND_OF, spoken
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS
from unoflip_protocol.messages.requests import Chat
from unoflip_protocol.messages.updates import Said

SIZES = [(40, 20), (40, 30), (60, 20), (80, 16)]
MARKS = "♥|●|♣|■|♪|♠|☼|♦|ANY|WILD"


def assert_essentials(screen, view):
    text, frame = screen.text, screen.shell._frame
    prompt_end = frame.notice_end
    above, hand = "\n".join(screen.lines[:prompt_end]), "\n".join(screen.lines[prompt_end:])
    for seat, held in enumerate(view.seats):
        if seat != view.seat:
            mark = "►" if seat == view.turn else " "
            name = NAMES[seat]
            has_numeral = f"{mark}{name}" in above and re.search("cards? ", above)
            assert f" {held.count} {mark}{name}" in above or has_numeral, text
    assert KINDS[KIND_OF[view.top]].short in above or spoken(view.top).upper() in above, text
    assert color_label(view.color) in above, text
    assert re.search("► ► ►|order ► ►" if view.clockwise else "counter-|order ◄ ◄", above), text
    assert " ▼ " in hand or " ▲ " in hand or len(re.findall(MARKS, hand)) >= len(view.hand), text


async def assert_every_key_in_reach(screen):
    keys = labelled(screen.shell.pages[-1].keys())
    hidden = [key for key in keys if f"{key.cap} {key.label}" not in screen.text]
    if hidden:
        await screen.click(". more")
        offered = [item.label.lower() for item in screen.shell.pages[-1]._choices.items()]
        assert all(any(key.label.lower() in label for label in offered) for key in hidden)
        await screen.click(" x ")


def penalty(players):
    hands = ["wild_draw_two, red 1, red 2", *["blue 1, blue 2"] * (players - 2)]
    rules = {"wild_draw_two": "challenge", "stacking": True}
    return position("red 3", [*hands, "wild_draw_two, red 5, red 6"], turn=players - 1, **rules)


@pytest.mark.parametrize("players", [2, 4, 10])
async def test_random_play_keeps_the_essentials_in_view(players):
    rng = Random(players)
    game = Round.deal(PRESETS["party"], players, 0, rng)
    async with staged(game) as screen:
        for side in (0, 1):
            game.state.side = side
            game.state.color = COLORS[("light", "dark")[side]][0]
            for size in [*SIZES, (79, 23), (47, 26)]:
                await screen.resize(*size)
                screen.host.apply(game.turn, game.legal_actions(game.turn)[-1])
                await screen.wait(11)
                assert_essentials(screen, game.view(0))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("players", [2, 10])
async def test_no_question_hint_or_news_covers_the_essentials(size, players):
    game = penalty(players)
    async with staged(game, size=size, room={"hints": True}) as screen:
        screen.host.apply(game.turn, play(game, "wild_draw_two", "green"))
        await screen.wait(1)
        assert all(word in screen.text for word in ("Accept", "Challenge", "Stack"))
        assert_essentials(screen, game.view(0))
        await assert_every_key_in_reach(screen)
        await screen.click("Stack")
        assert all(color_label(color) in screen.text for color in COLORS["light"])
        assert_essentials(screen, game.view(0))
        await screen.click("Esc cancel")
        await screen.click("Challenge")
        await screen.shows("It was a bluff.")
        assert_essentials(screen, game.view(0))
        await screen.click("Enter close")
        await screen.press("h")
        screen.host.hear(Said(None, "Cy is back.", prominent=True))
        await screen.shows("Cy is back.")
        assert "Hint:" in screen.text
        assert_essentials(screen, game.view(0))


@pytest.mark.parametrize("size", SIZES)
async def test_a_swap_offers_all_nine_opponents(size):
    game = position("red 3", ["red 7, red 1, red 2", *["blue 1, blue 2"] * 9], seven_swap=True)
    async with staged(game, size=size) as screen:
        await screen.press("7")
        assert_essentials(screen, game.view(0))
        await screen.click("9 Jo")
        assert screen.host.moves[0].target == 9


@pytest.mark.parametrize("size", SIZES)
async def test_a_spectator_sees_every_seat(size):
    game = crowded(7)
    async with staged(game, seat=None, watch=True, size=size) as screen:
        assert_essentials(screen, game.view(None))


@pytest.mark.parametrize("size", [*SIZES, (80, 24)])
async def test_a_large_hand_scrolls_by_clicks(size):
    async with staged(crowded(93), size=size) as screen:
        assert "ANY" not in screen.text  # the wilds come last
        for _ in range(4):
            if " ▼ " in screen.text:
                await screen.click(" ▼ ")
        await screen.click(" W  ")
        assert "Which colour?" in screen.text
        await screen.click("Esc cancel")
        await screen.click(" ▲ ")
        assert " ▼ " in screen.text


@pytest.mark.parametrize("size", SIZES)
async def test_each_dialog_opens_scrolls_and_closes_by_clicks(size):
    async with staged(crowded(7), size=size, room={"owner": 0}) as screen:
        for key, heading in [
            ("b", "other hands"),
            ("l", "happened"),
            ("?", "How to"),
            ("m", "Menu"),
        ]:
            await screen.press(key)
            assert heading in screen.text
            await assert_every_key_in_reach(screen)
            if key == "b":
                assert "The draw pile" not in screen.text or size == (40, 30)
                for _ in range(4):
                    if " ▼ " in screen.text:
                        await screen.click(" ▼ ")
                assert "The draw pile" in screen.text
            await screen.click(" x ")
            assert len(screen.shell.pages) == 1


async def test_a_ready_made_line_takes_three_clicks():
    async with staged(crowded(7), size=(40, 20)) as screen:
        for button in ("t chat", "ready-made", READY_LINES[0]):
            await screen.click(button)
        assert screen.host.requests == [Chat("Nice one!")] and "Enter play" in screen.text


@pytest.mark.parametrize("size", SIZES)
async def test_a_replay_steps_both_ways_by_clicks(size):
    replay = Replay({1: played_badly()}, 1, 0)
    async with terminal(lambda shell: watch(replay, shell), size) as screen:
        for button in ("→ step", "→ step", "←→ step"):
            await screen.click(button)
        assert "Move 1 of" in screen.text and "q close" in screen.text
        assert all(player.name in screen.text for player in replay.players[1:])
        await assert_every_key_in_reach(screen)


async def test_a_window_that_is_too_small_says_whose_turn_it_is():
    game = position("red 3", ["red 5, red 1, red 2", "blue 1"])
    async with staged(game, size=(30, 6)) as screen:
        assert "Your turn" in screen.text and "Press p for plain mode." in screen.text
        screen.host.apply(0, play(game, "red 5"))
        await screen.shows("It is Bo's turn.")


async def test_a_guest_keeps_their_code_and_the_time_left_in_view():
    async with staged(crowded(7), size=(40, 20)) as screen:
        screen.shell.pages[0]._game.situation.code = "DBTXTAS3"
        screen.host.show_table(stage_left=1185)
        await screen.shows("19:45 left")
        assert "DBTX-TAS3" in screen.lines[0]


async def test_a_short_log_shows_the_start_of_an_entry_and_not_what_a_banner_says():
    async with staged(position("red 3", ["red 5", "blue 1"]), size=(40, 20)) as screen:
        assert "You: 0 pts" in screen.text
        screen.host.hear(Said(None, "First words. " + "More words. " * 9))
        await screen.shows("First words.")
        screen.host.hear(Said(None, "Said once.", prominent=True))
        await screen.resize(40, 30)
        assert screen.text.count("Said once.") == 1
        await screen.wait(11)
        assert screen.text.count("Said once.") == 1


async def test_typing_in_a_window_that_is_too_small_stays_chat():
    async with staged(position("red 3", ["red 5, red 1, red 2", "blue 1"])) as screen:
        await screen.press("t", "hi ")
        await screen.resize(40, 14)
        await screen.press(*"stop", "enter", "escape")
        await screen.wait(1)
        await screen.type("please", gap=0.1)
        await screen.wait(1)
        assert screen.host.requests == [Chat("hi stop")] and "please" in screen.text
