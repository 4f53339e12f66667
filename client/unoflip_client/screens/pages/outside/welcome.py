"""The first launch."""

import asyncio

from unoflip_client.model.plan import WELCOME, Guest
from unoflip_client.profile import Profile
from unoflip_client.screens.toolkit.dialogs import Question
from unoflip_client.screens.toolkit.page import Field, Waiting
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.errors import UnoflipError
from unoflip_net.text import MAX_NAME, checked_name, in_sentence


async def welcome(shell: Shell, profile: Profile, guest: Guest) -> None:
    """Ask for the player's name, and save it. Escape leaves the question for next time."""
    answered = asyncio.Event()

    def answer(text: str) -> None:
        guest.name = checked_name(text.strip() or guest.name)
        try:
            profile.change_setting("name", guest.name)
        except UnoflipError as error:
            shell.notify(str(error))
        answered.set()

    text = f"{WELCOME} Type it, or press Enter to play as {in_sentence(guest.name)}."
    shell.show(Waiting("", shell.exit))
    shell.open(Question(shell, "Your name", text, Field(MAX_NAME), answer, answered.set))
    await answered.wait()
