"""Opening a game that comes from another laptop, which is trusted no further than need be."""

from random import Random

import msgspec

from unoflip_host.model.schema import SavedGame
from unoflip_host.rooms.pausing import ARRIVAL_SECONDS
from unoflip_host.rooms.room import Room
from unoflip_net.engine.cards import new_deck
from unoflip_net.errors import UnoflipError
from unoflip_net.text import MAX_TITLE, clean, shown_name
from unoflip_protocol.updates import Said


class UnusableCopy(UnoflipError):
    def __init__(self) -> None:
        super().__init__("This laptop's copy of the game can't be used: let another one host.")


def read_copy(data: bytes, game_id: str, rng: Random) -> SavedGame:
    """Raises UnoflipError."""
    try:
        game = msgspec.json.decode(data, type=SavedGame)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise UnusableCopy from None
    room, config = game.room, game.room.config
    seated = any(member.id == room.founder for member in game.members)
    if room.game != game_id or config.schedule or not (room.former_hosts and seated):
        raise UnusableCopy
    config.title, config.bind, config.solo = clean(config.title[:MAX_TITLE]), None, False
    config.ssh_port = None
    config.port = config.port if 0 < (config.port or 0) < 65536 else None
    for member in game.members:
        member.name = shown_name(member.name)
    for table in game.tables:
        table.deck = table.deck or new_deck(table.match.rules.deck, rng)
    return game


def is_copy_of(copy: SavedGame, original: SavedGame) -> bool:
    """Whether it is a standby copy from the host whose file this is."""
    *earlier, sender = copy.room.former_hosts
    room = original.room
    same_host = (room.former_hosts, room.certificate) == (earlier, sender.fingerprint)
    current = room.rounds_scored >= copy.room.rounds_scored and not room.finished
    return same_host and current and copy.room.void_deal


def carry_on(room: Room) -> None:
    """Deal again if need be, and leave word of it for each player's arrival."""
    saved, words = room.saved, []
    if saved.inherited and saved.founder:
        words.append(f"{room.members[saved.founder].called}'s laptop hosts the game now.")
    for table in room.tables if saved.void_deal else ():
        if table.saved.state == "playing":
            why = "stayed with the old host" if saved.inherited else "had left this laptop"
            words.append(f"Round {table.saved.round} was dealt again, because its cards {why}.")
        room.tables.try_run(table, table.deal_again)
    if saved.inherited and room.tables:
        room.pausing.arrival_seconds = ARRIVAL_SECONDS
    if saved.inherited or saved.void_deal or saved.moved:
        saved.inherited = saved.void_deal = saved.moved = False
        room.context.save()
    if words:
        note = room.context.opening_note = Said(None, " ".join(words), prominent=True)
        for member in room.members.values():
            member.unheard.append(note)
