"""`join --bot`: a bot plays a seat, with no screen."""

import asyncio
import sys
from collections import deque
from functools import lru_cache, partial
from random import Random

from unoflip_client.connection.nearby import find_target
from unoflip_client.connection.session import News, Session, StatusChanged
from unoflip_client.history import keep_rounds
from unoflip_client.model.plan import Plan
from unoflip_net.bots import Bot
from unoflip_net.bots.loading import bot_name, open_bot
from unoflip_net.engine.actions import Action
from unoflip_protocol.requests import Back, Move, Ready
from unoflip_protocol.standings import in_a_line
from unoflip_protocol.updates import RoomUpdate, TableUpdate, Welcome

PATIENCE_SECONDS = 120
TIMER_SLACK = 0.05  # a timer on Windows can fire a little early
MAX_FAULTS = 100
MAX_BACKLOG = 1000  # updates that a slow bot has not seen yet


def run_bot(plan: Plan, spec: str) -> int:
    guest = plan.guest
    if not guest.named:
        guest.name, guest.named = bot_name(spec), True

    async def play(bot: Bot) -> str:
        session = Session(guest, await find_target(plan.query, guest.bind), PATIENCE_SECONDS)
        keep_rounds(session)
        session.listeners.append(partial(_report, session))
        return await BotPlayer(session, bot).run()

    # Cached, so that a fault that keeps happening is told once.
    with open_bot(spec, Random(), lru_cache(MAX_FAULTS)(_warn)) as bot:
        print(asyncio.run(play(bot)))
    return 0


def _warn(text: str) -> None:
    print(text, file=sys.stderr)


def _report(session: Session, news: News) -> None:
    if isinstance(news, StatusChanged) and news.message:
        _warn(news.message)
    elif isinstance(news, Welcome) and session.room is None:
        print(f"Joined as {news.name}.", flush=True)
    elif isinstance(news, TableUpdate) and news.standings and news.events:
        print(in_a_line(news.standings), flush=True)


class BotPlayer:
    def __init__(self, session: Session, bot: Bot) -> None:
        self._session, self._bot = session, bot
        self._unseen: deque[TableUpdate] = deque(maxlen=MAX_BACKLOG)
        self._wake = asyncio.Event()
        self._ready_for: tuple[int, int] | None = None
        session.listeners.append(self._on_news)

    async def run(self) -> str:
        playing = asyncio.create_task(self._play())
        running = asyncio.create_task(self._session.run())
        try:
            await asyncio.wait((playing, running), return_when=asyncio.FIRST_COMPLETED)
            if playing.done():
                playing.result()  # it only ends by raising
            return running.result()
        finally:
            playing.cancel()
            running.cancel()

    def _on_news(self, news: News) -> None:
        session = self._session
        if isinstance(news, RoomUpdate):
            me = session.me
            wanted = me and (
                me.role == "waiting" or (me.role == "player" and news.phase == "lobby")
            )
            if me and wanted and not me.ready:
                session.send(Ready())
        elif isinstance(news, StatusChanged):
            self._ready_for = None
        elif isinstance(news, TableUpdate) and news.view.seat is not None:
            if news.state == "round_over" and self._ready_for != (news.table, news.round):
                self._ready_for = (news.table, news.round)
                session.send(Ready())
            if news.stood_in:
                session.send(Back())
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
                await self._session.send(Move(table.table, table.prompt, action))

    def _think(self, updates: list[TableUpdate]) -> Action | None:
        for update in updates:
            self._bot.observe(update.view, update.events)
        table = updates[-1]
        return self._bot.choose(table.view) if table.view.actions and not table.paused else None
