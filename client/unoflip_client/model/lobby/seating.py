"""The order of the seats for the next match, the pairs that it makes, and changing it."""

from unoflip_client.model.situation import Situation
from unoflip_net.engine.rules import PAIRS_NEED
from unoflip_net.errors import UnoflipError
from unoflip_net.text import in_sentence
from unoflip_protocol.features import SEATING
from unoflip_protocol.messages.pairs import lobby_pairs, team_name
from unoflip_protocol.messages.requests import Arrange
from unoflip_protocol.messages.updates import MemberView, RoomUpdate


def seats(room: RoomUpdate) -> list[MemberView]:
    """Who would be dealt in, clockwise. An older host seats the players as they came."""
    players = {member.id: member for member in room.members if member.role == "player"}
    return [players[member] for member in room.seats or players if member in players]


def pairs(room: RoomUpdate) -> list[list[MemberView]]:
    """The pairs, of which the last may lack a partner. There are none before a third player."""
    seated = seats(room)
    if not room.rules.partners or room.phase != "lobby" or len(seated) < 3:
        return []
    return lobby_pairs(seated)


def teams(room: RoomUpdate) -> list[list[MemberView]]:
    """The pairs, or else each player alone."""
    return pairs(room) or [[member] for member in seats(room)]


def partner_of(room: RoomUpdate, member: MemberView) -> MemberView | None:
    pair = next((pair for pair in pairs(room) if member in pair), [])
    return next((other for other in pair if other != member), None)


def seats_text(room: RoomUpdate) -> str:
    """The order of the seats and any pairs, in sentences."""
    names = ", ".join(in_sentence(member.name) for member in seats(room))
    return f"The seats, clockwise: {names}. {pairs_text(room)}".rstrip()


def pairs_text(room: RoomUpdate) -> str:
    sentences = []
    if whole := [team_name(pair) for pair in pairs(room) if len(pair) == 2]:
        sentences.append(f"The pairs: {', '.join(whole)}.")
    sentences += [
        f"{team_name(pair)} has no partner yet." for pair in pairs(room) if len(pair) == 1
    ]
    return " ".join(sentences)


def shortage(room: RoomUpdate) -> str:
    """Why these players can't play in pairs. It is empty if they can, or don't have to."""
    return PAIRS_NEED if room.rules.partners and not room.rules.can_seat(len(seats(room))) else ""


def can_arrange(situation: Situation) -> bool:
    in_lobby = situation.room is not None and situation.room.phase == "lobby"
    return in_lobby and situation.is_owner and SEATING in situation.host_features


def swapped(room: RoomUpdate, one: MemberView, other: MemberView) -> Arrange:
    """The request by which two players change seats."""
    exchange = {one.id: other.id, other.id: one.id}
    return Arrange(tuple(exchange.get(member.id, member.id) for member in seats(room)))


def paired(room: RoomUpdate, one: MemberView, other: MemberView) -> Arrange:
    """The request that seats two different players opposite each other. Raises UnoflipError."""
    if partner := partner_of(room, one):
        return swapped(room, partner, other)
    if partner := partner_of(room, other):
        return swapped(room, partner, one)
    raise UnoflipError("There are pairs only with the rule partners, and three or more players.")
