"""A real host on loopback inside the test's own event loop, and clients to go with it."""

import asyncio
import secrets
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from unoflip_client.commands.player import own_profile
from unoflip_client.connection.target import Target
from unoflip_client.model.plan import Applicant
from unoflip_client.visit import Visit
from unoflip_host.model.schema import Config
from unoflip_host.runtime.hosting import Launch, host_game, new_game
from unoflip_net.engine.rules import make_rules
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.updates import Said

LOOPBACK = "127.0.0.1"
PATIENCE = 60  # only ever used up by a failing test


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (result := condition()):
            await asyncio.sleep(0.005)
    return result


def unique_title():
    """Other tests advertise on loopback at the same time."""
    return f"Test {secrets.token_hex(4)}"


@dataclass
class RunningHost:
    title: str
    reports: list
    task: asyncio.Task
    stop: asyncio.Event

    @property
    def port(self):
        return self.reports[0]["port"]

    def target(self, *, owner=False):
        code = self.reports[0]["owner_code"] if owner else None
        return Target([(LOOPBACK, self.port)], owner_code=code, advertised=False)


@asynccontextmanager
async def running_host(*, rules=None, bots=0, bot_level="normal", owned=False, **config):
    """`rules` is a dict of options; `config` holds more fields of Config, such as start_at."""
    config = {"title": unique_title(), "bind": LOOPBACK, "port": 0} | config
    reports, stop = [], asyncio.Event()
    game = new_game(Config(rules=make_rules(rules or {}), **config))
    launch = Launch(*game, {}, bots, bot_level, owned)
    task = asyncio.create_task(host_game(launch, reports.append, stop))
    try:
        await until(lambda: reports or task.done())
        yield RunningHost(config["title"], reports, task, stop)
    finally:
        stop.set()
        await task


def visit_to(target, name, operator="person", **applicant):
    """Its `news` lists all that it hears."""
    applicant = Applicant(name, named=True, bind=LOOPBACK, **applicant)
    visit = Visit.to(target, applicant, own_profile(), operator, asyncio.get_running_loop())
    visit.news = []
    visit.listeners.append(visit.news.append)
    return visit


@asynccontextmanager
async def joined(target, name, **applicant):
    """A connected visit, whose run is its `task`."""
    visit = visit_to(target, name, **applicant)
    visit.task = asyncio.create_task(visit.run())
    try:
        await until(lambda: visit.situation.room or visit.task.done())
        if not visit.situation.room:
            visit.task.result()
        yield visit
    finally:
        visit.task.cancel()
        with suppress(asyncio.CancelledError, UnoflipError):
            await visit.task


async def says(program, text):
    await until(lambda: text in program.out or program.process.poll() is not None)
    assert text in program.out, program.out + program.err


async def ends(program):
    """Its exit code."""
    await until(lambda: program.process.poll() is not None)
    return program.process.returncode


def told(visit):
    """All that has been said to a visit."""
    return [news.text for news in visit.news if isinstance(news, Said)]


def connected(visit):
    return [member.name for member in visit.situation.room.members if member.connected]
