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
from unoflip_host.rooms.names import acceptable_name
from unoflip_host.rooms.pauses.holdups import Holdup
from unoflip_host.rooms.pauses.outage import RollCall
from unoflip_host.rooms.pauses.pause_requests import PauseRequests
from unoflip_host.rooms.policy import Hosted, single_table_policy
from unoflip_host.rooms.questions import Questions
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.single.desertion import Desertion
from unoflip_host.rooms.single.lobby import Lobby, require_lobby
from unoflip_host.rooms.single.owner_requests import OwnerRequests
from unoflip_host.rooms.single.seat_order import SeatOrder
from unoflip_host.table.notices import NOT_PERSONAL, Personal
from unoflip_host.table.table import Table
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS, PAIRS_NEED
from unoflip_net.text import listed
from unoflip_protocol.features import (
    COURSES,
    OWN_HINTS,
    PACING,
    RENAMING,
    SEATING,
    SSH,
    SUCCESSION,
    WEB,
)
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.standings import rows
from unoflip_protocol.messages.updates import Bye, Info, Role, RoomUpdate, Said, Standing

# A table may run for years, so its file keeps only the latest rounds and matches.
KEPT_ROUNDS = 500
KEPT_MATCHES = 10_000

log = logging.getLogger(__name__)


class SingleTable(Room):
    """A room in which everybody sits at, or watches, the same table."""

    kind = "table"
    capacity = MAX_PLAYERS

    def __init__(self, game: SavedGame, rng: Random, now: float, *, owned: bool = False) -> None:
        """Open a table. It is `owned` if a player's client started its host."""
        super().__init__(game, rng, now, partial(single_table_policy, owned=owned))
        context = self.context
        self._seat_order = SeatOrder(context, self.membership)
        self._lobby = Lobby(context, self.policy, self.membership, self.guests, self._seat_order)
        self._desertion = Desertion(
            context, self.members, self.policy, self.membership, self.seating
        )
        self._holdup = Holdup(context, self.policy, self.membership, self.seating, self.pausing)
        if owned:
            self._founders_seat()
        self._stretch_name = secrets.token_hex(8)  # part of the id of each round scored here
        self._questions = Questions(context, are_suspended=lambda: self.pausing.is_moving)
        self.succession = Succession(
            context=context,
            members=self.members,
            policy=self.policy,
            membership=self.membership,
            pausing=self.pausing,
            tables=self.tables,
            questions=self._questions,
            room=self,
            close=self.close,
        )
        self._pause_requests = PauseRequests(
            context, self.policy, self.membership, self.pausing, self._holdup, self._questions
        )
        self._owner_requests = OwnerRequests(
            context=context,
            members=self.members,
            policy=self.policy,
            membership=self.membership,
            seating=self.seating,
            seat_order=self._seat_order,
            pausing=self.pausing,
            holdup=self._holdup,
            tables=self.tables,
            controls=self,
        )
        self.features = (*self.features, PACING, RENAMING, SEATING, OWN_HINTS)
        if not self.config.solo:
            self.features = (*self.features, SUCCESSION, SSH, COURSES, WEB)

    @property
    def table(self) -> Table | None:
        """The match that is under way, or None in the lobby."""
        return self.tables.first()

    def founder_pass(self) -> dict[str, str]:
        """The founder's name, and a one-time code for their seat. Raises Refusal."""
        founder = self._founders_seat()
        return {"name": founder.name, "code": self.admission.new_code(founder)}

    def role_for_newcomer(self) -> Role:
        has_place = self._find_place()
        if not has_place and self._free_if_deserted():
            has_place = self._find_place()
        if not has_place:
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
        if self.saved.phase == "lobby":
            update.seats = [member.id for member in self._seat_order.seats]
        update.paused_for = self.pausing.for_player.id if self.pausing.for_player else None
        return update

    def add_person(self, name: str, hello: rq.Hello) -> Member:
        member = self.succession.claims.add_person(name, hello)
        if member.role == "waiting" and self.config.rules.partners:
            text = "This match is played in pairs, so you play from the next one."
            member.unheard.append(Said(None, text, prominent=True))
        return member

    def tell_changes(self) -> None:
        super().tell_changes()
        self.succession.standby.publish()

    def start(self) -> None:
        require_lobby(self.tables)
        if len(self._seat_order.seats) < MIN_PLAYERS:
            raise Refusal("too_few", "A match needs two players: wait for one, or add a bot.")
        if self.policy.completes_pairs:
            self._seat_order.complete_pairs()
        if not self.config.rules.can_seat(len(self._seat_order.seats)):
            raise Refusal("too_few", f"{PAIRS_NEED} Wait for more, or add a bot.")
        self._seat_order.keep()
        players = self._seat_order.seats
        self.saved.phase = "playing"
        self.guests.stop_waiting()
        self._lobby.note_match_begun()
        last_players = {standing.name for standing in self.saved.standings}
        if not any(member.name in last_players for member in players if not member.bot):
            self.membership.forget_wins()  # a new group of people starts its own count
        for member in self.membership.with_role("player"):
            if member in players:
                member.sit_down()
            else:
                member.stand_up()
            member.set_ready(False)
        log.info("A match begins: %s", ", ".join(member.called for member in players))
        deal = self.seat_table(players, number=1, watchers=self.membership.with_role("spectator"))
        deal()

    def end_match(self, table: Table, announcement: str, personal: Personal = NOT_PERSONAL) -> None:
        """End the match early, on the scores so far."""
        self.membership.announce(announcement, personal)
        self.tables.try_run(table, table.end)

    def advance(self) -> None:
        self.succession.advance()
        self._pause_requests.advance(self.table)
        if self.pausing.is_moving:
            return
        if table := self.table:
            self._advance_match(table)
        elif self.config.matches and self.saved.matches_played >= self.config.matches:
            self.close(Bye("finished", "The host has closed after its last match."))
        elif self._lobby.is_time_to_start():
            self.start()
        elif self._lobby.has_waited_too_long():
            self._start_without_the_unready()
        else:
            self._seat_order.keep_whole_pairs()

    def handle(self, member: Member, request: rq.Request) -> None:
        match request:
            case rq.Answer():
                self._questions.answer(member, request)
            case rq.MovingRequest():
                self.succession.handle(member, request)
            case rq.Rename():
                require_lobby(self.tables)
                self.pausing.refuse_while_moving()
                self.membership.rename(member, acceptable_name(request.name))
            case rq.AskToPause():
                self._pause_requests.ask(member)
                if self.pausing.for_player:
                    # The room's update says whose pause it is, so it must come before the table's.
                    self.broadcast.inform_now(self.members.values())
            case rq.Pause(paused=False) if member is self.pausing.for_player:
                self.pausing.end_players_pause()
            case rq.OwnerRequest():
                self._owner_requests.handle(member, request)
            case _:
                raise Refusal("not_now", "This game has only one table.")

    def stop(self) -> None:
        """Close the table. It is kept to resume only if something is left unfinished."""
        is_amid_a_series = self.config.matches and self.saved.matches_played
        if self.table or self.pausing.is_moving or is_amid_a_series:
            super().stop()
        else:
            self.close(Bye("finished", "The host has closed the table."))

    def standings(self) -> list[Standing]:
        return self.saved.standings

    def roll_call(self) -> RollCall:
        seats = self.table.seats if self.table else []
        players = [member for member in seats if not member.bot and member.role == "player"]
        needed = [member for member in players if self.policy.waits_for(member)]
        connected = [member for member in needed if member.peer]
        return RollCall(needed, connected + self._desertion.waiting_for_the_table())

    def before_deal(self, table: Table) -> None:
        """Remove those who were kicked, and deal in the latecomers who are ready."""
        self.context.changed = True  # the standby copies name the round and the dealer
        if self.config.rules.partners:
            return  # the seats make the pairs, so they stay as they are for the whole match
        kicked = [member for member in table.seats if member.role == "out"]
        for member in kicked:
            table.scoresheet.remove_seat(member)
            self.membership.remove(member)
        for member in self.membership.with_role("waiting"):
            if member.available and member.ready:
                member.sit_down()
                table.scoresheet.add_seat(member)
                self.seating.look_at(member, table)
                self.membership.announce(
                    f"{member.called} is dealt in.", {member: "You are dealt in."}
                )

    def count_round(self, table: Table) -> None:
        """Add the round to the game's course, by which two hosts of it are compared."""
        saved = self.saved
        saved.set_course(saved.course.with_round(self._stretch_name, attended=table.is_attended))
        saved.moved_to = None

    def round_over(self, table: Table) -> None:
        super().round_over(table)
        self.outbox.write(Delete(SavedRound, self.saved.rounds_scored - KEPT_ROUNDS))
        if names := [table.seats[seat].called for seat in table.move_log.round.state.winners]:
            log.info("Round %d goes to %s", table.saved.round, listed(names))

    def match_over(self, table: Table) -> None:
        """Save and report the result, and take everybody back to the lobby."""
        saved = self.saved
        standings = table.scoresheet.standings()
        self.outbox.report("match_over", **self.report_labels(table), standings=rows(standings))
        log.info("Match over: %s", table.scoresheet.summary())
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
        saved.phase = "lobby"
        saved.standings = standings
        self.pausing.end_pauses()
        self._lobby.note_match_over()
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
        table = self.table
        self._lobby.every_second(is_playing=table is not None)
        self._desertion.every_second(table)
        if table:
            has_news = self._holdup.every_second(table)
            if has_news:
                self.tables.try_run(table, table.refresh)
        if self._desertion.host_should_stop:
            log.info("Nobody has been here for ten minutes")
            self.stop()
        elif self._desertion.waiting_for_the_table():
            self._free_if_deserted()

    def _advance_match(self, table: Table) -> None:
        for member in self.members.values():
            if self.seating.table_of(member) is not table:
                self.seating.look_at(member, table)
                table.greet(member)
        is_awaited = self._desertion.is_next_deal_awaited()
        self.tables.try_run(table, partial(table.set_others_await_deal, is_awaited))
        has_people = any(not member.bot for member in table.seats)
        if has_people and self.policy.frees_a_deserted_table and not self.roll_call().needed:
            self.end_match(table, "Everybody has left, so the match is over.")

    def _start_without_the_unready(self) -> None:
        unready = [member for member in self.membership.with_role("player") if not member.ready]
        self.start()
        for member in unready:
            self.seating.hand_to_stand_in(member)

    def _find_place(self) -> bool:
        return self.membership.find_place(MAX_PLAYERS, "player", "waiting")

    def _free_if_deserted(self) -> bool:
        """End a match whose players are long gone, and return whether there was one."""
        table = self.table
        if table is None or not self._desertion.table_may_be_freed:
            return False
        self.end_match(table, "The players didn't come back, so the table is free.")
        return True

    def _founders_seat(self) -> Member:
        """The founder's member. If there is none, one is made, which takes their name later."""
        if not isinstance(self.policy, Hosted):
            raise Refusal("not_owner", "No player runs a headless table.")
        founder = self.policy.founder
        if founder is None or founder.role == "out":
            founder = self.membership.add("Host", self.role_for_newcomer())
            self.saved.founder = founder.id
        return founder
