"""The end of a round: every hand, how the points add up, and who leads."""

from functools import partial

from unoflip_client.model.play.narration import called
from unoflip_client.model.play.partners import team_words
from unoflip_client.model.play.prompts import pause_text
from unoflip_client.model.play.scoreboard import Scoreboard
from unoflip_client.model.room import readiness
from unoflip_client.screens.drawing.animations import draw_confetti
from unoflip_client.screens.drawing.bands import Band, stacked
from unoflip_client.screens.drawing.cards import LARGE, SMALL, draw_card
from unoflip_client.screens.drawing.results.hands import Hands, absentees
from unoflip_client.screens.pages.compact import (
    MOST_NAMES,
    Scroller,
    SheetPage,
    blank_band,
    centred_band,
    headline_band,
    lines_band,
)
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.pages.watching import watcher_hint, watcher_keys
from unoflip_client.screens.toolkit.canvas import Canvas, wrap
from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import Face, Side
from unoflip_net.engine.rules import MAX_PLAYERS
from unoflip_protocol.messages.requests import Pause, Ready
from unoflip_protocol.messages.updates import TableUpdate

ABSENTEE = "You were away or out of time for too long, so you rank last."
GAPS = 2  # rows: under the headline, and above the sum


class Scores(SheetPage):
    def __init__(self, game: GameContext) -> None:
        super().__init__(game)
        self._scroller = Scroller()
        self._round: tuple[int, int] | None = None  # the table and round that are scrolled

    def side(self) -> Side:
        return self.game.table.view.side

    def keys(self) -> list[Key]:
        game, table = self.game, self.game.table
        keys = [] if table.state == "match_over" else self._next_round_keys()
        return keys + self.scroll_keys() + game.replay_key() + game.common_keys()

    def scroll_keys(self) -> list[Key]:
        return self._scroller.keys()

    def _next_round_keys(self) -> list[Key]:
        game, table = self.game, self.game.table
        if table.paused and game.situation.is_owner:
            return [Key("enter", "go on", game.settled(game.asks(Pause(False))))]
        if table.view.seat is None:
            return watcher_keys(game)
        if readiness.is_due(game.situation):
            return [Key("enter space r", "next round", game.settled(game.asks(Ready())))]
        return []

    def in_brief(self) -> str:
        return self._prompt(MOST_NAMES)

    def draw(self, canvas: Canvas) -> None:
        game, table = self.game, self.game.table
        self.draw_title(canvas)
        body = self.draw_surroundings(canvas)
        if table.view.seat is None and canvas.frame.is_narrow:
            body = _draw_below(body, watcher_hint(game, canvas), canvas.theme.dim)
        elif table.view.seat is None:
            self.draw_hint(canvas, watcher_hint(game, canvas))
        self.draw_sheet(body)

    def draw_title(self, canvas: Canvas) -> None:
        self.draw_header(canvas, Scoreboard(self.game.table).match_length, right="SCORES")

    def draw_surroundings(self, canvas: Canvas) -> Canvas:
        """Draw the prompt, any wish for a rematch and the log. Returns the rows above them."""
        game, theme = self.game, canvas.theme
        prompt = self.in_brief() if canvas.frame.is_compact else self._prompt(MAX_PLAYERS)
        body = self.draw_whole_prompt(canvas, prompt, self._prompt_style(theme), game.deadline)
        if wish := readiness.rematch_text(readiness.rematch_askers(game.situation)):
            lines = wrap(wish, body.width - 2)
            body.banner(body.height - len(lines), lines, theme.panel, theme.key)
            body = body.area(0, 0, body.width, body.height - len(lines))
        return self.draw_talk(body)

    def draw_sheet(self, body: Canvas) -> None:
        game, table = self.game, self.game.table
        if self._round != (table.table, table.round):
            self._round = table.table, table.round
            self._scroller.reset()
        self._scroller.draw(body, partial(self._sheet, body), centred=True)
        if game.animated and table.view.winner is not None:
            draw_confetti(body, game.prompted.time)

    def _sheet(self, body: Canvas, width: int) -> Band:
        """The headline, the hands and the sum. Spare rows go to gaps, and then to the last card."""
        table = self.game.table
        hands = Hands(table, body.theme, width - 2)
        headline = headline_band(_headline(table), width)
        arithmetic = Scoreboard(table).arithmetic
        sum_lines = wrap(arithmetic, hands.width) if arithmetic else ()
        spare = body.height - headline.rows - len(sum_lines)
        rows = hands.rows(spare - GAPS)
        spare -= len(rows)
        gap = blank_band(1 if spare >= GAPS or not body.frame.is_compact else 0)
        figures = stacked([lines_band(rows), gap, lines_band([[(line, "")] for line in sum_lines])])
        in_the_middle = Band(
            figures.rows, lambda canvas: figures.draw(canvas.middle(hands.width, figures.rows))
        )
        return stacked([_last_card(table.view.top, spare - GAPS), headline, gap, in_the_middle])

    @property
    def _ranks_last_as_absent(self) -> bool:
        table, seat = self.game.table, self.game.table.view.seat
        return seat is not None and table.players[seat].member in absentees(table)

    @property
    def _awaits_me(self) -> bool:
        return self.game.table.view.seat is not None and readiness.is_due(self.game.situation)

    def _prompt(self, most_names: int) -> str:
        table, situation = self.game.table, self.game.situation
        if table.state == "match_over":
            return ABSENTEE if self._ranks_last_as_absent else "The match is over."
        if table.paused:
            return pause_text(table.paused, situation)
        if self._awaits_me:
            return self.game.shell.keys_or_touch(
                "Press Enter when you are ready for the next round.",
                "Tap Next round when you are ready.",
            )
        return readiness.waiting_text(situation, most_names)

    def _prompt_style(self, theme: Theme) -> str:
        table = self.game.table
        if table.state == "match_over":
            return theme.alert if self._ranks_last_as_absent else theme.accent
        if table.paused:
            return theme.alert
        return theme.accent if self._awaits_me else theme.panel


def _draw_below(body: Canvas, text: str, style: str) -> Canvas:
    """Draw a sentence in a canvas's last rows, and return the rows above it."""
    band = centred_band(text, body.width, style)
    band.draw(body.area(0, body.height - band.rows, body.width, band.rows))
    return body.area(0, 0, body.width, body.height - band.rows)


def _last_card(face: Face, most_rows: int) -> Band:
    """The card that ended the round, with a gap below it, as large as fits."""
    size = next((size for size in (LARGE, SMALL) if size[1] < most_rows), None)
    if size is None:
        return blank_band(0)
    width, height = size
    return Band(
        height + 1,
        lambda canvas: draw_card(canvas.area((canvas.width - width) // 2, 0, width, height), face),
    )


def _headline(table: TableUpdate) -> str:
    view = table.view
    if view.winner is None:
        return "The round was stopped, and every hand counts as it stands."
    if view.rules.partners:
        return f"{team_words(table, view.winner)} win round {table.round}!"
    if view.winner == view.seat:
        return f"You win round {table.round}!"
    return f"{called(table, view.winner)} wins round {table.round}!"
