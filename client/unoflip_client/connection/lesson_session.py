"""A session that talks to the lesson instead of a host. It has no socket and no file."""

import asyncio
from collections.abc import Callable
from itertools import count

from unoflip_client.model.clock import Clock, Timer
from unoflip_client.model.learning.lesson import Lesson
from unoflip_client.model.news import News
from unoflip_client.model.plan import Applicant
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.requests import Close, Leave, Request
from unoflip_protocol.messages.updates import Reply


class LessonSession:
    def __init__(self, applicant: Applicant, lesson: Lesson, clock: Clock, pace: float) -> None:
        """`pace` is the seconds before each opponent's move. At 0, they move before the reply."""
        self.applicant = applicant
        self.listeners: list[Callable[[News], None]] = []
        self._lesson = lesson
        self._clock = clock
        self._pace = pace
        self._ids = count(1)
        self._timer: Timer | None = None
        self._left = asyncio.Event()

    async def run(self, applicant: Applicant) -> str:
        self._tell(self._lesson.begin(self._pace))
        try:
            await self._left.wait()
            return ""
        finally:
            if self._timer:
                self._timer.cancel()

    def send(self, request: Request) -> asyncio.Future[Reply]:
        request.id = next(self._ids)
        loop = asyncio.get_running_loop()
        reply: asyncio.Future[Reply] = loop.create_future()
        loop.call_soon(self._answer, request, reply)  # like a host, it answers later
        return reply

    async def leave(self, goodbye: Close | Leave) -> None:
        self._left.set()

    def _answer(self, request: Request, future: asyncio.Future[Reply]) -> None:
        reply = Reply(request.id)
        try:
            self._tell(self._lesson.answer(request))
        except UnoflipError as refusal:
            reply = Reply(request.id, "refused", str(refusal))
        self._let_others_move()
        if not future.done():
            future.set_result(reply)
        self._tell([reply])

    def _let_others_move(self) -> None:
        if self._timer or not self._lesson.others_are_due:
            return
        if self._pace:
            self._timer = self._clock.call_later(self._pace, self._move_another)
        else:
            self._move_another()

    def _move_another(self) -> None:
        self._timer = None
        self._tell(self._lesson.move_another())
        self._let_others_move()

    def _tell(self, all_news: list[News]) -> None:
        for news in all_news:
            for listener in self.listeners:
                listener(news)
