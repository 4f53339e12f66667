"""A match in which hosts die for good, the network splits, and the table is passed around."""

from collections import Counter
from random import Random

from tests.support.random_play import random_choice, random_rules
from tests.support.rooms.laptops import PORT, Laptops, position
from unoflip_protocol import requests as rq

CHAOS_STEPS = 700


class ChangingHosts(Laptops):
    def __init__(self, folder, seed):
        self.dice = dice = Random(seed)
        self.tally, self.dead, self.ledger = Counter(), set(), None
        names = [f"P{n}" for n in range(dice.randint(3, 5))] + ["bot"] * dice.randint(0, 1)
        rules = random_rules(dice, hand_size=dice.randint(1, 2), rounds=4, scoring="points")
        options = {"bots": dice.randint(0, 1), "pace": 0.5, "pin": dice.choice([None, "42"])}
        super().__init__(folder, *names, seed=seed, rules=rules, headless=seed % 5 == 0, **options)

    def run(self):
        mishaps = {
            self.act: 60,
            self.step: 60,
            self.get_ready: 6,
            self.answer: 6,
            self.take_over: 8,
            self.hand_over: 1.5,
            self.kill_for_good: 0.4,
            self.crash_and_resume: 1,
            self.restart_client: 1,
            self.split_or_heal: 1.2,
            self.idle: 2,
        }
        for _ in range(CHAOS_STEPS):
            self.dice.choices(list(mishaps), list(mishaps.values()))[0]()
        self.come_together()
        self.finish()
        return self.tally

    @property
    def live(self):
        return [player for player in self.players if player.is_live]

    def phase_of(self, host):
        return host.table.saved.state if host.room.tables else "lobby"

    def act(self):
        for player in self.live:
            if player.table and player.table.view.actions and not player.table.paused:
                player.move(random_choice(player.table.view.actions, self.dice))
                return

    def get_ready(self):
        for player in self.live:
            if self.dice.random() < 0.7:
                player.ask(rq.Ready())

    def idle(self):
        self.wait(12)

    def take_over(self):
        for player in self.players:
            if player.can_take_over and self.dice.random() < 0.5:
                rounds = len(player.ledger_heard)
                table = player.table
                player.take_over()
                assert player.host.room.saved.rounds_scored >= rounds, "a scored round was lost"
                self.tally[f"takeovers in {table.state if table else 'lobby'}"] += 1

    def hand_over(self):
        for player in self.live:
            if player.room.founder == player.id and player.room.successors:
                player.ask(rq.HandOver(self.dice.choice(player.room.successors)))
                self.answer()

    def answer(self):
        for player in self.live:
            proposal = player.is_live and player.proposal
            if proposal and proposal.kind == "handover":
                self.take_table(player)
            elif proposal:
                player.answer(True)
                self.tally[f"{proposal.kind}s agreed"] += 1

    def take_table(self, player):
        old, luck = player.world, self.dice.random()
        phase = self.phase_of(old)
        before, deck = (position(old), old.table.saved.deck) if old.room.tables else (None, None)
        if luck < 0.15:
            player.answer(False)
            return
        player.answer(True)
        if player.host or luck < 0.35:
            player.ask(rq.TookOver())
            assert phase != "playing" or old.table.saved.deck != deck, (
                "a deck that was sent is played"
            )
            self.tally["failed handovers"] += 1
            return
        player.start_host(player.handed.game)
        assert before is None or position(player.host) == before
        if luck < 0.85:  # else the old host never learns of it
            player.ask(rq.TookOver(PORT))
            self.tally[f"handovers in {phase}"] += 1

    def kill_for_good(self):
        people = [p for p in self.players if p.seat and not p.is_bot]
        if self.hosts and len(people) > 2:
            player = self.dice.choice(self.hosts).player
            player.die()
            self.dead.add(player)
            self.tally["hosts killed for good"] += 1

    def crash_and_resume(self):
        stopped = [
            p for p in self.players if not p.host and p not in self.dead and p.file.path.exists()
        ]
        player = self.dice.choice([*stopped, *(host.player for host in self.hosts), None])
        if player and player.host:
            player.end_host()
        elif player:
            self.resume(player)

    def resume(self, player):
        if player.file.load().room.hosted:
            player.resume()
        else:
            player.resume_headless()
        self.tally["old hosts resumed"] += 1

    def restart_client(self):
        self.dice.choice([p for p in self.players if p.seat]).launch()

    def split_or_heal(self):
        whole = not any(player.island for player in self.players)
        self.split(*self.dice.sample(self.players, self.dice.randint(1, 2) * whole))
        self.tally["splits"] += whole

    def come_together(self):
        self.split()
        people = [player for player in self.players if player.seat]
        for _ in range(60):
            self.wait(2)
            self.answer()
            if not self.hosts:
                self.take_over()
        if not self.hosts:  # only laptops that have hosted are left
            self.resume(
                next(p for p in self.players if p.file.path.exists() and p not in self.dead)
            )
            self.wait(30)
        assert len(self.hosts) == 1, "several hosts remain"
        (host,) = self.hosts
        for player in people:
            if not player.is_live:  # the host is too far behind to be followed unasked
                player.launch(host.player)
                self.tally["joined again by hand"] += 1
        self.answer()
        assert all(player.is_live and player.world is host for player in people)
        assert all(host.room.members[player.id].name == player.name for player in people)

    def finish(self):
        (host,) = self.hosts
        played = host.room.saved.matches_played
        if host.room.clock.paused:  # a resumed game waits for the dead until it is told not to
            host.admin("resume")
        for _ in range(20_000):
            if host.room.saved.matches_played > played:
                break
            self.act(), self.get_ready(), self.step()
        assert host.room.saved.matches_played > played, "the match never ended"
        assert len(host.ledger) == host.room.saved.rounds_scored
        before = {"match": 0, "round": 0, "scores": []}
        for report in host.ledger:
            same_match = report["match"] == before["match"]
            assert report["round"] == before["round"] * same_match + 1, "a round is lost or doubled"
            if same_match:  # only a round's winner scores, so any other change is a lost score
                old = {row["name"]: row["score"] for row in before["scores"]}
                for row in report["scores"]:
                    gain = row["score"] - old.get(row["name"], row["score"])
                    assert gain == 0 or (gain > 0 and row["name"] == report["winner"])
            before = report
        self.tally["games that changed hosts"] += bool(host.room.saved.former_hosts)
