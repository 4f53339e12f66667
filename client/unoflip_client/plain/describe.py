"""The table, the lobby and the standings, in lines."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import inspect, structs

from unoflip_client.model.play.narration import (
    answer_risks,
    called,
    direction_text,
    faces_text,
    prompt_text,
)
from unoflip_client.model.recent import LastMove
from unoflip_net.bots.tactics import DRAW_CARDS
from unoflip_net.config.rule_files import RULE_SCHEMA
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, POINTS, sorted_faces, spoken
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.view import View
from unoflip_net.option_words import option_label, value_words
from unoflip_net.rulebook import describe_differences, explain_rules
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.standings import tie_break_notes
from unoflip_protocol.messages.updates import (
    MemberView,
    Player,
    RoomUpdate,
    Standing,
    TableUpdate,
    TieBreak,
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
    named = f", colour {view.color}" if view.color and not COLOR_OF[view.top] else ""
    return f"Top card: {spoken(view.top)}{named}."


def hand_line(view: View, drawn: Collection[int] = ()) -> str:
    if view.seat is None:
        return "You are watching, and have no hand."
    new = [card.face for card in view.hand if card.id in drawn]
    hand = f"Your hand ({len(view.hand)}): {faces_text(card.face for card in view.hand)}."
    return hand + f" Just drawn: {faces_text(new)}." * bool(new)


def table_lines(
    update: TableUpdate, moves: Mapping[int, LastMove] | None = None, *, scores: bool = True
) -> list[str]:
    view = update.view
    lines = [
        f"Round {update.round}, {view.side} side, {direction_text(view.clockwise)}."
        f" The draw pile has {counted(view.draw_pile, 'card')}."
    ]
    for seat, (player, held) in enumerate(zip(update.players, view.seats, strict=True)):
        facts = [
            counted(held.count, "card"),
            _figure(update, player) * scores,
            "called UNO" if held.uno else "",
            _PRESENCE[player.presence],
            "on turn" if seat == view.turn else "next" if seat == view.next_seat else "",
        ]
        facts += [f"last {moves[seat].text}"] if moves and seat in moves else []
        you = " (you)" if seat == view.seat else ""
        lines.append(f"  {in_sentence(player.name)}{you}: {', '.join(filter(None, facts))}.")
    return lines


def _figure(update: TableUpdate, player: Player) -> str:
    single = update.view.rules.scoring == "single"
    return counted(player.wins, "win") if single else counted(player.score, "point")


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
    """Of those who are near going out, and those at whom a playable card could be aimed."""
    view = update.view
    kinds = {KIND_OF[view.face(play.card)] for play in view.plays}
    aimed_at = {play.target for play in view.plays}
    if kinds & {*DRAW_CARDS, "skip", "reverse"}:
        aimed_at.add(view.next_seat)
    counts = [
        f"{called(update, seat)}{' (next)' * (seat == view.next_seat and len(view.seats) > 2)}"
        f" has {counted(held.count, 'card')}"
        for seat, held in enumerate(view.seats)
        if seat != view.seat and (held.count <= FEW_CARDS or seat in aimed_at)
    ]
    return [f"{listed(counts)}."] if counts else []


def turn_lines(
    update: TableUpdate, seconds_left: float | None, *, with_hand: bool, uno_armed: bool
) -> list[str]:
    """All that the player on turn needs. The last line is the question."""
    view = update.view
    if update.stood_in:
        return ["The stand-in takes your turn."]
    # First, because a listener types their card as soon as they have heard it.
    lines = [] if uno_armed else uno_reminder(view)
    if view.phase != "drawn":
        lines += [*counts_lines(update), top_line(view)]
        lines += [hand_line(view)] * (with_hand or view.phase == "color")
    if view.phase != "drawn" and view.plays:
        playable = sorted_faces({view.face(play.card) for play in view.plays})
        lines.append(f"You can play: {faces_text(playable)}.")
    lines += [f"  {verb}: {risk}" for verb, risk in answer_risks(update).items()]
    question = prompt_text(update)
    if view.phase == "color":
        question += f" Type {listed(COLORS[view.side], 'or')}."
    return [*lines, question + time_left(seconds_left)]


def uno_reminder(view: View) -> list[str]:
    due = view.plays and len(view.hand) == 2
    return ["To call UNO, add uno to your play: it leaves you one card."] if due else []


def time_left(seconds: float | None, of_what: str = "") -> str:
    if seconds is None:
        return ""
    rounded = max(0, round(seconds))
    span = counted(rounded, "second") if rounded < 120 else counted(rounded // 60, "minute")
    return f" {span} left{of_what}."


def held_lines(update: TableUpdate) -> list[str]:
    """Every hand at the end of a round, and how its points add up."""
    lines = []
    for player, held in zip(update.players, update.view.seats, strict=True):
        cards = ", ".join(f"{spoken(face)} ({POINTS[face]})" for face in held.faces)
        worth = sum(POINTS[face] for face in held.faces)
        lines.append(
            f"  {in_sentence(player.name)}: {f'{cards}; worth {worth}' if cards else 'no cards'}."
        )
    return lines


def scores_line(update: TableUpdate) -> str:
    if update.view.rules.scoring == "single":
        return f"Wins: {', '.join(f'{in_sentence(p.name)} {p.wins}' for p in update.players)}."
    over = update.state != "playing"
    scores = [
        f"{in_sentence(player.name)} {player.score}"
        + (f" (+{player.gain})" if over and player.gain else "")
        for player in update.players
    ]
    return f"Scores: {', '.join(scores)}."


def standings_lines(
    standings: Sequence[Standing],
    me: int | None,
    most: int | None = None,
    tie_breaks: Sequence[TieBreak] = (),
    wins: Mapping[int, int] | None = None,
) -> list[str]:
    """The ranking, or its first `most` rows and the viewer's. `wins` stand for the points."""
    notes = tie_break_notes(tie_breaks)

    def figure(row: Standing) -> str:
        return (
            counted(row.score, "point") if wins is None else counted(wins.get(row.member, 0), "win")
        )

    return [
        f"  {row.place}. {in_sentence(row.name)}{' (you)' if row.member == me else ''}:"
        f" {figure(row)}{', absent and so last' if row.absent else ''}"
        + (f" ({notes[row.member]})" if row.member in notes else "")
        for index, row in enumerate(standings)
        if most is None or index < most or row.member == me
    ]


