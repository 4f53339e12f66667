"""Puts a known value in the place of one from a newer host, wherever play can go on with it."""

from typing import Any, get_args

import msgspec

from unoflip_net.engine.actions import Action
from unoflip_net.engine.events import Cause, Event
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.state import Phase
from unoflip_protocol.messages.updates import (
    Kind,
    PauseCause,
    Presence,
    Role,
    RoomPhase,
    TableState,
)

Fields = dict[str, Any]


def make_known(message: Fields) -> None:
    """Change a decoded frame in place. Its shape is not yet checked, so it may be anything."""
    _replace_unknown(message, "paused", PauseCause, "owner")
    if message["type"] == "table":
        _make_table_known(message)
        return
    likeliest_kind = "tournament" if message.get("progress") else "table"
    _replace_unknown(message, "kind", Kind, likeliest_kind)
    _replace_unknown(message, "phase", RoomPhase, "playing")
    _drop_unknown_rules(message)
    for member in _maps(message.get("members")):
        # This is safe, as the host refuses whatever the real role may not do.
        _replace_unknown(member, "role", Role, "player")


def _make_table_known(update: Fields) -> None:
    for player in _maps(update.get("players")):
        _replace_unknown(player, "presence", Presence, "here")
    for move in (update, *_maps(update.get("missed"))):
        for event in _maps(move.get("events")):
            _replace_unknown(event, "cause", Cause, "penalty")
        _drop_unknown_items(move, "events", Event)
    for view in _maps([update.get("view")]):
        _drop_unknown_rules(view)
        _drop_unknown_items(view, "actions", Action)
        _replace_unknown(view, "phase", Phase, _likeliest_phase(update, view))
        _replace_unknown(update, "state", TableState, _likeliest_state(update, view))


def _likeliest_state(update: Fields, view: Fields) -> TableState:
    if view.get("phase") != "over":
        return "playing"
    return "match_over" if update.get("standings") else "round_over"


def _likeliest_phase(update: Fields, view: Fields) -> Phase:
    if update.get("state") in ("round_over", "match_over"):
        return "over"
    if view.get("penalty"):
        return "answer"
    if view.get("drawn") is not None:
        return "drawn"
    return "turn" if view.get("color") else "color"


def _drop_unknown_rules(holder: Fields) -> None:
    for rules in _maps([holder.get("rules")]):
        holder["rules"] = {key: value for key, value in rules.items() if _fits({key: value}, Rules)}


def _replace_unknown(holder: Fields, field: str, known: Any, substitute: str) -> None:
    value = holder.get(field)
    if isinstance(value, str) and value not in get_args(known):
        holder[field] = substitute


def _drop_unknown_items(holder: Fields, field: str, known: Any) -> None:
    items = holder.get(field)
    if isinstance(items, list):
        holder[field] = [item for item in items if _fits(item, known)]


def _maps(items: object) -> list[Fields]:
    """The maps in what should be a list of maps. Anything else is passed over."""
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _fits(value: object, known: Any) -> bool:
    """Whether a decoded value is valid for the type `known`."""
    try:
        msgspec.convert(value, known)
    except msgspec.ValidationError:
        return False
    return True
