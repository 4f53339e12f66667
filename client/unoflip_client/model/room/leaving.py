"""What quitting means just now, and the sentence that says how to get back."""

from typing import NamedTuple

from unoflip_client.model.situation import Situation
from unoflip_protocol.messages.requests import Close, Leave


class WayOut(NamedTuple):
    answer: str  # in the full screen's menu, to the question "Quit?"
    question: str  # in plain mode, when this is the only way out
    choice: str = ""  # in plain mode, when there is another
    closes_host: bool = False


CLOSE = WayOut(
    "Yes, and close the table",
    "Quit, and close the table?",
    "Type close to close the table.",
    closes_host=True,
)
CLOSE_AND_SAVE = WayOut(
    "Yes, and close the table, with the game saved",
    "Quit, and close the table, with the game saved?",
    "Type close to close the table, with the game saved.",
    closes_host=True,
)
LET_OTHERS_PLAY = WayOut(
    "Yes, and let the others play on",
    "Quit, and let the others play on?",
    "Type leave to let the others play on.",
)
KEEP_OPEN = WayOut(
    "Yes, and keep the table open",
    "Quit, and keep the table open?",
    "Type leave to keep the table open.",
)
RESUME_LATER = WayOut(
    "Yes, and resume the saved game later", "Quit, and resume the saved game later?"
)
STOP_WAITING = WayOut("Yes, and stop waiting for the host", "Quit, and stop waiting for the host?")
WITHDRAW = WayOut(
    "Yes, and withdraw from the tournament", "Quit, and withdraw from the tournament?"
)
LET_STAND_IN_PLAY = WayOut(
    "Yes, and let a stand-in play until you join again",
    "Quit, and let a stand-in play until you join again?",
)
LEAVE = WayOut("Yes, and leave the game", "Quit, and leave the game?")


def can_close_host(situation: Situation) -> bool:
    return situation.is_owner and situation.status == "connected"


def ways_out(situation: Situation) -> list[WayOut]:
    """The ways in which the player can quit now.

    The first is taken when nobody can be asked, so it never closes a host that others play on.
    """
    room, me, under_way = situation.room, situation.me, situation.match_is_under_way
    if can_close_host(situation):
        close = CLOSE_AND_SAVE if under_way else CLOSE
        if situation.has_company:
            return [LET_OTHERS_PLAY, close]
        return [close] if situation.started_host else [KEEP_OPEN, close]
    if situation.cut_off:
        return [RESUME_LATER] if situation.started_host and room else [STOP_WAITING]
    if room and me and me.role == "player":
        if room.kind == "tournament":
            return [WITHDRAW]
        if under_way and situation.has_company:
            return [LET_STAND_IN_PLAY]
    return [LEAVE]


def farewell(situation: Situation, *, close_host: bool) -> tuple[Close | Leave, str]:
    """The request to send the host on quitting, and the closing sentence for the player."""
    close_host = close_host and can_close_host(situation)
    goodbye = Close() if close_host else Leave()
    return goodbye, _closing_words(situation, close_host)


def seat_is_void(situation: Situation) -> bool:
    """Whether the host forgets this player's place when they leave.

    It keeps the places of those who were dealt in, and that of whoever runs the table.
    """
    room, me = situation.room, situation.me
    if room is None or me is None or situation.is_owner:
        return False
    return me.role == "waiting" or (room.phase == "lobby" and not situation.match_is_under_way)


def _closing_words(situation: Situation, close_host: bool) -> str:
    under_way, me = situation.match_is_under_way, situation.me
    cut_off = situation.cut_off
    lost_own = situation.started_host and cut_off and situation.room is not None
    if (under_way and (close_host or situation.is_solo)) or lost_own:
        command = situation.resume_command
        if situation.started_host:
            return f"The game is saved. Continue with `{command}`."
        return f"The game is saved. Continue on the hosting laptop with `{command}`."
    if close_host:
        return "The table is closed."
    # A headless table ends its match when the last person goes.
    goes_on = situation.is_owner or situation.has_company or cut_off
    if under_way and goes_on and me and me.role == "player":
        return "You left the game: join it again to take your seat back."
    return "You left the game."
