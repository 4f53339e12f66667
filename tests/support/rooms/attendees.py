"""The people in a room of laptops, on a fake clock. A laptop has a real seat, and a real room."""

import os
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from unittest.mock import patch

from tests.support.rooms.world import Visitor, World
from unoflip_client.connection.seat import Seat
from unoflip_client.connection.target import Target
from unoflip_client.connection.tickets import Tickets
from unoflip_client.model.plan import Applicant
from unoflip_client.model.room.following import Following
from unoflip_host.commands.adopting import take_over
from unoflip_host.model.outbox import Put
from unoflip_host.model.schema import SavedRound
from unoflip_host.storage.game_files import AlreadyRunning, GameFile
from unoflip_host.storage.store import Store
from unoflip_net.records import unpack
from unoflip_protocol.features import CLAIMS, KNOWN_OPTIONS, OUTLINES
from unoflip_protocol.limits import SILENCE_SECONDS, TAKEOVER_SECONDS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages import updates as up
from unoflip_protocol.messages.guests import ROUTES, USUAL_PORTS, Guest
from unoflip_protocol.messages.succession import Laptop, fingerprint_of
from unoflip_protocol.network.certificate import _new_certificate
from unoflip_protocol.network.dialing import Call
from unoflip_protocol.network.proofs import prove
from unoflip_protocol.wire.framing import encode, update_reader

GAME, PORT, STEP = "0123456789ab", 47112, 0.5


@dataclass(eq=False)
class Scored:
    report: dict
    by_people: bool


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
        self.agreed_to_lose = None  # the rounds at stake in the last merge that got a yes
        self.store = Store(player.file.path)
        self._open(self.store.load(), owned=owned)
        self.room.saved.certificate = player.laptop.fingerprint
        self.room.succession.standby.own = player.laptop
        self.room.context.addresses = [f"{player.address}:{PORT}"]
        open_routes = filter(self.room.config.is_open, ROUTES)
        self.room.context.guest_ports = {route: USUAL_PORTS[route] for route in open_routes}
        self.room.context.save()
        self.room.settle()
        self.flush()

    def tell(self, batch):
        reports = [report for report in batch.reports if report["event"] == "round_over"]
        documents = [write.document for write in batch.writes if isinstance(write, Put)]
        records = [unpack(each.record) for each in documents if isinstance(each, SavedRound)]
        for report, record in zip(reports, records, strict=True):
            movers = {record.players[move.seat] for move in record.actions if not move.covered}
            self.ledger.append(Scored(report, any(not name.endswith(" Bot") for name in movers)))
        super().tell(batch)

    def info(self):
        return Call(
            None, (self.player.address, PORT), self.player.laptop.fingerprint, self.room.info()
        )

    def sight(self, laptop, info):
        (decoded,) = update_reader().feed(encode(info))
        self.dispatcher.run(lambda: self.room.succession.sighted(laptop, decoded), self.now)
        self.flush()


class Attendee(Visitor):
    """Whoever has a seat, with a laptop of their own or over ssh."""

    island = 0

    @property
    def proposal(self):
        proposals = self.room.proposals if self.peer else []
        return next((proposal for proposal in proposals if proposal.to == self.id), None)

    def answer(self, yes):
        proposal, host = self.proposal, self.world
        if yes and proposal.kind == "merge":
            host.agreed_to_lose = proposal.here.own_rounds
        return self.ask(rq.Answer(proposal.id, yes))

    @property
    def notices(self):
        return " ".join(said.text for said in self.heard(up.Said))

    @property
    def is_live(self):
        return self.peer is not None and self.peer in self.world.visitors

    def reaches(self, other):
        return other.host is not None and not other.asleep and other.island == self.island


class GatewayGuest(Attendee):
    """Somebody at an ssh client, who goes to a host only by typing its command."""

    def __init__(self, lan, name):
        super().__init__(None, name, "127.0.0.1")
        self.features, self.lan = (CLAIMS, OUTLINES, *KNOWN_OPTIONS), lan

    def ssh(self, player):
        """They leave any session that is still open, as in another window."""
        self.world, self.token = player.host, None
        return self.knock()

    def knock(self):
        guest = Guest(self.world.dispatcher.gateway_secret, "10.0.1.1", self.name, self.name)
        self.hello(guest=guest, name="", pin=self.lan.pin)
        if self.bye and self.bye.reason == "name":
            self.hello(guest=guest, pin=self.lan.pin)
        return self

    def left_behind(self):
        """The gateway's side of this session, which comes back by itself when its host wakes."""
        session = GatewayGuest(self.lan, self.name)
        session.world, session.token = self.world, self.token
        return session


