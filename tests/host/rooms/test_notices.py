"""A notice says "you" to the member whom it is about, and names them to everybody else."""

import logging

import pytest

from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Said


def notices(visitor):
    return [said.text for said in visitor.heard(Said) if said.name is None]


def assert_told(member, to_them, other, of_them):
    assert to_them in notices(member) and of_them not in notices(member)
    assert of_them in notices(other) and to_them not in notices(other)


def test_at_a_table(new_world, caplog):
    caplog.set_level(logging.INFO)
    world = new_world(turn_time=30)
    ann, bo = world.found("Ann"), world.join("Bob")
    bo.ask(rq.Rename("Bo"))
    assert_told(bo, "You are now called Bo.", ann, "Bob is now called Bo.")
    ann.ask(rq.Start())
    bo.ask(rq.AskToPause())
    assert_told(bo, "You asked for a pause.", ann, "Bo asks for a pause.")
    world.wait(62)
    assert {"You ran out of time.", "Ann ran out of time."} <= set(notices(bo))
    assert "Bo ran out of time." not in notices(bo)
    ann.ask(rq.StandIn(bo.id))
    assert_told(bo, "The stand-in plays for you.", ann, "The stand-in plays for Bo.")
    ann.ask(rq.EndMatch())
    assert_told(ann, "You ended the match.", bo, "Ann ended the match.")
    assert "Ann ended the match." in caplog.messages
    assert not [line for line in caplog.messages if line.startswith("You")]


def test_a_latecomer_is_dealt_in(new_world):
    world = new_world(bots=1, rules={"hand_size": 2, "rounds": 3})
    ann = world.found("Ann")
    ann.ask(rq.Start())
    bo = world.join("Bo")
    bo.ask(rq.Ready())
    world.play_until(lambda: ann.table.round == 2, [ann])
    assert_told(bo, "You are dealt in.", ann, "Bo is dealt in.")


@pytest.mark.parametrize(
    ("words", "to_them", "of_them", "undone", "undone_of_them"),
    [
        (
            ("rename", "Bo", "Zoë"),
            "You are now called Zoë.",
            "Bo is now called Zoë.",
            "You are called Bo again.",
            "Zoë is called Bo again.",
        ),
        (
            ("penalty", "Bo", "5"),
            "You get a penalty of 5 points.",
            "Bo gets a penalty of 5 points.",
            "Your last penalty is taken back.",
            "Bo's last penalty is taken back.",
        ),
    ],
)
def test_an_organisers_change_and_its_undoing(
    event, words, to_them, of_them, undone, undone_of_them
):
    world = event(start_at=2)
    ann, bo = world.join("Ann"), world.join("Bo")
    world.desk(*words)
    assert_told(bo, to_them, ann, of_them)
    world.desk("undo")
    assert_told(bo, undone, ann, f"{undone_of_them} That undoes change 1.")


def test_the_winner_of_a_tournament(event):
    world = event(start_at=2)
    players = [world.join("Ann"), world.join("Bo")]
    world.play_until(lambda: players[0].bye, players)
    first = players[0].room.standings[0]
    winner, other = sorted(players, key=lambda player: player.id != first.member)
    assert "you have won" in winner.bye.message
    assert f"{first.name} has won" in other.bye.message
