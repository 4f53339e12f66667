"""Captures today's formats as fixtures.

python -m tests.support.capture table|tournament|desk|held|partners|standby|later
"""

import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import msgpack

from tests.support.rooms.attendees import GAME
from tests.support.rooms.laptops import Laptops
from tests.support.rooms.world import Visitor, World
from unoflip_client.history import overview
from unoflip_client.history.database import HISTORY_FILE, open_history
from unoflip_client.history.reading import read_overview
from unoflip_host.model.schema import Schedule, Signup
from unoflip_host.storage.backups import BACKUP_VERSION, write_backup
from unoflip_host.storage.store import MIGRATIONS
from unoflip_net.engine.actions import CHALLENGE
from unoflip_net.records import RECORD_VERSION, write_record
from unoflip_protocol.limits import VERSION
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.guests import Guest
from unoflip_protocol.messages.updates import RoundRecord
from unoflip_protocol.wire.framing import encode

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


class Wiretap(World):
    """Notes each request with the frames that it caused: [sender, frame, [[receiver, frame]]]."""

    def __init__(self, *args, **options):
        self.conversation = [[None, None, []]]
        super().__init__(*args, **options)

    def deliver(self, peer, message):
        self.conversation.append([self.visitors[peer].name, encode(message), []])
        super().deliver(peer, message)

    def tell(self, batch):
        heard = [(self.visitors.get(peer), message) for peer, message in batch.messages]
        self.conversation[-1][2] += [[who.name, encode(message)] for who, message in heard if who]
        super().tell(batch)


def new_file(name):
    assert not (FORMATS / name).exists(), f"{name} exists, and must never change"
    return FORMATS / name


def keep_game(world, name):
    world.store.close()
    shutil.copy(world.store.path, new_file(f"{name}-v{len(MIGRATIONS)}.sqlite"))
    world.restart()


def keep_conversation(world, name):
    new_file(f"{name}-conversation-v{VERSION}.bin").write_bytes(msgpack.packb(world.conversation))


def capture_table(folder):
    """A game saved mid-round, and the conversation that resumes it, challenges and finishes it."""
    rules = {"preset": "party", "hand_size": 2, "scoring": "single"}
    with closing(Wiretap(folder, seed=29, rules=rules, pin="1234", matches=1)) as world:
        ann, bo = players = [world.found("Ann"), world.join("Zoë", pin="1234")]
        ann.ask(rq.Start())
        world.play_until(lambda: len(world.table.move_log.moves) >= 4, players)
        keep_game(world, "table")
        world.conversation.clear()
        ann.connect().send(rq.Probe())
        ann.hello(), bo.hello()
        for request in (rq.Chat("Hello"), rq.Pause(), rq.Pause(False), rq.Back(), rq.Start()):
            ann.ask(request)
        world.play_until(lambda: CHALLENGE in ann.table.view.actions, players)
        ann.move(CHALLENGE)
        world.play_until(lambda: ann.bye, players)
        keep_conversation(world, "table")
        write_record(new_file(f"record-v{RECORD_VERSION}.json"), ann.heard(RoundRecord)[0].record)


def capture_tournament(folder):
    """An event saved in its second stage, and an entrant who comes back to it and withdraws."""
    options = {
        "rules": {"rounds": 2},
        "schedule": Schedule(stages=2, table_size=2),
        "turn_time": 30,
    }
    with closing(Wiretap(folder, seed=2, bots=4, start_at=5, pace=1, **options)) as world:
        ann = world.join("Ann")
        world.play_until(lambda: world.room.saved.stage == 2)
        world.wait(10)
        keep_game(world, "tournament")
        world.conversation.clear()
        ann.hello()
        for request in (rq.Watch(1), rq.Ready(), rq.Leave()):
            ann.ask(request)
        keep_conversation(world, "tournament")


