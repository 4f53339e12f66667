"""The lesson's round: its stacked deck, every move, and what the coach says before yours."""

from collections import Counter
from random import Random
from typing import NamedTuple

from unoflip_net.engine.actions import Verb
from unoflip_net.engine.cards import DECK_SIZE, Card, Color, Face, side_faces


class Scripted(NamedTuple):
    """A move of the script."""

    face: Face | None = None
    color: Color | None = None
    do: Verb = "play"


class Step(NamedTuple):
    """One move of the learner's, and what the coach says before it.

    In its texts, {left} and {right} are the other players' names. The other fields are the
    sentences of the lesson's `Instructions`.
    """

    title: str
    text: str
    move: Scripted
    why: str  # for a hint, and after another move
    replies: tuple[Scripted, ...] = ()  # the others' moves, up to the learner's next


def _plays(*faces: Face) -> tuple[Scripted, ...]:
    return tuple(map(Scripted, faces))


STEPS = (
    Step(
        "Matching a colour",
        "Be the first to play all your cards. On your turn, play one that matches the top card,"
        " in the middle of the table. It is red 3, so any red card fits. {how_to_get_hint}",
        Scripted("red 7"),
        "Your 7 is red, like the top card.",
        _plays("blue 7", "blue 2"),
    ),
    Step(
        "Matching a number",
        "{left} and {right} have played, and blue 2 is on top. You have no blue, but the same"
        " number or symbol fits too, and changes the colour.",
        Scripted("green 2"),
        "A 2 fits on a 2 of any colour.",
        _plays("green 5", "red 5"),
    ),
    Step(
        "Drawing",
        "Red 5 is on top, and you have no red and no 5. When nothing fits, draw one card."
        " If that one fits, you may play it at once. If not, your turn is over.",
        Scripted(do="draw"),
        "None of your cards fits.",
    ),
    Step(
        "A wild",
        "You drew a wild. It fits on any card, and you name the colour that comes next."
        " You hold more green than anything else.",
        Scripted("wild", "green"),
        "The wild gets rid of a card, and naming green lets three of your cards fit.",
        _plays("green 8", "green 1"),
    ),
    Step(
        "Action cards",
        "Cards with a symbol do something. A skip costs the next player their turn, a draw one"
        " also makes them draw a card, and a reverse turns the order of play round.",
        Scripted("green skip"),
        "The skip costs {left} a turn.",
        _plays("green 4"),
    ),
    Step(
        "The backs",
        "{left} was skipped. Every card has a dark side on its back. You see the others' backs,"
        " never your own. {how_to_list_backs} One of {left}'s is teal 7. Remember that, and"
        " try your reverse.",
        Scripted("green reverse"),
        "The reverse gives {right} the next turn.",
        _plays("green 7", "green 3"),
    ),
    Step(
        "The Flip",
        "Play now runs the other way. A flip turns everything over: both piles and every hand."
        " The backs become the cards in play, with other colours and harsher actions, until the"
        " next flip.",
        Scripted("green flip"),
        "The flip shows you the dark side.",
        (Scripted("teal 9"), Scripted("wild_draw_color", "pink")),
    ),
    Step(
        "A challenge",
        "This is the dark side. {left} put a wild draw color on teal 9: you must draw until pink"
        " comes. It is a bluff if a card fitted, and you saw {left}'s teal 7. A challenged bluffer"
        " draws instead.",
        Scripted(do="challenge"),
        "{left}'s teal 7 fitted, so it is a bluff.",
    ),
    Step(
        "UNO",
        "{left} drew instead of you, and the colour is pink. {right} has one card: stop them with"
        " your draw five. That leaves you one card, so call UNO with it. Whoever forgets can be"
        " caught, and draws 2.",
        Scripted("pink draw_five"),
        "{right} will draw 5.",
        _plays("pink 8"),
    ),
    Step(
        "Going out",
        "{right} drew 5 and lost the turn, and {left} played pink 8. Your last card is an 8 too.",
        Scripted("orange 8"),
        "Your last card wins the round.",
    ),
)
SCORING = (
    "You win the round, and score the cards that the others still hold: {points} points."
    " Numbers count as they read, action cards 10 to 30, and wilds 40 to 60. A match goes on,"
    " round after round, until somebody has {target}."
)

# Each card is written as its light face, a slash and its dark face.
# A face that is left out doesn't matter.
_HANDS = (
    "red 7/, green 2/, green skip/, green reverse/, green flip/, yellow 6/pink draw_five,"
    " yellow draw_one/orange 8",
    "blue 7/, green 5/, green 8/, green 3/, /wild_draw_color, /teal 7, /purple 2",
    "blue 2/, red 5/, green 1/, green 4/, green 7/, /teal 9, /orange skip_everyone",
)
_TOP = "red 3/teal 4, wild/"  # turned up, and drawn
# After the Flip it is drawn from its end: two cards for the bluff, then the five.
_BOTTOM = "/teal 1, /wild, /orange 5, /purple reverse, /pink 3, /pink 8, /purple 6"
PLAYERS = len(_HANDS)


def stacked_deck() -> list[Card]:
    """The lesson's deck, top card first, for a deal that starts with the learner."""
    hands = [hand.split(", ") for hand in _HANDS]
    top = [card for lap in zip(*hands, strict=True) for card in lap] + _TOP.split(", ")
    bottom = _BOTTOM.split(", ")
    cards = [*top, *["/"] * (DECK_SIZE - len(top) - len(bottom)), *bottom]
    light = _completed([card.split("/")[0] for card in cards], side_faces("light"))
    dark = _completed([card.split("/")[1] for card in cards], side_faces("dark"))
    return list(zip(light, dark, strict=True))


def _completed(chosen: list[Face], all_faces: list[Face]) -> list[Face]:
    """The chosen faces, with each gap filled by one of the faces that are left."""
    spare = list((Counter(all_faces) - Counter(chosen)).elements())
    Random(0).shuffle(spare)
    return [face or spare.pop() for face in chosen]
