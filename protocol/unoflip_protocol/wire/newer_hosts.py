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
    _replace(message, "paused", PauseCause, "owner")
    if message["type"] == "table":
        _table(message)
        return
    _replace(message, "kind", Kind, "tournament" if message.get("progress") else "table")
    _replace(message, "phase", RoomPhase, "playing")
    _rules(message)
    for member in _maps(message.get("members")):
        _replace(member, "role", Role, "player")  # the host refuses what the role may not do


def _table(update: Fields) -> None:
    for player in _maps(update.get("players")):
        _replace(player, "presence", Presence, "here")
    for move in (update, *_maps(update.get("missed"))):
        for event in _maps(move.get("events")):
            _replace(event, "cause", Cause, "penalty")
        _keep_known(move, "events", Event)
    for view in _maps([update.get("view")]):
        _rules(view)
        _keep_known(view, "actions", Action)
        _replace(view, "phase", Phase, _likeliest_phase(update, view))
        over = "match_over" if update.get("standings") else "round_over"
        _replace(update, "state", TableState, over if view.get("phase") == "over" else "playing")


def _likeliest_phase(update: Fields, view: Fields) -> Phase:
    if update.get("state") in ("round_over", "match_over"):
        return "over"
    if view.get("penalty"):
        return "answer"
    if view.get("drawn") is not None:
        return "drawn"
    return "turn" if view.get("color") else "color"


def _rules(holder: Fields) -> None:
    for rules in _maps([holder.get("rules")]):
        holder["rules"] = {key: value for key, value in rules.items() if _fits({key: value}, Rules)}


def _replace(holder: Fields, field: str, known: Any, substitute: str) -> None:
    if isinstance(value := holder.get(field), str) and value not in get_args(known):
        holder[field] = substitute


def _keep_known(holder: Fields, field: str, known: Any) -> None:
    if isinstance(items := holder.get(field), list):
        holder[field] = [item for item in items if _fits(item, known)]


def _maps(items: object) -> list[Fields]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _fits(value: object, known: Any) -> bool:
    try:
        msgspec.convert(value, known)
    except msgspec.ValidationError:
        return False
    return True
