"""The organiser's commands, as a running host carries them out."""

import logging
from collections.abc import Sequence

import msgspec

from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.names import named
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.single.single_table import SingleTable
from unoflip_host.rooms.tournament.event import Tournament
from unoflip_host.rooms.tournament.organising import desk
from unoflip_host.rooms.tournament.overview import overview_of, tables_of
from unoflip_net.text import checked
from unoflip_protocol.limits import MAX_CHAT
from unoflip_protocol.messages.overview import StageTables
from unoflip_protocol.messages.updates import AdminReply, Bye, Said

ONLY_LOOKING = ("status", "overview", "stage-tables")
ALLOWED_WHILE_MOVING = (*ONLY_LOOKING, "stop", "make-way")

log = logging.getLogger(__name__)


def run_admin(room: Room, command: str, argument: str, words: Sequence[str] = ()) -> AdminReply:
    """Carry out one command, which takes one `argument` or several `words`. Raises Refusal."""
    if command not in ALLOWED_WHILE_MOVING:
        room.pausing.refuse_while_moving()
    words = words or ([argument] if argument else [])
    argument = " ".join(words)
    if isinstance(room, Tournament) and command in desk.COMMANDS:
        return room.desk.run(command, words)
    match command:
        case "status":
            facts = msgspec.to_builtins(room.update())
            if isinstance(room, Tournament):
                facts["overview"] = msgspec.to_builtins(overview_of(room))
            return AdminReply(True, "", facts)
        case "overview" if isinstance(room, Tournament):
            return AdminReply(True, "", msgspec.to_builtins(overview_of(room)))
        case "stage-tables" if isinstance(room, Tournament):
            tables = StageTables(tables_of(room, int(argument)))
            return AdminReply(True, "", msgspec.to_builtins(tables))
        case "overview":
            raise Refusal("not_now", "The desk is for a tournament: run one table with `admin`.")
        case "start":
            room.start()
            return AdminReply(True, "Started.")
        case "pause":
            if room.saved.phase == "lobby":
                raise Refusal("not_now", "Play has not started, so there is nothing to pause.")
            room.pausing.order(paused=True)
            return AdminReply(True, "Paused.")
        case "resume":
            if room.saved.phase == "lobby":
                raise Refusal("not_now", "Play has not started, so there is nothing to resume.")
            room.pausing.order(paused=False)
            return AdminReply(True, "Play goes on.")
        case "drop":
            member = _named(room.members, argument)
            room.membership.kick(member)
            return AdminReply(True, f"{member.called} is out.")
        case "reseat":
            member = _named(room.members, argument)
            code = room.admission.seat_code(member)
            text = _how_to_use_code(member, code, has_guests=bool(room.context.guest_ports))
            return AdminReply(True, text, {"code": code})
        case "add-bot":
            bot = room.membership.add_bot(argument, room.role_for_newcomer())
            room.membership.announce(f"{bot.called} joined.")
            return AdminReply(True, f"{bot.called} joined.", {"name": bot.name})
        case "say":
            text = _message(argument)
            log.info("Organiser: %s", text)
            said = Said(None, f"Organiser: {text}", announcement=True)
            room.membership.say(said, room.members.values())
            return AdminReply(True, "Said.")
        case "stop":
            room.stop()
            return AdminReply(True, "Stopped." if room.saved.finished else "Saved and stopped.")
        # These two come from `serve` on this machine, and not from a person.
        case "make-way":
            text = "The host starts again, from a copy of the game that has later rounds."
            room.close(Bye("suspended", text, given_up=True))
            return AdminReply(True, text)
        case "owner" if isinstance(room, SingleTable):
            return AdminReply(True, "", room.founder_pass())
        case _ if command in desk.COMMANDS:
            raise Refusal("not_now", f"`{command}` is for a tournament, and this is one table.")
    raise Refusal("unknown_request", "The running host doesn't know that command.")


def _named(members: dict[int, Member], name: str) -> Member:
    return named(name, {member.name: member for member in members.values()})


def _how_to_use_code(member: Member, code: str, *, has_guests: bool) -> str:
    if has_guests:
        return (
            f"{member.called} goes on by running: unoflip join --code {code}"
            " (as a guest, by typing the code for a name)"
        )
    return f"{member.called} goes on by running: unoflip join --code {code}"


def _message(text: str) -> str:
    try:
        return checked(text, "message", MAX_CHAT)
    except ValueError as error:
        raise Refusal("bad_text", str(error)) from None
