"""The screen of a round in play, for players, latecomers and spectators."""

from dataclasses import replace
from functools import partial

from unoflip_client.model.learning.hints import why_no_hints
from unoflip_client.model.play.challenges import challenge_in
from unoflip_client.model.play.moves import forced_action
from unoflip_client.model.play.narration import called, pause_text, prompt_text
from unoflip_client.model.room import readiness
from unoflip_client.screens.drawing.animations import Animation
from unoflip_client.screens.drawing.bands import (
    COACH_ROWS,
    Band,
    coach_band,
    sentence_band,
    stacked,
)
from unoflip_client.screens.drawing.cards import KINDS
from unoflip_client.screens.drawing.challenge import Showdown
from unoflip_client.screens.drawing.hand import draw_hand
from unoflip_client.screens.drawing.layout import Places, table_width
from unoflip_client.screens.drawing.table import draw_table, match_length
from unoflip_client.screens.drawing.tiles import Tile, draw_tiles, tiles_height
from unoflip_client.screens.pages.game import GameContext, GamePage
from unoflip_client.screens.pages.readers import open_backs
from unoflip_client.screens.pages.selection import PILE, Selection
from unoflip_client.screens.toolkit.canvas import Canvas, fit
from unoflip_client.screens.toolkit.page import Key, arrows
from unoflip_net.engine.actions import CATCH, CHALLENGE, DRAW, PASS, UNO, Action
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, NUMBERS, Side, spoken
from unoflip_protocol.messages.requests import Pause, Watch
from unoflip_protocol.messages.updates import TableUpdate

SHORT_LOG = 8  # rows
LINGER_SECONDS = 10
CHAT_ROWS = 4
KIND_KEYS = {number: (number,) for number in NUMBERS} | {
    "s": ("skip", "skip_everyone"),
    "r": ("reverse",),
    "f": ("flip",),
    "+ =": ("draw_one", "draw_five"),
    "w": ("wild", "wild_draw_two", "wild_draw_color"),
}


