"""The end of a round: every hand, how the points add up, and who leads."""

from unoflip_client.model.play.narration import called
from unoflip_client.model.play.prompts import pause_text
from unoflip_client.model.play.scoreboard import Scoreboard
from unoflip_client.model.room import readiness
from unoflip_client.screens.drawing.animations import draw_confetti
from unoflip_client.screens.drawing.cards import LARGE, SMALL, chip, draw_card
from unoflip_client.screens.pages.game import GameContext, GamePage
from unoflip_client.screens.pages.watching import watcher_hint, watcher_keys
from unoflip_client.screens.toolkit.canvas import Canvas, Span, columns, fit, width_of
from unoflip_client.screens.toolkit.dialogs import flow
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import KIND_OF, NUMBERS, POINTS, Face, Side
from unoflip_protocol.messages.requests import Pause, Ready
from unoflip_protocol.messages.updates import Player, TableUpdate

WIDEST = 104
NAME_WIDTH = 20
FIGURE_WIDTH = 7
FIGURES_WIDTH = 3 * FIGURE_WIDTH
OTHER_ROWS = 6  # of the sheet: the headline, the headings, the arithmetic and gaps


class Scores(GamePage):
    def __init__(self, game: GameContext) -> None:
        super().__init__(game)
        self._top = 0  # the first row in view
        self._hidden = 0  # how many rows don't fit

    def side(self) -> Side:
        return self.game.table.view.side

    def _scroll(self, step: int) -> None:
        self._top = min(max(self._top + step, 0), self._hidden)

    def keys(self) -> list[Key]:
        game, table = self.game, self.game.table
        keys = [] if table.state == "match_over" else self._next_round_keys()
        if self._hidden:
            keys += arrows("up down", "scroll", self._scroll)
            keys += arrows("wheel-up wheel-down", "", self._scroll)
        return keys + game.replay_key() + game.common_keys()

    def _next_round_keys(self) -> list[Key]:
        game, table = self.game, self.game.table
        if table.paused and game.situation.is_owner:
            return [Key("enter", "go on", game.settled(game.asks(Pause(False))))]
        if table.view.seat is None:
            return watcher_keys(game)
        if readiness.is_due(game.situation):
            return [Key("enter space r", "next round", game.settled(game.asks(Ready())))]
        return []

    def draw(self, canvas: Canvas) -> None:
        game, table, theme = self.game, self.game.table, canvas.theme
        self.draw_header(canvas, Scoreboard(table).match_length, right="SCORES")
        body = canvas.area(0, 1, canvas.width, canvas.height - 5)
        self._draw_sheet(body)
        game.log.draw(canvas.area(1, canvas.height - 4, canvas.width - 2, 2))
        self.draw_prompt(
            canvas.area(0, canvas.height - 2, canvas.width, 1), *self.prompt(theme), game.deadline
        )
        if table.view.seat is None:
            self.draw_hint(canvas, watcher_hint(game))
        if game.animated and table.view.winner is not None:
            draw_confetti(body, game.prompt_at)

    def _draw_sheet(self, body: Canvas) -> None:
        """Draw the last card if there is room, the headline, a row for each hand, and the sum."""
        table, theme = self.game.table, body.theme
        scoreboard = Scoreboard(table)
        width = min(body.width - 2, WIDEST)
        rows = _score_rows(table, scoreboard, theme, width)
        spare = body.height - len(rows) - OTHER_ROWS
        size = next((size for size in (LARGE, SMALL) if size[1] + 1 <= spare), None)
        top = size[1] + 1 if size else 0
        sheet = body.middle(width, top + len(rows) + OTHER_ROWS)
        if size:
            draw_card(sheet.area((width - size[0]) // 2, 0, *size), table.view.top)
        sheet.centre(top, f"  {_headline(table)}  ", theme.accent)
        sheet.put(3, top + 2, "Player".ljust(NAME_WIDTH - 3) + "Cards left", theme.dim)
        headings = "".join(heading.rjust(FIGURE_WIDTH) for heading in _headings(scoreboard))
        sheet.right(top + 2, headings, theme.dim)
        space = sheet.height - top - OTHER_ROWS
        self._hidden = max(len(rows) - space, 0)
        self._scroll(0)
        for y, row in enumerate(rows[self._top : self._top + space], top + 3):
            sheet.spans(0, y, row)
        if self._top < self._hidden:
            sheet.put(NAME_WIDTH, sheet.height - 3, "▼ more", theme.key)
        sheet.paragraph(sheet.height - 2, scoreboard.arithmetic)

    def prompt(self, theme: Theme) -> tuple[str, str]:
        table, seat = self.game.table, self.game.table.view.seat
        if table.state == "match_over":
            if seat is not None and table.players[seat].member in _absentees(table):
                return "You were away or out of time for too long, so you rank last.", theme.alert
            return "The match is over.", theme.accent
        if table.paused:
            return pause_text(table.paused, self.game.situation), theme.alert
        if seat is not None and readiness.is_due(self.game.situation):
            return "Press Enter when you are ready for the next round.", theme.accent
        return readiness.waiting_text(self.game.situation), theme.panel


def _headline(table: TableUpdate) -> str:
    view = table.view
    if view.winner is None:
        return "The round was stopped, and every hand counts as it stands."
    if view.winner == view.seat:
        return f"You win round {table.round}!"
    return f"{called(table, view.winner)} wins round {table.round}!"


def _absentees(table: TableUpdate) -> set[int]:
    return {standing.member for standing in table.standings if standing.absent}


def _headings(scoreboard: Scoreboard) -> tuple[str, str, str]:
    if scoreboard.scoring.keeps_totals:
        return "Hand", "Round", scoreboard.scoring.figure_heading
    return "Hand", "", "Wins" if scoreboard.shows_wins else ""


def _total(scoreboard: Scoreboard, player: Player) -> str:
    """A player's figure in the last column."""
    if scoreboard.scoring.keeps_totals:
        return str(player.score)
    return str(player.wins) if scoreboard.shows_wins else ""


def _score_rows(
    table: TableUpdate, scoreboard: Scoreboard, theme: Theme, width: int
) -> list[list[Span]]:
    """The players by place, each with their cards and figures. A large hand takes several rows."""
    places, held = scoreboard.places, scoreboard.held
    hand_width = width - NAME_WIDTH - FIGURES_WIDTH
    rows: list[list[Span]] = []
    for seat in sorted(range(len(places)), key=lambda seat: places[seat]):
        player = table.players[seat]
        cards = [_priced(face, theme) for face in table.view.seats[seat].faces]
        first_row, *more_rows = flow(cards, hand_width)
        first_row = first_row or [("went out", theme.dim)]
        mark = " (absent)" if player.member in _absentees(table) else ""
        name = fit(f"{places[seat]:2} {player.name}", NAME_WIDTH - 1 - len(mark)) + mark
        gain = f"+{player.gain}" if player.gain else ""
        rows.append(
            [
                (name, theme.accent if seat == table.view.seat else "bold"),
                (" " * (NAME_WIDTH - columns(name)), ""),
                *first_row,
                (str(held[seat]).rjust(hand_width - width_of(first_row) + FIGURE_WIDTH), ""),
                (gain.rjust(FIGURE_WIDTH), theme.key),
                (_total(scoreboard, player).rjust(FIGURE_WIDTH), "bold"),
            ]
        )
        rows += [[(" " * NAME_WIDTH, ""), *row] for row in more_rows]
    return rows


def _priced(face: Face, theme: Theme) -> Span:
    """A card's chip, with its value unless that is its number."""
    text, style = chip(face, theme)
    return text if KIND_OF[face] in NUMBERS else f"{text} ({POINTS[face]})", style
