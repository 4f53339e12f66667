"""A page's taps, on a fake clock: frames change ten times a second, and taps come late."""

import asyncio
import json
from contextlib import asynccontextmanager
from functools import partial
from itertools import product

import msgspec
import pytest

from tests.support.clients.page import Shown
from tests.support.clients.staged import StagedSession, crowded
from tests.support.clients.terminal import FakeClock
from tests.support.positions import play, position
from unoflip_client.gateway.visits import guest_profile
from unoflip_client.gateway.web import messages
from unoflip_client.gateway.web.cells import grid_for
from unoflip_client.gateway.web.display import BrowserDisplay
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.screens.toolkit.too_small import is_too_small
from unoflip_client.screens.visiting import stay
from unoflip_client.visit import Visit
from unoflip_net.engine.actions import CATCH, CHALLENGE, DRAW, PASS, UNO
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Proposal, Said

# The space that the buttons leave on three phones.
SIZES = [(360, 532), (390, 556), (688, 340)]
UNO_PLACE, CATCH_PLACE = 5, 6


class AtOnce:
    """A redraw queue with nobody else in it."""

    def add(self, redraw, due):
        asyncio.get_running_loop().call_soon(redraw)


class Hand(Shown):
    """`aim` is a finger that comes down, and `lift` is when its tap reaches the gateway."""

    def __init__(self, host):
        super().__init__()
        self.host, self.clock, self.display = host, FakeClock(), BrowserDisplay(AtOnce())

    def receive(self, message):
        self.hear(json.loads(msgspec.json.encode(message)))

    async def settle(self):
        for _ in range(10):
            await asyncio.sleep(0)

    async def chatter(self, seconds):
        """Let time pass, with a new frame each tenth of a second."""
        for _ in range(round(seconds * 10)):
            self.clock.advance(0.1)
            self.host.hear(Said("Bo", f"It is {self.clock.now:.1f} now."))
            await self.settle()

    def aim(self, target, touch=True):
        sight = self.screen["frame"], 0.05
        if target in self.buttons:
            return messages.Press(*sight, self.buttons.index(target), touch)
        x, y = self.find(target) if isinstance(target, str) else target
        return messages.Tap(*sight, x + 0.5, y + 0.5, touch)

    async def lift(self, gesture):
        self.display.handle(gesture)
        await self.settle()

    async def tap(self, target, touch=True, after=1):
        self.clock.advance(after)
        gesture = self.aim(target, touch)
        gesture.seconds_shown = after
        await self.lift(gesture)


@asynccontextmanager
async def at_table(game, size=SIZES[1], touch=True, **room):
    hand = Hand(host := StagedSession(game))
    visit = Visit(guest_profile(), host, "person", hand.clock)
    shell = Shell(visit.profile.settings, hand.display, hand.clock)
    hand.display.attach(hand.receive, messages.Enter("", *size, touch))
    running = asyncio.create_task(shell.run(partial(stay, visit=visit)))
    try:
        await hand.settle()
        host.arrive(room)
        await hand.chatter(1)
        yield hand
    finally:
        shell.exit()
        await running


def my_turn(mine="blue 1, green 2, red 7", others="red 4, red 5, red 6", **options):
    return position("red 3", [mine, others, "blue 4, blue 5, red 3"], **options)


@pytest.mark.parametrize("size", SIZES)
async def test_the_first_tap_raises_a_card_and_the_second_plays_it(size):
    game = my_turn()
    red_7 = play(game, "red 7")
    async with at_table(game, size) as hand:
        assert "Tap a card to raise it" in hand.text and "Play" not in hand.buttons
        card = hand.bright_cards()[-1]
        await hand.tap(card)
        assert hand.host.moves == [] and "Tap it again" in hand.text and "Play" in hand.buttons
        await hand.tap(card)
        assert hand.host.moves == [red_7]


async def test_a_mouse_plays_a_card_at_once_and_so_do_keys():
    async with at_table(my_turn(), touch=False) as hand:
        x, y = hand.find("▲")
        await hand.tap((x, y - 2), touch=False)
        assert len(hand.host.moves) == 1
    async with at_table(my_turn(), touch=False) as hand:
        await hand.lift(messages.Keystroke(hand.screen["frame"], 1, "Enter"))
        assert len(hand.host.moves) == 1


