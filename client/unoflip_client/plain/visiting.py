"""A visit in lines: taking commands in order, until the game or the input ends."""

import asyncio
from functools import partial

from unoflip_client.model.plan import Applicant
from unoflip_client.model.room.check_in import matching
from unoflip_client.model.room.entry import Question
from unoflip_client.model.room.leaving import ways_out
from unoflip_client.plain.announcer import Announcer
from unoflip_client.plain.coach import Coach
from unoflip_client.plain.commands.dispatch import Commands
from unoflip_client.plain.console import Console
from unoflip_client.plain.waiting import until
from unoflip_client.profile import Profile
from unoflip_client.visit import Visit
from unoflip_net.errors import UnoflipError
from unoflip_net.text import name_key

LONGEST_LIST = 20  # that is read out


async def learn(console: Console, profile: Profile, applicant: Applicant, next_step: str) -> str:
    """Play the lesson, and return a closing sentence, which may end with `next_step`.

    The other players move at once, so that a pipe's next line is in time.
    """
    from unoflip_client.model.learning.lesson import FOR_PLAIN, Lesson

    lesson = Lesson(applicant.name, FOR_PLAIN)
    await stay(console, Visit.to_lesson(lesson, applicant, profile, asyncio.get_running_loop(), 0))
    return lesson.closing(next_step)


async def stay(console: Console, visit: Visit) -> str:
    """Run a visit until it ends or the player quits. Returns a closing sentence."""
    announcer = Announcer(visit, console)
    commands = Commands(visit, console, announcer)
    coach = Coach(visit.client, console, announcer)
    visit.listeners.append(announcer.on_news)
    announcer.catch_up()
    running = visit.start(partial(_ask, console))
    obeying = asyncio.create_task(_obey(console, visit, commands, coach))
    stopping = asyncio.create_task(_stopped(console, visit))
    tasks = (running, obeying, stopping)
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            return running.result()
        if obeying.done():
            obeying.result()
        if visit.situation.room is None and visit.situation.lost and not console.interactive:
            raise UnoflipError("The host can't be reached: join again once it is back.")
        departure = commands.running.departure
        if departure in ("leave", "close"):
            close_host = departure == "close"
        else:  # the player quit, or the input ended
            close_host = ways_out(visit.situation)[0].closes_host
        return await visit.leave(close_host=close_host)
    finally:
        commands.looking.close_replay()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _ask(console: Console, question: Question) -> str | None:
    """Put one of the entry's questions to the player. None means that they gave up."""
    if not question.choices:
        return await console.ask(question.text)
    shown = list(question.choices)
    other = shown[-1]  # the last choice is for whoever is none of the others
    console.say(question.text)
    while True:
        if len(shown) > LONGEST_LIST:
            console.say(f"There are {len(shown) - 1} names.")
            shown = [other]
        console.say(*(f"  {number}: {choice}" for number, choice in enumerate(shown, start=1)))
        line = await console.ask(f"{question.heading} Type a number, part of a name, or quit.")
        *named, _ = question.current_choices
        answers = {name_key(choice): choice for choice in [*named, other]}
        answers |= {str(number): choice for number, choice in enumerate(shown, start=1)}
        if line is not None and name_key(line) in answers:
            return answers[name_key(line)]
        if line is None or name_key(line) == "quit":
            return None
        if found := [name for name in matching(named, line) if not question.is_gone(name)]:
            shown = [*found, other]
        else:
            console.say("No name has that in it.")


async def _obey(console: Console, visit: Visit, commands: Commands, coach: Coach) -> None:
    """Carry out typed lines, from the moment that there is a game to type at."""
    situation = visit.situation
    await until(visit, lambda: situation.room or situation.lost, seconds=None)
    if situation.match_is_under_way or situation.starts_at_once:
        await until(visit, lambda: situation.table)
    lesson = visit.client.lesson
    while commands.running.departure == "stay":
        if not commands.running.is_asking:
            coach.speak()
        if lesson and lesson.is_over:
            return
        line = await console.read()
        if line is None:
            return
        await commands.obey(line)


async def _stopped(console: Console, visit: Visit) -> None:
    """Wait until the console is stopped, as by Ctrl-C, and the visit can be left in order."""
    await console.stopped.wait()
    if visit.situation.started_host:  # the new host can be closed only from a seat at it
        await until(visit, lambda: visit.situation.room)
