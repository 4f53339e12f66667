"""Playing under the later house rules, in both front ends."""

import pytest

from tests.support.clients.front_ends import Plain
from tests.support.clients.staged import StagedSession, staged
from tests.support.positions import counts, play, position


def fives(hand="red 5, blue 5, green 1, green 2", **options):
    return StagedSession(position("red 3", [hand, "green 2, green 3"], same_number=True, **options))


async def test_one_card_of_a_pair_is_played_with_no_question(front_end):
    async with front_end(host := fives()) as player:
        assert "several" in player.text
        await player.do("play red 5")
        assert [move.more for move in host.moves] == [False] and host.game.turn == 1


async def test_two_cards_go_in_one_turn(front_end):
    async with front_end(host := fives()) as player:
        await player.do("play both fives")
        assert [move.more for move in host.moves] == [True, False]
        assert (host.game.state.top, host.game.turn) == ("blue 5", 1)


async def test_the_call_goes_with_the_card_that_leaves_one(front_end):
    async with front_end(host := fives("red 5, blue 5, green 1")) as player:
        await player.do("play both fives and call")
        assert host.game.state.called_uno == {0}


async def test_several_lasts_for_the_turn_until_it_is_pressed_again():
    async with staged(host=fives("red 5, green 5, green 5, blue 5, red 1, red 1")) as screen:
        await screen.click("several")
        await screen.press("5", "5", "enter", "a", "enter")
        assert [move.more for move in screen.host.moves] == [True, True, False]
        screen.host.apply(1, screen.host.game.legal_actions(1)[0])
        await screen.drawn()
        assert "just one" not in screen.footer


async def test_a_hint_to_play_several_is_followed_by_enter():
    host = fives()
    async with staged(host=host, room={"hints": True}) as screen:
        await screen.press("h")
        assert "play red 5, then another 5" in screen.text and "2 cards in this one" in screen.text
        await screen.press("enter", "enter")
        assert counts(host.game) == [2, 2]


async def test_only_the_last_seven_asks_for_a_target():
    hands = ["red 7, blue 7, green 1, green 2", "green 2", "green 3, green 4"]
    host = StagedSession(position("red 3", hands, same_number=True, seven_swap=True))
    async with staged(host=host) as screen:
        await screen.press("a", "7", "7")
        assert "Swap hands with whom?" in screen.text
        await screen.press("1")
        assert counts(host.game) == [1, 2, 2]


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("r5 g1", "Only cards of one number"),
        ("r5 y5", "You lack a yellow 5"),
        ("r5 r5", "You lack a red 5"),
        ("r5 b5 please", "doesn't go with blue 5"),
        ("b5 r5", "doesn't fit"),
    ],
)
async def test_a_slip_in_a_line_of_cards_plays_none_of_them(line, answer):
    async with Plain.open(host := fives()) as player:
        assert answer in await player.type(line) and not host.moves


async def test_a_line_of_sevens_waits_for_its_target_and_asks_nothing_in_between():
    hands = ["red 7, blue 7, green 1, green 2", "green 2", "green 3, green 4"]
    host = StagedSession(position("red 3", hands, same_number=True, seven_swap=True))
    async with Plain.open(host) as player:
        for line in ("r7 b7", "r7 b7 Zed"):
            assert "Bo or Cy" in await player.type(line) and not host.moves
        assert "Now play" not in await player.type("r7 b7 bo")
        assert counts(host.game) == [1, 2, 2]


@pytest.mark.parametrize(
    ("top", "hand"), [("teal 3", "teal skip_everyone, teal reverse"), ("blue 3", "blue skip, wild")]
)
async def test_a_hint_promises_nothing_of_a_last_card_that_is_no_number(top, hand):
    game = position(top, [hand, "wild, wild", "wild"], number_finish=True)
    async with Plain.open(StagedSession(game), hints=True) as player:
        hint = await player.type("hint")
        assert "Hint: play" in hint and "card that fits" not in hint and "saves" not in hint


async def test_a_last_card_that_is_no_number_is_explained(front_end):
    host = StagedSession(position("red 3", ["red skip", "green 2"], number_finish=True))
    async with front_end(host, hints=True) as player:
        assert "your last card must be a number, so draw" in player.text
        await player.do("ask for a hint")
        assert "Hint: draw. Your last card must be a number" in player.text


@pytest.mark.parametrize("penalty", [0, 1])
async def test_nobody_is_nagged_to_call_where_it_costs_nothing(front_end, penalty):
    host = StagedSession(position("red 3", ["red 5, blue 1", "green 2"], uno_penalty=penalty))
    async with front_end(host) as player:
        assert ("call UNO" in player.text) == bool(penalty)


async def test_the_risk_of_a_wild_draw_color_names_its_limit():
    hands = ["pink 9", "wild_draw_color, pink 1, pink 2"]
    game = position("teal 3", hands, turn=1, draw_color_limit=4)
    async with Plain.open(host := StagedSession(game)) as player:
        host.apply(1, play(game, "wild_draw_color", "orange"))
        assert "You draw until orange or a wild (4 at most)" in player.text
