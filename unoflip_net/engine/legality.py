"""The one place that decides what is legal: an action is, if it is listed here."""

from collections.abc import Sequence
from functools import lru_cache

from unoflip_net.engine.actions import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO, Action
from unoflip_net.engine.bluffs import DRAW_WILDS, is_bluff
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, SIDES, Face, matching
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.state import State

# By the value of seven_swap: the faces that take neither a colour nor a target.
ONE_WAY = {
    swap: frozenset(
        f for f, color in COLOR_OF.items() if color and not (swap and KIND_OF[f] == "7")
    )
    for swap in (False, True)
}


def legal_actions(state: State, seat: int) -> tuple[Action, ...]:
    """Plays come first, and a late call or a catch last."""
    phase, actions = state.phase, []
    if seat != state.turn or phase == "over":
        actions = _jump_ins(state, seat)
    elif phase == "turn":  # most moves, so it saves calls where it can
        side, hand = state.side, state.hands[seat]
        fits = matching(state.discards[-1][side], state.color)
        one_way, uno = ONE_WAY[state.rules.seven_swap], len(hand) == 2
        for card_id, card in hand.items():
            if (face := card[side]) in fits:
                if face in one_way:
                    actions.append(Action("play", card_id, None, None, uno))
                elif face not in DRAW_WILDS or is_allowed(state, seat, face):
                    actions += _ways(state, seat, card_id)
        if state.draw_pile or state.can_draw:
            actions.append(DRAW)
        elif not actions:
            actions.append(PASS)
    elif phase == "drawn":
        actions = _play_or_pass(state, seat)
    else:
        actions = _answers(state, seat)
    if state.exposed is not None:
        actions.append(UNO if seat == state.exposed else CATCH)
    return tuple(actions)


def as_offered(action: Action, cards: int, rules: Rules) -> Action:
    """An action from a hand of `cards`, as the list of legal ones would spell it.

    The call is optional, and a last-card 7 may name a target that it doesn't need.
    """
    if action.do != "play":
        return Action(action.do, action.card, action.color, action.target)
    target = None if cards == 1 and rules.seven_swap else action.target
    return Action("play", action.card, action.color, target, uno=cards == 2)


def would_bluff(state: State, seat: int, face: Face) -> bool:
    return is_bluff(state.rules, state.phase, face, state.top, state.color, state.faces(seat))


def is_allowed(state: State, seat: int, face: Face) -> bool:
    """Whether the player on turn may put this face on the pile."""
    if face in DRAW_WILDS:
        return state.rules.bluff_mode(face) != "enforced" or not would_bluff(state, seat, face)
    return face in matching(state.discards[-1][state.side], state.color)


def _play_or_pass(state: State, seat: int) -> list[Action]:
    assert state.drawn is not None
    face = state.hands[seat][state.drawn][state.side]
    if not is_allowed(state, seat, face):
        return [PASS]
    plays = _ways(state, seat, state.drawn)
    forced = state.rules.force_play and not would_bluff(state, seat, face)
    return [*plays] if forced else [*plays, PASS]


def _answers(state: State, seat: int) -> list[Action]:
    """To a colour to be named, or a penalty."""
    side, penalty = state.side, state.penalty
    if state.phase == "color":
        return [Action("color", color=color) for color in COLORS[SIDES[side]]]
    assert penalty is not None
    actions: list[Action] = []
    if state.rules.stacking and penalty.kind != "wild_draw_color":
        for card_id, card in state.hands[seat].items():
            if KIND_OF[card[side]] == penalty.kind:
                actions += _ways(state, seat, card_id)
    return [*actions, ACCEPT, CHALLENGE] if penalty.challengeable else [*actions, ACCEPT]


def _jump_ins(state: State, seat: int) -> list[Action]:
    actions: list[Action] = []
    if state.rules.jump_in and state.phase == "turn" and COLOR_OF[state.top]:
        for card_id, card in state.hands[seat].items():
            if card[state.side] == state.top:
                actions += _ways(state, seat, card_id)
    return actions


def _ways(state: State, seat: int, card_id: int) -> Sequence[Action]:
    """Every way to play a card. The play that leaves one card comes with the call."""
    hand = state.hands[seat]
    face, uno = hand[card_id][state.side], len(hand) == 2
    if COLOR_OF[face] is None:
        return _in_each_color(card_id, state.side, uno)
    if face in ONE_WAY[state.rules.seven_swap] or len(hand) == 1:
        return (Action("play", card_id, None, None, uno),)
    others = [other for other in range(len(state.hands)) if other != seat]
    return [Action("play", card_id, None, other, uno) for other in others]


@lru_cache(maxsize=1024)
def _in_each_color(card_id: int, side: int, uno: bool) -> tuple[Action, ...]:
    return tuple(Action("play", card_id, color, None, uno) for color in COLORS[SIDES[side]])
