"""The way into the plain game."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial

from unoflip_client.connection.nearby import find_target
from unoflip_client.connection.target import parse_address
from unoflip_client.model.learning.offer import BOTS_BY_COMMAND, offers_lesson
from unoflip_client.model.learning.replay import Replay
from unoflip_client.model.plan import Applicant, Plan
from unoflip_client.model.room.entry import Operator
from unoflip_client.plain.console import Console, open_console
from unoflip_client.plain.home import (
    BACK_AT_START,
    HELP,
    Choice,
    Home,
    offer_lesson,
    start_host,
    welcome,
)
from unoflip_client.plain.replay import step_through
from unoflip_client.plain.visiting import learn, stay
from unoflip_client.profile import Profile
from unoflip_client.visit import Visit
from unoflip_net.errors import UnoflipError
from unoflip_net.loops import run_loop
from unoflip_net.signals import on_signals


def run_plain(plan: Plan, profile: Profile) -> int:
    return _run(partial(follow, plan, profile))


def run_plain_lesson(applicant: Applicant, profile: Profile) -> int:
    async def program(console: Console) -> None:
        console.say(await learn(console, profile, applicant, BOTS_BY_COMMAND.plain))

    return _run(program)


def run_plain_replay(replay: Replay) -> int:
    return _run(partial(step_through, replay))


async def carry_on(visit: Visit) -> str:
    """Go on with a visit that the full screen began. Returns a closing sentence."""
    with _own_console() as console:
        return await stay(console, visit)


@contextmanager
def _own_console() -> Iterator[Console]:
    console = open_console()
    with on_signals(console.stop, "SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        yield console


def _run(program: Callable[[Console], Awaitable[None]]) -> int:
    async def main() -> None:
        with _own_console() as console:
            await program(console)

    run_loop(main())
    return 0


async def follow(plan: Plan, profile: Profile, console: Console) -> None:
    """Carry out a plan. Raises UnoflipError."""
    if plan.ask_name and not await welcome(console, profile, plan.applicant):
        return
    if offers_lesson(plan) and not await offer_lesson(console, plan, profile):
        return
    if plan.start == "home":
        await _from_home(plan, profile, console)
    elif plan.start == "host":
        await _visit(profile, console, await start_host(console, plan.hosting, plan.applicant))
    elif choice := await _find(plan, profile, console):
        await _visit(profile, console, choice)


async def _visit(profile: Profile, console: Console, choice: Choice) -> None:
    applicant, target = choice
    operator: Operator = "person" if console.interactive else "pipe"
    visit = Visit.to(target, applicant, profile, operator, asyncio.get_running_loop())
    console.say(await stay(console, visit))


async def _from_home(plan: Plan, profile: Profile, console: Console) -> None:
    console.say(f"UNO Flip. You are {plan.applicant.name}. Type one of these:", *HELP)
    home = Home(console, plan, profile)
    while choice := await home.choose():
        try:
            await _visit(profile, console, choice)
            return
        except UnoflipError as error:
            console.say(str(error), BACK_AT_START)


async def _find(plan: Plan, profile: Profile, console: Console) -> Choice | None:
    """Find the game that `unoflip join` means. None means that the player gave up."""
    if console.interactive and not parse_address(plan.query or ""):
        return await Home(console, plan, profile).choose(seek=True, title=plan.query)
    finding = asyncio.create_task(
        find_target(plan.query, plan.applicant.bind, profile.tickets().lost_games())
    )
    stopped = asyncio.create_task(console.stopped.wait())
    await asyncio.wait((finding, stopped), return_when=asyncio.FIRST_COMPLETED)
    stopped.cancel()
    if not finding.done():
        finding.cancel()
        return None
    return plan.applicant, finding.result()
