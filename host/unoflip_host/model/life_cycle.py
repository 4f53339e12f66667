"""A host's states, and every transition between them. docs/code/architecture.md draws them."""

from typing import Literal, NamedTuple

from unoflip_host.model.schema import SavedRoom

HostState = Literal[
    "stopped",  # this host's own file, or a new game
    "copied",  # another host's standby copy, which has no cards
    "handed",  # another host's whole game
    "dormant",  # it was resumed or has woken, and only its founder has shown life since
    "inherited",  # it has just taken the game over, and only its founder has shown life yet
    "live",  # a player other than its founder has shown life
    "sending",  # its cards have gone to a successor, whom it has not reached yet
    "handed_over",  # it stepped down for a successor, who has the cards
    "gave_way",  # it stepped down for a rival
]
Event = Literal["open", "player_shows_life", "wake", "send_cards", "handover_fails", "step_down"]

# In a state that an event doesn't list, that event changes nothing.
TRANSITIONS: dict[Event, dict[HostState, HostState]] = {
    "open": {
        "stopped": "dormant",
        "sending": "dormant",
        "handed_over": "dormant",
        "gave_way": "dormant",
        "copied": "inherited",
        "handed": "inherited",
    },
    "player_shows_life": {"dormant": "live", "inherited": "live"},
    "wake": {"inherited": "dormant", "live": "dormant"},
    "send_cards": {"dormant": "sending", "inherited": "sending", "live": "sending"},
    "handover_fails": {"sending": "live"},
    "step_down": {
        "sending": "handed_over",
        "dormant": "gave_way",
        "inherited": "gave_way",
        "live": "gave_way",
    },
}
FROM_ANOTHER_HOST: tuple[HostState, ...] = ("copied", "handed")
# The cards of the round under way are lost, or are known elsewhere, so it must be dealt again.
WITH_A_VOID_DEAL: tuple[HostState, ...] = ("copied", "sending", "handed_over")
MOVED: tuple[HostState, ...] = ("handed_over", "gave_way")


class _SavedFlags(NamedTuple):
    """The three fields in which a game's file keeps the host's state."""

    inherited: bool
    void_deal: bool
    moved: bool


def _flags_of(state: HostState) -> _SavedFlags:
    return _SavedFlags(state in FROM_ANOTHER_HOST, state in WITH_A_VOID_DEAL, state in MOVED)


def saved_state(room: SavedRoom) -> HostState:
    """The state in which a file was left. The file of a running host gives `stopped`."""
    flags = _SavedFlags(room.inherited, room.void_deal, room.moved)
    for state in (*FROM_ANOTHER_HOST, *WITH_A_VOID_DEAL, *MOVED):
        if _flags_of(state) == flags:
            return state
    return "stopped"


def write_state(room: SavedRoom, state: HostState) -> None:
    room.inherited, room.void_deal, room.moved = _flags_of(state)


def state_after(state: HostState, event: Event) -> HostState:
    return TRANSITIONS[event].get(state, state)
