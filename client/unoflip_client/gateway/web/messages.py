"""What the page and the gateway say to each other, as JSON. `page/messages.js` has the same types.

Both ends come from one release, so unlike the game's own protocol this may change freely.
"""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from unoflip_client.plain.console import MAX_LINE
from unoflip_protocol.messages.updates import Code

Pixels = Annotated[int, Meta(ge=1, le=100_000)]
Line = Annotated[str, Meta(max_length=MAX_LINE)]


class _Message(Struct, tag_field="type", tag=str.lower, rename="camel"):
    pass


# From the page


class Enter(_Message):
    """The page's first message."""

    key: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]  # random, and kept for this game
    width: Pixels  # of the space for the screen
    height: Pixels
    touch: bool = False
    watch: bool = False
    plain: bool = False
    code: Code | None = None  # from a host that sent the page on


class Resize(_Message):
    width: Pixels
    height: Pixels


class Gesture(_Message):
    """Something that the guest did while they were looking at a frame."""

    frame: int
    seconds_shown: Annotated[float, Meta(ge=0)]


class Tap(Gesture):
    x: float  # in cells
    y: float
    touch: bool  # it was a finger or a pen, and not a mouse


class Press(Gesture):
    place: Annotated[int, Meta(ge=0)]  # of the button
    touch: bool


class Keystroke(Gesture):
    key: Annotated[str, Meta(max_length=32)]  # as a browser names it


class Swipe(_Message):
    step: Literal[-1, 1]


class Edit(_Message):
    """The open field's text, after each change."""

    revision: int  # of the field, as the page was last told it
    text: Line


class Command(_Message):
    """A line that was typed in plain mode."""

    text: Line


class Ping(_Message):
    """The page asks whether the gateway is still there, and gets the same message back."""


FromPage = Enter | Resize | Tap | Press | Keystroke | Swipe | Edit | Command | Ping


# To the page


class Game(_Message):
    """The gateway's first message. The page keeps a key for each game."""

    id: str


class Look(Struct, array_like=True, frozen=True):
    ink: str
    paper: str
    bold: bool
    underline: bool


class Run(Struct, array_like=True, gc=False):
    """Cells that look alike: one for each character, or else one character in several cells."""

    text: str
    columns: int
    look: Look
    is_one: bool = False


class Button(Struct):
    label: str
    key: str  # that does the same on a keyboard
    look: Look


class OpenField(Struct, rename="camel"):
    revision: int  # it changes when the page must replace the text that it holds
    text: str
    longest: int
    label: str
    keeps_case: bool


class Screen(_Message):
    """A frame of the full screen."""

    frame: int
    columns: int
    rows: int
    changed: dict[int, list[Run]]  # by row
    buttons: list[Button | None]
    field: OpenField | None
    look: Look  # of the page round the screen
    title: str


class Lines(_Message):
    """The latest of plain mode's output. A page that is back may have some of it already."""

    lines: list[str]
    title: str
    total: int  # the lines of the whole stay, up to the last of these


class Bell(_Message):
    pass


class End(_Message):
    """The gateway's last message, and what the page does then.

    It waits for the host, asks whether to join again, goes to the address, or stays as it is.
    """

    lines: list[str]
    then: Literal["wait", "ask", "go", "stay"]
    address: str = ""
    code: str | None = None


ToPage = Game | Screen | Lines | Bell | End | Ping
Send = Callable[[ToPage], None]