class Playing(GamePage):
    def __init__(self, game: GameContext) -> None:
        super().__init__(game)
        self.selection, self._moves = Selection(game), game.client.moves
        self._lesson = game.client.lesson
        self._answers_wait = False  # they cover the table, which the coach first talks about
        self._animation: Animation | None = None
        self._row_length = 1
        self._showdown: Showdown | None = None

    def update(self, before: TableUpdate | None) -> None:
        table = self.game.table
        self.selection.update(before)
        self._answers_wait = self._lesson is not None and CHALLENGE in table.view.actions
        if challenge := challenge_in(table):
            self._showdown = Showdown(
                challenge, table, self.game.situation.table_at, waits=self._lesson is not None
            )
        elif self._showdown and self._showdown.is_overtaken_by(table):
            self._showdown = None
        if table.events:
            self._animation = Animation(table, before, self.game.situation.table_at)
        elif before and (before.table, len(before.players)) != (table.table, len(table.players)):
            self._animation = None

    def side(self) -> Side:
        return self.game.table.view.side

    @property
    def _catch_in(self) -> float:
        return (
            self.game.situation.table_at + self.game.table.catch_in - self.game.shell.clock.time()
        )

    def intercept(self) -> bool:
        if back := self._moves.take_back():
            self.game.visit.send(back)
        return back is not None

    def keys(self) -> list[Key]:
        game, table = self.game, self.game.table
        has_backs = any(seat.backs for seat in table.view.seats)
        has_hint = table.view.my_turn and not (table.paused or why_no_hints(game.situation))
        common = [
            Key(
                "h",
                "hint" * has_hint,
                partial(game.shell.prose.commit, self._show_hint),
                extra=True,
            ),
            Key("b", "backs" * has_backs, self._open_backs, extra=True),
            *game.common_keys(),
        ]
        if table.paused:
            go_on = Key("enter", "go on", game.settled(game.asks(Pause(False))))
            return [go_on] * game.situation.is_owner + watcher_keys(game, "r") + common
        if table.view.seat is None:
            return watcher_keys(game) + common
        if self._answers_wait:
            go_on = Key("enter space x a", "go on", game.settled(self._make_way))
            return [go_on, *self._uno_keys(), *common]
        if tiles := self._tiles():
            return self._tile_keys(tiles) + self._uno_keys() + common
        return self._showdown_keys() + self._hand_keys() + self._uno_keys() + common

    def _showdown_keys(self) -> list[Key]:
        """Whoever has a hand to read closes it with Enter, and mustn't play a card by that."""
        if not (self._showdown and self._showdown.challenge.hand):
            return []
        return [Key("enter escape", "close", self.game.settled(self._make_way))]

    def _make_way(self) -> None:
        """For the prompt's own tiles and words."""
        self._showdown, self._answers_wait = None, False

    def _show_hint(self) -> None:
        self._make_way()
        self.selection.show_hint()

    def _tiles(self) -> list[Tile]:
        game = self.game
        if game.table.paused or game.situation.cut_off or self._moves.waiting or self._answers_wait:
            return []
        return [
            replace(tile, choose=self.game.settled(tile.choose)) for tile in self.selection.tiles()
        ]

    def _tile_keys(self, tiles: list[Tile]) -> list[Key]:
        selection = self.selection
        return [
            *arrows("left right", "choose", selection.move_tile),
            *arrows("up down", "", selection.move_tile),
            *arrows("s-tab tab", "", selection.move_tile),
            Key("enter", "confirm", tiles[selection.tile].choose),
            *[Key("escape backspace", "cancel", selection.cancel)]
            * (selection.pending is not None),
            *[Key(tile.keys, "", tile.choose) for tile in tiles],
        ]

    def _hand_keys(self) -> list[Key]:
        selection, view, settled = self.selection, self.selection.view, self.game.settled
        pile = "draw" if DRAW in view.actions else "pass" if PASS in view.actions else ""
        enter = (
            pile if selection.cursor == PILE else "play" * (selection.cursor in selection.playable)
        )
        keys = [
            *arrows("left right", "choose", selection.move_cursor),
            *arrows("up down", "", lambda step: selection.move_cursor(step * self._row_length)),
            *arrows("s-tab tab", "", lambda step: selection.cycle(selection.playable, step)),
            Key("enter", enter * view.my_turn, settled(selection.confirm)),
            Key("d space p", pile, settled(selection.draw_or_pass), alone=True),
            *[
                Key(key, "", settled(partial(selection.play_kind, kinds)))
                for key, kinds in KIND_KEYS.items()
            ],
        ]
        if selection.playable and not view.my_turn:
            keys.append(
                Key("j", "jump in", partial(selection.play, selection.playable[0]), urgent=True)
            )
        return keys

    def _uno_keys(self) -> list[Key]:
        selection, view = self.selection, self.selection.view
        due = UNO in view.actions or (len(view.hand) == 2 and not self._moves.armed)
        catchable = CATCH in view.actions and self._catch_in <= 0
        return [
            Key(
                "u",
                "UNO" * due,
                selection.call_uno,
                urgent=UNO in view.actions or bool(selection.playable),
                quick=True,
            ),
            Key("c", "catch" * catchable, selection.catch, urgent=True),
        ]

    def _open_backs(self) -> None:
        open_backs(self.game.shell, lambda: self.game.situation.table)

    def draw(self, canvas: Canvas) -> None:
        game, selection = self.game, self.selection
        rows, draw_band = self._band(canvas)
        with game.log.keeping_back(self._showdown.update if self._showdown else None):
            places = self._draw_cards(canvas, game.table, rows)
        places.log.on_click(game.open_log)
        places.draw_pile.on_click(game.settled(selection.draw_or_pass))
        for plate in places.plates.values():
            plate.on_click(self._open_backs)
        if self._animation and game.animated:
            self._animation.wipe(
                canvas, lambda old: game.shell.theme(old.view.side), self._draw_cards
            )
            self._animation.draw(canvas, places)
        if places.log.height < SHORT_LOG:
            self._draw_last_chat(canvas)
        places.band.on_click(self._make_way)  # and not what it covers
        draw_band(places.band)
        if self._catch_in > 0:
            canvas.frame.expire_in(self._catch_in)
        self.draw_prompt(places.prompt, *self._prompt(canvas), game.deadline)
        self.draw_hint(canvas, *self._hint(canvas))

    def _band(self, canvas: Canvas) -> Band:
        """What stands above the prompt: its rows, and how to draw it."""
        tiles, width = self._tiles(), table_width(canvas)
        if self._showdown and (tiles or canvas.frame.now >= self._showdown.ends):
            self._showdown = None
        if showdown := self._showdown:
            return Band(
                showdown.height(canvas), partial(showdown.draw, animated=self.game.animated)
            )
        bands = []
        if self._lesson and (coaching := self._lesson.coaching):
            bands.append(coach_band(coaching.heading, coaching.text))
        if hint := self.selection.hint:
            bands.append(sentence_band(hint.text, width))
        if tiles:
            draw = partial(draw_tiles, tiles=tiles, selected=self.selection.tile)
            bands.append(Band(tiles_height(tiles, width), draw))
        return stacked(bands)

    def _draw_last_chat(self, canvas: Canvas) -> None:
        """A short log soon loses a line of chat, so it stays at the top a while."""
        text, since = self.game.last_chat
        if text and (left := since + LINGER_SECONDS - canvas.frame.now) > 0:
            canvas.frame.expire_in(left)
            width = canvas.width - 2
            lines = self.game.log.chat_lines(fit(text, CHAT_ROWS * width), width, canvas.theme)
            for y, line in enumerate(lines[:CHAT_ROWS]):
                canvas.area(0, y, canvas.width, 1, canvas.theme.panel).spans(1, 0, line)

    def _draw_cards(self, canvas: Canvas, table: TableUpdate, band: int = 0) -> Places:
        game, selection, view = self.game, self.selection, table.view
        stage = ""
        if table.stage_left is not None and not table.paused:
            stage = f"{canvas.countdown(game.situation.table_at + table.stage_left)} left · "
        side = f"{stage}{view.side.upper()} SIDE"
        self.draw_header(canvas, match_length(view.rules, table.round), right=side)
        recent = game.situation.recent
        drawing, kept_free = selection.cursor == PILE, COACH_ROWS if self._lesson else 0
        places = draw_table(canvas, table, game.log, drawing, recent, band, kept_free)
        if view.hand:
            choosing = selection.playable or (view.my_turn and view.phase != "color")
            self._row_length = draw_hand(
                places.hand,
                view.hand,
                selection.playable if choosing else None,
                selection.cursor,
                self._click,
                recent.drawn,
            )
        return places

    def _click(self, card: int) -> None:
        if any(held.id == card for held in self.selection.view.hand):
            self.game.settled(partial(self.selection.play, card))()

    def _prompt(self, canvas: Canvas) -> tuple[str, str]:
        theme, table, view = canvas.theme, self.game.table, self.selection.view
        if table.paused:
            return pause_text(table.paused, self.game.situation), theme.alert
        if table.stood_in:
            return "A stand-in is playing your cards. Press any key to take over.", theme.alert
        if self._lesson and (coaching := self._lesson.coaching) and coaching.move:
            return self._instruction(coaching.move), theme.accent
        if self.selection.pending is not None:
            face = view.face(self.selection.pending)
            question = "Swap hands with whom?" if COLOR_OF[face] else "Which colour?"
            return f"{spoken(face).capitalize()}. {question}", theme.accent
        if view.my_turn and view.penalty and forced_action(view):
            return f"You have nothing to stack, so you draw {view.penalty.count}.", theme.accent
        return prompt_text(table), theme.accent if view.my_turn or view.plays else theme.panel

    def _instruction(self, move: Action) -> str:
        """The next key on the way to the lesson's move."""
        if self._showdown:
            return "Read the verdict, then press Enter to go on."
        if self._answers_wait:
            return "Press Enter to see how you can answer."
        if move.uno and not self._moves.armed:
            return "First call UNO: press u."
        if move == DRAW:
            return "Draw a card: press d."
        if tile := self.selection.tile_for(move):
            deed, key = f"Name {move.color}" if move.color else tile.label, tile.keys.split()[-1]
        else:
            face = self.selection.view.face(move.card)
            deed = f"Play {spoken(face)}"
            key = next(keys[0] for keys, kinds in KIND_KEYS.items() if KIND_OF[face] in kinds)
        return f"{deed}: press {key}, or choose it with the arrows and Enter."

    def _hint(self, canvas: Canvas) -> tuple[str, str]:
        theme, selection, view = canvas.theme, self.selection, self.selection.view
        if view.seat is None:
            return watcher_hint(self.game), theme.dim
        if UNO in view.actions:
            return "You didn't call UNO! Press u before somebody catches you.", theme.warning
        if view.exposed is not None and self._moves.waiting:
            return "Your move follows in a moment, when the chance of a catch is over.", theme.dim
        if view.exposed is not None and self._catch_in <= 0:
            name = called(self.game.table, view.exposed)
            return f"{name} didn't call UNO! Press c to catch them.", theme.warning
        if self._moves.armed:
            return "UNO! Your call goes with your next card.", theme.key
        if len(view.hand) == 2 and selection.playable:
            return "Press u to call UNO before you play, or you may be caught.", theme.warning
        if view.penalty and view.my_turn:
            return f"The top card is {spoken(view.top)}, and the colour is {view.color}.", theme.dim
        if selection.cursor == PILE and view.draw_back and view.drawn is None:
            other_side = f"the other side of its top card is {spoken(view.draw_back)}"
            return f"The draw pile: {other_side}.", theme.dim
        if selection.cursor is None or selection.cursor == PILE:
            return "", theme.dim
        face = view.face(selection.cursor)
        effect = KINDS[KIND_OF[face]].effect
        if view.rules.seven_swap and KIND_OF[face] == "7":
            effect = "swap hands with another player"
        return ": ".join(filter(None, [spoken(face).capitalize(), effect])) + ".", theme.dim


def watcher_keys(game: GameContext, ready: str = "enter r") -> list[Key]:
    """For somebody who is looking on."""
    if game.table.view.seat is not None:
        return []
    if game.room.kind == "tournament":
        return [Key("escape backspace", "standings", game.asks(Watch(None)))]
    return game.ready_key("deal me in", "only watch", ready)


def watcher_hint(game: GameContext) -> str:
    if readiness.occasion(game.situation) != "seat":
        return "You are watching."
    if readiness.is_ready(game.situation):
        return "You will be dealt in at the next round."
    return "The match has begun. Press Enter to be dealt in at the next round."
