"""How fast a table plays, and stopping it for a while."""

from unoflip_client.model.situation import Situation
from unoflip_protocol.features import PACING
from unoflip_protocol.messages.requests import AskToPause, Pause


def can_adjust(situation: Situation) -> bool:
    """Whether the player may change the bots' speed, and allow hints among people."""
    return situation.is_owner and PACING in situation.host_features and not situation.cut_off


def pause_request(situation: Situation) -> Pause | AskToPause:
    """The request for a pause. An older host refuses anybody's but its owner's, and says why."""
    return AskToPause() if can_ask_to_pause(situation) else Pause()


def can_ask_to_pause(situation: Situation) -> bool:
    table = situation.table
    seated = table is not None and table.view.seat is not None and table.state != "match_over"
    return seated and PACING in situation.host_features and not situation.is_owner
