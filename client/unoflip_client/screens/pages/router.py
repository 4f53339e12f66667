"""Follows a visit: it shows the screen that fits the situation, and tells the player the news."""

from unoflip_client.model.clock import Timer
from unoflip_client.model.news import Meanwhile, News, NotSaved, StatusChanged
from unoflip_client.model.play.prompts import NO_HOST
from unoflip_client.model.room.invitations import WAY_OUT_IN_BRIEF, ssh_invitation
from unoflip_client.model.sentences import fill, join
from unoflip_client.model.situation import awaits_viewer
from unoflip_client.screens.drawing.table import draw_prompt
from unoflip_client.screens.pages.banners import Banners, Row, draw_rows
from unoflip_client.screens.pages.game import ChatLine, GameContext
from unoflip_client.screens.pages.invitation import draw_code_for_missing_phones
from unoflip_client.screens.pages.lobby.page import Lobby
from unoflip_client.screens.pages.outside.replay import ReplayPage
from unoflip_client.screens.pages.results.ending import Ending
from unoflip_client.screens.pages.results.lesson_end import LessonEnd
from unoflip_client.screens.pages.results.scores import Scores
from unoflip_client.screens.pages.round.playing import Playing
from unoflip_client.screens.pages.tournament import TournamentPage
from unoflip_client.screens.toolkit.canvas import Canvas, first_fitting
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.page import Page, Waiting
from unoflip_net.engine.cards import Side
from unoflip_protocol.messages.guests import in_halves
from unoflip_protocol.messages.requests import Watch
from unoflip_protocol.messages.updates import Bye, Reply, RoomUpdate, Said, TableUpdate

MOST_ROWS_YIELDED = 5  # to banners, by a small page; a longer one covers it
RESULT_SECONDS = 8  # in a tournament, before the standings take over


