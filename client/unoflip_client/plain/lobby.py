"""The next match in lines: how long it will be, and who sits where."""

from unoflip_client.model.lobby import match_length, seating
from unoflip_client.model.situation import Situation
from unoflip_protocol.messages.updates import RoomUpdate


def length_lines(situation: Situation) -> list[str]:
    """How long the match is likely to be, if that needs saying, and any offer of a longer one."""
    assert situation.room is not None
    text = match_length.length_text(situation.room)
    if match_length.longer_match(situation):
        return [text, match_length.OFFER.plain]
    return [text] if text else []


def seating_lines(situation: Situation) -> list[str]:
    room = situation.room
    assert room is not None
    lines = [seating.seats_text(room)]
    shortage = seating.shortage(room)
    if shortage and situation.is_owner:
        lines.append(f"{shortage} Type bot to add a bot.")
    elif shortage:
        lines.append(shortage)
    return lines


def has_new_seating(before: RoomUpdate, room: RoomUpdate) -> bool:
    """Whether the seats are worth saying again. Without partners, a mere arrival isn't."""
    if before.phase != "lobby":  # a match has ended, and its result must be heard last
        return bool(seating.shortage(room))
    if room.rules.partners:
        return room.seats != before.seats or not before.rules.partners
    return room.seats != before.seats and sorted(room.seats) == sorted(before.seats)
