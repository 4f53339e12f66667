"""Leaving a game, and the sentence that says how to get back to it."""

from unoflip_client.connection.session import Session


def has_company(session: Session) -> bool:
    members = session.room.members if session.room else []
    return any(m.connected and not m.bot and m.id != session.member for m in members)


def match_is_under_way(session: Session) -> bool:
    room, table = session.room, session.table
    dealt = table is not None and table.state != "match_over"  # it comes before the room's update
    return room is not None and room.kind == "table" and (room.phase == "playing" or dealt)


async def leave(session: Session, *, close_host: bool) -> str:
    host_is_gone = close_host or (session.started_host and session.status == "reconnecting")
    under_way, me = match_is_under_way(session), session.me
    # A headless table ends its match when the last person goes.
    goes_on = session.is_owner or has_company(session) or session.status == "reconnecting"
    await session.leave(close_host=close_host)
    if under_way and (host_is_gone or session.is_solo):
        where = "" if session.started_host else " on the hosting laptop"
        return f"The game is saved. Go on{where} with `{session.resume_command}`."
    if close_host:
        return "The table is closed."
    if under_way and goes_on and me and me.role == "player":
        return "You left the game: join it again to take your seat back."
    return "You left the game."
