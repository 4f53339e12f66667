"""A host's states, and every transition between them. docs/code/architecture.md draws them."""

from typing import Literal, NamedTuple

from unoflip_host.model.schema import SavedRoom

HostState = Literal[
    "stopped",  # this host's own file, or a new game
    "copied",  # another host's standby copy, which has no cards
    "handed",  # another host's whole game
    "dormant",  # it was resumed or has woken, and no guest has shown life since
    "inherited",  # it has just taken the game over, and no guest has shown life yet
    "live",
    "sending",  # its cards have gone to a successor, whom it has not reached yet
    "handed_over",
    "gave_way",
]
Event = Literal["open", "guest_shows_life", "wake", "send_cards", "handover_fails", "step_down"]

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
    "guest_shows_life": {"dormant": "live", "inherited": "live"},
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
WITH_A_VOID_DEAL: tuple[HostState, ...] = ("copied", "sending", "handed_over")
MOVED: tuple[HostState, ...] = ("handed_over", "gave_way")


class _Spelling(NamedTuple):
    inherited: bool
    void_deal: bool
    moved: bool


def _spelling(state: HostState) -> _Spelling:
    return _Spelling(state in FROM_ANOTHER_HOST, state in WITH_A_VOID_DEAL, state in MOVED)


def saved_state(room: SavedRoom) -> HostState:
    """The state in which a file was left. A host that was running has `stopped`."""
    spelt = _Spelling(room.inherited, room.void_deal, room.moved)
    for state in (*FROM_ANOTHER_HOST, *WITH_A_VOID_DEAL, *MOVED):
        if _spelling(state) == spelt:
            return state
    return "stopped"


def write_state(room: SavedRoom, state: HostState) -> None:
    room.inherited, room.void_deal, room.moved = _spelling(state)


def after(state: HostState, event: Event) -> HostState:
    return TRANSITIONS[event].get(state, state)
