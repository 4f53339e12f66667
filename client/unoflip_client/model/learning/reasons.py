"""Why `hard` makes a move, in words.

The bot's move is compared with one other move, usually its second choice. The bot's features are
grouped into themes, and the theme that does most to put the move ahead gives the reason.

Each theme is a function of the two moves. It checks that its sentence is true of the position, and
returns None if it isn't, which leaves the reason to the next theme.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

from unoflip_client.model.play.challenges import evidence
from unoflip_client.model.play.narration import called
from unoflip_net.bots.hard.features import Features
from unoflip_net.bots.hard.reasoning import Verdict
from unoflip_net.bots.tactics import SKIPPING, neighbor, risks_challenge
from unoflip_net.engine.actions import Action
from unoflip_net.engine.bluffs import DRAW_WILDS
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, NUMBERS, Face, spoken
from unoflip_net.engine.effects import FAILED_CHALLENGE_CARDS
from unoflip_net.text import counted, with_article
from unoflip_protocol.messages.updates import TableUpdate

CLEARLY = 0.05  # a smaller difference between two estimated chances is no reason
_HEAVY = ("draw_five", "wild_draw_color")
_AS_NOUN = {
    "draw": "drawing",
    "pass": "passing",
    "accept": "accepting",
    "challenge": "challenging",
    "uno": "calling UNO",
    "catch": "catching",
}


def move_text(update: TableUpdate, action: Action) -> str:
    """The name of a move, such as "play red 7" or "play wild, naming blue, and call UNO"."""
    view = update.view
    if action.do == "color":
        return f"name {action.color}"
    if action.do == "uno":
        return "call UNO"
    if action.do != "play":
        return action.do
    card = spoken(view.face(action.card))
    parts = [f"play {card}" if view.my_turn else f"jump in with {card}"]
    if action.color:
        parts.append(f"naming {action.color}")
    if action.target is not None:
        parts.append(f"swapping with {called(update, action.target)}")
    if action.uno:
        parts.append("and call UNO")
    return ", ".join(parts)


def reason_for(update: TableUpdate, verdict: Verdict) -> str:
    if verdict.alternative is None or not update.view.my_turn:
        return _fixed_rule(update, verdict.action)
    leads = defaultdict[Theme, float](float)
    for feature, lead in verdict.leads.items():
        if theme := _theme_of(feature):
            leads[theme] += lead
    move = _Move(update, verdict, verdict.action, verdict.features)
    other = _Move(update, verdict, verdict.alternative, verdict.alternative_features)
    if len(update.view.hand) == 1 and move.face:
        return "It is your last card, so it wins the round."
    if verdict.is_tie:
        return f"There is nothing to choose between it and {other.name}."
    for theme in sorted(leads, key=lambda theme: leads[theme], reverse=True):
        if leads[theme] > 0 and (sentence := theme(move, other)):
            return sentence
    return f"No one thing decides it: small things put it ahead of {other.name}."


def _fixed_rule(update: TableUpdate, action: Action) -> str:
    """The reason for a move that the bot makes by a rule, with no other move to weigh."""
    view, penalty = update.view, update.view.penalty
    if action.do == "uno":
        return "You have one card left, and can be caught until you call."
    if action.do == "catch" and view.exposed is not None:
        return f"{called(update, view.exposed)} has not called UNO, and draws 2 if caught."
    if not view.my_turn:
        return "It is the twin of the top card, so you can get rid of it out of turn."
    if penalty and penalty.challengeable:
        attacker = called(update, penalty.seat)
        held = evidence(view.rules, penalty.kind, penalty.top_before, penalty.color_before)
        if action.do == "challenge":
            return f"{attacker} may well have held {held}, which would make it a bluff."
        return (
            f"Too little suggests that {attacker} held {held},"
            f" and a failed challenge costs {FAILED_CHALLENGE_CARDS} more cards."
        )
    if action.do == "draw":
        return "None of your cards fits."
    if action.do == "pass" and view.phase == "drawn":
        return "The card that you drew can't be played."
    return "The rules leave you no other move."


class _Move:
    """One of the two moves that are compared, and what would follow from it."""

    def __init__(
        self, update: TableUpdate, verdict: Verdict, action: Action, features: Features
    ) -> None:
        self.update = update
        self.action = action
        view = self.view = update.view
        self.features = defaultdict(float, features)
        self.face = None if action.card is None else view.face(action.card)
        self.kind = KIND_OF[self.face] if self.face else ""
        # The colour that is in play afterwards.
        self.color = action.color or (COLOR_OF[self.face] if self.face else view.color)
        kept_cards = [card for card in view.hand if card.id != action.card]
        self.kept = [card.face for card in kept_cards]
        known_backs = verdict.my_backs
        self.kept_backs = [known_backs[card.id] for card in kept_cards if card.id in known_backs]
        # How many of the kept cards are of that colour.
        self.followers = len([face for face in self.kept if COLOR_OF[face] == self.color])
        self.goes_again = "again.follows" in features
        self.victim = neighbor(view, 1)
        self.next_seat = self._seat_to_move() if "next.fits" in features else None

    def _seat_to_move(self) -> int:
        if self.kind in SKIPPING:
            return neighbor(self.view, 2)
        if self.kind == "reverse":
            return neighbor(self.view, -1)
        return neighbor(self.view, 1)

    @property
    def name(self) -> str:
        """The move as a noun, such as "red 7" or "drawing"."""
        if self.face and self.action.target is not None:
            return f"{spoken(self.face)} on {called(self.update, self.action.target)}"
        if self.face and self.action.color:
            return f"{spoken(self.face)} naming {self.color}"
        if self.face:
            return spoken(self.face)
        if self.action.do == "color":
            return f"naming {self.color}"
        return _AS_NOUN[self.action.do]

    def who(self, seat: int) -> str:
        """A player's name with the size of their hand, such as "Bo (2 cards)"."""
        return f"{called(self.update, seat)} ({counted(self.view.seats[seat].count, 'card')})"

    def with_warning(self, sentence: str) -> str:
        """Follow a sentence on the move's effect with a warning, if an answer could spoil it."""
        stackable = self.kind in ("draw_one", "draw_five", "wild_draw_two")
        can_be_stacked_on = stackable and self.view.rules.stacking
        is_bluff = risks_challenge(self.view, self.kind)
        if can_be_stacked_on and is_bluff:
            return f"{sentence} That fails if it is stacked on or challenged."
        if can_be_stacked_on:
            return f"{sentence} That fails if it is stacked on."
        if is_bluff:
            return f"{sentence} That fails if it is challenged."
        return sentence


