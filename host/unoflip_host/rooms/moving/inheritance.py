"""Opening a game that comes from another laptop, which is trusted no further than need be."""

import logging
from random import Random

import msgspec

from unoflip_host.model.context import Context
from unoflip_host.model.life_cycle import FROM_ANOTHER_HOST, MOVED, WITH_A_VOID_DEAL, saved_state
from unoflip_host.model.members import Member
from unoflip_host.model.schema import SavedGame
from unoflip_host.table.scheduler import Scheduler
from unoflip_net.engine.cards import new_deck
from unoflip_net.errors import UnoflipError
from unoflip_net.text import MAX_TITLE, clean, shown_name
from unoflip_protocol.messages.updates import Said

log = logging.getLogger(__name__)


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
    config.ssh_port = room.moved_to = None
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
    current = room.course.includes(copy.room.course) and not room.finished
    return same_host and current and saved_state(copy.room) == "copied"


def carry_on(context: Context, members: dict[int, Member], tables: Scheduler) -> None:
    """Before the host opens: deal again if need be, and leave word for each player's arrival."""
    saved, words = context.saved, []
    is_inherited = context.state in FROM_ANOTHER_HOST
    if is_inherited and saved.founder:
        words.append(f"{members[saved.founder].called}'s laptop hosts the game now.")
    if context.state in MOVED or saved.moved_to:
        saved.moved_to = saved.moved_to or "another laptop"  # an older host didn't record where
        words.append(
            f"This game moved to {saved.moved_to}, and may have gone further there."
            " To keep those rounds, resume it on that laptop."
        )
        log.warning("%s", words[-1])
    if context.state in WITH_A_VOID_DEAL:
        for table in tables:
            if table.saved.state == "playing":
                why = "stayed with the old host" if is_inherited else "had left this laptop"
                words.append(f"Round {table.saved.round} was dealt again, because its cards {why}.")
            tables.try_run(table, table.deal_again)
    if words:
        note = context.opening_note = Said(None, " ".join(words), prominent=True)
        for member in members.values():
            member.unheard.append(note)
