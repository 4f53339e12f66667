"""Plain mode's voice. Updates repeat the whole state, so it says only what has changed."""

from collections import deque
from collections.abc import Hashable

from unoflip_client.model.lobby import match_length, seating
from unoflip_client.model.news import Advice, Meanwhile, News, NotSaved, OutOfReach, StatusChanged
from unoflip_client.model.plan import speed_name
from unoflip_client.model.play.ending import tally
from unoflip_client.model.play.moves import forced_action
from unoflip_client.model.play.narration import called, speaker_tag
from unoflip_client.model.play.prompts import NO_HOST, pause_wording, prompt_text
from unoflip_client.model.room import readiness
from unoflip_client.model.room.invitations import (
    invitation_lines,
    is_inviter,
    missing_text,
    way_back,
)
from unoflip_client.model.room.offers import absence_text
from unoflip_client.plain import describe, ending, lobby, tournament
from unoflip_client.plain.console import Console
from unoflip_client.plain.events import EventTeller, failed_draw
from unoflip_client.visit import Visit
from unoflip_net.engine.actions import CATCH
from unoflip_net.engine.events import Dealt, Flipped, Played, Swapped
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import in_sentence, with_article
from unoflip_protocol.messages.updates import PauseCause, RoomUpdate, Said, TableUpdate, Welcome

KEPT_ENTRIES = 500
REMINDER_SECONDS = 60  # while the host is out of reach


