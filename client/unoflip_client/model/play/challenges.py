"""The story of a challenge, gathered from the events of its move."""

from dataclasses import dataclass

from unoflip_client.model.sentences import Text, card_name, color_name, fill
from unoflip_net.engine import events as ev
from unoflip_net.engine.bluffs import guilt, incriminating
from unoflip_net.engine.cards import COLOR_OF, Color, Face
from unoflip_net.engine.rules import Rules
from unoflip_protocol.messages.updates import TableUpdate


@dataclass(frozen=True)
class Challenge:
    challenger: int
    accused: int
    bluff: bool
    held: Text  # what decides it, in words that anybody may hear: "no card in red"
    hand: tuple[Face, ...]  # only the challenger sees it
    deciding: Face | None  # the card of that hand that makes it a bluff
    cards: int  # the whole penalty
    extra: int  # how many of them are for challenging in vain

    @property
    def loser(self) -> int:
        return self.accused if self.bluff else self.challenger


def evidence(
    rules: Rules, wild: Face, top: Face, color: Color | None, *, held: bool = True
) -> Text:
    """The name of what makes a bluff of playing `wild` on `top`, such as "a card in red"."""
    pile = color_name(color) if color else card_name(top)
    if guilt(rules, wild) == "color":
        return fill("a card in {color}" if held else "no card in {color}", color=pile)
    if COLOR_OF[top]:
        pile = card_name(top)
    template = "another card playable on {pile}" if held else "no other card playable on {pile}"
    return fill(template, pile=pile)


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