def members_lines(room: RoomUpdate, me: int | None) -> list[str]:
    def line(member: MemberView) -> str:
        facts = [
            "you" if member.id == me else "",
            "runs the table" if member.id == room.owner else "",
            f"{member.bot} bot" if member.bot else "" if member.connected else "not connected",
            _ROLES[member.role],
            "can host" if member.id in room.successors else "",
            "ready" if member.ready and not member.bot and room.kind == "table" else "",
        ]
        said = ", ".join(filter(None, facts))
        return f"  {in_sentence(member.name)} ({said})" if said else f"  {in_sentence(member.name)}"

    return [f"Here ({len(room.members)}):", *map(line, room.members)]


def differences_lines(rules: Rules) -> list[str]:
    changes = [f"  {sentence}" for sentence in describe_differences(rules)]
    return ["The rules differ from standard:", *changes] if changes else ["The rules are standard."]


def rulebook_lines(rules: Rules) -> list[str]:
    lines = []
    for heading, paragraphs in explain_rules(rules):
        lines += [f"{heading}:", *(f"  {paragraph}" for paragraph in paragraphs)]
    return lines


def options_lines(rules: Rules) -> list[str]:
    return [
        f"  {option_label(key)}: {value_words(key, value)}. Type set {key} {_choices(key)}."
        for key, value in structs.asdict(rules).items()
    ]


def _choices(option: str) -> str:
    kind = RULE_SCHEMA[option]
    if isinstance(kind, inspect.LiteralType):
        return listed((f"{value} ({value_words(option, value)})" for value in kind.values), "or")
    if isinstance(kind, inspect.BoolType):
        return "yes or no"
    return "and a number" + ", or none" * isinstance(kind, inspect.UnionType)
