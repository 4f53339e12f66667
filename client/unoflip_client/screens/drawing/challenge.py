"""A challenge: the hand as cards, the one that decides it, the verdict and the penalty."""

import math
from dataclasses import dataclass

from unoflip_client.model.play.challenges import Challenge
from unoflip_client.model.play.narration import challenge_story
from unoflip_client.screens.drawing.cards import LARGE, SMALL
from unoflip_client.screens.drawing.hand import draw_hand
from unoflip_client.screens.toolkit.canvas import DOUBLE, Canvas, columns, fit
from unoflip_net.engine import events as ev
from unoflip_net.engine.view import HeldCard
from unoflip_protocol.messages.updates import TableUpdate

BEAT_SECONDS = 0.6  # from the hand to the finding, and from that to the verdict
FINDING_BEAT, VERDICT_BEAT = 1, 2
HAND_SECONDS, VERDICT_SECONDS = 10, 4  # how long it stays, with a hand to read and without
TEXT_ROWS = 4  # with the border
LARGE_CARDS_FROM = 36  # rows of the window
WIDEST = 120


@dataclass
class Showdown:
    """A challenge while it is on show above the prompt."""

    challenge: Challenge
    update: TableUpdate
    began: float
    waits: bool = False  # until it is closed

    @property
    def ends(self) -> float:
        if self.waits:
            return math.inf
        return self.began + (HAND_SECONDS if self.challenge.hand else VERDICT_SECONDS)

    def is_overtaken_by(self, later: TableUpdate) -> bool:
        """Whether the viewer has made their next move, or another round has begun."""
        moved = any(
            isinstance(event, ev.Played | ev.Drew) and event.seat == later.view.seat
            for event in later.events[:1]
        )
        return moved or (later.table, later.round) != (self.update.table, self.update.round)

    def height(self, window: Canvas) -> int:
        card = LARGE if window.height >= LARGE_CARDS_FROM else SMALL
        return TEXT_ROWS + card[1] + 1 if self.challenge.hand else TEXT_ROWS

    def draw(self, band: Canvas, animated: bool) -> None:
        theme, frame, challenge = band.theme, band.frame, self.challenge
        story = challenge_story(challenge, self.update)
        beats: float = VERDICT_BEAT
        if animated and challenge.hand:
            beats = (frame.now - self.began) / BEAT_SECONDS
        if beats < VERDICT_BEAT:
            frame.expire_in(BEAT_SECONDS * (1 - beats % 1))
        else:
            frame.expire_in(self.ends - frame.now)
        band.fill(" ")
        panel = band.middle(WIDEST, band.height, theme.felt)
        panel.outline(DOUBLE, theme.key)
        panel.centre(0, f"  {story.opening}  ", theme.accent)
        inside = panel.area(1, 1, panel.width - 2, panel.height - 2)
        if challenge.hand:
            hand_area = inside.area(0, 0, inside.width, inside.height - 2)
            self._draw_hand(hand_area, decided=beats >= FINDING_BEAT)
        if beats >= FINDING_BEAT:
            inside.centre(inside.height - 2, str(story.finding))
        if beats >= VERDICT_BEAT:
            verdict = f" {story.verdict} "
            penalty = fit(f" {story.penalty}", inside.width - len(verdict))
            style = theme.alert if challenge.bluff else theme.accent
            x = (inside.width - columns(verdict + penalty)) // 2
            inside.spans(x, inside.height - 1, [(verdict, style), (penalty, "bold")])

    def _draw_hand(self, canvas: Canvas, decided: bool) -> None:
        faces, deciding = self.challenge.hand, self.challenge.deciding
        hand = [HeldCard(place, face) for place, face in enumerate(faces)]
        pointed = faces.index(deciding) if deciding and decided else None
        raised = None if pointed is None else [pointed]
        draw_hand(canvas, hand, raised, pointed, lambda _: None)
