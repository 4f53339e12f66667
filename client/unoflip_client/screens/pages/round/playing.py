"""The screen of a round in play, for players, latecomers and spectators."""

from dataclasses import replace
from functools import partial

from unoflip_client.model.learning.hints import why_no_hints
from unoflip_client.model.play.challenges import challenge_in
from unoflip_client.model.play.moves import forced_action
from unoflip_client.model.play.narration import speaker_tag
from unoflip_client.model.play.prompts import pause_text, prompt_text
from unoflip_client.model.play.scoreboard import Scoreboard
from unoflip_client.screens.drawing.animations import Animation
from unoflip_client.screens.drawing.challenge import Showdown
from unoflip_client.screens.drawing.hand import HandRows, draw_hand
from unoflip_client.screens.drawing.layout.places import Places
from unoflip_client.screens.drawing.table import draw_table
from unoflip_client.screens.drawing.tiles import Tile
from unoflip_client.screens.pages.game import GameContext, GamePage
from unoflip_client.screens.pages.readers import open_backs
from unoflip_client.screens.pages.round import guidance
from unoflip_client.screens.pages.round.above_prompt import AbovePrompt, Arrangement
from unoflip_client.screens.pages.round.selection import KIND_KEYS, PILE, Selection
from unoflip_client.screens.pages.watching import watcher_keys
from unoflip_client.screens.toolkit.canvas import Canvas, columns, first_fitting, fit
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.actions import CATCH, DRAW, PASS, UNO, Action
from unoflip_net.engine.cards import COLOR_OF, Side, spoken
from unoflip_protocol.messages.requests import Pause
from unoflip_protocol.messages.updates import TableUpdate

SHORT_LOG = 8  # rows
LINGER_SECONDS = 10  # for a line of chat above a short log
CHAT_ROWS = 4
TILE_BUTTONS = 4  # in a browser


