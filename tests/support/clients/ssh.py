"""The real OpenSSH client, with none of this user's keys or settings."""

import os
import shutil
import subprocess

import pytest

from tests.support.clients.real_terminal import RealTerminal
from tests.support.processes import Program


class Ssh:
    def __init__(self, folder):
        self.port, self._folder, self._endings = None, folder, []

    def options(self, key=None):
        """A `key` is made when it is first named. Without OpenSSH, this skips the test."""
        if not shutil.which("ssh") or os.name == "nt":
            assert not os.environ.get("UNOFLIP_REQUIRE_SSH"), "there is no ssh"
            pytest.skip("it needs the OpenSSH client, and pseudo-terminals")
        options = [f"Port={self.port}", f"UserKnownHostsFile={self._folder / 'known'}"]
        options += ["StrictHostKeyChecking=accept-new", "IdentityAgent=none", "IdentitiesOnly=yes"]
        if key and not (self._folder / key).exists():
            keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self._folder / key]
            subprocess.run(keygen, check=True)
        options.append(f"IdentityFile={self._folder / key}" if key else "PubkeyAuthentication=no")
        return ["-F", "none", *(f"-o{option}" for option in options)]

    def public_half(self, key):
        """The name of a copy of a key that can be offered, but can't sign."""
        (self._folder / "public.pub").write_bytes((self._folder / f"{key}.pub").read_bytes())
        (self._folder / "public").write_text("no private key", encoding="ascii")
        (self._folder / "public").chmod(0o600)
        return "public"

    def run(self, command):
        folder = self._folder / f"ssh-{len(self._endings)}"
        program = Program(command, folder, dict(os.environ), stdin=subprocess.PIPE)
        self._endings.append(program.kill)
        return program

    def plain(self, user, *words, key=None, flags=(), prefix=(), address="127.0.0.1"):
        return self.run(
            [*prefix, "ssh", "-T", *self.options(key), *flags, f"{user}@{address}", *words]
        )

    def screen(self, user, *words, flags=(), **environment):
        command = ["ssh", "-t", *self.options(), *flags, f"{user}@127.0.0.1", *words]
        terminal = RealTerminal(command, **environment)
        self._endings.append(terminal.close)
        return terminal

    def end_all(self):
        for end in self._endings:
            end()
