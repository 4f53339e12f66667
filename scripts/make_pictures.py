"""Draw the manual's pictures: python -m scripts.make_pictures [FONT BOLD_FONT]

The real screens draw them, on the tests' terminal and fake clock, so every run gives the same
pictures. It needs the `pictures` extra, and DejaVu Sans Mono unless two other font files are given.
"""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pyte
from msgspec import structs
from PIL import Image, ImageDraw, ImageFont

from tests.support.clients.desk import WorldLine
from tests.support.clients.staged import crowded, staged
from tests.support.clients.terminal import Terminal
from tests.support.clients.terminal import terminal as open_terminal
from tests.support.rooms.world import World
from unoflip_client.model.play.challenges import challenge_in
from unoflip_client.screens.pages.desk.page import run_desk
from unoflip_host.model.schema import Schedule
from unoflip_net.config.settings import Settings
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, SIDES, Side
from unoflip_net.engine.events import Event, Flipped, visible_to
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import STANDARD
from unoflip_protocol.messages.updates import MemberView, Player, RoundRecord, TableUpdate

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
USUAL_FONTS = ["DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf"]
TABLE_SIZE = (120, 40)  # columns and rows
PAGE_SIZE = (100, 24)
ANIMATION_SIZE = (100, 32)
PHONE_SIZE = (40, 30)
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE = 12, 24, 20
FRAME_MILLISECONDS = 50
# A terminal fills the cell with these, where a font would leave seams: the corners, in halves.
BLOCKS = {
    "█": (0, 0, 2, 2),
    "▀": (0, 0, 2, 1),
    "▄": (0, 1, 2, 2),
    "▌": (0, 0, 1, 2),
    "▐": (1, 0, 2, 2),
}

