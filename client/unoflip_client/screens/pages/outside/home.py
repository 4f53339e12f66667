"""The first screen: nearby games, and every other way in. Its slow imports wait until it is up."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from unoflip_client.model.plan import Applicant, Hosting, Plan, lost_text
from unoflip_client.profile import Profile
from unoflip_client.screens.drawing.cards import LARGE, SHAPES, SMALL, draw_card
from unoflip_client.screens.toolkit.canvas import Canvas, Span, width_of, wrap
from unoflip_client.screens.toolkit.choices import Choices, Item, number_key
from unoflip_client.screens.toolkit.dialogs import DIALOG_WIDTH, FEWEST_CHOICES, Question, confirm
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.page import Page
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.engine.cards import COLOR_OF
from unoflip_net.errors import UnoflipError
from unoflip_net.text import MAX_NAME, checked_name, clean

if TYPE_CHECKING:
    from unoflip_client.connection.launcher import ResumableGame
    from unoflip_client.connection.nearby import Nearby, NearbyGame
    from unoflip_client.connection.target import Target
    from unoflip_client.connection.tickets import LostGame

    Destination = tuple[Applicant, Hosting | Target | Literal["lesson"]]

PATIENCE_SECONDS = 4  # before an empty list gives advice
MOST_SAVED = 5
MOST_LOST = 2
NOTE_ROWS = 3
LOGO_CARDS_FROM = 22  # rows
_NAME = "U N O   F L I P"
_LOGO = ("red 7", "yellow skip", "blue flip", "pink flip", "teal reverse", "orange draw_five")


class Home(Page):
    """The home screen. For `unoflip join` it has only the list, and joins a lone game by itself."""

    def __init__(self, shell: Shell, plan: Plan, profile: Profile, message: str = "") -> None:
        self._shell = shell
        self._plan = plan
        self._profile = profile
        self._message = message
        self._joining = plan.start == "join"
        self._opened = shell.clock.time()
        self._nearby: Nearby | None = None
        self._saved: list[ResumableGame] = []
        self._choices = Choices(self._items, None if self._joining else "Play against bots")
        self._destination: asyncio.Future[Destination | None] = (
            asyncio.get_running_loop().create_future()
        )

    async def choose(self, meanwhile: Callable[[], object]) -> Destination | None:
        """Wait for the player's choice: who goes where, or None to quit.

        `meanwhile` is called once a game is found, in the moment that is left for a second one to
        answer.
        """
        await self._shell.show_first(self)
        from unoflip_client.connection.nearby import Nearby
        from unoflip_client.connection.target import parse_address

        if self._plan.query and (target := parse_address(self._plan.query)):
            return self._plan.applicant, target
        known = self._profile.tickets().lost_games()
        async with Nearby(self._plan.applicant.bind, self._shell.redraw, known) as self._nearby:
            if self._joining:
                task = self._shell.spawn(self._take_lone_game(self._nearby, meanwhile))
            else:
                task = self._shell.spawn(self._find_saved())
            try:
                return await self._destination
            finally:
                task.cancel()

    async def _take_lone_game(self, nearby: Nearby, meanwhile: Callable[[], object]) -> None:
        try:
            games = await nearby.pick(self._plan.query, meanwhile)
        except UnoflipError:
            return  # the list shows the problem, and an address can still be typed
        if len(games) == 1 and self._shell.pages == [self]:
            self._go(self._plan.applicant, games[0].target)

    async def _find_saved(self) -> None:
        from unoflip_client.connection.launcher import saved_games

        try:
            self._saved, damage = await saved_games()
            self._message = self._message or " ".join(damage[:1])
        except UnoflipError as error:
            self._message = self._message or str(error)
        self._shell.redraw()

    def _go(self, applicant: Applicant, where: Hosting | Target) -> None:
        self._leave((applicant, where))

    def _leave(self, destination: Destination | None = None) -> None:
        def decide() -> None:
            if not self._destination.done():
                self._destination.set_result(destination)

        self._shell.prose.commit(decide)

    def _games(self) -> list[NearbyGame]:
        if self._nearby is None:
            return []
        return self._nearby.titled(self._plan.query) or self._nearby.games

    def _items(self) -> list[Item]:
        applicant = self._plan.applicant
        nearby = [
            Item(
                game.info.title,
                partial(self._go, applicant, game.target),
                number_key(number),
                _describe(game),
                note=f"At {game.address[0]}:{game.address[1]}.",
                id=(game.info.game, game.target.fingerprint),
            )
            for number, game in enumerate(self._games(), 1)
        ]
        items = [Item("Nearby games"), *(nearby or [Item("   Looking…")]), Item("")]
        items += self._lost_items()
        address = Item("Join by address", self._ask_address, "a")
        name = Item("Your name", self._ask_name, "n", applicant.name)
        if self._joining:
            return [*items, address, name]
        items += [
            Item("Play against bots", partial(self._set_up, solo=True), "p"),
            Item("Host a table", partial(self._set_up, solo=False), "h"),
            address,
            Item("Learn to play", partial(self._leave, (applicant, "lesson")), "l", "3 minutes"),
            Item("History and replays", self._open_history, "r"),
            name,
        ]
        if self._saved:
            items += [
                Item(""),
                Item("Saved games"),
                *map(self._saved_item, self._saved[:MOST_SAVED]),
            ]
        return items

    def _lost_items(self) -> list[Item]:
        """The games that this laptop could take over, under their heading."""
        nearby = self._nearby
        if nearby is None or not nearby.settled or self._plan.applicant.watch:
            return []
        lost = nearby.lost()[:MOST_LOST]
        items = [
            Item(
                game.standby.title,
                partial(self._offer_takeover, game),
                value="take over",
                note=lost_text(game.standby.title, was_here=game.standby.is_here),
                id=("lost", game.game),
            )
            for game in lost
            if not (game.standby.is_here and any(saved.id == game.game for saved in self._saved))
        ]
        return [Item("Games that have lost their host"), *items, Item("")] if items else []

    def _offer_takeover(self, game: LostGame) -> None:
        text = "This laptop becomes its host, and the others follow by themselves."
        go = partial(self._go, self._plan.applicant, game.target(take_over=True))
        confirm(self._shell, f"Take over {game.standby.title}?", text, "Yes, take over", go)

    def _saved_item(self, game: ResumableGame) -> Item:
        when = time.strftime("%d %b %H:%M", time.localtime(game.saved_at))
        where = f"round {game.round}" if game.round else "lobby"
        return Item(
            clean(game.title),
            partial(self._go, self._plan.applicant, Hosting(solo=game.solo, resume=game.id)),
            value=f"{where} · {'still running' if game.running else when}",
            note=f"Resume with {clean(', '.join(game.players))}.",
            id=game.id,
        )

    def keys(self) -> list[Key]:
        keys, current = self._choices.keys(), self._choices.current
        for game in self._games():
            if current and current.id == (game.info.game, game.target.fingerprint):
                watcher = replace(self._plan.applicant, watch=True, code=None)
                keys.append(Key("w", "watch", partial(self._go, watcher, game.target)))
        return [*keys, Key("? f1", "how to play", self._open_help), Key("q", "quit", self._leave)]

    def _open_help(self) -> None:
        from unoflip_client.screens.pages.readers import open_help
        from unoflip_net.engine.rules import STANDARD

        open_help(self._shell, STANDARD)

    def _open_history(self) -> None:
        from unoflip_client.screens.pages.outside.history import open_history

        self._shell.spawn(open_history(self._shell, self._profile))

    def _set_up(self, *, solo: bool) -> None:
        from unoflip_client.screens.pages.outside.setup import Setup

        try:
            self._shell.open(
                Setup(self._shell, self._profile, self._plan.applicant, solo, self._go)
            )
        except UnoflipError as error:  # the saved house rules are broken
            self._message = str(error)

    def take_prose(self, text: str) -> bool:
        self._ask_address(text.lstrip())
        return True

    def _ask_address(self, begun: str = "") -> None:
        from unoflip_client.connection.target import guess_address, parse_address

        def answer(text: str) -> None:
            nearby = self._nearby
            if target := parse_address(text):
                self._go(self._plan.applicant, target)
            elif nearby and (guess_address(text) or (text.strip() and nearby.titled(text))):
                self._shell.spawn(self._look_for(nearby, text))
            else:
                raise ValueError("That is not an address: type it like 192.168.1.20:47112.")

        text = "Type the address that the host's screen shows, or that machine's name."
        self._shell.open(Question(self._shell, "Join by address", text, Field(100, begun), answer))

    async def _look_for(self, nearby: Nearby, text: str) -> None:
        self._shell.notify("Looking…")
        games = await nearby.matching(text)
        self._shell.notify("")
        if len(games) == 1:
            self._go(self._plan.applicant, games[0].target)
        elif games:
            self._shell.notify("Several games have such a title: choose yours from the list.")
        else:
            unknown = f'No machine or nearby game is called "{clean(text)}".'
            self._shell.notify(str(nearby.machine_trouble or unknown))

    def _ask_name(self) -> None:
        applicant = self._plan.applicant

        def answer(text: str) -> None:
            applicant.name = checked_name(text)
            self._profile.change_setting("name", applicant.name)

        field = Field(MAX_NAME, applicant.name)
        self._shell.open(Question(self._shell, "Your name", "It is remembered.", field, answer))

    def in_brief(self) -> str:
        return self._message

    def draw(self, canvas: Canvas) -> None:
        if canvas.frame.is_compact:
            self._draw_compact(canvas)
            return
        size = LARGE if canvas.height >= 30 else SMALL
        sheet = canvas.middle(canvas.width, size[1] + 23)
        top = _draw_logo(sheet, size)
        below = sheet.area((sheet.width - DIALOG_WIDTH) // 2, top, DIALOG_WIDTH, sheet.height)
        self._choices.draw(below.area(0, 0, below.width, below.height - NOTE_ROWS))
        notes = below.area(1, below.height - NOTE_ROWS, below.width, NOTE_ROWS)
        current = self._choices.current
        notes.paragraph(1 if current and current.note else 0, *self._note(canvas))

    def _draw_compact(self, canvas: Canvas) -> None:
        """Draw a small logo and the list, which gives way to the whole of the note below it."""
        if canvas.height < LOGO_CARDS_FROM:
            top = _draw_logo_in_a_row(canvas)
        else:
            card_width = min((canvas.width + 1) // len(_LOGO) - 1, SMALL[0])
            top = _draw_logo(canvas, (card_width, SMALL[1]))
        width = min(canvas.width, DIALOG_WIDTH)
        below = canvas.area((canvas.width - width) // 2, top, width, canvas.height)
        text, style = self._note(canvas)
        note_rows = max(len(wrap(text, width - 2)), NOTE_ROWS)
        list_rows = max(below.height - note_rows, FEWEST_CHOICES)
        self._choices.draw(below.area(0, 0, width, list_rows))
        below.area(1, list_rows, width - 2, note_rows).paragraph(0, text, style)

    def _note(self, canvas: Canvas) -> Span:
        """What stands under the list: the chosen item's note, a message, or advice."""
        current = self._choices.current
        if current and current.note:
            return current.note, canvas.theme.dim
        if self._message:
            return self._message, canvas.theme.key
        return self._advice(canvas), canvas.theme.dim

    def _advice(self, canvas: Canvas) -> str:
        """What to try if no game shows, once there has been time to find one."""
        nearby, query = self._nearby, self._plan.query
        if nearby and (problem := nearby.machine_trouble or nearby.problem):
            return str(problem)
        if (wait := self._opened + PATIENCE_SECONDS - canvas.frame.now) > 0:
            canvas.frame.expire_in(wait)
            return ""
        if nearby and nearby.titled(query):
            return ""
        missing = f'No game called "{clean(query)}" yet.' if query else "No game is nearby yet."
        return f"{missing} If there should be one, join by address, or run `unoflip doctor`."


