"""What `help` says in a game: the commands, under a heading for each purpose."""

from unoflip_client.model.lobby import renaming
from unoflip_client.model.situation import Situation

MOVES = (
    "Making moves:",
    "  Play a card: play red 7, or just r7. A wild takes its colour: wild blue, or w b.",
    "  Short colours: r, y, g, b, and pi for pink, t for teal, o for orange, pu for purple.",
    "  Short symbols: s skip, r reverse, f flip, +1, +5, w wild, w2 wild draw two,"
    " wc wild draw color.",
    "  Other moves: draw, pass, accept, challenge, catch, uno (alone, or added to a play).",
    "  To have UNO called for you: auto_uno.",
)
SEVERAL = "  Several cards of one number go in one line: red 5 blue 5, or r5 b5."
ASKING = (
    "Asking about the game:",
    "  What you can play: fits. A colour, a number or a symbol alone lists only those cards.",
    "  Look: table, hand, hand COLOUR, top, backs, scores, who, seats, rules, options.",
    "  Hear again: repeat, log [NUMBER]. Hear less: brief (don't read the hand every turn).",
    "  Learn: hint, replay (the last round), help.",
)
AT_THE_TABLE = (
    "At the table:",
    "  say TEXT, quick (ready-made chat lines).",
    "  ready, unready, pause, save (keep these rules as yours), quit.",
    "  Other laptops: invite (how to join), code (to move your seat),"
    " claim NAME (ask for an empty seat), takeover (when the host is lost).",
    "  If this laptop has later rounds than the table: takeover (go on from them), or discard.",
)
RENAMING = "  To change your name: name NEW."
TOURNAMENT = "  In a tournament: standings, tables, bracket, watch NUMBER, watch off."
RUNNING = (
    "Running the table:",
    "  In the lobby: start, bot [LEVEL], set OPTION VALUE, set PRESET, kick NAME.",
    "  Seats, in the lobby: shuffle, swap NAME NAME, and with partners, pair NAME NAME.",
    "  In a match: pause, resume, standin NAME, kick NAME, end. To stop the host: close.",
    "  At any time: speed slow, normal or fast (for the bots); hints on, hints off.",
    "  Hints for one player: hints on NAME, hints off NAME.",
    "  To pass the table to another player's laptop: handover NAME.",
    "  For guests with nothing installed: ssh on, ssh off. For phones: web on, web off.",
)


def help_lines(situation: Situation) -> list[str]:
    lines = list(MOVES)
    if situation.room and situation.room.rules.same_number:
        lines.append(SEVERAL)
    lines += [*ASKING, *AT_THE_TABLE]
    if renaming.can_rename(situation):
        lines.append(RENAMING)
    if situation.room and situation.room.progress:
        lines.append(TOURNAMENT)
    if situation.is_owner:
        lines += RUNNING
    return lines
