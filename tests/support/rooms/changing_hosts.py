"""A match in which hosts die, sleep and lose power, the network splits, and tables are passed on.

It checks that:
- a round that people played is given up only by agreement;
- every player's history keeps every round that they played;
- one host remains once whoever would lose rounds has agreed, and two never both step down;
- no one player can pull the others from a live table.
"""

import sqlite3
from collections import Counter
from random import Random

from tests.support.random_play import random_choice, random_rules
from tests.support.rooms.attendees import PORT, Player
from tests.support.rooms.laptops import Laptops, position
from unoflip_client.history.database import MIGRATIONS, History
from unoflip_client.model.lobby.seating import shortage
from unoflip_host.rooms.moving.meetings import tag_of
from unoflip_net.errors import UnoflipError
from unoflip_protocol.limits import TAKEOVER_SECONDS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages import updates as up

CHAOS_STEPS = 900


class Witness(Player):
    """A player who remembers, apart from the product, which rounds they played or were sent."""

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.played, self.copied, self.gave_up = set(), set(), set()
        self.passed_on = set()  # by a host on this laptop that stepped down
        self.database = sqlite3.connect(":memory:", isolation_level=None)
        for migration in MIGRATIONS:
            for statement in migration:
                self.database.execute(statement)
        self.history = History(self.database)

    def hear(self, message):
        super().hear(message)
        if isinstance(message, up.RoundRecord):
            self.played.add(repr(message.record.deck))
            self.history.add_round("game", "Test", self.id, message)
            self.history.note_scores("game", self.table, message.course)
        elif isinstance(message, up.Standby) and message.game:
            self.copied.update(self.world.ledger)

    def check_history(self):
        kept = [
            repr(self.history.find_round(match.id, number)[0].deck)
            for match in self.history.matches()
            for number in match.rounds
        ]
        assert sorted(kept) == sorted(self.played), "a history lost a round, or has it twice"


