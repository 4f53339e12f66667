"""How others get in, and how an ssh guest gets back."""

from unoflip_client.model.situation import Situation
from unoflip_protocol.features import SSH
from unoflip_protocol.guests import in_halves, ssh_command
from unoflip_protocol.requests import Ssh
from unoflip_protocol.updates import RoomUpdate


def ssh_invitation(room: RoomUpdate) -> str | None:
    return (
        ssh_command(room.addresses[0], room.ssh_port) if room.addresses and room.ssh_port else None
    )


def ssh_switch(situation: Situation) -> Ssh | None:
    """What turns ssh on, or off again, if this player may."""
    may = situation.is_founder and SSH in situation.host_features and not situation.cut_off
    return Ssh(not situation.room.ssh_port) if may and situation.room else None


def way_back(situation: Situation) -> str:
    code = in_halves(situation.code)
    return code and f"To get your seat back, connect and give this code as your name: {code}"
