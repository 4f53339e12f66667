"""Playing a contest's deals. A deal depends only on the seed and its number.

A game is a single round, or a whole match. A deal is one game's cards, played in each rotation
of the seats.
"""

import math
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import islice
from random import Random

from msgspec import Struct

from unoflip_net.arena.entrants import Entrant
from unoflip_net.arena.lineups import balanced_tables, tables_of_pairs
from unoflip_net.arena.referee import play_round, verdict
from unoflip_net.arena.results import DealResult, Incident, RoundId, RoundResult, Trial
from unoflip_net.bots import Bot, built_in
from unoflip_net.bots.external.bot import ExternalBot, Limits
from unoflip_net.bots.external.loading import launch_for_debugging
from unoflip_net.bots.external.process import Program
from unoflip_net.engine.cards import Card, new_deck, shuffled
from unoflip_net.engine.match import Match
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import MAX_PLAYERS, Rules, Team
from unoflip_net.errors import UnoflipError
from unoflip_net.records import Record, record_of

CROWD_SEATS = 4  # when the bots don't fit at one table
MAX_WINLESS_ROUNDS = 10  # in a row; bots that never go out might never end their match


class Contest(Struct, frozen=True, kw_only=True):
    """Everything that decides a run of the arena. An entrant is known by its index here."""

    entrants: list[Entrant]
    rules: Rules
    games: int
    seed: int
    matches: bool = False  # whether a game is a whole match
    most_seats: int | None = None
    strict: bool = False
    forfeit: bool = False
    debug: bool = False
    limits: Limits = Limits()
    logs: bool = False
    records: bool = False
    losses_of: int | None = None  # the entrant whose lost rounds alone are recorded

    @property
    def players(self) -> list[int]:
        """The entrants that are not left out."""
        return [index for index, entrant in enumerate(self.entrants) if not entrant.left_out]

    @property
    def programs(self) -> list[int]:
        """The players that aren't built in."""
        return [index for index in self.players if self.entrants[index].command]

    @property
    def seats(self) -> int:
        players = len(self.players)
        if self.most_seats:
            seats = min(players, self.most_seats)
        else:
            seats = players if players <= MAX_PLAYERS else CROWD_SEATS
        return seats - seats % 2 if self.rules.partners else seats

    @property
    def fixed_pairs(self) -> list[Team]:
        """The entrants that are partners in every deal. Pairs are fixed only if all sit at once."""
        if self.rules.partners and self.seats == len(self.entrants):
            return self.rules.teams(self.seats)
        return []

    @property
    def deals(self) -> int:
        return math.ceil(self.games / self.seats)


def try_programs(contest: Contest, first: int = 0, step: int = 1) -> Generator[Trial]:
    """Try to start every `step`th program, and yield how each went."""
    for entrant in contest.programs[first::step]:
        with closing(_external_bot(contest, entrant, on_fault=lambda reason: None)) as bot:
            failure = None
            try:
                bot.start()
            except UnoflipError as error:
                failure = str(error)
            trial = Trial(entrant, failure, bot.take_prints())
        yield trial


def play_deals(contest: Contest, first: int = 0, step: int = 1) -> Generator[DealResult]:
    """The results of every `step`th deal."""
    players = contest.players
    rng = Random(f"{contest.seed} tables")
    if contest.fixed_pairs:
        tables = tables_of_pairs(len(players), rng)
    else:
        tables = balanced_tables(len(players), contest.seats, rng)
    with ExitStack() as cleanup:
        deal_player = _DealPlayer(contest, cleanup)
        for deal, table in islice(enumerate(tables), first, contest.deals, step):
            yield deal_player.play(deal, [players[place] for place in table])


def _external_bot(contest: Contest, entrant: int, on_fault: Callable[[str], None]) -> ExternalBot:
    command = contest.entrants[entrant].command
    assert command is not None
    launch = launch_for_debugging if contest.debug else Program
    return ExternalBot(command, Random(contest.seed), on_fault, contest.limits, launch)


class _StrictStop(Exception):
    """Ends a strict contest's deal at its first fault."""


