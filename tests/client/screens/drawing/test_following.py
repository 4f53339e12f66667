"""Following the play without reading the log."""

import re

import pytest
from prompt_toolkit.output import ColorDepth

from tests.support.clients.staged import NAMES, crowded, staged
from tests.support.positions import play, position
from unoflip_client.screens.drawing.cards import numerals
from unoflip_net.config.settings import Settings
from unoflip_net.engine.actions import CHALLENGE, DRAW, PASS
from unoflip_net.engine.events import Played
from unoflip_protocol.messages.updates import MissedMove, Said

HANDS = [
    "red 5, blue 1, green skip",
    "red 7, green 2/teal 4, green 3/pink 1, green 4/orange flip",
    "red skip, yellow 9, yellow 8",
    "blue 4, blue 5, blue 6",
]


def under(screen, text, rows=1, width=20):
    """What stands below a text, from the same column on."""
    x, y = screen.find(text)
    return screen.lines[y + rows][x : x + width]


def hand_rows(screen):
    return range(screen.find("Your turn")[1] + 1, screen.screen.lines - 2)


async def test_ten_seats_keep_their_backs_and_last_moves_apart_from_the_next_name():
    game = crowded(7)
    async with staged(game) as screen:
        for seat in range(10):
            screen.host.apply(seat, DRAW)
            screen.host.apply(seat, PASS)
        await screen.drawn()
        shades = set()
        for name in NAMES[1:]:
            seat = re.search(rf" 6 (cards )? {name}", screen.text)[0]
            assert "0 pts" in under(screen, seat, 0, 25) or "next" in under(screen, seat, 0, 25)
            assert re.match(" [♪♠☼♦W]{6} .*drew 1", under(screen, seat, 1, 25))
            assert not under(screen, seat, 2).strip()
            shades.add(screen.cell(seat).bg)
        assert len(shades) == 9


async def test_a_move_stays_at_its_seat_and_a_missed_one_is_there_too():
    game = position("red 3", HANDS, turn=1)
    async with staged(game) as screen:
        screen.host.apply(1, play(game, "red 7"))
        screen.host.apply(2, play(game, "red skip"))
        await screen.drawn()
        assert "played  ♥ red 7" in under(screen, "3 cards  Bo")
        assert "skipped" in under(screen, "3 cards  Dee")
        screen.host.welcome()
        screen.host.show_table(missed=[MissedMove((Played(3, "wild", "red"),), "wild")])
        await screen.press("right")
        assert "wild  → ♥ red" in under(screen, "3 cards  Dee")


async def test_the_table_and_its_cards_grow_with_the_window():
    game = position("red 3", HANDS, turn=1)
    async with staged(game) as screen:
        screen.host.apply(1, play(game, "red 7"))
        screen.host.show_table()
        sizes = []
        for size in ((80, 24), (120, 40), (200, 55)):
            await screen.resize(*size)
            rim = re.search("╔═+ ►.*╗", screen.text)[0]
            tops = [len(top) for top in re.findall("┌─+┐", screen.text)]
            sizes.append((len(rim), max(tops), tops[-1]))
            assert all(back in screen.text for back in ("♪", "♠", "Flp"))  # Bo's fan
        assert all(small < large for small, large in zip(*sizes[1:], strict=True))
        assert all(small <= large for small, large in zip(*sizes[:2], strict=True))
        assert re.search("┌───│7 .*\n.*│3  │", screen.text)  # the card that it covers
        assert [under(screen, " Bo   ", y, 6).strip() for y in (3, 4, 5)] == numerals("3")


@pytest.mark.parametrize("seat", [0, 1])
async def test_a_single_opponent_holds_a_fan_in_the_smallest_window(seat):
    async with staged(position("red 3", [HANDS[1], HANDS[1]]), seat=seat) as screen:
        assert all(back in screen.text for back in ("♪", "♠", "Flp"))


async def test_a_closed_fan_tells_pink_from_purple_without_colour():
    backs = ", ".join(["red 1/pink 2"] * 4 + ["red 1/purple 2"] * 4)
    game = position("red 3", [HANDS[0], backs, HANDS[2]])
    async with staged(game, depth=ColorDepth.DEPTH_1_BIT) as screen:
        assert "└♪└♪└♪└♪└♦└♦└♦└♦" in screen.text


async def test_a_player_has_one_colour_at_the_seat_in_the_log_and_in_chat():
    game = position("red 3", HANDS, turn=1)
    async with staged(game, size=(140, 30)) as screen:
        screen.host.apply(1, play(game, "red 7"))
        screen.host.apply(2, play(game, "red skip"))
        screen.host.hear(Said("Bo", "<Cy> is red"))
        await screen.drawn()
        assert screen.cell("Bo   ").fg == screen.cell("Bo plays").fg == screen.cell("<Bo>").bg
        assert screen.cell("Cy   ").fg == screen.cell("Cy plays").fg != screen.cell("Bo plays").fg
        assert screen.cell("Cy> is").fg == screen.cell("is red").fg  # nobody types a colour


