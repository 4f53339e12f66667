"""The pages that a player opens to read: help, the whole log, and every hand's backs."""

from collections.abc import Callable, Sequence
from functools import partial

from unoflip_client.screens.drawing.cards import KINDS, SHAPES, chip, labels
from unoflip_client.screens.drawing.log import Log
from unoflip_client.screens.toolkit.canvas import Canvas, Span, wrap
from unoflip_client.screens.toolkit.dialogs import Lines, Reader, flow, key_table
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.engine.cards import COLOR_OF, NUMBERS, Face, spoken
from unoflip_net.engine.rules import Rules
from unoflip_net.rulebook import explain_rules
from unoflip_net.text import counted
from unoflip_protocol.messages.updates import TableUpdate

MOST_SPELT_ROWS = 3
KEYS = (
    ("←→↑↓ Enter", "choose a card and play it; a click does both"),
    ("Tab", "choose the next card that fits"),
    ("1 to 9", "play that number"),
    ("s r f + w", "play a skip, reverse, flip, draw card or wild"),
    ("d Space", "draw a card, or keep the one that you drew"),
    ("u", "call UNO, before you play your last card but one"),
    ("c", "catch somebody who forgot to call UNO"),
    ("j", "jump in, if the table allows it"),
    ("a", "play several cards of one number, if the table allows it; press it first"),
    ("h", "get a hint, if the table allows it; it makes no move"),
    ("b l", "see all the backs, or the whole log"),
    (".", "see the keys that the last row has no room for"),
    ("t m q", "chat, open the menu, or quit"),
)
TAPS = (
    ("A card", "a tap raises it, and a second tap plays it"),
    ("Draw", "draw a card; Pass then keeps the one that you drew"),
    ("UNO", "call UNO, before you play your last card but one"),
    ("Catch", "catch somebody who forgot to call UNO"),
    ("Several", "play several cards of one number, if the table allows it; tap it first"),
    ("More", "see all the backs, or the whole log"),
)


def open_help(shell: Shell, rules: Rules) -> None:
    shell.open(Reader(shell, "How to play", partial(_help, rules)))


def _help(rules: Rules, canvas: Canvas) -> Lines:
    theme = canvas.theme
    lines: list[list[Span]] = []
    for heading, paragraphs in explain_rules(rules):
        lines.append([(heading, theme.key)])
        for paragraph in paragraphs:
            first, *rest = wrap(paragraph, canvas.width - 2)
            lines.append([(f"• {first}", "")])
            lines += [[(f"  {line}", "")] for line in rest]
        lines.append([])
    lines.append([("Shapes and short names", theme.key)])
    colors = [(f" {shape} {color} ", theme.card[color]) for color, shape in SHAPES.items() if color]
    kinds = [
        (f"{kind.short} = {spoken(name)} ", "")
        for name, kind in KINDS.items()
        if name not in NUMBERS
    ]
    lines += [*flow(colors, canvas.width), *flow(kinds, canvas.width), []]
    heading, meanings = ("Taps", TAPS) if canvas.frame.controls == "touch" else ("Keys", KEYS)
    return [*lines, [(heading, theme.key)], *key_table(meanings, canvas.width)]


def open_log(shell: Shell, log: Log) -> None:
    shell.open(Reader(shell, "What has happened", log.lines, at_end=True))


def open_backs(shell: Shell, latest: Callable[[], TableUpdate | None]) -> None:
    shell.open(Reader(shell, "The other hands", lambda canvas: _backs(latest(), canvas)))


def _backs(update: TableUpdate | None, canvas: Canvas) -> Lines:
    if update is None:
        return []
    lines: list[list[Span]] = []
    for player, held in zip(update.players, update.view.seats, strict=True):
        if faces := held.faces or held.backs:
            what = counted(held.count, "card") if held.faces else "backs, not in play"
            lines.append([(player.name, "bold"), (f"  {what}", canvas.theme.dim)])
            lines += flow(_cards(faces, canvas), canvas.width)
    if back := update.view.draw_back:
        lines.append([("The draw pile", "bold"), ("  its top card's back", canvas.theme.dim)])
        lines.append(_cards([back], canvas))
    return lines or [[("No backs can be seen from here.", "")]]


def _cards(faces: Sequence[Face], canvas: Canvas) -> list[Span]:
    """Cards in words, or as chips if the words would take more than a few rows."""
    spelt = [(f" {labels(face)[0]} ", canvas.theme.card[COLOR_OF[face]]) for face in faces]
    if len(flow(spelt, canvas.width)) <= MOST_SPELT_ROWS:
        return spelt
    return [chip(face, canvas.theme) for face in faces]
