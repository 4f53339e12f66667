"""What a table tells each member: their own view, and nothing more."""

from collections.abc import Collection, Iterable

from msgspec import structs

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.schema import SavedTable
from unoflip_host.table.move_log import MoveLog
from unoflip_host.table.notices import NOT_PERSONAL, Notice, Personal
from unoflip_host.table.older_clients import view_for
from unoflip_net.engine.events import Event, visible_to
from unoflip_protocol.limits import MAX_UPDATE_BYTES, MAX_UPDATE_ITEMS
from unoflip_protocol.messages.updates import Player, RoundRecord, Said, Standing, TableUpdate
from unoflip_protocol.wire.framing import encode

# An update with events adds this many messages to its receiver's allowance, so that a fast bot
# isn't cut off. It answers with a move, or with Ready and Back.
MESSAGES_EARNED = 2


class Audience:
    """The members who are looking at one table, seated or not, and what they are sent."""

    def __init__(self, context: Context, saved: SavedTable, seats: list[Member]) -> None:
        self.members: dict[Member, None] = {}  # a set that keeps its order
        self._outbox = context.outbox
        self._clock = context.clock
        self._room = context.saved
        self._saved = saved
        self._seats = seats
        # The prompt at which the table is held up, and whether it was paused then.
        self._held_up: tuple[int, bool] | None = None

    def is_held_up(self, prompt: int) -> bool:
        """Whether the table has waited at this prompt for so long that anybody may end the wait."""
        return self._held_up == (prompt, bool(self._clock.paused))

    def mark_held_up(self, prompt: int, held_up: bool) -> bool:
        """Note whether the table is held up, and return whether that has changed."""
        news = held_up != self.is_held_up(prompt)
        self._held_up = (prompt, bool(self._clock.paused)) if held_up else None
        return news

    def say(self, text: str, personal: Personal = NOT_PERSONAL) -> None:
        notice = Notice(text, personal)
        for member in self.members:
            self._outbox.send(member.peer, notice.said_to(member))

    def explain_pairs(self, text: str) -> None:
        """Tell something about the pairs to those whose clients can't show any."""
        for member in self.members:
            if member.peer and "partners" not in member.peer.features:
                self._outbox.send(member.peer, Said(None, text, prominent=True))

    def publish(
        self,
        members: Iterable[Member],
        move_log: MoveLog,
        events: list[Event],
        deadline: float | None,
        standings: list[Standing],
    ) -> None:
        """Send each of these members the table as their seat sees it."""
        saved = self._saved
        seats = self._seats
        clock = self._clock
        players = self._players()
        seconds_left = None if deadline is None else clock.until(deadline)
        stage_left = None if saved.ends_at is None else clock.until(saved.ends_at)
        catch_in = clock.until(move_log.allowed_from("catch"))
        updates: dict[int | None, TableUpdate] = {}  # by seat; all spectators share one
        for member in members:
            if (peer := member.peer) is None:
                continue
            seat = seats.index(member) if member in seats else None
            if seat not in updates:
                updates[seat] = TableUpdate(
                    table=saved.id,
                    round=saved.round,
                    prompt=move_log.prompt,
                    state=saved.state,
                    players=players,
                    view=view_for(peer, move_log.round.view(seat)),
                    events=visible_to(events, seat),
                    paused=clock.paused,
                    seconds_left=seconds_left,
                    stage_left=stage_left,
                    catch_in=catch_in,
                    standings=standings,
                    held_up=self.is_held_up(move_log.prompt),
                    moves=len(move_log.moves),
                    sheet=saved.sheet if standings else [],
                    highlights=saved.highlights if standings else [],
                )
            update = updates[seat]
            if peer.missed_from:  # it has just reconnected
                missed, earlier = move_log.since(peer.missed_from, seat)
                update = structs.replace(update, missed=missed, missed_before=earlier)
                peer.missed_from = None
            self._outbox.send(peer, update)
            if events:
                peer.allowance.add(MESSAGES_EARNED)

    def send_record(self, members: Collection[Member], move_log: MoveLog) -> None:
        """Send a finished round's record to those of the members who played it.

        A record that is too long for one frame is not sent, nor one that a client couldn't read.
        """
        assert move_log.round.over
        rules = self._saved.match.rules
        seats = [
            seat
            for seat, member in enumerate(self._seats)
            if member in members and member.peer and not member.peer.unknown_options(rules)
        ]
        if not seats:
            return
        record = move_log.record([member.name for member in self._seats])
        course = self._room.course if self._room.stretches else None
        table = self._saved
        messages = [RoundRecord(table.id, table.round, seat, record, course) for seat in seats]
        if len(record.actions) <= MAX_UPDATE_ITEMS and len(encode(messages[0])) <= MAX_UPDATE_BYTES:
            for message in messages:
                self._outbox.send(self._seats[message.seat].peer, message)

    def _players(self) -> list[Player]:
        saved = self._saved
        gains = saved.match.gains if saved.state != "playing" else []
        between_rounds = saved.state == "round_over"
        return [
            Player(
                member.id,
                member.name,
                saved.match.scores[seat],
                member.presence,
                gains[seat] if gains else 0,
                ready=between_rounds and (member.ready or member.automatic),
                wins=member.saved.wins,
                hints=member.saved.hints,
            )
            for seat, member in enumerate(self._seats)
        ]
