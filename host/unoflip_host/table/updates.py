"""What a table tells each member: their own view, and nothing more."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from unoflip_host.model.members import Member
from unoflip_net.engine.events import Event, visible_to
from unoflip_net.records import record_of
from unoflip_protocol.framing import encode
from unoflip_protocol.limits import MAX_UPDATE_BYTES, MAX_UPDATE_ITEMS
from unoflip_protocol.updates import Player, RoundRecord, TableUpdate

if TYPE_CHECKING:
    from unoflip_host.table.table import Table

# A bot at wire speed answers an update with a move, or with Ready and Back.
MESSAGES_EARNED = 2


def publish(table: "Table", members: list[Member], events: list[Event]) -> None:
    saved, move_log, clock = table.saved, table.move_log, table.venue.clock
    gains = saved.match.gains if saved.state != "playing" else []
    between_rounds = saved.state == "round_over"
    players = [
        Player(
            member.id,
            member.name,
            saved.match.scores[seat],
            member.presence,
            gains[seat] if gains else 0,
            between_rounds and (member.ready or member.automatic),
        )
        for seat, member in enumerate(table.seats)
    ]
    deadline = table.deadline()
    seconds_left = None if deadline is None else clock.until(deadline)
    stage_left = None if saved.ends_at is None else clock.until(saved.ends_at)
    catch_in = clock.until(move_log.allowed_from("catch"))
    standings = table.standings() if table.over else []
    updates: dict[int | None, TableUpdate] = {}
    for member in members:
        if member.peer is None:
            continue
        seat = table.seats.index(member) if member in table.seats else None
        if seat not in updates:
            updates[seat] = TableUpdate(
                saved.id,
                saved.round,
                move_log.prompt,
                saved.state,
                players,
                move_log.round.view(seat),
                visible_to(events, seat),
                clock.paused,
                seconds_left,
                stage_left,
                catch_in,
                standings,
            )
        table.venue.outbox.send(member.peer, updates[seat])
        if events:
            member.peer.allowance.grant(MESSAGES_EARNED)


def record_for(table: "Table", members: list[Member]) -> Iterator[tuple[Member, RoundRecord]]:
    """The finished round's record, for those of the members who played it, if it fits a frame."""
    assert table.move_log.round.over
    seats = [seat for seat, member in enumerate(table.seats) if member in members and member.peer]
    if not seats:
        return
    record = record_of(table.move_log.round, [member.name for member in table.seats])
    messages = [RoundRecord(table.saved.id, table.saved.round, seat, record) for seat in seats]
    if len(record.actions) <= MAX_UPDATE_ITEMS and len(encode(messages[0])) <= MAX_UPDATE_BYTES:
        for message in messages:
            yield table.seats[message.seat], message