def capture_desk(folder):
    """An event in its break, with a sign-up list, kept rounds and one of each correction."""
    options = {"rules": {"rounds": 1, "hand_size": 2}, "schedule": Schedule(stages=2), "pace": 1}
    with closing(World(folder, seed=3, bots=3, start_at=3, **options)) as world:
        world.room.roster.load([Signup(id=1, name="Zoë", seed=1)])
        world.play_until(lambda: world.room.saved.phase == "break")
        world.admin("rename", "Zoë", "Zoe"), world.admin("penalty", "Ada Bot", 20)
        world.admin("correct", 1, 1, "Bit Bot=absent")
        world.admin("drop", "Cog Bot"), world.admin("readmit", "Cog Bot")
        keep_game(world, "desk")


def capture_held(folder):
    """An event in a held break, after its time ran out, with a phone and a name that was added."""
    schedule = Schedule(stages=2, stage_time=5, break_time="wait")
    with closing(World(folder, seed=4, bots=2, schedule=schedule, pace=1, web=True)) as world:
        guest = Guest(world.dispatcher.gateway_secret, "10.0.0.7", key="0" * 32, route="web")
        Visitor(world, "Gran", "127.0.0.1").hello(guest=guest)
        world.admin("expect", "Zoë"), world.admin("start")
        world.play_until(lambda: world.room.saved.phase == "break")
        keep_game(world, "held")


def capture_partners(folder):
    """A table with arranged pairs and every later rule, between two cards of a second round."""
    rules = {"partners": True, "same_number": True, "cross_stacking": True, "number_finish": True}
    rules |= {"draw_color_limit": 5, "uno_penalty": 1, "rounds": 3}
    with closing(World(folder, seed=5, bots=3, rules=rules, pace=1)) as world:
        ann = world.found("Ann")
        ann.ask(rq.Arrange(tuple(reversed(ann.room.seats))))
        ann.ask(rq.AllowHints(ann.id)), ann.ask(rq.Start())
        world.play_until(lambda: ann.table.state == "round_over", [ann])
        ann.ask(rq.Ready())
        world.play_until(lambda: ann.table.view.more, [ann])
        keep_game(world, "partners")


def capture_standby(folder):
    """A seat with its standby copy in a second round, and a backup of the same game."""
    with closing(Laptops(folder, "Ann", "Bo", rules={"hand_size": 2}, bots=1)) as lan:
        ann, bo = lan.players
        ann.ask(rq.Start())
        lan.play_until(lambda: bo.table.round == 2 and bo.table.moves)
        shutil.copy(next(bo.home.glob("seats/*.json")), new_file("seat-v2.json"))
        ann.file.path.with_suffix(".pem").write_bytes(b"no key belongs in a repository")
        write_backup(new_file(f"backup-v{BACKUP_VERSION}.json"), ann.file, ann.file.load())


def capture_later(folder):
    """After a handover and a power cut: the old host's file, and a seat and a history at it."""
    with closing(Laptops(folder, "Ann", "Bo", "Cy", rules={"hand_size": 1, "rounds": 9})) as lan:
        ann, bo, cy = lan.players
        ann.ask(rq.Start())
        lan.play_rounds(ann, 1)
        ann.ask(rq.HandOver(bo.id))
        bo.accept_table()
        lan.wait(2)
        shutil.copy(ann.file.path, new_file("moved-table-v1.sqlite"))
        lan.play_rounds(bo, 2)
        bo.die(), ann.resume(), cy.launch(ann)
        lan.play_rounds(ann, 1)
        shutil.copy(next(cy.home.glob("seats/*.json")), new_file("seat-v3.json"))
        with open_history(folder) as history:
            for record in cy.heard(RoundRecord):
                history.add_round(GAME, "Test", cy.id, record)
        shutil.copy(folder / HISTORY_FILE, new_file("history-v2.sqlite"))


def capture_totals(folder):
    """The history of version 2, with the totals that a long one keeps."""
    overview.BATCH = 1
    shutil.copyfile(FORMATS / "history-v2.sqlite", folder / HISTORY_FILE)
    read_overview(folder, print)
    shutil.copy(folder / HISTORY_FILE, new_file("history-v2-totals.sqlite"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        globals()[f"capture_{sys.argv[1]}"](Path(scratch))
