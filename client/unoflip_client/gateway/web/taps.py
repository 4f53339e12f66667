"""What a tap meant, though the frame that it was made on may be gone.

A tap counts if what it pointed at is still offered, wherever that is by now. Whether a move was
meant for the prompt that is open is the page's own question: see `GameContext.settled`.
"""

import math
from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

from unoflip_client.gateway import limits
from unoflip_client.gateway.web.messages import Gesture, Press, Tap
from unoflip_client.screens.toolkit.buttons import button_name
from unoflip_client.screens.toolkit.canvas import Click, Frame, Target
from unoflip_client.screens.toolkit.page import Page
from unoflip_client.screens.toolkit.shell import Moment

DOUBLE_TAP_SECONDS = 0.7
SAME_SPOT = 2.5  # columns, or half as many rows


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


class _Hit(NamedTuple):
    gesture: Tap | Press
    at: float
    thing: tuple[Page, Hashable]


class DoubleTaps:
    """Keeps the second half of a double tap from hitting what the first has put in its way."""

    def __init__(self) -> None:
        self._last: _Hit | None = None

    def is_stray(self, gesture: Tap | Press, sent: SentFrame) -> bool:
        thing = sent.offered.page, sent.offered.name_hit_by(gesture)
        hit, last = _Hit(gesture, sent.painted.time + gesture.seconds_shown, thing), self._last
        if last and _is_double(last, hit) and thing != last.thing:
            return True
        self._last = hit
        return False


def _is_double(first: _Hit, second: _Hit) -> bool:
    return second.at < first.at + DOUBLE_TAP_SECONDS and _are_close(second.gesture, first.gesture)


def _are_close(one: Tap | Press, other: Tap | Press) -> bool:
    if isinstance(one, Press) and isinstance(other, Press):
        return one.place == other.place
    if isinstance(one, Tap) and isinstance(other, Tap):
        return math.hypot(one.x - other.x, 2 * (one.y - other.y)) < SAME_SPOT
    return False


def action_named(name: Hashable, frame: Frame) -> Click | None:
    """What the area or button of this name does in a frame, if it is there."""
    actions = {target.name: click for target, click in frame.clicks}
    actions |= {button_name(key): key.press for key in frame.buttons if key}
    return actions.get(name)
