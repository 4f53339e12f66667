"""The organiser's commands, as a running host carries them out."""

import logging
from collections.abc import Sequence

import msgspec

from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.names import named
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.single_table import SingleTable
from unoflip_host.rooms.tournament import desk
from unoflip_host.rooms.tournament.event import Tournament
from unoflip_net.text import checked
from unoflip_protocol.limits import MAX_CHAT
from unoflip_protocol.messages.updates import AdminReply, Bye, Said

log = logging.getLogger(__name__)


def run_admin(room: Room, command: str, argument: str, words: Sequence[str] = ()) -> AdminReply:
    """Raises Refusal."""
    if command not in ("status", "stop", "make-way"):
        room.pausing.refuse_while_moving()
    if isinstance(room, Tournament) and command in desk.COMMANDS:
        return desk.Desk(room).run(command, words or [argument] * bool(argument))
    match command:
        case "status":
            return AdminReply(True, "", msgspec.to_builtins(room.update()))
        case "start":
            room.start()
            return AdminReply(True, "Started.")
        case "pause" | "resume":
            if room.saved.phase == "lobby":
                raise Refusal("not_now", f"Play has not started, so there is nothing to {command}.")
            room.pausing.order(paused=command == "pause")
            return AdminReply(True, "Paused." if command == "pause" else "Play goes on.")
        case "drop":
            member = _named(room, argument)
            room.membership.kick(member)
            return AdminReply(True, f"{member.called} is out.")
        case "reseat":
            member = _named(room, argument)
            code = room.admission.seat_code(member)
            hint = f"{member.called} goes on by running: unoflip join --code {code}"
            hint += " (over ssh, by typing the code for a name)" * bool(room.ssh_port)
            return AdminReply(True, hint, {"code": code})
        case "add-bot":
            bot = room.membership.add_bot(argument, room.role_for_newcomer())
            room.membership.announce(f"{bot.called} joined.")
            return AdminReply(True, f"{bot.called} joined.", {"name": bot.name})
        case "say":
            try:
                text = checked(argument, "message", MAX_CHAT)
            except ValueError as error:
                raise Refusal("bad_text", str(error)) from None
            log.info("Organiser: %s", text)
            room.membership.say(
                Said(None, f"Organiser: {text}", announcement=True), room.members.values()
            )
            return AdminReply(True, "Said.")
        case "stop":
            room.stop()
            return AdminReply(True, "Stopped." if room.saved.finished else "Saved and stopped.")
        case "make-way":
            text = "The host starts again, from a copy of the game that has later rounds."
            room.close(Bye("suspended", text, given_up=True))
            return AdminReply(True, text)
        case "owner" if isinstance(room, SingleTable):
            return AdminReply(True, "", room.founder_pass())
        case _ if command in desk.COMMANDS:
            raise Refusal("not_now", f"`{command}` is for a tournament, and this is one table.")
    raise Refusal("unknown_request", "The running host doesn't know that command.")


def _named(room: Room, name: str) -> Member:
    return named(name, {member.name: member for member in room.members.values()})
