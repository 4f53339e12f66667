"""The JSON lines that a bot in another process gets. It answers each with one line."""

from msgspec import Struct

from unoflip_net.engine.events import Event
from unoflip_net.engine.view import View

VERSION = 1


class Start(Struct, tag="start"):
    version: int
    seed: int


class Observe(Struct, tag="observe"):
    view: View
    events: tuple[Event, ...]


class Choose(Struct, tag="choose"):
    view: View


Message = Start | Observe | Choose
