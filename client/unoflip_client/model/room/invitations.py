"""How others get in, and how an ssh guest gets back."""

from typing import NamedTuple

from unoflip_client.model.situation import Situation
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.features import SSH, WEB
from unoflip_protocol.messages.guests import (
    ANY_NAME,
    FIRST_QUESTION,
    in_halves,
    page_address,
    ssh_command,
)
from unoflip_protocol.messages.requests import Ssh, Web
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


def web_invitation(room: RoomUpdate) -> str | None:
    """The address of the game's page, if it has one."""
    if not (room.addresses and room.web_port):
        return None
    return page_address(room.addresses[0], room.web_port)


def invitation_lines(room: RoomUpdate) -> list[str]:
    """How others join, as plain mode says it in a lobby."""
    if not room.addresses:
        return []
    lines = [f"Others join with `unoflip join`, or `unoflip join {room.addresses[0]}`."]
    if room.private:
        lines[0] += " They need the PIN."
    if command := ssh_invitation(room):
        lines.append(f"With nothing installed: `{command}`. {FIRST_QUESTION}")
    if address := web_invitation(room):
        lines.append(f"On a phone, open {address}")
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
    if address := web_invitation(room):
        steps.append(Step("On a phone, open:", address))
    if room.private:
        steps.append(Step(pin_text(situation)))
    if situation.match_is_under_way and room.rules.partners:
        steps.append(Step("A latecomer plays from the next match."))
    elif situation.match_is_under_way:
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
    """Which guests have not come back to this host, and what they must do."""
    room = situation.room
    if room is None or situation.cut_off:
        return ""
    sentences = []
    if over_ssh := [member.name for member in room.members if member.id in room.missing_guests]:
        command = ssh_invitation(room, over_ssh[0] if len(over_ssh) == 1 else ANY_NAME)
        sentences.append(_are_missing(over_ssh))
        sentences.append(f"To come back: {command}" if command else "This host has ssh turned off.")
    if on_phones := [member.name for member in room.members if member.id in room.missing_phones]:
        sentences.append(_are_missing(on_phones))
        if address := web_invitation(room):
            sentences.append(f"To come back, scan this host's code or open {address}")
        else:
            sentences.append("This host has phones turned off.")
    return " ".join(sentences)


def _are_missing(missing: list[str]) -> str:
    names = [in_sentence(name) for name in missing[:MOST_NAMES]]
    if len(missing) > MOST_NAMES:
        names.append(counted(len(missing) - MOST_NAMES, "other"))
    return f"{names[0]} is missing." if len(missing) == 1 else f"{listed(names)} are missing."


def ssh_switch(situation: Situation) -> Ssh | None:
    """The request that turns ssh on, or off again, if this player may send it."""
    room = _room_if_founder(situation, SSH)
    return Ssh(on=not room.ssh_port) if room else None


def web_switch(situation: Situation) -> Web | None:
    """The request that lets phones in, or shuts them out again, if this player may send it."""
    room = _room_if_founder(situation, WEB)
    return Web(on=not room.web_port) if room else None


def _room_if_founder(situation: Situation, feature: str) -> RoomUpdate | None:
    may_ask = situation.is_founder and feature in situation.host_features
    return situation.room if may_ask and not situation.cut_off else None


def way_back(situation: Situation) -> str:
    """How an ssh guest gets their seat back. It is empty for a player who has no code."""
    if not situation.code:
        return ""
    code = in_halves(situation.code)
    return f"To get your seat back, connect and give this code as your name: {code}"
