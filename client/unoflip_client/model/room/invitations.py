"""How others get in, and how an ssh guest gets back."""

from typing import NamedTuple

from unoflip_client.model.situation import Situation
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.features import SSH
from unoflip_protocol.messages.guests import ANY_NAME, FIRST_QUESTION, in_halves, ssh_command
from unoflip_protocol.messages.requests import Ssh
from unoflip_protocol.messages.updates import RoomUpdate

# Once the hosting laptop has died, nothing can tell a guest this any more.
WAY_OUT = "If the game ever freezes, press Enter, ~ and a full stop to get out. Then type reset."
WAY_OUT_OF_A_PIPE = "If the game ever freezes, press Ctrl-C to get out."  # ssh has no ~ there
WAY_OUT_IN_BRIEF = "frozen? Enter ~ . then reset"
MOST_NAMES = 4


def ssh_invitation(room: RoomUpdate, user: str = ANY_NAME) -> str | None:
    if not (room.addresses and room.ssh_port):
        return None
    return ssh_command(room.addresses[0], room.ssh_port, user)


def invitation_lines(room: RoomUpdate) -> list[str]:
    """How others join, as plain mode says it in a lobby."""
    if not room.addresses:
        return []
    lines = [f"Others join with `unoflip join`, or `unoflip join {room.addresses[0]}`."]
    if room.private:
        lines[0] += " They need the PIN."
    if command := ssh_invitation(room):
        lines.append(f"With nothing installed: `{command}`. {FIRST_QUESTION}")
    return lines


def is_inviter(situation: Situation) -> bool:
    """Whether newcomers look to this player for the way in, so that their lobby must show it."""
    return not situation.is_solo and (situation.is_founder or situation.is_owner)


class Step(NamedTuple):
    """A line of an invitation: some words, and the command that they lead to, if any."""

    words: str
    command: str = ""


def invitation_steps(situation: Situation) -> list[Step]:
    """All that a newcomer needs."""
    room = situation.room
    if room is None or situation.is_solo:
        return [Step("Nobody else can join this game.")]
    steps = [
        Step("To join, run:", "unoflip join"),
        Step("If that finds nothing:", f"unoflip join {room.addresses[0]}"),
    ]
    if command := ssh_invitation(room):
        steps += [Step("With nothing installed:", command), Step(FIRST_QUESTION)]
    if room.private:
        steps.append(Step(pin_text(situation)))
    if situation.match_is_under_way:
        steps.append(Step("A latecomer is dealt in at the next round."))
    return steps


def invite(situation: Situation) -> list[str]:
    """The invitation with a line for each step, as plain mode says it."""
    return [f"{words} {command}".rstrip() for words, command in invitation_steps(situation)]


def pin_text(situation: Situation) -> str:
    """What a private table says of its PIN. Only whoever runs the table is shown it."""
    pin = situation.applicant.pin
    return f"The PIN is {pin}." if pin and situation.is_owner else "It needs a PIN."


def missing_text(situation: Situation) -> str:
    """Which ssh guests have not come back to this host, and what they must type."""
    room = situation.room
    if room is None or situation.cut_off or not room.missing_guests:
        return ""
    missing = [member.name for member in room.members if member.id in room.missing_guests]
    if not missing:
        return ""
    names = [in_sentence(name) for name in missing[:MOST_NAMES]]
    if len(missing) > MOST_NAMES:
        names.append(counted(len(missing) - MOST_NAMES, "other"))
    command = ssh_invitation(room, missing[0] if len(missing) == 1 else ANY_NAME)
    way = f"To come back: {command}" if command else "This host has ssh turned off."
    if len(missing) == 1:
        return f"{names[0]} is missing. {way}"
    return f"{listed(names)} are missing. {way}"


def ssh_switch(situation: Situation) -> Ssh | None:
    """The request that turns ssh on, or off again, if this player may send it."""
    if situation.room is None or situation.cut_off:
        return None
    if not situation.is_founder or SSH not in situation.host_features:
        return None
    return Ssh(on=not situation.room.ssh_port)


def way_back(situation: Situation) -> str:
    """How an ssh guest gets their seat back. It is empty for a player who has no code."""
    if not situation.code:
        return ""
    code = in_halves(situation.code)
    return f"To get your seat back, connect and give this code as your name: {code}"
