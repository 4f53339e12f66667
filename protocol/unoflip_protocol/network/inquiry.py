"""Asking the network for games before the slow imports, so that they answer meanwhile.

The answers wait in the sockets until this process first looks for games. The inquiry is kept here
until then, so that no front end has to pass it on. This module must stay quick to import.
"""

import random
import socket
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from unoflip_protocol.network.interfaces import EVERYWHERE, own_addresses

SERVICE = "_unoflip._tcp.local."
MDNS_GROUP = "224.0.0.251"
MDNS_PORT = 5353
ANSWER_SECONDS = 0.25  # hosts answer an inquiry without delay, so this is for the network
FRESH_SECONDS = 2.0  # an older inquiry no longer says which games are nearby
MAX_PACKETS = 256  # read from each socket
MAX_PACKET_BYTES = 9000

_waiting: list["Inquiry"] = []


class Inquiry:
    """One mDNS question, sent on each of this machine's networks. Any failure loses only time."""

    def __init__(self, bind: str | None) -> None:
        self.asked_at = time.monotonic()
        self.was_answered = False  # set by whoever reads the answers
        self.question = _question()
        self._sockets: list[socket.socket] = []
        self._closer = ExitStack()
        addresses = own_addresses(bind)
        with suppress(OSError):
            self._listen(addresses)
        for address in addresses:
            with suppress(OSError):
                self._ask(address)

    @property
    def answers_due_at(self) -> float:
        """When every game has had the time to answer, by `time.monotonic`."""
        return self.asked_at + ANSWER_SECONDS

    @property
    def is_fresh(self) -> bool:
        return time.monotonic() - self.asked_at < FRESH_SECONDS

    def take_answers(self) -> list[bytes]:
        """The packets about games that have arrived since the last call."""
        service_label = SERVICE.partition(".")[0].encode()
        packets = []
        for each in self._sockets:
            with suppress(OSError):  # which is also how an empty socket ends the loop
                for _ in range(MAX_PACKETS):
                    packet = each.recv(MAX_PACKET_BYTES)
                    if service_label in packet and packet != self.question:
                        packets.append(packet)
        return packets

    def close(self) -> None:
        self._closer.close()
        self._sockets = []

    def _new_socket(self) -> socket.socket:
        new = self._closer.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        new.setblocking(False)
        self._sockets.append(new)
        return new

    def _listen(self, addresses: list[str]) -> None:
        """Hear the answers that go to the whole network, as a firewall may drop the direct ones."""
        listener = self._new_socket()
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if sys.platform == "win32":
            listener.bind((EVERYWHERE, MDNS_PORT))  # Windows can't bind to a group
        else:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            listener.bind((MDNS_GROUP, MDNS_PORT))
        for address in addresses:
            membership = socket.inet_aton(MDNS_GROUP) + socket.inet_aton(address)
            with suppress(OSError):
                listener.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)

    def _ask(self, address: str) -> None:
        # A host answers a question from any port but 5353 directly and at once. Its answer to the
        # whole network can be held back for a second, if somebody else has just asked.
        asker = self._new_socket()
        asker.bind((address, 0))
        asker.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(address))
        asker.sendto(self.question, (MDNS_GROUP, MDNS_PORT))


def _question() -> bytes:
    """A DNS message with one question, for the service's PTR records."""
    # A host ignores a packet that is just like one of the last second, as another laptop's may be.
    message_id = random.getrandbits(16)
    header = struct.pack("!6H", message_id, 0, 1, 0, 0, 0)
    name = b"".join(bytes([len(label)]) + label for label in SERVICE.encode().split(b"."))
    type_ptr = 12
    class_internet = 1
    return header + name + struct.pack("!2H", type_ptr, class_internet)


@contextmanager
def asking_early(bind: str | None) -> Iterator[None]:
    """Ask for the nearby games now. Inside the block, `take_inquiry` gives that inquiry once."""
    with closing(Inquiry(bind)) as inquiry:
        _waiting.append(inquiry)
        try:
            yield
        finally:
            _waiting.clear()


def take_inquiry() -> Inquiry | None:
    """The early inquiry, unless there is none, or it has grown old or been taken already."""
    if not _waiting:
        return None
    inquiry = _waiting.pop()
    if not inquiry.is_fresh:
        inquiry.close()
        return None
    return inquiry
