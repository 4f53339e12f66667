"""Redeal everything that a seat may not see: the host must send that seat the same bytes."""

from random import Random

import pytest

from tests.support.random_play import random_move, random_rules
from unoflip_host.table.updates import publish
from unoflip_net.engine import events as ev
from unoflip_protocol.framing import encode


def redealt(game, seat, rng, keep=None):
    """A twin with the hidden faces shuffled among their places. `keep` is about to be played."""
    twin = game.copy(list)
    state, front = twin.state, twin.state.side
    sees_backs = seat is not None and state.rules.show_backs
    places = {0: [], 1: []}  # by side

    def hide(pile, key, *, front_hidden=True, back_hidden=True):
        for side, hidden in ((front, front_hidden), (1 - front, back_hidden)):
            if hidden:
                places[side].append((pile, key))

    for owner, hand in enumerate(state.hands):
        for card_id in hand:
            mine = owner == seat
            known = mine or card_id == keep
            hide(hand, card_id, front_hidden=not known, back_hidden=mine or not sees_backs)
    for depth in range(len(state.draw_pile)):
        # The backs that the next move may uncover stay, as seeing them is allowed.
        hide(state.draw_pile, -1 - depth, back_hidden=depth > 30 or not sees_backs)
    for depth in range(len(state.discards)):
        hide(state.discards, -1 - depth, front_hidden=depth > 0)
    for side, slots in places.items():
        faces = [pile[key][side] for pile, key in slots]
        rng.shuffle(faces)
        for (pile, key), face in zip(slots, faces, strict=True):
            pile[key] = (face, pile[key][1]) if side == 0 else (pile[key][0], face)
    for owner, hand in enumerate(state.hands):
        if owner != seat:
            state.hands[owner] = dict(rng.sample(list(hand.items()), len(hand)))
    state.bluffed, state.accused_hand = not state.bluffed, ("wild",)
    return twin


def bytes_to(world, member, game, events=()):
    world.table.move_log.round = game
    publish(world.table, [member], list(events))
    ((_, update),) = world.room.outbox.take().messages
    return encode(update)


def reveals_by_the_rules(events, seat, rules):
    open_kinds = ev.Flipped | ev.Challenged | ev.Reshuffled | ev.Won | ev.Swapped
    return any(
        isinstance(event, open_kinds)
        or (isinstance(event, ev.Received) and event.seat == seat)
        or (isinstance(event, ev.Drew) and (event.cause == "draw_color" or event.count > 25))
        or (isinstance(event, ev.Drew) and event.cause == "turn" and rules.draw_until_playable)
        for event in events
    )


@pytest.mark.parametrize("seed", range(18))
def test_a_seat_gets_the_same_bytes_whatever_is_hidden(new_world, seed):
    rng, players = Random(seed), 2 + seed % 9
    rules = random_rules(rng, hand_size=5)
    world = new_world(seed=seed, rules=rules, start_at=players)
    visitors = [world.join(f"P{n}") for n in range(players)] + [world.join("Eye", watch=True)]
    members = [world.room.members[visitor.id] for visitor in visitors]
    game = world.table.move_log.round.copy(list)
    compared = others_differ = 0
    while not game.over and len(game.history) < 50:
        viewer = rng.randrange(players + 1)
        seat, member = viewer if viewer < players else None, members[viewer]
        mover, action = random_move(game, rng)
        twin = redealt(game, seat, rng, keep=action.card)
        assert bytes_to(world, member, twin) == bytes_to(world, member, game)
        other = members[(viewer + 1) % players]
        others_differ += bytes_to(world, other, twin) != bytes_to(world, other, game)

        allowed_in_both = action in twin.legal_actions(mover)
        events = game.apply(mover, action)
        if allowed_in_both and not reveals_by_the_rules(events, seat, rules):
            twin_events = twin.apply(mover, action)
            assert bytes_to(world, member, twin, twin_events) == bytes_to(
                world, member, game, events
            )
            compared += 1
    assert compared and others_differ