SCORES = {"Ann": 112, "Bo": 0, "Cy": 187, "Dee": 64}
ENTRANTS = ["Ann Lee", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kim", "Lou"]
TABLE = {"title": "Ann's table", "owner": 0, "founder": 0, "addresses": ["192.168.1.20:47112"]}

Updates = list[TableUpdate]


class Camera:
    """Turns a terminal's screen into a picture."""

    def __init__(self, font_files: list[str]) -> None:
        self._regular, self._bold = (ImageFont.truetype(file, FONT_SIZE) for file in font_files)

    def picture_of(self, terminal: Terminal) -> Image.Image:
        screen = terminal.screen
        picture = Image.new("RGB", (screen.columns * CELL_WIDTH, screen.lines * CELL_HEIGHT))
        pen = ImageDraw.Draw(picture)
        for row in range(screen.lines):
            for column in range(screen.columns):
                cell = screen.buffer[row][column]
                self._draw_cell(pen, cell, column * CELL_WIDTH, row * CELL_HEIGHT)
        return picture

    def save(self, terminal: Terminal, name: str) -> None:
        self.picture_of(terminal).save(FOLDER / f"{name}.png", optimize=True)

    def _draw_cell(self, pen: ImageDraw.ImageDraw, cell: pyte.screens.Char, x: int, y: int) -> None:
        pen.rectangle((x, y, x + CELL_WIDTH, y + CELL_HEIGHT), f"#{cell.bg}")
        if cell.data in BLOCKS:
            left, top, right, bottom = BLOCKS[cell.data]
            start = x + left * CELL_WIDTH // 2, y + top * CELL_HEIGHT // 2
            end = x + right * CELL_WIDTH // 2 - 1, y + bottom * CELL_HEIGHT // 2 - 1
            pen.rectangle((start, end), f"#{cell.fg}")
        else:
            pen.text((x, y), cell.data, f"#{cell.fg}", self._bold if cell.bold else self._regular)


def updates_until(wanted: Callable[[Updates], bool]) -> Updates:
    """Play seeded rounds at random, until what the first seat has been sent is as wanted."""
    players = [Player(seat, *entry, "here") for seat, entry in enumerate(SCORES.items())]
    for seed in range(5000):
        rng = Random(seed)
        game = Round.deal(STANDARD, len(players), 1, rng)
        events: list[Event] = game.opening_events
        updates: Updates = []
        while not game.over:
            seen = visible_to(events, 0)
            updates.append(TableUpdate(1, 3, len(updates), "playing", players, game.view(0), seen))
            if len(updates) > 8 and wanted(updates):
                return updates
            actions = game.legal_actions(game.turn)
            bold = [action for action in actions if action.do in ("play", "challenge")]
            events = game.apply(game.turn, rng.choice(bold or actions))
    raise AssertionError("no seed gives such updates")


def ends_on_a_good_turn(side: Side, updates: Updates) -> bool:
    view = updates[-1].view
    faces = [card.face for card in view.hand]
    varied = len({COLOR_OF[f] for f in faces}) == 5 and len({KIND_OF[f] for f in faces}) == 8
    on_turn = view.my_turn and view.phase == "turn" and view.side == side
    fans = all(3 <= seat.count <= 6 for seat in view.seats[1:])
    choices = len({play.card for play in view.plays})
    return on_turn and varied and fans and len(faces) == 8 and choices >= 3


def ends_on_a_bluff(updates: Updates) -> bool:
    challenge = challenge_in(updates[-1])
    return challenge is not None and challenge.bluff and len(challenge.hand) == 6


def ends_on_my_flip(updates: Updates) -> bool:
    """Whether the first seat has just turned a colourful hand to the dark side."""
    before, after = updates[-2].view, updates[-1].view
    flipped = any(isinstance(event, Flipped) for event in updates[-1].events)
    if not (flipped and before.my_turn and before.phase == "turn" and after.side == "dark"):
        return False
    colors = [{COLOR_OF[card.face] for card in view.hand} for view in (before, after)]
    colourful = len(before.hand) == 7 and min(map(len, colors)) >= 4
    fans = all(3 <= seat.count <= 6 for seat in after.seats[1:])
    is_under_cursor = len(before.plays) == 1
    return colourful and fans and is_under_cursor and after.phase == "turn"


@asynccontextmanager
async def table_after(updates: Updates, **options: object) -> AsyncIterator[Terminal]:
    """The first seat's screen, once it has been sent these updates."""
    room = TABLE | {"phase": "playing"}
    async with staged(names=list(SCORES), room=room, **options) as terminal:
        for update in updates:
            terminal.host.hear(update)
        await terminal.wait(2)  # so that any animation is over
        yield terminal


async def draw_tables(camera: Camera) -> None:
    moments = {side: partial(ends_on_a_good_turn, side) for side in SIDES}
    for name, wanted in (*moments.items(), ("challenge", ends_on_a_bluff)):
        async with table_after(updates_until(wanted), size=TABLE_SIZE) as terminal:
            camera.save(terminal, name)


async def draw_phones(camera: Camera) -> None:
    """Three compact tables side by side, with a clear gap between them."""
    pictures = []
    for side in SIDES:
        updates = updates_until(partial(ends_on_a_good_turn, side))
        async with table_after(updates, size=PHONE_SIZE) as terminal:
            pictures.append(camera.picture_of(terminal))
    async with staged(crowded(6), room=TABLE, size=PHONE_SIZE) as terminal:
        pictures.append(camera.picture_of(terminal))
    width, height = pictures[0].size
    pitch = width + 2 * CELL_WIDTH
    strip = Image.new("RGBA", (pitch * (len(pictures) - 1) + width, height))
    for place, picture in enumerate(pictures):
        strip.paste(picture, (place * pitch, 0))
    strip.save(FOLDER / "phone.png", optimize=True)


async def draw_flip(camera: Camera) -> None:
    """An animation, in which the player plays a Flip."""
    *earlier, flip = updates_until(ends_on_my_flip)
    frames: list[Image.Image] = []
    durations: list[int] = []

    def keep(milliseconds: int) -> None:
        frames.append(camera.picture_of(terminal))
        durations.append(milliseconds)

    settings = Settings(animations=True)
    async with table_after(earlier, size=ANIMATION_SIZE, settings=settings) as terminal:
        keep(1800)
        terminal.host.hear(flip)
        await terminal.drawn()
        for _ in range(10):
            keep(FRAME_MILLISECONDS)
            await terminal.wait(FRAME_MILLISECONDS / 1000)
        keep(1100)
        await terminal.wait(2)
        keep(1800)
    save_animation(frames, durations, FOLDER / "flip.gif")


def save_animation(frames: list[Image.Image], durations: list[int], file: Path) -> None:
    """All frames share one palette, so that the file holds only what changes between them."""
    width, height = frames[0].size
    strip = Image.new("RGB", (width, height * len(frames)))
    for place, frame in enumerate(frames):
        strip.paste(frame, (0, place * height))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(file, save_all=True, append_images=others, duration=durations, loop=0)


async def draw_lobby(camera: Camera) -> None:
    members = [
        MemberView(0, "Ann", "player", connected=True, ready=False),
        MemberView(1, "Bo", "player", connected=True, ready=True),
        MemberView(2, "Max", "player", connected=True, ready=False),
        MemberView(3, "Ada Bot", "player", connected=True, ready=True, bot="normal"),
    ]
    room = TABLE | {"members": members, "ssh_port": 47122}
    async with staged(room=room, size=PAGE_SIZE) as terminal:
        camera.save(terminal, "lobby")


async def draw_scores(camera: Camera, folder: Path) -> None:
    """The scores after a second round, as a real host sends them."""
    with closing(World(folder, seed=1, pace=1)) as world:
        players = [world.join(name) for name in SCORES]
        ann = players[0]
        world.admin("start")
        world.play_until(lambda: ann.table.round == 2 and ann.table.state != "playing", players)
    room = structs.replace(ann.room, title=TABLE["title"])
    async with staged(seat=ann.id, size=PAGE_SIZE) as terminal:
        terminal.host.hear(room)
        terminal.host.hear(ann.table)
        terminal.host.hear(ann.heard(RoundRecord)[-1])
        await terminal.drawn()
        camera.save(terminal, "scores")


async def draw_board(camera: Camera, folder: Path) -> None:
    """The projector's board, in the third stage of a real host's tournament."""
    rules = {"rounds": 2, "scoring": "lowest"}
    with closing(World(folder, seed=2, rules=rules, turn_time=30, schedule=Schedule())) as world:
        players = [world.join(name) for name in ENTRANTS]
        projector = world.join("Projector", watch=True)
        world.admin("start")
        world.play_until(lambda: projector.room.progress.stage == 3, players)
        world.play_until(lambda: players[0].table.round == 2, players)
        world.wait(2)
    room = structs.replace(projector.room, title="Club night", addresses=TABLE["addresses"])
    async with staged(seat=projector.id, watch=True, size=PAGE_SIZE) as terminal:
        terminal.host.hear(room)
        await terminal.drawn()
        camera.save(terminal, "board")


async def draw_desk(camera: Camera, folder: Path) -> None:
    """The organiser's desk in a second stage, with somebody away and a table that waits."""
    rules = {"rounds": 2, "scoring": "lowest"}
    config = {"rules": rules, "turn_time": 30, "schedule": Schedule()}
    with closing(World(folder, seed=3, **config)) as world:
        world.room.config.title = "Club night"
        players = [world.join(name) for name in ENTRANTS]
        world.admin("start")
        world.play_until(lambda: world.room.saved.stage == 2, players)
        world.play_until(lambda: players[0].table.round == 2, players)
        players[3].drop()
        world.wait(21)
        async with open_terminal(partial(run_desk, WorldLine(world)), size=(80, 24)) as terminal:
            camera.save(terminal, "desk")


async def main() -> None:
    camera = Camera(sys.argv[1:] or USUAL_FONTS)
    FOLDER.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        os.environ["UNOFLIP_HOME"] = folder  # the real data folder is left alone
        await draw_tables(camera)
        await draw_phones(camera)
        await draw_flip(camera)
        await draw_lobby(camera)
        await draw_scores(camera, Path(folder))
        await draw_board(camera, Path(folder))
        await draw_desk(camera, Path(folder))


if __name__ == "__main__":
    asyncio.run(main())
