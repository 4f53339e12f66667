"""A room with one table: a lobby, a match, and the lobby again."""

import logging
import secrets
from collections.abc import Iterable
from functools import partial
from random import Random

from unoflip_host.model.members import Member
from unoflip_host.model.outbox import Delete, Put
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Result, SavedGame, SavedRound
from unoflip_host.rooms.moving.inheritance import carry_on
from unoflip_host.rooms.moving.succession import Succession
from unoflip_host.rooms.pauses.holdups import LobbyHoldup, MatchHoldup
from unoflip_host.rooms.pauses.pause_requests import PauseRequests
from unoflip_host.rooms.policy import Hosted
from unoflip_host.rooms.questions import Questions
from unoflip_host.rooms.room import Room
from unoflip_host.table.table import SCORES_SECONDS, Table
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from unoflip_protocol.features import COURSES, PACING, SSH, SUCCESSION
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.standings import in_a_line, rows
from unoflip_protocol.messages.updates import Bye, Info, Role, RoomUpdate, Standing

DESERTED_SECONDS = 600
# A table may run for years, so its file keeps only the latest.
KEPT_ROUNDS, KEPT_MATCHES = 500, 10_000

log = logging.getLogger(__name__)


class SingleTable(Room):
    kind = "table"
    capacity = MAX_PLAYERS

    def __init__(self, game: SavedGame, rng: Random, now: float, *, owned: bool = False) -> None:
        super().__init__(game, rng, now, owned=owned)
        self._seconds_empty = self._seconds_deserted = self._seconds_on_scores = 0
        self._rest_seconds = 0  # before a match starts by itself, unless all are ready
        self._lobby_holdup = LobbyHoldup(self.context, self.membership)
        self._holdup = MatchHoldup(
            self.context, self.policy, self.membership, self.seating, self.pausing
        )
        if owned:
            self._founder()
        self._stretch_name = secrets.token_hex(8)  # in the id of each round that is scored here
        self._questions = Questions(self.context, lambda: self.pausing.is_moving)
        self.succession = Succession(
            context=self.context,
            members=self.members,
            policy=self.policy,
            membership=self.membership,
            pausing=self.pausing,
            tables=self.tables,
            questions=self._questions,
            door=self,
            close=self.close,
        )
        self._pauses = PauseRequests(
            self.context, self.policy, self.membership, self.pausing, self._holdup, self._questions
        )
        self.features = (*self.features, PACING)
        if not self.config.solo:
            self.features = (*self.features, SUCCESSION, SSH, COURSES)

    @property
    def table(self) -> Table | None:
        return next(iter(self.tables), None)

    def founder_pass(self) -> dict[str, str]:
        """The founder's name, and a one-time code for their seat. Raises Refusal."""
        founder = self._founder()
        return {"name": founder.name, "code": self.admission.new_code(founder)}

    def role_for_newcomer(self) -> Role:
        find_place = partial(self.membership.find_place, MAX_PLAYERS, "player", "waiting")
        if not (find_place() or (self._free_if_deserted() and find_place())):
            raise Refusal("full", f"The table is full ({MAX_PLAYERS} players): try `join --watch`.")
        return "player" if self.saved.phase == "lobby" else "waiting"

    def begin(self) -> None:
        carry_on(self.context, self.members, self.tables)
        super().begin()

    def info(self) -> Info:
        return self.succession.add_to_info(super().info())

    def update(self) -> RoomUpdate:
        update = self.succession.add_to_update(super().update())
        update.proposals = self._questions.proposals
        update.hints = self.config.hints
        update.paused_for = self.pausing.for_player.id if self.pausing.for_player else None
        return update

    def add_person(self, name: str, hello: rq.Hello) -> Member:
        return self.succession.claims.add_person(name, hello)

    def tell_changes(self) -> None:
        super().tell_changes()
        self.succession.standby.publish()

    def start(self) -> None:
        self._require_lobby()
        players = [
            member for member in self.membership.with_role("player") if not member.saved.left
        ]
        if len(players) < MIN_PLAYERS:
            raise Refusal("too_few", "A match needs two players: wait for one, or add a bot.")
        self.saved.phase = "playing"
        self.guests.stop_waiting()
        self._lobby_holdup.reset()
        last = {standing.name for standing in self.saved.standings}
        if not any(member.name in last for member in players if not member.bot):
            self.membership.forget_wins()  # it is another party's evening
        for member in self.membership.with_role("player"):
            member.sit_down() if member in players else member.stand_up()
            member.set_ready(False)
        log.info("A match begins: %s", ", ".join(member.called for member in players))
        self.start_table(players, number=1, watchers=self.membership.with_role("spectator"))

    def advance(self) -> None:
        self.succession.advance()
        self._pauses.advance(self.table)
        if self.pausing.is_moving:
            return
        if table := self.table:
            for member in self.members.values():
                if self.seating.table_of(member) is not table:
                    self.seating.look_at(member, table)
                    table.greet(member)
            self.tables.try_run(table, partial(table.note_queue, self._is_awaited()))
            people = [member for member in table.seats if not member.bot]
            if people and self.policy.frees_a_deserted_table and not self.cut_off()[0]:
                self._end(table, "Everybody has left, so the match is over.")
        elif self.config.matches and self.saved.matches_played >= self.config.matches:
            self.close(Bye("finished", "The host has closed after its last match."))
        elif self._wants_to_start():
            self.start()
        elif self._lobby_holdup.overdue and self._somebody_waits():
            unready = [member for member in self.membership.with_role("player") if not member.ready]
            self.start()
            for member in unready:
                self.seating.hand_to_stand_in(member)

    def handle(self, member: Member, request: rq.Request) -> None:
        match request:
            case rq.Answer():
                self._questions.answer(member, request)
            case rq.MovingRequest():
                self.succession.handle(member, request)
            case rq.AskToPause():
                self._pauses.ask(member)
                if self.pausing.for_player:  # this says whose pause the table's update is about
                    self.broadcast.inform_now(self.members.values())
            case rq.Pause(paused=False) if member is self.pausing.for_player:
                self.pausing.grant(None)
            case rq.OwnerRequest():
                self._obey_owner(member, request)
            case _:
                raise Refusal("not_now", "This game has only one table.")

    def _obey_owner(self, member: Member, request: rq.OwnerRequest) -> None:
        self.pausing.refuse_while_moving()
        go_on = isinstance(request, rq.Pause) and not request.paused
        if go_on and (table := self.table) and self._holdup.can_end(member, table):
            self._holdup.end(member, table)
            return
        if member is not self.policy.owner:
            raise Refusal("not_owner", "Only whoever runs the table can do that.")
        match request:
            case rq.Start():
                self.start()
            case rq.AddBot():
                self.membership.add_bot(request.level, self.role_for_newcomer())
            case rq.Kick():
                other = self._other(member, request.member)
                if self.policy.is_founder(other):
                    raise Refusal("not_owner", f"{other.called} started this table, and stays.")
                self.membership.kick(other)
            case rq.SetRules():
                self._require_lobby()
                self.config.rules = request.applied_to(self.config.rules)
                for other in self.members.values():
                    other.set_ready(False)  # they agreed to other rules
                self.context.save()
            case rq.Pause():
                self._holdup.check_pause(self._require_table())
                self.pausing.order(paused=request.paused)
            case rq.Adjust():
                self._adjust(request)
            case rq.StandIn():
                other = self._other(member, request.member)
                if other not in self._require_table().seats:
                    raise Refusal("no_seat", f"{other.called} has no seat in this round.")
                if other.automatic:
                    raise Refusal("not_now", f"A bot is playing for {other.called} already.")
                self.seating.hand_to_stand_in(other)
            case rq.EndMatch():
                self._end(self._require_table(), f"{member.called} ended the match.")
            case rq.Ssh():
                if self.config.solo or not self.policy.is_founder(member):
                    raise Refusal("not_owner", "Only the player who hosts a table can do that.")
                self.config.ssh = request.on
                self.context.save()
            case rq.Close():
                self.stop()

    def stop(self) -> None:
        has_matches_left = self.config.matches and self.saved.matches_played
        if self.table or self.pausing.is_moving or has_matches_left:
            super().stop()
        else:
            self.close(Bye("finished", "The host has closed the table."))

    def standings(self) -> list[Standing]:
        return self.saved.standings

    def cut_off(self) -> tuple[list[Member], list[Member]]:
        seats = self.table.seats if self.table else []
        players = [member for member in seats if not member.bot and member.role == "player"]
        people = [member for member in players if self.policy.waits_for(member)]
        return people, [member for member in people if member.peer] + self._claimants()

    def before_deal(self, table: Table) -> None:
        self.context.changed = True  # the standby copies name the round and the dealer
        for member in [member for member in table.seats if member.role == "out"]:
            table.scoresheet.remove_seat(member)
            self.membership.remove(member)
        for member in self.membership.with_role("waiting"):
            if member.available and member.ready:
                member.sit_down()
                table.scoresheet.add_seat(member)
                self.seating.look_at(member, table)
                self.membership.announce(f"{member.called} is dealt in.")

    def count_round(self, table: Table) -> None:
        saved = self.saved
        saved.set_course(saved.course.with_round(self._stretch_name, attended=table.is_attended))
        saved.moved_to = None

    def round_over(self, table: Table) -> None:
        super().round_over(table)
        self.outbox.write(Delete(SavedRound, self.saved.rounds_scored - KEPT_ROUNDS))
        if (winner := table.move_log.round.state.winner) is not None:
            log.info("Round %d goes to %s", table.saved.round, table.seats[winner].called)

    def match_over(self, table: Table) -> None:
        saved, standings = self.saved, table.scoresheet.standings()
        self.outbox.report("match_over", **self.whereabouts(table), standings=rows(standings))
        log.info("Match over: %s", in_a_line(standings, table.saved.match.scoring))
        super().match_over(table)
        rounds = table.saved.match.rounds_played
        result = Result(
            id=table.saved.id,
            stage=saved.matches_played,
            number=1,
            rounds=rounds,
            placings=standings,
        )
        self.outbox.write(Put(result), Delete(Result, result.id - KEPT_MATCHES))
        saved.phase, saved.standings = "lobby", standings
        self.pausing.end_pauses()
        self._rest_seconds = SCORES_SECONDS if self.config.pace else 0
        for member in list(self.members.values()):
            member.set_ready(False)
            if member.role == "out" or self.membership.has_lost_place(member):
                self.membership.remove(member)
            elif member.role == "waiting":
                member.sit_down()

    def chat_circle(self, member: Member) -> Iterable[Member]:
        return self.members.values()

    def update_audience(self) -> Iterable[Member]:
        return self.members.values()

    def every_second(self) -> None:
        self.succession.every_second()
        if self.pausing.is_moving:
            return
        super().every_second()
        if self._rest_seconds:
            self._rest_seconds -= 1
            self.context.changed |= not self._rest_seconds
        here = [member for member in self.members.values() if member.peer]
        self._seconds_empty = 0 if here else self._seconds_empty + 1
        seated_here = any(self.seating.playing_at(member) for member in here)
        deserted = self.clock.paused == "waiting" and not seated_here
        self._seconds_deserted = self._seconds_deserted + 1 if deserted else 0
        on_scores = self.table is not None and self.table.saved.state == "round_over"
        self._seconds_on_scores = self._seconds_on_scores + 1 if on_scores else 0
        self.context.changed |= self._seconds_on_scores == DESERTED_SECONDS
        if table := self.table:
            if self._holdup.every_second(table):
                self.tables.try_run(table, table.refresh)
        elif self._somebody_waits():
            self._lobby_holdup.count_second()
        else:
            self._lobby_holdup.reset()
        if self.policy.exits_when_empty and self._seconds_empty >= DESERTED_SECONDS:
            log.info("Nobody has been here for ten minutes")
            self.stop()
        elif self._claimants():
            self._free_if_deserted()

    def _adjust(self, request: rq.Adjust) -> None:
        config = self.config
        if request.hints not in (None, config.hints):
            config.hints = not config.hints
            self.membership.announce(f"Hints are {'on' if config.hints else 'off'} for everybody.")
        config.pace = config.pace if request.pace is None else request.pace
        self.context.save()
        for table in self.tables:
            self.tables.try_run(table, table.refresh)

    def _is_awaited(self) -> bool:
        """The next deal, by a latecomer; or at a table that others may need, for long enough."""
        overdue = self.policy.frees_a_deserted_table and self._seconds_on_scores >= DESERTED_SECONDS
        return overdue or any(m.peer and m.ready for m in self.membership.with_role("waiting"))

    def _claimants(self) -> list[Member]:
        """The latecomers for whose sake a table goes on without its players."""
        waiting = self.membership.with_role("waiting") if self.policy.frees_a_deserted_table else []
        return [member for member in waiting if member.peer and member.ready]

    def _free_if_deserted(self) -> bool:
        table = self.table if self.policy.frees_a_deserted_table else None
        if table is None or self._seconds_deserted < DESERTED_SECONDS:
            return False
        self._end(table, "The players didn't come back, so the table is free.")
        return True

    @property
    def _seats_to_fill(self) -> int:
        """For a match to start by itself, or 0 if it starts when its players are ready."""
        return (self.config.start_at or 0) if self.policy.starts_when_full else 0

    def _people_to_start_with(self) -> list[Member] | None:
        """Those who are connected, or None if players are too few or guests are awaited."""
        players = [member for member in self.membership.with_role("player") if member.available]
        if len(players) < max(MIN_PLAYERS, self._seats_to_fill) or self.guests.awaited:
            return None
        return [member for member in players if member.peer]

    def _wants_to_start(self) -> bool:
        if (people := self._people_to_start_with()) is None:
            return False
        all_ready = bool(people) and all(member.ready for member in people)
        if self._seats_to_fill:
            return all_ready or not self._rest_seconds
        return all_ready and self.policy.starts_when_ready

    def _somebody_waits(self) -> bool:
        """For the others to get ready, in a lobby where nobody else can start the match."""
        if self.policy.waits_for_the_unready or self._seats_to_fill:
            return False
        return any(member.ready for member in self._people_to_start_with() or [])

    def _founder(self) -> Member:
        """Their seat is made if there is none, and takes their name when they come."""
        if not isinstance(self.policy, Hosted):
            raise Refusal("not_owner", "No player runs a headless table.")
        founder = self.policy.founder
        if founder is None or founder.role == "out":
            founder = self.membership.add("Host", self.role_for_newcomer())
            self.saved.founder = founder.id
        return founder

    def _end(self, table: Table, why: str) -> None:
        self.membership.announce(why)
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
