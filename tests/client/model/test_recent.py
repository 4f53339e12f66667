"""Last moves, the cards just drawn, and the discards that were seen."""

from contextlib import closing

import pytest

from tests.support.clients.told import told
from tests.support.positions import play, position
from tests.support.rooms.world import World
from unoflip_client.model.recent import Recent
from unoflip_net.engine.actions import CATCH, CHALLENGE, DRAW, PASS, Action
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import TableUpdate

OTHERS = ["red 7, green 2, green 3", "red 8, yellow 8, yellow 9"]


class Following:
    def __init__(self, game, viewer=0):
        self.game, self.viewer, self.recent = game, viewer, Recent()
        self.tell()

    def tell(self, events=(), **fields):
        fields = {"moves": len(self.game.history)} | fields
        self.recent.follow(told(self.game, self.viewer, events, **fields))

    def make(self, action, seat=None):
        self.tell(self.game.apply(self.game.turn if seat is None else seat, action))

    def play(self, face, color=None, **options):
        self.make(play(self.game, face, color, **options))

    @property
    def moves(self):
        return {seat: move.text for seat, move in self.recent.moves.items()}

    @property
    def drawn(self):
        return sorted(map(self.game.view(self.viewer).face, self.recent.drawn))


def test_a_seat_keeps_its_last_move_until_its_next():
    table = Following(position("red 3", ["wild, red draw_one, red 1, red 2", *OTHERS]))
    table.play("wild", "red")
    table.play("red 7")
    table.make(DRAW)
    table.make(PASS)
    assert table.moves == {0: "played wild, naming red", 1: "played red 7", 2: "drew 1, passed"}
    table.play("red draw_one")
    assert table.moves == {0: "played red draw one", 1: "drew 1, skipped", 2: "drew 1, passed"}


def test_a_colour_named_after_a_flip_is_part_of_that_move():
    table = Following(position("red 3/wild", ["red flip, red 1, red 2", *OTHERS]))
    table.play("red flip")
    table.make(Action("color", color="teal"))
    assert table.moves == {0: "played red flip, naming teal"}


@pytest.mark.parametrize(
    ("held", "moves"),
    [
        ("red 1", {0: "bluffed, drew 2", 1: "challenged"}),
        ("blue 1", {0: "played wild draw two, naming blue", 1: "challenged, drew 4, skipped"}),
    ],
)
def test_a_challenge_leaves_its_whole_penalty_at_the_losers_seat(held, moves):
    hands = [f"wild_draw_two, {held}, blue 2", *OTHERS]
    table = Following(position("red 3", hands, preset="mattel"))
    table.play("wild_draw_two", "blue")
    table.make(CHALLENGE)
    assert table.moves == moves


def test_drawn_cards_stay_marked_through_a_flip_and_until_the_next_card():
    hands = ["red 1, red 2/teal 2", "red flip, red 5, red 6"]
    table = Following(position("red 3/teal 3", hands, draw="red 2/pink 4, blue 5/pink 5"))
    table.play("red 1")
    table.make(CATCH, seat=1)
    assert table.drawn == ["blue 5", "red 2"] and table.moves[0] == "caught, drew 2"
    table.play("red flip")
    assert table.drawn == ["pink 4", "pink 5"]
    table.play("teal 2")
    assert table.drawn == []


def test_a_hand_that_was_swapped_in_has_no_new_cards():
    table = Following(position("red 3", ["blue 1, blue 2", *OTHERS], seven_swap=True))
    table.make(DRAW)
    table.make(PASS)
    table.play("red 7", target=0)
    assert table.drawn == []


def test_the_discards_are_those_seen_since_the_last_flip():
    table = Following(position("red 3/teal 3", ["red 1, red flip, red 2", OTHERS[0]]))
    table.play("red 1")
    table.play("red 7")
    assert table.recent.discards == ["red 3", "red 1", "red 7"]
    table.play("red flip")
    assert table.recent.discards == ["teal 3"]


@pytest.mark.parametrize("change", [{"round": 2}, {"table": 2}, {"moves": 9}])
def test_nothing_is_kept_across_a_deal_or_moves_that_were_never_told(change):
    table = Following(position("red 3", ["blue 1, blue 2", *OTHERS]))
    table.make(DRAW)
    table.tell()
    assert table.moves and table.drawn
    table.tell(**change)
    assert not table.moves and not table.drawn


def test_whoever_comes_back_knows_the_same_as_whoever_stayed(tmp_path):
    with closing(World(tmp_path, start_at=2, pace=1, rules={"hand_size": 10})) as world:
        ann, bo = world.join("Ann"), world.join("Bo")
        before = bo.table
        bo.drop()
        world.play_until(lambda: ann.table.moves >= 8, [ann])
        bo.hello(seen=rq.Seen(before.table, before.prompt, before.moves))
        stayed, back = Recent(), Recent()
        for recent, player in ((stayed, ann), (back, bo)):
            for update in player.heard(TableUpdate):
                recent.follow(update)
    assert len(back.moves) == 2
    assert (back.moves, back.discards) == (stayed.moves, stayed.discards)
