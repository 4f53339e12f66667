"""Listening for ssh, and who gets in. Whatever isn't allowed here, asyncssh refuses."""

import asyncio
import socket
import warnings
from pathlib import Path
from typing import cast

from filelock import FileLock

from unoflip_client.gateway import limits
from unoflip_client.gateway.connections import Connections, Sweeper
from unoflip_client.gateway.redraws import RedrawQueue
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import write_text
from unoflip_net.text import shown_name
from unoflip_protocol.messages.guests import GatewayOrders, Guest
from unoflip_protocol.wire.allowance import Allowance

with warnings.catch_warnings(action="ignore"):  # of algorithms that it offers and we don't use
    import asyncssh
    import asyncssh.auth

    from unoflip_client.gateway.ssh.channel import GuestChannel


# asyncssh hangs up on a password that it can't normalise, such as one with an emoji, and has no
# option for that. No password is ever compared here, so none needs normalising.
vars(asyncssh.auth)["saslprep"] = str


async def serve_ssh(orders: GatewayOrders, key_file: Path, ending: asyncio.Event) -> None:
    loop = asyncio.get_running_loop()
    connections = Connections[_Connection](limits.SSH_CONNECTION_RATE)
    redraws, sweeper = RedrawQueue(), Sweeper()
    options = asyncssh.SSHServerConnectionOptions(
        server_factory=lambda: _Login(orders, redraws, ending),
        server_host_keys=[_host_key(key_file)],
        login_timeout=limits.LOGIN_SECONDS,
        keepalive_interval=limits.PROBE_SECONDS,
        keepalive_count_max=limits.MISSED_PROBES,
        kex_algs="-diffie-hellman-*,rsa*",  # slow, and every ssh of this decade has better
        compression_algs=None,
        agent_forwarding=False,
        x11_forwarding=False,
        x509_trusted_certs=None,
        gss_host=None,
        line_editor=False,
        encoding=None,
    )
    listener = socket.socket(fileno=orders.listener)
    server = await loop.create_server(
        lambda: _Connection(options, connections, sweeper), sock=listener
    )
    await ending.wait()
    server.close()
    if closings := [asyncio.create_task(each.wait_closed()) for each in connections.open]:
        await asyncio.wait(closings, timeout=limits.FAREWELL_SECONDS)


def _host_key(path: Path) -> asyncssh.SSHKey:
    """Read this machine's ssh host key, making it the first time."""
    try:
        with FileLock(path.with_suffix(".lock")):  # two hosts may start at once
            if not path.exists():
                key = asyncssh.generate_private_key("ssh-ed25519")
                write_text(path, key.export_private_key().decode("ascii"), private=True)
        return asyncssh.read_private_key(path)
    except (OSError, ValueError) as error:
        raise UnoflipError(
            f"Can't use the ssh key {path}: restore it, or delete it to get a new one,"
            " which ssh warns earlier guests of."
        ) from error


class _Connection(asyncssh.SSHServerConnection):
    """An ssh connection that is counted, and held to its limits, from its first byte."""

    def __init__(
        self,
        options: asyncssh.SSHServerConnectionOptions,
        others: "Connections[_Connection]",
        sweeper: Sweeper,
    ) -> None:
        super().__init__(asyncio.get_running_loop(), options)
        self._connections = others
        self._sweeper = sweeper
        self._allowance = Allowance(limits.WIRE_RATE)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._wire = cast(asyncio.Transport, transport)
        peer = transport.get_extra_info("peername")  # None if it has hung up already
        if self._connections.admit(self, peer[0] if peer else ""):
            self._wire.set_write_buffer_limits(limits.MAX_UNSENT_BYTES)
            super().connection_made(transport)
        else:
            self._wire.abort()

    def connection_lost(self, exc: Exception | None = None) -> None:
        if self._connections.remove(self):
            self._sweeper.count_departure()
        super().connection_lost(exc)

    def data_received(self, data: bytes, datatype: int | None = None) -> None:
        loop = asyncio.get_running_loop()
        began = loop.time()
        if not self._allowance.spend(began, len(data)):
            self.abort()
            return
        super().data_received(data)
        if (spent := loop.time() - began) > limits.SLOW_READ_SECONDS:
            self._wire.pause_reading()
            rest = min(spent / limits.READ_SHARE - spent, limits.PROBE_SECONDS)
            loop.call_later(rest, self._wire.resume_reading)

    def pause_writing(self) -> None:
        self.abort()


class _Login(asyncssh.SSHServer):
    """Lets everybody in, and notes their key if they have one.

    The method `none` isn't accepted, because a client would then never offer its key. OpenSSH
    asks for no password, because it tries keyboard-interactive first, which has no questions here.
    """

    def __init__(self, orders: GatewayOrders, redraws: RedrawQueue, ending: asyncio.Event) -> None:
        self._orders = orders
        self._redraws = redraws
        self._ending = ending
        self._key: str | None = None
        self._channel: GuestChannel | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._timer = asyncio.get_running_loop().call_later(limits.SEATING_SECONDS, self._expire)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Accept any key, and note it.

        This is asked before the client has signed anything. But it can log in only by signing with
        the last key that it offered, or by a method below, which forgets the key.
        """
        self._key = key.get_fingerprint()
        return True

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        self._key = None
        return True

    def password_auth_supported(self) -> bool:
        return True

    def validate_password(self, username: str, password: str) -> bool:
        """Accept any password. It may be one of the guest's real ones, so it is never kept."""
        self._key = None
        return True

    def auth_completed(self) -> None:
        extra = self._connection.get_extra_info
        user = shown_name(extra("username"))
        self._guest = Guest(self._orders.secret, extra("peername")[0], user, self._key)

    def session_requested(self) -> "GuestChannel | bool":
        if self._channel:
            return False
        self._channel = GuestChannel(self._orders, self._guest, self._redraws, self._ending)
        return self._channel

    def _expire(self) -> None:
        """Hang up on a guest who has not got into the game in time."""
        if not (self._channel and self._channel.has_been_in):
            if self._channel:
                self._channel.send_off()
            asyncio.get_running_loop().call_later(limits.FAREWELL_SECONDS, self._connection.abort)
