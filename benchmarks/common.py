"""Hosts on loopback, each with a home of its own."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

LOOPBACK = "127.0.0.1"
UNOFLIP = [sys.executable, "-m", "unoflip_net"]


@contextmanager
def own_home() -> Iterator[dict[str, str]]:
    """An environment whose UNOFLIP_HOME is new, and removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="unoflip-benchmark-") as folder:
        # With no name, a first launch would wait for one.
        Path(folder, "settings.toml").write_text('name = "Ann"\n', encoding="utf-8")
        # Empty, so that bytecode is cached as it is for a user.
        yield dict(os.environ, UNOFLIP_HOME=folder, PYTHONDONTWRITEBYTECODE="")


@dataclass
class Host:
    process: subprocess.Popen[bytes]
    port: int
    ssh_port: int | None
    web_port: int | None

    def megabytes(self) -> float:
        return psutil.Process(self.process.pid).memory_info().rss / 1e6

    def cpu_seconds(self) -> float:
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])


@contextmanager
def started(command: Sequence[str], environment: dict[str, str]) -> Iterator[Host]:
    """A server that prints its port in a JSON line, which is all that is read of it."""
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    ) as process:
        try:
            assert process.stdout is not None
            listening = json.loads(process.stdout.readline())
            process.stdout.close()
            yield Host(
                process, listening["port"], listening.get("ssh_port"), listening.get("web_port")
            )
        finally:
            process.kill()


@contextmanager
def headless(command: str, *flags: object) -> Iterator[Host]:
    where = ["--bind", LOOPBACK, "--port", "0", "--json"]
    with own_home() as home, started([*UNOFLIP, command, *where, *map(str, flags)], home) as host:
        yield host


def percentile(samples: Sequence[float], share: float) -> float:
    return sorted(samples)[min(len(samples) - 1, int(share * len(samples)))]
