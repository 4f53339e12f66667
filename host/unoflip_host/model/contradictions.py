"""Finding where a saved game contradicts itself, so that it is refused and never played.

Decoding has checked each value by itself. These checks compare the values with one another.
"""

from collections import Counter
from collections.abc import Iterable

from unoflip_host.model.life_cycle import WITH_A_VOID_DEAL, saved_state
from unoflip_host.model.schema import Result, SavedGame, SavedMove, SavedTable
from unoflip_net.engine.actions import IllegalAction
from unoflip_net.engine.cards import DECK_SIZE, SIDES, Card, side_faces, spoken
from unoflip_net.engine.round import MAX_ACTIONS, Round
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from unoflip_net.text import counted


class Contradiction(Exception):
    """A fault in a saved game. Its text names the cause in a whole sentence."""


def check_game(game: SavedGame) -> None:
    """Raise Contradiction unless a host could have saved this game."""
    _check_numbers(game)
    _check_phase(game)
    for table in game.tables:
        _check_seats(game, table)
        _check_match(game, table)
        _check_deck(table)
        _check_round(game, table)
    if _has_repeats(member for table in game.tables for member in table.seats):
        raise Contradiction("One player has two seats.")
    for result in game.results:
        _check_result(game, result)


def _has_repeats(numbers: Iterable[int]) -> bool:
    return any(count > 1 for count in Counter(numbers).values())


def _check_numbers(game: SavedGame) -> None:
    """Check that no member or table has another's id, or one that is still to be given out."""
    room = game.room
    if _has_repeats(member.id for member in game.members):
        raise Contradiction("Two players have the same id.")
    if any(member.id > room.members_made for member in game.members):
        raise Contradiction("A player has an id that the game has not given out.")
    if _has_repeats(table.id for table in game.tables):
        raise Contradiction("Two tables have the same id.")
    if any(table.id > room.tables_made for table in game.tables):
        raise Contradiction("A table has an id that the game has not given out.")
    if _has_repeats(result.id for result in game.results):
        raise Contradiction("Two results have the same id.")


def _check_phase(game: SavedGame) -> None:
    room = game.room
    if game.tables and room.phase in ("lobby", "break"):
        raise Contradiction("A match is under way, although the game is not being played.")
    if room.config.schedule:
        if room.phase == "playing" and room.stage < 1:
            raise Contradiction("The tournament is being played, but no stage has begun.")
    elif len(game.tables) > 1:
        raise Contradiction("The game has one table, but several matches are under way.")
    elif room.phase != "lobby" and not game.tables:
        raise Contradiction("The game is being played, but its table is missing.")


def _check_seats(game: SavedGame, table: SavedTable) -> None:
    if not MIN_PLAYERS <= len(table.seats) <= MAX_PLAYERS:
        raise Contradiction(
            f"Table {table.number} has {counted(len(table.seats), 'seat')},"
            f" but a match needs {MIN_PLAYERS} to {MAX_PLAYERS}."
        )
    players = {member.id for member in game.members if member.role != "spectator"}
    if not players.issuperset(table.seats):
        raise Contradiction(f"Table {table.number} seats somebody who is not among the players.")


def _check_match(game: SavedGame, table: SavedTable) -> None:
    match = table.match
    seats = len(table.seats)
    if len(match.scores) != seats:
        raise Contradiction(
            f"Table {table.number} has {counted(len(match.scores), 'score')}"
            f" for {counted(seats, 'seat')}."
        )
    if not match.rules.can_seat(seats):
        raise Contradiction(f"The {seats} seats of table {table.number} can't play in pairs.")
    if not 0 <= match.dealer < seats:
        raise Contradiction(f"The dealer of table {table.number} has no seat there.")
    if match.rules != game.room.config.rules:
        raise Contradiction(f"Table {table.number} has other rules than its game.")
    is_scored = table.state != "playing"
    # During a round, these may be from before a seat was added or taken away.
    if is_scored and any(len(values) not in (0, seats) for values in (match.held, match.gains)):
        raise Contradiction(f"The hands that table {table.number} scored don't match its seats.")
    rounds_due = table.round if is_scored else table.round - 1
    if table.round < 1 or match.rounds_played != rounds_due:
        raise Contradiction(
            f"Table {table.number} is in round {table.round},"
            f" but has scored {counted(match.rounds_played, 'round')}."
        )
    _check_scores(table)


