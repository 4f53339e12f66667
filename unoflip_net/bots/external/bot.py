"""Other people's bots: each runs in a process of its own, and a fault costs it only a move."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any, Protocol

import msgspec
from msgspec import Struct

from unoflip_net.bots.base import Bot
from unoflip_net.bots.external.messages import VERSION, Choose, Message, Observe, Start
from unoflip_net.bots.external.prints import shortened
from unoflip_net.bots.external.process import Breakdown, Program, Timeout
from unoflip_net.engine.actions import Action
from unoflip_net.engine.events import Event
from unoflip_net.engine.legality import as_offered
from unoflip_net.engine.refusals import why_not
from unoflip_net.engine.view import View, default_action
from unoflip_net.errors import UnoflipError
from unoflip_net.text import clean

FREE_RESTARTS = 2  # in a row; after more, the bot sits out 10 moves, then 100, and so on
MAX_REASON = 300  # characters in the sentence for one fault


class Limits(Struct, frozen=True):
    """Seconds that a bot has for an answer."""

    start: float = 10
    move: float = 2


class Running(Protocol):
    """What runs a bot and answers for it: a `Program`, unless it is being debugged."""

    def ask(self, line: bytes, seconds: float) -> bytes: ...
    def take_prints(self) -> bytes: ...
    def close(self) -> None: ...
    def kill(self) -> None: ...


class _Mistake(Exception):
    """A wrong answer from a program that can still be asked again. The text is a sentence."""


class ExternalBot(Bot):
    """A bot that asks a program for its moves, and makes a default move when that fails."""

    def __init__(
        self,
        command: Sequence[str],
        rng: Random,
        on_fault: Callable[[str], None],
        limits: Limits,
        launch: Callable[[Sequence[str]], Running] = Program,
    ) -> None:
        super().__init__(rng)
        self._command = command
        self._on_fault = on_fault
        self._limits = limits
        self._launch = launch
        self._program: Running | None = None
        self._earlier_prints = b""  # of programs that broke down
        self._started = False
        self._wants_events = True
        self._breakdowns = 0  # since its last answer to `choose`
        self._moves_to_sit_out = 0
        self._last_breakdown: Breakdown | None = None
        self._closed = False

    def take_prints(self) -> str:
        """What the bot printed since the last call."""
        printed = self._earlier_prints
        self._earlier_prints = b""
        if self._program:
            printed = shortened(printed + self._program.take_prints())
        return printed.decode(errors="replace")

    def restart(self, rng: Random) -> None:
        """Have the bot start afresh, in the same process unless that has broken down."""
        self.rng = rng
        self._started = False
        # Hangs cost real time, so they are remembered. Otherwise rounds stay independent.
        keeps_hanging = self._breakdowns > 0 and isinstance(self._last_breakdown, Timeout)
        if not keeps_hanging:
            self._breakdowns = self._moves_to_sit_out = 0
        if not self._moves_to_sit_out:
            with self._reporting_faults():
                self._start()

    def start(self) -> None:
        """Start the bot for the first time. Raises UnoflipError if it can't."""
        try:
            self._start()
        except (_Mistake, Breakdown) as fault:
            raise UnoflipError(_sentence(fault)) from None

    def observe(self, view: View, events: Sequence[Event]) -> None:
        if self._started and self._wants_events:
            with self._reporting_faults():
                self._ask(Observe(view, tuple(events)), self._limits.move)

    def choose(self, view: View) -> Action | None:
        if self._moves_to_sit_out:
            self._moves_to_sit_out -= 1
            assert self._last_breakdown is not None
            reason = _sentence(self._last_breakdown)
            self._on_fault(f"{reason} After that happened again and again, it sat out.")
        else:
            with self._reporting_faults():
                return self._choice(view)
        return default_action(view) if view.my_turn else None

    def close(self) -> None:
        """End the program. Another thread may still be waiting for its answer."""
        self._closed = True
        if self._program:
            self._program.close()

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except (_Mistake, Breakdown) as fault:
            if not self._closed:
                self._on_fault(_sentence(fault))

    def _choice(self, view: View) -> Action | None:
        if not self._started:
            self._start()
            if self._wants_events:
                self._ask(Observe(view, ()), self._limits.move)
        answer = self._ask(Choose(view), self._limits.move)
        self._breakdowns = 0
        return _legal_action(view, answer)

    def _start(self) -> None:
        answer = self._ask(Start(VERSION, self.rng.getrandbits(32)), self._limits.start)
        declines_events = isinstance(answer, dict) and answer.get("observe") is False
        self._wants_events = not declines_events
        self._started = True

    def _ask(self, message: Message, seconds: float) -> Any:
        if self._closed:
            raise Breakdown("The bot has been closed.")
        try:
            self._program = self._program or self._launch(self._command)
            answer = _parsed(self._program.ask(msgspec.json.encode(message), seconds))
        except Breakdown as breakdown:
            self._break_down(breakdown, starting=isinstance(message, Start))
            raise
        if isinstance(answer, dict) and "error" in answer:
            raise _Mistake(f"The bot failed: {answer['error']}")
        return answer

    def _break_down(self, breakdown: Breakdown, *, starting: bool) -> None:
        if self._program:
            self._program.kill()
            self._earlier_prints = shortened(self._earlier_prints + self._program.take_prints())
        self._program = None
        self._started = False
        breakdown.at_start_up = starting
        self._last_breakdown = breakdown
        self._breakdowns += 1
        if self._breakdowns > FREE_RESTARTS:
            self._moves_to_sit_out = 10 ** (self._breakdowns - FREE_RESTARTS)


def _sentence(fault: Exception) -> str:
    """A fault's text, fit to show. It may quote the bot, so it is cut, cleaned and ended here."""
    sentence = clean(str(fault)[:MAX_REASON]).rstrip(".") + "."
    if isinstance(fault, Breakdown) and fault.at_start_up:
        return f"{sentence} It failed at start-up."
    return sentence


def _parsed(line: bytes) -> Any:
    try:
        return msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8))
    except (ValueError, msgspec.DecodeError, RecursionError):
        text = line[:60].decode(errors="replace").strip()
        raise Breakdown(f"The bot wrote {text!r}, which is not JSON.") from None


def _legal_action(view: View, answer: Any) -> Action | None:
    try:
        action: Action | None = msgspec.convert(answer, Action | None)
    except (ValueError, msgspec.ValidationError) as error:
        raise _Mistake(f"The bot answered with something that is no action: {error}") from None
    if action is None:
        if view.my_turn:
            raise _Mistake("The bot chose nothing on its turn.")
        return None
    if as_offered(action, len(view.hand), view.rules) not in view.actions:
        raise _Mistake(f"The bot made an illegal move ({action.do}): {why_not(view, action)}")
    return action
