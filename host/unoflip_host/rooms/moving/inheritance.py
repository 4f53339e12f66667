"""Opening a game that comes from another laptop, which is trusted no further than need be."""

import logging
from random import Random

import msgspec

from unoflip_host.model.context import Context
from unoflip_host.model.life_cycle import FROM_ANOTHER_HOST, MOVED, WITH_A_VOID_DEAL, saved_state
from unoflip_host.model.members import Member
from unoflip_host.model.schema import Config, SavedGame
from unoflip_host.table.notices import Notice
from unoflip_host.table.scheduler import Scheduler
from unoflip_net.engine.cards import new_deck
from unoflip_net.errors import UnoflipError
from unoflip_net.text import MAX_TITLE, clean, shown_name
from unoflip_protocol.messages.updates import Said

HIGHEST_PORT = 65535

log = logging.getLogger(__name__)


class UnusableCopy(UnoflipError):
    def __init__(self) -> None:
        super().__init__("This laptop's copy of the game can't be used: let another one host.")


def read_copy(data: bytes, game_id: str, rng: Random) -> SavedGame:
    """Decode a standby copy or a handover, and make it safe to host. Raises UnusableCopy."""
    try:
        game = msgspec.json.decode(data, type=SavedGame)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise UnusableCopy from None
    room = game.room
    has_founder = any(member.id == room.founder for member in game.members)
    if room.game != game_id or not room.former_hosts or not has_founder:
        raise UnusableCopy
    room.moved_to = None
    room.last_ports = {}
    _make_safe(room.config)
    for member in game.members:
        member.name = shown_name(member.name)
    for table in game.tables:
        if not table.deck:  # a standby copy has no cards, but a table can't open without any
            table.deck = new_deck(table.match.rules.deck, rng)
    return game


def _make_safe(config: Config) -> None:
    """Clean the title, and undo what the other laptop has no business choosing for this one."""
    config.title = clean(config.title[:MAX_TITLE])
    config.bind = None
    config.solo = False
    config.ssh_port = config.web_port = None
    if config.port is not None and not 0 < config.port <= HIGHEST_PORT:
        config.port = None


def is_copy_of(copy: SavedGame, original: SavedGame) -> bool:
    """Whether `copy` is a standby copy from the very host whose unfinished file is `original`."""
    *earlier_hosts, sender = copy.room.former_hosts
    room = original.room
    same_host = room.former_hosts == earlier_hosts and room.certificate == sender.fingerprint
    is_current = room.course.includes(copy.room.course) and not room.finished
    return same_host and is_current and saved_state(copy.room) == "copied"


def carry_on(context: Context, members: dict[int, Member], tables: Scheduler) -> None:
    """Ready a game that has changed hosts: deal again if need be, and leave each member a note."""
    saved = context.saved
    sentences = []
    is_inherited = context.state in FROM_ANOTHER_HOST
    if context.state in MOVED or saved.moved_to:
        saved.moved_to = saved.moved_to or "another laptop"  # an older host didn't record where
        warning = (
            f"This game moved to {saved.moved_to}, and may have gone further there."
            " To keep those rounds, resume it on that laptop."
        )
        log.warning("%s", warning)
        sentences.append(warning)
    if context.state in WITH_A_VOID_DEAL:
        for table in tables:
            if table.saved.state == "playing":
                sentences.append(_why_dealt_again(table.saved.round, is_inherited=is_inherited))
            tables.try_run(table, table.deal_again)
    personal = {}
    if is_inherited and saved.founder:
        founder = members[saved.founder]
        personal[founder] = " ".join(["Your laptop hosts the game now.", *sentences])
        sentences.insert(0, f"{founder.called}'s laptop hosts the game now.")
    if sentences:
        note = Notice(" ".join(sentences), personal, prominent=True)
        context.opening_note = Said(None, note.text, prominent=True)
        for member in members.values():
            member.unheard.append(note.said_to(member))


def _why_dealt_again(number: int, *, is_inherited: bool) -> str:
    if is_inherited:
        return f"Round {number} was dealt again, because its cards stayed with the old host."
    return f"Round {number} was dealt again, because its cards had left this laptop."