@pytest.mark.parametrize("lateness", [0.1, 1, 30])
async def test_no_tap_is_lost_to_frames_that_came_after_it(lateness):
    game = my_turn("blue 1, green 2, wild")
    wild = play(game, "wild", "green")
    async with at_table(game) as hand:
        for target in (hand.bright_cards()[-1], hand.bright_cards()[-1], "♣ GREEN"):
            gesture = hand.aim(target)
            await hand.chatter(lateness)
            assert hand.screen["frame"] > gesture.frame
            await hand.lift(gesture)
        assert hand.host.moves == [wild]


async def test_a_late_tap_finds_its_card_though_the_hand_has_shifted():
    game = position("red 3", ["red 1, blue 7, blue 8", "red draw_one, red 5, red 6"], turn=1)
    game.state.draw_pile.append(("red 2", "teal 1"))
    async with at_table(game) as hand:
        gesture = hand.aim(hand.bright_cards()[-1])
        hand.host.apply(1, play(game, "red draw_one"))
        await hand.chatter(1)
        await hand.lift(gesture)
        assert "Blue 8." in hand.text


@pytest.mark.parametrize("what", ["Draw", "Play", "card", "key"])
async def test_a_tap_for_an_earlier_prompt_makes_no_move(what):
    game = position("red 3", ["blue 1, green 2, red 2, red 7", "red 4, red 5, red 6"])
    async with at_table(game) as hand:
        card = hand.bright_cards()[-1]
        await hand.tap(card)
        gesture = messages.Keystroke(hand.screen["frame"], 5, "Enter")
        if what != "key":
            gesture = hand.aim(card if what == "card" else what)
            gesture.seconds_shown = 5
        hand.host.apply(0, play(game, "red 2"))  # as a stand-in might
        hand.host.apply(1, play(game, "red 4"))
        await hand.chatter(2)
        assert hand.is_my_turn and {"Draw", "Play"} <= set(hand.buttons)
        await hand.lift(gesture)
        assert hand.host.moves == []


async def test_a_tap_that_lands_as_a_new_prompt_appears_makes_no_move_however_late_it_arrives():
    game = my_turn(turn=2)
    async with at_table(game) as hand:
        hand.host.apply(2, play(game, "red 3"))
        await hand.settle()
        gesture = hand.aim("Draw")
        await hand.chatter(2)
        await hand.lift(gesture)
        assert hand.host.moves == []
        await hand.tap("Draw")
        assert hand.host.moves == [DRAW]


async def test_uno_a_catch_and_a_jump_in_outlast_a_prompt():
    forgetful = position(
        "red 3", ["blue 1, blue 2, blue 4", "red 4, red 5", "blue 5, blue 6"], turn=1
    )
    async with at_table(forgetful) as hand:
        gesture = hand.aim("Catch")
        hand.host.apply(1, play(forgetful, "red 4"))
        await hand.lift(gesture)
        assert hand.host.moves == [CATCH]
    mine = my_turn("blue 1, red 7")
    async with at_table(mine) as hand:
        gesture = hand.aim("UNO")
        hand.host.apply(0, play(mine, "red 7"))
        await hand.lift(gesture)
        assert hand.host.moves == [UNO]
    twin = my_turn("blue 1, blue 2, red 3", turn=1, jump_in=True)
    jump = play(twin, "red 3", seat=0)
    async with at_table(twin) as hand:
        gesture = hand.aim("Jump in")
        hand.host.apply(1, DRAW)
        hand.host.apply(1, PASS)
        await hand.lift(gesture)
        assert hand.host.moves == [jump]


async def test_a_late_yes_doesnt_answer_the_next_question():
    async with at_table(my_turn(), proposals=[Proposal(1, "pause", 0, 1)]) as hand:
        assert "Tap Yes or No" in hand.text
        gesture = hand.aim("Yes")
        hand.host.show_room(proposals=[Proposal(2, "seat", 0, 1, 2)])
        await hand.chatter(1)
        await hand.lift(gesture)
        assert hand.host.requests == []
        await hand.tap("Yes")
        assert hand.host.requests == [rq.Answer(2, True)]


