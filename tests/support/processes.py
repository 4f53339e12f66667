"""`unoflip` commands as real processes."""

import json
import os
import socket
import subprocess
import sys
import time

import psutil

PATIENCE = 90  # only ever used up by a failing test
UNOFLIP = [sys.executable, "-m", "unoflip_net"]
PREPARED = """
import random, unoflip_host.runtime.hosting, unoflip_net.cli, unoflip_protocol.limits
vars(unoflip_protocol.limits).update({limits})
if (seed := {seed}) is not None:
    unoflip_host.runtime.hosting.SystemRandom = lambda: random.Random(seed)
unoflip_net.cli.main()
"""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def gateway_of(host):
    """The process itself: on Windows, a launcher with the same arguments may stand above it."""
    descendants = psutil.Process(host.process.pid).children(recursive=True)
    return [process for process in descendants if "gateway" in process.cmdline()][-1]


def is_open(port):
    with socket.socket() as knock:
        return knock.connect_ex(("127.0.0.1", port)) == 0


class Program:
    """Its output goes to files, so that it can never block on a full pipe."""

    def __init__(self, command, folder, environment, **popen):
        folder.mkdir()
        self._out, self._err = folder / "out", folder / "err"
        popen.setdefault("stdin", subprocess.DEVNULL)
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.process = subprocess.Popen(
                command, stdout=out, stderr=err, env=environment, **popen
            )

    @property
    def out(self):
        return self._out.read_text(encoding="utf-8", errors="replace")

    @property
    def err(self):
        return self._err.read_text(encoding="utf-8", errors="replace")

    def events(self, name):
        whole_lines = self.out.split("\n")[:-1]
        return [event for event in map(json.loads, whole_lines) if event["event"] == name]

    def wait_for(self, condition):
        """Wait until the condition holds; fail at once if the process ends without it."""

        def check():
            ended = self.process.poll() is not None
            result = condition()
            assert result or not ended, f"it ended first:\n{self.out}\n{self.err}"
            return result

        return wait_until(check)

    def says(self, text, times=1):
        self.wait_for(lambda: self.out.count(text) >= times)

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())
        self.process.stdin.flush()

    def event(self, name):
        return self.wait_for(lambda: self.events(name))[0]

    @property
    def address(self):
        return f"127.0.0.1:{self.event('listening')['port']}"

    def wait(self):
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.wait()
        if self.process.stdin:
            self.process.stdin.close()


class Programs:
    def __init__(self, folder):
        self._folder, self._started = folder, []

    def start(self, *args, home=None, prefix=(), seed=None, limits=None, **popen):
        """A `seed` fixes a host's deals, and `limits` changes some, where luck would decide."""
        unoflip = UNOFLIP
        if seed is not None or limits:
            unoflip = [sys.executable, "-c", PREPARED.format(seed=seed, limits=limits or {})]
        environment = dict(os.environ, PYTHONUTF8="1")
        if home:
            environment["UNOFLIP_HOME"] = str(self._folder / home)
        folder = self._folder / f"program-{len(self._started)}"
        program = Program([*prefix, *unoflip, *map(str, args)], folder, environment, **popen)
        self._started.append(program)
        return program

    def run(self, *args, **options):
        program = self.start(*args, **options)
        program.code = program.wait()
        return program

    def host(self, command, *args, **options):
        """A headless host on a free port of loopback, once it is listening."""
        port = () if "--resume" in args else ("--port", 0)
        program = self.start(command, "--bind", "127.0.0.1", "--json", *port, *args, **options)
        program.event("listening")
        return program

    def bot(self, host, name, *args, bot="random", **options):
        flags = ("--bind", "127.0.0.1", "--bot", bot, "--name", name)
        return self.start("join", host.address, *flags, *args, **options)

    def end_all(self):
        for program in self._started:
            program.kill()
