"""Turns a typed card into one of the view's actions."""

from collections import Counter
from dataclasses import replace

from unoflip_client.plain.typed import TypedPlay, find_named, first_word, parse_play
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, NUMBERS, sorted_faces, spoken
from unoflip_net.engine.refusals import why_not
from unoflip_net.engine.view import View
from unoflip_net.errors import UnoflipError
from unoflip_net.text import listed, with_article
from unoflip_protocol.messages.updates import TableUpdate


class Incomplete(UnoflipError):
    """The play lacks its colour or its target, which the next line may give."""


def with_color(view: View, text: str) -> str:
    """Complete "flip" or "reverse" to the one such card that can be played."""
    word = first_word(text)[0]
    if word not in ("flip", "reverse"):  # "skip" may be meant as a pass
        return text
    playable = sorted_faces({view.face(play.card) for play in view.plays})
    faces = [face for face in playable if KIND_OF[face] == word]
    if not faces:
        raise UnoflipError(f"You have no {word} that you can play now.")
    if len(faces) > 1:
        raise UnoflipError(f"Which one? Type {listed(map(spoken, faces), 'or')}.")
    return f"{COLOR_OF[faces[0]]} {text}"


def cards_in_line(update: TableUpdate, play: TypedPlay) -> list[TypedPlay]:
    """The cards that a line such as "red 5 blue 5" plays in one turn. The last has the UNO call.

    Raises UnoflipError unless all can follow each other, so that a slip plays none of them.
    """
    view = update.view
    cards = [play]
    while view.rules.same_number and (following := parse_play(cards[-1].rest.removeprefix("and "))):
        cards[-1] = replace(cards[-1], rest="", uno=False)
        cards.append(replace(following, uno=play.uno or following.uno))
    if len(cards) == 1:
        return cards
    kinds = {KIND_OF[card.face] for card in cards}
    if len(kinds) > 1 or not kinds.issubset(NUMBERS):
        raise UnoflipError("Only cards of one number can be played together.")
    lacking = Counter(card.face for card in cards) - Counter(card.face for card in view.hand)
    if lacking:
        raise UnoflipError(
            f"You lack {with_article(min(lacking))} for that. Type hand to see your cards."
        )
    _check_words_after(update, cards)
    return cards


def _check_words_after(update: TableUpdate, cards: list[TypedPlay]) -> None:
    """Raise UnoflipError unless the last of several cards has just the target that it needs."""
    view, last = update.view, cards[-1]
    others = {player.name: seat for seat, player in enumerate(update.players) if seat != view.seat}
    swaps = view.rules.seven_swap and KIND_OF[last.face] == "7"
    if last.rest and not swaps:
        raise _stray_words(last)
    if last.rest:
        find_named(last.rest, others)
    elif swaps and len(others) > 1 and len(cards) < len(view.hand):
        raise UnoflipError(f"End the line with whom you swap hands with: {listed(others, 'or')}.")


def _stray_words(play: TypedPlay) -> UnoflipError:
    return UnoflipError(f'"{play.rest[:40]}" doesn\'t go with {spoken(play.face)}.')


def play_action(update: TableUpdate, play: TypedPlay, *, more: bool = False) -> Action:
    """The action for a typed card. Raises UnoflipError with the reason why there is none."""
    view = update.view
    held = [card.id for card in view.hand if card.face == play.face]
    if not held:
        raise UnoflipError(f"You have no {spoken(play.face)}. Type hand to see your cards.")
    card = view.drawn if view.drawn in held else held[0]
    ways = [way for way in view.plays if way.card == card and way.more == more]
    if not ways:
        raise UnoflipError(str(why_not(view, Action("play", card, more=more))))
    colors = [way.color for way in ways if way.color]
    if colors and play.color not in colors:
        raise Incomplete(f"Which colour: {listed(colors, 'or')}? Or type cancel.")
    seats = [way.target for way in ways if way.target is not None]
    targets = {update.players[seat].name: seat for seat in seats}
    target = None
    if len(targets) == 1 and not play.rest:
        (target,) = targets.values()
    elif targets and not play.rest:
        raise Incomplete(f"Swap hands with whom: {listed(targets, 'or')}? Or type cancel.")
    elif targets:
        target = find_named(play.rest, targets)
    elif play.rest and len(view.hand) == 1 and view.rules.seven_swap:
        # A last card swaps with nobody, so the name is only checked.
        find_named(play.rest, {player.name: None for player in update.players})
    elif play.rest:
        raise _stray_words(play)
    return Action("play", card, play.color, target, more=more)