class Announcer:
    def __init__(self, visit: Visit, console: Console) -> None:
        self._situation = visit.situation
        self._clock = visit.clock
        self._say = console.say
        self.log: deque[str] = deque(maxlen=KEPT_ENTRIES)  # moves and chat
        self._moving = visit.client.moving
        self._moves = visit.client.moves
        self._settings = visit.profile.settings
        self._hand_is_new = True  # since it was last read at a turn
        self._said: dict[str, Hashable] = {}  # by topic, the state that was last said
        self._room: RoomUpdate | None = None
        self._teller = EventTeller()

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
                self.log += map(str, lines)
            case Welcome(code=code) if code:
                self._say(way_back(self._situation))
            case Advice(text) | NotSaved(text):
                self._say(text)
            case Said(name, text):
                self.log.append(text if name is None else f"{speaker_tag(name)} {text}")
                self._say(self.log[-1])
            case RoomUpdate():
                self._on_room(news)
                self._room = news
            case TableUpdate():
                self._on_table(news)
        self.say_any_new_offer()

    def catch_up(self) -> None:
        """Say how things stand in a visit that the full screen began."""
        room, table = self._situation.room, self._situation.table
        if room is None:
            return
        self.on_news(room)
        if self._situation.cut_off:
            self._say_while_cut_off(table)
        elif table:
            self.on_news(table)

    def say_any_new_offer(self) -> None:
        offer, lost = self._moving.offer, self._situation.lost
        reminders = lost.seconds // REMINDER_SECONDS if lost else None
        if self._is_new("offer", (offer.id, reminders) if offer else None):
            self._say_offer()

    def say_everything(self) -> None:
        """Say the whole state again, for the command `table`."""
        room, table = self._situation.room, self._situation.table
        if self._situation.cut_off or room is None:
            self._say_while_cut_off(table)
        elif table and table.state != "match_over":
            self._say_table(table)
        elif room.progress:
            self._say(self._headline(room), *tournament.tables_lines(room))
            self._say(*tournament.expected_lines(room))
            self._say(*tournament.standings_lines(room, self._situation.member, tournament.LEADERS))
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
            self._say(*offer.paragraphs(offer.how_to_answer.plain))

    def _is_new(self, topic: str, state: Hashable) -> bool:
        """Whether a topic's state differs from what was last said. It then counts as said."""
        before = self._said.get(topic)
        self._said[topic] = state
        return state != before

    def _on_room(self, room: RoomUpdate) -> None:
        situation, before = self._situation, self._room
        me = situation.me
        if before is None:
            if me:
                self._say(f"You are at {room.title} as {me.name}. Type help for help.")
            else:
                self._say(f"You are at {room.title}. Type help for help.")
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
        missing = missing_text(situation)
        if self._is_new("missing", missing) and missing:
            self._say(missing)

    def _say_changes(self, before: RoomUpdate, room: RoomUpdate) -> None:
        if room.rules != before.rules:
            self._say(*describe.differences_lines(room.rules))
        if room.pace != before.pace:
            self._say(f"The bots' speed is {speed_name(room.pace)}.")
        if room.owner != before.owner and self._situation.is_owner:
            self._say("You run the table now. Type help for what you can do.")
        if _ways_in(room) != _ways_in(before):
            self._say(*invitation_lines(room))
        if room.kind == "table" and room.phase == before.phase == "lobby":
            self._say_lobby_changes(before, room)
        if room.phase == "lobby":
            self._say_new_prospects(before, room)

    def _say_new_prospects(self, before: RoomUpdate, room: RoomUpdate) -> None:
        """Say what has changed about the next match: its length, and who sits where."""
        if match_length.length_text(room) != match_length.length_text(before):
            self._say(*lobby.length_lines(self._situation))
        if lobby.has_new_seating(before, room):
            self._say(*lobby.seating_lines(self._situation))

    def _say_lobby_changes(self, before: RoomUpdate, room: RoomUpdate) -> None:
        was_ready = {member.id: member.ready for member in before.members}
        for member in room.members:
            name = in_sentence(member.name)
            if member.bot and member.id not in was_ready:
                self._say(f"{name}, {with_article(member.bot)} bot, sits down.")
            elif member.bot or member.ready == was_ready.get(member.id, False):
                continue
            elif member.id == self._situation.member:
                self._say("You are ready." if member.ready else "You are not ready.")
            elif member in readiness.rematch_askers(self._situation):
                self._say(readiness.rematch_text([member]))
            else:
                self._say(f"{name} is ready." if member.ready else f"{name} is not ready.")

    def _say_lobby(self, room: RoomUpdate) -> None:
        situation = self._situation
        self._say(*describe.members_lines(room, situation.member))
        self._say(*describe.differences_lines(room.rules), *lobby.length_lines(situation))
        if room.rules.partners:
            self._say(*lobby.seating_lines(situation))
        if wins := tally(seating.teams(room)):
            self._say(wins)
        if is_inviter(situation):
            self._say(*invitation_lines(room))
        elif not situation.is_solo:
            self._say("Type invite to learn how others can join.")
        if situation.is_owner:
            self._say("Type start to begin, bot to add a bot, or set to change a rule.")
        elif readiness.occasion(situation) == "match":
            self._say(
                "Type ready when you are." if readiness.is_due(situation) else "You are ready."
            )

    def _on_progress(self, room: RoomUpdate) -> None:
        progress, me = room.progress, self._situation.member
        assert progress is not None
        if self._is_new("headline", progress.headline) and self._is_time_for_headline(room):
            self._say(self._headline(room))
        order = tuple((row.member, row.score) for row in room.standings)  # it can be corrected
        between = room.phase in ("break", "over")
        if self._is_new("stage", (room.phase, order) if between else None) and between:
            final = room.phase == "over"
            rows = tournament.standings_lines(room, me, None if final else tournament.LEADERS)
            self._say("Final standings:" if final else "Standings:", *rows)
        if self._situation.applicant.watch:
            if self._is_new("expected", tuple(progress.expected)):
                self._say(*tournament.expected_lines(room))
            for table, line in zip(progress.tables, tournament.tables_lines(room), strict=True):
                if self._is_new(f"board {table.number}", (table.table, table.round, table.done)):
                    self._say(line)

    def _is_time_for_headline(self, room: RoomUpdate) -> bool:
        if room.phase == "over":  # the visit's closing sentence says the same
            return False
        # In a large event the headline can come after the deal, but a prompt must be heard last.
        table = self._situation.table
        return not (table and table.state == "playing" and table.view.my_turn)

    def _headline(self, room: RoomUpdate) -> str:
        assert room.progress is not None
        seconds = self._remaining(room.progress.seconds_left, self._situation.room_at)
        return describe.with_time_left(room.progress.headline, seconds)

    def _on_pause(self, cause: PauseCause | None) -> None:
        if self._is_new("pause", cause):
            self._say(self._pause_line(cause) if cause else "The game goes on.")
            self._said.pop("prompt", None)

    def _pause_line(self, cause: PauseCause) -> str:
        return pause_wording(cause, self._situation).plain

    def _on_table(self, update: TableUpdate) -> None:
        view = update.view
        self._say_events(update)
        self._on_pause(update.paused)
        holdup = readiness.holdup(self._situation)
        if self._is_new("holdup", holdup) and holdup:
            self._say(holdup.plain)
        if update.state != "playing":
            if self._is_new("result", (update.table, update.round, update.state)):
                self._say_result(update)
            return
        new_prompt = self._is_new("prompt", (update.table, update.prompt))
        if self._is_new("table", (update.table, update.round, view.seat)):
            self._say_table(update)
        elif new_prompt and not (update.paused or failed_draw(update)):
            self._say_prompt(update)
        self._say_missed_call(update)
        if self._is_new("stand-in", update.stood_in or None):
            if update.stood_in:
                self._say("A stand-in is playing for you. Press Enter to take your seat back.")
            elif view.my_turn and not (new_prompt or update.paused):
                self._say_prompt(update)

    def _say_missed_call(self, update: TableUpdate) -> None:
        view = update.view
        missed_call = None if view.exposed is None else (view.exposed, update.round)
        is_new = self._is_new("missed call", missed_call)
        if not is_new or view.exposed is None or view.seat is None:
            return
        if view.exposed == view.seat:
            self._say("You have not called UNO: type uno before somebody catches you.")
        elif CATCH in view.actions:
            name = called(update, view.exposed)
            self._say(f"{name} has one card and has not called UNO: type catch.")

    def _say_events(self, update: TableUpdate) -> None:
        view = update.view
        lines = self._teller.lines(update)
        self._say(*lines)
        if lines:
            self.log.append(" ".join(lines))
        has_played = False
        for event in update.events:
            match event:
                case Dealt() | Flipped():
                    self._hand_is_new = True
                case Swapped(seat, other) if view.seat in (seat, other):
                    self._hand_is_new = True
                case Played(seat) if seat == view.seat:
                    has_played = True
        awaits_call = self._moves.should_call_uno and not (update.stood_in or view.more)
        if has_played and awaits_call and update.state == "playing":
            self._say("You have two cards. Type uno now, and it is called with your next one.")

    def _say_turn(self, update: TableUpdate, seconds: float | None, *, with_hand: bool) -> None:
        will_call_uno = self._moves.will_call_uno
        self._say(
            *describe.turn_lines(update, seconds, with_hand=with_hand, will_call_uno=will_call_uno)
        )
        if not (update.stood_in or update.view.phase == "drawn"):
            self._hand_is_new = False

    def _say_table(self, update: TableUpdate) -> None:
        if update.state != "playing":
            self._say_result(update)
            return
        view = update.view
        self._say(*describe.table_lines(update, self._situation.recent.moves))
        if stage := self._remaining(update.stage_left, self._situation.table_at):
            self._say(describe.stage_time_line(stage))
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
        if view.more and self._moves.has_promised_more:
            return  # the line that was typed has the next card too
        if view.my_turn:
            if forced_action(view) and not update.stood_in:
                self._say(prompt_text(update))
            else:
                with_hand = self._hand_is_new or not self._settings.brief
                self._say_turn(update, update.seconds_left, with_hand=with_hand)
        elif view.plays or (on_turn.presence != "bot" and view.phase != "drawn"):
            # A bot's turn isn't announced, because it moves before that could be read out.
            if not self._moves.will_call_uno:
                self._say(*describe.uno_reminder(view))
            self._say(prompt_text(update))

    def _say_result(self, update: TableUpdate) -> None:
        situation = self._situation
        occasion = readiness.occasion(situation)
        self._say(f"Round {update.round} is over.", *describe.held_lines(update))
        if scoring_of(update.view.rules).keeps_totals:
            self._say(describe.scores_line(update))
        if update.standings:
            self._say(*ending.result_lines(update))
            if len(update.sheet) > 1:
                self._say("Type scores for each round.")
            if occasion == "match":
                self._say("Type ready for a rematch, or quit.")
        elif occasion == "round" and situation.room and situation.room.pace:
            seconds = self._remaining(update.seconds_left, situation.table_at)
            self._say(describe.with_time_left("Type ready for the next round.", seconds))

    def _remaining(self, seconds: float | None, since: float) -> float | None:
        """What is left now of a countdown that arrived at the time `since`."""
        return None if seconds is None else seconds - (self._clock.time() - since)


def _ways_in(room: RoomUpdate) -> object:
    return room.addresses, room.ssh_port, room.web_port
