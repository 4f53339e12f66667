"""Where things stand and which way they point, read from a canvas with no terminal."""

import re
from random import Random

import pytest
from msgspec.structs import replace

from tests.support.positions import play, position
from unoflip_client.model.recent import Recent
from unoflip_client.screens.drawing.animations import FLIGHT_SECONDS, Animation
from unoflip_client.screens.drawing.cards import draw_chips
from unoflip_client.screens.drawing.log import Log
from unoflip_client.screens.drawing.results.score_sheet import ScoreSheet
from unoflip_client.screens.drawing.table import draw_table
from unoflip_client.screens.toolkit.canvas import Canvas, Frame, cell
from unoflip_client.screens.toolkit.theme import ColorDepth, theme_for
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import STANDARD
from unoflip_protocol.messages.updates import Player, SheetLine, Standing, TableUpdate

THEME = theme_for("light", ColorDepth.DEPTH_24_BIT)
HANDS = ["red reverse, red 1, red 2", "green 2", "yellow 9", "blue 4"]


def blank(width=120, height=40, now=0):
    rows = [[cell(" ", "")] * width for _ in range(height)]
    return Canvas(Frame(rows, now, False, "utf-8"), THEME)


def lines_of(area):
    rows = area.frame.rows[area.y : area.y + area.height]
    return ["".join(each.char for each in row[area.x : area.x + area.width]) for row in rows]


def update_of(game, seat=0, events=()):
    players = [Player(number, f"P{number}", 0, "here") for number in range(len(game.state.hands))]
    return TableUpdate(1, 1, 0, "playing", players, game.view(seat), tuple(events))


def places_of(update, canvas=None):
    return draw_table(canvas or blank(), update, Log(), Recent())


@pytest.mark.parametrize("players", range(3, 11))
def test_the_seats_run_clockwise_from_the_viewer(players):
    """Up the left side, along the far side, and down the right side."""
    viewer = 2
    places = places_of(update_of(Round.deal(STANDARD, players, 0, Random(0)), viewer))
    felt = places.felt

    def distance_round_the_table(seat):
        plate = places.plates[seat]
        if plate.y < felt.y:
            return 1, plate.x
        return (0, -plate.y) if plate.x < felt.x else (2, plate.y)

    in_order_of_play = [(viewer + step) % players for step in range(1, players)]
    others = [seat for seat in range(players) if seat != viewer]
    assert sorted(others, key=distance_round_the_table) == in_order_of_play
    assert all(f"P{seat}" in lines_of(plate)[0] for seat, plate in places.plates.items())


@pytest.mark.parametrize(
    ("card", "left", "right"), [("red 1", "▲", "▼"), ("red reverse", "▼", "▲")]
)
def test_the_side_arrows_and_the_next_mark_follow_the_direction(card, left, right):
    game = position("red 3", HANDS)
    game.apply(0, play(game, card))
    places = places_of(update_of(game))
    rim = lines_of(places.felt)
    assert {row[0] for row in rim} & set("▲▼") == {left}
    assert {row[-1] for row in rim} & set("▲▼") == {right}
    marked = [seat for seat, plate in places.plates.items() if "next" in lines_of(plate)[0]]
    assert marked == [2]  # after seat 1 one way round, and after seat 3 the other


def test_a_played_card_flies_from_its_seat_to_the_discards():
    game = position("red 3", ["red 1, red 2", "red 7, red 8", "yellow 9", "blue 4"], turn=1)
    update = update_of(game, events=game.apply(1, play(game, "red 7")))
    places, columns = places_of(update), []
    for age in (0, 0.99 * FLIGHT_SECONDS):
        Animation(update, None, began=0).draw(canvas := blank(now=age), places)
        columns += [line.index("♥7") for line in lines_of(canvas) if "♥7" in line]
    ends = places.plates[1].box.centre[0], places.piles.discard.box.centre[0]
    assert columns == pytest.approx(ends, abs=1)


def test_cards_that_dont_fit_are_counted():
    draw_chips(canvas := blank(12, 1), [f"red {number}" for number in range(1, 9)], muted=False)
    assert lines_of(canvas)[0].split() == ["♥1", "♥2", "♥3", "…5"]


def test_a_bar_of_the_chart_is_as_tall_as_the_lead():
    sheet = [SheetLine(1, [0, 1], [20, 0], [20, 0]), SheetLine(2, [0, 1], [60, 0], [80, 0])]
    standings = [Standing(0, "P0", 80, 1), Standing(1, "P1", 0, 2)]
    update = replace(update_of(position("red 3", HANDS[:2])), sheet=sheet, standings=standings)
    drawn = ScoreSheet(update, 80)
    drawn.draw(canvas := blank(drawn.width, drawn.height + 5), back=0)
    starts = [found.start() for line in lines_of(canvas) for found in re.finditer("████", line)]
    assert [starts.count(column) for column in sorted(set(starts))] == [1, 4]


def test_the_log_colours_a_name_as_a_player_and_a_colour_as_a_colour():
    game = position("red 3", ["blue 5", "red 7, red 8"], turn=1)
    update = update_of(game, events=game.apply(1, play(game, "red 7")))
    update.players[1].name = "red"
    (log := Log()).tell(update)
    [spans] = log.lines(blank())
    styles = [style for text, style in spans if text == "red"]
    assert styles == [THEME.player[1], f"{THEME.ink['red']} bold"]
