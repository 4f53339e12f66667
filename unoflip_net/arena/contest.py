"""Playing a contest's deals. A deal depends only on the seed and its number."""

from collections.abc import Generator
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from random import Random

from msgspec import Struct

from unoflip_net.arena.lineups import balanced_tables
from unoflip_net.arena.referee import play_round
from unoflip_net.bots import Bot, View, built_in
from unoflip_net.bots.external.bot import ExternalBot, Limits
from unoflip_net.engine.cards import new_deck, shuffled
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import Rules
from unoflip_net.records import Record, record_of


class Entrant(Struct, frozen=True):
    name: str
    command: list[str] | None = None  # None for the built-in bot of that name


class Contest(Struct, frozen=True, kw_only=True):
    entrants: list[Entrant]
    rules: Rules
    rounds: int
    seats: int
    seed: int
    strict: bool = False
    limits: Limits = Limits()

    @property
    def deals(self) -> int:
        return -(-self.rounds // self.seats)


class Incident(Struct):
    """The fault that stops a strict contest."""

    entrant: int
    reason: str
    round: int  # from 1
    view: View
    record: Record
    output: str


class DealResult(Struct):
    table: list[int]  # entrants
    winners: list[int | None] = []  # an entrant for each rotation, or None if nobody went out
    decisions: int = 0
    faults: dict[int, dict[str, int]] = {}  # by entrant, how often each reason came up
    incident: Incident | None = None


class _Fault(Exception):
    def __init__(self, entrant: int, reason: str) -> None:
        self.entrant, self.reason = entrant, reason


def play_deals(contest: Contest, first: int = 0, step: int = 1) -> Generator[DealResult]:
    """The results of every `step`th deal."""
    tables = balanced_tables(len(contest.entrants), contest.seats, Random(f"{contest.seed} tables"))
    with ExitStack() as cleanup:
        room = _Room(contest, cleanup)
        for deal, table in islice(enumerate(tables), first, contest.deals, step):
            yield room.play(deal, table)


class _Room:
    """The entrants of one process. Their programs run on from round to round."""

    def __init__(self, contest: Contest, cleanup: ExitStack) -> None:
        self._contest = contest
        self._result = DealResult([])
        self._programs: dict[int, ExternalBot] = {}
        for index, entrant in enumerate(contest.entrants):
            if entrant.command:
                on_fault = partial(self._note_fault, index)
                bot = ExternalBot(entrant.command, Random(), on_fault, contest.limits)
                self._programs[index] = cleanup.enter_context(closing(bot))

    def play(self, deal: int, table: list[int]) -> DealResult:
        contest, seats = self._contest, len(table)
        result = self._result = DealResult(table)
        deck = new_deck(contest.rules.deck, Random(f"{contest.seed} deal {deal}"))
        for number in range(deal * seats, min((deal + 1) * seats, contest.rounds)):
            seated = table[number % seats :] + table[: number % seats]
            # One generator a round, as seeding one takes as long as a move.
            rng = Random(f"{contest.seed} round {number}")
            game = Round.from_deck(contest.rules, seats, 0, deck, partial(shuffled, rng=rng))
            try:
                bots = [self._fresh_bot(entrant, rng) for entrant in seated]
                result.decisions += play_round(game, bots)
            except _Fault as fault:
                result.incident = self._incident(fault, number, game, seated)
                break
            winner = game.state.winner
            result.winners.append(None if winner is None else seated[winner])
        return result

    def _fresh_bot(self, entrant: int, rng: Random) -> Bot:
        if program := self._programs.get(entrant):
            program.restart(Random(rng.getrandbits(64)))
            return program
        return built_in(self._contest.entrants[entrant].name, rng)

    def _note_fault(self, entrant: int, reason: str) -> None:
        reasons = self._result.faults.setdefault(entrant, {})
        reasons[reason] = reasons.get(reason, 0) + 1
        if self._contest.strict:
            raise _Fault(entrant, reason)

    def _incident(self, fault: _Fault, number: int, game: Round, seated: list[int]) -> Incident:
        view = game.view(seated.index(fault.entrant))
        record = record_of(game, [self._contest.entrants[entrant].name for entrant in seated])
        self._programs[fault.entrant].close()  # so that all that it printed has been read
        output = self._programs[fault.entrant].output
        return Incident(fault.entrant, fault.reason, number + 1, view, record, output)
