"""From keys and clicks to moves."""

import pytest

from tests.support.clients.staged import staged
from tests.support.positions import counts, play, position
from unoflip_client.model.news import StatusChanged
from unoflip_net.engine.actions import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO
from unoflip_protocol.messages.requests import Back, Chat
from unoflip_protocol.messages.updates import Said

OTHERS = ["green 2, green 3, red 9", "yellow 9, yellow 8, red 8"]


def at_table(hand, top="red 3", **options):
    return position(top, [hand, *OTHERS], **options)


@pytest.mark.parametrize(
    ("keys", "top"),
    [
        (["enter"], "red 5"),
        (["right", "enter"], "red skip"),
        (["tab", "tab", "enter"], "blue 3"),
        (["3"], "blue 3"),
        (["S"], "red skip"),
    ],
)
async def test_ways_to_play_a_card(keys, top):
    game = at_table("red 5, red skip, green 1, blue 3")
    async with staged(game) as screen:
        await screen.press(*keys)
        assert game.state.top == top


async def test_a_direct_key_that_fits_two_cards_only_chooses():
    game = at_table("red 5, green 3, blue 3")
    async with staged(game) as screen:
        await screen.press("3", "3")
        assert not screen.host.moves
        await screen.press("enter")
        assert game.state.top == "blue 3"


@pytest.mark.parametrize(
    ("target", "verb"), [("BLUE", "play"), ("░░░", "draw"), ("d draw", "draw")]
)
async def test_the_mouse_works_on_cards_the_pile_and_the_footer(target, verb):
    async with staged(at_table("red 5, green 1, blue 3")) as screen:
        await screen.click(target)
        assert [move.do for move in screen.host.moves] == [verb]


async def test_a_refused_card_says_why():
    async with staged(position("teal 7", ["pink 5, teal 1", "teal 2"])) as screen:
        await screen.press("5")
        assert "it needs teal or a 7" in screen.text and not screen.host.moves


async def test_the_selection_stays_put_when_cards_arrive():
    game = position(
        "red 3", ["green 1, blue 4, blue 7", "red draw_one, red 1, red 2"], "red 6", turn=1
    )
    async with staged(game) as screen:
        await screen.press("right", "right")
        assert "Blue 4." in screen.text
        screen.host.apply(1, play(game, "red draw_one"))
        await screen.shows("4 cards")
        assert "Blue 4." in screen.text


async def test_a_wild_asks_for_a_colour_and_can_be_cancelled():
    game = at_table("wild, blue 1, blue 2, green 1")
    async with staged(game) as screen:
        await screen.press("enter")
        assert "Which colour?" in screen.text and "► ■ BLUE ◄" in screen.text
        await screen.press("escape")
        assert "Which colour?" not in screen.text and not screen.host.moves
        await screen.press("enter", "left", "enter")
        assert game.state.color == "green"


async def test_a_wild_that_a_flip_turns_up_is_named():
    game = at_table("red flip, red 1, red 2", top="red 3/wild")
    async with staged(game) as screen:
        await screen.press("f")
        assert "Name a colour." in screen.text and "cancel" not in screen.footer
        assert "/ chat" in screen.footer  # because t is teal now
        await screen.click("TEAL")
        assert game.state.color == "teal"


@pytest.mark.parametrize(("key", "move"), [("enter", "play"), ("d", "pass")])
async def test_a_drawn_card_that_fits_is_played_or_kept(key, move):
    async with staged(at_table("blue 1, blue 2", draw="red 7")) as screen:
        await screen.press("enter")
        assert "You drew red 7" in screen.text
        await screen.press(key)
        assert [move.do for move in screen.host.moves] == ["draw", move]


async def test_a_useless_drawn_card_is_shown_and_then_passed_even_after_a_pause():
    async with staged(at_table("blue 1, blue 2", draw="green 7")) as screen:
        await screen.press("d")
        assert "You drew green 7" in screen.text
        screen.host.show_table(paused="owner")
        await screen.wait(5)
        assert screen.host.moves == [DRAW]
        screen.host.show_table()
        await screen.wait(1)
        assert screen.host.moves == [DRAW, PASS]


async def test_a_challenge_states_its_risks_ignores_an_early_key_and_explains_the_verdict():
    hands = ["blue 1, blue 2", "wild_draw_two, red 1, red 2"]
    game = position("red 3", hands, turn=1, wild_draw_two="challenge")
    async with staged(game) as screen:
        await screen.wait(5)
        screen.host.apply(1, play(game, "wild_draw_two", "green"))
        await screen.send("\r")
        assert not screen.host.moves
        assert "You draw 2 and lose your turn." in screen.text
        assert "If Bo held a card in red" in screen.text
        await screen.press("x")
        assert screen.host.moves == [CHALLENGE] and "It was a bluff" in screen.text
        assert "Bo held a card in red: red 1." in screen.text


