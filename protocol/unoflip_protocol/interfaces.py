"""This machine's IPv4 addresses."""

import ifaddr

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "tun",
    "utun",
    "tap",
    "wg",
    "hyper-v",
)


def own_addresses(bind: str | None = None) -> list[str]:
    """Where others can reach this machine, likeliest first; loopback if there is no network."""
    if bind and bind != EVERYWHERE:
        return [bind]
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), ip.ip.startswith("169.254."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith("127.")
    ]
    return list(dict.fromkeys(address for *_, address in sorted(found))) or [LOOPBACK]
