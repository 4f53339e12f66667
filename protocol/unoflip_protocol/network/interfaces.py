"""This machine's IPv4 addresses, and which of them the other laptops in the room can reach."""

import os
import re
import socket
from enum import IntEnum
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from unoflip_protocol.limits import MAX_ADDRESSES

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
_FAR_AWAY = ("203.0.113.1", 9)  # reserved for examples, so only a default route leads there
_TRANSLATED = IPv4Network("192.0.0.0/29")  # what a system gives itself on an IPv6-only network
# By an adapter's name, or on Windows its description.
_TUNNELS = re.compile(
    r"^(u?tun|tap|wg|zt|ppp|ipsec|feth|gpd|cscotun)|vpn|tunnel|tailscale|zerotier|wireguard"
    r"|nordlynx|hamachi|anyconnect|warp",
    re.IGNORECASE,
)
_BRIDGES = re.compile(
    r"^(br-|bridge\d|veth|virbr|vmnet|vbox|vnic|cni|lx[cd]|flannel)"
    r"|docker|podman|virtualbox|vmware|hyper-v|parallels",
    re.IGNORECASE,
)


class _Kind(IntEnum):
    """The kinds of address, from the likeliest to reach the other laptops to the least."""

    ROUTED = 0  # the one that the system itself would use
    ORDINARY = 1
    SELF_ASSIGNED = 2
    TRANSLATED = 3
    BRIDGE = 4
    TUNNEL = 5  # even with the default route: it leads out of the room
    DEAD_END = 6  # self-assigned, on a bridge or a tunnel


def own_addresses(bind: str | None = None) -> list[str]:
    """Where others can reach this machine, likeliest first; loopback if there is no network."""
    if bind and bind != EVERYWHERE:
        return [bind]
    routed = _routed_address()
    found = sorted(
        (_kind(adapter.nice_name, ip.ip, routed), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith("127.")
    )
    useless = {_Kind.DEAD_END}
    if any(kind <= _Kind.ORDINARY for kind, _ in found):
        useless |= {_Kind.SELF_ASSIGNED, _Kind.TRANSLATED}  # they serve only as a last resort
    addresses = dict.fromkeys(address for kind, address in found if kind not in useless)
    return list(addresses)[:MAX_ADDRESSES] or [LOOPBACK]


def attachments(bind: str | None) -> list[tuple[str, int | None]]:
    """Each address with its adapter's number, which is new when the adapter is made anew."""
    numbers = {ip.ip: adapter.index for adapter in ifaddr.get_adapters() for ip in adapter.ips}
    return [(address, numbers.get(address)) for address in own_addresses(bind)]


def only_ipv6(bind: str | None) -> bool:
    """Whether this machine is on a network, but one without IPv4."""
    first = own_addresses(bind)[0]
    if IPv4Address(first) in _TRANSLATED:
        return True
    if bind not in (None, EVERYWHERE):
        return False
    usable = [
        ip
        for adapter in ifaddr.get_adapters()
        if not _is_virtual(adapter.nice_name)
        for ip in adapter.ips
        if not _is_local_only(ip)
    ]
    return bool(usable) and all(ip.is_IPv6 for ip in usable)


def _is_local_only(ip: ifaddr.IP) -> bool:
    """Whether this is a loopback or self-assigned address, which a machine has on no network."""
    address = ip.ip[0] if ip.is_IPv6 else ip.ip
    return str(address).startswith(("127.", "169.254.", "::", "fe80"))


def free_port(bind: str | None, port: int, kind: socket.SocketKind = socket.SOCK_STREAM) -> int:
    """Check that the game could bind this port, and return it. Port 0 picks a free one.

    Raises OSError if the port is taken.
    """
    with socket.socket(socket.AF_INET, kind) as probe:
        if kind == socket.SOCK_DGRAM or os.name == "posix":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if kind == socket.SOCK_DGRAM and hasattr(socket, "SO_REUSEPORT"):
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        probe.bind((bind or EVERYWHERE, port))
        return int(probe.getsockname()[1])


def _is_virtual(adapter: str) -> bool:
    return bool(_TUNNELS.search(adapter) or _BRIDGES.search(adapter))


def _kind(adapter: str, address: str, routed: str | None) -> _Kind:
    if IPv4Address(address) in _TRANSLATED:
        return _Kind.TRANSLATED
    if IPv4Address(address).is_link_local:
        return _Kind.DEAD_END if _is_virtual(adapter) else _Kind.SELF_ASSIGNED
    if _TUNNELS.search(adapter):
        return _Kind.TUNNEL
    if address == routed:
        return _Kind.ROUTED
    return _Kind.BRIDGE if _BRIDGES.search(adapter) else _Kind.ORDINARY


def _routed_address() -> str | None:
    """The address from which the system would reach the internet, if it has a route there."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(_FAR_AWAY)  # for UDP this only looks up the route, and sends nothing
            return str(probe.getsockname()[0])
    except OSError:
        return None
