"""Which of the player's cards fit: all of them, or those of one colour or symbol."""

from typing import NamedTuple

from unoflip_client.model.play.narration import faces_text
from unoflip_client.model.play.prompts import prompt_text
from unoflip_client.plain.typed import parse_color, parse_kinds
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, Face, matching, sorted_faces, spoken
from unoflip_net.engine.view import View
from unoflip_net.text import with_article
from unoflip_protocol.messages.updates import TableUpdate


class _Answers(NamedTuple):
    """The sentences about some of a hand. Each may use {sort} and {faces}."""

    playable: str
    matching: str  # when it is somebody else's turn
    none_fits: str
    none_held: str


_WHOLE_HAND = _Answers(
    "You can play: {faces}.",
    "These match the top card: {faces}.",
    "None of your cards fits.",
    "You have no cards.",
)
_OF_A_COLOR = _Answers(
    "In {sort}, you can play: {faces}.",
    "In {sort}, these match the top card: {faces}.",
    "None of your {sort} cards fits.",
    "You have no {sort} cards.",
)
_WITH_A_SYMBOL = _Answers(
    "Of your cards with {sort}, you can play: {faces}.",
    "Of your cards with {sort}, these match the top card: {faces}.",
    "None of your cards with {sort} fits.",
    "You have no card with {sort}.",
)


def names_a_sort(text: str) -> bool:
    """Whether a text is only a colour, a number or a symbol, and so no whole card."""
    return bool(parse_color(text) or parse_kinds(text))


def fitting_lines(update: TableUpdate, sort: str = "") -> list[str]:
    """The cards that fit, and then whose turn it is. `sort` is a typed colour or symbol, if any."""
    view = update.view
    if update.state != "playing" or view.phase == "color":
        return [prompt_text(update)]
    held = {card.face for card in view.hand}
    answers = _WHOLE_HAND
    if color := parse_color(sort):
        answers, sort = _OF_A_COLOR, color
        held = {face for face in held if COLOR_OF[face] == color}
    elif kinds := parse_kinds(sort):
        answers, sort = _WITH_A_SYMBOL, with_article(spoken(kinds[0]))
        held = {face for face in held if KIND_OF[face] in kinds}
    template, faces = _answer(view, held, answers)
    return [template.format(sort=sort, faces=faces_text(sorted_faces(faces))), prompt_text(update)]


def _answer(view: View, held: set[Face], answers: _Answers) -> tuple[str, set[Face]]:
    """The sentence that is true of these held cards, and the cards that it lists."""
    if not held:
        return answers.none_held, set()
    if view.my_turn:
        template, fitting = answers.playable, held & {view.face(play.card) for play in view.plays}
    else:
        template, fitting = answers.matching, held & matching(view.top, view.color)
    return (template if fitting else answers.none_fits), fitting
