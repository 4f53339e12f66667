"""Redeal everything that a seat may not see: the host must send that seat the same bytes."""

import json
import re
from functools import partial
from random import Random

import pytest
from msgspec.structs import replace

from tests.support.random_play import random_move, random_rules
from tests.support.rooms.attendees import GAME, certificate
from tests.support.rooms.world import World
from unoflip_host.model.schema import Schedule
from unoflip_host.table.move_log import HOLD_SECONDS, Happening
from unoflip_net.engine import events as ev
from unoflip_net.engine.actions import Action
from unoflip_protocol.features import FOLLOWS, KNOWN_OPTIONS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.succession import Laptop, digest, next_token
from unoflip_protocol.messages.updates import Standby, Welcome
from unoflip_protocol.network.proofs import prove
from unoflip_protocol.wire.framing import HOST_TYPES, encode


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


def with_other_secrets(event, seat):
    hidden = isinstance(event, ev.Received | ev.Shown) and event.seat != seat
    return replace(event, faces=("wild",)) if hidden else event


def reveals_by_the_rules(events, seat, rules):
    open_kinds = ev.Flipped | ev.Challenged | ev.Reshuffled | ev.Swapped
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
        schedule = Schedule(table_size=self.players) if seed % 2 else None
        in_pairs = seed % 4 == 2 and self.players % 2 == 0
        self.rules = random_rules(
            self.rng, self.players, hand_size=5, partners=in_pairs, same_number=seed % 3 == 0
        )
        self.worlds, self.visitors, self.compared = [], {}, set()
        for name in ("real", "twin"):
            (folder / name).mkdir()
            world = World(
                folder / name, seed=seed, rules=self.rules, start_at=self.players, schedule=schedule
            )
            people = [world.join(f"P{n}") for n in range(self.players)]
            if not schedule:
                make_successors(world, people)
            people.sort(key=lambda person: person.table.view.seat)
            people.append(world.join("Eye", watch=True))
            people[-1].ask(rq.Watch(1))
            world.table.move_log.round = world.table.move_log.round.copy(list)
            self.worlds.append(world)
            self.visitors[world] = people

    @property
    def game(self):
        return self.worlds[0].table.move_log.round

    def deal_twin(self, game, seat):
        table = self.worlds[1].table
        table.move_log._story = [
            Happening([with_other_secrets(event, seat) for event in events], *rest)
            for events, *rest in self.worlds[0].table.move_log._story
        ]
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


def make_successors(world, people):
    """With the same tokens on both hosts, as their standby copies hold hashes of them."""
    world.room.succession.standby.own = Laptop(digest("host"), ("10.0.0.1",), 1)
    for number, person in enumerate(people):
        person.token, person.features = person.name, (FOLLOWS, *KNOWN_OPTIONS)
        world.room.members[person.id].set_token_hash(digest(person.token))
        person.drop()
        proof = prove(certificate(number), GAME, digest("host"), person.id)
        assert not person.hello().ask(rq.CanHost(*proof, 1)).error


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
    viewer.hello(watch=viewer.name == "Eye", seen=rq.Seen(0, 0, 0)).ask(rq.Watch(1))


def make_move(mover, action, world, people, viewer):
    assert not people[mover].move(action).error


@pytest.mark.parametrize("seed", range(12))
def test_a_seat_gets_the_same_bytes_whatever_is_hidden(tmp_path, request, seed):
    twins = Twins(tmp_path, seed)
    for world in twins.worlds:
        request.addfinalizer(world.close)
    rng, players, game = twins.rng, twins.players, twins.game
    moves_compared = others_differ = 0
    while len(game.history) < 30:
        place = rng.randrange(players + 1)
        seat = place if place < players else None
        mover, action = random_move(game, rng)
        events = game.copy(list).apply(mover, action)
        if any(isinstance(event, ev.Won) for event in events):
            break  # the end of a round shows every card
        twins.deal_twin(twin := redealt(game, seat, rng, keep=action.card), seat)
        theirs = [card for n, hand in enumerate(game.state.hands) if n != seat for card in hand]
        real, other = twins.frames(place, partial(everything_but_a_move, theirs[:3]))
        assert real == other
        real, other = twins.frames((place + 1) % players, look_again)
        others_differ += real != other

        allowed_in_both = action in twin.legal_actions(mover)
        if allowed_in_both and not reveals_by_the_rules(events, seat, twins.rules):
            moves_compared += 1
        else:
            twins.worlds[1].table.move_log.round = game.copy(list)
        real, other = twins.frames(place, partial(make_move, mover, action))
        assert real == other
    assert moves_compared and others_differ
    # A ping is empty. A record or a handover holds the deck, so a stray one would have differed.
    unsent = {"ping", "record", "handover"} | ({"standby"} if seed % 2 else set())
    assert twins.compared >= HOST_TYPES.keys() - unsent


def test_nothing_that_a_successor_receives_opens_a_seat_at_any_other_host(new_laptops):
    lan = new_laptops("Ann", "Bo", "Cy")
    ann, bo, cy = lan.players
    ann.ask(rq.Start())
    spy = bo.seat.standby.game.decode() + repr([m for m in bo.inbox if not isinstance(m, Welcome)])
    keys = set(re.findall(r"[\w-]{32,}", spy))
    assert len(keys) >= 6  # three fingerprints, and three hashes
    tries = {guess for key in keys for guess in (key, next_token(key, cy.laptop.fingerprint))}
    tries.add(bo.seat.ticket.token_for((ann.laptop.fingerprint, bo.laptop.fingerprint)))

    def lets_in(host):
        welcomed = [host.join("Spy", token=token, watch=True) for token in tries]
        return {visitor.id for visitor in welcomed} & {ann.id, bo.id, cy.id}

    assert not lets_in(ann.host)
    ann.die()
    lan.wait(10)
    cy.take_over()
    assert not lets_in(cy.host)


def test_a_standby_copy_has_no_card_in_any_phase(new_laptops):
    lan = new_laptops("Ann", "Bo", rules={"rounds": 2, "hand_size": 2}, pace=1)
    ann, bo = lan.players
    ann.ask(rq.Start())
    lan.play_until(lambda: bo.table.state == "match_over")
    games = [json.loads(standby.game) for standby in bo.heard(Standby) if standby.game]
    assert {table["state"] for game in games for table in game["tables"]} == {
        "playing",
        "round_over",
    }
    assert not any(game["moves"] or any(t["deck"] for t in game["tables"]) for game in games)


def test_nobody_gets_the_copy_of_another_laptop(new_laptops):
    lan = new_laptops("Ann", "Bo", "Mal")
    ann, bo, mal = lan.players
    host, own = ann.laptop.fingerprint, mal.seat.standby
    bos, signature = prove(bo.pem, GAME, host, bo.id)
    forgeries = [(bos, signature), (bos, prove(mal.pem, GAME, host, mal.id)[1]), (b"x", b"")]
    assert {mal.ask(rq.CanHost(*forgery, 1)).error for forgery in forgeries} == {"bad_proof"}
    assert mal.seat.standby == own
