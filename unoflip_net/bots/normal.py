"""The default bot: rules of thumb on what is in front of it, with no memory."""

from collections import Counter
from functools import partial

from unoflip_net.bots.base import Bot
from unoflip_net.bots.tactics import (
    DRAW_CARDS,
    SKIPPING,
    neighbor,
    opponents,
    reflex,
    risks_challenge,
)
from unoflip_net.engine.actions import ACCEPT, CHALLENGE, Action
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, NUMBERS, Color
from unoflip_net.engine.view import View

NEARLY_OUT = 2  # cards
TIME_TO_SHED = 4  # cards: where the last must be a number, it plays the others from here on
BLUFF_RATE = 0.5  # the share of moves in which it would bluff, if the next seat is nearly out
SUSPICIOUS_HAND = 3  # cards: a hand this large probably had something else to play
BEST_KINDS = {"wild", "wild_draw_two", "wild_draw_color", "draw_five", "skip_everyone"}


class NormalBot(Bot):
    def choose(self, view: View) -> Action | None:
        if action := reflex(view):
            return action
        held = Counter(COLOR_OF[card.face] for card in view.hand)
        if view.phase == "color":
            return max(view.actions, key=lambda action: held[action.color])
        if plays := view.plays:
            shunned = set()
            if self.rng.random() >= BLUFF_RATE:
                shunned = {face for face in DRAW_CARDS if risks_challenge(view, face)}
            return max(plays, key=partial(_appeal, view, held, shunned))
        if view.penalty and CHALLENGE in view.actions:
            accused = view.seats[view.penalty.seat]
            return CHALLENGE if accused.count >= SUSPICIOUS_HAND else ACCEPT
        return view.actions[0]


def _appeal(view: View, held: Counter[Color | None], shunned: set[str], play: Action) -> float:
    """How much the bot likes a play. `held` counts its cards by colour, and more is better."""
    face = view.face(play.card)
    kind = KIND_OF[face]
    next_hand_size = view.seats[neighbor(view, 1)].count
    threatened = next_hand_size <= NEARLY_OUT
    # Stay in the longest colour. The small second term breaks ties between a wild's colours.
    color = play.color or COLOR_OF[face]
    appeal = min(held[color], 8) + held[play.color] / 100
    if face in shunned:
        return appeal - 100
    appeal += _appeal_by_house_rules(view, play, kind)
    if play.color:
        # A wild always fits, so it is kept to finish with, unless it can stop the next player.
        if kind not in DRAW_CARDS:
            appeal -= 20
        elif threatened:
            appeal += 5
        else:
            appeal -= 19.5
    elif kind == "skip_everyone":
        can_follow_up = held[COLOR_OF[face]] > 1
        appeal += 12 if can_follow_up else -2
    elif kind in DRAW_CARDS or kind == "skip":
        appeal += 10 if threatened else 2
    elif kind == "reverse":
        if len(view.seats) == 2 or view.seats[neighbor(view, -1)].count > next_hand_size:
            appeal += 2
    elif kind == "flip":
        appeal += _flip_appeal(view)
    elif play.target is not None and play.target != view.partner:
        cards_shed = len(view.hand) - 1 - view.seats[play.target].count
        appeal += 4 * cards_shed
    return appeal


def _appeal_by_house_rules(view: View, play: Action, kind: str) -> float:
    """What partners, several cards in a turn and finishing on a number add to a play's appeal."""
    appeal = 0
    if play.more:
        appeal += 8
    if view.rules.number_finish and len(view.hand) <= TIME_TO_SHED and kind not in NUMBERS:
        appeal += 25  # which outweighs keeping a wild
    partner = view.partner
    gives_partner_the_turn = kind in SKIPPING and neighbor(view, 2) == partner
    if partner is not None and gives_partner_the_turn and view.seats[partner].count <= NEARLY_OUT:
        appeal += 25
    return appeal


def _flip_appeal(view: View) -> float:
    """A Flip appeals less for each strong card that it puts away, or wild that opponents gain."""
    my_best_cards = sum(1 for card in view.hand if KIND_OF[card.face] in BEST_KINDS)
    hands = [view.seats[seat].backs for seat in opponents(view)]
    their_wilds = sum(1 for backs in hands for back in backs if COLOR_OF[back] is None)
    return 0.5 - 3 * (my_best_cards + their_wilds / len(hands))
