"""What `unoflip admin status` prints."""

from typing import Any

from unoflip_protocol.messages.guests import ssh_command
from unoflip_protocol.messages.standings import in_columns, rows
from unoflip_protocol.messages.updates import RoomUpdate


def status_of(game: str, room: RoomUpdate) -> dict[str, Any]:
    names = {member.id: member.name for member in room.members}
    progress = room.progress
    return {
        "game": game,
        "title": room.title,
        "phase": room.phase,
        "paused": room.paused,
        "addresses": room.addresses,
        "ssh_port": room.ssh_port,
        "headline": progress and progress.headline,
        "stage": progress and progress.stage,
        "members": [
            {"name": m.name, "role": m.role, "connected": m.connected, "bot": m.bot}
            for m in room.members
        ],
        "missing_guests": [names[member] for member in room.missing_guests],
        "expected": progress.expected if progress else [],
        "tables": [
            {
                "table": table.number,
                "round": table.round,
                "done": table.done,
                "players": [names[member] for member in table.members],
                "scores": table.scores,
            }
            for table in (progress.tables if progress else [])
        ],
        "standings": rows(room.standings),
    }


def status_lines(facts: dict[str, Any]) -> list[str]:
    paused = {"owner": ", paused", "waiting": ", waiting for lost players"}.get(facts["paused"], "")
    lines = [f"{facts['title']} ({facts['game']}): {facts['phase']}{paused}"]
    lines += [facts["headline"]] if facts["headline"] else []
    lines += [f"To play: unoflip join {address}" for address in facts["addresses"][:1]]
    if facts["ssh_port"]:
        lines.append(
            f"With nothing installed: {ssh_command(facts['addresses'][0], facts['ssh_port'])}"
        )
    if missing := facts["missing_guests"]:
        lines.append(f"Not back over ssh yet: {', '.join(missing)}")
    lines += ["", f"{len(facts['members'])} here"]
    for member in facts["members"]:
        notes = [member["role"], member["bot"], None if member["connected"] else "not connected"]
        lines.append(f"  {member['name']} ({', '.join(filter(None, notes))})")
    if expected := facts["expected"]:
        lines += ["", f"{len(expected)} expected", *(f"  {name}" for name in expected)]
    lines += ["", "Tables"] if facts["tables"] else []
    for table in facts["tables"]:
        state = "done" if table["done"] else f"round {table['round']}"
        scores = zip(table["players"], table["scores"], strict=True)
        lines.append(f"  {table['table']}, {state}: {', '.join(f'{n} {s}' for n, s in scores)}")
    lines += ["", "Standings"] if facts["standings"] else []
    return lines + in_columns(facts["standings"])
