import pytest

from tests.support.positions import play, position
from unoflip_host.table.move_log import CATCH_GRACE_SECONDS, HOLD_SECONDS
from unoflip_net.engine.actions import CATCH, DRAW, UNO, Action
from unoflip_net.engine.events import Caught
from unoflip_protocol.limits import MAX_UPDATE_ITEMS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import RoundRecord, TableUpdate

HANDS = ["red 1, blue 1", "red 2, blue 2, blue 4", "red 1, blue 5, blue 6"]


@pytest.fixture
def seated(new_world):
    def seat(game, bots=0, **config):
        world = new_world(rules=game.state.rules, **config)
        players = [world.found("Ann")]
        players += [world.join(name) for name in ["Bo", "Cy"][: len(game.state.hands) - 1 - bots]]
        for _ in range(bots):
            players[0].ask(rq.AddBot("normal"))
        players[0].ask(rq.Start())
        world.stack(game)
        return world, *players

    return seat


def test_illegal_stale_and_out_of_turn_moves_get_a_reason_and_change_nothing(seated):
    game = position("red 3", HANDS)
    _, ann, bo, _ = seated(game)
    table, updates = ann.table, len(bo.heard(TableUpdate))
    assert ann.move(play(game, "blue 1")).error == "no_match"
    assert ann.move(Action("play", 999)).error == "no_such_card"
    assert bo.move(DRAW).error == "not_your_turn"
    assert ann.ask(rq.Move(table.table, table.prompt + 1, DRAW)).error == "stale"
    assert ann.ask(rq.Move(table.table + 1, table.prompt, DRAW)).error == "stale"
    assert (len(bo.heard(TableUpdate)), game.history) == (updates, [])
    assert not ann.ask(rq.Move(table.table, table.prompt, DRAW)).error
    assert ann.ask(rq.Move(table.table, table.prompt, DRAW)).error == "stale"


def test_an_early_catch_is_refused_so_that_a_late_call_wins(seated):
    game = position("red 3", HANDS)
    world, ann, bo, cy = seated(game)
    ann.move(play(game, "red 1"))
    seen = bo.table
    world.wait(CATCH_GRACE_SECONDS - 0.01)
    assert cy.move(CATCH).error == "too_early"
    assert not ann.move(UNO).error
    assert not bo.ask(rq.Move(seen.table, seen.prompt, DRAW)).error


def test_a_quick_move_is_held_so_that_a_catch_can_land_first(seated):
    game = position("red 3", HANDS)
    world, ann, bo, cy = seated(game)
    ann.move(play(game, "red 1"))
    quick = rq.Move(bo.table.table, bo.table.prompt, play(game, "red 2"))
    assert bo.ask(quick) is None
    world.wait(CATCH_GRACE_SECONDS)
    assert not cy.move(CATCH).error
    world.wait(0)
    assert not bo.reply_to(quick).error
    assert [seat.count for seat in cy.table.view.seats] == [3, 2, 3]


def test_a_held_move_goes_through_when_nobody_catches(seated):
    game = position("red 3", HANDS)
    world, ann, bo, cy = seated(game)
    ann.move(play(game, "red 1"))
    bo.move(DRAW)
    world.wait(HOLD_SECONDS - 0.01)
    assert cy.table.view.exposed == 0
    world.wait(0.02)
    assert (cy.table.view.exposed, cy.table.view.phase) == (None, "drawn")


def test_bots_catch_with_a_human_delay_even_at_pace_zero(seated):
    game = position("red 3", HANDS)
    world, ann = seated(game, bots=2)
    ann.move(play(game, "red 1"))
    start = world.now
    world.play_until(
        lambda: any(isinstance(e, Caught) for u in ann.heard(TableUpdate) for e in u.events)
    )
    assert CATCH_GRACE_SECONDS + 0.25 < world.now - start < HOLD_SECONDS


@pytest.mark.parametrize("jumper_first", [True, False])
def test_the_loser_of_a_jump_in_race_is_told_and_loses_nothing(seated, jumper_first):
    game = position("red 1", ["red 4, blue 1, blue 3", *HANDS[1:]], jump_in=True)
    _, ann, _, cy = seated(game)
    seen = ann.table
    race = [(ann, play(game, "red 4")), (cy, play(game, "red 1", seat=2))]
    (winner, first), (loser, second) = race[::-1] if jumper_first else race
    assert not winner.ask(rq.Move(seen.table, seen.prompt, first)).error
    assert loser.ask(rq.Move(seen.table, seen.prompt, second)).error == "stale"
    assert len(loser.table.view.hand) == 3