async def test_the_second_half_of_a_double_tap_misses_what_the_first_put_in_its_way():
    async with at_table(my_turn(draw="red 9")) as hand:
        await hand.tap("Draw")
        await hand.tap("Pass", after=0.5)
        assert hand.host.moves == [DRAW]
        await hand.tap("Menu")
        await hand.tap("Back", after=0.2)
        await hand.tap(spot := hand.find("How to play"))
        await hand.tap(spot, after=0.2)
        await hand.tap("Close")
        await hand.tap("Pass")
        assert hand.host.moves == [DRAW, PASS]


async def test_a_yes_that_appears_under_a_finger_is_not_tapped():
    async with at_table(my_turn()) as hand:
        hand.host.show_room(proposals=[Proposal(2, "seat", 0, 1, 2)])
        await hand.settle()
        await hand.tap("Yes", after=0.1)
        assert hand.host.requests == []


async def test_a_swap_with_many_has_buttons_for_the_shortest_hands_and_no_key_is_named():
    hands = ["blue 1, blue 2, red 7", *["red 1, red 2"] * 7, "red 1"]
    async with at_table(position("red 3", hands, seven_swap=True)) as hand:
        for _ in range(2):
            await hand.tap(hand.bright_cards()[-1])
        assert hand.buttons[0] == "Ivy" and "1 Bo" not in hand.text
        await hand.tap("More")
        await hand.tap("Hal")
        assert hand.host.moves[0].target == 7


@pytest.mark.parametrize("size", SIZES)
async def test_a_button_keeps_its_place_and_uno_and_catch_are_always_there(size):
    game = position(
        "red 3",
        ["blue 1, red 7, wild", "wild_draw_two, blue 5, blue 6"],
        draw="red 9",
        wild_draw_two="challenge",
    )
    places = {}

    def note(hand):
        assert (hand.buttons[UNO_PLACE], hand.buttons[CATCH_PLACE]) == ("UNO", "Catch")
        for place, label in enumerate(hand.buttons):
            assert label is None or places.setdefault(label, place) == place

    async with at_table(game, size) as hand:
        for target in (hand.bright_cards()[-1], "Play", "Cancel", "Draw", "Pass"):
            note(hand)
            await hand.tap(target)
            await hand.chatter(0.5)
        hand.host.apply(1, play(game, "wild_draw_two", "blue"))
        await hand.chatter(0.5)
        note(hand)
        await hand.tap("Challenge")
        assert hand.host.moves[-1] == CHALLENGE and "Accept" in places


async def test_more_has_the_keys_without_a_button_and_a_swipe_scrolls_only_a_list():
    async with at_table(crowded()) as hand:
        table = hand.rows
        await hand.lift(messages.Swipe(-1))
        assert hand.rows == table
        await hand.chatter(5)
        await hand.tap("More")
        await hand.tap("Log")
        log = hand.rows
        await hand.lift(messages.Swipe(-1))
        assert "What has happened" in hand.text and hand.rows != log


async def test_the_field_follows_the_page_and_is_emptied_by_sending():
    async with at_table(my_turn()) as hand:
        await hand.tap("Chat")
        revision = hand.screen["field"]["revision"]
        await hand.lift(messages.Edit(revision, "你好 👋"))
        assert hand.screen["field"]["revision"] == revision  # or typing would be disturbed
        await hand.tap("Send")
        await hand.lift(messages.Edit(revision, "你好 👋 and"))  # typed before the page was told
        assert hand.host.requests == [rq.Chat("你好 👋")]
        assert hand.screen["field"]["revision"] > revision and hand.screen["field"]["text"] == ""


async def test_every_row_is_as_wide_as_the_screen_whatever_is_said():
    async with at_table(my_turn()) as hand:
        hand.host.hear(Said("李雷", "👨‍👩‍👧 é 👍🏽 𝔘 ❤️ " * 5))
        await hand.settle()
        assert "👨‍👩‍👧" in hand.text and {len(row) for row in hand.cells} == {
            hand.screen["columns"]
        }


def test_no_page_is_too_small_for_the_screens():
    lengths = [1, 120, 320, 339, 391, 700, 1280, 3840, 100_000]
    assert not any(is_too_small(*grid_for(*size)) for size in product(lengths, lengths))
    assert [grid_for(*size) for size in SIZES] == [(40, 29), (40, 28), (80, 19)]
