"""The story of a challenge, gathered from the events of its move."""

from dataclasses import dataclass

from unoflip_net.engine import events as ev
from unoflip_net.engine.bluffs import evidence, incriminating
from unoflip_net.engine.cards import Face
from unoflip_protocol.messages.updates import TableUpdate


@dataclass(frozen=True)
class Challenge:
    challenger: int
    accused: int
    bluff: bool
    held: str  # what decides it, in words that anybody may hear: "no card in red"
    hand: tuple[Face, ...]  # only the challenger sees it
    deciding: Face | None  # the card of that hand that makes it a bluff
    cards: int  # the whole penalty
    extra: int  # how many of them are for challenging in vain

    @property
    def loser(self) -> int:
        return self.accused if self.bluff else self.challenger


def challenge_in(update: TableUpdate) -> Challenge | None:
    """The challenge that an update tells of, if there is one."""
    events, view = update.events, update.view
    event = next((event for event in events if isinstance(event, ev.Challenged)), None)
    if event is None:
        return None
    wild = view.top
    deciding_faces = incriminating(view.rules, wild, event.top_before, event.color_before)
    hand = next((shown.faces for shown in events if isinstance(shown, ev.Shown)), ())
    draws = [draw for draw in events if isinstance(draw, ev.Drew)]
    return Challenge(
        challenger=event.seat,
        accused=event.other,
        bluff=event.bluff,
        held=evidence(view.rules, wild, event.top_before, event.color_before, held=event.bluff),
        hand=hand,
        deciding=next((face for face in hand if face in deciding_faces), None),
        cards=sum(draw.count for draw in draws),
        extra=sum(draw.count for draw in draws if draw.cause == "challenge"),
    )
