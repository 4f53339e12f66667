"""What the deal and each action do to a state. It keeps no record and no cache."""

from collections.abc import Callable
from functools import partial
from typing import Any

from unoflip_net.engine import events as ev
from unoflip_net.engine.actions import Action
from unoflip_net.engine.bluffs import DRAW_WILDS
from unoflip_net.engine.cards import COLOR_OF, DECK_SIZE, KIND_OF, SIDES, Card, Face, sorted_faces
from unoflip_net.engine.legality import is_allowed, would_bluff
from unoflip_net.engine.state import Penalty, State

# Turns the spent discards into a new draw pile, top card first.
Shuffle = Callable[[list[Card]], list[Card]]

PENALTY_CARDS = {"draw_one": 1, "draw_five": 5, "wild_draw_two": 2, "wild_draw_color": 0}
FAILED_CHALLENGE_CARDS = 2


class Effects:
    """Changes a state by the rules, and reports each change as events."""

    def __init__(self, state: State, shuffle: Shuffle) -> None:
        self.state = state
        self._shuffle = shuffle
        self._events: list[ev.Event] = []

    def deal(self) -> list[ev.Event]:
        """Deal the hands and turn up the first card. Every card must be in the draw pile."""
        state = self.state
        self._events = [ev.Dealt(state.dealer)]
        players = len(state.hands)
        first = state.turn = state.after(state.dealer)
        state.cards_drawn = state.rules.hand_size * players
        for card_id in range(state.cards_drawn):
            state.hands[(first + card_id) % players][card_id] = state.draw_pile.pop()
        self._turn_up_first_card()
        match KIND_OF[state.top]:
            case "draw_one":
                self._draw(first, "penalty", 1)
                self._skip(first)
            case "skip":
                self._skip(first)
            case "reverse":
                self._reverse()
                state.turn = state.dealer
            case "flip":
                self._flip()
        if state.color is None:
            state.phase = "color"
            state.namer_starts = True
        return self._events

    def _turn_up_first_card(self) -> None:
        """Start the discards. A wild draw two goes back under the draw pile instead."""
        state = self.state
        while True:
            card = state.draw_pile.pop()
            light_face = card[0]
            self._events.append(ev.TurnedUp(light_face))
            if light_face != "wild_draw_two":
                break
            state.draw_pile.insert(0, card)
        state.discards.append(card)
        state.color = COLOR_OF[state.top]

    def apply(self, seat: int, action: Action) -> list[ev.Event]:
        """Carry out an action, which must be legal, and return what happened."""
        state = self.state
        self._events = []
        verb = action.do
        exposed = state.exposed
        if exposed is not None and verb != "color":
            state.exposed = None  # any action but naming a colour ends the chance of a catch
        match verb:
            case "play":
                self._play(seat, action)
            case "draw":
                self._draw_for_turn(seat)
            case "pass":
                self._events.append(ev.Passed(seat))
                self._end_turn(seat)
            case "color":
                assert action.color is not None
                state.color = action.color
                self._events.append(ev.NamedColor(seat, action.color))
                self._give_turn(seat if state.namer_starts else state.after(seat))
                state.namer_starts = False
            case "accept":
                self._take_penalty(seat)
            case "challenge":
                self._challenge(seat)
            case "uno":
                self._call_uno(seat)
            case "catch":
                assert exposed is not None
                self._events.append(ev.Caught(seat, exposed))
                self._draw(exposed, "caught", state.rules.uno_penalty)
        return self._events

    def stop(self) -> None:
        """End the round as it stands, with no winner."""
        state = self.state
        state.phase = "over"
        state.penalty = None
        state.exposed = None
        state.drawn = None
        state.more = False

    def _play(self, seat: int, action: Action) -> None:
        state = self.state
        assert action.card is not None
        hand = state.hands[seat]
        face = hand[action.card][state.side]
        kind = KIND_OF[face]
        if kind in PENALTY_CARDS:
            self._add_penalty(seat, face)
        state.discards.append(hand.pop(action.card))
        color = state.color = action.color or COLOR_OF[face]
        assert color is not None
        jumped_in = seat != state.turn
        more = state.more = action.more
        self._events.append(ev.Played(seat, face, color, jumped_in, more))
        if more:
            return  # the turn goes on, and only its last card has any effect
        if action.target is not None and hand:
            self._swap(seat, action.target)
        elif len(hand) == 1:
            if action.uno:
                self._call_uno(seat)
            elif state.rules.uno_penalty:
                state.exposed = seat
        self._end_turn(seat)
        if not kind.isdigit():
            self._take_effect(seat, kind)
        if not hand:
            self.stop()
            state.winner = seat
            self._events.append(ev.Won(seat, state.points_at_stake()))

    def _take_effect(self, seat: int, kind: str) -> None:
        """Do what a card other than a number does. The turn has already passed to the next seat."""
        state = self.state
        if state.penalty:
            stackable = state.rules.stacking and kind != "wild_draw_color"
            if state.hands[seat] and (state.penalty.challengeable or stackable):
                state.phase = "answer"
                state.accused_hand = sorted_faces(state.faces(seat))
            else:
                self._take_penalty(state.turn)
        elif kind == "skip":
            self._skip(state.turn)
        elif kind == "skip_everyone":
            self._go_again(seat)
        elif kind == "reverse":
            self._reverse()
            state.turn = state.after(seat)
            if len(state.hands) == 2 and state.rules.two_player_reverse_skips:
                self._go_again(seat)
        elif kind == "flip":
            self._flip()
            if state.color is None:
                # A wild has come up, and whoever flipped names its colour.
                state.turn = seat
                state.phase = "color"

    def _add_penalty(self, seat: int, face: Face) -> None:
        """Note a draw card's penalty, on top of any stack, and whether the card is a bluff.

        The card must still be in the hand, as a bluff is judged by the hand and pile before it.
        """
        state = self.state
        kind: Any = KIND_OF[face]
        stack = state.penalty
        challengeable = (
            not stack and face in DRAW_WILDS and state.rules.bluff_mode(face) == "challenge"
        )
        state.bluffed = challengeable and would_bluff(state, seat, face)
        count = PENALTY_CARDS[kind] + (stack.count if stack else 0)
        state.penalty = Penalty(seat, kind, count, state.top, state.color, challengeable)

    def _take_penalty(self, seat: int, extra: int = 0) -> None:
        """Make a seat draw the waiting penalty and any `extra` cards, and lose its turn."""
        self._draw_penalty(seat, bluffer=False)
        if extra:
            self._draw(seat, "challenge", extra)
        self._skip(seat)

    def _challenge(self, seat: int) -> None:
        state = self.state
        penalty = state.penalty
        assert penalty is not None
        accused = penalty.seat
        self._events.append(
            ev.Challenged(seat, accused, state.bluffed, penalty.top_before, penalty.color_before)
        )
        self._events.append(ev.Shown(seat, accused, state.accused_hand))
        if state.bluffed:
            self._draw_penalty(accused, bluffer=True)
            self._give_turn(seat)
        else:
            self._take_penalty(seat, FAILED_CHALLENGE_CARDS)

    def _draw_penalty(self, seat: int, *, bluffer: bool) -> None:
        state = self.state
        penalty = state.penalty
        state.penalty = None
        assert penalty is not None
        if penalty.kind != "wild_draw_color":
            self._draw(seat, "bluff" if bluffer else "penalty", penalty.count)
            return
        wild_stops = state.rules.wild_stops_draw_color and not bluffer
        stops = (state.color, None) if wild_stops else (state.color,)  # a wild's colour is None
        cause: ev.Cause = "bluff" if bluffer else "draw_color"
        most = state.rules.draw_color_limit or DECK_SIZE
        self._draw(seat, cause, most, until=lambda face: COLOR_OF[face] in stops)

    def _draw_for_turn(self, seat: int) -> None:
        state = self.state
        if state.rules.draw_until_playable:
            self._draw(seat, "turn", DECK_SIZE, until=partial(is_allowed, state, seat))
        else:
            self._draw(seat, "turn", 1)
        state.phase = "drawn"
        state.drawn = state.cards_drawn - 1  # the id of the last card drawn

    def _draw(
        self, seat: int, cause: ev.Cause, most: int, until: Callable[[Face], bool] | None = None
    ) -> None:
        """Draw `most` cards, or fewer if `until` accepts one or no card is left to draw."""
        state = self.state
        faces: tuple[Face, ...] = ()
        while state.draw_pile or self._reshuffle():
            card = state.hands[seat][state.cards_drawn] = state.draw_pile.pop()
            state.cards_drawn += 1
            faces += (card[state.side],)
            if len(faces) == most or (until and until(faces[-1])):
                break
        self._events.append(ev.Drew(seat, len(faces), cause))
        if faces:
            state.called_uno.discard(seat)
            self._events.append(ev.Received(seat, faces))

    def _reshuffle(self) -> bool:
        """Make a new draw pile of all the discards but the top one. False if there are none."""
        state = self.state
        if not state.can_draw:
            return False
        pile = self._shuffle(state.discards[:-1])
        del state.discards[:-1]
        state.draw_pile = pile[::-1]
        self._events.append(ev.Reshuffled(len(pile)))
        return True

    def _give_turn(self, seat: int) -> None:
        state = self.state
        state.turn = seat
        state.phase = "turn"
        state.drawn = None

    def _end_turn(self, seat: int) -> None:
        # This is `_give_turn(state.after(seat))`, written out because nearly every move runs it.
        state = self.state
        state.turn = (seat + state.step) % len(state.hands)
        state.phase = "turn"
        state.drawn = None

    def _skip(self, seat: int) -> None:
        self._events.append(ev.Skipped(seat))
        self._end_turn(seat)

    def _go_again(self, seat: int) -> None:
        self._events.append(ev.WentAgain(seat))
        self._give_turn(seat)

    def _reverse(self) -> None:
        self.state.step *= -1
        self._events.append(ev.Reversed(self.state.step == 1))

    def _flip(self) -> None:
        state = self.state
        state.side = 1 - state.side
        state.discards.reverse()
        state.draw_pile.reverse()
        state.color = COLOR_OF[state.top]
        self._events.append(ev.Flipped(SIDES[state.side], state.top))

    def _swap(self, seat: int, other: int) -> None:
        hands = self.state.hands
        hands[seat], hands[other] = hands[other], hands[seat]
        self.state.called_uno -= {seat, other}
        self._events.append(ev.Swapped(seat, other))

    def _call_uno(self, seat: int) -> None:
        self.state.called_uno.add(seat)
        self._events.append(ev.CalledUno(seat))