class Playing(GamePage):
    def __init__(self, game: GameContext) -> None:
        super().__init__(game)
        self.selection = Selection(game)
        self._moves = game.client.moves
        self._lesson = game.client.lesson
        self._animation: Animation | None = None
        self._hand_rows = HandRows()
        self._showdown: Showdown | None = None

    def update(self, before: TableUpdate | None) -> None:
        """Follow a new update of the table. `before` is the one that it replaces."""
        table = self.game.table
        self.selection.update(before)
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
        """The seconds until a catch counts."""
        counts_from = self.game.situation.table_at + self.game.table.catch_in
        return counts_from - self.game.shell.clock.time()

    def intercept(self) -> bool:
        """Take the seat back from the stand-in, which uses up the key."""
        if back := self._moves.take_back():
            self.game.visit.send(back)
        return back is not None

    def keys(self) -> list[Key]:
        game, table = self.game, self.game.table
        if table.paused:
            keys = watcher_keys(game, "r")
            if game.situation.is_owner:
                keys.insert(0, Key("enter", "go on", game.settled(game.asks(Pause(False)))))
        elif table.view.seat is None:
            keys = watcher_keys(game)
        elif tiles := self._tiles():
            keys = self._tile_keys(tiles) + self._uno_keys()
        else:
            keys = self._showdown_keys() + self._hand_keys() + self._uno_keys()
        return keys + self._looking_keys() + game.common_keys()

    def _looking_keys(self) -> list[Key]:
        game, table = self.game, self.game.table
        has_backs = any(seat.backs for seat in table.view.seats)
        has_hint = table.view.my_turn and not (table.paused or why_no_hints(game.situation))
        ask_for_hint = partial(game.shell.prose.commit, self._show_hint)
        return [
            Key(
                "h",
                "hint" if has_hint else "",
                ask_for_hint,
                extra=True,
                caption="hint" if has_hint else "",
            ),
            Key("b", "backs" if has_backs else "", self._open_backs, extra=True),
        ]

    def _showdown_keys(self) -> list[Key]:
        """The key that closes a challenged hand. It comes first, so Enter plays no card then."""
        if not (self._showdown and self._showdown.challenge.hand):
            return []
        return [Key("enter escape", "close", self.game.settled(self._clear_band))]

    def _clear_band(self) -> None:
        self._showdown = None

    def _show_hint(self) -> None:
        self._clear_band()
        self.selection.show_hint()

    def _tiles(self) -> list[Tile]:
        game = self.game
        if game.table.paused or game.situation.cut_off or self._moves.waiting:
            return []
        return [
            replace(tile, choose=self.game.settled(tile.choose)) for tile in self.selection.tiles()
        ]

    def _tile_keys(self, tiles: list[Tile]) -> list[Key]:
        selection = self.selection
        keys = [
            *arrows("left right", "choose", selection.move_tile),
            *arrows("up down", "", selection.move_tile),
            *arrows("s-tab tab", "", selection.move_tile),
            Key("enter", "confirm", tiles[selection.tile].choose, caption=""),
        ]
        if selection.pending is not None:
            keys.append(Key("escape backspace", "cancel", selection.cancel))
        cards = self.game.shell.theme(self.side()).card
        if len(tiles) > TILE_BUTTONS:  # the likeliest get the buttons, and More has the rest
            tiles = sorted(tiles, key=lambda tile: -tile.merit)
        for tile in tiles:
            paper = cards[tile.color] if tile.color else ""
            keys.append(Key(tile.keys, "", tile.choose, caption=tile.label, paper=paper))
        return keys

    def _hand_keys(self) -> list[Key]:
        selection, view, settled = self.selection, self.selection.view, self.game.settled
        pile_label = ""
        if DRAW in view.actions:
            pile_label = "draw"
        elif PASS in view.actions:
            pile_label = "pass"
        enter_label = ""
        if view.my_turn and selection.cursor == PILE:
            enter_label = pile_label
        elif view.my_turn and selection.cursor in selection.playable:
            enter_label = "play"
        enter_caption = "" if selection.cursor == PILE else enter_label  # Draw has its own button
        keys = [
            *arrows("left right", "choose", selection.move_cursor),
            *arrows(
                "up down", "", lambda step: selection.move_cursor(step * self._hand_rows.across)
            ),
            *arrows("s-tab tab", "", lambda step: selection.cycle(selection.playable, step)),
            Key("enter", enter_label, settled(selection.confirm), caption=enter_caption),
            Key("d space p", pile_label, settled(selection.draw_or_pass), alone=True),
            *[
                Key(key, "", settled(partial(selection.play_kind, kinds)))
                for key, kinds in KIND_KEYS.items()
            ],
        ]
        if self._moves.can_lay_several:
            is_on = self._moves.lays_several
            label = "just one" if is_on else "several"
            keys.append(
                Key(
                    "a", label, selection.switch_several, urgent=is_on, kept=True, caption="several"
                )
            )
        if selection.playable and not view.my_turn:
            twin = selection.playable[0]
            jump_in = partial(selection.play, twin)
            keys.append(Key("j", "jump in", jump_in, urgent=True, subject=twin))
        return keys

    def _uno_keys(self) -> list[Key]:
        selection, view = self.selection, self.selection.view
        has_forgotten = UNO in view.actions
        is_due = has_forgotten or self._moves.should_call_uno
        is_urgent = has_forgotten or bool(selection.playable)
        can_catch = CATCH in view.actions and self._catch_in <= 0
        # Their buttons are always there, so that a finger can wait above them.
        uno = Key("u", "", selection.call_uno, quick=True, caption="UNO")
        catch = Key("c", "", selection.catch, caption="catch")
        if is_due:
            uno = replace(uno, label="UNO", urgent=is_urgent)
        if can_catch:
            catch = replace(catch, label="catch", urgent=True)
        return [uno, catch]

    def _open_backs(self) -> None:
        open_backs(self.game.shell, lambda: self.game.situation.table)

    def draw(self, canvas: Canvas, banner_rows: int = 0) -> None:
        """`banner_rows` at the top will be covered, so a compact table keeps clear of them."""
        game, selection, tiles = self.game, self.selection, self._tiles()
        if canvas.frame.controls == "touch":
            tiles = [replace(tile, keys="") for tile in tiles]
        if self._showdown and (tiles or canvas.frame.now >= self._showdown.ends):
            self._showdown = None
        above_prompt = AbovePrompt(
            game, self._showdown, selection.hint, tiles, selection.tile if tiles else 0
        )
        arrangement = above_prompt.arrange(canvas, banner_rows)
        draw_cards = partial(self._draw_cards, arrangement=arrangement)
        with game.log.keeping_back(self._showdown.update if self._showdown else None):
            places = draw_cards(canvas, game.table)
        places.log.on_click("log", game.menu.open_log)
        places.piles.draw_pile.on_click("draw pile", game.settled(selection.draw_or_pass))
        for plate in places.plates.values():
            plate.on_click("backs", self._open_backs)
        if self._animation and game.animated:
            self._animation.wipe(canvas, lambda old: game.shell.theme(old.view.side), draw_cards)
            self._animation.draw(canvas, places)
        if places.log.height < SHORT_LOG:
            self._draw_last_chat(canvas, 1 if arrangement.is_compact else CHAT_ROWS)
        places.band.on_click("band", self._clear_band)  # so that a click misses what it covers
        arrangement.band.draw(places.band)
        if self._catch_in > 0:
            canvas.frame.expire_in(self._catch_in)
        self.draw_prompt(places.prompt, *self._prompt(canvas.theme), game.deadline)
        if arrangement.is_compact:  # at the bottom, a notice would cover the hand
            canvas.frame.notice_end = places.prompt.y + places.prompt.height
        line = guidance.last_line(game, selection, canvas.theme, can_catch=self._catch_in <= 0)
        self.draw_hint(canvas, first_fitting(line.wordings, canvas.width - 2), line.style)

    def in_brief(self) -> str:
        return self._prompt(self.game.shell.theme(self.side()))[0]

    def _draw_last_chat(self, canvas: Canvas, rows: int) -> None:
        """Keep the latest line of chat at the top for a while, since a short log soon loses it."""
        chat = self.game.last_chat
        if chat is None or canvas.frame.now >= chat.at + LINGER_SECONDS:
            return
        canvas.frame.expire_in(chat.at + LINGER_SECONDS - canvas.frame.now)
        width = canvas.width - 2
        space = rows * width - columns(speaker_tag(chat.name)) - 1
        lines = self.game.log.chat_lines(chat.name, fit(chat.text, space), width, canvas.theme)
        for y, line in enumerate(lines[:rows]):
            canvas.area(0, y, canvas.width, 1, canvas.theme.panel).spans(1, 0, line)

    def _draw_cards(self, canvas: Canvas, table: TableUpdate, arrangement: Arrangement) -> Places:
        """Draw the header, the table and the hand, which is all that a Flip's wipe needs."""
        game, selection, view = self.game, self.selection, table.view
        corner = f"{view.side.upper()} SIDE"
        if table.stage_left is not None and not table.paused:
            time_left = canvas.countdown(game.situation.table_at + table.stage_left)
            corner = (
                f"{time_left} left" if canvas.frame.is_narrow else f"{time_left} left · {corner}"
            )
        recent = game.situation.recent
        places = draw_table(
            canvas,
            table,
            game.log,
            recent,
            pile_selected=selection.cursor == PILE,
            reserved=arrangement.reserved,
            is_compact=arrangement.is_compact,
        )
        scoreboard = Scoreboard(table)
        details = [scoreboard.match_length]
        if view.seat is not None and not places.plates[view.seat].height:
            figure = scoreboard.running_figure(view.seat, brief=True)
            if figure:
                details.insert(0, f"You: {figure}")
        if view.partner is not None:
            details.insert(0, f"With {table.players[view.partner].name}")
        self.draw_header(canvas, *details, right=corner)
        if view.hand:
            choosing = selection.playable or (view.my_turn and view.phase != "color")
            draw_hand(
                places.hand,
                view.hand,
                selection.playable if choosing else None,
                selection.cursor,
                self._click,
                self._hand_rows,
                recent.drawn,
            )
        return places

    def _click(self, card: int) -> None:
        """Play a card. A finger may slip, so its first tap only raises the card."""
        selection = self.selection
        if all(held.id != card for held in selection.view.hand):
            return
        by_touch = self.game.shell.controls == "touch"
        if by_touch and selection.cursor != card:
            selection.choose(card)
        elif by_touch and not selection.view.my_turn:
            selection.play(card)  # a jump-in is good whatever the others are asked meanwhile
        else:
            self.game.settled(partial(selection.play, card))()

    def _instruction(self, move: Action) -> str:
        """The prompt in the lesson."""
        if self._showdown:
            return "Read the verdict, then press Enter to go on."
        return guidance.next_key(move, self.selection, has_called_uno=self._moves.will_call_uno)

    def _prompt(self, theme: Theme) -> tuple[str, str]:
        table, view = self.game.table, self.selection.view
        if table.paused:
            return pause_text(table.paused, self.game.situation), theme.alert
        if table.stood_in:
            text = self.game.shell.keys_or_touch(
                "A stand-in is playing your cards. Press any key to take over.",
                "A stand-in is playing your cards. Tap anywhere to take over.",
            )
            return text, theme.alert
        if self._lesson and (coaching := self._lesson.coaching) and coaching.move:
            return self._instruction(coaching.move), theme.accent
        if self.selection.pending is not None:
            face = view.face(self.selection.pending)
            question = "Swap hands with whom?" if COLOR_OF[face] else "Which colour?"
            return f"{spoken(face).capitalize()}. {question}", theme.accent
        if self._moves.lays_several and not view.more:
            return "Several cards: play the first of them.", theme.accent
        if view.my_turn and view.penalty and forced_action(view):
            return f"You have nothing to stack, so you draw {view.penalty.count}.", theme.accent
        return prompt_text(table), theme.accent if view.my_turn or view.plays else theme.panel
