"""The table, the lobby and the standings, in lines."""

from collections.abc import Collection, Mapping

from msgspec import inspect

from unoflip_client.model.play.narration import called, direction_text, faces_text
from unoflip_client.model.play.partners import letter_of_seat, teams
from unoflip_client.model.play.prompts import answer_risks, prompt_text
from unoflip_client.model.play.scoreboard import Scoreboard
from unoflip_client.model.recent import LastMove
from unoflip_client.model.sentences import duration_text
from unoflip_net.bots.tactics import DRAW_CARDS
from unoflip_net.config.rule_files import RULE_SCHEMA
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, POINTS, sorted_faces, spoken
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.view import View
from unoflip_net.option_words import OTHER_OPTIONS, POPULAR_OPTIONS, option_label, value_words
from unoflip_net.rulebook import describe_differences, explain_rules
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.pairs import team_name
from unoflip_protocol.messages.standings import is_last_for_absence
from unoflip_protocol.messages.updates import (
    MemberView,
    RoomUpdate,
    Standing,
    TableUpdate,
)

FEW_CARDS = 3  # an opponent with no more is near going out
_PRESENCE = {
    "here": "",
    "away": "connection lost",
    "stand_in": "played by a stand-in",
    "bot": "bot",
}
_ROLES = {"player": "", "waiting": "waiting to play", "spectator": "watching", "out": "out"}


def top_line(view: View) -> str:
    if view.color and not COLOR_OF[view.top]:
        return f"Top card: {spoken(view.top)}, colour {view.color}."
    return f"Top card: {spoken(view.top)}."


def hand_line(view: View, drawn: Collection[int] = ()) -> str:
    if view.seat is None:
        return "You are watching, and have no hand."
    new = [card.face for card in view.hand if card.id in drawn]
    hand = f"Your hand ({len(view.hand)}): {faces_text(card.face for card in view.hand)}."
    return f"{hand} Just drawn: {faces_text(new)}." if new else hand


def table_lines(
    update: TableUpdate, moves: Mapping[int, LastMove] | None = None, *, scores: bool = True
) -> list[str]:
    view = update.view
    lines = [
        f"Round {update.round}, {view.side} side, {direction_text(view.clockwise)}."
        f" The draw pile has {counted(view.draw_pile, 'card')}."
    ]
    for seat, player in enumerate(update.players):
        facts = _seat_facts(update, seat, scores=scores)
        if moves and seat in moves:
            facts.append(f"last {moves[seat].text}")
        lines.append(f"  {_name(player.name, is_viewer=seat == view.seat)}: {', '.join(facts)}.")
    return lines


def _seat_facts(update: TableUpdate, seat: int, *, scores: bool) -> list[str]:
    view, held = update.view, update.view.seats[seat]
    facts = [counted(held.count, "card")]
    if seat == view.partner:
        facts.insert(0, "your partner")
    elif letter := letter_of_seat(view, seat):
        facts.insert(0, f"pair {letter}")
    if scores and (figure := Scoreboard(update).running_figure(seat)):
        facts.append(figure)
    if held.uno:
        facts.append("called UNO")
    if presence := _PRESENCE[update.players[seat].presence]:
        facts.append(presence)
    if update.players[seat].hints:
        facts.append("has hints")
    if seat == view.turn:
        facts.append("on turn")
    elif seat == view.next_seat:
        facts.append("next")
    return facts


def _name(name: str, *, is_viewer: bool) -> str:
    return f"{in_sentence(name)} (you)" if is_viewer else in_sentence(name)


def backs_lines(update: TableUpdate) -> list[str]:
    view = update.view
    lines = [
        f"Backs of {in_sentence(player.name)}'s cards: {faces_text(held.backs)}."
        for player, held in zip(update.players, view.seats, strict=True)
        if held.backs
    ]
    if view.draw_back:
        lines.append(f"Back of the draw pile: {spoken(view.draw_back)}.")
    return lines or ["You can see no backs."]


def counts_lines(update: TableUpdate) -> list[str]:
    """The card counts that matter now: of short hands, and of whoever a playable card could hit."""
    view = update.view
    kinds = {KIND_OF[view.face(play.card)] for play in view.plays}
    aimed_at = {play.target for play in view.plays}
    if kinds & {*DRAW_CARDS, "skip", "reverse"}:
        aimed_at.add(view.next_seat)
    counts = []
    for seat, held in enumerate(view.seats):
        if seat != view.seat and (held.count <= FEW_CARDS or seat in aimed_at):
            name = called(update, seat)
            if seat == view.next_seat and len(view.seats) > 2:
                name += " (next)"
            elif seat == view.partner:
                name += " (partner)"
            counts.append(f"{name} has {counted(held.count, 'card')}")
    return [f"{listed(counts)}."] if counts else []


def turn_lines(
    update: TableUpdate, seconds_left: float | None, *, with_hand: bool, will_call_uno: bool
) -> list[str]:
    """All that the player on turn needs to hear. The last line is the question."""
    view = update.view
    if update.stood_in:
        return ["The stand-in takes your turn."]
    # First, because a listener types their card as soon as they have heard it.
    lines = [] if will_call_uno else uno_reminder(view)
    if view.phase != "drawn" and not view.more:
        lines += [*counts_lines(update), top_line(view)]
        if with_hand or view.phase == "color":
            lines.append(hand_line(view))
    if view.phase != "drawn" and view.plays:
        playable = sorted_faces({view.face(play.card) for play in view.plays})
        lines.append(f"You can play: {faces_text(playable)}.")
        lines += _several_lines(view)
    lines += [f"  {verb}: {risk}" for verb, risk in answer_risks(update).items()]
    question = prompt_text(update)
    if view.phase == "color":
        question += f" Type {listed(COLORS[view.side], 'or')}."
    return [*lines, with_time_left(question, seconds_left)]


