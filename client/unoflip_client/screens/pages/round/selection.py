"""The cursor in the hand and among the tiles, and which action a key means. It draws nothing."""

from collections.abc import Callable, Collection
from functools import partial

from unoflip_client.model.learning.hints import Hint
from unoflip_client.model.play.moves import forced_action
from unoflip_client.model.play.prompts import answer_risks
from unoflip_client.screens.drawing.cards import SHAPES, color_label
from unoflip_client.screens.drawing.tiles import Tile
from unoflip_client.screens.pages.game import GameContext
from unoflip_net.engine.actions import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, Action
from unoflip_net.engine.cards import COLOR_OF, DECK_SIZE, KIND_OF, NUMBERS, spoken
from unoflip_net.engine.view import View
from unoflip_net.errors import UnoflipError
from unoflip_net.text import counted
from unoflip_protocol.messages.requests import Move
from unoflip_protocol.messages.updates import TableUpdate

PILE = -1  # the cursor is on the draw pile
# The keys that play a card by its kind.
KIND_KEYS = {number: (number,) for number in NUMBERS} | {
    "s": ("skip", "skip_everyone"),
    "r": ("reverse",),
    "f": ("flip",),
    "+ =": ("draw_one", "draw_five"),
    "w": ("wild", "wild_draw_two", "wild_draw_color"),
}
# Pink and purple share an initial, so neither has one.
_INITIALS = {"red": "r", "yellow": "y", "green": "g", "blue": "b", "teal": "t", "orange": "o"}