class Player(Attendee):
    """A laptop with a client, which acts in steps of half a second."""

    def __init__(self, lan, name, *, is_bot=False):
        super().__init__(None, name, f"10.0.0.{len(lan.players) + 1}")
        self.lan, self.is_bot, self.home = lan, is_bot, lan.folder / name
        self.pem = certificate(len(lan.players))
        self.laptop = Laptop(fingerprint_of(prove(self.pem, "", "", 0)[0]), (self.address,), PORT)
        self.applicant = Applicant(name, named=True, pin=lan.pin)
        self.file = GameFile(self.home / "games" / f"{GAME}.sqlite")
        self.file.path.parent.mkdir(parents=True)
        self.host = self.target = self.seat = self.handed = self.later = None
        self.lost_for, self.done, self.was_connected, self.asleep = 0, False, False, False
        self.frozen_sessions, self.ledger_on_disk = [], []

    def launch(self, target=None, **owner):
        """Start the client, or start it again."""
        self.quit()
        self.seat = Seat(Tickets(self.home), Target([], **owner), is_bot=self.is_bot)
        self.target, self.done, self.was_connected = target or self.target, False, False
        self.lost_for = 0
        self.step()
        if not self.peer and (lost := Tickets(self.home).lost_games()):
            self.seat.claim(GAME, lost[0].standby.hosts[0], self.applicant)
        return self

    def quit(self):
        if self.peer and self.peer in self.world.visitors:
            self.drop()
        if self.seat:
            self.seat.release()
        self.peer = self.seat = self.later = None

    def die(self):
        """The whole laptop, without a word to anybody."""
        if self.peer:
            self.world.visitors.pop(self.peer, None)
        self.quit()
        self.end_host()
        self.asleep, self.frozen_sessions = False, []

    def sleep(self):
        """Its lid is shut."""
        self.asleep = True
        if self.peer:
            self.world.visitors.pop(self.peer, None)
        if host := self.host:
            seated = [visitor for peer, visitor in host.visitors.items() if peer.member]
            guests = [visitor for visitor in seated if isinstance(visitor, GatewayGuest)]
            self.frozen_sessions = [guest.left_behind() for guest in guests]
            host.visitors.clear()

    def wake(self):
        self.asleep, self.peer = False, None
        if host := self.host:
            peers = [member.peer for member in host.room.members.values() if member.peer]
            host.dispatcher.wake(peers, host.now)
            host.flush()
            for session in self.frozen_sessions:
                session.knock()
        self.frozen_sessions = []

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
        """Raises UnoflipError, as the real command does."""

        def call_host(_, command):
            self.host.admin(command)
            self.end_host()

        before = self.file.load_if_whole()
        with (
            patch.dict(os.environ, UNOFLIP_HOME=str(self.home)),
            patch("unoflip_host.commands.adopting.call_host", call_host),
            patch.object(GameFile, "running", property(lambda _: self.host is not None)),
            patch.object(GameFile, "locked", lambda _: self._lock()),
        ):
            take_over(copy, GAME, self.seat.copies.given_up)
        if self.host:
            return  # the copy was this very host's
        if self.file.load() != before:
            self.lan.file_replaced(self, self.lan.ledgers[copy])
            self.ledger_on_disk = list(self.lan.ledgers[copy])
        self.host = Host(self)

    def _lock(self):
        if self.host:
            raise AlreadyRunning(GAME)
        return nullcontext()

    @property
    def can_take_over(self):
        standby = self.seat and self.seat.copies.best
        lost = not (self.peer or self.done or self.host) and self.lost_for >= TAKEOVER_SECONDS
        return bool(lost and not self.asleep and standby and standby.game)

    def take_over(self):
        assert self.can_take_over
        self._host_from(self.seat.copies.best)

    def return_to_later_copy(self):
        if self.is_live:
            self.drop()
        self.seat.copies.return_to_later()
        self._host_from(self.seat.copies.best)

    def give_up_later_copy(self):
        self.seat.copies.give_up_later()
        self.seat.save_copies()
        self.later = self.seat.copies.on_offer

    def _host_from(self, standby):
        self.start_host(standby.game)
        self.target, self.peer = self, None
        self.step()

    def accept_table(self):
        self.answer(True)
        self.start_host(self.handed.game)
        self.ask(rq.TookOver(PORT))

    def hear(self, message):
        super().hear(message)
        if isinstance(message, up.Standby | up.Handover):
            self.lan.ledgers[message.game] = list(self.world.ledger)
        match message:
            case up.Welcome():
                self.seat.welcomed(message, self.applicant)
                self.was_connected = True
            case up.Standby():
                self.later = self.seat.copies.receive(message)
                self.seat.save_copies()
            case up.TableUpdate():
                self.seat.saw(message)
            case up.Handover():
                self.handed = message
            case up.Bye():
                self._take_leave(message)

    def _take_leave(self, bye):
        if bye.given_up:
            self.seat.copies.give_up_newest()
        if bye.to:
            self.target, self.lost_for = self.lan.by_fingerprint[bye.to.fingerprint], 0
        elif bye.reason != "suspended":
            self.done = True

    def step(self):
        if self.seat is None or self.done or self.asleep:
            return
        if self.is_live:
            self.lost_for = 0
            return
        self.lost_for += STEP
        if self.peer and self.lost_for < SILENCE_SECONDS:
            return
        self.peer = None
        lost_host = self.target.laptop.fingerprint
        following = Following(lost_host, self.seat.copies, was_connected=self.was_connected)
        following.seconds_lost = self.lost_for
        calls = [other.host.info() for other in self.lan.players if self.reaches(other)]
        chosen = following.choose({call.fingerprint: call.info for call in calls})
        for call in calls:
            if call.fingerprint == chosen:
                self._converse(call)

    def _converse(self, call):
        self.target = self.lan.by_fingerprint[call.fingerprint]
        self.world = self.target.host
        self.connect().send(self.seat.hello(call, self.applicant))
        if self.peer and not self.is_bot:
            self.ask(rq.CanHost(*prove(self.pem, GAME, call.fingerprint, self.id), PORT))
