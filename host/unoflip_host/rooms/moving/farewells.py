"""What a host that steps down tells each of its members."""

from unoflip_host.model.members import Member
from unoflip_host.rooms.admission import arrival_code
from unoflip_protocol.features import FOLLOWS
from unoflip_protocol.messages.guests import in_halves, page_address, ssh_command
from unoflip_protocol.messages.succession import Laptop, Lineage, hash_after, successors_of
from unoflip_protocol.messages.updates import Bye, Info


def bye_for(member: Member, moved: Bye, hosts: Lineage, info: Info) -> Bye:
    """The Bye for one member, given this game's `hosts` so far and the new host's `info`.

    A client that can follow the game gets `moved` as it is. A browser is sent to the new host's
    page, and anybody else is told what to type.
    """
    peer = member.peer
    laptop = moved.to
    assert peer is not None and laptop is not None
    if FOLLOWS in peer.features:
        return moved
    later_hosts = successors_of(hosts, (*info.former_hosts, laptop.fingerprint))
    code = None
    if later_hosts and member.holds_seat and member.saved.token_hash:
        code = arrival_code(hash_after(member.saved.token_hash, later_hosts))
    if peer.route == "web" and info.web_port:
        page = page_address(laptop.addresses[0], info.web_port)
        return Bye("moved", moved.message, page=page, code=code)
    if peer.guest and peer.route == "ssh" and info.ssh_port:
        command = ssh_command(laptop.addresses[0], info.ssh_port, peer.guest.user)
        return _bye_over_ssh(member, moved.message, command, code)
    command = _join_command(member, laptop, code)
    if peer.guest:  # the new host takes no such guests, so they need a client
        return Bye("moved", moved.message, command=command)
    # Older clients show only the message, so it has to include the command.
    return Bye("moved", f"{moved.message} Run: {command}")


def _bye_over_ssh(member: Member, message: str, command: str, code: str | None) -> Bye:
    if member.role == "spectator":
        return Bye("moved", message, command=f"{command} watch")
    if code:
        message += f" Your code there is {in_halves(code)}: type it if you are asked for a name."
    return Bye("moved", message, command=command)


def _join_command(member: Member, laptop: Laptop, code: str | None) -> str:
    words = ["unoflip join", f"{laptop.addresses[0]}:{laptop.port}"]
    if member.role == "spectator":
        words.append("--watch")
    if code:
        words.append(f"--code {code}")
    return " ".join(words)
