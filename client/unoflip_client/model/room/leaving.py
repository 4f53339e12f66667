"""What quitting means just now, and the sentence that says how to get back."""

from typing import NamedTuple

from unoflip_client.model.situation import Situation
from unoflip_protocol.messages.requests import Close, Leave


class WayOut(NamedTuple):
    effect: str  # it completes "Quit, and ..."
    closes_host: bool = False


def can_close_host(situation: Situation) -> bool:
    return situation.is_owner and situation.status == "connected"


def ways_out(situation: Situation) -> list[WayOut]:
    """The first is taken when nobody can be asked, so it never closes another player's host."""
    room, me, under_way = situation.room, situation.me, situation.match_is_under_way
    if can_close_host(situation):
        close = WayOut("close the table" + ", with the game saved" * under_way, True)
        if situation.has_company:
            return [WayOut("let the others play on"), close]
        return [close] if situation.started_host else [WayOut("keep the table open"), close]
    if situation.cut_off:
        later = situation.started_host and room is not None
        return [WayOut("resume the saved game later" if later else "stop waiting for the host")]
    if room and me and me.role == "player":
        if room.kind == "tournament":
            return [WayOut("withdraw from the tournament")]
        if under_way and situation.has_company:
            return [WayOut("let a stand-in play until you join again")]
    return [WayOut("leave the game")]


def farewell(situation: Situation, *, close_host: bool) -> tuple[Close | Leave, str]:
    """What to tell the host, and then the player."""
    close_host = close_host and can_close_host(situation)
    return Close() if close_host else Leave(), _closing_words(situation, close_host)


def seat_is_void(situation: Situation) -> bool:
    """After leaving. A host keeps the places of those who were dealt in, and its founder's."""
    room, me = situation.room, situation.me
    if room is None or me is None or situation.is_owner:
        return False
    return me.role == "waiting" or (room.phase == "lobby" and not situation.match_is_under_way)


def _closing_words(situation: Situation, close_host: bool) -> str:
    under_way, me = situation.match_is_under_way, situation.me
    cut_off = situation.cut_off
    lost_own = situation.started_host and cut_off and situation.room is not None
    if (under_way and (close_host or situation.is_solo)) or lost_own:
        where = "" if situation.started_host else " on the hosting laptop"
        return f"The game is saved. Continue{where} with `{situation.resume_command}`."
    if close_host:
        return "The table is closed."
    # A headless table ends its match when the last person goes.
    goes_on = situation.is_owner or situation.has_company or cut_off
    if under_way and goes_on and me and me.role == "player":
        return "You left the game: join it again to take your seat back."
    return "You left the game."
