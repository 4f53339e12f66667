"""A room full of laptops on a fake clock, with a network that can split."""

import logging
from copy import deepcopy
from random import Random

from tests.support.rooms.attendees import GAME, PORT, STEP, GatewayGuest, Player
from tests.support.rooms.world import Faults
from unoflip_host.model.schema import Config, SavedGame, SavedRoom
from unoflip_net.engine.rules import Rules, make_rules
from unoflip_protocol.limits import SILENCE_SECONDS


class Laptops:
    new_player = Player

    def __init__(self, folder, *names, seed=0, rules=None, bots=0, headless=False, **config):
        """The first name hosts. One that begins with "bot" is a client that can't."""
        self.folder, self.seed, self.rng, self.now = folder, seed, Random(seed), 0.0
        self.players, self.by_fingerprint, self.pin = [], {}, config.get("pin")
        self.guests, self.ledgers = [], {}  # by the bytes of a copy
        self._silent, self._answers_on_their_way, self.faults = {}, [], Faults()
        logging.getLogger("unoflip_host").addHandler(self.faults)
        first = self.add(names[0])
        rules = rules if isinstance(rules, Rules) else make_rules(rules or {})
        config = Config(title="Test", rules=rules, port=PORT, **config)
        first.file.replace(SavedGame(SavedRoom(game=GAME, config=config)))
        if headless:
            first.resume_headless()
        else:
            first.resume()
        for _ in range(bots):
            first.host.admin("add-bot", "random")
        for name in names[1:]:
            self.add(name).launch(first)

    def add(self, name):
        player = self.new_player(self, name, is_bot=name.startswith("bot"))
        self.players.append(player)
        self.by_fingerprint[player.laptop.fingerprint] = player
        return player

    def add_guest(self, name):
        self.guests.append(GatewayGuest(self, name).ssh(self.hosts[0].player))
        return self.guests[-1]

    def close(self):
        logging.getLogger("unoflip_host").removeHandler(self.faults)
        for player in self.players:
            player.die()

    @property
    def hosts(self):
        return [player.host for player in self.players if player.host]

    def split(self, *cut_off):
        """With nobody named, the network is whole again."""
        for attendee in (*self.players, *self.guests):
            attendee.island = int(attendee in cut_off)
        for host in self.hosts:
            for peer, visitor in list(host.visitors.items()):
                if (
                    visitor in (*self.players, *self.guests)
                    and visitor.island != host.player.island
                ):
                    del host.visitors[peer]

    def step(self):
        """Another host's answer takes a step to arrive, so two hosts can act on old news."""
        self.now += STEP
        answers, self._answers_on_their_way = self._answers_on_their_way, []
        for host in self.hosts:
            if not host.player.asleep:
                self._run(host, [(other, info) for to, other, info in answers if to is host])
        for player in self.players:
            player.step()

    def _run(self, host, answers):
        host.wait(STEP)
        self._drop_the_silent(host)
        for other, info in answers:
            host.sight(other.player.laptop, info)
            if host.room.farewell:
                self.stepped_down(host, other)
                break
        if host.room.farewell:
            host.player.end_host()
        elif host.room.succession.sought:  # then it listens for adverts too
            for other in self.hosts:
                if other is not host and host.player.reaches(other.player):
                    self._answers_on_their_way.append((host, other, other.room.info()))

    def file_replaced(self, player, ledger):
        """For a subclass to check."""

    def stepped_down(self, host, other):
        """For a subclass to check."""

    def wait(self, seconds):
        for _ in range(int(seconds / STEP)):
            self.step()

    def play_until(self, done, only_at=None):
        for _ in range(20_000):
            if done():
                return
            everybody = [p for p in (*self.players, *self.guests) if only_at in (None, p.world)]
            movers = [p for p in everybody if p.is_live and p.table and p.table.view.my_turn]
            if not any(p.table.paused is None and p.move(p.table.view.actions[0]) for p in movers):
                self.step()
        raise AssertionError("it never happened")

    def play_rounds(self, owner, rounds):
        """At one table, without whoever is missing there. Any other table stands still."""
        host = owner.world
        goal = host.room.saved.rounds_scored + rounds
        host.admin("resume")
        self.play_until(lambda: host.room.saved.rounds_scored >= goal, host)

    def _drop_the_silent(self, host):
        for member in list(host.room.members.values()):
            peer = member.peer
            if (
                peer
                and peer not in host.visitors
                and self._silent.setdefault(peer, self.now) + SILENCE_SECONDS <= self.now
            ):
                host.dispatcher.disconnect(peer, host.now)
                host.flush()


def together_at(lan, player):
    """Whether that is the only host, and everybody with a client is there."""
    clients = [each for each in lan.players if each.seat]
    return lan.hosts == [player.host] and all(p.is_live and p.world is player.host for p in clients)


def apart(lan, taker, *others):
    lan.split(taker, *others)
    lan.wait(10)
    taker.take_over()
    lan.wait(2)


def position(host):
    """All that there is to a table."""
    table = host.table
    views = [table.move_log.round.view(seat) for seat in range(len(table.seats))]
    return deepcopy((table.saved.round, table.move_log.prompt, table.saved.match, views))
