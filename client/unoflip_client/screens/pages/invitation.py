"""Showing the code for phones: in the Invite dialog, beside a page, and over a paused table."""

from functools import partial
from itertools import zip_longest

from unoflip_client.model.room import invitations
from unoflip_client.model.situation import Situation
from unoflip_client.screens.drawing.qr_code import draw_qr_code, qr_lines
from unoflip_client.screens.toolkit.canvas import Canvas, Span, wrap
from unoflip_client.screens.toolkit.dialogs import Lines, Reader
from unoflip_client.screens.toolkit.shell import Shell

SCAN = "On a phone, scan this or open"
NARROWEST_BESIDE = 36  # columns that are worth keeping beside the code


def open_invitation(shell: Shell, situation: Situation) -> None:
    shell.open(Reader(shell, "Invite", partial(_invitation, situation)))


def _invitation(situation: Situation, canvas: Canvas) -> Lines:
    """The code and every way to join, side by side if they fit."""
    code = qr_lines(_address(situation), canvas)
    beside = canvas.width - len(code[0]) - 2 if code else 0
    width = beside if beside >= NARROWEST_BESIDE else canvas.width
    steps: list[list[Span]] = []
    for words, command in invitations.invitation_steps(situation):
        steps += [[(line, "")] for line in wrap(words, width)]
        if command:
            steps.append([(f" {command}", canvas.theme.key)])
    if width == canvas.width:
        return [*code, *steps]
    blank = [(" " * len(code[0]), "")]
    return [[*(row or blank), ("  ", ""), *(step or [])] for row, step in zip_longest(code, steps)]


def draw_code_beside(canvas: Canvas, situation: Situation) -> Canvas:
    """Draw the code and its address at the right edge, if they fit. Returns what is left."""
    address = _address(situation)
    code = qr_lines(address, canvas)
    if not (address and code):
        return canvas
    width = len(code[0]) + 2
    if canvas.width - width < NARROWEST_BESIDE or canvas.height < len(code) + 2:
        return canvas
    strip = canvas.area(canvas.width - width, 0, width, canvas.height)
    draw_qr_code(strip, code)
    strip.centre(len(code), SCAN, canvas.theme.dim)
    strip.centre(len(code) + 1, address, canvas.theme.key)
    return canvas.area(0, 0, canvas.width - width, canvas.height)


def draw_code_for_missing_phones(canvas: Canvas, situation: Situation) -> None:
    """While play waits for phones, nobody can move, so their code may cover the table."""
    room = situation.room
    if room is None or not (room.missing_phones and room.paused) or situation.cut_off:
        return
    code = qr_lines(_address(situation), canvas)
    if invitations.is_inviter(situation) and len(code) <= canvas.height:
        draw_qr_code(canvas, code)


def _address(situation: Situation) -> str | None:
    return invitations.web_invitation(situation.room) if situation.room else None
