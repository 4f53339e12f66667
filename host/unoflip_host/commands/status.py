"""What `unoflip admin status` prints."""

from typing import Any

from unoflip_net.engine.scoring import Scoring
from unoflip_net.text import counted, minutes_and_seconds
from unoflip_protocol.messages.guests import page_address, ssh_command
from unoflip_protocol.messages.overview import (
    ABSENT,
    LEFT_EARLY,
    STATE_WORDS,
    EntrantState,
    Overview,
    head_counts,
    wait_words,
)
from unoflip_protocol.messages.standings import in_columns, rows, tie_break_notes
from unoflip_protocol.messages.updates import RoomUpdate

# The words for each cause of a pause.
PAUSES = {"owner": "paused", "waiting": "waiting for lost players"}


def status_of(game: str, room: RoomUpdate, overview: Overview | None = None) -> dict[str, Any]:
    """The status as --json prints it. Only a tournament has an overview."""
    names = {member.id: member.name for member in room.members}
    progress = room.progress
    notes = tie_break_notes(progress.tie_breaks if progress else [])
    standings = rows(room.standings)
    for standing, row in zip(room.standings, standings, strict=True):
        if standing.member in notes:
            row["tie_break"] = notes[standing.member]
    facts = {
        "game": game,
        "title": room.title,
        "phase": room.phase,
        "paused": room.paused,
        "addresses": room.addresses,
        "ssh_port": room.ssh_port,
        "web_port": room.web_port,
        "headline": progress.headline if progress else None,
        "stage": progress.stage if progress else None,
        "stages": progress.stages if progress else None,
        "seconds_left": progress.seconds_left if progress else None,
        "members": [
            {"name": m.name, "role": m.role, "connected": m.connected, "bot": m.bot}
            for m in room.members
        ],
        "missing_guests": [names[member] for member in room.missing_guests],
        "missing_phones": [names[member] for member in room.missing_phones],
        "expected": progress.expected if progress else [],
        "tables": [
            {
                "table": table.number,
                "round": table.round,
                "done": table.done,
                "players": [names[member] for member in table.members],
                "scores": table.scores,
                "absent": [names[member] for member in table.absent],
                "time_ran_out": table.time_ran_out,
            }
            for table in (progress.tables if progress else [])
        ],
        "standings": standings,
    }
    if overview:
        _add_overview(facts, room, overview)
    return facts


def _add_overview(facts: dict[str, Any], room: RoomUpdate, overview: Overview) -> None:
    """Add what only the organiser is shown."""
    entrants = {entrant.id: entrant for entrant in overview.entrants}
    for member, row in zip(room.members, facts["members"], strict=True):
        if entrant := entrants.get(member.id):
            row |= {"state": entrant.state, "penalty": entrant.penalty}
    tables = {table.number: table for table in overview.tables}
    for row in facts["tables"]:
        table = tables[row["table"]]
        row["waiting_for"] = [entrants[member].name for member in table.awaited]
        row["seconds_waited"] = table.seconds_waited
    facts["bye"] = entrants[tables[0].seats[0].member].name if 0 in tables else None


def status_lines(facts: dict[str, Any], scoring: Scoring) -> list[str]:
    """The facts of `status_of`, for a person."""
    lines = _heading(facts)
    if facts["phase"] != "over":
        lines += _people_lines(facts)
    if facts["tables"]:
        away = {member["name"] for member in facts["members"] if _state(member) in ABSENT}
        lines += ["", "Tables", *(_table_line(table, away, scoring) for table in facts["tables"])]
    if facts.get("bye"):
        lines.append(f"  bye: {facts['bye']}")
    if facts["standings"]:
        lines += ["", "Standings", *_standings_lines(facts, scoring)]
    return lines


def _heading(facts: dict[str, Any]) -> list[str]:
    state = [facts["phase"]]
    if facts["paused"] in PAUSES:
        state.append(PAUSES[facts["paused"]])
    lines = [f"{facts['title']} ({facts['game']}): {', '.join(state)}"]
    if facts["headline"]:
        lines.append(facts["headline"])
    if facts["seconds_left"] is not None:
        what = "break" if facts["phase"] == "break" else "stage"
        lines.append(f"{minutes_and_seconds(facts['seconds_left'])} left of this {what}")
    if facts["addresses"]:
        address = facts["addresses"][0]
        lines.append(f"To play: unoflip join {address}")
        if facts["ssh_port"]:
            lines.append(f"With nothing installed: {ssh_command(address, facts['ssh_port'])}")
        if facts["web_port"]:
            lines.append(f"On a phone: {page_address(address, facts['web_port'])}")
    if facts["missing_phones"]:
        lines.append(f"Not back on their phones yet: {', '.join(facts['missing_phones'])}")
    if facts["missing_guests"]:
        lines.append(f"Not back over ssh yet: {', '.join(facts['missing_guests'])}")
    return lines


def _people_lines(facts: dict[str, Any]) -> list[str]:
    players = [member for member in facts["members"] if member["role"] != "spectator"]
    counts = head_counts(list(map(_state, players)))
    if spectators := len(facts["members"]) - len(players):
        counts.append(counted(spectators, "spectator"))
    lines = ["", ", ".join(counts), *map(_member_line, players)]
    if expected := facts["expected"]:
        lines += ["", f"{len(expected)} expected", *(f"  {name}" for name in expected)]
    return lines


def _state(member: dict[str, Any]) -> EntrantState:
    """How a member is. At a single table, only their connection is known."""
    state: EntrantState = member.get("state", "here" if member["connected"] else "away")
    return state


def _member_line(member: dict[str, Any]) -> str:
    notes = [member["role"]]
    if member["bot"]:
        notes.append(member["bot"])
    if _state(member) not in ("here", "bot"):
        notes.append(STATE_WORDS[_state(member)])
    return f"  {member['name']} ({', '.join(notes)})"


def _table_line(table: dict[str, Any], away: set[str], scoring: Scoring) -> str:
    state = "done" if table["done"] else f"round {table['round']}"
    if table["time_ran_out"]:
        state += ", time ran out"
    if wait := wait_words(table.get("waiting_for", []), table.get("seconds_waited", 0)):
        state += f", {wait}"
    players = []
    for name, score in zip(table["players"], table["scores"], strict=True):
        words = f"{name} {score}" if scoring.keeps_totals else name
        if name in table["absent"]:
            words = f"{name} absent"
        elif name in away and not table["done"]:
            words += " (away)"
        players.append(words)
    return f"  {table['table']}, {state}: {', '.join(players)}"


def _standings_lines(facts: dict[str, Any], scoring: Scoring) -> list[str]:
    standings = facts["standings"]
    # A tournament's standings have points, which mean something however its matches are scored.
    is_tournament = facts["stage"] is not None
    if is_tournament or scoring.are_worth_showing(row["score"] for row in standings):
        members = {member["name"]: member for member in facts["members"]}
        return [
            line + _marks(members.get(row["name"], {}))
            for row, line in zip(standings, in_columns(standings), strict=True)
        ]
    lines = []
    for row in standings:
        line = f"{row['place']:>4}. {row['name']}"
        lines.append(f"{line} (absent)" if row.get("absent") else line)
    return lines


def _marks(member: dict[str, Any]) -> str:
    """What explains an entrant's place, to follow their line of the standings."""
    marks = ""
    if member.get("penalty"):
        marks += f" (penalty {member['penalty']})"
    if member.get("state") in LEFT_EARLY:
        marks += f" ({STATE_WORDS[member['state']]})"
    return marks
