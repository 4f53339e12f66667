"""The screen of a round in play, for players, latecomers and spectators."""

from dataclasses import replace
from functools import partial

from unoflip_client.model.play.moves import forced_action
from unoflip_client.model.play.narration import called, narrate, pause_text, prompt_text
from unoflip_client.model.room import readiness
from unoflip_client.screens.drawing.animations import Animation
from unoflip_client.screens.drawing.cards import KINDS
from unoflip_client.screens.drawing.hand import draw_hand
from unoflip_client.screens.drawing.table import Places, draw_table, match_length
from unoflip_client.screens.drawing.tiles import Tile, draw_tiles
from unoflip_client.screens.pages.game import Game, GamePage
from unoflip_client.screens.pages.readers import open_backs
from unoflip_client.screens.pages.selection import PILE, Selection
from unoflip_client.screens.toolkit.canvas import Canvas, fit, wrap
from unoflip_client.screens.toolkit.page import Key, arrows
from unoflip_net.engine.actions import CATCH, DRAW, PASS, UNO
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, NUMBERS, Side, spoken
from unoflip_net.engine.events import Challenged
from unoflip_protocol.requests import Pause, Watch
from unoflip_protocol.updates import TableUpdate

SHORT_LOG = 8  # rows
LINGER_SECONDS = 10
KIND_KEYS = {number: (number,) for number in NUMBERS} | {
    "s": ("skip", "skip_everyone"),
    "r": ("reverse",),
    "f": ("flip",),
    "+ =": ("draw_one", "draw_five"),
    "w": ("wild", "wild_draw_two", "wild_draw_color"),
}


class Playing(GamePage):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.selection, self._moves = Selection(game), game.client.moves
        self._animation: Animation | None = None
        self._row_length = 1
        self._verdict = ("", 0.0)  # of the player's last challenge, and when it came

    def update(self, before: TableUpdate | None) -> None:
        table = self.game.table
        self.selection.update(before)
        challenges = [event for event in table.events if isinstance(event, Challenged)]
        if any(table.view.seat in (event.seat, event.other) for event in challenges):
            self._verdict = " ".join(narrate(table)), self.game.situation.table_at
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
        self._verdict = ("", 0.0)
        if back := self._moves.take_back():
            self.game.visit.send(back)
        return back is not None

    def keys(self) -> list[Key]:
        game, table = self.game, self.game.table
        has_backs = any(seat.backs for seat in table.view.seats)
        common = [Key("b", "backs" * has_backs, self._open_backs, extra=True), *game.common_keys()]
        if table.paused:
            go_on = Key("enter", "go on", game.settled(game.asks(Pause(False))))
            return [go_on] * game.situation.is_owner + watcher_keys(game, "r") + common
        if table.view.seat is None:
            return watcher_keys(game) + common
        if tiles := self._tiles():
            return self._tile_keys(tiles) + self._uno_keys() + common
        return self._hand_keys() + self._uno_keys() + common

    def _tiles(self) -> list[Tile]:
        if self.game.table.paused or self._moves.waiting or self.game.situation.cut_off:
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
        places = self._draw_cards(canvas, game.table)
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
            self._draw_lingering(canvas)
        if tiles := self._tiles():
            draw_tiles(places.above_prompt, tiles, selection.tile)
        if self._catch_in > 0:
            canvas.frame.expire_in(self._catch_in)
        self.draw_prompt(places.prompt, *self._prompt(canvas), game.deadline)
        self.draw_hint(canvas, *self._hint(canvas))

    def _draw_lingering(self, canvas: Canvas) -> None:
        """A short log soon loses a verdict or a line of chat, so they stay at the top a while."""
        frame, y = canvas.frame, 0
        for (text, since), most in ((self.game.last_chat, 4), (self._verdict, 5)):
            if text and frame.now < since + LINGER_SECONDS:
                frame.expire_in(since + LINGER_SECONDS - frame.now)
                lines = wrap(fit(text, most * (canvas.width - 2)), canvas.width - 2)[:most]
                y = canvas.banner(y, lines, canvas.theme.panel, "bold")

    def _draw_cards(self, canvas: Canvas, table: TableUpdate) -> Places:
        game, selection, view = self.game, self.selection, table.view
        stage = ""
        if table.stage_left is not None and not table.paused:
            stage = f"{canvas.countdown(game.situation.table_at + table.stage_left)} left · "
        side = f"{stage}{view.side.upper()} SIDE"
        self.draw_header(canvas, match_length(view.rules, table.round), right=side)
        places = draw_table(canvas, table, game.log, selection.cursor == PILE)
        if view.hand:
            choosing = selection.playable or (view.my_turn and view.phase != "color")
            self._row_length = draw_hand(
                places.hand,
                view.hand,
                selection.playable if choosing else None,
                selection.cursor,
                self._click,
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
        if self.selection.pending is not None:
            face = view.face(self.selection.pending)
            question = "Swap hands with whom?" if COLOR_OF[face] else "Which colour?"
            return f"{spoken(face).capitalize()}. {question}", theme.accent
        if view.my_turn and view.penalty and forced_action(view):
            return f"You have nothing to stack, so you draw {view.penalty.count}.", theme.accent
        return prompt_text(table), theme.accent if view.my_turn or view.plays else theme.panel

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
        if selection.cursor is None or selection.cursor == PILE:
            return "", theme.dim
        face = view.face(selection.cursor)
        effect = KINDS[KIND_OF[face]].effect
        if view.rules.seven_swap and KIND_OF[face] == "7":
            effect = "swap hands with another player"
        return ": ".join(filter(None, [spoken(face).capitalize(), effect])) + ".", theme.dim


def watcher_keys(game: Game, ready: str = "enter r") -> list[Key]:
    """For somebody who is looking on."""
    if game.table.view.seat is not None:
        return []
    if game.room.kind == "tournament":
        return [Key("escape backspace", "standings", game.asks(Watch(None)))]
    return game.ready_key("deal me in", "only watch", ready)


def watcher_hint(game: Game) -> str:
    if readiness.occasion(game.situation) != "seat":
        return "You are watching."
    if readiness.is_ready(game.situation):
        return "You will be dealt in at the next round."
    return "The match has begun. Press Enter to be dealt in at the next round."