class Selection:
    def __init__(self, game: GameContext) -> None:
        self._game = game
        self._moves = game.client.moves
        self.pending: int | None = None  # a card that waits for its colour or target
        self._tile: int | None = None  # where the player put the cursor among the tiles
        self._chosen: int | None = None  # where the player put the cursor
        self.hint: Hint | None = None  # for this prompt

    @property
    def view(self) -> View:
        return self._game.table.view

    @property
    def playable(self) -> list[int]:
        cards = {play.card for play in self.view.plays}
        return [card.id for card in self.view.hand if card.id in cards]

    @property
    def cursor(self) -> int | None:
        """The card under the cursor, or PILE: the player's own choice, or else the obvious one."""
        view = self.view
        if self.pending is not None:
            return self.pending
        if view.my_turn and view.phase in ("answer", "color"):
            return None  # the cursor is among the tiles
        if view.drawn is not None:
            return PILE if self._chosen == PILE else view.drawn
        if self._chosen is None and self._advised and self._advised.card is not None:
            return self._advised.card
        if self._game.shell.controls == "touch":
            return self._chosen  # a tap plays the card under the cursor, so none starts there
        if self._chosen is None and (self.playable or view.my_turn):
            return next(iter(self.playable), PILE)
        return self._chosen

    @property
    def _advised(self) -> Action | None:
        """The move that a hint or the lesson asks for."""
        if self.hint:
            return self.hint.action
        lesson = self._game.client.lesson
        return lesson.coaching.move if lesson and lesson.coaching else None

    def update(self, before: TableUpdate | None) -> None:
        """Drop whatever a new update has made stale. `before` is the update that it replaces."""
        table, view = self._game.table, self.view
        if before is None or (before.table, before.round) != (table.table, table.round):
            self._chosen = None
        if self._chosen not in [PILE, *(card.id for card in view.hand)]:
            self._chosen = None
        if before is None or (before.table, before.prompt) != (table.table, table.prompt):
            self.pending = self._tile = self.hint = None
            if self._chosen == PILE or (view.my_turn and not self.playable):
                self._chosen = None
        if self.hint and self.hint.action not in view.actions:  # a call or a catch is over
            self.hint = None

    def show_hint(self) -> None:
        """Move the cursor to the hinted move, and leave the move to the player."""
        try:
            self.hint = self._game.client.hints.ask()
        except UnoflipError as refusal:
            self._game.shell.notify(str(refusal))
            return
        action = self.hint.action
        self._tile = None
        self._moves.lay_several(action.more)
        if action.card != self.pending or action.more:
            self.pending = None
        if action.card is not None or action in (DRAW, PASS):
            self._chosen = PILE if action.card is None else action.card

    def send(self, action: Action) -> None:
        if not self._moves.waiting:  # a key that bounces is no mistake to point out
            self._ask(partial(self._moves.make, action), self._game.send)
            self.pending = None

    def switch_several(self) -> None:
        self._moves.lay_several(not self._moves.lays_several)

    def catch(self) -> None:
        """Catch at once. A catch or a call is a race and costs nothing, so it isn't held back."""
        self._ask(partial(self._moves.make, CATCH), self._game.visit.send)

    def call_uno(self) -> None:
        self._ask(self._moves.call_uno, self._game.visit.send)

    def _ask(self, decide: Callable[[], Move | None], send: Callable[[Move], object]) -> None:
        try:
            if move := decide():
                send(move)
        except UnoflipError as refusal:
            self._game.shell.notify(str(refusal))

    def move_cursor(self, step: int) -> None:
        view = self.view
        stops = [PILE, *(card.id for card in view.hand if view.drawn in (None, card.id))]
        place = stops.index(self.cursor) if self.cursor in stops else 0
        if abs(step) <= 1:
            place = (place + step) % len(stops)
        elif place == 0:  # by a row, from the pile
            place = 1 if step > 0 else 0
        else:  # by a row, which doesn't wrap round
            place = min(max(place + step, 0), len(stops) - 1)
        self._chosen = stops[place]

    def choose(self, card: int) -> None:
        self._chosen = card
        self.cancel()

    def cycle(self, cards: list[int], step: int = 1) -> None:
        """Move the cursor to the next of these cards."""
        if cards:
            place = cards.index(self.cursor) + step if self.cursor in cards else 0
            self._chosen = cards[place % len(cards)]

    def confirm(self) -> None:
        if self.cursor == PILE:
            self.draw_or_pass()
        elif self.cursor is not None:
            self.play(self.cursor)

    def draw_or_pass(self) -> None:
        drew = self.view.drawn is not None
        self.send(PASS if drew or PASS in self.view.actions else DRAW)

    def play(self, card: int) -> None:
        """Play a card, or first ask for its colour or target."""
        self._chosen = card
        ways = self._moves.ways_to_play(card)
        if ways and (ways[0].color or len(ways) > 1):
            self.pending = card
            self._tile = None
        else:
            self.send(ways[0] if ways else Action("play", card))

    def play_kind(self, kinds: Collection[str]) -> None:
        """Play the card of such a kind. If different ones fit, only go to the next of them."""
        view = self.view
        held = [card.id for card in view.hand if KIND_OF[card.face] in kinds]
        fitting = [card for card in held if card in self.playable]
        if not held:
            self._game.shell.notify("You have no such card.")
        elif not view.my_turn or len({view.face(card) for card in fitting}) > 1:
            self.cycle(fitting or held)
        else:
            self.play((fitting or held)[0])

    def cancel(self) -> None:
        self.pending = self._tile = None

    @property
    def tile(self) -> int:
        """The place of the tile under the cursor. It starts on the advised, or else the best."""
        tiles = self.tiles()
        if self._tile is not None:
            return self._tile % len(tiles)
        advised = [tile for tile in tiles if tile.action == self._advised]
        return tiles.index(max(advised or tiles, key=lambda tile: tile.merit))

    def tile_for(self, move: Action) -> Tile | None:
        return next((tile for tile in self.tiles() if tile.action == move), None)

    def move_tile(self, step: int) -> None:
        self._tile = self.tile + step

    def tiles(self) -> list[Tile]:
        """The answers to the question that is open, if there is one."""
        view = self.view
        if self.pending is not None:
            ways = self._moves.ways_to_play(self.pending)
        elif view.my_turn and view.phase == "answer" and not forced_action(view):
            return self._answers()
        else:
            ways = [action for action in view.actions if action.do == "color"]
        return [self._way_tile(number, way) for number, way in enumerate(ways, 1)]

    def _way_tile(self, number: int, way: Action) -> Tile:
        """The tile for a colour to name, or for a player to swap hands with."""
        send = partial(self.send, way)
        if way.target is not None:
            name = self._game.table.players[way.target].name
            count = self.view.seats[way.target].count
            note, merit = counted(count, "card"), -count
            if way.target == self.view.partner:  # that swap gains the pair no card
                note, merit = f"partner, {note}", -DECK_SIZE
            return Tile(str(number), name, note, send, merit=merit, action=way)
        assert way.color is not None
        held = len([card for card in self.view.hand if COLOR_OF[card.face] == way.color])
        keys = f"{number} {_INITIALS.get(way.color, '')}"
        label = color_label(way.color)
        return Tile(keys, label, f"you hold {held}", send, way.color, merit=held, action=way)

    def _answers(self) -> list[Tile]:
        """The tiles that answer a penalty: accepting, challenging, and each card to stack."""
        view, risks = self.view, answer_risks(self._game.table)
        tiles = []
        for key, label, action in (("a", "Accept", ACCEPT), ("x", "Challenge", CHALLENGE)):
            if action in view.actions:
                send = partial(self.send, action)
                tiles.append(Tile(key, label, risks[action.do], send, action=action))
        plays = {view.face(card): Action("play", card) for card in self.playable}
        if self.hint and self.hint.action.do == "play":  # that card, and not its twin
            plays[view.face(self.hint.action.card)] = self.hint.action
        for number, (face, play) in enumerate(plays.items(), 1):
            assert play.card is not None
            color = COLOR_OF[face]
            label = f"Stack {SHAPES[color]} {color}" if color else f"Stack {spoken(face)}"
            stack = partial(self.play, play.card)
            tiles.append(
                Tile(str(number), label, risks["play"], stack, color, merit=1, action=play)
            )
        return tiles
