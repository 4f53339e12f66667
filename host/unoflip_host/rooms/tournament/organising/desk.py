"""The organiser's changes to a tournament: each is made, logged, saved, and then told."""

import logging
import re
from collections.abc import Callable, Sequence

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Change
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.names import acceptable_name
from unoflip_host.rooms.tournament.draw import Draw
from unoflip_host.rooms.tournament.organising.corrections import (
    ATTENDANCE,
    Corrections,
    Done,
    Entry,
)
from unoflip_host.rooms.tournament.organising.undoing import Undoing
from unoflip_host.rooms.tournament.qualifying import Qualifying
from unoflip_host.rooms.tournament.stages import Stages
from unoflip_host.table.notices import Notice
from unoflip_host.table.scheduler import Scheduler
from unoflip_net.engine.rules import MIN_PLAYERS
from unoflip_net.text import clean, counted, listed, name_key
from unoflip_protocol.messages.updates import AdminReply

CORRECTIONS = ("rename", "correct", "set-scores", "penalty", "readmit", "expect", "drop", "undo")
COMMANDS = (*CORRECTIONS, "extend", "stages", "redraw", "finish")
HOW_TO_UNDO_A_DROP = "(A drop is undone by readmit.)"

# NAME=SCORE, NAME=absent or NAME=present, and whatever separates it from the next.
_ENTRY = re.compile(
    rf"(?P<name>.+?) *= *(?P<value>\d{{1,9}}|{'|'.join(ATTENDANCE)})(?:[ ,]+|$)", re.IGNORECASE
)

log = logging.getLogger(__name__)


