"""Says what is new. Updates repeat the whole state, so it remembers what it has said."""

from collections import deque
from collections.abc import Hashable

from unoflip_client.model.news import Advice, Meanwhile, News, NotSaved, OutOfReach, StatusChanged
from unoflip_client.model.plan import speed_name
from unoflip_client.model.play.ending import tally
from unoflip_client.model.play.moves import forced_action
from unoflip_client.model.play.narration import (
    NO_HOST,
    called,
    chat_line,
    narrate,
    pause_text,
    prompt_text,
)
from unoflip_client.model.room import pacing, readiness
from unoflip_client.model.room.invitations import invitation_lines, missing_text
from unoflip_client.model.room.moving import absence_text
from unoflip_client.plain import describe, ending, tournament
from unoflip_client.plain.console import Console
from unoflip_client.visit import Visit
from unoflip_net.engine.events import Dealt, Flipped, Played, Swapped
from unoflip_net.text import in_sentence, with_article
from unoflip_protocol.messages.updates import PauseCause, RoomUpdate, Said, TableUpdate

LEADERS = 10  # rows of a tournament's standings that are said unasked
KEPT_ENTRIES = 500
REMINDER_SECONDS = 60  # while the host is out of reach


class Announcer:
    def __init__(self, visit: Visit, console: Console) -> None:
        self._situation, self._clock, self._say = visit.situation, visit.clock, console.say
        self.log: deque[str] = deque(maxlen=KEPT_ENTRIES)  # moves and chat
        self._moving, self._moves = visit.client.moving, visit.client.moves
        self._settings = visit.profile.settings
        self._hand_is_new = True  # since it was last read at a turn
        self._said: dict[str, Hashable] = {}
        self._room: RoomUpdate | None = None

    def on_news(self, news: News) -> None:
        match news:
            case StatusChanged(message=message) if message:
                self._say(message)
                for topic in ("table", "prompt", "result", "absence"):
                    self._said.pop(topic, None)
            case OutOfReach(seconds, can_take_over=False):
                if self._is_new("absence", seconds // REMINDER_SECONDS):
                    self._say(absence_text(self._situation))
            case Meanwhile(lines):
                self._say("Meanwhile:", *(f"  {line}" for line in lines))
                self.log += lines
            case Advice(text) | NotSaved(text):
                self._say(text)
            case Said(name, text):
                self.log.append(text if name is None else chat_line(name, text))
                self._say(self.log[-1])
            case RoomUpdate():
                self._on_room(news)
                self._room = news
            case TableUpdate():
                self._on_table(news)
        self.say_any_new_offer()

    def say_any_new_offer(self) -> None:
        offer, lost = self._moving.offer, self._situation.lost
        if self._is_new("offer", offer and (offer.id, lost and lost.seconds // REMINDER_SECONDS)):
            self._say_offer()

    def say_everything(self) -> None:
        """The answer to `table`."""
        room, table = self._situation.room, self._situation.table
        if self._situation.cut_off or room is None:
            self._say_while_cut_off(table)
        elif table and table.state != "match_over":
            self._say_table(table)
        elif room.progress:
            self._say(self._headline(room), *tournament.tables_lines(room))
            self._say(*tournament.expected_lines(room))
            self._say(*tournament.standings_lines(room, self._situation.member, LEADERS))
        else:
            self._say_lobby(room)
        if (cause := self._said.get("pause")) and not self._situation.cut_off:
            self._say(self._pause_line("owner" if cause == "owner" else "waiting"))
        if missing := missing_text(self._situation):
            self._say(missing)
        self._say_offer()

    def _say_while_cut_off(self, table: TableUpdate | None) -> None:
        if table and table.state == "playing":
            self._say(*describe.table_lines(table))
            self._say(describe.top_line(table.view), describe.hand_line(table.view))
        self._say(NO_HOST)

    def _say_offer(self) -> None:
        if offer := self._moving.offer:
            self._say(*offer.paragraphs("Type takeover" if offer.takes_over else "Type yes", "no"))

    def _is_new(self, topic: str, state: Hashable) -> bool:
        before, self._said[topic] = self._said.get(topic), state
        return state != before

    def _on_room(self, room: RoomUpdate) -> None:
        situation, before = self._situation, self._room
        me = situation.me
        if before is None:
            self._say(
                f"You are at {room.title}{f' as {me.name}' if me else ''}. Type help for help."
            )
            if room.phase == "lobby" and not situation.starts_at_once:
                self._say_lobby(room)
            else:
                self._say(*describe.differences_lines(room.rules))
        else:
            self._say_changes(before, room)
        if room.progress:
            self._on_progress(room)
        elif me and readiness.occasion(situation) == "seat" and self._is_new("waiting", me.ready):
            late = "A match is under way. Type ready to be dealt in at the next round."
            self._say("You will be dealt in at the next round." if me.ready else late)
        self._on_pause(room.paused)
        if self._is_new("missing", missing := missing_text(situation)) and missing:
            self._say(missing)

    def _say_changes(self, before: RoomUpdate, room: RoomUpdate) -> None:
        if room.rules != before.rules:
            self._say(*describe.differences_lines(room.rules))
        if room.phase == "lobby" and _length_lines(room) != _length_lines(before):
            self._say(*_length_lines(room))
        if room.pace != before.pace:
            self._say(f"The bots' speed is {speed_name(room.pace)}.")
        if room.owner != before.owner and self._situation.is_owner:
            self._say("You run the table now. Type help for what you can do.")
        if (room.addresses, room.ssh_port) != (before.addresses, before.ssh_port):
            self._say(*invitation_lines(room))
        if room.kind == "table" and room.phase == before.phase == "lobby":
            was_ready = {member.id: member.ready for member in before.members}
            for member in room.members:
                if member.bot and member.id not in was_ready:
                    self._say(
                        f"{in_sentence(member.name)}, {with_article(member.bot)} bot, sits down."
                    )
                elif not member.bot and member.ready != was_ready.get(member.id, False):
                    self._say(
                        f"{in_sentence(member.name)} is {'ready' if member.ready else 'not ready'}."
                    )

    def _say_lobby(self, room: RoomUpdate) -> None:
        situation = self._situation
        self._say(*describe.members_lines(room, situation.member))
        self._say(*describe.differences_lines(room.rules), *_length_lines(room))
        self._say(*filter(None, [tally(room.members)]), *invitation_lines(room))
        if situation.is_owner:
            self._say("Type start to begin, bot to add a bot, or set to change a rule.")
        elif readiness.occasion(situation) == "match":
            self._say(
                "Type ready when you are." if readiness.is_due(situation) else "You are ready."
            )

    def _on_progress(self, room: RoomUpdate) -> None:
        progress, me = room.progress, self._situation.member
        assert progress is not None
        if self._is_new("headline", progress.headline):
            self._say(self._headline(room))
        order = tuple((row.member, row.score) for row in room.standings)  # it can be corrected
        between = room.phase in ("break", "over")
        if self._is_new("stage", between and (room.phase, order)) and between:
            final = room.phase == "over"
            rows = tournament.standings_lines(room, me, None if final else LEADERS)
            self._say("Final standings:" if final else "Standings:", *rows)
        if self._situation.applicant.watch:
            if self._is_new("expected", tuple(progress.expected)):
                self._say(*tournament.expected_lines(room))
            for table, line in zip(progress.tables, tournament.tables_lines(room), strict=True):
                if self._is_new(f"board {table.number}", (table.table, table.round, table.done)):
                    self._say(line)

    def _headline(self, room: RoomUpdate) -> str:
        assert room.progress is not None
        seconds = self._remaining(room.progress.seconds_left, self._situation.room_at)
        return room.progress.headline + describe.time_left(seconds)

    def _on_pause(self, cause: PauseCause | None) -> None:
        if self._is_new("pause", cause):
            self._say(self._pause_line(cause) if cause else "The game goes on.")
            self._said.pop("prompt", None)

    def _pause_line(self, cause: PauseCause) -> str:
        owner = self._situation.is_owner and not self._situation.is_moving
        return pause_text(cause, self._situation) + (" Type resume to go on." if owner else "")

    def _on_table(self, update: TableUpdate) -> None:
        view = update.view
        self._say_events(update)
        self._on_pause(update.paused)
        if self._is_new("holdup", holdup := readiness.holdup(self._situation)) and holdup:
            self._say(f"Play is held up. Type resume to go on {holdup}.")
        if update.state != "playing":
            if self._is_new("result", (update.table, update.round, update.state)):
                self._say_result(update)
            return
        new_prompt = self._is_new("prompt", (update.table, update.prompt))
        if self._is_new("table", (update.table, update.round, view.seat)):
            self._say_table(update)
        elif new_prompt and not update.paused:
            self._say_prompt(update)
        opening = None if view.exposed is None else (view.exposed, update.round)
        if self._is_new("opening", opening) and view.exposed is not None and view.seat is not None:
            name = called(update, view.exposed)
            self._say(
                "You have not called UNO: type uno before somebody catches you."
                if view.exposed == view.seat
                else f"{name} has one card and has not called UNO: type catch."
            )
        if self._is_new("stand-in", update.stood_in or None):
            if update.stood_in:
                self._say("A stand-in is playing for you. Press Enter to take your seat back.")
            elif view.my_turn and not (new_prompt or update.paused):
                self._say_prompt(update)

    def _say_events(self, update: TableUpdate) -> None:
        view, lines = update.view, narrate(update)
        self._say(*lines)
        self.log += [" ".join(lines)] if lines else []
        self._hand_is_new |= any(
            isinstance(event, Dealt | Flipped)
            or (isinstance(event, Swapped) and view.seat in (event.seat, event.other))
            for event in update.events
        )
        played = any(isinstance(e, Played) and e.seat == view.seat for e in update.events)
        awaits_call = len(view.hand) == 2 and not (self._moves.armed or update.stood_in)
        if played and awaits_call and update.state == "playing":
            self._say("You have two cards. Type uno now, and it is called with your next one.")

    def _say_turn(self, update: TableUpdate, seconds: float | None, *, with_hand: bool) -> None:
        armed = self._moves.armed
        self._say(*describe.turn_lines(update, seconds, with_hand=with_hand, uno_armed=armed))
        self._hand_is_new &= update.stood_in or update.view.phase == "drawn"

    def _say_table(self, update: TableUpdate) -> None:
        if update.state != "playing":
            self._say_result(update)
            return
        view = update.view
        self._say(*describe.table_lines(update, self._situation.recent.moves))
        if stage := self._remaining(update.stage_left, self._situation.table_at):
            self._say(describe.time_left(stage, " in this stage").strip())
        if not view.my_turn or view.phase == "drawn" or update.stood_in or update.paused:
            self._say(describe.top_line(view), describe.hand_line(view))
        if update.paused:
            return
        seconds = self._remaining(update.seconds_left, self._situation.table_at)
        if view.my_turn:
            self._say_turn(update, seconds, with_hand=True)
        else:
            self._hand_is_new = False
            self._say(prompt_text(update))

    def _say_prompt(self, update: TableUpdate) -> None:
        view = update.view
        on_turn = update.players[view.turn]
        if view.my_turn:
            if forced_action(view) and not update.stood_in:
                self._say(prompt_text(update))
            else:
                with_hand = self._hand_is_new or not self._settings.brief
                self._say_turn(update, update.seconds_left, with_hand=with_hand)
        elif view.plays or (on_turn.presence != "bot" and view.phase != "drawn"):
            self._say(*[] if self._moves.armed else describe.uno_reminder(view))
            self._say(prompt_text(update))  # a bot moves before that could be read out

    def _say_result(self, update: TableUpdate) -> None:
        situation = self._situation
        occasion = readiness.occasion(situation)
        self._say(f"Round {update.round} is over.", *describe.held_lines(update))
        if update.view.rules.scoring != "single":
            self._say(describe.scores_line(update))
        if update.standings:
            self._say(*ending.result_lines(update))
            self._say(*["Type scores for each round."] * (len(update.sheet) > 1))
            if occasion == "match":
                self._say("Type ready for a rematch, or quit.")
        elif occasion == "round" and situation.room and situation.room.pace:
            seconds = self._remaining(update.seconds_left, situation.table_at)
            self._say(f"Type ready for the next round.{describe.time_left(seconds)}")

    def _remaining(self, seconds: float | None, since: float) -> float | None:
        return None if seconds is None else seconds - (self._clock.time() - since)


def _length_lines(room: RoomUpdate) -> list[str]:
    players = sum(member.role == "player" for member in room.members)
    return (
        [text] if room.kind == "table" and (text := pacing.length_text(room.rules, players)) else []
    )