def _draw_logo(canvas: Canvas, size: tuple[int, int]) -> int:
    """Draw cards of a size above the game's name, and return the row where the list begins."""
    width, height = size
    left = (canvas.width - len(_LOGO) * (width + 1) + 1) // 2
    for place, face in enumerate(_LOGO):
        draw_card(canvas.area(left + place * (width + 1), 1, width, height), face)
    canvas.centre(height + 2, _NAME, canvas.theme.key)
    return height + 4


def _draw_logo_in_a_row(canvas: Canvas) -> int:
    """Draw the game's name between the cards' colours, and return the row where the list begins."""
    theme, half = canvas.theme, len(_LOGO) // 2
    colors = [COLOR_OF[face] for face in _LOGO]
    blocks = [(f" {SHAPES[color]} ", theme.card[color]) for color in colors]
    spans = [*blocks[:half], (f"  {_NAME}  ", theme.key), *blocks[half:]]
    canvas.spans((canvas.width - width_of(spans)) // 2, 1, spans)
    return 3


def _describe(game: NearbyGame) -> str:
    info = game.info
    players = f"{info.players} of {info.capacity}"
    if info.kind == "tournament":
        players = f"tournament of {info.players}"
    phase = {"lobby": "open", "over": "over"}.get(info.phase, "playing")
    facts = [players, phase]
    if info.private:
        facts.append("PIN")
    return " · ".join(facts)
