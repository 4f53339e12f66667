"""One stay at a game: it gives the client model a connection, a clock and the player's files."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Protocol, Self

from unoflip_client.connection.session import Session, TurnedAway
from unoflip_client.connection.target import Target
from unoflip_client.history.keeper import RoundKeeper
from unoflip_client.model.client import Client, Output
from unoflip_client.model.clock import Clock, Timer
from unoflip_client.model.news import News
from unoflip_client.model.plan import Applicant
from unoflip_client.model.room.entry import Operator, Question
from unoflip_client.model.room.leaving import farewell, seat_is_void
from unoflip_client.model.room.offers import Offer
from unoflip_client.model.room.seats import UnsureOfSeat
from unoflip_client.profile import Profile
from unoflip_protocol.messages.requests import Close, Leave, Request
from unoflip_protocol.messages.updates import Bye, Handover, Reply

if TYPE_CHECKING:
    from unoflip_client.model.learning.lesson import Lesson

NAMES_SECONDS = 3  # between two looks at a sign-up list, while a player picks their name from it

Ask = Callable[[Question], Awaitable[str | None]]


class Counterpart(Protocol):
    """What a visit talks to: the `Session` with a host, or the lesson's."""

    applicant: Applicant
    listeners: list[Callable[[News], None]]

    async def run(self, applicant: Applicant) -> str: ...
    def send(self, request: Request) -> asyncio.Future[Reply]: ...
    async def leave(self, goodbye: Close | Leave) -> None: ...


class Visit:
    def __init__(
        self,
        profile: Profile,
        session: Counterpart,
        operator: Operator,
        clock: Clock,
        lesson: "Lesson | None" = None,
    ) -> None:
        # Only a host has seats to keep, rounds for the history, and a table that can move.
        self._host_session = session if isinstance(session, Session) else None
        started_host = isinstance(session, Session) and session.target.owner_code is not None
        self.profile = profile
        self.clock = clock
        self.client = Client(
            session.applicant,
            operator,
            started_host=started_host,
            auto_uno=lambda: profile.settings.auto_uno,
            lesson=lesson,
        )
        self.situation = self.client.situation
        self._keeper = RoundKeeper(self.situation, profile.open_history, self._tell)
        self.listeners: list[Callable[[News], None]] = []
        if self._host_session and profile.home:
            self.listeners.append(self._keeper.on_news)
        self.has_left = False
        self._session = session
        self._timer: Timer | None = None
        self._running: asyncio.Task[str] | None = None
        session.listeners.append(self._hear)

    @classmethod
    def to(
        cls,
        target: Target,
        applicant: Applicant,
        profile: Profile,
        operator: Operator,
        clock: Clock,
    ) -> Self:
        tickets = profile.tickets() if profile.home else None
        session = Session(applicant, target, tickets, is_bot=operator == "bot")
        return cls(profile, session, operator, clock)

    @classmethod
    def to_lesson(
        cls, lesson: "Lesson", applicant: Applicant, profile: Profile, clock: Clock, pace: float
    ) -> Self:
        from unoflip_client.connection.lesson_session import LessonSession

        return cls(profile, LessonSession(applicant, lesson, clock, pace), "person", clock, lesson)

    def start(self, ask: Ask) -> asyncio.Task[str]:
        """The task of `run`. A front end that takes over from another gets the same task."""
        self._ask = ask
        if self._running is None:
            self._running = asyncio.create_task(self.run(lambda question: self._ask(question)))
        return self._running

    async def stop(self) -> None:
        """End the task of `start`, if it still runs."""
        if self._running:
            self._running.cancel()
            await asyncio.gather(self._running, return_exceptions=True)

    async def run(self, ask: Ask | None = None) -> str:
        """Stay until the game ends, putting any question at the door to `ask`.

        Returns a closing sentence, or raises UnoflipError.
        """
        try:
            while True:
                try:
                    return await self._session.run(self.situation.applicant)
                except TurnedAway as refusal:
                    if not await self._overcome(refusal.bye, ask):
                        raise
                except UnsureOfSeat as doubt:
                    if not await self._overcome(doubt, ask):
                        raise
        finally:
            self._set_timer(None)
            await self._keeper.finish()

    def send(self, request: Request) -> asyncio.Future[Reply]:
        """Send a request. Its reply always comes, and needn't be awaited: listeners get it too."""
        reply = self._session.send(request)
        self.client.sent(request)
        return reply

    def answer(self, offer: Offer, *, yes: bool) -> asyncio.Future[Reply] | None:
        """Answer an offer. Returns the host's reply, if anything had to be sent."""
        request = self.client.moving.answer(offer, yes=yes)
        if yes and self._host_session and offer.purpose == "take_over":
            self._host_session.take_over()
        elif yes and self._host_session and offer.purpose == "return_to_copy":
            self._host_session.return_to_later_copy()
        return self.send(request) if request else None

    def give_up_later_copy(self) -> None:
        if self._host_session:
            self._host_session.give_up_later_copy()

    async def leave(self, *, close_host: bool) -> str:
        """Say goodbye to the host, and return a closing sentence. Cancel `run` afterwards."""
        self.has_left = True
        goodbye, closing = farewell(self.situation, close_host=close_host)
        await self._session.leave(goodbye)
        if self._host_session and seat_is_void(self.situation):
            self._host_session.forget_seat()
        return closing

    async def _overcome(self, obstacle: Bye | UnsureOfSeat, ask: Ask | None) -> bool:
        """Ask the player what could get them in. Returns whether to try again."""
        entry = self.client.entry
        if (question := entry.question_after(obstacle)) is None:
            return False
        answer = question.assumed
        if answer is None and ask:
            refreshing = asyncio.create_task(self._keep_names_fresh(question))
            try:
                answer = await ask(question)
            finally:
                refreshing.cancel()
        return entry.answer(question, answer)

    async def _keep_names_fresh(self, question: Question) -> None:
        while question.free_names and self._host_session:
            await asyncio.sleep(NAMES_SECONDS)
            if (names := await self._host_session.free_names()) is not None:
                question.free_names.update(names)

    def _hear(self, news: News) -> None:
        if isinstance(news, Handover) and self._host_session and self.client.moving.take_consent():
            self._host_session.host(news)
        self._carry_out(self.client.hear(news, self.clock.time()))

    def _carry_out(self, outputs: list[Output]) -> None:
        """Send the model's requests, pass its news on, and set the timer for its deadline."""
        self._set_timer(self.client.deadline)
        for output in outputs:
            if isinstance(output, Request):
                self.send(output)
            else:
                self._tell(output)

    def _set_timer(self, deadline: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if deadline is not None:
            self._timer = self.clock.call_later(
                deadline - self.clock.time(), lambda: self._carry_out(self.client.tick(deadline))
            )

    def _tell(self, news: News) -> None:
        for listener in self.listeners:
            listener(news)
