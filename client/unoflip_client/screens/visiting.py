"""A visit in the full screen, from the questions at the door to the closing sentence."""

import asyncio
import math
from functools import partial
from typing import Any

from unoflip_client.connection.target import Target
from unoflip_client.model.plan import Applicant
from unoflip_client.model.room import entry
from unoflip_client.model.room.check_in import matching
from unoflip_client.profile import Profile
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.pages.router import Router
from unoflip_client.screens.toolkit.choices import Item
from unoflip_client.screens.toolkit.dialogs import Finder, Menu, Question
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.page import PlainWanted, Waiting
from unoflip_client.screens.toolkit.shell import NOTICE_SECONDS, Shell
from unoflip_client.visit import Visit
from unoflip_net.text import MAX_PIN, checked

LESSON_PACE = 1.2  # seconds before each of the others' moves
LONGEST_MENU = 9  # a longer list of choices gets a search field


async def go_to(shell: Shell, profile: Profile, applicant: Applicant, target: Target) -> str:
    return await stay(shell, Visit.to(target, applicant, profile, "person", shell.clock))


async def learn(shell: Shell, profile: Profile, applicant: Applicant, next_step: str) -> str:
    """Play the lesson, and return a closing sentence, which may end with `next_step`."""
    from unoflip_client.model.learning.lesson import FOR_SCREEN, Lesson

    lesson = Lesson(applicant.name, FOR_SCREEN)
    shell.notice_seconds = math.inf  # an explanation waits for a slow reader
    try:
        await stay(shell, Visit.to_lesson(lesson, applicant, profile, shell.clock, LESSON_PACE))
    finally:
        shell.notice_seconds = NOTICE_SECONDS
        shell.notify("")
    return lesson.closing(next_step)


async def stay(shell: Shell, visit: Visit) -> str:
    """Show a visit until it ends or the player quits. Returns a closing sentence.

    If the player asks for plain mode, this raises PlainWanted and leaves the visit running.
    """
    game = GameContext(shell, visit)
    router = Router(game)
    shell.show(router)
    running = visit.start(partial(_ask, shell, router))
    quitting, plain_wanted = game.menu.quitting, game.plain_wanted
    try:
        await _first_of(running, quitting, plain_wanted)
        room = visit.situation.room
        if running.done() and not running.exception() and room and room.phase == "over":
            await _first_of(quitting, plain_wanted)  # the standings stay until then
        if plain_wanted.done():
            raise PlainWanted(visit)
        if running.done():
            return running.result()
        shell.show(Waiting("Leaving…", shell.exit))
        return await visit.leave(close_host=quitting.result())
    finally:
        router.stop()
        if not plain_wanted.done():
            await visit.stop()


async def _first_of(*endings: asyncio.Future[Any]) -> None:
    await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)


async def _ask(shell: Shell, router: Router, question: entry.Question) -> str | None:
    """Put one of the entry's questions to the player. None means that they gave up."""
    answer: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
    heading, text, choices = question.heading, question.text, question.choices
    numbers = {choice: str(number) for number, choice in enumerate(choices, 1)}
    if question.free_names:
        question.free_names.on_change = shell.redraw

    def item(choice: str, key: str = "") -> Item:
        """A name that has gone keeps its place, so that nothing moves under the cursor."""
        value = "not free" if question.is_gone(choice) else ""
        return Item(choice, partial(answer.set_result, choice), key, value)

    def numbered() -> list[Item]:
        return [item(choice, numbers.get(choice, "")) for choice in question.current_choices]

    def typed(line: str) -> None:
        answer.set_result(line if question.may_be_blank else checked(line, "PIN", MAX_PIN))

    def fitting(text: str) -> list[Item]:
        """The choices that fit a search. The last is for everybody else, so it always stays."""
        *names, other = question.current_choices
        return [item(choice) for choice in [*matching(names, text), other]]

    give_up = partial(answer.set_result, None)
    shell.show(Waiting("", shell.exit))
    if len(choices) > LONGEST_MENU:
        shell.open(Finder(shell, heading, text, fitting, give_up))
    elif choices:
        shell.open(Menu(shell, heading, numbered, text, give_up))
    else:
        field = Field(MAX_PIN, keeps_case=not question.may_be_blank)  # only a PIN can't be blank
        shell.open(Question(shell, heading, text, field, typed, give_up))
    given = await answer
    shell.show(router)
    return given
