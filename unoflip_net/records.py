"""Round records: writing them, reading them and playing them back."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from unoflip_net.config.options import canonical
from unoflip_net.config.rule_files import parse_rule_options
from unoflip_net.engine.actions import Action, IllegalAction
from unoflip_net.engine.cards import SIDES, Card, side_faces
from unoflip_net.engine.effects import Shuffle
from unoflip_net.engine.events import Event
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    PAIRS_NEED,
    make_rules,
    written_options,
)
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import MAX_FILE_BYTES, read_text, write_text
from unoflip_net.text import clean

RECORD_VERSION = 1


class RecordError(UnoflipError):
    """The file is no record, or its cards don't fit."""


class IllegalRecord(RecordError):
    """The record holds an action that the rules refuse. `position` counts from 1."""

    def __init__(self, position: int, message: str) -> None:
        super().__init__(f"Action {position} is refused: {message}")
        self.position = position


class RecordedAction(Struct, omit_defaults=True):
    seat: int
    do: str
    card: str | None = None
    color: str | None = None
    target: int | None = None
    uno: bool = False
    covered: bool = False  # made for the player, by the stand-in or the clock
    more: bool = False


class Record(Struct, kw_only=True):
    format: Literal["unoflip-round"]
    version: int
    rules: dict[str, Any] = {}
    players: Annotated[list[str], Meta(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)]
    dealer: int
    deck: list[str]
    shuffles: list[list[str]] = []
    actions: list[RecordedAction]
    stopped: bool | UnsetType = UNSET  # the round was stopped after the last action
    game: str | UnsetType = UNSET  # the id of the game that it was exported from


def spell(cards: Sequence[Card]) -> list[str]:
    """Cards as a record writes them, such as "red 5/teal skip_everyone"."""
    return ["/".join(card) for card in cards]


def recorded_action(seat: int, action: Action, card: Card | None) -> RecordedAction:
    spelled = "/".join(card) if card else None
    return RecordedAction(
        seat, action.do, spelled, action.color, action.target, action.uno, more=action.more
    )


def record_of(game_round: Round, players: Sequence[str]) -> Record:
    was_stopped = game_round.over and game_round.state.winner is None
    return Record(
        format="unoflip-round",
        version=RECORD_VERSION,
        rules={"preset": "standard"} | written_options(game_round.state.rules),
        players=list(players),
        dealer=game_round.state.dealer,
        deck=spell(game_round.deck),
        shuffles=[spell(pile) for pile in game_round.shuffles],
        actions=[recorded_action(*step) for step in game_round.history],
        stopped=True if was_stopped else UNSET,
    )


def pack(record: Record) -> bytes:
    """A record as compressed JSON, for a database."""
    return zlib.compress(msgspec.json.encode(record))


def unpack(data: bytes) -> Record:
    try:
        return parse_record(zlib.decompressobj().decompress(data, MAX_FILE_BYTES).decode())
    except (zlib.error, UnicodeError):
        raise RecordError("A round's record is damaged.") from None


def write_record(path: Path, record: Record) -> None:
    write_text(path, msgspec.json.encode(record).decode() + "\n")


def read_record(path: Path) -> Record:
    try:
        text = read_text(path)
    except UnoflipError as error:
        raise RecordError(str(error)) from None
    return parse_record(text)


def parse_record(text: str) -> Record:
    try:
        data = json.loads(text)
        if isinstance(data, dict) and data.get("format") == "unoflip-round":
            _check_version(data.get("version"))
        record = msgspec.convert(data, Record, strict=False)
    except json.JSONDecodeError as error:
        raise RecordError(f"This is not a round record: line {error.lineno} is not JSON.") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise RecordError(f"This is not a round record: {clean(str(error)[:200])}.") from None
    _check_version(record.version)
    return record


def _check_version(version: object) -> None:
    if isinstance(version, int) and version != RECORD_VERSION:
        raise RecordError(f"This unoflip reads only version {RECORD_VERSION} of records: upgrade.")


def play_back(record: Record) -> Iterator[tuple[Round, list[Event]]]:
    """Yield the round and what just happened, after the deal and after each action.

    It is the same Round every time, changed in place. Raises RecordError.
    """
    shuffles = iter(record.shuffles)

    def recorded_shuffle(spent: list[Card]) -> list[Card]:
        pile = [_card(text) for text in next(shuffles, [])]
        if Counter(pile) != Counter(spent):
            raise RecordError("The record's shuffles don't hold the cards that were discarded.")
        return pile

    game_round = _dealt(record, recorded_shuffle)
    events = game_round.opening_events
    for position, step in enumerate(record.actions, start=1):
        yield game_round, events
        try:
            events = game_round.apply(step.seat, _action(game_round, step))
        except IllegalAction as refusal:
            raise IllegalRecord(position, str(refusal)) from None
    if record.stopped and not game_round.over:
        game_round.stop()
    yield game_round, events
    if game_round.over and len(game_round.shuffles) < len(record.shuffles):
        raise RecordError("The record has more shuffles than its round needed.")


def replay(record: Record) -> Round:
    """The round as it stands after the record's last action."""
    *_, (game_round, _) = play_back(record)
    return game_round


def outcome(game_round: Round) -> dict[str, Any]:
    """What `unoflip replay --json` prints for a legal record."""
    state = game_round.state
    result = {
        "side": SIDES[state.side],
        "top": state.top,
        "hands": [sorted(spell(list(hand.values()))) for hand in state.hands],
        "draw_pile": len(state.draw_pile),
        "winner": state.winner,
    }
    if state.winner is not None:
        return result | {"points": state.points_at_stake()}
    if game_round.over:
        result["held"] = state.held_points()
    return result | {"turn": state.turn, "color": state.color, "clockwise": state.step == 1}


def _dealt(record: Record, shuffle: Shuffle) -> Round:
    try:
        rules = make_rules(parse_rule_options(record.rules.items()))
    except UnoflipError as error:
        raise RecordError(f"The record's rules can't be used. {error}") from None
    if not rules.can_seat(len(record.players)):
        raise RecordError(f"The record's rules can't be used. {PAIRS_NEED}")
    if not 0 <= record.dealer < len(record.players):
        raise RecordError("The record's dealer is not one of its players.")
    deck = [_card(text) for text in record.deck]
    for index, side in enumerate(SIDES):
        if Counter(card[index] for card in deck) != Counter(side_faces(side)):
            raise RecordError(f"The record's deck doesn't hold the 112 {side} faces.")
    return Round.from_deck(rules, len(record.players), record.dealer, deck, shuffle)


def _card(text: str) -> Card:
    light, _, dark = text.lower().partition("/")
    return light.strip(), dark.strip()


def _action(game_round: Round, step: RecordedAction) -> Action:
    hands = game_round.state.hands
    if not 0 <= step.seat < len(hands):
        raise IllegalAction("not_your_turn", "There is no such seat.")
    card_id = None
    if step.card is not None:
        # Of two equal cards take the newer: it may be the one just drawn.
        card = _card(step.card)
        ids = [held_id for held_id, held in hands[step.seat].items() if held == card]
        card_id = max(ids, default=-1)  # no card has the id -1, so the engine will refuse it
    color = canonical(step.color) if step.color else step.color
    fields = {"do": canonical(step.do), "card": card_id, "color": color, "target": step.target}
    try:
        return msgspec.convert(fields | {"uno": step.uno, "more": step.more}, Action)
    except (ValueError, msgspec.ValidationError):
        raise IllegalAction("not_now", "The game has no such action, colour or target.") from None
