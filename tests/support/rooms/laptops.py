"""A room full of laptops on a fake clock. Each has a real seat, and can run a real room."""

import logging
import os
from copy import deepcopy
from functools import cache
from random import Random
from unittest.mock import patch

from tests.support.rooms.world import Faults, Visitor, World
from unoflip_client.connection.seat import Seat
from unoflip_client.connection.target import Target
from unoflip_client.connection.tickets import Tickets
from unoflip_client.model.plan import Guest
from unoflip_host.commands.adopting import take_over
from unoflip_host.model.schema import Config, SavedGame, SavedRoom
from unoflip_host.storage.game_files import GameFile
from unoflip_host.storage.store import Store
from unoflip_net.engine.rules import Rules, make_rules
from unoflip_protocol import requests as rq
from unoflip_protocol import updates as up
from unoflip_protocol.certificate import _new_certificate
from unoflip_protocol.dialing import Call
from unoflip_protocol.limits import SILENCE_SECONDS, TAKEOVER_SECONDS
from unoflip_protocol.proofs import prove
from unoflip_protocol.succession import Laptop, fingerprint_of

GAME, PORT, STEP = "0123456789ab", 47112, 0.5


@cache
def _certificates():
    """In the order of their fingerprints, which break ties."""
    pems = [_new_certificate().encode() for _ in range(12)]
    return sorted(pems, key=lambda pem: fingerprint_of(prove(pem, "", "", 0)[0]))


def certificate(number):
    return _certificates()[number]


class Host(World):
    """Its `ledger` has each round that it, or a host before it, has scored."""

    def __init__(self, player, *, owned=True):
        self.player, self.rng, self.now = player, player.lan.rng, player.lan.now
        self.reports, self.ledger = [], player.ledger_on_disk
        self.store = Store(player.file.path)
        self._open(self.store.load(), owned=owned)
        self.room.saved.certificate = player.laptop.fingerprint
        self.room.succession.standby.own = player.laptop
        self.room.addresses = [f"{player.address}:{PORT}"]
        self.room.context.save()
        self.room.settle()
        self.flush()

    def tell(self, batch):
        self.ledger += [report for report in batch.reports if report["event"] == "round_over"]
        super().tell(batch)

    def info(self):
        return Call(
            None, (self.player.address, PORT), self.player.laptop.fingerprint, self.room.info()
        )

    def sight(self, other):
        work = lambda: self.room.succession.sighted(other.player.laptop, other.room.info())  # noqa: E731
        self.dispatcher.run(work, self.now)
        self.flush()


