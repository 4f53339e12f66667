"""Why `hard` makes a move, in one sentence.

Its features are grouped into themes. The theme that does most to put the move ahead of its rival
gives the sentence. A theme checks its own claim, and leaves it to the next if that doesn't hold.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

from unoflip_client.model.play.narration import called
from unoflip_net.bots.hard.features import Features
from unoflip_net.bots.hard.reasoning import Verdict
from unoflip_net.bots.tactics import SKIPPING, neighbor, risks_challenge
from unoflip_net.engine.actions import Action
from unoflip_net.engine.bluffs import DRAW_WILDS, evidence
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, NUMBERS, Face, spoken
from unoflip_net.engine.effects import FAILED_CHALLENGE_CARDS
from unoflip_net.text import counted, with_article
from unoflip_protocol.messages.updates import TableUpdate

CLEARLY = 0.05  # a smaller difference between two estimated chances is no reason
_HEAVY = ("draw_five", "wild_draw_color")


def move_text(update: TableUpdate, action: Action) -> str:
    """As an order: "play red 7"."""
    view = update.view
    match action.do:
        case "play":
            words = f"{'play' if view.my_turn else 'jump in with'} {spoken(view.face(action.card))}"
            words += f", naming {action.color}" if action.color else ""
            if action.target is not None:
                words += f", swapping with {called(update, action.target)}"
            return words + ", and call UNO" * action.uno
        case "color":
            return f"name {action.color}"
        case "uno":
            return "call UNO"
    return action.do


def reason_for(update: TableUpdate, verdict: Verdict) -> str:
    if verdict.rival is None or not update.view.my_turn:
        return _fixed_rule(update, verdict.action)
    leads = defaultdict[Theme, float](float)
    for feature, lead in verdict.leads.items():
        if theme := _theme_of(feature):
            leads[theme] += lead
    move = _Move(update, verdict, verdict.action, verdict.features)
    rival = _Move(update, verdict, verdict.rival, verdict.rival_features)
    if len(update.view.hand) == 1 and move.face:
        return "It is your last card, so it wins the round."
    if verdict.is_tie:
        return f"There is nothing to choose between it and {rival.name}."
    for theme in sorted(leads, key=leads.__getitem__, reverse=True):
        if leads[theme] > 0 and (sentence := theme(move, rival)):
            return sentence
    return f"No one thing decides it: small things put it ahead of {rival.name}."


def _fixed_rule(update: TableUpdate, action: Action) -> str:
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
    """One of the two that are compared, and what would follow from it."""

    def __init__(
        self, update: TableUpdate, verdict: Verdict, action: Action, features: Features
    ) -> None:
        self.update, self.action = update, action
        view = self.view = update.view
        self.features = defaultdict(float, features)
        self.face = None if action.card is None else view.face(action.card)
        self.kind = KIND_OF[self.face] if self.face else ""
        self.color = action.color or (COLOR_OF[self.face] if self.face else view.color)
        self.kept = [card.face for card in view.hand if card.id != action.card]
        backs = verdict.my_backs
        self.kept_backs = [backs[c.id] for c in view.hand if c.id in backs and c.id != action.card]
        self.followers = sum(COLOR_OF[face] == self.color for face in self.kept)
        self.goes_again = "again.follows" in features
        self.victim = neighbor(view, 1)
        steps = 2 if self.kind in SKIPPING else -1 if self.kind == "reverse" else 1
        self.next_seat = neighbor(view, steps) if "next.fits" in features else None

    @property
    def name(self) -> str:
        """To follow "than after" or "ahead of"."""
        if self.face and self.action.target is not None:
            return f"{spoken(self.face)} on {called(self.update, self.action.target)}"
        if self.face:
            return spoken(self.face) + (f" naming {self.color}" if self.action.color else "")
        verb = self.action.do
        return f"naming {self.color}" if verb == "color" else f"{verb.removesuffix('e')}ing"

    def who(self, seat: int) -> str:
        return f"{called(self.update, seat)} ({counted(self.view.seats[seat].count, 'card')})"

    @property
    def unless(self) -> str:
        """The catch, if the card can be stacked on or is a bluff."""
        rules, kind = self.view.rules, self.kind
        stacks = rules.stacking and kind in ("draw_one", "draw_five", "wild_draw_two")
        challenged = risks_challenge(self.view, kind)
        answers = " or ".join(["stacked on"] * stacks + ["challenged"] * challenged)
        return f", unless it is {answers}" if answers else ""


Theme = Callable[[_Move, _Move], str | None]


def _going_out(move: _Move, rival: _Move) -> str | None:
    # The bot's search overlooks that such a wild may be forbidden while other cards fit.
    if len(move.kept) > 1 and not DRAW_WILDS.isdisjoint(move.kept):
        return None
    return f"You go again, and can play out your whole hand{move.unless}."


def _stacking(move: _Move, rival: _Move) -> str | None:
    return f"It passes the whole penalty on to {move.who(move.victim)}."


def _shedding(move: _Move, rival: _Move) -> str | None:
    if move.action.target is not None:
        return _swapping(move, rival)
    if move.face and not rival.face:
        instead = "drawing would add one" if rival.action.do == "draw" else "passing would keep it"
        return f"It gets rid of a card, where {instead}."
    return None


def _swapping(move: _Move, rival: _Move) -> str | None:
    for one, verb in ((move, "It swaps"), (rival, f"Playing {rival.name} would swap")):
        if (target := one.action.target) is not None:
            mine, theirs = len(one.kept), one.view.seats[target].count
            if one is move or theirs > mine:
                whose = f"the {theirs} that {called(one.update, target)} holds"
                return f"{verb} your {counted(mine, 'other card')} for {whose}."
    return None


def _keeping_a_card(move: _Move, rival: _Move) -> str | None:
    if rival.face and rival.face != move.face and rival.kind not in NUMBERS:
        later = "later" if COLOR_OF[rival.face] else "when nothing else fits"
        return f"It saves your {spoken(rival.face)} for {later}."
    return None


def _not_bluffing(move: _Move, rival: _Move) -> str | None:
    if rival.features["bluff"] and not move.features["bluff"]:
        challenger = called(move.update, move.victim)
        return f"Your {spoken(rival.kind)} would be a bluff, which {challenger} could challenge."
    return None


def _following(move: _Move, rival: _Move) -> str | None:
    no_better = "color.held" in rival.features and rival.followers >= move.followers
    if "color.held" not in move.features or not move.followers or no_better:
        return None
    held = counted(move.followers, f"{move.color} card")
    return f"It leaves {move.color} in play, and you still hold {held} to follow."


def _lone_color(move: _Move, rival: _Move) -> str | None:
    if move.features["last_of_color"]:
        return f"It is your only {move.color} card, so this is a good chance to be rid of it."
    return None


def _twin(move: _Move, rival: _Move) -> str | None:
    return "You hold two of them, so you can spare one." if move.features["has_twin"] else None


def _same_kind(move: _Move, rival: _Move) -> str | None:
    if move.features["kind_in_other_color"]:
        kind = with_article(spoken(move.kind))
        return f"You hold {kind} in another colour too, so you can spare this one."
    if rival.features["kind_in_other_color"]:
        return f"It keeps your {spoken(rival.kind)} in each colour, a way to change colour later."
    return None


def _common_kind(move: _Move, rival: _Move) -> str | None:
    if not 0 < rival.features["kind_unseen"] < move.features["kind_unseen"]:
        return None
    kinds = f"{spoken(move.kind)}s than {spoken(rival.kind)}s"
    return f"By the bot's count more {kinds} are still unseen, and it plays the commoner first."


def _attacking(move: _Move, rival: _Move) -> str | None:
    if move.kind not in SKIPPING:
        return _keeping_a_card(move, rival)
    draws = "" if move.kind == "skip" else "draw and "
    return f"It makes {move.who(move.victim)} {draws}lose the turn{move.unless}."


def _next_player(move: _Move, rival: _Move) -> str | None:
    ours, theirs = move.next_seat, rival.next_seat
    if theirs is None:
        return None
    if ours == theirs:
        if move.features["next.fits"] + CLEARLY > rival.features["next.fits"]:
            return None
        who = move.who(theirs)
        return f"{who} seems less likely to be able to play after this than after {rival.name}."
    if move.kind in SKIPPING and theirs == move.victim:
        return _attacking(move, rival)
    if move.goes_again:
        return f"You go again, instead of {move.who(theirs)}{move.unless}."
    if ours is None:
        return None
    return f"The turn goes to {move.who(ours)} instead of {move.who(theirs)}{move.unless}."


def _leader(move: _Move, rival: _Move) -> str | None:
    view, chance = move.view, "leader.has_color"
    if move.next_seat is None or move.next_seat != rival.next_seat:
        return None
    later = [seat for seat in range(len(view.seats)) if seat not in (view.seat, move.next_seat)]
    leader = min(later, key=lambda seat: view.seats[seat].count)
    if (rival.features[chance] - move.features[chance]) * view.seats[leader].count < CLEARLY:
        return None
    return f"{move.who(leader)} seems less likely to hold {move.color} than {rival.color}."


def _going_again(move: _Move, rival: _Move) -> str | None:
    if move.features["again.follows"]:
        return f"You go again, with a card to follow it{move.unless}."
    if move.goes_again:
        return f"It gives you another turn{move.unless}."
    return _keeping_a_card(move, rival)


def _strongest(faces: list[Face] | tuple[Face, ...]) -> Face | None:
    """A wild or a draw five, if there is one."""
    strong = [face for face in faces if not COLOR_OF[face] or KIND_OF[face] in _HEAVY]
    return strong[-1] if strong else None


def _my_backs(move: _Move, rival: _Move) -> str | None:
    if move.kind == "flip" and (face := _strongest(move.kept_backs)):
        return f"It turns up the {spoken(face)} on the other side of your hand."
    return None


def _my_fronts(move: _Move, rival: _Move) -> str | None:
    if move.kind != "flip":
        face = _strongest(rival.kept)
        return face and f"A Flip would turn over your {spoken(face)}."
    colors = {COLOR_OF[face] for face in move.kept} - {None}
    if len(colors) > 1 and not _strongest(move.kept):
        return f"Your other cards are in {len(colors)} colours, with no wild, so turn them over."
    return None


def _their_backs(move: _Move, rival: _Move) -> str | None:
    seats = move.view.seats
    for seat in sorted(range(len(seats)), key=lambda seat: seats[seat].count):
        if move.kind != "flip" and (face := _strongest(seats[seat].backs)):
            card = with_article(spoken(face))
            return f"A Flip would give {move.who(seat)} {card}, as their backs show."
    return None


def _after_flip(move: _Move, rival: _Move) -> str | None:
    victim = move.who(move.victim)
    if move.kind != "flip" and rival.features["flip.next_fits"]:
        return f"After a Flip, {victim} would have a card that fits, as their backs show."
    if move.features["flip.top_known"] and move.features["flip.mine_fits"]:
        return "The other side of your hand has a card that fits what the Flip turns up."
    return None


def _flipping(move: _Move, rival: _Move) -> str | None:
    if move.features["flip.to_dark"]:
        return "It turns every hand to the dark side, where the action cards hit harder."
    return _keeping_a_card(move, rival)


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
