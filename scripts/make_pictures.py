"""Draw the manual's pictures of the real table: python scripts/make_pictures.py [FONT BOLD_FONT]

It needs the `pictures` extra, and DejaVu Sans Mono unless two other font files are given.
"""

import asyncio
import io
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import pyte
from PIL import Image, ImageDraw, ImageFont
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from unoflip_client.connection.session import Session
from unoflip_client.connection.target import Target
from unoflip_client.model.plan import Guest
from unoflip_client.model.play.challenges import challenge_in
from unoflip_client.profile import Profile
from unoflip_client.screens.pages.game import Game
from unoflip_client.screens.pages.router import Router
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.visit import Visit
from unoflip_net.config.settings import Settings
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, SIDES, Side
from unoflip_net.engine.events import Event, visible_to
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import STANDARD
from unoflip_protocol.updates import MemberView, Player, RoomUpdate, TableUpdate

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
SIZE = Size(rows=40, columns=120)
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE = 12, 24, 20
SCORES = {"Ann": 112, "Bo": 0, "Cy": 187, "Dee": 64}
# A terminal fills the cell with these, where a font would leave seams: the corners, in halves.
BLOCKS = {
    "█": (0, 0, 2, 2),
    "▀": (0, 0, 2, 1),
    "▄": (0, 1, 2, 2),
    "▌": (0, 0, 1, 2),
    "▐": (1, 0, 2, 2),
}


def updates_until(wanted: Callable[[TableUpdate], bool]) -> list[TableUpdate]:
    """Play seeded rounds at random until the first seat is sent such an update."""
    players = [Player(seat, *entry, "here") for seat, entry in enumerate(SCORES.items())]
    for seed in range(5000):
        rng = Random(seed)
        game = Round.deal(STANDARD, len(players), 1, rng)
        events: list[Event] = game.opening_events
        updates: list[TableUpdate] = []
        while not game.over:
            seen = visible_to(events, 0)
            updates.append(TableUpdate(1, 3, len(updates), "playing", players, game.view(0), seen))
            if len(updates) > 8 and wanted(updates[-1]):
                return updates
            actions = game.legal_actions(game.turn)
            bold = [action for action in actions if action.do in ("play", "challenge")]
            events = game.apply(game.turn, rng.choice(bold or actions))
    raise AssertionError("no seed gives such an update")


def is_good_turn(side: Side, update: TableUpdate) -> bool:
    view = update.view
    faces = [card.face for card in view.hand]
    varied = len({COLOR_OF[f] for f in faces}) == 5 and len({KIND_OF[f] for f in faces}) == 8
    on_turn = view.my_turn and view.phase == "turn" and view.side == side
    fans = all(3 <= seat.count <= 6 for seat in view.seats[1:])
    choices = len({play.card for play in view.plays})
    return on_turn and varied and fans and len(faces) == 8 and choices >= 3


def shows_a_bluff(update: TableUpdate) -> bool:
    challenge = challenge_in(update)
    return challenge is not None and challenge.bluff and len(challenge.hand) == 6


async def screen_after(updates: list[TableUpdate]) -> pyte.Screen:
    written = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="")
    screen = pyte.Screen(SIZE.columns, SIZE.rows)

    async def story(shell: Shell) -> str:
        profile = Profile(Path(), shell.settings)  # nothing is saved
        session = Session(Guest("Ann"), Target([]), profile.tickets())
        router = Router(Game(shell, Visit(profile, session, "person", shell.clock)))
        members = [MemberView(p.member, p.name, "player", True, False) for p in updates[0].players]
        room = RoomUpdate(
            "Ann's table", "table", "playing", STANDARD, 0, 1, False, [], members, 0, None, []
        )
        for news in (room, *updates):
            for listener in session.listeners:
                listener(news)
        await shell.show_first(router)
        written.seek(0)
        pyte.Stream(screen).feed(written.read())
        return ""

    with create_pipe_input() as keys:
        output = Vt100_Output(written, lambda: SIZE, enable_cpr=False)
        settings = Settings(animations=False)
        await Shell(settings, keys, output, depth=ColorDepth.DEPTH_24_BIT).run(story)
    return screen


def picture_of(screen: pyte.Screen, font_files: list[str]) -> Image.Image:
    fonts = [ImageFont.truetype(file, FONT_SIZE) for file in font_files]
    picture = Image.new("RGB", (screen.columns * CELL_WIDTH, screen.lines * CELL_HEIGHT))
    draw = ImageDraw.Draw(picture)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            x, y = column * CELL_WIDTH, row * CELL_HEIGHT
            draw.rectangle((x, y, x + CELL_WIDTH, y + CELL_HEIGHT), f"#{cell.bg}")
            if cell.data in BLOCKS:
                left, top, right, bottom = BLOCKS[cell.data]
                start = x + left * CELL_WIDTH // 2, y + top * CELL_HEIGHT // 2
                end = x + right * CELL_WIDTH // 2 - 1, y + bottom * CELL_HEIGHT // 2 - 1
                draw.rectangle((start, end), f"#{cell.fg}")
            else:
                draw.text((x, y), cell.data, f"#{cell.fg}", fonts[cell.bold])
    return picture


def main() -> None:
    font_files = sys.argv[1:] or ["DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf"]
    FOLDER.mkdir(parents=True, exist_ok=True)
    moments = {side: partial(is_good_turn, side) for side in SIDES}
    for name, wanted in (*moments.items(), ("challenge", shows_a_bluff)):
        screen = asyncio.run(screen_after(updates_until(wanted)))
        picture_of(screen, font_files).save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
