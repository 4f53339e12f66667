"""The hands at the end of a round, with each player's place and figures."""

from itertools import chain

from unoflip_client.model.play.scoreboard import Scoreboard
from unoflip_client.screens.drawing.cards import labels
from unoflip_client.screens.toolkit.canvas import Span, columns, fit, width_of
from unoflip_client.screens.toolkit.dialogs import flow
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, NUMBERS, POINTS, Face
from unoflip_protocol.messages.updates import TableUpdate

USUAL_WIDTH, WIDEST = 104, 160  # a sheet grows beyond the first only to keep a hand on one row
NAME_WIDTH = 20
FIGURE_WIDTH, NARROW_FIGURE_WIDTH = 7, 6
CARDS_BESIDE_FROM = 64  # columns; in fewer, each hand goes below its player
PLACE_WIDTH = 3
ABSENT = " (absent)"
SPELLINGS = 4  # of a card, from words in full to a chip


def absentees(table: TableUpdate) -> set[int]:
    return {standing.member for standing in table.standings if standing.absent}


class Hands:
    """The players by place, under a row of headings, laid out for at most `widest` columns."""

    def __init__(self, table: TableUpdate, theme: Theme, widest: int) -> None:
        self._table = table
        self._theme = theme
        self._scoreboard = Scoreboard(table)
        self._has_cards_beside = widest >= CARDS_BESIDE_FROM
        self._figure_width = FIGURE_WIDTH if self._has_cards_beside else NARROW_FIGURE_WIDTH
        self._figures_width = 3 * self._figure_width
        spelt = [self._cards(seat, 0) for seat in range(len(table.players))]
        longest_hand = max(width_of(cards) + len(cards) for cards in spelt)
        wanted = NAME_WIDTH + longest_hand + self._figures_width
        self.width = min(max(wanted, USUAL_WIDTH), WIDEST, widest)

    def rows(self, most: int) -> list[list[Span]]:
        """The rows, with the cards spelt as fully as fits `most` rows, or the rows of chips."""
        in_chips = self._rows(SPELLINGS - 1)
        for spelling in range(SPELLINGS - 1):
            rows = self._rows(spelling)
            if len(rows) <= max(most, len(in_chips)):
                return rows
        return in_chips

    def _rows(self, spelling: int) -> list[list[Span]]:
        places, held = self._scoreboard.places, self._scoreboard.held
        rows = [self._headings()]
        teams = self._table.view.rules.teams(len(places))
        second_partners = {team[1] for team in teams if len(team) > 1}
        for seat in chain(*sorted(teams, key=lambda team: places[team[0]])):
            figures = self._figures(seat, held[seat])
            place = str(places[seat])
            if seat in second_partners:  # the row above has the pair's place and points
                place = "&"
                figures[1:] = [(" " * width_of(figures[1:]), "")]
            cards = self._cards(seat, spelling) or [("went out", self._theme.dim)]
            if self._has_cards_beside:
                indent = NAME_WIDTH
                first, *more = flow(cards, self.width - NAME_WIDTH - self._figures_width)
                left = [*self._name(seat, place, NAME_WIDTH), *first]
            else:
                indent = PLACE_WIDTH
                more = flow(cards, self.width - indent)
                left = self._name(seat, place, self.width - self._figures_width + 2)
            rows.append(self._spread(left, figures))
            rows += [[(" " * indent, ""), *row] for row in more]
        return rows

    def _headings(self) -> list[Span]:
        scoring, dim = self._scoreboard.scoring, self._theme.dim
        if scoring.keeps_totals:
            headings = ["Round", scoring.figure_heading]
        else:
            headings = ["", "Wins" if self._scoreboard.shows_wins else ""]
        left = " " * PLACE_WIDTH + "Player"
        if self._has_cards_beside:
            left = left.ljust(NAME_WIDTH) + "Cards left"
        right = "Hand" + "".join(heading.rjust(self._figure_width) for heading in headings)
        return self._spread([(left, dim)], [(right, dim)])

    def _spread(self, left: list[Span], right: list[Span]) -> list[Span]:
        return [*left, (" " * (self.width - width_of(left) - width_of(right)), ""), *right]

    def _name(self, seat: int, place: str, width: int) -> list[Span]:
        player = self._table.players[seat]
        mark = ABSENT if player.member in absentees(self._table) else ""
        name = fit(f"{place:>2} {player.name}", width - 1 - len(mark)) + mark
        style = self._theme.accent if seat == self._table.view.seat else "bold"
        return [(name, style), (" " * (width - columns(name)), "")]

    def _figures(self, seat: int, held: int) -> list[Span]:
        player, scoreboard = self._table.players[seat], self._scoreboard
        gain = f"+{player.gain}" if player.gain else ""
        if scoreboard.scoring.keeps_totals:
            total = str(player.score)
        else:
            total = str(player.wins) if scoreboard.shows_wins else ""
        return [
            (str(held), ""),
            (gain.rjust(self._figure_width), self._theme.key),
            (total.rjust(self._figure_width), "bold"),
        ]

    def _cards(self, seat: int, spelling: int) -> list[Span]:
        faces = self._table.view.seats[seat].faces
        return [(_priced(face, spelling), self._theme.card[COLOR_OF[face]]) for face in faces]


def _priced(face: Face, spelling: int) -> str:
    """A card's label, with its value unless that is its number."""
    names = labels(face)
    is_chip = spelling == SPELLINGS - 1
    label = names[-1] if is_chip else names[min(spelling, len(names) - 2)]
    if KIND_OF[face] not in NUMBERS:
        label = f"{label} ({POINTS[face]})"
    return label if is_chip else f" {label} "
