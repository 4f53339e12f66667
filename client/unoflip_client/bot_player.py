"""`join --bot`: a bot plays a seat, with no screen."""

import asyncio
import sys
from collections import deque
from functools import lru_cache, partial
from random import Random

from unoflip_client.connection.nearby import find_target
from unoflip_client.model.news import CopiesCompared, News, NotSaved, StatusChanged
from unoflip_client.model.plan import Plan
from unoflip_client.model.room.offers import later_text
from unoflip_client.model.situation import Situation
from unoflip_client.profile import Profile
from unoflip_client.visit import Visit
from unoflip_net.bots import Bot
from unoflip_net.bots.external.loading import bot_name, open_bot
from unoflip_net.engine.actions import Action
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.loops import run_loop
from unoflip_protocol.messages.requests import Move
from unoflip_protocol.messages.standings import in_a_line
from unoflip_protocol.messages.updates import TableUpdate, Welcome

TIMER_SLACK = 0.05  # a timer on Windows can fire a little early
MAX_FAULTS = 100
MAX_BACKLOG = 1000  # updates that a slow bot has not seen yet


def run_bot(plan: Plan, profile: Profile, spec: str) -> int:
    applicant = plan.applicant
    if not applicant.named:
        applicant.name = bot_name(spec)
        applicant.named = True

    async def play(bot: Bot) -> str:
        target = await find_target(plan.query, applicant.bind, profile.tickets().lost_games())
        visit = Visit.to(target, applicant, profile, "bot", asyncio.get_running_loop())
        visit.listeners.append(partial(_report, visit.situation))
        return await BotPlayer(visit, bot).run()

    # Cached, so that a fault that keeps happening is told once.
    with open_bot(spec, Random(), lru_cache(MAX_FAULTS)(_warn)) as bot:
        print(run_loop(play(bot)))
    return 0


def _warn(text: str) -> None:
    print(text, file=sys.stderr)


def _report(situation: Situation, news: News) -> None:
    if isinstance(news, StatusChanged) and news.message:
        _warn(news.message)
    elif isinstance(news, NotSaved):
        _warn(news.text)
    elif isinstance(news, CopiesCompared) and news.later:
        _warn(later_text(news.later))
    elif isinstance(news, Welcome) and situation.room is None:
        print(f"Joined as {news.name}.", flush=True)
    elif isinstance(news, TableUpdate) and news.standings and news.events:
        print(in_a_line(news.standings, scoring_of(news.view.rules)), flush=True)


class BotPlayer:
    """Shows a bot every update of its seat, and sends the moves that it chooses."""

    def __init__(self, visit: Visit, bot: Bot) -> None:
        self._visit = visit
        self._bot = bot
        self._unseen: deque[TableUpdate] = deque(maxlen=MAX_BACKLOG)
        self._wake = asyncio.Event()
        visit.listeners.append(self._on_news)

    async def run(self) -> str:
        playing = asyncio.create_task(self._play())
        running = asyncio.create_task(self._visit.run())
        try:
            await asyncio.wait((playing, running), return_when=asyncio.FIRST_COMPLETED)
            if playing.done():
                playing.result()  # it only ends by raising
            return running.result()
        finally:
            playing.cancel()
            running.cancel()

    def _on_news(self, news: News) -> None:
        if isinstance(news, TableUpdate) and news.view.seat is not None:
            self._unseen.append(news)
            self._wake.set()

    async def _play(self) -> None:
        while True:
            await self._wake.wait()
            self._wake.clear()
            updates = [self._unseen.popleft() for _ in range(len(self._unseen))]
            # In a thread, so that a slow bot doesn't stop the heartbeats.
            action = await asyncio.to_thread(self._think, updates)
            table = updates[-1]
            if action and action.do == "catch":
                await asyncio.sleep(table.catch_in + TIMER_SLACK)
            if action:
                await self._visit.send(Move(table.table, table.prompt, action))

    def _think(self, updates: list[TableUpdate]) -> Action | None:
        for update in updates:
            self._bot.observe(update.view, update.events)
        table = updates[-1]
        if table.paused or not table.view.actions:
            return None
        return self._bot.choose(table.view)
