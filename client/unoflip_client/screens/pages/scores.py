"""The end of a round: every hand, how the points add up, and who leads."""

from unoflip_client.model.play.narration import called, pause_text
from unoflip_client.model.room import readiness
from unoflip_client.screens.drawing.animations import draw_confetti
from unoflip_client.screens.drawing.cards import LARGE, SMALL, chip, draw_card
from unoflip_client.screens.drawing.table import match_length
from unoflip_client.screens.pages.game import GameContext, GamePage
from unoflip_client.screens.pages.playing import watcher_hint, watcher_keys
from unoflip_client.screens.toolkit.canvas import Canvas, Span, columns, fit
from unoflip_client.screens.toolkit.dialogs import flow
from unoflip_client.screens.toolkit.page import Key, arrows
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import KIND_OF, NUMBERS, POINTS, Face, Side
from unoflip_net.text import listed
from unoflip_protocol.messages.requests import Pause, Ready
from unoflip_protocol.messages.updates import TableUpdate

WIDEST = 104
NAME_WIDTH = 20
FIGURES_WIDTH = 21


class Scores(GamePage):
    def __init__(self, game: GameContext) -> None:
        super().__init__(game)
        self._top = self._hidden = 0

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
        ready = Key("enter space r", "next round", game.settled(game.asks(Ready())))
        return [ready] * readiness.is_due(game.situation)

    def draw(self, canvas: Canvas) -> None:
        game, table, theme = self.game, self.game.table, canvas.theme
        self.draw_header(canvas, match_length(table.view.rules, table.round), right="SCORES")
        body = canvas.area(0, 1, canvas.width, canvas.height - 5)
        width = min(body.width - 2, WIDEST)
        rows = _score_rows(table, theme, width)
        spare = body.height - len(rows) - 6
        size = next((size for size in (LARGE, SMALL) if size[1] + 1 <= spare), None)
        above = size[1] + 1 if size else 0
        sheet = body.middle(width, above + len(rows) + 6)
        if size:
            draw_card(sheet.area((width - size[0]) // 2, 0, *size), table.view.top)
        sheet.centre(above, f"  {_headline(table)}  ", theme.accent)
        sheet.put(3, above + 2, "Player".ljust(NAME_WIDTH - 3) + "Cards left", theme.dim)
        single = table.view.rules.scoring == "single"
        sheet.right(above + 2, "Hand" + ("Wins" if single else "Round  Total").rjust(14), theme.dim)
        room = sheet.height - above - 6
        self._hidden = max(len(rows) - room, 0)
        self._scroll(0)
        for y, row in enumerate(rows[self._top : self._top + room], above + 3):
            sheet.spans(0, y, row)
        if self._top < self._hidden:
            sheet.put(NAME_WIDTH, sheet.height - 3, "▼ more", theme.key)
        sheet.paragraph(sheet.height - 2, _arithmetic(table))
        game.log.draw(canvas.area(1, canvas.height - 4, canvas.width - 2, 2))
        self.draw_prompt(
            canvas.area(0, canvas.height - 2, canvas.width, 1), *self.prompt(theme), game.deadline
        )
        if table.view.seat is None:
            self.draw_hint(canvas, watcher_hint(game))
        if game.animated and table.view.winner is not None:
            draw_confetti(body, game.prompt_at)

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
        awaited = readiness.awaited(self.game.situation)
        return f"Waiting for {listed(awaited or ['the deal'])}.", theme.panel


def _headline(table: TableUpdate) -> str:
    view = table.view
    if view.winner is None:
        return "The round was stopped, and every hand counts as it stands."
    winner = "You win" if view.winner == view.seat else f"{called(table, view.winner)} wins"
    return f"{winner} round {table.round}!"


def _absentees(table: TableUpdate) -> set[int]:
    return {standing.member for standing in table.standings if standing.absent}


def _value(faces: tuple[Face, ...]) -> int:
    return sum(POINTS[face] for face in faces)


def _arithmetic(table: TableUpdate) -> str:
    view = table.view
    if view.rules.scoring == "single":
        return ""
    if view.winner is None and not any(player.gain for player in table.players):
        return "This round was not scored."
    if view.rules.scoring == "lowest":
        return "Everybody adds their own hand to their total, and the lowest total wins."
    if view.winner is None:
        return ""
    hands = [_value(seat.faces) for seat in view.seats if seat.faces]
    addition = f"{' + '.join(map(str, hands))} = " if len(hands) > 1 else ""
    return f"{called(table, view.winner)} scores all the cards left: {addition}{sum(hands)}."


def _score_rows(table: TableUpdate, theme: Theme, width: int) -> list[list[Span]]:
    view, players = table.view, table.players
    sign = 1 if view.rules.scoring == "lowest" else -1
    places = {standing.member: standing.place for standing in table.standings}
    ranks = [
        places.get(player.member) or 1 + sum(sign * p.score < sign * player.score for p in players)
        for player in players
    ]
    hand_width = width - NAME_WIDTH - FIGURES_WIDTH
    rows: list[list[Span]] = []
    for seat in sorted(range(len(players)), key=ranks.__getitem__):
        player, faces = players[seat], view.seats[seat].faces
        first, *rest = flow([_priced(face, theme) for face in faces], hand_width)
        first = first or [("went out", theme.dim)]
        mark = " (absent)" * (player.member in _absentees(table))
        name = fit(f"{ranks[seat]:2} {player.name}", NAME_WIDTH - 1 - len(mark)) + mark
        used = sum(columns(text) for text, _ in first)
        gain = f"+{player.gain}" if player.gain else ""
        rows.append(
            [
                (name, theme.accent if seat == view.seat else "bold"),
                (" " * (NAME_WIDTH - columns(name)), ""),
                *first,
                (f"{_value(faces):>{hand_width - used + 7}}", ""),
                (f"{gain:>7}", theme.key),
                (f"{player.wins if view.rules.scoring == 'single' else player.score:>7}", "bold"),
            ]
        )
        rows += [[(" " * NAME_WIDTH, ""), *line] for line in rest]
    return rows


def _priced(face: Face, theme: Theme) -> Span:
    text, style = chip(face, theme)
    return text if KIND_OF[face] in NUMBERS else f"{text} ({POINTS[face]})", style
