"""Redeal everything that a seat may not see: the host must send that seat the same bytes."""

from functools import partial
from random import Random

import pytest
from msgspec.structs import replace

from tests.support.random_play import random_move, random_rules
from tests.support.world import World
from unoflip_host.model.schema import Schedule
from unoflip_host.table.move_log import HOLD_SECONDS
from unoflip_net.engine import events as ev
from unoflip_net.engine.actions import Action
from unoflip_protocol import requests as rq
from unoflip_protocol.framing import HOST_TYPES, encode
from unoflip_protocol.updates import Welcome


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


def reveals_by_the_rules(events, seat, rules):
    open_kinds = ev.Flipped | ev.Challenged | ev.Reshuffled | ev.Won | ev.Swapped
    return any(
        isinstance(event, open_kinds)
        or (isinstance(event, ev.Received) and event.seat == seat)
        or (isinstance(event, ev.Drew) and (event.cause == "draw_color" or event.count > 25))
        or (isinstance(event, ev.Drew) and event.cause == "turn" and rules.draw_until_playable)
        for event in events
    )


class Twins:
    """Two hosts that differ only in what one visitor may not see, and get the same input."""

    def __init__(self, folder, seed):
        self.rng, self.players = Random(seed), 2 + seed % 9
        self.rules = random_rules(self.rng, hand_size=5)
        schedule = Schedule(table_size=self.players) if seed % 2 else None
        self.worlds, self.visitors, self.compared = [], {}, set()
        for name in ("real", "twin"):
            (folder / name).mkdir()
            world = World(
                folder / name, seed=seed, rules=self.rules, start_at=self.players, schedule=schedule
            )
            people = [world.join(f"P{n}") for n in range(self.players)]
            people.sort(key=lambda person: person.table.view.seat)
            people.append(world.join("Eye", watch=True))
            people[-1].ask(rq.Watch(1))
            world.table.move_log.round = world.table.move_log.round.copy(list)
            self.worlds.append(world)
            self.visitors[world] = people

    @property
    def game(self):
        return self.worlds[0].table.move_log.round

    def deal_twin(self, game):
        table = self.worlds[1].table
        table.move_log.round = game
        game.deck = table.saved.deck = self.rng.sample(game.deck, len(game.deck))

    def frames(self, place, happen):
        """For each host, all that it sends to one visitor."""
        sent = []
        for world, people in self.visitors.items():
            people[place].inbox.clear()
            happen(world, people, people[place])
            inbox = people[place].inbox
            self.compared.update(message.__struct_config__.tag for message in inbox)
            # A token is random, and so differs.
            sent.append([encode(replace(m, token="") if type(m) is Welcome else m) for m in inbox])
        return sent


def everything_but_a_move(cards, world, people, viewer):
    world.wait(HOLD_SECONDS + 0.1)
    look_again(world, people, viewer)
    for request in (rq.Probe(), rq.Chat("Hi"), rq.Ready(), rq.Back(), rq.Watch(1), rq.Start()):
        viewer.send(request)
    for card in cards:
        assert viewer.move(Action("play", card)).error
    for command in ("pause", "resume", "status"):
        viewer.hear(world.admin(command))
    viewer.send(rq.Admin("no key", "status"))
    viewer.hello(watch=viewer.name == "Eye").ask(rq.Watch(1))


def look_again(world, people, viewer):
    viewer.drop()
    viewer.hello(watch=viewer.name == "Eye").ask(rq.Watch(1))


def make_move(mover, action, world, people, viewer):
    assert not people[mover].move(action).error


@pytest.mark.parametrize("seed", range(18))
def test_a_seat_gets_the_same_bytes_whatever_is_hidden(tmp_path, request, seed):
    twins = Twins(tmp_path, seed)
    for world in twins.worlds:
        request.addfinalizer(world.close)
    rng, players, game = twins.rng, twins.players, twins.game
    moves_compared = others_differ = 0
    while not game.over and len(game.history) < 30:
        place = rng.randrange(players + 1)
        seat = place if place < players else None
        mover, action = random_move(game, rng)
        twins.deal_twin(twin := redealt(game, seat, rng, keep=action.card))
        theirs = [card for n, hand in enumerate(game.state.hands) if n != seat for card in hand]
        real, other = twins.frames(place, partial(everything_but_a_move, theirs[:3]))
        assert real == other
        real, other = twins.frames((place + 1) % players, look_again)
        others_differ += real != other

        events = game.copy(list).apply(mover, action)
        allowed_in_both = action in twin.legal_actions(mover)
        if allowed_in_both and not reveals_by_the_rules(events, seat, twins.rules):
            moves_compared += 1
        else:
            twins.worlds[1].table.move_log.round = game.copy(list)
        real, other = twins.frames(place, partial(make_move, mover, action))
        assert real == other
    assert moves_compared and others_differ
    # A ping is empty. A record holds the deck, so one that came too early would have differed.
    assert twins.compared >= HOST_TYPES.keys() - {"ping", "record"}
