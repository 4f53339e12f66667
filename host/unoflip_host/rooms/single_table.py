"""A room with one table: a lobby, a match, and the lobby again."""

import logging
from collections.abc import Iterable
from random import Random

from unoflip_host.model.members import Member, Refusal
from unoflip_host.model.outbox import Put
from unoflip_host.model.schema import Result, SavedGame
from unoflip_host.rooms.room import STAND_IN_SECONDS, Room
from unoflip_host.table.table import SCORES_SECONDS, Table
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from unoflip_protocol import requests as rq
from unoflip_protocol.standings import in_a_line, rows
from unoflip_protocol.updates import Role, Said, Standing

DESERTED_SECONDS = 600

log = logging.getLogger(__name__)


class SingleTable(Room):
    kind = "table"
    capacity = MAX_PLAYERS

    def __init__(self, game: SavedGame, rng: Random, now: float) -> None:
        super().__init__(game, rng, now)
        self.exits_when_empty = False  # for a host that a player's client started
        self._seconds_empty = self._seconds_deserted = 0
        self._rest_seconds = 0  # before a match starts by itself, unless all are ready

    @property
    def table(self) -> Table | None:
        return next(iter(self.tables), None)

    @property
    def owner(self) -> Member | None:
        """The founder, or in their absence whoever came first. A headless table has none."""
        if self.saved.founder is None:
            return None
        founder = self.members.get(self.saved.founder)
        if founder and founder.peer:
            return founder
        if founder and not founder.saved.left and founder.seconds_gone < STAND_IN_SECONDS:
            return None  # a short drop doesn't hand the table to somebody else
        present = [member for member in self.players if member.peer]
        return min(present, key=lambda member: member.stand_in, default=None)

    def founder_code(self) -> str:
        """A one-time code for the founder's seat, which is made if there is none."""
        founder = self.members.get(self.saved.founder or 0)
        if founder is None or founder.saved.role == "out":
            founder = self.add_member("Host", self.role_for_newcomer())
            self.saved.founder = founder.id
        return self.admission.new_code(founder)

    def role_for_newcomer(self) -> Role:
        if sum(m.saved.role in ("player", "waiting") for m in self.members.values()) >= MAX_PLAYERS:
            raise Refusal("full", f"The table is full ({MAX_PLAYERS} players): try `join --watch`.")
        return "player" if self.saved.phase == "lobby" else "waiting"

    def start(self) -> None:
        self._require_lobby()
        players = self.players
        if len(players) < MIN_PLAYERS:
            raise Refusal("too_few", "A match needs two players: wait for one, or add a bot.")
        self.saved.phase, self.saved.paused = "playing", False
        table = self.start_table(players, number=1)
        for member in self.members.values():
            member.ready, member.stand_in, member.timeouts = False, False, 0
            self.look_at(member, table)
        log.info("A match begins: %s", ", ".join(member.name for member in players))
        self.deal_first(table)

    def advance(self) -> None:
        if table := self.table:
            for member in self.members.values():
                if member.table is not table:
                    self.look_at(member, table)
                    table.greet(member)
            people = [member for member in table.seats if not member.saved.bot]
            if people and self.saved.founder is None and not self.cut_off()[0]:
                self._end(table, "Everybody has left, so the match is over.")
        elif self.config.matches and self.saved.matches_played >= self.config.matches:
            self.close(finished=True, message="The host has closed after its last match.")
        elif self._wants_to_start():
            self.start()

    def handle(self, member: Member, request: rq.Request) -> None:
        if not isinstance(request, rq.OwnerRequest):
            raise Refusal("not_now", "This game has only one table.")
        if member is not self.owner:
            raise Refusal("not_owner", "Only whoever runs the table can do that.")
        match request:
            case rq.Start():
                self.start()
            case rq.AddBot():
                self.add_bot(request.level)
            case rq.Kick():
                self.kick(self._other(member, request.member))
            case rq.SetRules():
                self._require_lobby()
                self.config.rules = request.rules
                for other in self.members.values():
                    other.ready = False  # they agreed to other rules
                self.save()
            case rq.Pause():
                self._require_table()
                self.pausing.order(paused=request.paused)
            case rq.StandIn():
                other = self._other(member, request.member)
                if other not in self._require_table().seats:
                    raise Refusal("no_seat", f"{other.name} has no seat in this round.")
                if other.automatic:
                    raise Refusal("not_now", f"A bot is playing for {other.name} already.")
                self.hand_to_stand_in(other)
            case rq.EndMatch():
                self._end(self._require_table(), f"{member.name} ended the match.")
            case rq.Close():
                self.stop()

    def stop(self) -> None:
        if self.table or (self.config.matches and self.saved.matches_played):
            super().stop()
        else:
            self.close(finished=True, message="The host has closed the table.")

    def standings(self) -> list[Standing]:
        return self.saved.standings

    def cut_off(self) -> tuple[list[Member], list[Member]]:
        seats = self.table.seats if self.table else []
        people = [m for m in seats if not m.saved.bot and m.saved.role == "player"]
        if self.saved.founder is None:  # a player's own game is kept even if they all quit
            people = [member for member in people if not member.saved.left]
        return people, [member for member in people if member.peer]

    def expel(self, member: Member) -> None:
        if not member.is_playing:
            self.remove(member)
            return
        member.saved.role = "out"
        self.save(member)
        self.hand_to_stand_in(member)

    def before_deal(self, table: Table) -> None:
        for member in [member for member in table.seats if member.saved.role == "out"]:
            table.remove_seat(member)
            self.remove(member)
        for member in self.members.values():
            if member.saved.role == "waiting" and member.available and member.view().ready:
                member.saved.role, member.stand_in = "player", False
                table.add_seat(member)
                self.look_at(member, table)
                self.save(member)
                self.announce(f"{member.name} is dealt in.")

    def round_over(self, table: Table) -> None:
        super().round_over(table)
        if (winner := table.move_log.round.state.winner) is not None:
            log.info("Round %d goes to %s", table.saved.round, table.seats[winner].name)

    def match_over(self, table: Table) -> None:
        saved, standings = self.saved, table.standings()
        self.outbox.report("match_over", **self.whereabouts(table), standings=rows(standings))
        log.info("Match over: %s", in_a_line(standings))
        super().match_over(table)
        rounds = table.saved.match.rounds_played
        result = Result(
            id=table.saved.id,
            stage=saved.matches_played,
            number=1,
            rounds=rounds,
            placings=standings,
        )
        self.outbox.write(Put(result))
        saved.phase, saved.paused, saved.standings = "lobby", False, standings
        self._rest_seconds = SCORES_SECONDS if self.config.pace else 0
        for member in list(self.members.values()):
            member.ready = False
            if member.saved.left or member.saved.role == "out" or self.has_lost_place(member):
                self.remove(member)
            elif member.saved.role == "waiting":
                member.saved.role = "player"
                self.save(member)

    def announce(self, text: str) -> None:
        log.info("%s", text)
        self.say(Said(None, text), self.members.values())

    def chat_circle(self, member: Member) -> Iterable[Member]:
        return self.members.values()

    def update_audience(self) -> Iterable[Member]:
        return self.members.values()

    def every_second(self) -> None:
        super().every_second()
        if self._rest_seconds:
            self._rest_seconds -= 1
            self.changed |= not self._rest_seconds
        founder = self.members.get(self.saved.founder or 0)
        self.changed |= founder is not None and founder.seconds_gone == STAND_IN_SECONDS
        here = [member for member in self.members.values() if member.peer]
        self._seconds_empty = 0 if here else self._seconds_empty + 1
        deserted = self.clock.paused == "waiting" and not self.cut_off()[1]
        self._seconds_deserted = self._seconds_deserted + 1 if deserted else 0
        if self.exits_when_empty and self._seconds_empty >= DESERTED_SECONDS:
            log.info("Nobody has been here for ten minutes")
            self.stop()
        elif (
            self.saved.founder is None
            and self._seconds_deserted >= DESERTED_SECONDS
            and any(member.saved.role == "waiting" and member.ready for member in here)
        ):
            self._end(self._require_table(), "The players didn't come back, so the table is free.")

    def _wants_to_start(self) -> bool:
        players = [member for member in self.players if member.available]
        people = [member for member in players if member.peer]
        all_ready = all(member.ready for member in people)
        if len(players) < MIN_PLAYERS:
            return False
        hosted = self.saved.founder is not None
        if self.config.start_at and not (hosted and self.saved.matches_played):
            rested = not self._rest_seconds or (bool(people) and all_ready)
            return len(players) >= self.config.start_at and rested
        return bool(people) and all_ready and (not hosted or self.owner is not None)

    def _end(self, table: Table, why: str) -> None:
        self.announce(why)
        self.tables.try_run(table, table.end)

    def _other(self, owner: Member, member_id: int) -> Member:
        member = self.members.get(member_id)
        if member is None or member is owner:
            raise Refusal("no_such_member", "Choose somebody else at this table.")
        return member

    def _require_lobby(self) -> None:
        if self.table:
            raise Refusal("not_now", "That has to wait until this match is over.")

    def _require_table(self) -> Table:
        if self.table is None:
            raise Refusal("not_now", "No match is under way.")
        return self.table
