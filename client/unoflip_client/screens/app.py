"""From a plan to a closing sentence, in the full screen."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from unoflip_client.model.learning.offer import offers_lesson, way_to_bots
from unoflip_client.model.plan import FIREWALL, Applicant, Hosting, Plan
from unoflip_client.profile import Profile
from unoflip_client.screens.pages.outside.home import Home
from unoflip_client.screens.pages.outside.welcome import wants_lesson, welcome
from unoflip_client.screens.toolkit.page import Waiting
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.screens.toolkit.terminal import run_in_terminal
from unoflip_net.errors import UnoflipError

if TYPE_CHECKING:
    from unoflip_client.connection.target import Target

FROM_HOME = "press p"  # to play against bots


def run_screens(plan: Plan, profile: Profile) -> int:
    return run_in_terminal(profile.settings, partial(follow, plan, profile))


def run_lesson(applicant: Applicant, profile: Profile) -> int:
    return run_in_terminal(
        profile.settings, partial(_learn, profile, applicant, "run `unoflip solo`")
    )


async def follow(plan: Plan, profile: Profile, shell: Shell) -> str:
    """Returns a closing sentence. A game asked for by a command raises its UnoflipError."""
    if plan.ask_name:
        await welcome(shell, profile, plan.applicant)
    closing = ""
    if offers_lesson(plan) and await wants_lesson(shell):
        closing = await _learn(profile, plan.applicant, way_to_bots(plan, FROM_HOME), shell)
    if plan.start == "host":
        return await _host(shell, profile, plan.applicant, plan.hosting)
    while way := await Home(shell, plan, profile, closing).choose(meanwhile=_game_screens):
        applicant, where = way
        try:
            if where == "lesson":
                closing = await _learn(profile, applicant, FROM_HOME, shell)
            elif isinstance(where, Hosting):
                closing = await _host(shell, profile, applicant, where)
            else:
                await shell.show_first(Waiting("Joining the game…", shell.exit))
                closing = await _game_screens()(shell, profile, applicant, where)
        except UnoflipError as error:
            if plan.start == "join":
                raise
            closing = str(error)
        if plan.start == "join":
            return closing
    return ""


async def _learn(profile: Profile, applicant: Applicant, way_to_bots: str, shell: Shell) -> str:
    await shell.show_first(Waiting("Setting the table…", shell.exit))
    from unoflip_client.screens.visiting import learn

    return await learn(shell, profile, applicant, way_to_bots)


async def _host(shell: Shell, profile: Profile, applicant: Applicant, hosting: Hosting) -> str:
    await shell.show_first(
        Waiting("Setting the table…", shell.exit, "" if hosting.solo else FIREWALL)
    )
    from unoflip_client.connection.launcher import launch

    applicant = hosting.founder(applicant)
    launching = asyncio.create_task(launch(hosting, applicant))
    await asyncio.sleep(0)  # the host starts while the game's screens are imported
    return await _game_screens()(shell, profile, applicant, await launching)


def _game_screens() -> Callable[[Shell, Profile, Applicant, "Target"], Awaitable[str]]:
    """Slow to import, so that is done while something else is awaited."""
    from unoflip_client.screens.visiting import go_to

    return go_to
