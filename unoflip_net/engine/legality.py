"""The one place that decides what is legal: an action is, if it is listed here."""

from unoflip_net.engine.actions import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO, Action
from unoflip_net.engine.bluffs import DRAW_WILDS, is_bluff
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, SIDES, Face, matching
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.state import State

# The faces that never take a colour or a target.
ONE_WAY = frozenset(face for face, color in COLOR_OF.items() if color and KIND_OF[face] != "7")


def legal_actions(state: State, seat: int) -> tuple[Action, ...]:
    """Plays come first, and a late call or a catch last."""
    phase = state.phase
    if seat != state.turn or phase == "over":
        actions = _jump_ins(state, seat)
    else:
        actions = _play_or_draw(state, seat) if phase == "turn" else _answers(state, seat)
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
    return face in matching(state.top, state.color)


def _play_or_draw(state: State, seat: int) -> list[Action]:
    side, hand = state.side, state.hands[seat]
    fits = matching(state.discards[-1][side], state.color)
    actions: list[Action] = []
    for card_id, card in hand.items():
        face = card[side]
        if face not in fits:
            continue
        if face in ONE_WAY:  # most cards, so it pays to skip the general case
            actions.append(Action("play", card_id, None, None, len(hand) == 2))
        elif is_allowed(state, seat, face):
            _offer(actions, state, seat, card_id)
    if state.can_draw:
        actions.append(DRAW)
    return actions or [PASS]


def _answers(state: State, seat: int) -> list[Action]:
    """To a drawn card, a colour to be named, or a penalty."""
    hand, side = state.hands[seat], state.side
    actions: list[Action] = []
    if state.phase == "drawn":
        assert state.drawn is not None
        face = hand[state.drawn][side]
        if is_allowed(state, seat, face):
            _offer(actions, state, seat, state.drawn)
        if not (actions and state.rules.force_play and not would_bluff(state, seat, face)):
            actions.append(PASS)
        return actions
    if state.phase == "color":
        return [Action("color", color=color) for color in COLORS[SIDES[side]]]
    penalty = state.penalty
    assert penalty is not None
    if state.rules.stacking and penalty.kind != "wild_draw_color":
        for card_id, card in hand.items():
            if KIND_OF[card[side]] == penalty.kind:
                _offer(actions, state, seat, card_id)
    return [*actions, ACCEPT, CHALLENGE] if penalty.challengeable else [*actions, ACCEPT]


def _jump_ins(state: State, seat: int) -> list[Action]:
    actions: list[Action] = []
    if state.rules.jump_in and state.phase == "turn" and COLOR_OF[state.top]:
        for card_id, card in state.hands[seat].items():
            if card[state.side] == state.top:
                _offer(actions, state, seat, card_id)
    return actions


def _offer(actions: list[Action], state: State, seat: int, card_id: int) -> None:
    """Add every way to play a card. The play that leaves one card comes with the call."""
    hand = state.hands[seat]
    face = hand[card_id][state.side]
    uno = len(hand) == 2
    if COLOR_OF[face] is None:
        colors = COLORS[SIDES[state.side]]
        actions += [Action("play", card_id, color, None, uno) for color in colors]
    elif state.rules.seven_swap and KIND_OF[face] == "7" and len(hand) > 1:
        others = [other for other in range(len(state.hands)) if other != seat]
        actions += [Action("play", card_id, None, other, uno) for other in others]
    else:
        actions.append(Action("play", card_id, None, None, uno))
