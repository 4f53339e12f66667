"""Follows a visit: it shows the screen that fits the situation, and tells the player the news."""

from unoflip_client.model.clock import Timer
from unoflip_client.model.news import Meanwhile, News, NotSaved, StatusChanged
from unoflip_client.model.play.narration import chat_line
from unoflip_client.model.room import readiness
from unoflip_client.model.room.invitations import WAY_OUT_IN_BRIEF, missing_text, ssh_invitation
from unoflip_client.model.room.moving import absence_text
from unoflip_client.screens.drawing.table import draw_prompt
from unoflip_client.screens.pages.ending import Ending
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.pages.lesson_end import LessonEnd
from unoflip_client.screens.pages.lobby import Lobby
from unoflip_client.screens.pages.outside.replay import ReplayPage
from unoflip_client.screens.pages.playing import Playing
from unoflip_client.screens.pages.scores import Scores
from unoflip_client.screens.pages.tournament import TournamentPage
from unoflip_client.screens.toolkit.canvas import Canvas, fit, wrap
from unoflip_client.screens.toolkit.page import Field, Key, Page, Waiting
from unoflip_net.engine.cards import Side
from unoflip_protocol.messages.guests import in_halves
from unoflip_protocol.messages.requests import Watch
from unoflip_protocol.messages.updates import Bye, Reply, RoomUpdate, Said, TableUpdate

ANNOUNCEMENT_SECONDS = 15
RECAP_SECONDS = 10
RECAP_ROWS = 4
RESULT_SECONDS = 8  # in a tournament, before the standings take over


