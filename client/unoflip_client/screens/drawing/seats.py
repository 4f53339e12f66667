"""The players, around the table in the order of play."""

from unoflip_client.model.play.narration import counted
from unoflip_client.screens.drawing.cards import INDEX_WIDTH, draw_chips, draw_mini
from unoflip_client.screens.toolkit.canvas import Box, Canvas, Span, fit
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.view import SeatView
from unoflip_protocol.updates import TableUpdate

PLATE_HEIGHT = 3
SHORTEST_NAME = 8
WIDER_THAN_FELT = 24  # columns, at most, for a player who sits opposite
# By the number of other players: how many sit at each side. The rest sit opposite.
_AT_EACH_SIDE = (0, 0, 1, 1, 1, 1, 2, 2, 3, 3)
PRESENCES = {"away": "away", "stand_in": "stand-in"}


def sit_opposite(players: int) -> int:
    return players - 1 - 2 * _AT_EACH_SIDE[players - 1]


def seat_boxes(update: TableUpdate, ring: Box, felt: Box) -> dict[int, Box]:
    """A place for every seat. The viewer's is on the near rim, and clockwise is to their left."""
    count, near = len(update.players), update.view.seat or 0
    per_side, opposite = _AT_EACH_SIDE[count - 1], sit_opposite(count)
    left, right, far = [], [], []
    for place in range(per_side):
        room = felt.height // per_side
        height = min(room - (room > PLATE_HEIGHT + 1), 7)
        y = felt.y + place * room + (room - height) // 2
        width = felt.x - ring.x - 1
        left.append(Box(ring.x, y, width, height))
        right.append(Box(felt.x + felt.width + 1, y, width, height))
    for place in range(opposite):
        room = min((ring.width + 2) // opposite, felt.width + WIDER_THAN_FELT)
        x = ring.x + (ring.width + 2 - room * opposite) // 2 + place * room
        far.append(Box(x, ring.y, room - 2, felt.y - ring.y))
    own = Box(felt.x + 1, felt.y + felt.height - 1, felt.width - 2, 1)
    places = [own, *reversed(left), *far, *right]
    return {(near + step) % count: box for step, box in enumerate(places)}


def draw_plate(canvas: Canvas, update: TableUpdate, seat: int, roomy: bool) -> None:
    """A name bar, then the figures, then the cards. One row has to hold the first two."""
    theme, view = canvas.theme, update.view
    playing = update.state == "playing"
    on_turn = playing and seat == view.turn
    bar = canvas.area(
        0, 0, canvas.width, 1, theme.accent if on_turn else theme.panel or "underline"
    )
    end = bar.right(0, " next " if playing and seat == view.next_seat else " ", theme.key)
    if canvas.height == 1:
        figures = _figures(theme, update, seat, end - SHORTEST_NAME)
        end -= _length(figures)
        bar.spans(end, 0, [(text, style * (style == theme.alert)) for text, style in figures])
    else:
        *left, (score, style) = _figures(theme, update, seat, canvas.width - 1)
        canvas.spans(1, 1, left)
        canvas.right(1, score, style)
        _draw_cards(canvas.area(1, 2, canvas.width, canvas.height), view.seats[seat], roomy)
    bar.put(0, 0, fit(f"{'►' if on_turn else ' '}{update.players[seat].name}", end), "bold")


def _figures(theme: Theme, update: TableUpdate, seat: int, room: int) -> list[Span]:
    """Cards, call, presence and score, as wordy as there is room for."""
    view, player = update.view, update.players[seat]
    held = view.seats[seat]
    call = "UNO!" if held.uno and held.count else "no UNO" if view.exposed == seat else ""
    presence = PRESENCES.get(player.presence, "")
    cards, bare = counted(held.count, "card"), "" if call else str(held.count)
    for count, unit in ((cards, " pts"), (cards, ""), (bare, "")):
        count_style = theme.warning if held.count <= 2 else "bold"
        parts = [(count, count_style), (call, theme.alert), (presence, theme.warning)]
        spans = [span for part in parts if part[0] for span in (part, (" ", ""))]
        spans.append(
            ("" if view.rules.scoring == "single" else f" {player.score}{unit}", theme.dim)
        )
        if _length(spans) <= room:
            break
    return spans


def _length(spans: list[Span]) -> int:
    return sum(len(text) for text, _ in spans)


def _draw_cards(canvas: Canvas, held: SeatView, roomy: bool) -> None:
    theme, faces, are_backs = canvas.theme, held.faces or held.backs, not held.faces
    if not faces:
        canvas.put(0, 0, fit(" ".join(["░░"] * held.count), canvas.width), theme.dim)
        return
    x = canvas.put(0, 0, "backs " * are_backs, theme.dim)
    across = (canvas.width - x + 1) // INDEX_WIDTH
    if roomy and len(faces) <= across * ((canvas.height + 1) // 3):
        for place, face in enumerate(faces):
            row, column = divmod(place, across)
            draw_mini(canvas.area(x + column * INDEX_WIDTH, row * 3, 3, 2), face, are_backs)
    else:
        draw_chips(canvas, faces, x, are_backs)
