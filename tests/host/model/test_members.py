"""The transitions in the architecture page's diagram."""

import re
from pathlib import Path
from random import Random

import pytest

import unoflip_host
from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.peers import Peer
from unoflip_host.model.schema import Config, SavedGame, SavedMember, SavedRoom
from unoflip_net.engine.rules import STANDARD


def after(transitions):
    room = SavedRoom(game="0" * 12, config=Config(title="Test", rules=STANDARD))
    context, saved = Context(SavedGame(room), Random(0), 0), SavedMember(id=1, name="Ann")
    member = Member(context, saved)
    for name in ["connect", *transitions.split()]:
        if name == "restart":
            member = Member(context, saved)
        else:
            getattr(member, name)(*[Peer("10.0.0.9")] * (name == "connect"))
    return member


@pytest.mark.parametrize(
    ("transitions", "presence"),
    [
        ("", "here"),
        ("drop", "away"),
        ("restart", "away"),
        ("drop connect", "here"),
        ("drop hand_to_stand_in", "stand_in"),
        ("drop hand_to_stand_in restart connect", "here"),
        ("drop time_out time_out connect", "here"),
        ("time_out", "here"),
        ("time_out take_back time_out", "here"),
        ("time_out time_out", "stand_in"),
        ("time_out time_out drop hand_to_stand_in connect", "stand_in"),
        ("time_out time_out take_back", "here"),
        ("time_out time_out sit_down", "here"),
        ("time_out time_out leave connect", "stand_in"),
        ("hand_to_stand_in restart connect", "stand_in"),
        ("leave restart", "stand_in"),
        ("drop expel take_back restart", "stand_in"),
        ("expel drop connect", "here"),
    ],
)
def test_who_has_the_seat(transitions, presence):
    assert after(transitions).presence == presence


def test_nothing_else_changes_a_saved_member():
    fields = "|".join(set(SavedMember.__struct_fields__) - {"id"})
    for path in Path(unoflip_host.__file__).parent.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        assert not re.search(rf"\.saved\.({fields})\b[\w., ]* = ", source), path
