"""The reasons that can put one move ahead of another, in words that a child understands.

The `hard` bot's features are grouped into themes. Each theme is a function of the two moves. It
checks that its sentence is true of the position, and returns None if it isn't.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

from unoflip_client.model.learning.phrases import with_more
from unoflip_client.model.play.narration import called
from unoflip_net.bots.hard.features import Features
from unoflip_net.bots.hard.reasoning import Verdict
from unoflip_net.bots.tactics import SKIPPING, keeping_turn, neighbor, opponents, risks_challenge
from unoflip_net.engine.actions import Action
from unoflip_net.engine.bluffs import DRAW_WILDS
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, NUMBERS, Face, spoken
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


class WeighedMove:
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

    def name_beside(self, other: "WeighedMove") -> str:
        """The move as a noun that tells it from the other, such as "red 7" or "naming blue"."""
        if self.face and self.face != other.face:
            return spoken(self.face) if other.face else f"playing {spoken(self.face)}"
        if self.face and self.action.more != other.action.more:
            return f"playing several {self.kind}s" if self.action.more else "playing it alone"
        if self.action.target is not None:
            return f"swapping with {called(self.update, self.action.target)}"
        if self.action.color:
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


Theme = Callable[[WeighedMove, WeighedMove], str | None]


def _going_out(move: WeighedMove, other: WeighedMove) -> str | None:
    # The bot's search overlooks that such a wild may be forbidden while other cards fit.
    if len(move.kept) > 1 and not DRAW_WILDS.isdisjoint(move.kept):
        return None
    return move.with_warning("You go again, and can play all your cards.")


def laying_several(move: WeighedMove) -> str:
    if move.features["several.goes_out"]:
        return f"All your cards are {move.kind}s, so you can go out in this turn."
    return f"You can get rid of {move.features['several'] + 1:.0f} cards in this one turn."


def _finishing(move: WeighedMove, other: WeighedMove) -> str | None:
    if move.features["finish.sheds"] and not other.features["finish.sheds"]:
        return "Your last card must be a number, so use this one in time."
    return None


def _partners_turn(move: WeighedMove, other: WeighedMove) -> str | None:
    partner = move.view.partner
    if partner is None or not move.features["partner.turn"]:
        return None
    if not other.features["partner.turn"]:
        return move.with_warning(f"The turn goes to your partner, {move.who(partner)}.")
    return _partners_color(move, other)


def _partners_color(move: WeighedMove, other: WeighedMove) -> str | None:
    partner, chance = move.view.partner, "partner.color.held"
    if partner is None or chance not in other.features:
        return None
    gain = (move.features[chance] - other.features[chance]) * move.view.seats[partner].count
    if gain < CLEARLY:
        return None
    return f"Your partner seems more likely to have {move.color} than {other.color}."


def _partners_backs(move: WeighedMove, other: WeighedMove) -> str | None:
    partner = move.view.partner
    if partner is None or move.kind != "flip":
        return None
    face = _strongest(move.view.seats[partner].backs)
    return f"A Flip gives your partner {with_article(spoken(face))}." if face else None


def _stacking(move: WeighedMove, other: WeighedMove) -> str | None:
    if move.face is None:
        return None
    return f"You draw nothing, and it all goes on to {move.who(move.victim)}."


def shedding(move: WeighedMove, other: WeighedMove) -> str | None:
    """Why a card is played, when the other move plays none."""
    if move.face is None or other.face:
        return None
    if move.action.target is not None:
        return _swapping(move, other)
    if move.view.phase == "answer":
        return _stacking(move, other)
    return with_more(move.update, move.action, _why_it_fits(move), what_follows(move))


def _why_it_fits(move: WeighedMove) -> str:
    view = move.view
    assert move.face is not None
    is_only_one = view.phase == "turn" and len({play.card for play in view.plays}) == 1
    if COLOR_OF[move.face] is None:
        return "Only this card fits." if is_only_one else "A wild fits on any card."
    if move.color == view.color:
        if is_only_one:
            return f"Only this card fits, because it is {move.color}."
        return f"It fits, because it is {move.color}."
    kind = with_article(spoken(move.kind))
    if is_only_one:
        return f"Only this card fits: {kind} goes on {kind}."
    return f"It fits: {kind} goes on {kind}."


def what_follows(move: WeighedMove) -> str:
    """What playing the card does, in a sentence."""
    if move.kind in SKIPPING:
        return _what_befalls_the_victim(move)
    if move.kind in keeping_turn(move.view):
        return "Then you go again."
    if move.kind == "reverse":
        return "Then play goes the other way round."
    if move.kind == "flip":
        return "Then every card turns over."
    if move.color != move.view.color:
        return f"The colour changes to {move.color}."
    return f"You will have {counted(len(move.kept), 'card')} left."


def _what_befalls_the_victim(move: WeighedMove) -> str:
    victim = move.who(move.victim)
    if move.kind == "skip":
        return f"{victim} misses a turn."
    return move.with_warning(f"{victim} must draw and miss a turn.")


def _swapping(move: WeighedMove, other: WeighedMove) -> str | None:
    swap = move if move.action.target is not None else other
    if (target := swap.action.target) is None:
        return None
    mine = len(swap.kept)
    theirs = swap.view.seats[target].count
    if swap is move:
        return f"You give away {counted(mine, 'card')}, and get {theirs} back."
    if theirs > mine:
        return f"Playing your 7 would make you swap hands with {swap.who(target)}."
    return None


def _keeping_a_card(move: WeighedMove, other: WeighedMove) -> str | None:
    if other.face and other.face != move.face and other.kind not in NUMBERS:
        if COLOR_OF[other.face]:
            return f"It saves your {spoken(other.face)} for later."
        return f"It saves your {spoken(other.face)} for when nothing else fits."
    return None


def _not_bluffing(move: WeighedMove, other: WeighedMove) -> str | None:
    if other.features["bluff"] and not move.features["bluff"]:
        challenger = called(move.update, move.victim)
        return f"Your {spoken(other.kind)} would be a bluff, and {challenger} could challenge it."
    return None


def _following(move: WeighedMove, other: WeighedMove) -> str | None:
    if "color.held" not in move.features or not move.followers:
        return None
    if "color.held" in other.features and other.followers >= move.followers:
        return None
    held = counted(move.followers, f"{move.color} card")
    return f"The colour will be {move.color}, and you have {held} to play later."


def _lone_color(move: WeighedMove, other: WeighedMove) -> str | None:
    if move.features["last_of_color"]:
        return f"It is your only {move.color} card, so use it while you can."
    return None


def _twin(move: WeighedMove, other: WeighedMove) -> str | None:
    return (
        "You have another just like it, so you can spare one."
        if move.features["has_twin"]
        else None
    )


def _same_kind(move: WeighedMove, other: WeighedMove) -> str | None:
    if move.features["kind_in_other_color"]:
        kind = with_article(spoken(move.kind))
        return f"You have {kind} in another colour too, so you can spare this one."
    if other.face and other.face != move.face and other.features["kind_in_other_color"]:
        return f"It saves your {spoken(other.face)}, which can help you change colour later."
    return None


def _attacking(move: WeighedMove, other: WeighedMove) -> str | None:
    if move.kind not in SKIPPING:
        return _keeping_a_card(move, other)
    return _what_befalls_the_victim(move)


def _next_player(move: WeighedMove, other: WeighedMove) -> str | None:
    ours, theirs = move.next_seat, other.next_seat
    if theirs is None:
        return None
    if ours == theirs:
        if move.features["next.fits"] + CLEARLY > other.features["next.fits"]:
            return None
        return _harder_to_match(move, other, move.who(theirs))
    if move.kind in SKIPPING and theirs == move.victim:
        return _attacking(move, other)
    if move.goes_again:
        return move.with_warning(f"You go again, instead of {move.who(theirs)}.")
    if ours is None:
        return None
    sentence = f"The turn goes to {move.who(ours)} instead of {move.who(theirs)}."
    return move.with_warning(sentence)


def _harder_to_match(move: WeighedMove, other: WeighedMove, who: str) -> str | None:
    if move.action.color and move.face == other.face:
        return f"{who} may find {move.color} harder to match than {other.color}."
    if move.face and other.face and COLOR_OF[other.face]:
        return f"{who} may find it harder to match than {spoken(other.face)}."
    if move.face and other.face:
        return f"{who} may find it harder to match than {other.color}."
    if move.face:
        return f"{who} may find it harder to match than the top card."
    if other.face:
        return f"{who} may be stuck now, and your {spoken(other.face)} could help them."
    return None


def _leader(move: WeighedMove, other: WeighedMove) -> str | None:
    view, chance = move.view, "leader.has_color"
    if move.next_seat is None or move.next_seat != other.next_seat:
        return None
    later = [seat for seat in opponents(view) if seat != move.next_seat]
    leader = min(later, key=lambda seat: view.seats[seat].count)
    if (other.features[chance] - move.features[chance]) * view.seats[leader].count < CLEARLY:
        return None
    return f"{move.who(leader)} seems less likely to have {move.color} than {other.color}."


def _going_again(move: WeighedMove, other: WeighedMove) -> str | None:
    if move.features["again.follows"]:
        return move.with_warning("You go again, and have a card that fits.")
    if move.goes_again:
        return move.with_warning("It gives you another turn.")
    return _keeping_a_card(move, other)


def _strongest(faces: list[Face] | tuple[Face, ...]) -> Face | None:
    """A wild or a draw five among these faces, if there is one."""
    strong = [face for face in faces if not COLOR_OF[face] or KIND_OF[face] in _HEAVY]
    return strong[-1] if strong else None


def _my_backs(move: WeighedMove, other: WeighedMove) -> str | None:
    if move.kind == "flip" and (face := _strongest(move.kept_backs)):
        return f"One of your cards turns into {with_article(spoken(face))}."
    return None


def _my_fronts(move: WeighedMove, other: WeighedMove) -> str | None:
    if move.kind != "flip":
        face = _strongest(other.kept)
        return f"A Flip would take away your {spoken(face)}." if face else None
    colors = {COLOR_OF[face] for face in move.kept} - {None}
    if len(colors) > 1 and not _strongest(move.kept):
        return f"You have {len(colors)} colours left and no wild, so try the other side."
    return None


def _their_backs(move: WeighedMove, other: WeighedMove) -> str | None:
    seats = move.view.seats
    for seat in sorted(opponents(move.view), key=lambda seat: seats[seat].count):
        if move.kind != "flip" and (face := _strongest(seats[seat].backs)):
            card = with_article(spoken(face))
            return f"A Flip would give {move.who(seat)} {card}."
    return None


def _after_flip(move: WeighedMove, other: WeighedMove) -> str | None:
    victim = move.who(move.victim)
    if move.kind != "flip" and other.features["flip.next_fits"]:
        return f"After a Flip, {victim} would have a card that fits."
    if move.features["flip.top_known"] and move.features["flip.mine_fits"]:
        return "After the Flip, one of your cards will fit the new top card."
    return None


def _flipping(move: WeighedMove, other: WeighedMove) -> str | None:
    if move.features["flip.to_dark"]:
        return "It turns to the dark side, where the cards hit harder."
    return _keeping_a_card(move, other)


# Each theme's features, by the start of their names. The first match wins. How common a card's
# number is (`kind_unseen`) has no theme, because it explains nothing to a player.
THEMES: dict[Theme, tuple[str, ...]] = {
    _going_out: ("goes_out",),
    _finishing: ("finish.",),
    _partners_turn: ("partner.turn",),
    _partners_color: ("partner.color",),
    _partners_backs: ("partner.flip",),
    _stacking: ("no_stack",),
    _swapping: ("swap",),
    _not_bluffing: ("bluff",),
    _following: ("color.",),
    _lone_color: ("last_of_color",),
    _twin: ("has_twin",),
    _same_kind: ("kind_in_other_color",),
    _going_again: ("again.", "skip_everyone"),
    _attacking: ("victim.", "skip", "draw_"),
    shedding: ("draw", "pass", "wait."),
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
def theme_of(feature: str) -> Theme | None:
    return next((theme for theme, names in THEMES.items() if feature.startswith(names)), None)
