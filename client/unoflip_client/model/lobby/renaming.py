"""Changing one's own name, which a single table allows in its lobby."""

from unoflip_client.model.situation import Situation
from unoflip_net.errors import UnoflipError
from unoflip_net.text import checked_name
from unoflip_protocol.features import RENAMING
from unoflip_protocol.messages.requests import Rename


def can_rename(situation: Situation) -> bool:
    return _obstacle(situation) is None


def rename_request(situation: Situation, typed: str) -> Rename:
    """The request for a name that the player typed. Raises UnoflipError if it can't be had."""
    if obstacle := _obstacle(situation):
        raise UnoflipError(obstacle)
    try:
        return Rename(checked_name(typed))
    except ValueError as error:
        raise UnoflipError(str(error)) from None


def _obstacle(situation: Situation) -> str | None:
    """Why the player can't change their name now, or None if they can."""
    room = situation.room
    if room is None or situation.cut_off:
        return "There is no connection to the host just now."
    if room.kind == "tournament":
        return "In a tournament, only the organiser can change a name."
    if situation.match_is_under_way:
        return "You can change your name only in the lobby, between matches."
    if RENAMING not in situation.host_features:
        return "This host's unoflip is too old to change a name. Leave, and join under the new one."
    return None
