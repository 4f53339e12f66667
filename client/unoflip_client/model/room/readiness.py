"""What a player can get ready for, whether they are, and who else is awaited."""

from typing import Literal

from unoflip_client.model.play.narration import called
from unoflip_client.model.sentences import Wording
from unoflip_client.model.situation import Situation
from unoflip_net.engine.rules import MAX_PLAYERS
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.updates import MemberView

MOST_ASKERS_NAMED = 3

# What a player can get ready for. "seat" is a latecomer's seat at the next deal.
Occasion = Literal["match", "round", "seat"]


def occasion(situation: Situation) -> Occasion | None:
    room, table, me = situation.room, situation.table, situation.me
    if table and table.view.seat is not None and table.state == "round_over":
        return "round"
    if room is None or me is None or room.kind == "tournament":
        return None
    if me.role == "waiting":
        return None if room.rules.partners else "seat"
    ended = table is not None and table.state == "match_over"  # before the room says so
    return "match" if me.role == "player" and (room.phase == "lobby" or ended) else None


def awaits_next_match(situation: Situation) -> bool:
    """Whether the player came late to a match of partners, into which nobody is dealt."""
    room, me = situation.room, situation.me
    return room is not None and me is not None and me.role == "waiting" and room.rules.partners


def is_ready(situation: Situation) -> bool:
    table, me = situation.table, situation.me
    if table and table.view.seat is not None and occasion(situation) == "round":
        return table.players[table.view.seat].ready
    return me is not None and me.ready


def is_due(situation: Situation) -> bool:
    """Whether it is for the player to say that they are ready."""
    return occasion(situation) is not None and not is_ready(situation)


def holdup(situation: Situation) -> Wording | None:
    """How the player can end a long wait, or None if there is none that they may end."""
    table, me = situation.table, situation.me
    if situation.cut_off or me is None:
        return None
    if situation.room and situation.room.paused_for == me.id:
        return Wording(
            "Play is held up. Press g to go on when you are ready.",
            "Play is held up. Type resume to go on when you are ready.",
            "Play is held up. Tap Go on when you are ready.",
        )
    if not (table and table.held_up and me.role in ("player", "waiting")):
        return None
    if table.paused:
        return Wording(
            "Play is held up. Press g to go on without waiting any longer.",
            "Play is held up. Type resume to go on without waiting any longer.",
            "Play is held up. Tap Go on to play without waiting any longer.",
        )
    if table.view.my_turn:
        return None
    name = called(table, table.view.turn)
    return Wording(
        f"Play is held up. Press g to go on with the stand-in for {name}.",
        f"Play is held up. Type resume to go on with the stand-in for {name}.",
        f"Play is held up. Tap Go on to let the stand-in play for {name}.",
    )


def waiting_text(situation: Situation, most_names: int = MAX_PLAYERS) -> str:
    """Whom the next deal is waiting for, in a sentence. Too many to name are counted."""
    names = _awaited(situation)
    if len(names) > most_names:
        return f"Waiting for {counted(len(names), 'player')}."
    return f"Waiting for {listed(names)}." if names else "Waiting for the deal."


def rematch_askers(situation: Situation) -> list[MemberView]:
    """The other people who have said that they are ready, since a match ended before their eyes."""
    room, table = situation.room, situation.table
    if room is None or room.kind != "table" or room.phase != "lobby":
        return []
    if table is None or table.state != "match_over":
        return []
    people = [member for member in room.members if member.role == "player" and not member.bot]
    others = [member for member in people if member.connected and member.id != situation.member]
    return [member for member in others if member.ready]


def rematch_text(askers: list[MemberView]) -> str:
    """Who asks for a rematch, in a sentence. It is empty if nobody does."""
    names = [in_sentence(member.name) for member in askers]
    if not names:
        return ""
    if len(names) == 1:
        return f"{names[0]} wants a rematch."
    if len(names) > MOST_ASKERS_NAMED:
        return f"{len(names)} players want a rematch."
    return f"{listed(names)} want a rematch."


def _awaited(situation: Situation) -> list[str]:
    room, table = situation.room, situation.table
    if table and table.state == "round_over":
        names = [p.name for p in table.players if p.presence == "here" and not p.ready]
        return list(map(in_sentence, names))
    members = room.members if room else []
    people = [member for member in members if member.connected and member.role != "spectator"]
    return [in_sentence(member.name) for member in people if not member.ready]
