"""The organiser's changes to a tournament: each is logged, saved, and then told."""

import logging
import re
from collections.abc import Sequence

from msgspec.structs import replace

from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Change, Earlier
from unoflip_host.rooms.tournament.corrections import ATTENDANCE, Corrections, Entry
from unoflip_host.rooms.tournament.event import Tournament
from unoflip_net.text import checked_name, clean, in_sentence, name_key
from unoflip_protocol.messages.updates import AdminReply, Said

COMMANDS = ("rename", "correct", "penalty", "readmit", "undo", "drop", "extend", "stages", "finish")
AFTER_A_DROP = " (A drop is undone by readmit.)"

log = logging.getLogger(__name__)


class Desk:
    """Its methods raise Refusal."""

    def __init__(self, event: Tournament) -> None:
        self._event, self._corrections = event, Corrections(event)

    def run(self, command: str, words: Sequence[str]) -> AdminReply:
        corrections, earlier = self._corrections, None
        match command, *words:
            case "rename", old, new:
                text, earlier = corrections.rename(old, _name(new))
            case "correct", stage, table, *entries:
                text, earlier = corrections.correct(int(stage), int(table), _entries(entries))
            case "penalty", name, points:
                text, earlier = corrections.penalise(name, int(points))
            case "readmit", name:
                text, earlier = corrections.readmit(name)
            case ("undo",):
                text = self._undo()
            case "drop", name:
                text = self._drop(name)
            case "extend", seconds:
                text = self._extend(float(seconds))
            case "stages", stages:
                text = self._set_stages(int(stages), self._event.schedule.final)
            case ("finish",):
                self._require_play()
                text = "The tournament is finished early."
            case _:
                raise Refusal("unknown_request", "The running host doesn't know that command.")
        self._note(command, text, earlier)
        if command == "finish":
            self._event.finish_early()
        if (code := corrections.code) and not self._event.saved.finished:
            text += f" They join again on their laptop, or on any with: unoflip join --code {code}"
            return AdminReply(True, text, {"code": code})
        return AdminReply(True, text)

    def change_stages(self, stages: int, final: bool) -> None:
        self._note("stages", self._set_stages(stages, final))

    def _note(self, command: str, text: str, earlier: Earlier | None = None) -> None:
        event = self._event
        change = Change(
            id=len(event.changes) + 1,
            stage=event.saved.stage,
            command=command,
            text=text,
            earlier=earlier,
        )
        event.changes.append(change)
        event.context.save(change)
        log.info("%s", text)
        event.membership.say(Said(None, text), event.members.values())
        event.recount()

    def _undo(self) -> str:
        event = self._event
        for change in reversed(event.changes):
            if change.earlier and not change.undone:
                self._corrections.revert(change.earlier)
                change.undone = True
                event.context.save(change)
                hint = AFTER_A_DROP * (event.changes[-1].command == "drop")
                return f"Change {change.id} is undone: {change.text}{hint}"
        raise Refusal(
            "not_now",
            "There is no rename, correction, penalty or readmission to undo." + AFTER_A_DROP,
        )

    def _drop(self, name: str) -> str:
        who = self._corrections.anybody(name)
        if isinstance(who, Member):
            self._event.membership.kick(who)
            return f"{who.called} is out."
        self._event.roster.put(replace(who, struck=True))
        return f"{in_sentence(who.name)} is off the sign-up list."

    def _extend(self, seconds: float) -> str:
        self._require_play()
        event, span = self._event, _span(seconds)
        if event.saved.break_ends_at is not None:
            event.saved.break_ends_at += seconds
            return f"The break lasts {span} longer."
        for table in event.tables:
            table.saved.ends_at = (table.saved.ends_at or 0) + seconds
            event.context.save(table.saved)
        return f"Stage {event.saved.stage} lasts {span} longer."

    def _set_stages(self, stages: int, final: bool) -> str:
        event, schedule, seated = self._event, self._event.schedule, self._event.saved.stage
        if event.knockout:
            raise Refusal("not_now", "A knockout has as many stages as its field needs.")
        if event.saved.finished or schedule.is_extra_final(seated):
            raise Refusal("not_now", "It is too late to change the stages.")
        if stages < seated:
            raise Refusal("not_now", f"Stage {seated} is seated already: give {seated} or more.")
        schedule.stages, schedule.final = stages, final
        return f"The tournament has {stages} stage{'s' * (stages != 1)}{' and a final' * final}."

    def _require_play(self) -> None:
        if (phase := self._event.saved.phase) in ("lobby", "over"):
            state = "has not started" if phase == "lobby" else "is over"
            raise Refusal("not_now", f"The tournament {state}.")


def _name(text: str) -> str:
    try:
        return checked_name(text)
    except ValueError as error:
        raise Refusal("name", str(error)) from None


def _entries(words: Sequence[str]) -> list[tuple[str, Entry]]:
    """NAME=SCORE or NAME=absent for each player. A name may come as several words."""
    entries, text = list[tuple[str, Entry]](), " ".join(words)
    while found := re.match(
        rf"(.+?) *= *(\d{{1,9}}|{'|'.join(ATTENDANCE)})(?:[ ,]+|$)", text, re.I
    ):
        name, entry = found[1], name_key(found[2])
        entries.append((name, entry if entry in ATTENDANCE else int(entry)))
        text = text[found.end() :]
    if text or not entries:
        raise Refusal(
            "bad_text", f'"{clean(text)}" is not NAME=SCORE, NAME=absent or NAME=present.'
        )
    return entries


def _span(seconds: float) -> str:
    amount, unit = (seconds, "second") if seconds % 60 else (seconds / 60, "minute")
    return f"{amount:g} {unit}{'s' * (amount != 1)}"