class Router(Page):
    """The page that stands for a whole game. It passes everything on to the current screen."""

    def __init__(self, game: GameContext) -> None:
        self._game = game
        self._banners = Banners(game)
        self._joining = Waiting("Joining the game…", game.menu.ask_to_quit)
        self._lobby = Lobby(game)
        self._tournament = TournamentPage(game)
        self._playing = Playing(game)
        self._scores = Scores(game)
        self._ending = Ending(game, self._scores, self._dismiss)
        self._round_over = LessonEnd(game, self._scores) if game.client.lesson else self._scores
        self._shown: Page = self._joining
        self._last_table: TableUpdate | None = None
        self._dismissed: int | None = None  # the match whose result has been seen
        self._dismissal: Timer | None = None
        self._farewell = ""  # of a host that gave rounds up, to be read at the next one
        self._last_offer_id: object = None
        self._invitation: str | None = None  # the ssh command, as it was last seen
        game.visit.listeners.append(self._hear)

    @property
    def page(self) -> Page:
        """The screen that fits the situation."""
        room, table = self._game.situation.room, self._game.situation.table
        if room is None:
            return self._joining
        if table and table.state == "match_over":
            # A page ends with its host, so it must show the final standings at once.
            is_last_frame = room.phase == "over" and self._game.shell.controls != "terminal"
            if table.table != self._dismissed and not is_last_frame:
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
        self._game.visit.listeners.remove(self._hear)
        self._cancel_dismissal()

    def _cancel_dismissal(self) -> None:
        if self._dismissal:
            self._dismissal.cancel()

    def _dismiss(self) -> None:
        """Leave the result of a match, for the lobby or the standings."""
        game, table = self._game, self._game.situation.table
        if table and table.state == "match_over" and table.table != self._dismissed:
            self._dismissed = table.table
            watching = table.view.seat is None and game.room.kind == "tournament"
            if watching and game.situation.status == "connected":
                game.send(Watch(None))
            self._follow_page()

    def _hear(self, news: News) -> None:
        with self._game.shell.guarded():
            self._present(news)
            self._notice_new_offer()
            self._follow_page()

    def _present(self, news: News) -> None:
        game = self._game
        match news:
            case TableUpdate():
                game.log.meet(game.situation.table, game.situation.room)
                self._on_table(news)
            case RoomUpdate():
                game.log.meet(game.situation.table, game.situation.room)
                self._on_room(news)
            case Said(None, text, announcement=True):
                self._banners.announce(text)
                game.log.add("announcement", text)
            case Said(None, text, prominent=True):
                game.log.add("notice", text, self._banners.add_news(text))
            case Said(None, text) | NotSaved(text):
                game.log.add("notice", text)
            case Said(str(name), text):
                game.last_chat = ChatLine(name, text, game.shell.clock.time())
                game.log.add_chat(name, text)
            case Reply(error=str()):
                game.shell.notify(news.message)
            case StatusChanged():
                self._on_status(news)
            case Bye(given_up=True):
                self._farewell = news.message
            case Meanwhile([first, *rest]):
                lines = [fill("Meanwhile: {news}", news=first), *rest]
                for line in lines:
                    game.log.add("move", line)
                self._banners.add_news(str(join(" ", lines)))

    def _notice_new_offer(self) -> None:
        game, offer = self._game, self._game.client.moving.offer
        if offer and offer.id != self._last_offer_id:
            game.shell.ring()
            game.offered = game.shell.moment
            if offer.details:
                game.prompted = game.shell.moment
        self._last_offer_id = offer.id if offer else None

    def _on_status(self, change: StatusChanged) -> None:
        if change.status != "connected":
            self._banners.clear_news()
        elif self._farewell:
            self._banners.add_news(self._farewell)
            self._farewell = ""
        self._game.log.add("notice", change.message)

    def _on_room(self, room: RoomUpdate) -> None:
        """Tell the founder a new ssh command during play, when no lobby is there to show it."""
        command = ssh_invitation(room)
        is_new = command is not None and command != self._invitation
        self._invitation = command
        if room.missing_guests:  # their banner has the command too
            return
        if is_new and self._game.situation.is_founder and room.phase == "playing":
            text = f"Guests join with `{command}`."
            self._game.log.add("notice", text)
            self._banners.add_news(text)

    def _follow_page(self) -> None:
        """Redraw, and notice when the situation calls for another screen."""
        shell = self._game.shell
        if self.page is not self._shown:
            if self._shown is self._lobby or (self._shown is self._tournament and self._is_seated):
                del shell.pages[1:]  # dialogs would hide the deal
            self._shown = self.page
            self._game.prompted = shell.moment
        shell.redraw()

    def _on_table(self, table: TableUpdate) -> None:
        game, before = self._game, self._last_table
        self._last_table = table
        game.log.tell(table)
        if before is None or _asking(before) != _asking(table):
            game.prompted = game.shell.moment
        was_awaited = before is not None and before.table == table.table and awaits_viewer(before)
        if awaits_viewer(table) and not was_awaited:
            game.shell.ring()
        if game.client.lesson:
            game.shell.notify("")  # it would stay, though it may no longer be true
        self._playing.update(before)
        room = game.situation.room
        if table.state == "match_over" and room and room.kind == "tournament":
            self._cancel_dismissal()
            delay = RESULT_SECONDS if room.pace else 0
            self._dismissal = game.shell.clock.call_later(delay, self._dismiss)

    def draw(self, canvas: Canvas) -> None:
        game, theme = self._game, canvas.theme
        above = self._rows_at_edge(canvas, at_top=True) + self._question_or_message(canvas)
        yielded = min(len(above), MOST_ROWS_YIELDED)
        with game.log.keeping_back(self._banners.news_on_show):
            if self.page is self._playing:
                self._playing.draw(canvas, yielded)
            elif canvas.frame.is_narrow:
                self.page.draw(canvas.area(0, yielded, canvas.width, canvas.height))
            else:
                self.page.draw(canvas)
        draw_rows(canvas, 0, above)
        under_banners = canvas.area(0, len(above), canvas.width, canvas.height)
        draw_code_for_missing_phones(under_banners, game.situation)
        below = self._rows_at_edge(canvas, at_top=False)
        draw_rows(canvas, canvas.height - len(below), below)
        if game.chatting and canvas.frame.controls == "terminal":  # a browser has a real field
            row = canvas.area(0, canvas.height - 1, canvas.width, 1, theme.felt)
            x = row.put(0, 0, " Say: ", theme.key)
            end = row.right(0, " no more fits " if game.draft.full else "", theme.alert)
            game.draft.draw(row.area(x, 0, end - x, 1))

    def _rows_at_edge(self, canvas: Canvas, *, at_top: bool) -> list[Row]:
        room, rows = self._game.situation.room, []
        # A tournament's table isn't told when a guest comes back, so its list could be stale.
        if room and (room.paused or room.kind == "table" or self.page is self._tournament):
            rows = self._banners.missing_guests(canvas, at_top=at_top)
        return rows + self._banners.holdup(canvas, at_top=at_top)

    def _question_or_message(self, canvas: Canvas) -> list[Row]:
        if offer := self._game.client.moving.offer:
            bound_to_y = [key for key in self.keys() if "y" in key.names.split()]
            return self._banners.offer(canvas, offer, y_is_yellow=len(bound_to_y) > 1)
        return self._banners.message(canvas, over_table=self.page is self._playing)

    def in_brief(self) -> str:
        if offer := self._game.client.moving.offer:  # plain mode can answer it
            return offer.text
        return NO_HOST if self._game.situation.cut_off else self.page.in_brief()

    def switch_to_plain(self) -> None:
        if self._game.client.lesson:  # its words name keys, so it starts again
            super().switch_to_plain()
        if not self._game.plain_wanted.done():
            self._game.plain_wanted.set_result(None)

    def draw_reminder(self, bar: Canvas) -> None:
        if self._game.situation.is_my_turn:
            wordings = ["It is your turn. Press Esc to go back to the table.", "It is your turn."]
            wordings = self._game.shell.keys_or_touch(wordings, wordings[1:])
            draw_prompt(
                bar, first_fitting(wordings, bar.width - 8), bar.theme.accent, self._game.deadline
            )
        elif self.page is self._playing and isinstance(self._game.shell.pages[1], ReplayPage):
            wordings = ["A round is in play. Press Esc to go back to it.", "A round is in play."]
            wordings = self._game.shell.keys_or_touch(wordings, wordings[1:])
            draw_prompt(bar, first_fitting(wordings, bar.width - 2), bar.theme.accent)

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
        """The window's title.

        An ssh guest's has what they need when their link dies, since that may scroll the screen.
        """
        situation = self._game.situation
        parts = [situation.title]
        if situation.code:
            parts.append(f"your code: {in_halves(situation.code)}")
        if situation.applicant.way_out:
            parts.append(WAY_OUT_IN_BRIEF)
        return " - ".join(parts)

    def intercept(self) -> bool:
        self._banners.clear_news()
        return self.page.intercept()

    def interrupt(self) -> bool:
        self._game.menu.ask_to_quit()
        return True


def _asking(table: TableUpdate) -> object:
    """What a table asks now. When this changes, a key may have been meant for something else."""
    return table.table, table.prompt, table.state, table.paused