class Router(Page):
    def __init__(self, game: GameContext) -> None:
        self._game = game
        self._joining = Waiting("Joining the game…", game.ask_to_quit)
        self._lobby, self._tournament = Lobby(game), TournamentPage(game)
        self._playing, self._scores = Playing(game), Scores(game)
        self._ending = Ending(game, self._scores, self._dismiss)
        self._round_over = LessonEnd(game, self._scores) if game.client.lesson else self._scores
        self._last: TableUpdate | None = None
        self._shown: Page = self._joining
        self._dismissed: int | None = None  # the match whose result has been seen
        self._dismissal: Timer | None = None
        self._announcement = ("", 0.0)  # and until when it is shown
        self._recap = ("", 0.0)  # likewise
        self._farewell = ""  # of a host that gave rounds up, to be read at the next one
        self._offered: object = None
        self._invitation: str | None = None
        game.visit.listeners.append(self._hear)

    @property
    def page(self) -> Page:
        room, table = self._game.situation.room, self._game.situation.table
        if room is None:
            return self._joining
        if table and table.state == "match_over":
            if table.table != self._dismissed:
                return self._ending
        elif table and room.phase == "playing":
            return self._playing if table.state == "playing" else self._round_over
        if room.kind == "tournament":
            return self._tournament
        return self._lobby if room.phase == "lobby" else self._joining

    @property
    def _is_seated(self) -> bool:
        table = self._game.situation.table
        return table is not None and table.view.seat is not None

    def stop(self) -> None:
        if self._dismissal:
            self._dismissal.cancel()

    def _dismiss(self) -> None:
        game, table = self._game, self._game.situation.table
        if table and table.state == "match_over" and table.table != self._dismissed:
            self._dismissed = table.table
            watching = table.view.seat is None and game.room.kind == "tournament"
            if watching and game.situation.status == "connected":
                game.send(Watch(None))
            self._settle()

    def _hear(self, news: News) -> None:
        game = self._game
        with game.shell.guarded():
            if isinstance(news, TableUpdate | RoomUpdate | Meanwhile):
                game.log.meet(game.situation.table, game.situation.room)
            match news:
                case TableUpdate():
                    self._on_table(news)
                case Said(None, text, announcement=True):
                    self._announcement = text, game.shell.clock.time() + ANNOUNCEMENT_SECONDS
                    game.log.add("announcement", text)
                case Said(None, text, prominent=True):
                    game.log.add("notice", text)
                    self._keep_in_view(text)
                case Said(None, text) | NotSaved(text):
                    game.log.add("notice", text)
                case Said(str(name), text):
                    game.last_chat = chat_line(name, text), game.shell.clock.time()
                    game.log.add("chat", game.last_chat[0])
                case Reply(error=str()):
                    game.shell.notify(news.message)
                case StatusChanged(status, message):
                    if status != "connected":
                        self._recap = ("", 0.0)
                    elif self._farewell:
                        self._keep_in_view(self._farewell)
                        self._farewell = ""
                    game.log.add("notice", message)
                case Bye(given_up=True):
                    self._farewell = news.message
                case RoomUpdate():
                    self._on_room(news)
                case Meanwhile(lines):
                    for line in (f"Meanwhile: {lines[0]}", *lines[1:]):
                        game.log.add("move", line)
                    self._keep_in_view(" ".join(["Meanwhile:", *lines]))
            offer, offered = game.client.moving.offer, self._offered
            self._offered = offer and offer.id
            if offer and offer.id != offered:
                game.shell.ring()
                if offer.details:
                    game.prompt_at = game.shell.clock.time()
            self._settle()

    def _on_room(self, room: RoomUpdate) -> None:
        """The lobby shows the ssh command by itself, but a table has no place for it."""
        command, before = ssh_invitation(room), self._invitation
        self._invitation, situation = command, self._game.situation
        is_news = command != before and not room.missing_guests  # whose notice has it too
        if command and is_news and situation.is_founder and room.phase == "playing":
            self._game.log.add("notice", text := f"Guests join with `{command}`.")
            self._keep_in_view(text)

    def _keep_in_view(self, text: str) -> None:
        (earlier, until), now = self._recap, self._game.shell.clock.time()
        self._recap = f"{earlier * (now < until)} {text}".lstrip(), now + RECAP_SECONDS

    def _settle(self) -> None:
        shell = self._game.shell
        if self.page is not self._shown:
            if self._shown is self._lobby or (self._shown is self._tournament and self._is_seated):
                del shell.pages[1:]  # dialogs would hide the deal
            self._shown, self._game.prompt_at = self.page, shell.clock.time()
        shell.redraw()

    def _on_table(self, table: TableUpdate) -> None:
        game, before, self._last = self._game, self._last, table
        game.log.tell(table)
        if before is None or _asking(before) != _asking(table):
            game.prompt_at = game.situation.table_at
        if _awaits_me(table) and not (
            before and before.table == table.table and _awaits_me(before)
        ):
            game.shell.ring()
        if game.client.lesson:
            game.shell.notify("")  # it would stay, though it may no longer be true
        self._playing.update(before)
        room = game.situation.room
        if table.state == "match_over" and room and room.kind == "tournament":
            self.stop()
            delay = RESULT_SECONDS if room.pace else 0
            self._dismissal = game.shell.clock.call_later(delay, self._dismiss)

    def draw(self, canvas: Canvas) -> None:
        game, theme = self._game, canvas.theme
        self.page.draw(canvas)
        self._draw_news(canvas, self._draw_missing_guests(canvas))
        if holdup := readiness.holdup(game.situation):
            hint = canvas.area(0, canvas.height - 1, canvas.width, 1, theme.paper)
            hint.centre(0, f"Play is held up. Press g to go on {holdup}.", theme.warning)
        if game.chatting:
            row = canvas.area(0, canvas.height - 1, canvas.width, 1, theme.felt)
            x = row.put(0, 0, " Say: ", theme.key)
            end = row.right(0, " no more fits " * game.draft.full, theme.alert)
            game.draft.draw(row.area(x, 0, end - x, 1))

    def _draw_missing_guests(self, canvas: Canvas) -> int:
        """At the top while play waits, and else in the last row. Returns the first free row."""
        situation, theme = self._game.situation, canvas.theme
        if not (text := missing_text(situation)):
            return 0
        rows = wrap(text, canvas.width - 2)
        if self._game.room.paused:
            return canvas.banner(0, rows, theme.accent)
        # A tournament's table isn't told when a guest comes back, so its list could be stale.
        if self._game.room.kind == "table" or self.page is self._tournament:
            canvas.banner(canvas.height - len(rows), rows, theme.paper, theme.warning)
        return 0

    def _draw_news(self, canvas: Canvas, y: int) -> None:
        game, theme, width = self._game, canvas.theme, canvas.width - 2
        announcement, until = self._announcement
        if offer := game.client.moving.offer:
            y_is_yellow = sum("y" in key.names.split() for key in self.keys()) > 1
            say_yes = "Name your colour, and then press y" if y_is_yellow else "Press y"
            for paragraph in offer.paragraphs(say_yes, "n"):
                y = canvas.banner(y, wrap(paragraph, width), theme.alert)
        elif trouble := absence_text(game.situation):
            canvas.banner(y, wrap(trouble, width), theme.alert)
        elif canvas.frame.now < self._recap[1]:
            self._draw_recap(canvas, y)
        elif canvas.frame.now < until:
            canvas.frame.expire_in(until - canvas.frame.now)
            if self.page is self._playing:  # more than a row would hide a seat
                announcement = fit(announcement, width)
            canvas.banner(y, wrap(announcement, width), theme.accent)

    def _draw_recap(self, canvas: Canvas, y: int) -> None:
        text, until = self._recap
        canvas.frame.expire_in(until - canvas.frame.now)
        rows = wrap(text, canvas.width - 2)
        if len(rows) > RECAP_ROWS:
            rows = (*rows[: RECAP_ROWS - 1], "… Press l for the rest.")
        canvas.banner(y, rows, canvas.theme.panel, "bold")

    @property
    def _is_my_turn(self) -> bool:
        situation = self._game.situation
        return not situation.cut_off and situation.table is not None and _awaits_me(situation.table)

    def draw_reminder(self, bar: Canvas) -> None:
        if self._is_my_turn:
            text = "It is your turn. Press Esc to go back to the table."
            draw_prompt(bar, text, bar.theme.accent, self._game.deadline)
        elif self.page is self._playing and isinstance(self._game.shell.pages[1], ReplayPage):
            draw_prompt(bar, "A round is in play. Press Esc to go back to it.", bar.theme.accent)

    def keys(self) -> list[Key]:
        game = self._game
        if game.chatting:
            return game.chat_keys()
        if self.page is self._joining:
            return game.offer_keys() + self.page.keys()
        return game.common_keys() if game.situation.cut_off else self.page.keys()

    def field(self) -> Field | None:
        return self._game.draft if self._game.chatting else None

    def take_prose(self, text: str) -> bool:
        can_chat = self.page is not self._joining and self._game.situation.status != "ended"
        if can_chat:
            self._game.open_chat(text)
        return can_chat

    def side(self) -> Side:
        return self.page.side()

    def title(self) -> str:
        """An ssh guest's has what they need on a dead link, which may scroll the screen."""
        situation, parts = self._game.situation, ["UNO Flip"]
        if self._is_my_turn:
            parts.insert(0, "YOUR TURN")
        if situation.code:
            parts.append(f"your code: {in_halves(situation.code)}")
        if situation.applicant.ssh:
            parts.append(WAY_OUT_IN_BRIEF)
        return " - ".join(parts)

    def intercept(self) -> bool:
        self._recap = ("", 0.0)
        return self.page.intercept()

    def interrupt(self) -> bool:
        self._game.ask_to_quit()
        return True


def _asking(table: TableUpdate) -> object:
    return table.table, table.prompt, table.state, table.paused


def _awaits_me(table: TableUpdate) -> bool:
    return table.view.my_turn and not (table.paused or table.stood_in)
