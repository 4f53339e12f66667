"""A table's figures and places, as every screen and plain mode show them.

`Scoring` decides what the figures mean. This applies it to one update, and adds the evening's
wins, which are all that there is to show for a match of a single round.
"""

from unoflip_client.model.play.narration import called
from unoflip_client.model.play.partners import team_words
from unoflip_net.engine.cards import POINTS
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted
from unoflip_protocol.messages.standings import is_last_for_absence
from unoflip_protocol.messages.updates import Standing, TableUpdate


class Scoreboard:
    """The scores of one table update. Every list is by seat."""

    def __init__(self, table: TableUpdate) -> None:
        self._table = table
        self.scoring = scoring_of(table.view.rules)

    @property
    def held(self) -> list[int]:
        """The value of each hand that is face up, as they all are once the round is over."""
        return [sum(POINTS[face] for face in seat.faces) for seat in self._table.view.seats]

    @property
    def figures(self) -> list[int]:
        """The numbers that rank the seats after a round."""
        return self.scoring.figures([player.score for player in self._table.players], self.held)

    @property
    def places(self) -> list[int]:
        """The places after a round. At the end they are the host's, who knows of absentees."""
        final = {standing.member: standing.place for standing in self._table.standings}
        so_far = self.scoring.places(self.figures)
        return [
            final.get(player.member, so_far[seat])
            for seat, player in enumerate(self._table.players)
        ]

    @property
    def shows_wins(self) -> bool:
        """Whether matches won stand in for totals. A tournament and an older host count none."""
        return not self.scoring.keeps_totals and any(player.wins for player in self._table.players)

    def running_figure(self, seat: int, *, brief: bool = False) -> str:
        """What stands beside a player during play, such as "12 points". It may be nothing."""
        player = self._table.players[seat]
        if self.scoring.keeps_totals:
            return f"{player.score} pts" if brief else self.scoring.figure_text(player.score)
        if self.shows_wins:
            return counted(player.wins, "win")
        return ""

    def final_figure(self, standing: Standing) -> int | None:
        """The figure that gave a row its place, if one did.

        In a single round that is the hand, unless its player has left or the match was called off.
        """
        if self.scoring.keeps_totals:
            return standing.score
        members = [player.member for player in self._table.players]
        is_level = all(row.place == 1 or is_last_for_absence(row) for row in self._table.standings)
        if is_level or standing.member not in members:
            return None
        return self.figures[members.index(standing.member)]

    @property
    def match_length(self) -> str:
        """How far the match has come, for a header."""
        rules, number = self._table.view.rules, self._table.round
        if not self.scoring.keeps_totals:
            return "One round"
        if rules.rounds:
            return f"Round {number} of {rules.rounds}"
        return f"Round {number}, to {rules.target}"

    @property
    def arithmetic(self) -> str:
        """How the points of the round that has just ended came about, if that needs saying."""
        table, winner = self._table, self._table.view.winner
        if not self.scoring.keeps_totals:
            return ""
        if winner is None and not any(player.gain for player in table.players):
            return "This round was not scored."
        rules = table.view.rules
        if not self.scoring.winner_collects and rules.partners:
            return self.scoring.explanation
        if not self.scoring.winner_collects:
            return "Everybody adds their own hand to their total, and the lowest total wins."
        if winner is None:
            return ""
        winners = rules.team_of(winner, len(table.players))
        hands = [value for seat, value in enumerate(self.held) if seat not in winners]
        addition = str(sum(hands))
        if len(hands) > 1:
            addition = f"{' + '.join(map(str, hands))} = {sum(hands)}"
        if rules.partners:
            return f"{team_words(table, winner)} score their opponents' cards: {addition}."
        if winner == table.view.seat:
            return f"You score all the cards left: {addition}."
        return f"{called(table, winner)} scores all the cards left: {addition}."