class Player(Visitor):
    """It reconnects and follows as a client does, in steps of half a second."""

    def __init__(self, lan, name, *, is_bot=False):
        super().__init__(None, name, f"10.0.0.{len(lan.players) + 1}")
        self.lan, self.is_bot, self.home = lan, is_bot, lan.folder / name
        self.pem = certificate(len(lan.players))
        self.laptop = Laptop(fingerprint_of(prove(self.pem, "", "", 0)[0]), (self.address,), PORT)
        self.guest = Guest(name, named=True, pin=lan.pin)
        self.file = GameFile(self.home / "games" / f"{GAME}.sqlite")
        self.file.path.parent.mkdir(parents=True)
        self.host = self.target = self.seat = self.handed = None
        self.island, self.lost_for, self.done = 0, 0, False
        self.ledger_heard, self.ledger_on_disk = [], []

    def launch(self, target=None, **owner):
        """Start the client, or start it again."""
        self.quit()
        self.seat = Seat(Tickets(self.home), Target([], **owner), is_bot=self.is_bot)
        self.target, self.done = target or self.target, False
        self.step()
        if not self.peer and (lost := Tickets(self.home).lost_games()):
            self.seat.claim(GAME, lost[0].standby.hosts[0], self.guest)
        return self

    def quit(self):
        if self.peer and self.peer in self.world.visitors:
            self.drop()
        if self.seat:
            self.seat.release()
        self.peer = self.seat = None

    def die(self):
        """The whole laptop, without a word to anybody."""
        if self.peer:
            self.world.visitors.pop(self.peer, None)
        self.quit()
        self.end_host()

    def end_host(self):
        if host := self.host:
            host.visitors.clear()
            host.store.close()
        self.host = None

    def resume(self):
        self.host = Host(self)
        founder = self.host.room.founder_pass()
        return self.launch(self, owner_code=founder["code"], owner=founder["name"])

    def resume_headless(self):
        self.host = Host(self, owned=False)

    def start_host(self, copy):
        before = self.file.load_if_whole()
        with patch.dict(os.environ, UNOFLIP_HOME=str(self.home)):
            take_over(copy, GAME)
        if self.file.load() != before:
            self.ledger_on_disk = list(self.ledger_heard)
        self.host = Host(self)

    @property
    def can_take_over(self):
        standby = self.seat and self.seat.standby
        lost = not (self.peer or self.done or self.host) and self.lost_for >= TAKEOVER_SECONDS
        return bool(lost and standby and standby.game)

    def take_over(self):
        assert self.can_take_over
        self.start_host(self.seat.standby.game)
        self.target = self
        self.step()

    def accept_table(self):
        self.answer(True)
        self.start_host(self.handed.game)
        self.ask(rq.TookOver(PORT))

    @property
    def proposal(self):
        proposals = self.room.proposals if self.peer else []
        return next((proposal for proposal in proposals if proposal.to == self.id), None)

    def answer(self, yes):
        return self.ask(rq.Answer(self.proposal.id, yes))

    @property
    def notices(self):
        return " ".join(said.text for said in self.heard(up.Said))

    @property
    def is_live(self):
        return self.peer is not None and self.peer in self.world.visitors

    def reaches(self, other):
        return other.host is not None and other.island == self.island

    def hear(self, message):
        super().hear(message)
        self.ledger_heard = list(self.world.ledger)
        match message:
            case up.Welcome():
                self.seat.welcomed(message, self.guest)
            case up.Standby():
                self.seat.keep(message)
            case up.TableUpdate():
                self.seat.saw(message)
            case up.Handover():
                self.handed = message
            case up.Bye(to=Laptop(fingerprint)):
                self.target, self.lost_for = self.lan.by_fingerprint[fingerprint], 0
            case up.Bye(reason) if reason != "suspended":
                self.done = True

    def step(self):
        if self.seat is None or self.done:
            return
        if self.is_live:
            self.lost_for = 0
            return
        self.lost_for += STEP
        if self.peer and self.lost_for < SILENCE_SECONDS:
            return
        self.peer, standby = None, self.seat.standby
        listed = standby.laptops if standby and self.lost_for >= TAKEOVER_SECONDS else []
        for other in [self.target, *(self.lan.by_fingerprint[each.fingerprint] for each in listed)]:
            if self.reaches(other):
                call = other.host.info()
                if other is self.target or standby.can_follow(call.info):
                    self.target, self.world = other, other.host
                    self.connect().send(self.seat.hello(call, self.guest))
                    if self.peer and not self.is_bot:
                        self.ask(
                            rq.CanHost(*prove(self.pem, GAME, call.fingerprint, self.id), PORT)
                        )
                    return


class Laptops:
    def __init__(self, folder, *names, seed=0, rules=None, bots=0, headless=False, **config):
        """The first name hosts. One that begins with "bot" is a client that can't."""
        self.folder, self.seed, self.rng, self.now = folder, seed, Random(seed), 0.0
        self.players, self.by_fingerprint, self.pin = [], {}, config.get("pin")
        self._silent, self.faults = {}, Faults()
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
        player = Player(self, name, is_bot=name.startswith("bot"))
        self.players.append(player)
        self.by_fingerprint[player.laptop.fingerprint] = player
        return player

    def close(self):
        logging.getLogger("unoflip_host").removeHandler(self.faults)
        for player in self.players:
            player.die()

    @property
    def hosts(self):
        return [player.host for player in self.players if player.host]

    def split(self, *cut_off):
        """With nobody named, the network is whole again."""
        for player in self.players:
            player.island = int(player in cut_off)
        for host in self.hosts:
            for peer, visitor in list(host.visitors.items()):
                if isinstance(visitor, Player) and visitor.island != host.player.island:
                    del host.visitors[peer]

    def step(self):
        self.now += STEP
        for host in self.hosts:
            host.wait(self.now - host.now)
            self._drop_the_silent(host)
            if host.room.succession.sought:  # then it listens for adverts too
                for other in self.hosts:
                    if other is not host and host.player.reaches(other.player):
                        host.sight(other)
            if host.room.farewell:
                host.player.end_host()
        for player in self.players:
            player.step()

    def wait(self, seconds):
        for _ in range(int(seconds / STEP)):
            self.step()

    def play_until(self, done):
        for _ in range(20_000):
            if done():
                return
            movers = [p for p in self.players if p.is_live and p.table and p.table.view.my_turn]
            if not any(p.table.paused is None and p.move(p.table.view.actions[0]) for p in movers):
                self.step()
        raise AssertionError("it never happened")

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


def position(host):
    """All that there is to a table."""
    table = host.table
    views = [table.move_log.round.view(seat) for seat in range(len(table.seats))]
    return deepcopy((table.saved.round, table.move_log.prompt, table.saved.match, views))