class ChangingHosts(Laptops):
    new_player = Witness

    def __init__(self, folder, seed):
        self.dice = dice = Random(seed)
        self.tally, self.dead, self.given_up = Counter(), set(), set()
        self.went_to = {}  # for each host that has stepped down
        names = [f"P{n}" for n in range(dice.randint(3, 5))] + ["bot"] * dice.randint(0, 1)
        options = {"bots": dice.randint(0, 1), "pace": 0.5, "pin": dice.choice([None, "42"])}
        guests = dice.randint(0, 2)
        players = len(names) + options["bots"] + guests
        rules = random_rules(
            dice, players, hand_size=dice.randint(1, 2), rounds=4, scoring="points"
        )
        headless = seed % 5 == 0
        super().__init__(
            folder, *names, seed=seed, rules=rules, headless=headless, ssh=True, **options
        )
        for number in range(guests):
            self.add_guest(f"G{number}")

    def close(self):
        super().close()
        for player in self.players:
            player.database.close()

    def run(self):
        mishaps = {
            self.act: 90,
            self.step: 60,
            self.get_ready: 8,
            self.go_on: 4,
            self.answer: 4,
            self.weigh_later_copies: 1,
            self.take_over: 8,
            self.guests_come_back: 3,
            self.hand_over: 1.5,
            self.kill_for_good: 0.3,
            self.crash_and_resume: 1,
            self.restart_client: 3,
            self.split_or_heal: 1.2,
            self.sleep_or_wake: 1.2,
            self.cut_the_power: 0.3,
            self.lie: 0.5,
            self.idle: 2,
        }
        for _ in range(CHAOS_STEPS):
            self.dice.choices(list(mishaps), list(mishaps.values()))[0]()
        self.come_together()
        self.check_that_no_round_is_lost()
        self.finish()
        for player in self.players:
            player.check_history()
        return self.tally

    @property
    def live(self):
        return [each for each in (*self.players, *self.guests) if each.is_live]

    @property
    def awake(self):
        return [each for each in self.players if not (each.asleep or each in self.dead)]

    def phase_of(self, host):
        return host.table.saved.state if host.room.tables else "lobby"

    def act(self):
        for player in self.dice.sample(self.live, len(self.live)):
            if player.table and player.table.view.actions and not player.table.paused:
                if player in self.guests:
                    player.ask(rq.Typed())
                player.move(random_choice(player.table.view.actions, self.dice))
                return

    def get_ready(self):
        for player in self.live:
            if self.dice.random() < 0.7:
                player.ask(rq.Ready())
            room = player.room
            if room and room.phase == "lobby" and room.owner == player.id and shortage(room):
                player.ask(rq.AddBot("random"))

    def go_on(self):
        for player in self.live:
            if player.room.owner == player.id and player.room.paused == "waiting":
                player.ask(rq.Pause(False))

    def idle(self):
        self.wait(12)

    def take_over(self):
        for player in self.players:
            if player.can_take_over and self.dice.random() < 0.5:
                table = player.table
                if self.succeeds(player.take_over):
                    self.tally[f"takeovers in {table.state if table else 'lobby'}"] += 1

    def succeeds(self, start_host):
        try:
            start_host()
        except UnoflipError:
            self.tally["hosts that refused to replace a file"] += 1
            return False
        return True

    def guests_come_back(self):
        for guest in self.guests:
            hosting = [player for player in self.players if guest.reaches(player)]
            if hosting and not guest.is_live:
                guest.ssh(self.dice.choice(hosting))

    def hand_over(self):
        for player in self.live:
            if player.is_live and player.room.founder == player.id and player.room.successors:
                player.ask(rq.HandOver(self.dice.choice(player.room.successors)))
                self.answer()

    def answer(self, willingness=0.6):
        for player in self.live:
            proposal = player.is_live and player.proposal
            if proposal and proposal.kind == "handover":
                self.take_table(player)
            elif proposal:
                yes = proposal.kind != "merge" or self.dice.random() < willingness
                player.answer(yes)
                self.tally[f"{proposal.kind}s {'agreed' if yes else 'refused'}"] += 1

    def weigh_later_copies(self, boldness=0.6):
        for player in self.players:
            if not (player.is_live and player.later and player.later.can_take_over):
                continue
            if self.dice.random() < boldness:
                player.gave_up.update(player.world.ledger)
                player.gave_up.difference_update(self.ledgers[player.seat.copies.later[-1].game])
                self.tally["later copies taken up"] += self.succeeds(player.return_to_later_copy)
            else:
                player.gave_up.update(self.ledgers[player.seat.copies.later[-1].game])
                player.give_up_later_copy()
                self.tally["later copies given up"] += 1

    def file_replaced(self, player, ledger):
        lost = {each for each in player.ledger_on_disk if each.by_people} - set(ledger)
        agreed = player.gave_up | self.given_up | player.passed_on
        assert lost <= agreed, "a file was replaced with rounds that nobody gave up"
        self.given_up.update(lost & player.gave_up)

    def take_table(self, player):
        old, luck = player.world, self.dice.random()
        phase = self.phase_of(old)
        before, deck = (position(old), old.table.saved.deck) if old.room.tables else (None, None)
        if luck < 0.15:
            player.answer(False)
            return
        player.answer(True)
        if luck < 0.35 or not self.succeeds(lambda: player.start_host(player.handed.game)):
            player.ask(rq.TookOver())
            assert phase != "playing" or old.table.saved.deck != deck, (
                "a deck that was sent is played"
            )
            self.tally["failed handovers"] += 1
            return
        assert before is None or position(player.host) == before
        if luck < 0.85:  # else the old host never learns of it
            player.ask(rq.TookOver(PORT))
            self.tally[f"handovers in {phase}"] += 1

    def kill_for_good(self):
        people = [p for p in self.players if p not in self.dead and not p.is_bot]
        if self.hosts and len(people) > 2:
            player = self.dice.choice(self.hosts).player
            player.die()
            self.dead.add(player)
            self.tally["hosts killed for good"] += 1

    def crash_and_resume(self):
        player = self.dice.choice([*(p for p in self.awake if p.file.path.exists()), None])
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
        if players := [player for player in self.awake if player.target]:
            self.dice.choice(players).launch()

    def split_or_heal(self):
        everybody = [*self.players, *self.guests]
        if any(each.island for each in everybody):
            self.split()
        else:
            self.split(*self.dice.sample(everybody, self.dice.randint(1, len(everybody) // 2)))
            self.tally["splits"] += 1

    def sleep_or_wake(self):
        if sleeper := next((player for player in self.players if player.asleep), None):
            self.tally["guests brought back by a waking gateway"] += len(sleeper.frozen_sessions)
            sleeper.wake()
        elif self.hosts:
            self.dice.choice(self.hosts).player.sleep()

    def cut_the_power(self):
        """Then the laptops start again in any order, with or without their saved games."""
        for player in self.players:
            player.die()
        for player in self.dice.sample(self.awake, len(self.awake)):
            if player.file.path.exists() and self.dice.random() < 0.6:
                self.resume(player)
            if player.target and not player.seat:
                player.launch()
            self.wait(self.dice.choice([0, 2, 15]))
            for _ in range(self.dice.choice([0, 20])):
                self.go_on(), self.act(), self.get_ready(), self.step()
        self.tally["power cuts"] += 1

    def lie(self):
        """A player leaves a live table, and claims to host more rounds with everybody present."""
        liars = [p for p in self.players if p.is_live and not (p.host or p.is_bot)]
        if not liars:
            return
        liar = self.dice.choice(liars)
        host = liar.world
        if host.room.pausing.is_moving:
            return  # whoever runs it has just agreed to go
        people = [member for member in host.room.members.values() if member.holds_seat]
        present = [m for m in people if m.is_present and m.peer in host.visitors]
        absent = [member for member in people if member not in present]
        # Those who have only just gone may really be with the liar.
        if len(present) < 3 or any(m.peer or m.seconds_gone <= TAKEOVER_SECONDS for m in absent):
            return
        liar.quit()
        info = host.room.info()
        info.headcount.yields_to, info.contender.attended = None, True
        info.contender.outline.people = list(map(tag_of, host.room.members.values()))
        for _ in range(self.dice.choice([0, 5])):
            info.contender.course = info.contender.course.with_round("bad", attended=True)
        for _ in range(10):
            if host.room.farewell or host.player.host is not host:
                break
            host.sight(liar.laptop, info)
            assert host.room.info().headcount.yields_to != liar.laptop.fingerprint, "a lie worked"
            self.step()
        liar.launch()
        self.tally["lies"] += 1

    def stepped_down(self, host, other):
        assert self.went_to.get(other) is not host, "two hosts both stepped down"
        self.went_to[host] = other
        host.player.passed_on.update(host.ledger)
        lost = [each for each in host.ledger if each.by_people and each not in other.ledger]
        if lost:
            assert (host.agreed_to_lose or 0) >= len(lost), "rounds were given up unasked"
            self.given_up.update(lost)
            self.tally["rounds given up by agreement"] += len(lost)

    def come_together(self):
        """Every laptop that is left starts all that it has, and everybody asked says yes."""
        self.split()
        for player in self.players:
            if player.asleep:
                player.wake()
        for player in self.dice.sample(self.awake, len(self.awake)):
            if player.file.path.exists() and not player.host:
                self.resume(player)
            if player.target and not player.seat:
                player.launch()
        people = [player for player in self.awake if player.seat]
        for turn in range(150):
            self.wait(2)
            self.answer(willingness=1)
            self.weigh_later_copies(boldness=0.5 if turn < 20 else 0)
            if not self.hosts:
                self.take_over()
            settled = len(self.hosts) == 1 and all(player.is_live for player in people)
            if settled and turn >= 20:
                break
        assert len(self.hosts) == 1, f"{len(self.hosts)} hosts remain"
        (host,) = self.hosts
        for player in people:
            if not player.is_live:  # its copies don't list that laptop
                player.launch(host.player)
                self.tally["joined again by hand"] += 1
        self.guests_come_back()
        self.answer()
        assert all(player.is_live and player.world is host for player in people)
        assert all(host.room.members[player.id].name == player.name for player in people)

    def check_that_no_round_is_lost(self):
        (host,) = self.hosts
        for player in self.awake:
            still_held = (
                {each for c in player.seat.copies.later for each in self.ledgers[c.game]}
                if player.seat
                else set()
            )
            accounted_for = {*host.ledger, *self.given_up, *player.gave_up, *still_held}
            lost = [each for each in player.copied - accounted_for if each.by_people]
            assert not lost, f"{player.name} lost rounds that nobody gave up"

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
        for report in (each.report for each in host.ledger):
            same_match = report["match"] == before["match"]
            assert report["round"] == before["round"] * same_match + 1, "a round is lost or doubled"
            if same_match:  # only a round's winner scores, so any other change is a lost score
                old = {row["name"]: row["score"] for row in before["scores"]}
                for row in report["scores"]:
                    gain = row["score"] - old.get(row["name"], row["score"])
                    has_won = report["winner"] in (row["name"], row.get("partner"))
                    assert gain == 0 or (gain > 0 and has_won)
            before = report
        self.tally["games that changed hosts"] += bool(host.room.saved.former_hosts)