def _several_lines(view: View) -> list[str]:
    """How to play several cards in this turn, with two of the hand as the example."""
    first = next((play.card for play in view.plays if play.more), None)
    if first is None or view.more:
        return []
    face = view.face(first)
    second = next(
        card.face for card in view.hand if card.id != first and KIND_OF[card.face] == KIND_OF[face]
    )
    example = f"{face} {second} uno" if len(view.hand) == 3 else f"{face} {second}"
    return [f"To play several of a number, type them in one line: {example}."]


def uno_reminder(view: View) -> list[str]:
    due = view.plays and len(view.hand) == 2 and view.rules.uno_penalty
    return ["To call UNO, add uno to your play: it leaves you one card."] if due else []


def with_time_left(text: str, seconds: float | None) -> str:
    """A text, followed by the time that is left, if there is a limit."""
    if seconds is None:
        return text
    return f"{text} {duration_text(max(0, round(seconds)))} left."


def stage_time_line(seconds: float) -> str:
    return f"{duration_text(max(0, round(seconds)))} left in this stage."


def held_lines(update: TableUpdate) -> list[str]:
    """Every hand at the end of a round, and how its points add up."""
    lines = []
    worths = Scoreboard(update).held
    for player, held, worth in zip(update.players, update.view.seats, worths, strict=True):
        cards = ", ".join(f"{spoken(face)} ({POINTS[face]})" for face in held.faces)
        if cards:
            lines.append(f"  {in_sentence(player.name)}: {cards}; worth {worth}.")
        else:
            lines.append(f"  {in_sentence(player.name)}: no cards.")
    return lines


def scores_line(update: TableUpdate) -> str:
    scoreboard = Scoreboard(update)
    if scoreboard.shows_wins:
        wins = [f"{in_sentence(player.name)} {player.wins}" for player in update.players]
        return f"Wins: {', '.join(wins)}."
    if not scoreboard.scoring.keeps_totals:
        return f"There are no scores. {scoreboard.scoring.explanation}"
    scores = []
    for team in teams(update):
        player = team[0]
        score = f"{team_name(team)} {player.score}"
        if update.state != "playing" and player.gain:
            score += f" (+{player.gain})"
        scores.append(score)
    return f"Scores: {', '.join(scores)}."


def standing_line(team: list[Standing], me: int | None, figure: str, note: str = "") -> str:
    """A player's or a pair's line. `figure` is what they have, in words, and may be empty."""
    facts = [figure] if figure else []
    for row in team:
        if is_last_for_absence(row):
            facts.append("absent and so last")
        elif row.absent:
            facts.append(f"{in_sentence(row.name)} absent")
    names = " & ".join(_name(row.name, is_viewer=row.member == me) for row in team)
    line = f"  {team[0].place}. {names}"
    if facts:
        line += f": {', '.join(facts)}"
    if note:
        line += f" ({note})"
    return line


def members_lines(room: RoomUpdate, me: int | None) -> list[str]:
    lines = [f"Here ({len(room.members)}):"]
    for member in room.members:
        if facts := _member_facts(room, member, me):
            lines.append(f"  {in_sentence(member.name)} ({', '.join(facts)})")
        else:
            lines.append(f"  {in_sentence(member.name)}")
    return lines


def _member_facts(room: RoomUpdate, member: MemberView, me: int | None) -> list[str]:
    facts = []
    if member.id == me:
        facts.append("you")
    if member.id == room.owner:
        facts.append("runs the table")
    if member.bot:
        facts.append(f"{member.bot} bot")
    elif not member.connected:
        facts.append("not connected")
    if role := _ROLES[member.role]:
        facts.append(role)
    if member.hints:
        facts.append("has hints")
    if member.id in room.successors:
        facts.append("can host")
    if member.ready and not member.bot and room.kind == "table":
        facts.append("ready")
    return facts


def differences_lines(rules: Rules) -> list[str]:
    changes = [f"  {sentence}" for sentence in describe_differences(rules)]
    return ["The rules differ from standard:", *changes] if changes else ["The rules are standard."]


def rulebook_lines(rules: Rules) -> list[str]:
    lines = []
    for heading, paragraphs in explain_rules(rules):
        lines += [f"{heading}:", *(f"  {paragraph}" for paragraph in paragraphs)]
    return lines


def options_lines(rules: Rules) -> list[str]:
    """Every option and how to set it, with the popular ones first."""

    def line(key: str) -> str:
        value = value_words(key, getattr(rules, key))
        return f"  {option_label(key)}: {value}. Type set {key} {_choices(key)}."

    return [*map(line, POPULAR_OPTIONS), "More:", *map(line, OTHER_OPTIONS)]


def _choices(option: str) -> str:
    """The values that an option takes, as they are typed."""
    kind = RULE_SCHEMA[option]
    if isinstance(kind, inspect.LiteralType):
        return listed((f"{value} ({value_words(option, value)})" for value in kind.values), "or")
    if isinstance(kind, inspect.BoolType):
        return "yes or no"
    if isinstance(kind, inspect.UnionType):
        return "NUMBER, or none"
    return "NUMBER"