class Desk:
    """Takes the organiser's commands, and keeps the list of the changes that they made."""

    def __init__(
        self,
        *,
        context: Context,
        members: dict[int, Member],
        membership: Membership,
        tables: Scheduler,
        stages: Stages,
        corrections: Corrections,
        undoing: Undoing,
        qualifying: Qualifying,
        draw: Draw,
        changes: list[Change],
        after_change: Callable[[], None],
        finish_early: Callable[[], None],
        redraw: Callable[[], None],
    ) -> None:
        self._context = context
        self._members = members
        self._membership = membership
        self._tables = tables
        self._stages = stages
        self._corrections = corrections
        self._undoing = undoing
        self._qualifying = qualifying
        self._draw = draw
        self.changes = list(changes)
        self._after_change = after_change
        self._finish_early = finish_early
        self._redraw = redraw

    @property
    def undoable(self) -> Change | None:
        """The latest change that can be undone, and has not been."""
        for change in reversed(self.changes):
            if change.earlier and not change.undone and self._undoing.is_possible(change.earlier):
                return change
        return None

    def run(self, command: str, words: Sequence[str]) -> AdminReply:
        """Carry out one of COMMANDS. Raises Refusal."""
        due_before = self._qualifying.due()
        done = self._make_change(command, words)
        self._record("correct" if command == "set-scores" else command, done)
        text = " ".join([done.text, *self._warning_of_seating(due_before)])
        if command == "redraw":
            self._redraw()
        elif command == "finish":
            self._finish_early()  # last, as nobody can be told anything afterwards
        if done.code and not self._context.saved.finished:
            how = (
                f"They join again on their laptop, or on any with: unoflip join --code {done.code}"
            )
            return AdminReply(True, f"{text} {how}", {"code": done.code})
        return AdminReply(True, text)

    def change_stages(self, stages: int, final: bool) -> None:
        """Set a swiss event's stages, and whether a final follows them. Raises Refusal."""
        self._record("stages", self._set_stages(stages, final))

    def _make_change(self, command: str, words: Sequence[str]) -> Done:
        corrections = self._corrections
        match command, *words:
            case "rename", old, new:
                return corrections.rename(old, acceptable_name(new))
            case "correct", stage, table, *entries:
                return corrections.correct(int(stage), int(table), _entries(entries))
            case "set-scores", stage, table, *pairs:  # from the desk, which can keep names apart
                given = list(zip(pairs[::2], map(_entry, pairs[1::2]), strict=False))
                return corrections.correct(int(stage), int(table), given)
            case "penalty", name, points, *reason:
                return corrections.penalise(name, int(points), clean(" ".join(reason)))
            case "expect", name:
                return corrections.expect(acceptable_name(name))
            case ("redraw",):
                self._check_redraw()
                return Done(
                    f"{self._stage_words(self._stages.current).capitalize()} is seated again."
                )
            case "readmit", name:
                return corrections.readmit(name)
            case "drop", name:
                return corrections.drop(name)
            case ("undo",):
                return self._undo()
            case "undo", number:  # from the desk, which has asked about that change
                if self.undoable and self.undoable.id != int(number):
                    raise Refusal("not_now", "The changes have moved on meanwhile: look again.")
                return self._undo()
            case "extend", seconds:
                return self._extend(float(seconds))
            case "stages", stages:
                return self._set_stages(int(stages), self._stages.schedule.final)
            case ("finish",):
                self._require_play()
                return Done("The tournament is finished early.")
        raise Refusal("unknown_request", "The running host doesn't know that command.")

    def _record(self, command: str, done: Done) -> None:
        change = Change(
            id=len(self.changes) + 1,
            stage=self._stages.current,
            command=command,
            text=done.text,
            earlier=done.earlier,
        )
        self.changes.append(change)
        self._context.save(change)
        log.info("%s", done.text)
        self._membership.tell_everybody(Notice(done.text, done.personal))
        self._after_change()

    def _undo(self) -> Done:
        change = self.undoable
        if change is None or change.earlier is None:
            problem = "There is no rename, correction, penalty, readmission or sign-up to undo."
            raise Refusal("not_now", f"{problem} {HOW_TO_UNDO_A_DROP}")
        done = self._undoing.revert(change.earlier)
        change.undone = True
        self._context.save(change)
        text = f"{done.text} That undoes change {change.id}."
        if self.changes[-1].command == "drop":  # the organiser may have meant that
            text = f"{text} {HOW_TO_UNDO_A_DROP}"
        return done._replace(text=text)

    def _warning_of_seating(self, due_before: dict[int, set[int]]) -> list[str]:
        """The sentences for a change that comes after a stage was seated by what it corrects."""
        for stage, due in self._qualifying.due().items():
            seated = self._draw.seated_in(stage)
            missing = self._names((due - due_before[stage]) - seated)
            surplus = self._names((due_before[stage] - due) & seated)
            words = self._stage_words(stage)
            if missing and surplus:
                news = f"Had this come sooner, {missing} would be in {words}, and not {surplus}."
            elif missing:
                news = f"Had this come sooner, {missing} would be in {words}."
            elif surplus:
                news = f"Had this come sooner, {surplus} would not be in {words}."
            else:
                continue
            if stage == self._stages.current and self._draw.can_be_called_off:
                return [
                    news,
                    "Until one of its rounds ends, `unoflip admin redraw` or the desk's menu seats"
                    " it again.",
                ]
            return [news, "A round of it has ended, so its seats stay as they are."]
        return []

    def _names(self, members: set[int]) -> str:
        return listed(self._members[member].called for member in sorted(members)) if members else ""

    def _stage_words(self, stage: int) -> str:
        return "the final" if self._stages.schedule.is_extra_final(stage) else f"stage {stage}"

    def _check_redraw(self) -> None:
        self._require_play()
        if not self._tables:
            raise Refusal("not_now", "No stage is under way. The next is seated when it starts.")
        if not self._draw.can_be_called_off:
            raise Refusal("not_now", "It is too late: a round of this stage has ended.")
        staying = [m for m in self._membership.with_role("player") if not m.saved.left]
        if len(staying) < MIN_PLAYERS:
            raise Refusal("too_few", "Too few entrants are left to seat this stage again.")

    def _extend(self, seconds: float) -> Done:
        self._require_play()
        room = self._context.saved
        if room.break_ends_at is not None:
            room.break_ends_at += seconds
            return Done(f"The break lasts {_duration(seconds)} longer.")
        if not self._tables:
            raise Refusal("not_now", "This break lasts until you start the next stage.")
        for table in self._tables:
            table.saved.ends_at = (table.saved.ends_at or 0) + seconds
            self._context.save(table.saved)
        return Done(f"Stage {room.stage} lasts {_duration(seconds)} longer.")

    def _set_stages(self, stages: int, final: bool) -> Done:
        schedule = self._stages.schedule
        seated = self._stages.current
        if self._stages.is_knockout:
            raise Refusal("not_now", "A knockout has as many stages as its field needs.")
        if self._context.saved.finished or schedule.is_extra_final(seated):
            raise Refusal("not_now", "It is too late to change the stages.")
        if stages < seated:
            raise Refusal("not_now", f"Stage {seated} is seated already: give {seated} or more.")
        schedule.stages = stages
        schedule.final = final
        if final:
            return Done(f"The tournament has {counted(stages, 'stage')} and a final.")
        return Done(f"The tournament has {counted(stages, 'stage')}.")

    def _require_play(self) -> None:
        phase = self._context.saved.phase
        if phase == "lobby":
            raise Refusal("not_now", "The tournament has not started.")
        if phase == "over":
            raise Refusal("not_now", "The tournament is over.")


def _entries(words: Sequence[str]) -> list[tuple[str, Entry]]:
    """Read a correction's entries. A name may come as several words. Raises Refusal."""
    entries: list[tuple[str, Entry]] = []
    rest = " ".join(words)
    while found := _ENTRY.match(rest):
        entries.append((found["name"], _entry(found["value"])))
        rest = rest[found.end() :]
    if rest or not entries:
        raise Refusal(
            "bad_text", f'"{clean(rest)}" is not NAME=SCORE, NAME=absent or NAME=present.'
        )
    return entries


def _entry(value: str) -> Entry:
    return name_key(value) if name_key(value) in ATTENDANCE else int(value)


def _duration(seconds: float) -> str:
    if seconds % 60 == 0:
        return counted(int(seconds // 60), "minute")
    if seconds == 1:
        return "1 second"
    return f"{seconds:g} seconds"