def test_a_jump_in_lasts_as_long_as_its_discard(seated):
    game = position("red 1", ["blue 3", *HANDS[1:]], jump_in=True)
    _, ann, _, cy = seated(game)
    seen = cy.table
    ann.move(), ann.move()
    assert not cy.ask(rq.Move(seen.table, seen.prompt, seen.view.actions[0])).error


@pytest.mark.parametrize(
    ("top", "card", "color", "default"),
    [
        ("red 3", "red 5", None, ["draw", "pass"]),
        ("red 3/wild", "red flip", None, ["color"]),
        ("red 3", "wild_draw_two", "red", ["accept"]),
    ],
)
def test_the_clock_covers_every_prompt(seated, top, card, color, default):
    game = position(top, [f"{card}, blue 1, blue 2", *HANDS[1:]], preset="mattel")
    world, ann, *_ = seated(game, turn_time=10)
    ann.move(play(game, card, color))
    assert ann.table.seconds_left == 10
    world.wait(10.01)
    assert [action.do for _, action, _ in game.history[1:]] == default


def test_repeated_time_outs_bring_in_the_stand_in_until_a_key_is_pressed(seated):
    world, ann, bo = seated(
        position("red 3", ["blue 1, blue 2", "green 1, green 2"]), turn_time=5, pace=1
    )
    world.play_until(lambda: bo.table.players[0].presence == "stand_in", [bo])
    assert world.now == pytest.approx(10)
    ann.ask(rq.Back())
    assert bo.table.players[0].presence == "here"


def test_a_restart_keeps_the_stand_in_of_somebody_who_timed_out(new_world):
    world = new_world(start_at=2, turn_time=5, pace=1)
    ann, bo = world.join("Ann"), world.join("Bo")
    world.play_until(lambda: ann.table.stood_in, [bo])
    world.restart()
    assert bo.hello().table.players[0].presence == "stand_in" and not bo.table.paused
    assert ann.hello().table.stood_in  # her client reconnected, with nobody at the keys
    ann.ask(rq.Back())
    world.restart()
    assert bo.hello().table.players[0].presence == "away"


def test_a_pause_keeps_the_clocks_time(seated):
    game = position("red 3", HANDS)
    world, ann, bo, _ = seated(game, turn_time=10)
    world.wait(4)
    ann.ask(rq.Pause())
    world.wait(1000)
    assert (bo.table.paused, ann.move(DRAW).error) == ("owner", "paused")
    ann.ask(rq.Pause(False))
    assert (bo.table.paused, bo.table.seconds_left) == (None, pytest.approx(6))


def test_the_owner_can_hand_a_seat_to_the_stand_in_and_end_the_match(seated):
    game = position("red 3", HANDS, turn=1)
    world, ann, bo, _ = seated(game, pace=1)
    ann.ask(rq.StandIn(bo.id))
    world.wait(1.01)
    assert game.history[0][0] == 1
    ann.ask(rq.EndMatch())
    assert (bo.table.state, bo.room.phase) == ("match_over", "lobby")


def test_a_failing_bot_makes_the_default_move(new_world, monkeypatch):
    world = new_world(bots=1, start_at=2)
    world.tolerate_faults()
    monkeypatch.setattr("unoflip_net.bots.random_bot.RandomBot.choose", lambda *_: 1 / 0)
    ann = world.join("Ann")
    world.play_until(lambda: len(world.table.move_log.moves) > 9, [ann])
    assert {move.action.do for move in world.table.move_log.moves if move.seat == 0} == {
        "draw",
        "pass",
    }


def test_a_held_move_doesnt_bring_back_somebody_who_has_left(seated):
    game = position("red 3", HANDS)
    world, ann, bo, _ = seated(game, pace=5)
    ann.move(play(game, "red 1"))
    bo.move(DRAW)
    bo.ask(rq.Leave())
    world.wait(HOLD_SECONDS + 0.1)
    assert (ann.table.view.phase, ann.table.players[1].presence) == ("drawn", "stand_in")


def test_a_record_that_no_client_would_take_is_not_sent(seated):
    game = position("red 3", ["red 1", "blue 1"])
    game.history = [(0, DRAW, None)] * MAX_UPDATE_ITEMS
    _, ann, _ = seated(game)
    ann.move(play(game, "red 1"))
    assert ann.table.view.winner == 0 and not ann.heard(RoundRecord)
