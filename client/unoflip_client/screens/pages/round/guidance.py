"""The line under the hand, which says what matters now, and the lesson's next key."""

from unoflip_client.model.play.narration import called
from unoflip_client.screens.drawing.cards import KINDS
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.pages.round.selection import KIND_KEYS, PILE, Selection
from unoflip_client.screens.pages.watching import watcher_hint
from unoflip_client.screens.toolkit.canvas import Span
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.actions import DRAW, UNO, Action
from unoflip_net.engine.cards import KIND_OF, Face, spoken
from unoflip_net.engine.rules import Rules


def last_line(game: GameContext, selection: Selection, theme: Theme, *, can_catch: bool) -> Span:
    view, moves = selection.view, game.client.moves
    if view.seat is None:
        return watcher_hint(game), theme.dim
    if UNO in view.actions:
        return "You didn't call UNO! Press u before somebody catches you.", theme.warning
    if view.exposed is not None and moves.waiting:
        return "Your move follows in a moment, when the chance of a catch is over.", theme.dim
    if view.exposed is not None and can_catch:
        name = called(game.table, view.exposed)
        return f"{name} didn't call UNO! Press c to catch them.", theme.warning
    if moves.will_call_uno:
        return "UNO! Your call goes with your next card.", theme.key
    if len(view.hand) == 2 and selection.playable:
        return "Press u to call UNO before you play, or you may be caught.", theme.warning
    if view.penalty and view.my_turn:
        return f"The top card is {spoken(view.top)}, and the colour is {view.color}.", theme.dim
    if selection.cursor == PILE and view.draw_back and view.drawn is None:
        back = spoken(view.draw_back)
        return f"The draw pile: the other side of its top card is {back}.", theme.dim
    if selection.cursor is None or selection.cursor == PILE:
        return "", theme.dim
    return _card_text(view.face(selection.cursor), view.rules), theme.dim


def _card_text(face: Face, rules: Rules) -> str:
    """A card's name, and what it does."""
    name, effect = spoken(face).capitalize(), KINDS[KIND_OF[face]].effect
    if rules.seven_swap and KIND_OF[face] == "7":
        effect = "swap hands with another player"
    return f"{name}: {effect}." if effect else f"{name}."


def next_key(move: Action, selection: Selection, *, has_called_uno: bool) -> str:
    """What the learner must press next, on the way to the lesson's move."""
    if move.uno and not has_called_uno:
        return "First call UNO: press u."
    if move == DRAW:
        return "Draw a card: press d."
    if tile := selection.tile_for(move):
        key = tile.keys.split()[-1]
        if move.color:
            return f"Name {move.color}: press {key}, or choose it with the arrows and Enter."
        return f"{tile.label}: press {key}, or choose it with the arrows and Enter."
    face = selection.view.face(move.card)
    key = next(keys.split()[0] for keys, kinds in KIND_KEYS.items() if KIND_OF[face] in kinds)
    return f"Play {spoken(face)}: press {key}, or choose it with the arrows and Enter."
