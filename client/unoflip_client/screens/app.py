"""The way into the full screen: from a plan to a closing sentence."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from unoflip_client.model.learning.offer import (
    BOTS_BY_COMMAND,
    BOTS_FROM_HOME,
    after_lesson,
    offers_lesson,
)
from unoflip_client.model.plan import FIREWALL, Applicant, Hosting, Plan
from unoflip_client.model.sentences import Wording
from unoflip_client.profile import Profile
from unoflip_client.screens.pages.outside.home import Home
from unoflip_client.screens.pages.outside.welcome import wants_lesson, welcome
from unoflip_client.screens.terminal.process import InPlain, run_in_terminal
from unoflip_client.screens.toolkit.page import Waiting
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.config.settings import Settings
from unoflip_net.errors import UnoflipError

if TYPE_CHECKING:
    from unoflip_client.connection.target import Target
    from unoflip_client.model.learning.replay import Replay


def run_screens(plan: Plan, profile: Profile, in_plain: InPlain) -> int:
    return run_in_terminal(profile.settings, partial(follow, plan, profile), in_plain)


def run_lesson(applicant: Applicant, profile: Profile) -> int:
    return run_in_terminal(profile.settings, partial(_learn, profile, applicant, BOTS_BY_COMMAND))


def run_replay(replay: "Replay", settings: Settings) -> int:
    from unoflip_client.screens.pages.outside.replay import watch

    return run_in_terminal(settings, partial(watch, replay))


async def follow(plan: Plan, profile: Profile, shell: Shell) -> str:
    """Carry out a plan, and return a closing sentence.

    If a game that a command asked for fails, that raises UnoflipError. One that was chosen on the
    home screen leads back there.
    """
    if plan.ask_name:
        await welcome(shell, profile, plan.applicant)
    closing = ""
    if offers_lesson(plan) and await wants_lesson(shell):
        closing = await _learn(profile, plan.applicant, after_lesson(plan), shell)
    plan.ask_name = False  # plain mode may take the plan over from here
    if plan.start == "host":
        return await _host(shell, profile, plan.applicant, plan.hosting)
    while choice := await Home(shell, plan, profile, closing).choose(meanwhile=_game_screens):
        applicant, where = choice
        try:
            if where == "lesson":
                closing = await _learn(profile, applicant, BOTS_FROM_HOME, shell)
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


async def _learn(profile: Profile, applicant: Applicant, next_step: Wording, shell: Shell) -> str:
    await shell.show_first(Waiting("Setting the table…", shell.exit))
    from unoflip_client.screens.visiting import learn

    return await learn(shell, profile, applicant, next_step.screen)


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
    """Import a game's screens. That is slow, so it is done while something else is awaited."""
    from unoflip_client.screens.visiting import go_to

    return go_to