async def test_stacking_is_offered_and_otherwise_the_penalty_is_taken():
    hands = ["blue draw_one, blue 2, blue 3", "red draw_one, green draw_one, red 1, red 2"]
    game = position("red 3", hands, turn=1, stacking=True)
    async with staged(game) as screen:
        screen.host.apply(1, play(game, "red draw_one"))
        await screen.shows("Stack ■ blue")
        await screen.press("enter")
        screen.host.apply(1, play(game, "green draw_one"))
        await screen.shows("nothing to stack, so you draw 3")
        await screen.wait(1)
        assert screen.host.moves[-1] == ACCEPT and counts(game) == [5, 2]


async def test_a_seven_asks_whom_to_swap_with():
    game = at_table("red 7, blue 1, blue 2", seven_swap=True)
    async with staged(game) as screen:
        await screen.press("7")
        assert "Swap hands with whom?" in screen.text
        await screen.press("2")
        assert counts(game) == [3, 3, 2]


async def test_jumping_in_and_losing_the_race():
    game = at_table("red 3, blue 1, blue 2", turn=1, jump_in=True)
    async with staged(game) as screen:
        assert "j jump in" in screen.footer
        screen.host.refusal = "Somebody was quicker."
        await screen.press("j")
        await screen.shows("Somebody was quicker.")
        screen.host.refusal = None
        await screen.press("j")
        assert counts(game) == [2, 3, 3]


@pytest.mark.parametrize("keys", [["u", "enter"], ["u", "u", "enter"]])
async def test_the_uno_call_travels_with_the_card(keys):
    async with staged(at_table("red 5, blue 1")) as screen:
        assert "Press u to call UNO" in screen.text
        await screen.press(*keys)
        assert [(move.do, move.uno) for move in screen.host.moves] == [("play", True)]


async def test_a_forgotten_call_is_not_made_for_the_player_but_can_be_late():
    game = at_table("red 5, blue 1")
    async with staged(game) as screen:
        await screen.press("enter")
        assert game.state.exposed == 0 and "You didn't call UNO!" in screen.text
        await screen.press("u")
        assert screen.host.moves[-1] == UNO and 0 in game.state.called_uno


async def test_a_call_while_the_card_is_on_its_way_counts():
    game = at_table("red 5, blue 1")
    async with staged(game) as screen:
        await screen.press("\r\ru")
        await screen.shows("You call UNO!")
        assert [move.do for move in screen.host.moves] == ["play", "uno"]


async def test_a_catch_is_offered_once_the_host_would_take_it():
    game = position("red 3", ["blue 1, blue 2, blue 4", "red 1, red 2"], turn=1)
    async with staged(game) as screen:
        screen.host.apply(1, play(game, "red 1"), catch_in=1)
        await screen.drawn()
        assert "catch" not in screen.footer
        await screen.wait(1)
        assert "c catch" in screen.footer
        await screen.press("c")
        assert screen.host.moves == [CATCH]


async def test_half_typed_chat_survives_updates_and_plays_nothing():
    game = at_table("red 5, blue 1, blue 2")
    async with staged(game) as screen:
        await screen.press("t")
        await screen.type("5 d q 你")
        screen.host.hear(Said("Bo", "hurry"))
        screen.host.show_table()
        await screen.resize(100, 30)
        await screen.press("escape", "t", "backspace", "!", "enter")
        assert screen.host.requests == [Chat("5 d q !")]


async def test_chat_that_is_refused_is_kept():
    async with staged(at_table("red 5")) as screen:
        screen.host.refusal = "Slow down."
        await screen.press("t", "h", "i", "enter")
        await screen.shows("Slow down.")
        await screen.press("t")
        assert "Say: hi" in screen.text


async def test_any_key_takes_the_seat_back_from_the_stand_in_and_does_nothing_else():
    async with staged(at_table("red 5, blue 1, blue 2")) as screen:
        screen.host.show_table(players=screen.host.players(Ann={"presence": "stand_in"}))
        await screen.shows("A stand-in is playing your cards")
        await screen.press("enter")
        assert screen.host.requests == [Back()]


async def test_a_lost_connection_is_shown_until_it_is_back():
    async with staged(at_table("red 5")) as screen:
        screen.host.hear(StatusChanged("reconnecting", "Lost. Trying again..."))
        await screen.drawn()
        assert "Trying again" in screen.lines[0]
        screen.host.welcome()
        await screen.press("enter")
        screen.host.show_table()
        await screen.drawn()
        assert "Trying again" not in screen.lines[0] and "Your turn" in screen.text
