"""Matches on a fake clock with everything going wrong.

python -m tests.support.rooms.simulation MATCHES
"""

import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

from msgspec.structs import replace

from tests.support.random_play import random_choice, random_rules
from tests.support.rooms.changing_hosts import ChangingHosts
from tests.support.rooms.organiser import check_books, random_correction
from tests.support.rooms.stalling import Stalling
from tests.support.rooms.world import Visitor, World
from unoflip_host.model.outbox import AppendMove
from unoflip_host.model.schema import Schedule
from unoflip_net.engine.rules import later_options_used
from unoflip_net.records import replay, unpack
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Reply

MOST_STEPS = 200_000


class Simulation(World):
    """One seed: a table's match, or now and then a small tournament."""

    delivering = False
    changes = 0  # that the organiser was told are done

    def __init__(self, folder, seed):
        self.dice = dice = Random(seed)
        self.tally = Counter()
        self.moves = {}  # every move request, by its id
        self.acknowledged = set()
        self.in_flight = []
        self.is_tournament = seed % 10 == 0
        people, bots = dice.randint(1, 4), dice.randint(1, 6 if seed % 5 == 0 else 2)
        schedule = Schedule(
            format=dice.choice(["swiss", "knockout"]),
            stages=2,
            table_size=dice.randint(2, 4),
            stage_time=dice.choice([100, 1200]),
            final=seed % 20 == 0,
            break_time=[None, 5, "wait"][seed % 3],
        )
        rules = random_rules(
            dice, people + bots, hand_size=dice.randint(1, 5), rounds=dice.randint(1, 2)
        )
        if self.is_tournament:
            rules = replace(rules, partners=False)
        self.tally.update(f"games with {option}" for option in later_options_used(rules))
        super().__init__(
            folder,
            seed=seed,
            rules=rules,
            bots=bots,
            pace=dice.choice([0, 0.5]),
            turn_time=dice.choice([5, 20] if self.is_tournament else [0, 5, 20]),
            start_at=people + bots,
            matches=1,
            schedule=schedule if self.is_tournament else None,
        )
        self.people = [Visitor(self, f"P{n}") for n in range(people)]
        for person in self.people[1::2]:
            person.features = ()  # as a client of the first release
        if not self.is_tournament and dice.random() < 0.5:
            self.people[0].hello(code=self.founder_code())

    def run(self):
        mishaps = [
            (self.act, 50),
            (self.pass_on, 60),
            (self.tick, 25),
            (self.come_back, 6),
            (self.drop_link, 1),
            (self.idle, 0.5),
            (self.crash, 1),
            (self.meddle, 0.6),
            (self.put_right, 1.5 * self.is_tournament),
        ]
        steps, weights = zip(*mishaps, strict=True)
        for _ in range(MOST_STEPS):
            if self.room.farewell:
                break
            self.dice.choices(steps, weights)[0]()
        saved = self.store.load()
        assert saved.room.finished, "the match never ended"
        seats = [(result.stage, p.member) for result in saved.results for p in result.placings]
        assert seats or self.is_tournament
        assert len(seats) == len(set(seats)), "a result was counted twice"
        assert len(saved.rounds) == saved.room.rounds_scored, "a round was not kept"
        assert all(replay(unpack(kept.record)).over for kept in saved.rounds[-2:])
        for result in saved.results:
            check_pairs(result.placings, in_pairs=saved.room.config.rules.partners)
        if self.is_tournament:
            assert len(saved.changes) == self.changes
            check_books(self)
        self.tally["tournaments" if self.is_tournament else "matches"] += 1
        return self.tally

    def tell(self, batch):
        """The batch is saved by now: what it acknowledges must be exactly what it holds."""
        accepted = [
            self.moves[message.id]
            for _, message in batch.messages
            if isinstance(message, Reply) and not message.error and message.id in self.moves
        ]
        for move in accepted:
            assert move not in self.acknowledged, "a move was applied twice"
            self.acknowledged.add(move)
        saved = [w for w in batch.writes if isinstance(w, AppendMove) and not w.move.covered]
        acknowledged = [(table, action) for _, table, _, action in accepted]
        if acknowledged or self.delivering:
            assert [(write.table, write.move.action) for write in saved] == acknowledged
        self.tally["moves"] += len(accepted)
        super().tell(batch)

    def act(self):
        person = self.dice.choice(self.people)
        table = person.table
        person.inbox.clear()
        if not person.peer:
            return
        if table and table.view.actions:
            action = random_choice(table.view.actions, self.dice)
            request = rq.Move(table.table, table.prompt, action, id=len(self.moves) + 1)
            self.moves[request.id] = (person.id, table.table, table.prompt, action)
            self.in_flight.append((person, request))
        elif self.dice.random() < 0.1:
            self.in_flight.append((person, self.dice.choice([rq.Ready(), rq.Back()])))

    def pass_on(self):
        """Requests arrive late, out of order, twice or never, and on any later connection."""
        if not self.in_flight:
            return
        person, request = flight = self.in_flight.pop(self.dice.randrange(len(self.in_flight)))
        luck = self.dice.random()
        if luck < 0.1:
            self.in_flight.append(flight)
            self.tally["repeated"] += 1
        if luck > 0.95:
            self.tally["lost"] += 1
        elif person.peer:
            self.delivering = True
            person.send(request)
            self.delivering = False

    def come_back(self):
        person = self.dice.choice(self.people)
        if person.bye and person.bye.reason == "kicked":
            person.token = None
        if not person.peer:
            person.hello()
        elif self.dice.random() < 0.05:  # while the old connection is half open
            del self.visitors[person.peer]
            person.hello()

    def drop_link(self):
        for person in self.people if self.dice.random() < 0.3 else [self.dice.choice(self.people)]:
            if person.peer:
                person.drop()
                self.tally["disconnections"] += 1

    def idle(self):
        self.wait(self.dice.choice([3, 15, 45]))

    def meddle(self):
        person = self.dice.choice(self.people)
        command = self.dice.choice(["drop", "pause", "leave", "add-bot", *["resume"] * 3])
        if command == "leave" and person.peer:
            person.send(rq.Leave())
        elif command == "pause" and self.admin("pause").ok:
            self.wait(30)
            self.admin("resume")
        elif command in ("drop", "add-bot", "resume"):
            reply = self.admin(command, "normal" if command == "add-bot" else person.name)
            self.tally["kicks"] += command == "drop" and reply.ok
            self.changes += command == "drop" and reply.ok

    def put_right(self):
        if self.room.saved.phase == "break" and self.dice.random() < 0.3:
            assert self.admin("start").ok
            self.tally["admin start"] += 1
            return
        schedule = [("extend", 30), ("stages", self.dice.randint(1, 3)), ("redraw",)]
        others = [("undo",)] * 4 + schedule + [("finish",)] * (self.dice.random() < 0.1)
        command = self.dice.choice([random_correction(self, self.dice), self.dice.choice(others)])
        if self.admin(*command).ok:
            self.changes += 1
            self.tally[f"admin {command[0]}"] += 1
        check_books(self)

    def crash(self):
        """Kill the host before it saves a step, or between saving and telling."""
        before, saved = self.snapshot(), self.dice.random() < 0.5
        if self.in_flight and self.in_flight[-1][0].peer:
            self.deliver(self.in_flight[-1][0].peer, self.in_flight[-1][1])
        else:
            self.now = max(self.now, self.dispatcher.deadline)
            self.dispatcher.tick(self.now)
        if saved:
            self.visitors.clear()
            self.flush()
            before = self.snapshot()
            if self.room.farewell:
                return
        self.tally[f"restarts in {self.room.saved.phase}"] += 1
        for person in self.people:
            person.peer = None
        self.restart()
        after = self.snapshot()
        assert {table: after.get(table) for table in before} == before
        self.flush()

    def snapshot(self):
        return {
            table.saved.id: (
                table.saved.state,
                table.move_log.prompt,
                list(table.saved.match.scores),
                [member.id for member in table.seats],
                [table.move_log.round.view(seat) for seat in range(len(table.seats))],
            )
            for table in self.room.tables
        }


def check_pairs(placings, *, in_pairs):
    rows = {row.member: row for row in placings}
    for row in placings:
        assert (row.partner is not None) == in_pairs
        if in_pairs:
            partner = rows[row.partner]
            assert (partner.partner, partner.score, partner.place) == (
                row.member,
                row.score,
                row.place,
            )


def simulate(seeds, kind=Simulation):
    tally = Counter()
    for seed in seeds:
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(kind(Path(folder), seed)) as run,
        ):
            try:
                tally += run.run()
            except Exception as error:
                error.add_note(f"seed {seed}")
                raise
    return tally


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]))
    tally = simulate(seeds) + simulate(seeds[::20], Stalling) + simulate(seeds[::3], ChangingHosts)
    for name, number in sorted(tally.items()):
        print(f"{number:>10,} {name}")