def _check_scores(table: SavedTable) -> None:
    if min(table.match.scores) < 0:
        raise Contradiction(f"Table {table.number} has a score below zero.")
    for line in table.sheet:
        if not len(line.members) == len(line.gains) == len(line.totals):
            raise Contradiction(f"The scoresheet of table {table.number} doesn't match its seats.")
    if not table.sheet:  # as in the first round, and in a game that an earlier release saved
        return
    last_line = table.sheet[-1]
    totals = dict(zip(last_line.members, last_line.totals, strict=True))
    for member, score in zip(table.seats, table.match.scores, strict=True):
        if member in totals and totals[member] != score:
            raise Contradiction(f"The scores of table {table.number} differ from its scoresheet.")


def _check_deck(table: SavedTable) -> None:
    if len(table.deck) != DECK_SIZE:
        raise Contradiction(
            f"The deck of table {table.number} has {counted(len(table.deck), 'card')}"
            f" instead of {DECK_SIZE}."
        )
    for index, side in enumerate(SIDES):
        found = Counter(card[index] for card in table.deck)
        expected = Counter(side_faces(side))
        if found != expected:
            extra = spoken(min(found - expected))
            missing = spoken(min(expected - found))
            raise Contradiction(
                f'The deck of table {table.number} has an extra "{extra}" in place of "{missing}".'
            )


def _check_round(game: SavedGame, table: SavedTable) -> None:
    game_round = _replayed(table, game.moves.get(table.id, []))
    if saved_state(game.room) in WITH_A_VOID_DEAL:
        return  # a standby copy has the table's state, but not the moves that led to it
    # The reverse is no contradiction: a host that fails while it scores has saved the last move.
    has_ended = game_round.over or len(game_round.history) >= MAX_ACTIONS
    if table.state != "playing" and not has_ended:
        raise Contradiction(f"The round at table {table.number} is scored, but nobody has won it.")


def _replayed(table: SavedTable, moves: list[SavedMove]) -> Round:
    """The table's round after its saved moves, each of which must be legal."""
    piles = iter([pile for move in moves for pile in move.shuffles])

    def saved_shuffle(spent: list[Card]) -> list[Card]:
        pile = next(piles, [])
        if Counter(pile) != Counter(spent):
            raise Contradiction(
                f"A shuffle at table {table.number} doesn't hold the cards that were discarded."
            )
        return pile

    seats = len(table.seats)
    match = table.match
    game_round = Round.from_deck(match.rules, seats, match.dealer, table.deck, saved_shuffle)
    for position, move in enumerate(moves, start=1):
        if not 0 <= move.seat < seats:
            raise Contradiction(
                f"Move {position} at table {table.number} is by a seat that isn't there."
            )
        try:
            game_round.apply(move.seat, move.action)
        except IllegalAction:
            raise Contradiction(
                f"Move {position} at table {table.number} is against the rules."
            ) from None
    if next(piles, None) is not None:
        raise Contradiction(f"Table {table.number} has more shuffles than its round needed.")
    return game_round


def _check_result(game: SavedGame, result: Result) -> None:
    placed = [placing.member for placing in result.placings]
    if _has_repeats(placed):
        raise Contradiction("A result places one player twice.")
    if not all(1 <= placing.place <= len(placed) for placing in result.placings):
        raise Contradiction("A result has a place that its table didn't have.")
    if not game.room.config.schedule:
        return  # a single table forgets those who have left, but keeps their results
    if not {member.id for member in game.members}.issuperset(placed):
        raise Contradiction("A result places somebody who is not among the entrants.")
    if not 1 <= result.stage <= game.room.stage:
        raise Contradiction(f"There is a result for stage {result.stage}, which has not begun.")
