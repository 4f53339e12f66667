"""The questions at the first launch: a name, and whether to play the lesson."""

import asyncio
from functools import partial

from unoflip_client.model.learning.offer import OFFER
from unoflip_client.model.plan import WELCOME, Applicant
from unoflip_client.profile import Profile
from unoflip_client.screens.toolkit.choices import Item
from unoflip_client.screens.toolkit.dialogs import Menu, Question
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.page import Waiting
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.errors import UnoflipError
from unoflip_net.text import MAX_NAME, checked_name, in_sentence


async def welcome(shell: Shell, profile: Profile, applicant: Applicant) -> None:
    """Ask for the player's name, and save it. Escape leaves the question for next time."""
    answered = asyncio.Event()

    def answer(text: str) -> None:
        applicant.name = checked_name(text.strip() or applicant.name)
        try:
            profile.change_setting("name", applicant.name)
        except UnoflipError as error:
            shell.notify(str(error))
        answered.set()

    text = f"{WELCOME} Type it, or press Enter to play as {in_sentence(applicant.name)}."
    shell.show(Waiting("", shell.exit))
    shell.open(Question(shell, "Your name", text, Field(MAX_NAME), answer, answered.set))
    await answered.wait()


async def wants_lesson(shell: Shell) -> bool:
    answer: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
    accept = partial(answer.set_result, True)
    decline = partial(answer.set_result, False)
    items = [Item("Yes, teach me", accept, "y"), Item("No, not now", decline, "n")]
    shell.open(Menu(shell, "Learn to play", items, OFFER, decline))
    return await answer
