"""The one place that decides what is legal. An action is legal if `legal_actions` lists it."""

from collections.abc import Sequence
from functools import lru_cache

from unoflip_net.engine.actions import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO, Action
from unoflip_net.engine.bluffs import DRAW_WILDS, is_bluff
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, NUMBERS, SIDES, Face, matching
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.state import Penalty, State

# The faces that can be played in only one way, as they need neither a colour nor a target.
_ONE_WAY = frozenset(face for face, color in COLOR_OF.items() if color)
_ONE_WAY_IF_SEVENS_SWAP = frozenset(face for face in _ONE_WAY if KIND_OF[face] != "7")
_NO_FACES: frozenset[Face] = frozenset()


def legal_actions(state: State, seat: int) -> tuple[Action, ...]:
    """Everything that a seat may do now. Plays come first, and a late call or a catch last."""
    phase = state.phase
    if seat != state.turn or phase == "over":
        actions = _jump_ins(state, seat)
    elif state.more:
        actions = _next_of_the_number(state, seat)
    elif phase == "turn":
        # Most moves come here, so the usual cases are written out instead of calling helpers.
        actions = []
        rules = state.rules
        side = state.side
        hand = state.hands[seat]
        fits = matching(state.discards[-1][side], state.color)
        if rules.same_number or rules.number_finish:
            one_way = _NO_FACES
        else:
            one_way = _ONE_WAY_IF_SEVENS_SWAP if rules.seven_swap else _ONE_WAY
        uno = len(hand) == 2
        for card_id, card in hand.items():
            face = card[side]
            if face in fits:
                if face in one_way:
                    actions.append(Action("play", card_id, None, None, uno))
                elif face not in DRAW_WILDS or is_allowed(state, seat, face):
                    actions += _ways_on_turn(state, seat, card_id)
        if state.draw_pile or state.can_draw:
            actions.append(DRAW)
        elif not actions:
            actions.append(PASS)
    elif phase == "drawn":
        actions = _play_or_pass(state, seat)
    else:
        actions = _answers(state, seat)
    if state.exposed is not None:
        if seat == state.exposed:
            actions.append(UNO)
        elif seat != state.partner_of(state.exposed):
            actions.append(CATCH)
    return tuple(actions)


def as_offered(action: Action, cards: int, rules: Rules) -> Action:
    """An action as `legal_actions` would list it, for a hand that holds `cards` cards.

    A player may leave out the UNO call, and may name a target for a last-card 7 that needs none.
    """
    if action.do != "play":
        return Action(action.do, action.card, action.color, action.target)
    target = None if cards == 1 and rules.seven_swap else action.target
    leaves_one_card = cards == 2 and not action.more
    return Action("play", action.card, action.color, target, leaves_one_card, action.more)


def cannot_finish(rules: Rules, hand: Sequence[Face], *, can_draw: bool) -> bool:
    """Whether a hand is down to one card, with which the rule `number_finish` forbids going out."""
    return rules.number_finish and len(hand) == 1 and can_draw and KIND_OF[hand[0]] not in NUMBERS


def would_bluff(state: State, seat: int, face: Face) -> bool:
    return is_bluff(state.rules, state.phase, face, state.top, state.color, state.faces(seat))


def is_allowed(state: State, seat: int, face: Face) -> bool:
    """Whether the player on turn may put this face on the pile."""
    if face in DRAW_WILDS:
        return state.rules.bluff_mode(face) != "enforced" or not would_bluff(state, seat, face)
    return face in matching(state.discards[-1][state.side], state.color)


def _play_or_pass(state: State, seat: int) -> list[Action]:
    """The actions of a seat that has just drawn a card."""
    assert state.drawn is not None
    face = state.hands[seat][state.drawn][state.side]
    if not is_allowed(state, seat, face):
        return [PASS]
    plays = _ways_to_play(state, seat, state.drawn)
    forced = state.rules.force_play and not would_bluff(state, seat, face)
    return [*plays] if forced else [*plays, PASS]


def _answers(state: State, seat: int) -> list[Action]:
    """The actions of a seat that must name a colour, or answer a penalty."""
    side = state.side
    if state.phase == "color":
        return [Action("color", color=color) for color in COLORS[SIDES[side]]]
    penalty = state.penalty
    assert penalty is not None
    actions: list[Action] = []
    if state.rules.stacking and penalty.kind != "wild_draw_color":
        for card_id, card in state.hands[seat].items():
            if _stacks(state, card[side], penalty):
                actions += _ways_to_play(state, seat, card_id)
    actions.append(ACCEPT)
    if penalty.challengeable:
        actions.append(CHALLENGE)
    return actions


def _stacks(state: State, face: Face, penalty: Penalty) -> bool:
    kinds = {KIND_OF[face], penalty.kind}
    if state.rules.cross_stacking and kinds == {"draw_one", "wild_draw_two"}:
        return COLOR_OF[face] in (None, state.color)  # a draw one needs the colour that was named
    return len(kinds) == 1


def _next_of_the_number(state: State, seat: int) -> list[Action]:
    """The actions of a seat that has said that another card of the top card's number follows."""
    actions: list[Action] = []
    for card_id, card in state.hands[seat].items():
        if KIND_OF[card[state.side]] == KIND_OF[state.top]:
            actions += _ways_on_turn(state, seat, card_id)
    return actions


def _jump_ins(state: State, seat: int) -> list[Action]:
    actions: list[Action] = []
    if state.rules.jump_in and state.phase == "turn" and not state.more and COLOR_OF[state.top]:
        for card_id, card in state.hands[seat].items():
            if card[state.side] == state.top:
                actions += _ways_to_play(state, seat, card_id)
    return actions


def _ways_on_turn(state: State, seat: int, card_id: int) -> Sequence[Action]:
    """Every way to play a card in an ordinary turn, where more of its number may follow it."""
    ways = _ways_to_play(state, seat, card_id)
    if state.rules.same_number:
        kind = KIND_OF[state.hands[seat][card_id][state.side]]
        held = [KIND_OF[face] for face in state.faces(seat)]
        if kind in NUMBERS and held.count(kind) > 1:
            return (*ways, Action("play", card_id, more=True))
    return ways


def _ways_to_play(state: State, seat: int, card_id: int) -> Sequence[Action]:
    """Every way to end a turn with a card. The play that leaves one card comes with the call."""
    hand = state.hands[seat]
    if len(hand) == 1 and cannot_finish(state.rules, state.faces(seat), can_draw=state.can_draw):
        return ()
    face = hand[card_id][state.side]
    uno = len(hand) == 2
    if COLOR_OF[face] is None:
        return _in_each_color(card_id, state.side, uno)
    swaps_hands = state.rules.seven_swap and KIND_OF[face] == "7" and len(hand) > 1
    if not swaps_hands:
        return (Action("play", card_id, None, None, uno),)
    others = [other for other in range(len(state.hands)) if other != seat]
    return [Action("play", card_id, None, other, uno) for other in others]


@lru_cache(maxsize=1024)
def _in_each_color(card_id: int, side: int, uno: bool) -> tuple[Action, ...]:
    return tuple(Action("play", card_id, color, None, uno) for color in COLORS[SIDES[side]])
