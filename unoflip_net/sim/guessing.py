"""Guessing a whole state from one view. Every deal that gives the view is equally likely."""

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
from unoflip_net.engine.legality import legal_actions
from unoflip_net.engine.state import State
from unoflip_net.engine.view import View

# What is known of the card in one place: a side and the face on it, or None for nothing.
Clue = tuple[int, Face] | None

NO_DEAL = "No deal gives this view: its cards are not those of the deck."
MOST_TRIES = 5_000  # at worst, about one deal in a hundred has the card that is owed


def guessed_state(view: View, rng: Random) -> State:
    """A state that gives this view. A seat that owes another card of a number holds one."""
    for _ in range(MOST_TRIES):
        state = _dealt_at_random(view, rng)
        if not view.more or legal_actions(state, state.turn):
            return state
    raise ValueError(NO_DEAL)


def _dealt_at_random(view: View, rng: Random) -> State:
    side = SIDES.index(view.side)
    clues = _clues(view, side, rng)
    if len(clues) != DECK_SIZE:
        raise ValueError(NO_DEAL)
    if view.rules.deck == "printed":
        cards = iter(_guess_printed_cards(clues, rng))
    else:
        cards = iter(_guess_shuffled_cards(clues, rng))
    own_ids = sorted(card.id for card in view.hand)
    new_ids = count(max(own_ids, default=-1) + 1)
    hands = []
    for seat, seen in enumerate(view.seats):
        ids = own_ids if seat == view.seat else islice(new_ids, seen.count)
        hands.append(dict(zip(ids, cards, strict=False)))  # this takes one card for each id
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
        more=view.more,
    )
    if view.phase == "drawn" and view.drawn is None:
        state.drawn = max(hands[view.turn])
    penalty = view.penalty
    if penalty and penalty.challengeable:
        held = state.accused_hand = sorted_faces(state.faces(penalty.seat))
        state.bluffed = is_bluff(
            view.rules, "turn", penalty.kind, penalty.top_before, penalty.color_before, held
        )
    return state


def _is_opening(view: View) -> bool:
    return view.discards == 1 and all(seen.count == view.rules.hand_size for seen in view.seats)


def _clues(view: View, side: int, rng: Random) -> list[Clue]:
    """A clue for every card: the hands by seat, then the discards and draw pile from the top."""

    clues: list[Clue] = []
    for seat, seen in enumerate(view.seats):
        if seat == view.seat:
            clues += [(side, card.face) for card in sorted(view.hand, key=lambda card: card.id)]
            continue
        known: list[Clue] = [(side, face) for face in seen.faces]
        known += [(1 - side, face) for face in seen.backs]
        rng.shuffle(known)  # a view sorts them, so any may be the one just drawn
        clues += _padded(known, seen.count)
    tops = [view.top, view.penalty.top_before] if view.penalty else [view.top]
    clues += _padded([(side, face) for face in tops], view.discards)
    next_card: list[Clue] = [(1 - side, view.draw_back)] if view.draw_back else []
    return clues + _padded(next_card, view.draw_pile)


def _padded(known: list[Clue], size: int) -> list[Clue]:
    """The clues for a hand or pile of `size` cards, of which the first ones are known."""
    return known[:size] + [None] * (size - len(known))


def _guess_shuffled_cards(clues: list[Clue], rng: Random) -> list[Card]:
    """A card for each clue, from a deck in which any two faces may share a card."""
    sides = []
    for side, name in enumerate(SIDES):
        known = [clue[1] if clue and clue[0] == side else None for clue in clues]
        unseen = Counter(side_faces(name))
        unseen.subtract([face for face in known if face])
        if min(unseen.values()) < 0:
            raise ValueError(NO_DEAL)
        rest = list(unseen.elements())
        rng.shuffle(rest)
        sides.append([face or rest.pop() for face in known])
    return list(zip(*sides, strict=True))


def _guess_printed_cards(clues: list[Clue], rng: Random) -> list[Card]:
    """A card for each clue, from the boxed deck, whose faces are paired in a fixed way."""
    deck = printed_deck()
    candidates = {place: _printed_with(*clue) for place, clue in enumerate(clues) if clue}
    picks = _distinct_picks(candidates, rng)
    taken = set(picks.values())
    rest = shuffled((card for index, card in enumerate(deck) if index not in taken), rng)
    return [deck[picks[place]] if clue else rest.pop() for place, clue in enumerate(clues)]


@cache
def _printed_with(side: int, face: Face) -> frozenset[int]:
    """The indexes of the cards in the boxed deck that have this face on this side."""
    return frozenset(index for index, card in enumerate(printed_deck()) if card[side] == face)


def _distinct_picks(candidates: dict[int, frozenset[int]], rng: Random) -> dict[int, int]:
    """Pick one of its candidate cards for each place, and no card twice, with every way as likely.

    A front and a back can point to the same card, so picking in turn would be biased, or get
    stuck. Instead this goes through the places, and groups the ways to fill those so far by the
    *contested* cards that they use: those that a later place could use too. For each group it
    keeps the number of ways, and one of them chosen at random.
    """
    places_wanting = Counter(card for cards in candidates.values() for card in cards)
    contested: frozenset[int] = frozenset()
    groups: dict[frozenset[int], tuple[int, dict[int, int]]] = {frozenset(): (1, {})}
    waiting = dict(candidates)
    while waiting:
        # Taking competing places one after another keeps the groups few.
        competing = (place for place, cards in waiting.items() if cards & contested)
        place = next(competing, next(iter(waiting)))
        cards = waiting.pop(place)
        places_wanting.subtract(cards)
        contested = frozenset(card for card in contested | cards if places_wanting[card])
        earlier_groups = groups
        groups = {}
        for taken, (ways, picks) in earlier_groups.items():
            for card in cards - taken:
                group = (taken | {card}) & contested
                total_ways, sample = groups.get(group, (0, picks))
                total_ways += ways
                if rng.randrange(total_ways) < ways:
                    sample = picks | {place: card}
                groups[group] = total_ways, sample
    if not groups:
        raise ValueError(NO_DEAL)
    _, picks = groups[frozenset()]
    return picks
