"""What a host that steps down tells each of its members."""

from unoflip_host.model.members import Member
from unoflip_host.rooms.admission import arrival_code
from unoflip_protocol.features import FOLLOWS
from unoflip_protocol.guests import in_halves, ssh_command
from unoflip_protocol.succession import Laptop, Lineage, hash_after, successors_of
from unoflip_protocol.updates import Bye, Info


def bye_for(member: Member, moved: Bye, hosts: Lineage, info: Info) -> Bye:
    """`moved` is for a client that can follow. Any other is told what its player must type."""
    peer, laptop = member.peer, moved.to
    assert peer is not None and laptop is not None
    if FOLLOWS in peer.features:
        return moved
    steps = successors_of(hosts, (*info.former_hosts, laptop.fingerprint))
    code = None
    if steps and member.holds_seat and member.saved.token_hash:
        code = arrival_code(hash_after(member.saved.token_hash, steps))
    if peer.guest and info.ssh_port:
        command = ssh_command(laptop.addresses[0], info.ssh_port, peer.guest.user)
        way = _way_over_ssh(member, command, code)
    else:
        way = _way_by_client(member, laptop, code)
    return Bye("moved", f"{moved.message} {way}")


def _way_over_ssh(member: Member, command: str, code: str | None) -> str:
    if member.role == "spectator":
        return f"Run: {command} watch"
    if code:
        advice = f"Your code there is {in_halves(code)}: type it if you are asked for a name."
        return f"{advice} Run: {command}"
    return f"Run: {command}"


def _way_by_client(member: Member, laptop: Laptop, code: str | None) -> str:
    words = ["unoflip join", f"{laptop.addresses[0]}:{laptop.port}"]
    if member.role == "spectator":
        words.append("--watch")
    if code:
        words.append(f"--code {code}")
    return f"Run: {' '.join(words)}"
