"""Checks on what a host sends. A client trusts no host, so it cleans text and checks tables."""

import re
from itertools import chain, pairwise

from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import COLORS, DECK_SIZE
from unoflip_net.engine.rules import MAX_PLAYERS
from unoflip_net.engine.view import View
from unoflip_net.text import MAX_TITLE, clean, shown_name
from unoflip_protocol.limits import MAX_ADDRESSES, MAX_SENTENCE
from unoflip_protocol.messages import updates as up
from unoflip_protocol.messages.outlines import Outline
from unoflip_protocol.wire.framing import ProtocolError

MAX_EVENTS = 256
# The first release begins notices with a bare name, which may pass for chat or an announcement.
_NOT_A_NOTICE = re.compile(r"<|organi[sz]er", re.IGNORECASE)


def vet(message: up.HostMessage) -> None:
    """Clean a message's text in place. Raises ProtocolError if it contradicts itself."""
    match message:
        case up.TableUpdate():
            _check_table(message)
            for player in message.players:
                player.name = shown_name(player.name)
            _clean_standings(message.standings)
        case up.RoomUpdate():
            _vet_room(message)
        case up.Standby():
            message.title = _line(message.title, MAX_TITLE)
            _clean_outline(message.outline)
            _require(len(message.hosts) > 0 and len(message.laptops) > 0)
            _require(len(message.laptops[0].addresses) > 0)
        case up.Info():
            message.title = _line(message.title, MAX_TITLE)
        case up.Welcome():
            message.name = shown_name(message.name)
        case up.Bye():
            message.message = _line(message.message)
            message.command = _line(message.command)
            message.page = _line(message.page)
            if message.suggestion:
                message.suggestion = shown_name(message.suggestion)
            message.names = list(map(shown_name, message.names))
            _require(message.to is None or bool(message.to.addresses))
        case up.Reply():
            message.message = _line(message.message)
        case up.Said():
            if message.name is not None:
                message.name = shown_name(message.name)
            message.text = _line(message.text)
            is_notice = not message.name and not message.announcement
            if is_notice and _NOT_A_NOTICE.match(message.text):
                message.text = f"({message.text})"
        case up.RoundRecord():
            message.record.players = [shown_name(name) for name in message.record.players]
            _require(message.seat < len(message.record.players))


def _line(text: str, longest: int = MAX_SENTENCE) -> str:
    return clean(text[:longest])


def _require(holds: bool) -> None:
    if not holds:
        raise ProtocolError("a message contradicts itself")


def _clean_standings(standings: list[up.Standing]) -> None:
    for standing in standings:
        standing.name = shown_name(standing.name)


def _clean_outline(outline: Outline | None) -> None:
    if outline is None:
        return
    if outline.host is not None:
        outline.host = shown_name(outline.host)
    outline.scores = [(shown_name(name), score) for name, score in outline.scores]
    if outline.people is not None:
        outline.people = [shown_name(name) for name in outline.people]


def _vet_room(room: up.RoomUpdate) -> None:
    room.title = _line(room.title, MAX_TITLE)
    room.addresses = [_line(address, MAX_TITLE) for address in room.addresses[:MAX_ADDRESSES]]
    for member in room.members:
        member.name = shown_name(member.name)
        if member.bot:
            member.bot = shown_name(member.bot)
    _clean_standings(room.standings)
    for proposal in room.proposals:
        _clean_outline(proposal.here)
        _clean_outline(proposal.there)
    known = {member.id for member in room.members}
    _require(room.owner is None or room.owner in known)
    _require(known.issuperset(room.seats) and len(room.seats) <= MAX_PLAYERS)
    _require((room.progress is not None) == (room.kind == "tournament"))
    if room.progress:
        _vet_progress(room.progress, known)


def _vet_progress(progress: up.Progress, known_members: set[int]) -> None:
    progress.headline = _line(progress.headline)
    progress.expected = list(map(shown_name, progress.expected))
    for tie_break in progress.tie_breaks:
        tie_break.by = shown_name(tie_break.by)
    # In a bracket, nobody sits twice in one stage, and the stages come in order with no gap.
    seats = [(table.stage, member) for table in progress.bracket for member in table.members]
    _require(len(set(seats)) == len(seats))
    for table, following in pairwise(progress.bracket):
        _require(following.stage - table.stage in (0, 1))
    for table in progress.tables + progress.bracket:
        _require(bool(table.members))
        _require(len(table.members) == len(table.scores) == len(table.cards) <= MAX_PLAYERS)
        _require(known_members.issuperset(table.members + table.advancing))


def _check_table(update: up.TableUpdate) -> None:
    view = update.view
    _require(len(view.seats) == len(update.players) and view.rules.can_seat(len(view.seats)))
    _check_events_and_seats(update)
    for seat in view.seats:
        _require(len(seat.backs) <= seat.count and len(seat.faces) <= seat.count)
    _require((update.state == "playing") == (view.phase != "over"))
    _require(bool(update.standings) == (update.state == "match_over"))
    _require((view.penalty is not None) == (view.phase == "answer"))
    _require(view.color in COLORS[view.side] or view.phase in ("color", "over"))
    for line in update.sheet:
        _require(len(line.members) == len(line.gains) == len(line.totals))
        _require(view.rules.can_seat(len(line.members)))
    _check_hand(view)


def _check_events_and_seats(update: up.TableUpdate) -> None:
    """Require that the events are of a possible size, and that every seat mentioned exists."""
    view = update.view
    events_by_move = [update.events, *(move.events for move in update.missed)]
    _require(all(len(events) <= MAX_EVENTS for events in events_by_move))
    seats = [view.seat, view.turn, view.dealer, view.exposed, view.winner]
    for event in chain(*events_by_move):
        seats += (getattr(event, "seat", None), getattr(event, "other", None))
        _require(len(getattr(event, "faces", ())) <= DECK_SIZE)
    if view.penalty:
        seats.append(view.penalty.seat)
    seats += [action.target for action in view.actions]
    size = len(view.seats)
    _require(all(seat is None or seat < size for seat in seats))


def _check_hand(view: View) -> None:
    ids = {card.id for card in view.hand}
    count = 0 if view.seat is None else view.seats[view.seat].count
    _require(len(ids) == len(view.hand) == count)
    if view.my_turn and view.phase == "drawn":
        _require(view.drawn in ids)
    else:
        _require(view.drawn is None)
    _require(all(_is_possible(view, action, ids) for action in view.actions))
    if view.my_turn:  # there must be a way to get on with the turn
        _require(any(action.do not in ("uno", "catch") for action in view.actions))


def _is_possible(view: View, action: Action, ids: set[int]) -> bool:
    if view.seat is None or view.phase == "over":
        return False
    match action.do:
        case "play":
            return action.card in ids
        case "uno" | "catch":
            return view.exposed is not None
        case "accept" | "challenge":
            return view.my_turn and view.phase == "answer"
        case "color":
            return view.my_turn and view.phase == "color" and action.color is not None
    return view.my_turn and view.phase in ("turn", "drawn")
