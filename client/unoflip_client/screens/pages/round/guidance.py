"""The line under the hand, which says what matters now, and the lesson's next key."""

from typing import NamedTuple

from unoflip_client.model.play.narration import called
from unoflip_client.screens.drawing.cards import KINDS
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.pages.round.selection import KIND_KEYS, PILE, Selection
from unoflip_client.screens.pages.watching import watcher_hints
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.actions import CATCH, DRAW, UNO, Action
from unoflip_net.engine.cards import KIND_OF, spoken
from unoflip_net.text import listed


class Line(NamedTuple):
    wordings: list[str]  # from the longest; the last fits the narrowest window
    style: str


def last_line(game: GameContext, selection: Selection, theme: Theme, *, can_catch: bool) -> Line:
    view, moves, either = selection.view, game.client.moves, game.shell.keys_or_touch
    if view.seat is None:
        return Line(watcher_hints(game), theme.dim)
    if UNO in view.actions:
        forgot = "You didn't call UNO! Press u before somebody catches you."
        wordings = [forgot, "You didn't call UNO! Press u."]
        return Line(either(wordings, ["You didn't call UNO! Tap UNO."]), theme.warning)
    if view.exposed is not None and moves.waiting:
        delayed = "Your move follows in a moment, when the chance of a catch is over."
        return Line([delayed, "Your move follows in a moment."], theme.dim)
    if view.exposed is not None and can_catch and CATCH in view.actions:
        name = called(game.table, view.exposed)
        wordings = [
            f"{name} didn't call UNO! Press c to catch them.",
            f"No UNO! Press c to catch {name}.",
        ]
        taps = [f"{name} didn't call UNO! Tap Catch.", "No UNO! Tap Catch."]
        return Line(either(wordings, taps), theme.warning)
    if moves.will_call_uno:
        called_uno = "UNO! Your call goes with your next card."
        return Line([called_uno, "UNO! Now play your card."], theme.key)
    if moves.can_lay_several:
        return Line(_several(game, selection), theme.key)
    if moves.should_call_uno and selection.playable:
        reminder = "Press u to call UNO before you play, or you may be caught."
        wordings = [reminder, "Press u to call UNO before you play."]
        return Line(either(wordings, ["Tap UNO before you play."]), theme.warning)
    explanations = _explanations(selection)
    return Line(either(explanations, _next_tap(selection) or explanations), theme.dim)


def _several(game: GameContext, selection: Selection) -> list[str]:
    """How to play several cards of a number, or how to stop at the next one."""
    view, either = selection.view, game.shell.keys_or_touch
    if game.client.moves.lays_several:
        wordings = [
            "Another follows your next card. Press a to make it the last.",
            "Press a to stop at the next card.",
        ]
        return either(wordings, ["Tap Several again to stop at one."])
    numbers = sorted({f"{KIND_OF[view.face(play.card)]}s" for play in view.plays if play.more})
    cards = listed(numbers, "or")
    return either(
        [f"Press a first to play several {cards} in this turn.", "Press a first to play several."],
        [f"Tap Several first to play several {cards}.", "Tap Several first to play several."],
    )


def _next_tap(selection: Selection) -> list[str]:
    """How to play a card on a touch screen, while the player has one to play."""
    if selection.tiles() or not selection.playable:
        return []
    if selection.cursor is None:
        return ["Tap a card to raise it."]
    if selection.cursor not in selection.playable:
        return []
    sentences = [f"{words} Tap it again to play it." for words in _explanations(selection)]
    return [*sentences, "Tap it again to play it."]


def _explanations(selection: Selection) -> list[str]:
    """What the cursor is on, or what a penalty's tiles may cover."""
    view = selection.view
    if view.penalty and view.my_turn:
        return [f"The top card is {spoken(view.top)}, and the colour is {view.color}.", ""]
    if selection.cursor == PILE and view.draw_back and view.drawn is None:
        back = spoken(view.draw_back)
        return [
            f"The draw pile: the other side of its top card is {back}.",
            f"Its back is {back}.",
        ]
    if selection.cursor is None or selection.cursor == PILE:
        return [""]
    face = view.face(selection.cursor)
    name, effect = spoken(face).capitalize(), KINDS[KIND_OF[face]].effect
    if view.rules.seven_swap and KIND_OF[face] == "7":
        effect = "swap hands with another player"
    return [f"{name}: {effect}.", f"{name}."] if effect else [f"{name}."]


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
