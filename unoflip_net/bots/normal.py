"""The default bot: rules of thumb on what is in front of it, with no memory."""

from collections import Counter
from functools import partial

from unoflip_net.bots.base import Bot
from unoflip_net.bots.tactics import DRAW_CARDS, neighbor, reflex, risks_challenge
from unoflip_net.engine.actions import ACCEPT, CHALLENGE, Action
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, Color
from unoflip_net.engine.view import View

NEARLY_OUT = 2  # cards
BLUFF_RATE = 0.5  # of the chances to bluff against somebody who is nearly out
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
            daring = self.rng.random() < BLUFF_RATE
            bluffs = {face for face in DRAW_CARDS if risks_challenge(view, face)}
            return max(plays, key=partial(_appeal, view, held, set() if daring else bluffs))
        if view.penalty and CHALLENGE in view.actions:
            return CHALLENGE if view.seats[view.penalty.seat].count >= SUSPICIOUS_HAND else ACCEPT
        return view.actions[0]


def _appeal(view: View, held: Counter[Color | None], shunned: set[str], play: Action) -> float:
    face = view.face(play.card)
    kind = KIND_OF[face]
    following = view.seats[neighbor(view, 1)].count
    threatened = following <= NEARLY_OUT
    # Stay in the longest colour.
    appeal = min(held[play.color or COLOR_OF[face]], 8) + held[play.color] / 100
    if face in shunned:
        return appeal - 100
    if play.color:
        # A wild always fits, so it is the best card to finish with.
        appeal += (5 if threatened else -19.5) if kind in DRAW_CARDS else -20
    elif kind == "skip_everyone":
        appeal += 12 if held[COLOR_OF[face]] > 1 else -2
    elif kind in DRAW_CARDS or kind == "skip":
        appeal += 10 if threatened else 2
    elif kind == "reverse":
        appeal += (
            2 if len(view.seats) == 2 or view.seats[neighbor(view, -1)].count > following else 0
        )
    elif kind == "flip":
        appeal += _flip_appeal(view)
    elif play.target is not None:
        appeal += 4 * (len(view.hand) - 1 - view.seats[play.target].count)
    return appeal


def _flip_appeal(view: View) -> float:
    """A Flip puts away this hand's best cards, and gives the others the wilds on their backs."""
    mine = sum(KIND_OF[card.face] in BEST_KINDS for card in view.hand)
    theirs = sum(COLOR_OF[back] is None for seat in view.seats for back in seat.backs)
    return 0.5 - 3 * (mine + theirs / (len(view.seats) - 1))
