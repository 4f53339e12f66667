"""Typed moves, against positions that are set up by hand."""

import asyncio
import io

import pytest
from msgspec import structs

from tests.support.clients.staged import StagedSession
from tests.support.clients.terminal import FakeClock
from tests.support.clients.told import told
from tests.support.hosts import until
from tests.support.positions import counts, play, position
from unoflip_client.commands.player import own_profile
from unoflip_client.plain.announcer import Announcer
from unoflip_client.plain.commands.dispatch import Commands
from unoflip_client.plain.console import MAX_LINE, Console, read_lines
from unoflip_client.plain.typed import card_spellings, parse_play
from unoflip_client.visit import Visit
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import COLOR_OF, spoken
from unoflip_protocol.messages.updates import Reply


class Seat(StagedSession):
    """Seat 0 of a round in plain mode, with the engine in place of a host."""

    def __init__(self, game):
        super().__init__(game)
        self.lines = []
        console = Console(self.lines.append, interactive=True)
        self.visit = Visit(own_profile(), self, "person", FakeClock())
        announcer = Announcer(self.visit, console)
        self.commands = Commands(self.visit, console, announcer)
        self.visit.listeners.append(announcer.on_news)
        self.welcome()
        self.show_table()

    def show_table(self, events=(), **fields):
        self.hear(told(self.game, 0, events, **fields))

    async def type(self, *lines):
        """What is said in answer."""
        start = len(self.lines)
        for line in lines:
            await self.commands.obey(line)
        return "\n".join(self.lines[start:])


async def test_a_catch_does_not_wait_behind_a_move_that_the_host_holds():
    game = position("red 3", ["red 1, red 2, red 4", "green 2"])
    game.state.exposed = 1
    ann, sent = Seat(game), {}
    ann.send = lambda move: sent.setdefault(move.action.do, asyncio.Future())
    typing = asyncio.create_task(ann.type("r1", "catch"))
    await until(lambda: "catch" in sent)
    sent["play"].set_result(Reply(1, "stale", "Too late."))
    sent["catch"].set_result(Reply(2))
    assert await typing == "Too late."


async def test_a_call_typed_after_a_held_play_is_made_once_the_card_is_down():
    game = position("red 3", ["red 1, red 2", "green 2"])
    game.state.exposed = 1
    ann, held = Seat(game), asyncio.Future()
    ann.send = lambda _: held
    await ann.type("r1")
    del ann.send
    typing = asyncio.create_task(ann.type("uno"))
    await asyncio.sleep(0)
    ann.show_table(game.apply(0, Action("play", play(game, "red 1").card)))
    held.set_result(Reply(1))
    assert "You call UNO!" in await typing


async def test_the_stand_ins_turn_asks_nothing_until_the_player_is_back():
    game = position(
        "red 3",
        ["red draw_one, red 2, red 4", "red draw_one, green 2, green 3"],
        turn=1,
        stacking=True,
    )
    ann = Seat(game)
    away = [
        structs.replace(player, presence="stand_in") for player in ann.visit.situation.table.players
    ]
    ann.lines.clear()
    ann.show_table(game.apply(1, play(game, "red draw_one")), players=away)
    assert "The stand-in takes your turn." in ann.lines and "accept" not in " ".join(ann.lines)
    ann.show_table(players=away, round=2)
    ann.show_table(paused="owner", round=2)
    assert "accept" not in " ".join(ann.lines)
    ann.show_table(round=2)
    assert "You can play: red draw one." in ann.lines and "accept" in ann.lines[-1]


def test_no_spelling_means_two_cards():
    meanings = {}
    for spelling, *meaning in card_spellings():
        assert meanings.setdefault(spelling, meaning) == meaning


def test_every_card_can_be_typed_as_it_is_read_out():
    for face in COLOR_OF:
        assert parse_play(spoken(face).upper()).face == face


@pytest.mark.parametrize(
    ("text", "face", "color"),
    [
        ("R7", "red 7", None),
        ("pi7", "pink 7", None),
        ("Pu 7", "purple 7", None),
        ("ts", "teal skip_everyone", None),
        ("o+5", "orange draw_five", None),
        ("green draw-one", "green draw_one", None),
        ("w b", "wild", "blue"),
        ("yellow wild", "wild", "yellow"),
        ("wild draw 2 red", "wild_draw_two", "red"),
        ("Wild Draw Colour teal", "wild_draw_color", "teal"),
    ],
)
def test_short_forms(text, face, color):
    typed = parse_play(text)
    assert (typed.face, typed.color, typed.rest) == (face, color, "")


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("b1", "it needs red or a 3"),
        ("r9", "You have no red 9"),
        ("p7", "pi for pink"),
        ("w2 red", "not allowed while you hold"),
        ("r7 Bo", "doesn't go with red 7"),
        ("pass", "Play a card or draw"),
        ("challenge", "Play a card or draw"),
        ("catch", "Nobody else has forgotten"),
        ("uno", "leaves you one card"),
        ("drwa", "Did you mean draw?"),
        ("play", "Name a card"),
        ("/", "no command"),
    ],
)
async def test_a_refusal_says_why_and_changes_nothing(line, answer):
    seat = Seat(position("red 3", ["red 7, blue 1, wild_draw_two", "green 2"]))
    assert answer in await seat.type(line)
    assert not seat.game.history