@pytest.mark.parametrize("cards", [10, 13, 15])
async def test_a_routine_hand_keeps_its_numerals_and_a_gap_after_each_card(cards):
    game = position("red 3", [", ".join(["red 8"] * cards), "red 1"])
    async with staged(game, size=(79, 24), unused_columns=1) as screen:
        y = hand_rows(screen)[1]
        assert screen.lines[y].count(numerals("8")[0]) == cards
        paper, row = screen.cell("LIGHT SIDE").bg, screen.screen.buffer[y]
        shape = "".join(" " if row[x].bg == paper else "#" for x in range(79))
        assert len(shape.split()) == cards


@pytest.mark.parametrize(("cards", "mark"), [(4, "new"), (30, "•")])
async def test_the_cards_just_drawn_are_marked_until_the_next_play(cards, mark):
    hands = [", ".join(["green 1"] * cards), "wild_draw_two, green 2, green 3"]
    game = position("red 3", hands, draw="yellow 4, blue 5", turn=1)
    async with staged(game) as screen:
        screen.host.apply(1, play(game, "wild_draw_two", "green"))
        screen.host.apply(1, play(game, "green 2", uno=True))
        await screen.drawn()
        assert "".join(screen.lines[y] for y in hand_rows(screen)).count(mark) == 2
        await screen.press("enter")
        assert mark not in screen.text


async def test_when_nothing_fits_enter_draws_wherever_the_cursor_was():
    game = position("red 3", ["blue 1, blue 2", "red 7, red 8, red 9"], "red 1/teal 6", turn=1)
    async with staged(game) as screen:
        await screen.press("right")
        screen.host.apply(1, play(game, "red 7"))
        await screen.shows("► DRAW")
        assert "the other side of its top card is teal 6" in screen.text
        await screen.press("enter")
        assert screen.host.moves == [DRAW]


def hit_by_a_wild(held):
    hands = ["teal 1, teal 2", f"wild_draw_color, pink 4, {held}, purple 8", "pink 1, pink 2"]
    game = position("teal 3", hands, draw="orange 5", turn=1)
    game.state.step = -1
    game.apply(1, play(game, "wild_draw_color", "orange"))
    return game


@pytest.mark.parametrize(
    "options", [{}, {"size": (140, 36)}, {"depth": ColorDepth.DEPTH_1_BIT, "encoding": "ascii"}]
)
async def test_a_challenge_shows_the_hand_and_points_at_the_deciding_card_once(options):
    async with staged(hit_by_a_wild("teal 6"), **options) as screen:
        await screen.press("x")
        y = screen.find("Bo held another card playable on teal 3: teal 6.")[1]
        cards = screen.lines[screen.find("You challenge Bo.")[1] + 1 : y]
        assert re.findall("PINK|TEAL|PURPLE", "".join(cards)) == ["TEAL", "PINK", "PURPLE"]
        pointer = re.search(r"▲▲▲|\^\^\^", cards[-1]).start()
        assert any("TEAL" in line[pointer - 2 : pointer + 5] for line in cards)
        assert screen.text.count("It was a bluff.") == 1 and "shows the hand" not in screen.text
        await screen.press("enter")
        assert screen.host.moves == [CHALLENGE] and "close" not in screen.footer
        assert "Bo draws a card for the bluff." in screen.text  # in the log now


async def test_the_prompt_has_the_count_of_whoever_may_be_bluffing():
    async with staged(hit_by_a_wild("teal 6")) as screen:
        assert "Bo (3 cards) hit you with wild draw color" in screen.text


async def test_a_failed_challenge_is_told_step_by_step_with_its_whole_penalty():
    async with staged(hit_by_a_wild("pink 6"), settings=Settings()) as screen:
        await screen.press("x")
        assert "PURPLE" in screen.text and "Bo held" not in screen.text
        await screen.wait(0.7)
        assert "Bo held no other card" in screen.text and "no bluff" not in screen.text
        await screen.wait(0.7)
        assert "It was no bluff.  You draw 3 cards, 2 of them for the challenge." in screen.text
        assert "YOU +3!" in screen.text
        await screen.wait(10)
        assert "close" not in screen.footer and not screen.clock.pending


async def test_a_click_closes_a_challenge_and_misses_the_draw_pile_under_it():
    async with staged(hit_by_a_wild("teal 6")) as screen:
        await screen.press("x")
        await screen.press("\x1b[<0;28;6M")
        assert screen.host.moves == [CHALLENGE] and "close" not in screen.footer


async def test_the_others_see_the_verdict_but_no_hand():
    async with staged(hit_by_a_wild("teal 6"), seat=2) as screen:
        screen.host.apply(0, CHALLENGE)
        await screen.shows("Ann challenges Bo.")
        assert "It was a bluff." in screen.text and "teal 6" not in screen.text


async def test_tiles_leave_whole_lines_of_the_log():
    game = position("red 3", ["wild, red 1, red 2", *HANDS[1:3]])
    async with staged(game, size=(130, 40)) as screen:
        for number in range(9):
            screen.host.hear(Said(None, f"Notice {number} goes on for a while."))
        await screen.press("w")
        notices = [line.strip() for line in screen.lines if line.startswith(" No")]
        assert notices[-1].startswith("Notice 8") and all(n.endswith("while.") for n in notices)
