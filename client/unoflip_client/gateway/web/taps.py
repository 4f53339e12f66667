"""What a tap meant, though the frame that it was made on may be gone.

A tap counts if what it pointed at is still offered, wherever that is by now. Whether a move was
meant for the prompt that is open is the page's own question: see `GameContext.settled`.
"""

from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

from unoflip_client.gateway import limits
from unoflip_client.gateway.web.messages import Gesture, Press, Tap
from unoflip_client.screens.toolkit.buttons import button_name
from unoflip_client.screens.toolkit.canvas import Click, Frame, Target
from unoflip_client.screens.toolkit.page import Page
from unoflip_client.screens.toolkit.shell import Moment


class Offered(NamedTuple):
    """The names of all that can be tapped on a frame."""

    page: Page  # the one on top
    areas: list[Target]
    buttons: list[Hashable]

    @classmethod
    def of(cls, frame: Frame, page: Page) -> "Offered":
        areas = [target for target, _ in frame.clicks]
        return cls(page, areas, [button_name(key) if key else None for key in frame.buttons])

    def name_hit_by(self, gesture: Tap | Press) -> Hashable:
        if isinstance(gesture, Press):
            return self.buttons[gesture.place] if gesture.place < len(self.buttons) else None
        hits = (area.name for area in reversed(self.areas) if area.holds(gesture.x, gesture.y))
        return next(hits, None)


class SentFrame(NamedTuple):
    painted: Moment  # its count of frames is this frame's number
    offered: Offered


class SentFrames:
    """The latest frames that went to the page."""

    def __init__(self) -> None:
        self._frames: deque[SentFrame] = deque(maxlen=limits.REMEMBERED_FRAMES)

    def add(self, painted: Moment, offered: Offered) -> None:
        if self._frames and self._frames[-1].offered == offered:
            offered = self._frames[-1].offered  # most frames offer the same, and can share it
        self._frames.append(SentFrame(painted, offered))

    def under(self, gesture: Gesture) -> SentFrame | None:
        found = (sent for sent in reversed(self._frames) if sent.painted.frames == gesture.frame)
        return next(found, None)


def action_named(name: Hashable, frame: Frame) -> Click | None:
    """What the area or button of this name does in a frame, if it is there."""
    actions = {target.name: click for target, click in frame.clicks}
    actions |= {button_name(key): key.press for key in frame.buttons if key}
    return actions.get(name)
