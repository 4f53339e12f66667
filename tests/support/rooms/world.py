"""A room on a fake clock, with its real store and real frames, and no sockets."""

import logging
from itertools import count
from random import Random

from unoflip_host.model.peers import Peer
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Config, SavedGame, SavedRoom
from unoflip_host.rooms.admin import run_admin
from unoflip_host.rooms.dispatch import Dispatcher
from unoflip_host.rooms.single.single_table import SingleTable
from unoflip_host.rooms.tournament.event import Tournament
from unoflip_host.storage.store import Store
from unoflip_net.engine.rules import Rules, make_rules
from unoflip_net.engine.view import default_action
from unoflip_protocol.features import KNOWN_OPTIONS, OWN_HINTS
from unoflip_protocol.limits import VERSION
from unoflip_protocol.messages.requests import Admin, Hello, Move
from unoflip_protocol.messages.updates import (
    AdminReply,
    Bye,
    Reply,
    RoomUpdate,
    TableUpdate,
    Welcome,
)
from unoflip_protocol.wire.framing import encode, request_reader, update_reader
from unoflip_protocol.wire.vetting import vet

NEWEST_RULES = (*KNOWN_OPTIONS, OWN_HINTS)  # the features of a client that can play at any table


class Visitor:
    def __init__(self, world, name, address="10.0.0.9"):
        self.world, self.name, self.address = world, name, address
        self.peer = self.token = self.id = self.room = self.table = self.bye = None
        self.inbox, self._ids, self.features = [], count(1), NEWEST_RULES

    def connect(self):
        self.peer, self.bye = Peer(self.address, self.address == "127.0.0.1"), None
        self.world.visitors[self.peer] = self
        return self

    def hello(self, **fields):
        self.connect().send(
            Hello(
                **{
                    "version": VERSION,
                    "name": self.name,
                    "token": self.token,
                    "features": self.features,
                }
                | fields
            )
        )
        return self

    def drop(self):
        peer, self.peer = self.peer, None
        del self.world.visitors[peer]
        self.world.dispatcher.disconnect(peer, self.world.now)
        self.world.flush()

    def send(self, message):
        self.world.deliver(self.peer, message)
        self.world.flush()

    def ask(self, request):
        """The reply, or None if it has not come yet."""
        request.id = next(self._ids)
        self.send(request)
        return self.reply_to(request)

    def reply_to(self, request):
        return next((r for r in self.heard(Reply) if r.id == request.id), None)

    def move(self, action=None):
        action = action or default_action(self.table.view)
        return self.ask(Move(self.table.table, self.table.prompt, action))

    def heard(self, kind):
        return [message for message in self.inbox if isinstance(message, kind)]

    def hear(self, message):
        self.inbox.append(message)
        match message:
            case Welcome():
                self.token, self.id, self.table = message.token, message.member, None
            case RoomUpdate():
                self.room = message
            case TableUpdate():
                self.table = message
            case Bye():
                self.bye, self.peer = message, None


class Faults(logging.Handler):
    """A host survives a fault in a table or a bot, so a test has to look for it."""

    def emit(self, record):
        if record.exc_info:
            raise AssertionError(record.getMessage()) from record.exc_info[1]


class World:
    def __init__(self, folder, *, seed=0, rules=None, bots=0, **config):
        self.rng, self.now, self.reports = Random(seed), 0.0, []
        rules = rules if isinstance(rules, Rules) else make_rules(rules or {})
        saved = SavedRoom(game="0123456789ab", config=Config(title="Test", rules=rules, **config))
        self.store = Store(folder / f"world-{seed}.sqlite")
        self.faults = Faults()
        logging.getLogger("unoflip_host").addHandler(self.faults)
        self._open(SavedGame(saved))
        self.room.context.save()
        for _ in range(bots):
            self.room.membership.add_bot("random", "player")
        self.room.settle()
        self.flush()

    def tolerate_faults(self):
        logging.getLogger("unoflip_host").removeHandler(self.faults)

    def close(self):
        self.tolerate_faults()
        self.store.close()

    def restart(self, **options):
        """As after kill -9: only what was saved is left."""
        for visitor in self.visitors.values():
            visitor.peer = None
        self.store.close()
        self.store = Store(self.store.path)
        self._open(self.store.load(), **options)

    def _open(self, game, **options):
        self.visitors = {}
        self.room = (Tournament if game.room.config.schedule else SingleTable)(
            game, self.rng, self.now, **options
        )
        self.dispatcher = Dispatcher(self.room)

    @property
    def table(self):
        return next(iter(self.room.tables))

    def join(self, name, **fields):
        return Visitor(self, name).hello(**fields)

    def found(self, name):
        return self.join(name, code=self.founder_code())

    def founder_code(self):
        """Start the host again as a player's client would. Nobody may have joined yet."""
        self.restart(owned=True)
        return self.room.founder_pass()["code"]

    def admin(self, command, argument="", *more):
        organiser = Visitor(self, "", "127.0.0.1").connect()
        words = tuple(map(str, (argument, *more))) if more else ()
        argument = str(argument)
        organiser.send(Admin(self.dispatcher.admin_key, command, argument, words))
        return organiser.heard(AdminReply)[0]

    def desk(self, command, *words):
        """As to a game whose host has stopped. Returns whether it was done."""
        try:
            run_admin(self.room, command, "", tuple(map(str, words)))
        except Refusal:
            return False
        finally:
            self.flush()
        return True

    def deliver(self, peer, message):
        (decoded,) = request_reader().feed(encode(message))
        self.dispatcher.receive(peer, decoded, self.now)

    def flush(self):
        batch = self.room.outbox.take()
        self.store.save(batch.writes)
        self.tell(batch)

    def tell(self, batch):
        self.reports += batch.reports
        for peer, message in batch.messages:
            if peer in self.visitors:
                (decoded,) = update_reader().feed(encode(message))
                vet(decoded)
                self.visitors[peer].hear(decoded)

    def tick(self):
        self.now = max(self.now, self.dispatcher.deadline)
        self.dispatcher.tick(self.now)
        self.flush()

    def wait(self, seconds):
        end = self.now + seconds
        while self.dispatcher.deadline <= end and not self.room.farewell:
            self.tick()
        self.now = end

    def play_until(self, done, players=()):
        """The players make their first legal move at once; when none can, time passes."""
        for _ in range(500_000):
            if done():
                return
            for player in players:
                table = player.table
                ready = player.peer and table and table.view.my_turn and not table.paused
                if ready and player.move(table.view.actions[0]):
                    break
            else:
                self.tick()
        raise AssertionError("it never happened")

    def reported(self, event):
        return [report for report in self.reports if report["event"] == event]

    def stack(self, game):
        """Put a written position on the table."""
        self.table.move_log.round = game
        self.room.tables.run(self.table, self.table.show_deal)
        self.flush()
