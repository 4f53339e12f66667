"""From one view to a whole state. Every deal that gives the view is equally likely."""

from collections import Counter
from functools import cache
from itertools import count, islice
from random import Random

from unoflip_net.engine.bluffs import is_bluff
from unoflip_net.engine.cards import (
    DECK_SIZE,
    SIDES,
    Card,
    Face,
    printed_deck,
    shuffled,
    side_faces,
    sorted_faces,
)
from unoflip_net.engine.state import State
from unoflip_net.engine.view import View

# What is known of the card in one place: one of its faces, and which side that is.
Clue = tuple[int, Face] | None

NO_DEAL = "No deal gives this view: its cards are not those of the deck."


def guessed_state(view: View, rng: Random) -> State:
    side = SIDES.index(view.side)
    clues = _clues(view, side, rng)
    if len(clues) != DECK_SIZE:
        raise ValueError(NO_DEAL)
    cards = iter((_printed if view.rules.deck == "printed" else _paired_anew)(clues, rng))
    own_ids = sorted(card.id for card in view.hand)
    new_ids = count(max(own_ids, default=-1) + 1)
    hands = [
        dict(
            zip(own_ids if seat == view.seat else islice(new_ids, seen.count), cards, strict=False)
        )
        for seat, seen in enumerate(view.seats)
    ]
    state = State(
        rules=view.rules,
        dealer=view.dealer,
        hands=hands,
        discards=list(islice(cards, view.discards))[::-1],
        draw_pile=list(cards)[::-1],
        cards_drawn=next(new_ids),
        side=side,
        color=view.color,
        step=1 if view.clockwise else -1,
        turn=view.turn,
        phase=view.phase,
        drawn=view.drawn,
        namer_starts=view.phase == "color" and _is_opening(view),
        penalty=view.penalty,
        called_uno={seat for seat, seen in enumerate(view.seats) if seen.uno},
        exposed=view.exposed,
        winner=view.winner,
    )
    if view.phase == "drawn" and view.drawn is None:
        state.drawn = max(hands[view.turn])
    if (penalty := view.penalty) and penalty.challengeable:
        held = state.accused_hand = sorted_faces(state.faces(penalty.seat))
        before = penalty.top_before, penalty.color_before
        state.bluffed = is_bluff(view.rules, "turn", penalty.kind, *before, held)
    return state


def _is_opening(view: View) -> bool:
    return view.discards == 1 and all(seen.count == view.rules.hand_size for seen in view.seats)


def _clues(view: View, side: int, rng: Random) -> list[Clue]:
    """For every card: the hands by seat, then the discards and the draw pile from the top."""

    def place(size: int, known: list[Clue]) -> list[Clue]:
        return known[:size] + [None] * (size - len(known))

    clues: list[Clue] = []
    for seat, seen in enumerate(view.seats):
        if seat == view.seat:
            clues += [(side, card.face) for card in sorted(view.hand, key=lambda card: card.id)]
            continue
        known: list[Clue] = [(side, face) for face in seen.faces]
        known += [(1 - side, face) for face in seen.backs]
        rng.shuffle(known)  # a view sorts them, so any may be the one just drawn
        clues += place(seen.count, known)
    tops = [view.top, view.penalty.top_before] if view.penalty else [view.top]
    clues += place(view.discards, [(side, face) for face in tops])
    return clues + place(view.draw_pile, [(1 - side, view.draw_back)] if view.draw_back else [])


def _paired_anew(clues: list[Clue], rng: Random) -> list[Card]:
    sides = []
    for side, name in enumerate(SIDES):
        known = [clue[1] if clue and clue[0] == side else None for clue in clues]
        unseen = Counter(side_faces(name))
        unseen.subtract(filter(None, known))
        if min(unseen.values()) < 0:
            raise ValueError(NO_DEAL)
        rest = list(unseen.elements())
        rng.shuffle(rest)
        sides.append([face or rest.pop() for face in known])
    return list(zip(*sides, strict=True))


def _printed(clues: list[Clue], rng: Random) -> list[Card]:
    deck = printed_deck()
    wishes = {place: _printed_with(*clue) for place, clue in enumerate(clues) if clue}
    picks = _distinct_picks(wishes, rng)
    taken = set(picks.values())
    rest = shuffled((card for index, card in enumerate(deck) if index not in taken), rng)
    return [deck[picks[place]] if clue else rest.pop() for place, clue in enumerate(clues)]


@cache
def _printed_with(side: int, face: Face) -> frozenset[int]:
    return frozenset(index for index, card in enumerate(printed_deck()) if card[side] == face)


def _distinct_picks(wishes: dict[int, frozenset[int]], rng: Random) -> dict[int, int]:
    """For each place one of the cards that it wishes for, no card twice, and all ways alike.

    A front and a back can wish for one card, so picking in turn would be biased, or get stuck.
    Instead this counts the ways so far by the cards that they have taken and that are still
    wished for, and keeps one way of each kind at random. Rivals go together, so the kinds are few.
    """
    wanted = Counter(card for cards in wishes.values() for card in cards)
    contested: frozenset[int] = frozenset()
    ways: dict[frozenset[int], tuple[int, dict[int, int]]] = {frozenset(): (1, {})}
    waiting = dict(wishes)
    while waiting:
        rivals = (place for place, cards in waiting.items() if cards & contested)
        place = next(rivals, next(iter(waiting)))
        cards = waiting.pop(place)
        wanted.subtract(cards)
        contested = frozenset(card for card in contested | cards if wanted[card])
        before, ways = ways, {}
        for taken, (number, picks) in before.items():
            for card in cards - taken:
                kind = (taken | {card}) & contested
                total, kept = ways.get(kind, (0, picks))
                total += number
                ways[kind] = total, picks | {place: card} if rng.randrange(total) < number else kept
    if not ways:
        raise ValueError(NO_DEAL)
    return ways[frozenset()][1]