Theme = Callable[[_Move, _Move], str | None]


def _going_out(move: _Move, other: _Move) -> str | None:
    # The bot's search overlooks that such a wild may be forbidden while other cards fit.
    if len(move.kept) > 1 and not DRAW_WILDS.isdisjoint(move.kept):
        return None
    return move.with_warning("You go again, and can play out your whole hand.")


def _stacking(move: _Move, other: _Move) -> str | None:
    return f"It passes the whole penalty on to {move.who(move.victim)}."


def _shedding(move: _Move, other: _Move) -> str | None:
    if move.action.target is not None:
        return _swapping(move, other)
    if move.face is None or other.face:
        return None
    if other.action.do == "draw":
        return "It gets rid of a card, where drawing would add one."
    return "It gets rid of a card, where passing would keep it."


def _swapping(move: _Move, other: _Move) -> str | None:
    swap = move if move.action.target is not None else other
    if (target := swap.action.target) is None:
        return None
    mine = counted(len(swap.kept), "other card")
    theirs, name = swap.view.seats[target].count, called(swap.update, target)
    if swap is move:
        return f"It swaps your {mine} for the {theirs} that {name} holds."
    if theirs > len(swap.kept):
        return f"Playing {other.name} would swap your {mine} for the {theirs} that {name} holds."
    return None


def _keeping_a_card(move: _Move, other: _Move) -> str | None:
    if other.face and other.face != move.face and other.kind not in NUMBERS:
        if COLOR_OF[other.face]:
            return f"It saves your {spoken(other.face)} for later."
        return f"It saves your {spoken(other.face)} for when nothing else fits."
    return None


def _not_bluffing(move: _Move, other: _Move) -> str | None:
    if other.features["bluff"] and not move.features["bluff"]:
        challenger = called(move.update, move.victim)
        return f"Your {spoken(other.kind)} would be a bluff, which {challenger} could challenge."
    return None


def _following(move: _Move, other: _Move) -> str | None:
    if "color.held" not in move.features or not move.followers:
        return None
    if "color.held" in other.features and other.followers >= move.followers:
        return None
    held = counted(move.followers, f"{move.color} card")
    return f"It leaves {move.color} in play, and you still hold {held} to follow."


def _lone_color(move: _Move, other: _Move) -> str | None:
    if move.features["last_of_color"]:
        return f"It is your only {move.color} card, so this is a good chance to be rid of it."
    return None


def _twin(move: _Move, other: _Move) -> str | None:
    return "You hold two of them, so you can spare one." if move.features["has_twin"] else None


def _same_kind(move: _Move, other: _Move) -> str | None:
    if move.features["kind_in_other_color"]:
        kind = with_article(spoken(move.kind))
        return f"You hold {kind} in another colour too, so you can spare this one."
    if other.features["kind_in_other_color"]:
        return f"It keeps your {spoken(other.kind)} in each colour, a way to change colour later."
    return None


def _common_kind(move: _Move, other: _Move) -> str | None:
    if not 0 < other.features["kind_unseen"] < move.features["kind_unseen"]:
        return None
    return (
        f"By the bot's count more {spoken(move.kind)}s than {spoken(other.kind)}s are still unseen,"
        " and it plays the commoner first."
    )


