"""A challenge: the hand as cards, the one that decides it, the verdict and the penalty."""

import math
from dataclasses import dataclass, field
from functools import partial

from unoflip_client.model.play.challenges import Challenge
from unoflip_client.model.play.narration import challenge_story
from unoflip_client.screens.drawing.bands import Band, sentence_band, stacked
from unoflip_client.screens.drawing.cards import LARGE, SMALL, chip, draw_chips
from unoflip_client.screens.drawing.hand import HandRows, draw_hand
from unoflip_client.screens.toolkit.canvas import DOUBLE, Canvas, columns, fit, wrap
from unoflip_client.screens.toolkit.dialogs import flow
from unoflip_net.engine import events as ev
from unoflip_net.engine.view import HeldCard
from unoflip_protocol.messages.updates import TableUpdate

BEAT_SECONDS = 0.6  # from the hand to the finding, and from that to the verdict
FINDING_BEAT, VERDICT_BEAT = 1, 2
HAND_SECONDS, VERDICT_SECONDS = 10, 4  # how long it stays, with a hand to read and without
TEXT_ROWS = 4  # with the border
LARGE_CARDS_FROM = 36  # rows of the window
WIDEST = 120
MOST_CHIP_ROWS = 2
HAND_LABEL = " The hand: "


@dataclass
class Showdown:
    """A challenge while it is on show above the prompt."""

    challenge: Challenge
    update: TableUpdate
    began: float
    waits: bool = False  # until it is closed
    _hand_rows: HandRows = field(default_factory=HandRows)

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

    def band(self, window: Canvas, *, animated: bool) -> Band:
        card = LARGE if window.height >= LARGE_CARDS_FROM else SMALL
        rows = TEXT_ROWS + card[1] + 1 if self.challenge.hand else TEXT_ROWS
        return Band(rows, partial(self._draw, animated=animated))

    def slim_band(self, window: Canvas, most_rows: int) -> Band:
        """The challenge in words, with the hand as chips. The opening goes if rows are short."""
        theme, challenge, width = window.theme, self.challenge, window.width
        story = challenge_story(challenge, self.update)
        window.frame.expire_in(self.ends - window.frame.now)
        bands = [sentence_band(str(story.opening), width, theme.key)]
        if challenge.hand:
            rows = len(
                flow([chip(face, theme) for face in challenge.hand], width - len(HAND_LABEL) - 1)
            )
            bands.append(Band(min(rows, MOST_CHIP_ROWS), self._draw_chips))
        bands.append(sentence_band(str(story.finding), width, ""))
        verdict = theme.alert if challenge.bluff else theme.accent
        lines = wrap(f"{story.verdict} {story.penalty}", width - 2)
        bands.append(Band(len(lines), lambda canvas: canvas.banner(0, lines, verdict)))
        whole = stacked(bands)
        return whole if whole.rows <= most_rows else stacked(bands[1:])

    def _draw_chips(self, canvas: Canvas) -> None:
        canvas = canvas.area(0, 0, canvas.width, canvas.height, canvas.theme.panel)
        x = canvas.put(0, 0, HAND_LABEL)
        draw_chips(
            canvas.area(x, 0, canvas.width - x - 1, canvas.height), self.challenge.hand, False
        )

    def _draw(self, band: Canvas, animated: bool) -> None:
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
        draw_hand(canvas, hand, raised, pointed, lambda _: None, self._hand_rows)
