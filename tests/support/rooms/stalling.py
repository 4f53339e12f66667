"""The simulation's awkward players, and the property that play goes on in spite of them.

The others answer at once, and do what their screens offer. No organiser helps.
"""

from collections import Counter
from random import Random

from tests.support.random_play import random_choice, random_rules
from tests.support.rooms.world import Visitor, World
from unoflip_host.model.schema import Schedule
from unoflip_protocol.messages import requests as rq

BEAT_SECONDS = 0.5
LONGEST_STANDSTILL = 200  # seconds: a minute each for a pause and a turn, with some to spare
LONGEST_GAME = 100_000


def sleep(_):
    pass


def leave_and_rejoin(player):
    if player.peer:
        player.send(rq.Leave())
    player.hello()


def drop_and_rejoin(player):
    if player.peer:
        player.drop()
    player.hello()


def only_wake(player):
    """Takes the seat back from the stand-in, and never moves."""
    if player.peer and player.table and player.table.stood_in:
        player.send(rq.Back())


def keep_pausing(player):
    if player.peer and player.room.owner == player.id:
        player.send(rq.Pause(player.world.dice.random() < 0.98))


def bring_a_crowd(player):
    """Of people who join and are gone."""
    if player.world.dice.random() < 0.1:
        for _ in range(12):
            passer_by = player.world.join("Passer-by")
            if passer_by.peer:
                passer_by.drop() if player.world.dice.random() < 0.7 else passer_by.send(rq.Leave())


HABITS = (sleep, leave_and_rejoin, drop_and_rejoin, only_wake, keep_pausing, bring_a_crowd)


class Stalling(World):
    """One seed: a headless table, a tournament, or a table whose founder is idle or has gone."""

    def __init__(self, folder, seed):
        self.dice = dice = Random(seed)
        self.kind = dice.choice(["serve", "tournament", "inherited", "hosted"])
        bots, self.habits = dice.randint(0, 2), dice.choices(HABITS, k=dice.randint(1, 2))
        is_event = self.kind == "tournament"
        super().__init__(
            folder,
            seed=seed,
            rules=random_rules(dice, 2, hand_size=dice.randint(1, 2), rounds=1),
            bots=bots,
            pace=dice.choice([0, 1]),
            turn_time=5 if is_event else dice.choice([0, 5]),
            matches=1,
            start_at=bots + len(self.habits) + 2 if self.kind in ("tournament", "hosted") else None,
            schedule=Schedule(stages=2, table_size=3, stage_time=600) if is_event else None,
        )
        if self.kind == "inherited":
            self.found("Founder").send(rq.Leave())
        elif self.kind == "hosted":
            self.found("Founder")
        self.awkward = [self.join(f"Awkward {n}") for n in range(len(self.habits))]
        self.others = [self.join("Ann"), self.join("Bo")]

    def run(self):
        progress, progress_at = None, 0
        while not self.room.farewell:
            for player, habit in zip(self.awkward, self.habits, strict=True):
                if not (self.room.farewell or (player.bye and player.bye.reason == "kicked")):
                    habit(player)
            for player in self.others:
                self.play(player)
            self.wait(BEAT_SECONDS)
            if (prompts := [(t.saved.id, t.move_log.prompt) for t in self.room.tables]) != progress:
                progress, progress_at = prompts, self.now
                self.let_somebody_in()
            assert self.now - progress_at < LONGEST_STANDSTILL, f"{self.kind} stands still"
            assert self.now < LONGEST_GAME, "the match never ended"
        assert self.room.saved.finished
        return Counter(f"games with a player who would {h.__name__}" for h in set(self.habits))

    def play(self, player):
        table, room = player.table, player.room
        player.inbox.clear()
        if not player.peer:
            return
        if table and table.held_up and (table.paused or not table.view.my_turn):
            player.send(rq.Pause(False))
        elif room.phase == "lobby" or (table and table.state == "round_over"):
            player.send(rq.Ready())
        elif table and table.view.actions and not table.paused:
            player.move(random_choice(table.view.actions, self.dice))

    def let_somebody_in(self):
        """Only seats that are played can fill a game."""
        seats = sum(len(table.seats) for table in self.room.tables)
        if 0 < seats < self.room.capacity - 1 and self.dice.random() < 0.1:
            late = Visitor(self, "Late").hello()
            assert late.peer or late.bye.reason == "entry_closed", late.bye
            if late.peer:
                late.send(rq.Leave())