class _DealPlayer:
    """Plays the deals of one process. The entrants' programs run on from round to round."""

    # The deal and the round in play.
    _deal: DealResult
    _round_result: RoundResult
    _game_round: Round
    _seated: list[int]
    _forfeited: dict[int, int]  # by seat, how many actions the round had had by then

    def __init__(self, contest: Contest, cleanup: ExitStack) -> None:
        self._contest = contest
        self._programs: dict[int, ExternalBot] = {}
        for entrant in contest.programs:
            bot = _external_bot(contest, entrant, partial(self._note_fault, entrant))
            self._programs[entrant] = cleanup.enter_context(closing(bot))

    def play(self, deal: int, table: list[int]) -> DealResult:
        contest = self._contest
        seats = len(table)
        result = self._deal = DealResult(table)
        cards = Random(f"{contest.seed} deal {deal}")
        decks: list[list[Card]] = []

        def deck(index: int) -> list[Card]:
            """The deck for a game's round of this index, which every rotation shares."""
            if index == len(decks):
                decks.append(new_deck(contest.rules.deck, cards))
            return decks[index]

        with suppress(_StrictStop):
            for number in range(deal * seats, min((deal + 1) * seats, contest.games)):
                rotation = number % seats
                self._seated = table[rotation:] + table[:rotation]
                # One generator a game, as seeding one takes as long as a move.
                rng = Random(f"{contest.seed} round {number}")
                if contest.matches:
                    winners = self._play_match(number + 1, deck, rng)
                else:
                    winners = self._play_round(RoundId(None, number + 1), 0, deck(0), rng).winners
                result.winners.append(winners)
        return result

    def _play_match(
        self, number: int, deck: Callable[[int], list[Card]], rng: Random
    ) -> tuple[int, ...]:
        """Play a match and return its winners. Rotating the seats replaces the draw for dealer."""
        match = Match(self._contest.rules, [0] * len(self._seated), dealer=0)
        winless = 0
        while not match.over:
            if winless == MAX_WINLESS_ROUNDS:
                return ()
            played = match.rounds_played
            result = self._play_round(RoundId(number, played + 1), match.dealer, deck(played), rng)
            winless = 0 if result.winners else winless + 1
            match.score_round([result.held[entrant] for entrant in self._seated])
            match.pass_deal()
        return tuple(self._seated[seat] for seat in match.leader() or ())

    def _play_round(self, name: RoundId, dealer: int, deck: list[Card], rng: Random) -> RoundResult:
        contest = self._contest
        seated = self._seated
        shuffle = partial(shuffled, rng=rng)
        game_round = self._game_round = Round.from_deck(
            contest.rules, len(seated), dealer, deck, shuffle
        )
        result = self._round_result = RoundResult(name)
        self._forfeited = {}
        bots = [self._fresh_bot(entrant, rng) for entrant in seated]
        self._deal.decisions += play_round(game_round, bots, self._forfeited)
        winners, held = verdict(game_round, self._forfeited)
        result.winners = tuple(seated[seat] for seat in winners)
        result.held = dict(zip(seated, held, strict=True))
        if contest.logs:
            result.printed = self._prints()
        if contest.records and self._is_wanted(result):
            result.record = self._record()
        self._deal.rounds.append(result)
        return result

    def _is_wanted(self, result: RoundResult) -> bool:
        """Whether to record this round. With `losses_of`, only that entrant's losses are."""
        loser = self._contest.losses_of
        return loser is None or (loser in self._seated and loser not in result.winners)

    def _fresh_bot(self, entrant: int, rng: Random) -> Bot:
        if program := self._programs.get(entrant):
            program.restart(Random(rng.getrandbits(64)))
            return program
        return built_in(self._contest.entrants[entrant].name, rng)

    def _note_fault(self, entrant: int, reason: str) -> None:
        result = self._round_result
        seat = self._seated.index(entrant)
        reasons = result.faults.setdefault(entrant, {})
        reasons[reason] = reasons.get(reason, 0) + 1
        if self._contest.strict:
            result.printed = self._prints()
            result.record = self._record()
            self._deal.incident = Incident(entrant, reason, self._game_round.view(seat), result)
            raise _StrictStop
        if self._contest.forfeit:
            self._forfeited[seat] = len(self._game_round.history)

    def _prints(self) -> dict[int, str]:
        seated = self._programs.keys() & self._seated
        return {entrant: self._programs[entrant].take_prints() for entrant in seated}

    def _record(self) -> Record:
        names = [self._contest.entrants[entrant].name for entrant in self._seated]
        record = record_of(self._game_round, names)
        for seat, since in self._forfeited.items():
            for action in record.actions[since:]:
                if action.seat == seat:
                    action.covered = True
        return record