async def test_a_wild_asks_for_its_colour_and_can_be_cancelled():
    seat = Seat(position("red 3", ["wild, blue 1, blue 2", "green 2"]))
    assert "Which colour: red, yellow, green or blue?" in await seat.type("wild")
    await seat.type("cancel", "blue")
    assert not seat.game.history
    assert "You play wild, naming green." in await seat.type("wild", "teal", "G")


async def test_a_flip_onto_a_wild_takes_a_colour():
    seat = Seat(position("red 3/wild", ["red flip, blue 1, blue 2", "green 2"]))
    assert "Type pink, teal, orange or purple." in await seat.type("rf")
    assert "You name purple." in await seat.type("PU")


@pytest.mark.parametrize(
    ("lines", "called"),
    [(["r7"], False), (["uno", "r7"], True), (["r7 UNO!"], True), (["uno red 7"], True)],
)
async def test_uno_travels_with_the_card_only_when_asked(lines, called):
    seat = Seat(position("red 3", ["red 7, blue 1", "green 2"]))
    said = await seat.type(*lines)
    assert ("You call UNO!" in said, "You have not called UNO" in said) == (called, not called)
    if not called:
        assert "You call UNO!" in await seat.type("uno")


async def test_a_missed_call_is_pointed_out_and_caught():
    seat = Seat(game := position("red 3", ["blue 1", "red 7, green 2"], turn=1))
    seat.show_table(game.apply(1, play(game, "red 7")))
    assert "Bo has one card and has not called UNO: type catch." in seat.lines
    await seat.type("catch")
    assert counts(game) == [1, 3]


@pytest.mark.parametrize("lines", [["r7 cy young"], ["play red 7 C"], ["r7", "Cy"]])
async def test_a_seven_swaps_with_the_named_player(lines):
    seat = Seat(position("red 3", ["red 7, blue 1, blue 2", "green 2", "green 3"], seven_swap=True))
    assert "You swap hands with Cy Young." in await seat.type(*lines)


async def test_jumping_in_is_offered_and_taken():
    seat = Seat(position("red 3", ["red 3, blue 1, blue 2", "green 2"], turn=1, jump_in=True))
    assert "you can jump in with red 3" in seat.lines[-1]
    assert "You jump in with red 3." in await seat.type("r3")


@pytest.mark.parametrize(
    ("answer", "after"), [("accept", [5, 2]), ("challenge", [3, 4]), ("w2 g", [2, 2])]
)
async def test_a_draw_card_is_accepted_challenged_or_stacked(answer, after):
    hands = ["wild_draw_two, blue 1, blue 2", "wild_draw_two, red 1, red 2"]
    seat = Seat(game := position("red 3", hands, turn=1, preset="party"))
    seat.show_table(game.apply(1, play(game, "wild_draw_two", "blue")))
    assert (
        seat.lines[-1]
        == "Bo (2 cards) hit you with wild draw two: accept, challenge or stack another."
    )
    await seat.type(answer)
    assert counts(game) == after


async def test_drawing_until_a_card_fits_and_having_to_play_it():
    rules = {"draw_until_playable": True, "force_play": True}
    seat = Seat(position("red 3", ["red 9", "green 2"], draw="blue 1, red 9", **rules))
    assert "You drew red 9: you must play it." in await seat.type("draw")
    assert "must play" in await seat.type("pass")
    assert "You play red 9." in await seat.type("r9")


async def test_a_repeated_update_says_nothing_again():
    seat = Seat(position("red 3", ["red 7, blue 1", "green 2"]))
    before = list(seat.lines)
    seat.show_table()
    assert seat.lines == before


def test_any_bytes_become_lines_of_bounded_length():
    data = b"caf\xc3\xa9\n\xff\xfe\n" + b"x" * 100_000 + b"\nlast"
    lines = list(read_lines(io.BytesIO(data), "utf-8"))
    assert lines == ["café", "\ufffd\ufffd", "x" * MAX_LINE, "last"]


@pytest.mark.parametrize("line", ["catch you later", "r5 is my last", "draw your own conclusions"])
async def test_prose_makes_no_move(line):
    seat = Seat(position("red 3", ["red 5", "green 2"]))
    seat.game.state.exposed = 1
    seat.show_table()
    assert await seat.type(line) and not seat.moves