def _attacking(move: _Move, other: _Move) -> str | None:
    if move.kind not in SKIPPING:
        return _keeping_a_card(move, other)
    victim = move.who(move.victim)
    if move.kind == "skip":
        return f"It makes {victim} lose the turn."
    return move.with_warning(f"It makes {victim} draw and lose the turn.")


def _next_player(move: _Move, other: _Move) -> str | None:
    ours, theirs = move.next_seat, other.next_seat
    if theirs is None:
        return None
    if ours == theirs:
        if move.features["next.fits"] + CLEARLY > other.features["next.fits"]:
            return None
        who = move.who(theirs)
        return f"{who} seems less likely to be able to play after this than after {other.name}."
    if move.kind in SKIPPING and theirs == move.victim:
        return _attacking(move, other)
    if move.goes_again:
        return move.with_warning(f"You go again, instead of {move.who(theirs)}.")
    if ours is None:
        return None
    sentence = f"The turn goes to {move.who(ours)} instead of {move.who(theirs)}."
    return move.with_warning(sentence)


def _leader(move: _Move, other: _Move) -> str | None:
    view, chance = move.view, "leader.has_color"
    if move.next_seat is None or move.next_seat != other.next_seat:
        return None
    later = [seat for seat in range(len(view.seats)) if seat not in (view.seat, move.next_seat)]
    leader = min(later, key=lambda seat: view.seats[seat].count)
    if (other.features[chance] - move.features[chance]) * view.seats[leader].count < CLEARLY:
        return None
    return f"{move.who(leader)} seems less likely to hold {move.color} than {other.color}."


def _going_again(move: _Move, other: _Move) -> str | None:
    if move.features["again.follows"]:
        return move.with_warning("You go again, with a card to follow it.")
    if move.goes_again:
        return move.with_warning("It gives you another turn.")
    return _keeping_a_card(move, other)


def _strongest(faces: list[Face] | tuple[Face, ...]) -> Face | None:
    """A wild or a draw five among these faces, if there is one."""
    strong = [face for face in faces if not COLOR_OF[face] or KIND_OF[face] in _HEAVY]
    return strong[-1] if strong else None


def _my_backs(move: _Move, other: _Move) -> str | None:
    if move.kind == "flip" and (face := _strongest(move.kept_backs)):
        return f"It turns up the {spoken(face)} on the other side of your hand."
    return None


def _my_fronts(move: _Move, other: _Move) -> str | None:
    if move.kind != "flip":
        face = _strongest(other.kept)
        return f"A Flip would turn over your {spoken(face)}." if face else None
    colors = {COLOR_OF[face] for face in move.kept} - {None}
    if len(colors) > 1 and not _strongest(move.kept):
        return f"Your other cards are in {len(colors)} colours, with no wild, so turn them over."
    return None


def _their_backs(move: _Move, other: _Move) -> str | None:
    seats = move.view.seats
    for seat in sorted(range(len(seats)), key=lambda seat: seats[seat].count):
        if move.kind != "flip" and (face := _strongest(seats[seat].backs)):
            card = with_article(spoken(face))
            return f"A Flip would give {move.who(seat)} {card}, as their backs show."
    return None


def _after_flip(move: _Move, other: _Move) -> str | None:
    victim = move.who(move.victim)
    if move.kind != "flip" and other.features["flip.next_fits"]:
        return f"After a Flip, {victim} would have a card that fits, as their backs show."
    if move.features["flip.top_known"] and move.features["flip.mine_fits"]:
        return "The other side of your hand has a card that fits what the Flip turns up."
    return None


def _flipping(move: _Move, other: _Move) -> str | None:
    if move.features["flip.to_dark"]:
        return "It turns every hand to the dark side, where the action cards hit harder."
    return _keeping_a_card(move, other)


# Each theme's features, by the start of their names. The first match wins.
THEMES: dict[Theme, tuple[str, ...]] = {
    _going_out: ("goes_out",),
    _stacking: ("no_stack",),
    _swapping: ("swap",),
    _not_bluffing: ("bluff",),
    _following: ("color.",),
    _lone_color: ("last_of_color",),
    _twin: ("has_twin",),
    _same_kind: ("kind_in_other_color",),
    _common_kind: ("kind_unseen",),
    _going_again: ("again.", "skip_everyone"),
    _attacking: ("victim.", "skip", "draw_"),
    _shedding: ("draw", "pass", "wait."),
    _keeping_a_card: ("wild", "number", "reverse"),
    _next_player: ("next.",),
    _leader: ("leader.",),
    _my_backs: ("flip.my_backs",),
    _my_fronts: ("flip.my_fronts",),
    _their_backs: ("flip.next_backs", "flip.wilds_for_others"),
    _after_flip: ("flip.next_fits", "flip.next_attacks", "flip.mine_fits", "flip.top_known"),
    _flipping: ("flip",),
}


@cache
def _theme_of(feature: str) -> Theme | None:
    return next((theme for theme, names in THEMES.items() if feature.startswith(names)), None)
