"""A private network of laptops, made of Linux network namespaces. It needs root."""

import os
import secrets
import signal
import subprocess
from contextlib import suppress


def ip(*args):
    return subprocess.run(["ip", *args], check=True, capture_output=True).stdout


class Lan:
    def __init__(self):
        self._name = f"uf{secrets.token_hex(3)}-"
        self._switch, self._made = self._name + "ap", []

    def build(self, laptops):
        self._add(self._switch)
        ip("-n", self._switch, "link", "add", "br0", "up", "type", "bridge", "mcast_snooping", "0")
        for n in range(1, laptops + 1):
            self._add(f"{self._name}{n}")
            self.ip(n, "link", "set", "lo", "up")
            self.plug_in(n)

    def plug_in(self, n):
        veth = ("type", "veth", "peer", "name", "wlan0", "netns", f"{self._name}{n}")
        ip("-n", self._switch, "link", "add", f"port{n}", *veth)
        self.ip(n, "link", "set", "wlan0", "address", f"02:00:00:00:00:{n:02x}")  # as hardware does
        ip("-n", self._switch, "link", "set", f"port{n}", "master", "br0", "up")
        self.ip(n, "link", "set", "wlan0", "up")
        self.move(n, n)

    def remove(self):
        for namespace in self._made:
            self._end_programs(namespace)
            ip("netns", "del", namespace)

    def pull_plug(self, n):
        self.cut(n)
        self._end_programs(f"{self._name}{n}")

    def _end_programs(self, namespace):
        """Hosts that clients started included. Nothing else runs in a namespace of ours."""
        self._signal(namespace, signal.SIGKILL)

    def _signal(self, namespace, number):
        for pid in ip("netns", "pids", namespace).split():
            with suppress(ProcessLookupError):
                os.kill(int(pid), number)

    def sleep(self, n):
        self.cut(n)
        self._signal(f"{self._name}{n}", signal.SIGSTOP)

    def wake(self, n):
        self.mend(n)
        self._signal(f"{self._name}{n}", signal.SIGCONT)

    def split_off(self, *laptops):
        """They reach only each other, until each is mended."""
        ip("-n", self._switch, "link", "add", "br1", "up", "type", "bridge", "mcast_snooping", "0")
        for n in laptops:
            ip("-n", self._switch, "link", "set", f"port{n}", "master", "br1")

    def prefix(self, n):
        """Put before a command, to run it on laptop n."""
        return ("ip", "netns", "exec", f"{self._name}{n}")

    def ip(self, n, *args):
        ip("-n", f"{self._name}{n}", *args)

    def move(self, n, last):
        self.ip(n, "addr", "flush", "dev", "wlan0")
        self.ip(n, "addr", "add", f"10.77.0.{last}/24", "broadcast", "+", "dev", "wlan0")

    def cut(self, n):
        ip("-n", self._switch, "link", "set", f"port{n}", "nomaster")

    def mend(self, n):
        ip("-n", self._switch, "link", "set", f"port{n}", "master", "br0")

    def block_multicast(self, n):
        flooding = ("type", "bridge_slave", "mcast_flood", "off")
        ip("-n", self._switch, "link", "set", f"port{n}", *flooding)

    def _add(self, namespace):
        ip("netns", "add", namespace)
        self._made.append(namespace)
